"""What is imported when. The layers themselves are checked by import-linter."""

import ast
from pathlib import Path

import pytest

import pgstatsim
from capped import run_python
from pgstatsim.cli.commands import COMMANDS

PACKAGE = Path(pgstatsim.__file__).parent
HEAVY = {
    *("charset_normalizer", "dateutil", "distributed", "ijson", "jinja2", "matplotlib", "msgspec"),
    *("numpy", "pandas", "platformdirs", "psycopg", "safer", "tomli_w", "tqdm"),
}


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_imports_no_heavy_library(command, tmp_path):
    flags = ("-X", "importtime", "-m", "pgstatsim", *command.split(), "--help")
    run = run_python(*flags, folder=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert (run.status, "argparse" in imported) == (0, True)
    assert imported & HEAVY == set()


def test_the_stub_of_the_package_has_its_public_names():
    stub = ast.parse((PACKAGE / "__init__.pyi").read_text())
    names = [node.asname for node in ast.walk(stub) if isinstance(node, ast.alias)]
    assert sorted(names) == sorted(pgstatsim.__all__)


def test_no_module_reaches_another_through_the_public_names():
    """They are imported by name, so import-linter would not see a cycle through them."""
    imported = {
        alias.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import) or getattr(node, "module", "") == "pgstatsim"
        for alias in node.names
    }
    assert imported & {"pgstatsim", *pgstatsim.__all__} == set()
