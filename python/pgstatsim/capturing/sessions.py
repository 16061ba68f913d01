"""Samples pg_stat_activity: how many sessions there are, and what the active ones wait for."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field

from pgstatsim.base.parameter_ranges import nearest_allowed
from pgstatsim.base.server_settings import MODELLED_LIBRARIES, MODULE
from pgstatsim.capturing.queries import Reader
from pgstatsim.readers.exports.scrapes import LEAVES_TEXTS_OUT, OWN_MARK, READS_THE_VIEW

_SAMPLES_PER_S = 10

# An extension's LWLock bears its name.
# As one constant, since an IN list would show up among the server's own in the advice.
_OWN_LOCKS = f"'{{{','.join((MODULE, *MODELLED_LIBRARIES))}}}'"

# With fewer sightings, a share is mostly chance.
_LEAST_SIGHTINGS = 25


@dataclass
class Sessions:
    samples: int = 0
    #: Over all samples: connected, remote, active, and the active ones by what they wait for.
    sightings: Counter[str] = field(default_factory=Counter)
    #: For each read of the view that was seen, its query id if known, and whether it has texts.
    reads: dict[tuple[int, object], tuple[int | None, bool]] = field(default_factory=dict)

    def mean(self, kind: str) -> float:
        return self.sightings[kind] / self.samples

    def parameters(self) -> dict[str, object]:
        seen = self.sightings
        found: dict[str, object] = {}
        if clients := round(self.mean("connected")):
            found["clients"] = nearest_allowed("clients", clients)
        if 2 * seen["remote"] > seen["connected"]:
            found["client_host"] = "remote"
        if seen["active"] >= _LEAST_SIGHTINGS:
            found["observed_waiting_pct"] = round(100 * seen["waiting"] / seen["active"], 1)
        if (others := seen["active"] - seen["waiting"]) >= _LEAST_SIGHTINGS:
            found["observed_lwlock_pct"] = round(100 * seen["lwlock"] / others, 1)
            if seen["spin_delay"]:
                found["observed_spin_delay_pct"] = round(100 * seen["spin_delay"] / others, 1)
        return found


def sample_sessions(reader: Reader, seconds: float) -> Sessions:
    """The server matches the query texts, and none of them leaves it."""
    sessions = Sessions()
    query = _sample_sql(reader.version)
    end_s = time.monotonic() + seconds
    while not sessions.samples or time.monotonic() < end_s:
        sessions.samples += 1
        for kind, is_remote, amount, *read in reader.rows(query, LEAVES_TEXTS_OUT, READS_THE_VIEW):
            sessions.sightings["connected"] += amount
            sessions.sightings["remote"] += amount * is_remote
            sessions.sightings[kind] += amount
            sessions.sightings["active"] += amount * (kind != "idle")
            pid, started, query_id, lacks_texts = read
            if pid is not None:
                sessions.reads[pid, started] = query_id, not lacks_texts
        time.sleep(max(min(1 / _SAMPLES_PER_S, end_s - time.monotonic()), 0))
    return sessions


def _sample_sql(version: int) -> str:
    event, event_type, backend_type = (
        ("wait_event", "wait_event_type", "backend_type") if version >= 10 else ("NULL",) * 3
    )
    query_id = "query_id" if version >= 14 else "NULL::bigint"
    return f"""
        SELECT {OWN_MARK} kind, is_remote, count(*), CASE WHEN reads THEN pid END,
            CASE WHEN reads THEN query_start END, CASE WHEN reads THEN id END,
            reads AND query ~* %s
        FROM (
            SELECT pid, query, query_start, {query_id} AS id,
                CASE WHEN state IS DISTINCT FROM 'active' OR {event_type} = 'Client' THEN 'idle'
                    WHEN {event} = ANY({_OWN_LOCKS}) THEN 'lwlock'
                    WHEN {event} = 'SpinDelay' THEN 'spin_delay'
                    WHEN {event} IS NOT NULL THEN 'waiting' ELSE 'running' END AS kind,
                coalesce(NOT (client_addr << '127.0.0.0/8' OR client_addr = '::1'), false)
                    AS is_remote,
                strpos(query, '{OWN_MARK}') = 0 AND query ~* %s AS reads
            FROM pg_catalog.pg_stat_activity
            WHERE pid <> pg_backend_pid() AND datid IS NOT NULL AND usesysid IS NOT NULL
                AND coalesce({backend_type}, 'client backend') = 'client backend'
        ) sessions GROUP BY 1, 2, 4, 5, 6, 7"""
