"""The check of the C++ layers finds what it is there for."""

import runpy
from pathlib import Path

import pytest

all_violations = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "check_layers.py"))[
    "all_violations"
]


@pytest.mark.parametrize(
    ("file", "header", "is_allowed"),
    [
        ("models/resources/a.cc", '"models/machine/costs.h"', True),
        ("models/machine/a.cc", '"models/resources/lwlock.h"', False),
        ("models/machine/a.cc", "<models/resources/lwlock.h>", False),
        ("models/machine/a.cc", '"../resources/lwlock.h"', False),
        ("models/engines/analytic/a.h", '"models/features/wal/volume.h"', False),
        ("models/features/a.cc", '"models/engines/analytic/solve.h"', False),
        ("models/unlisted/a.cc", "<vector>", False),
    ],
)
def test_a_subfolder_may_include_only_what_is_below_it(file, header, is_allowed, tmp_path):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"#include {header}\n")
    assert [found.split(":")[0] for found in all_violations(tmp_path)] == [file] * (not is_allowed)
