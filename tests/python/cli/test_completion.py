"""Completion, as a real bash asks for it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PRESS_TAB = """
eval "$(pgstatsim --completion bash)"
read -ra COMP_WORDS <<<"$1"
COMP_LINE=$1 COMP_POINT=${#1} COMP_TYPE=9
$(complete -p pgstatsim | grep -o '_python_argcomplete[^ ]*') pgstatsim
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ca", ["calibrate", "capture"]),
        ("advise --observed-cpu", ["--observed-cpu-ms", "--observed-cpu-pct"]),
        ("advise --custom", []),
        ("predict --track ", ["all", "none", "top"]),
        ("predict --machine c7i.4", ["c7i.48xlarge", "c7i.4xlarge"]),
        ("predict --machine db.r6g.4", ["db.r6g.4xlarge"]),
        ("sweep --plot-value capacity_t", ["capacity_tps"]),
        ("sweep --machine c7i.large,lab-s", ["c7i.large,lab-skylake"]),
        ("predict --help sy", ["symptoms"]),
        ("compare pa", ["patched.txt"]),
        ("predict --rate ", []),
    ],
)
def test_tab(line, offered, tmp_path):
    (tmp_path / "patched.txt").touch()
    run = subprocess.run(
        ["bash", "-c", PRESS_TAB, "bash", f"pgstatsim {line}"],
        env={**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert sorted(run.stdout.split()) == offered


def test_the_other_shells_get_a_script(cli):
    assert "compdef" in cli("--completion", "zsh").out
    assert "complete --command pgstatsim" in cli("--completion", "fish").out
    assert "bash" in cli("--completion", "csh").refusal
