"""The fields of the answer of `timeline`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim.scenarios.scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class Span:
    """A stretch of time in which one backend does one thing."""

    backend: int
    start_ms: float
    end_ms: float
    #: It is "running", "asleep", "idle", or "queued" while the backend waits for a vCPU.
    state: str
    #: It says why the backend runs or sleeps, as a key of a prediction's `time_us`.
    cause: str | None


@dataclass(frozen=True, kw_only=True)
class TimelineFields:
    scenario: Scenario
    machine: str
    cores: int
    clients: int
    around: str
    #: The eviction or compaction lasts this long. It is None if the server has none.
    pause_ms: float | None
    duration_ms: float
    spans: tuple[Span, ...]
    warnings: tuple[str, ...]
