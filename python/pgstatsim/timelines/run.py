"""Asks the core for a timeline."""

from __future__ import annotations

from pgstatsim import _core
from pgstatsim.base.arguments import check_switches, number_within, one_of, whole_within
from pgstatsim.display.progress import clock_if_slow
from pgstatsim.inputs.context import load_context
from pgstatsim.scenarios.question import as_question
from pgstatsim.scenarios.scenario import ScenarioLike, to_core
from pgstatsim.storage.inputs_used import remembering_inputs
from pgstatsim.timelines.fields import Span
from pgstatsim.timelines.result import Timeline

_DURATIONS_MS = (0.01, _core.LONGEST_TIMELINE_MS)
_MOST_BACKENDS = 256


@remembering_inputs
def timeline(
    scenario: ScenarioLike = None,
    /,
    *,
    around: str = "eviction",
    duration_ms: float | None = None,
    backends: int = 32,
    progress: bool = True,
    **parameters: object,
) -> Timeline:
    """Record what some `backends` of a simulated server do around an eviction or a compaction.

    It takes the same scenario and keywords as `predict`. `around` is "eviction" or "compaction".
    Unless you give `duration_ms`, the record is a few times as long as that pause. If the server
    has no such pause, an ordinary moment is recorded. Bad input raises InputError.

    >>> spans = timeline(distinct_ratio=0.1).to_frame()
    >>> waits = spans.query("state == 'asleep' and cause == 'lwlock_waits'")
    >>> waits["backend"].nunique() > 20
    True
    """
    one_of("around", around, ("eviction", "compaction"))
    if duration_ms is not None:
        duration_ms = number_within("duration_ms", duration_ms, *_DURATIONS_MS)
    backends = whole_within("backends", backends, 1, _MOST_BACKENDS)
    check_switches(progress=progress)
    scenario = as_question(scenario, parameters)
    with clock_if_slow("Simulating", shown=progress):
        context, warnings = load_context([scenario])
        watched = _core.watch_server(
            to_core(scenario), around == "compaction", duration_ms, backends, context
        )
    return Timeline(
        scenario=scenario,
        machine=watched.machine,
        cores=watched.cores,
        clients=watched.clients,
        around=around,
        pause_ms=watched.timeline.pause_ms,
        duration_ms=watched.timeline.duration_ms,
        spans=tuple(map(_span, watched.timeline.spans)),
        warnings=(*warnings, *watched.warnings),
    )


def _span(span: _core.Span) -> Span:
    return Span(
        backend=span.backend,
        start_ms=span.start_ms,
        end_ms=span.end_ms,
        state=span.state,
        cause=span.cause if span.state in ("running", "asleep") else None,
    )
