"""The agents that an export's own rows give away, for a scenario that names none."""

from __future__ import annotations

from pgstatsim.base.parameter_ranges import nearest_allowed
from pgstatsim.display.numbers import duration
from pgstatsim.inputs.files import Files
from pgstatsim.readers.exports import scrapes
from pgstatsim.readers.exports.record import Export
from pgstatsim.scenarios.scenario import Scenario

_OF_AGENTS = ("scrape_interval_s", "scrape_agents", "observed_scrape_ms", "observed_temp_bytes")

# Rarer reads are a person's, unless they spill.
_LONGEST_REGULAR_INTERVAL_S = 3600


def with_exported_agents(scenario: Scenario, files: Files) -> tuple[Scenario, list[str]]:
    """Also returns a warning, if it found one."""
    export = files.exports.get(str(scenario.get("workload")))
    if export is None or any(name in scenario for name in _OF_AGENTS):
        return scenario, []
    spills = _spills_of_readers(export)
    readers = {**export.view_readers, **dict.fromkeys(spills, True)}
    rows = [row for row in readers if export.calls[row] >= scrapes.LEAST_AGENT_CALLS]
    rows = [row for row in rows if readers[row]] or rows
    if not rows:
        return scenario, []
    _, window_s, _ = files.infos.get(str(scenario.get("info")), (0, None, None))
    calls = sum(export.calls[row] for row in rows)
    interval_s = window_s / calls if window_s else scrapes.USUAL_INTERVAL_S
    if interval_s > _LONGEST_REGULAR_INTERVAL_S and not spills:
        return scenario, []
    interval_s = nearest_allowed("scrape_interval_s", min(interval_s, scrapes.LONGEST_INTERVAL_S))
    found: dict[str, object] = {"showtext": readers[rows[0]], "scrape_interval_s": interval_s}
    if spills and export.text_bytes is None:
        found["observed_temp_bytes"] = nearest_allowed("observed_temp_bytes", max(spills.values()))
    warning = (
        f"an entry with {calls:,} calls looks like an agent's, so the view is taken to be read "
        f"every {duration(interval_s)}; if it is not, give scrape_interval_s, or scrape_agents 0"
    )
    return Scenario(**{**found, **scenario}), [warning]


def _spills_of_readers(export: Export) -> dict[int, float]:
    """The bytes of a call, by row. A row's text must name the view, if it has one."""
    spilled, hit = (export.counters.get(name) for name in ("blocks_spilled", "blocks_hit"))
    if spilled is None or hit is None:
        return {}
    moved = export.counters.get("blocks_moved", spilled)
    spills = {}
    for row, blocks in enumerate(spilled):
        calls = export.calls[row]
        if not blocks or calls < scrapes.LEAST_AGENT_CALLS:
            continue
        has_text = export.statements[row].nodes > 0
        if has_text and row not in export.view_readers:
            continue
        # What it spills, it also reads back.
        shared_bytes = scrapes.BLOCK_BYTES * (hit[row] + max(moved[row] - blocks, 0))
        temp_bytes = scrapes.BLOCK_BYTES * blocks
        if scrapes.spills_like_the_view(calls, temp_bytes, shared_bytes, export.entries):
            spills[row] = temp_bytes / calls
    return spills
