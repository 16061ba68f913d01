"""Check that each C++ folder includes only itself and the folders before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ("include", "sim", "workloads", "models", "analysis", "probes", "pybind")

_ROOT = Path(__file__).resolve().parent.parent
_INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def violations(path: Path, allowed: tuple[str, ...]) -> Iterator[str]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if not (include := _INCLUDE.match(line)):
            continue
        opener, header = include.groups()
        folder = "include" if header.startswith("pgstatsim/") else header.partition("/")[0]
        is_ours = opener == '"' or folder in LAYERS
        if is_ours and (folder not in allowed or ".." in header):
            yield (
                f"{path.relative_to(_ROOT)}:{number}: includes {header}, but may use only "
                f"{', '.join(allowed)}, by paths from the root"
            )


def main() -> int:
    found = [
        violation
        for depth, layer in enumerate(LAYERS, start=1)
        for path in sorted((_ROOT / layer).rglob("*"))
        if path.suffix in {".h", ".cc"}
        for violation in violations(path, LAYERS[:depth])
    ]
    print("\n".join(found) or "Every include follows the layers.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
