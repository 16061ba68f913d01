from pathlib import Path

from pgstatsim.live import arms
from pgstatsim.live.installation import Installation


def test_each_installation_is_identified_once(monkeypatch):
    asked = []

    def find(bindir):
        asked.append(bindir)
        return Installation(Path(bindir), (18,))

    monkeypatch.setattr(arms, "find_installation", find)
    made = arms.make_arms({"a": {}, "b": {"bindir": "patched"}, "c": {}}, Path("stock"))
    assert asked == ["stock", "patched"]
    assert [arm.installation.bindir.name for arm in made] == ["stock", "patched", "stock"]
    assert made[1].settings == {"shared_preload_libraries": "pg_stat_statements"}
