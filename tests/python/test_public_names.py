import hashlib
import runpy
from pathlib import Path

import pytest

from public_names import promised, todays

RELEASES = sorted((Path(__file__).parents[1] / "released").iterdir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@each_release
def test_no_name_of_a_release_has_gone(release):
    """Today's list is rewritten by a script and may be edited, so it is no proof of this."""
    assert sorted(promised(release / "public_names.txt") - todays()) == []


@each_release
def test_the_list_of_a_release_is_as_it_was_released(release):
    digest = hashlib.sha256((release / "public_names.txt").read_bytes()).hexdigest()
    assert digest.startswith({"0.1": "30d6c14ad9497953"}[release.name])


@each_release
def test_a_program_that_was_written_against_a_release(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(release / "program.py"), run_name="__main__")
    assert (tmp_path / "why.png").read_bytes().startswith(b"\x89PNG")


def test_no_promised_name_has_gone():
    assert sorted(promised() - todays()) == []


def test_no_name_is_public_by_accident():
    assert sorted(todays() - promised()) == [], (
        "if they are meant, run tests/python/public_names.py"
    )


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("machines", {"machines"}),
        ("capture --print-sql", {"sql"}),
        ("sweep --max 100,200 --model analytic", {"points", "output", "rows", "warnings"}),
    ],
)
def test_the_keys_of_answers_that_are_no_class(cli, command, keys):
    assert cli(*command.split(), "--json").json.keys() == {"format", "format_version", *keys}
