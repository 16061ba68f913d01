"""What a fresh machine would find missing. tests/package does the real installs."""

import ast
import re
import subprocess
import sys
import tarfile
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
AT_RUN_TIME = SETTINGS["project"]["dependencies"]
EXTRAS = SETTINGS["project"]["optional-dependencies"]


def normalized(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_in(folder):
    """Each module from outside, with a file that imports it."""
    ours = {"pgstatsim", *(path.stem for path in ROOT.glob("tests/**/*.py"))}
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [n.name for n in node.names]
                modules = {name.partition(".")[0] for name in names}
                yield from ((one, path.name) for one in modules - ours - sys.stdlib_module_names)


@pytest.mark.parametrize(
    ("folder", "requirements"),
    [
        # IPython is imported only where it is already running.
        ("python", [*AT_RUN_TIME, *EXTRAS["dask"], "ipython"]),
        ("tests", [*AT_RUN_TIME, *EXTRAS["dev"]]),
    ],
)
def test_every_imported_library_is_declared(folder, requirements):
    declared = set(map(normalized, requirements))
    owners = packages_distributions()
    assert [
        (module, file)
        for module, file in imported_in(folder)
        if declared.isdisjoint(map(normalized, owners.get(module, [module])))
    ] == []


def test_the_sdist_has_every_file_that_the_build_reads(tmp_path):
    command = [
        sys.executable,
        "-m",
        "build",
        "--sdist",
        "--no-isolation",
        "--skip-dependency-check",
    ]
    subprocess.run([*command, "--outdir", tmp_path, ROOT], capture_output=True, check=True)
    with tarfile.open(*tmp_path.glob("*.tar.gz")) as sdist:
        packed = {name.partition("/")[2] for name in sdist.getnames()}
    folders = "analysis base cmake include models probes pybind python sim validation workloads"
    needed = {
        str(path.relative_to(ROOT))
        for folder in folders.split()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix not in (".pyc", ".so")
    }
    assert needed | {"CMakeLists.txt", "README.md", "LICENSE"} <= packed
    assert not any(name.startswith(("build/", ".venv/")) for name in packed)
