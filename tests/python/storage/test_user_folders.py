"""The folders are those in which the first release stored profiles and rounds."""

from pgstatsim.storage.user_folders import local_profile_path, rounds_folder


def test_they_are_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("XDG_STATE_HOME", "")
    assert local_profile_path() == tmp_path / ".config/pgstatsim/local.json"
    assert rounds_folder() == tmp_path / ".local/state/pgstatsim/rounds"


def test_the_environment_moves_them(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "a"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "b"))
    assert local_profile_path() == tmp_path / "a/pgstatsim/local.json"
    assert rounds_folder() == tmp_path / "b/pgstatsim/rounds"
