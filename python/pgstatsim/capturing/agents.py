"""Finds the agents that read the view, by their sessions, their texts or their counters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from pgstatsim.base.parameter_ranges import nearest_allowed
from pgstatsim.capturing.entries import Entry, Key, since
from pgstatsim.capturing.sessions import Sessions
from pgstatsim.readers.exports import scrapes

# An entry that missed so many of its turns between the snapshots belongs to an agent that has gone.
_MISSED_TURNS = 3


_LEAST_TELLING_ROWS = 20
_MOST_READS_PER_S = 2

# What a new connection reads of the catalogs while it runs its first query.
_CATALOG_BLOCKS = 15

# From so many entries on, the view takes longer than the other views that agents read.
_LEAST_TELLING_ENTRIES = 2000
_LEAST_MS_PER_ENTRY, _MOST_MS_PER_ENTRY = 0.0005, 0.01


@dataclass(frozen=True)
class Agent:
    """One statement that reads the view again and again."""

    interval_s: float
    reads_texts: bool
    was_seen: bool = True
    role_id: int | None = None
    time_ms: float | None = None
    temp_bytes: float | None = None


@dataclass(frozen=True)
class Window:
    earlier: Mapping[Key, Entry]
    later: Mapping[Key, Entry]
    seconds: float
    #: Of the statistics.
    age_s: float


def find_agents(window: Window, sessions: Sessions) -> list[Agent]:
    reads_texts_by_id = {str(query_id): texts for query_id, texts in sessions.reads.values()}
    agents = []
    for key, entry in window.later.items():
        spills_texts = scrapes.spills_like_the_view(
            entry.calls, entry.temp_bytes, entry.shared_bytes, len(window.later)
        )
        is_seen = key[2] in reads_texts_by_id

        is_suspect = entry.names_the_view is None and (
            spills_texts or _works_like_the_view(entry, len(window.later), window.age_s)
        )
        if entry.calls < scrapes.LEAST_AGENT_CALLS or not (
            is_seen or entry.names_the_view or is_suspect
        ):
            continue
        recent = since(window.earlier.get(key), entry)
        interval_s = window.age_s / entry.calls
        if recent.calls > 1:
            interval_s = window.seconds / recent.calls
        elif not recent.calls and not is_seen and _MISSED_TURNS * interval_s < window.seconds:
            continue
        counted = recent if recent.calls else entry
        agents.append(
            Agent(
                interval_s=min(interval_s, scrapes.LONGEST_INTERVAL_S),
                reads_texts=spills_texts
                or reads_texts_by_id.get(key[2], not entry.leaves_texts_out),
                was_seen=is_seen or recent.calls > 0,
                role_id=int(key[0]),
                time_ms=counted.time_ms / counted.calls,
                temp_bytes=counted.temp_bytes / counted.calls,
            )
        )
    return agents or _without_query_ids(sessions, window.seconds)


def _works_like_the_view(entry: Entry, entries: int, age_s: float) -> bool:
    """It reads no table, and returns a row for each entry, or takes the time that they would."""
    if not 0 < entry.calls <= _MOST_READS_PER_S * age_s:
        return False
    rows, ms_per_entry = entry.rows / entry.calls, entry.time_ms / entry.calls / entries
    if not _LEAST_TELLING_ROWS <= rows <= 1.1 * entries:
        return False
    if rows >= 0.8 * entries and entry.shared_bytes < entry.rows * scrapes.ROW_BYTES / 10:
        return True
    return (
        entries >= _LEAST_TELLING_ENTRIES
        and entry.shared_bytes <= entry.calls * _CATALOG_BLOCKS * scrapes.BLOCK_BYTES
        and _LEAST_MS_PER_ENTRY <= ms_per_entry <= _MOST_MS_PER_ENTRY
    )


def _without_query_ids(sessions: Sessions, seconds: float) -> list[Agent]:
    """Before version 14, a session does not say which entry is its own."""
    reads = [(pid, texts) for (pid, _), (known, texts) in sessions.reads.items() if known is None]
    if not reads:
        return []
    repeats = len(reads) - 1
    interval_s = seconds / repeats if repeats > 1 else scrapes.USUAL_INTERVAL_S
    return [Agent(interval_s=interval_s, reads_texts=any(texts for _, texts in reads))]


def costliest(agents: list[Agent]) -> list[Agent]:
    """A scenario has one kind of agent, and those that read the texts cost most."""
    with_texts = [agent for agent in agents if agent.reads_texts]
    return sorted(with_texts or agents, key=lambda agent: -(agent.time_ms or 0))


def as_parameters(agents: list[Agent]) -> dict[str, object]:
    if not agents:
        return {"scrape_agents": 0}
    interval_s = round(len(agents) / sum(1 / agent.interval_s for agent in agents), 2)
    found: dict[str, object] = {
        "scrape_interval_s": nearest_allowed("scrape_interval_s", interval_s),
        "scrape_agents": nearest_allowed("scrape_agents", len(agents)),
        "showtext": agents[0].reads_texts,
    }
    if agents[0].time_ms and agents[0].temp_bytes is not None:
        found["observed_scrape_ms"] = max(round(agents[0].time_ms, 1), 0.1)
        found["observed_temp_bytes"] = round(agents[0].temp_bytes)
    return found
