"""The README and the guides show what their commands print, and those work on real servers."""

import re
import shutil
import tempfile
from pathlib import Path

import pytest

import pgstatsim
from guides import GUIDES, ROOT, Step, busy_shop, steps_of
from real_postgres import find_bindir

PAGES = [ROOT / "README.md", *sorted(GUIDES.glob("*.md"))]
# The pages give real runs of minutes, and a test has seconds.
IN_A_HURRY = """
pgstatsim() {
  case $1 in
    capture) command pgstatsim "$@" --sample-s 1 ;;
    measure) command pgstatsim "$@" --seconds 3 ;;
    *) command pgstatsim "$@" ;;
  esac
}
"""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_output_is_real(page, tmp_path):
    """What the guides' own runs saved stands in for their servers."""
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    steps = [step for step in steps_of(page) if not step.needs_a_server]
    assert any(step.shown for step in steps)
    for step in steps:
        output = step.run(tmp_path)
        assert step.is_shown_truly(output), output
    for picture in re.findall(r"!\[[^]]*\]\(([\w.-]+)\)", page.read_text()):
        assert (tmp_path / picture).exists(), "no command of the page draws it"


def test_a_changed_figure_would_be_found():
    step = Step("", "Loss of TPS:\n  18.9%\n...\n")
    assert step.is_shown_truly("Loss of TPS: 18.9%\nMore\n")
    assert not step.is_shown_truly("Loss of TPS: 18.8%\nMore\n")


def test_the_first_guide_on_a_real_server(tmp_path):
    steps = steps_of(GUIDES / "is-it-hurting.md")
    with busy_shop() as environment:
        outputs = [step.run(tmp_path, environment, IN_A_HURRY) for step in steps]
    before, after = (
        output
        for step, output in zip(steps, outputs, strict=True)
        if step.commands.startswith("pgstatsim advise")
    )
    assert before.startswith("Eviction: a flood of savepoints")
    assert "track_utility = off" in before.splitlines()[1]
    assert after.startswith("Not this module")
    assert pgstatsim.read(tmp_path / "after" / "info.csv").contents["deallocs"] == 0


@pytest.fixture
def open_folder():
    """Under root, servers run as nobody, who cannot enter pytest's own folders."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def test_the_guide_to_benchmarks_on_real_servers(open_folder):
    for build in ("master", "patched"):
        (open_folder / build).symlink_to(find_bindir().parent)
    outputs = [
        step.run(open_folder, prelude=IN_A_HURRY)
        for step in steps_of(GUIDES / "benchmark-a-patch.md")
    ]
    # Both builds are the same one here, so a large difference would be a fault.
    changes_pct = re.findall(r"speed\s+changes\s+by\s+(\S+)%", "\n".join(outputs))
    assert len(changes_pct) >= 3
    assert all(abs(float(change)) < 50 for change in changes_pct)
    assert (open_folder / "patch.png").exists()
