"""The fields of the answer of `timeline`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim.scenarios.scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class Span:
    """A time in which one backend does one thing."""

    backend: int
    start_ms: float
    end_ms: float
    #: "running", "asleep", "queued" for a vCPU, or "idle".
    state: str
    #: Of running or sleeping: a key of a prediction's `time_us`.
    cause: str | None


@dataclass(frozen=True, kw_only=True)
class TimelineFields:
    scenario: Scenario
    machine: str
    cores: int
    clients: int
    around: str
    #: The length of that eviction or compaction; None if the server has none.
    pause_ms: float | None
    duration_ms: float
    spans: tuple[Span, ...]
    warnings: tuple[str, ...]
