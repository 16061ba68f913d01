"""Which entries pass for an agent's when no text and no session shows it."""

import pytest

from pgstatsim.capturing.agents import Window, find_agents
from pgstatsim.capturing.entries import Entry
from pgstatsim.capturing.sessions import Sessions

ENTRIES = 4800


def calls_of(calls, *, ms, rows, blocks=0, spilled_mb=0):
    return Entry(
        calls=calls,
        time_ms=calls * ms,
        rows=calls * rows,
        shared_bytes=calls * blocks * 8192,
        temp_bytes=calls * spilled_mb * 10**6,
    )


@pytest.mark.parametrize(
    ("entry", "is_agent"),
    [
        pytest.param(calls_of(60, ms=7, rows=100, blocks=9), True, id="top list"),
        pytest.param(calls_of(60, ms=9, rows=ENTRIES), True, id="whole view"),
        pytest.param(calls_of(60, ms=300, rows=1, spilled_mb=90), True, id="spill"),
        pytest.param(calls_of(2, ms=300, rows=1, spilled_mb=90), False, id="a person"),
        pytest.param(calls_of(60, ms=500, rows=1), False, id="sleep"),
        pytest.param(calls_of(60, ms=0.8, rows=150), False, id="pg_stat_activity"),
        pytest.param(calls_of(60, ms=7, rows=100, blocks=400), False, id="report"),
        pytest.param(calls_of(60, ms=900, rows=9, blocks=10**5, spilled_mb=90), False, id="sort"),
        pytest.param(calls_of(10**6, ms=3, rows=100, blocks=5), False, id="frequent query"),
    ],
)
def test_by_counters_alone(entry, is_agent):
    entries = {("10", "5", str(index)): Entry(calls=1) for index in range(ENTRIES)}
    entries["11", "5", "0"] = entry
    agents = find_agents(Window(entries, entries, seconds=5, age_s=3600), Sessions())
    assert [agent.interval_s for agent in agents] == ([60] if is_agent else [])
