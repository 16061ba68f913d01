"""The examples of the pages for look-up run, and what is generated is up to date."""

import doctest
import importlib
import inspect
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pgstatsim
from pgstatsim.cli.commands import parser_of

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def in_a_checkout(tmp_path, monkeypatch):
    """A scratch folder with the example files that the manual names."""
    shutil.copytree(ROOT / "notebooks" / "shop", tmp_path / "notebooks" / "shop")
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)


def blocks(language):
    fence = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in PAGES for block in fence.findall(page.read_text())]


@pytest.mark.parametrize(
    "line",
    [
        line
        for block in blocks("sh")
        for line in block.splitlines()
        if line.startswith("pgstatsim ")
    ],
)
@pytest.mark.usefixtures("in_a_checkout")
def test_commands(cli, line):
    run = cli(*shlex.split(line, comments=True)[1:])
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize(
    "line",
    [
        line
        for block in blocks("text")
        for line in block.replace("\\\n", "").splitlines()
        if line.startswith("pgstatsim ")
    ],
)
def test_commands_that_need_a_server_or_minutes_are_well_formed(line):
    _, command, *arguments = shlex.split(line)
    assert parser_of(command).parse_options(arguments).run


@pytest.mark.parametrize("code", blocks("python"))
@pytest.mark.usefixtures("in_a_checkout")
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


def test_docstring_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = (getattr(pgstatsim, name) for name in pgstatsim.__all__)
    modules = {importlib.import_module(thing.__module__) for thing in public}
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 20
    assert sum(result.failed for result in results) == 0


def test_every_public_function_and_method_has_a_docstring():
    public = [getattr(pgstatsim, name) for name in pgstatsim.__all__]
    methods = [
        member
        for thing in public
        for name, member in vars(thing).items()
        if not name.startswith("_") and inspect.isfunction(member)
    ]
    assert [
        thing
        for thing in (*public, *methods)
        if (thing.__doc__ or "(").removeprefix(thing.__name__).startswith("(")
    ] == []


def test_links_lead_somewhere():
    others = (ROOT / "validation" / "README.md", *ROOT.glob("docs/guides/*.md"))
    for page in (*PAGES, *others, *ROOT.glob("notebooks/*.ipynb")):
        for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in slugs, (page, target, anchor)


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\((docs/[\w/-]+\.md)", PAGES[0].read_text()))
    assert linked == {str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md")}


def test_the_generated_files_are_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    for path, text in script["texts_by_path"]().items():
        assert path.read_text() == text, "run scripts/write_reference.py"


def test_every_key_of_a_prediction_is_explained():
    names = ("predict", "reference")
    page = "".join((ROOT / "docs" / f"{name}.md").read_text() for name in names)
    keys = pgstatsim.predict(model="analytic").to_dict()
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_the_stubs_match_the_module(tmp_path):
    # pybind11 adds a metaclass and constructors that no stub can name.
    allowed = tmp_path / "allowed.txt"
    allowed.write_text("pgstatsim\\._core\\.[A-Z][a-z]\\w+(\\.__init__)?\n")
    # The package around the module would bring all of pandas' types with it.
    settings = tmp_path / "mypy.ini"
    settings.write_text("[mypy]\nfollow_imports = skip\n")
    command = [sys.executable, "-m", "mypy.stubtest", "pgstatsim._core", "--allowlist", allowed]
    command += ["--mypy-config-file", settings]
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert run.returncode == 0, run.stdout
