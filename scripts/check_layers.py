"""Check that each C++ folder includes only itself and the folders before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

#: Every folder with C++ in it, from the bottom up. docs/architecture.md draws them.
LAYERS = (
    "include/pgstatsim",
    "base",
    "sim",
    "workloads",
    "workloads/texts",
    "models/machine",
    "models/postgres",
    "models/accounts",
    "models/resources",
    "models/feature",
    "models/features/stat_statements/table",
    "models/features/stat_statements/module",
    "models/features/stat_statements/report",
    "models/features/stat_statements/store",
    "models/features/stat_statements/designs",
    "models/features/stat_statements",
    "models/features/wal",
    "models/features/monitoring/shared",
    "models/features/monitoring",
    "models/features",
    "models/engines/simulated",
    "models/engines/analytic",
    "analysis/inputs",
    "analysis/inference",
    "analysis/predict",
    "analysis/fit",
    "analysis/planning",
    "analysis/noise",
    "probes",
    "pybind",
)

#: What a folder may not include although it comes earlier.
BARRED = {
    "models/engines/simulated": "models/features",
    "models/engines/analytic": "models/features",
    "analysis/noise": "models",
}

TOP_FOLDERS = tuple(dict.fromkeys(layer.partition("/")[0] for layer in LAYERS))

_ROOT = Path(__file__).resolve().parent.parent
_INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def allowed_layers(layer: str) -> list[str]:
    barred = BARRED.get(layer)
    earlier = LAYERS[: LAYERS.index(layer) + 1]
    return [other for other in earlier if not (barred and Path(other).is_relative_to(barred))]


def violations(root: Path, path: Path) -> Iterator[str]:
    layer = path.parent.as_posix()
    if layer not in LAYERS:
        yield f"{path}: its folder has no place among the layers of scripts/check_layers.py"
        return
    allowed = allowed_layers(layer)
    for number, line in enumerate((root / path).read_text(encoding="utf-8").splitlines(), start=1):
        if not (include := _INCLUDE.match(line)):
            continue
        opener, header = include.groups()
        found = Path("include", header) if header.startswith("pgstatsim/") else Path(header)
        is_ours = opener == '"' or found.parts[0] in TOP_FOLDERS
        if is_ours and found.parent.as_posix() not in allowed:
            yield (
                f"{path}:{number}: includes {header}, but {layer} may use only the layers below "
                "it, by paths from the root"
            )


def all_violations(root: Path) -> list[str]:
    return [
        violation
        for folder in TOP_FOLDERS
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in {".h", ".cc", ".inc"}
        for violation in violations(root, path.relative_to(root))
    ]


def main() -> int:
    found = all_violations(_ROOT)
    print("\n".join(found) or "Every include follows the layers.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
