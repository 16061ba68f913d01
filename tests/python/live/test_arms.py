from pathlib import Path

import pytest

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


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("", {}),
        ("work_mem=1MB, jit = off fsync=on", {"work_mem": "1MB", "jit": "off", "fsync": "on"}),
        ("search_path=a,b,jit=off", {"search_path": "a,b", "jit": "off"}),
        (
            "log_line_prefix='%m user=%u,db=%d ',jit='off'",
            {"log_line_prefix": "%m user=%u,db=%d ", "jit": "off"},
        ),
    ],
)
def test_a_value_may_hold_what_parts_the_settings(text, settings):
    assert arms.parse_changes(text) == settings
