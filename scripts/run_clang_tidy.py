"""Run clang-tidy on every C++ file, or on those of the folders named.

Nearly all of its time goes into parsing the standard library, Boost, GoogleTest and pybind11. So
each folder is linted as one file that includes all of the folder's own.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pybind11
from check_layers import TOP_FOLDERS

FOLDERS = (*TOP_FOLDERS, "fuzz", "benchmarks", "tests")

_ROOT = Path(__file__).resolve().parent.parent
_LIBRARY_FOLDERS = (
    "/usr/include/eigen3",
    "/usr/local/include/eigen3",
    pybind11.get_include(),
    sysconfig.get_path("include"),
)
_COMPILER_FLAGS = (
    "-std=c++20",
    '-DPGSTATSIM_VERSION="0"',
    f"-I{_ROOT}",
    f"-I{_ROOT}/include",
    *(f"-isystem{folder}" for folder in _LIBRARY_FOLDERS),
)
_NAME_CLASH = re.compile(r"error: .*(redefinition|ambiguous|differ only).*clang-diagnostic-error")


def lint_together(folder: str, files: list[Path]) -> str:
    """The findings in `folder` when `files` are compiled as one; empty if there are none."""
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as unit:
        unit.writelines(f'#include "{path}"  // NOLINT\n' for path in files)
        unit.flush()
        options = (f"--config-file={_ROOT}/.clang-tidy", f"--header-filter=/{folder}/", "--quiet")
        result = subprocess.run(
            ["clang-tidy", *options, unit.name, "--", *_COMPILER_FLAGS],
            capture_output=True,
            text=True,
            check=False,
        )
    if result.returncode == 0:
        return ""
    return (
        result.stdout or result.stderr or f"{folder}: clang-tidy ended with {result.returncode}\n"
    )


def lint(folder: str) -> str:
    headers = sorted((_ROOT / folder).rglob("*.h"))
    sources = sorted((_ROOT / folder).rglob("*.cc"))
    findings = lint_together(folder, headers + sources)
    if clash := _NAME_CLASH.search(findings):
        print(f"{folder}: linting file by file, which is slow, because of {clash[0]}", flush=True)
        groups = [headers, *([source] for source in sources)]
        return "".join(lint_together(folder, group) for group in groups)
    return findings


def main(folders: list[str]) -> int:
    if unknown := [folder for folder in folders if not (_ROOT / folder).is_dir()]:
        sys.exit(f"there is no folder {unknown[0]}")
    # The last folders take longest, so they start first.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = "".join(
            pool.map(lint, [Path(name).as_posix() for name in folders] or FOLDERS[::-1])
        )
    print(findings or "clang-tidy found nothing.")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
