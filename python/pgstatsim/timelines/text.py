"""A timeline in words."""

from __future__ import annotations

from collections import defaultdict
from enum import StrEnum

from pgstatsim.display.document import Document, Table
from pgstatsim.display.numbers import count, fixed, number
from pgstatsim.predicting.text import server_words
from pgstatsim.timelines.fields import Span, TimelineFields


class Doing(StrEnum):
    """Few enough to tell apart by colour."""

    OWN_WORK = "own work"
    STATISTICS = "work on statistics"
    EVICTION = "eviction"
    COMPACTION = "compaction"
    LWLOCK = "waits for the LWLock"
    SPINNING = "spins"
    SPIN_DELAY = "sleeps on a spinlock"
    OWN_WAIT = "waits for disk, lock or sleep"
    QUEUED = "waits for a vCPU"
    IDLE = "idle"


_BY_STATE_AND_CAUSE = {
    ("running", "own_work"): Doing.OWN_WORK,
    ("running", "eviction"): Doing.EVICTION,
    ("running", "compaction"): Doing.COMPACTION,
    ("running", "spinning"): Doing.SPINNING,
    ("asleep", "lwlock_waits"): Doing.LWLOCK,
    ("asleep", "spinning"): Doing.SPIN_DELAY,
    ("asleep", "own_work"): Doing.OWN_WAIT,
    ("queued", None): Doing.QUEUED,
    ("idle", None): Doing.IDLE,
}


def doing(span: Span) -> Doing:
    return _BY_STATE_AND_CAUSE.get((span.state, span.cause), Doing.STATISTICS)


def headline(timeline: TimelineFields) -> str:
    if timeline.pause_ms is None:
        return f"{number(timeline.duration_ms, 2)} ms of a server that has no {timeline.around}"
    return f"One {timeline.around} holds the lock for {number(timeline.pause_ms, 2)} ms"


def describe(timeline: TimelineFields) -> Document:
    times_ms: dict[Doing, float] = defaultdict(float)
    for span in timeline.spans:
        times_ms[doing(span)] += span.end_ms - span.start_ms
    total_ms = sum(times_ms.values())
    rows = [(one.value, fixed(100 * times_ms[one] / total_ms)) for one in Doing if one in times_ms]
    backends = count(len({span.backend for span in timeline.spans}), "backend")
    heading = (f"{backends} over {number(timeline.duration_ms, 2)} ms", "% of the time")
    server = server_words(timeline.machine, timeline.cores, timeline.clients)
    return Document(
        [[f"{headline(timeline)}.", f"This is for {server}."], [Table([heading, *rows])]],
        timeline.warnings,
    )
