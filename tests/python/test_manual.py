"""The manual's examples run, and what is generated is up to date."""

import doctest
import importlib
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import pgstatsim

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    fence = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in PAGES for block in fence.findall(page.read_text())]


@pytest.mark.parametrize(
    "line",
    [
        line
        for block in blocks("sh")
        for line in block.splitlines()
        if re.match(r"(scripts/)?pgstatsim ", line)
    ],
)
def test_commands(cli, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli(*shlex.split(line, comments=True)[1:])
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("text", blocks("toml"))
def test_scenario_examples(text, tmp_path):
    (tmp_path / "scenario.toml").write_text(text)
    assert pgstatsim.predict(tmp_path / "scenario.toml").tps > 0


def test_the_profile_example(tmp_path):
    (text,) = blocks("json")
    (tmp_path / "profile.json").write_text(text)
    assert pgstatsim.predict(machine=tmp_path / "profile.json").machine == "our-vm"


def test_docstring_examples():
    public = (getattr(pgstatsim, name) for name in pgstatsim.__all__)
    modules = {importlib.import_module(thing.__module__) for thing in public}
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 3
    assert sum(result.failed for result in results) == 0


def test_the_reference_page_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    assert script["PAGE"].read_text() == script["render"](), "run scripts/write_reference.py"


def test_every_key_of_a_prediction_is_explained():
    names = ("predict", "features", "designs")
    page = "".join((ROOT / "docs" / f"{name}.md").read_text() for name in names)
    keys = pgstatsim.predict(model="analytic").to_dict()
    assert [
        key for key in keys if f"`{key.replace('baseline_latency', 'latency')}`" not in page
    ] == []


def test_the_stubs_match_the_module(tmp_path):
    # pybind11 adds a metaclass and constructors that no stub can name.
    allowed = tmp_path / "allowed.txt"
    allowed.write_text("pgstatsim\\._core\\.[A-Z][a-z]\\w+(\\.__init__)?\n")
    command = [sys.executable, "-m", "mypy.stubtest", "pgstatsim._core", "--allowlist", allowed]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert run.returncode == 0, run.stdout
