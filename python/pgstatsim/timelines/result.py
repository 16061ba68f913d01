"""The answer of `timeline`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.display.result import Result, frame_of
from pgstatsim.scenarios.scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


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
class Timeline(Result):
    """A stretch of simulated time. docs/predict.md explains each field; `plot` draws it."""

    _FORMAT = "timeline"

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

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each span."""
        return frame_of(self.spans, Span)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw a lane for each backend, on `ax` or a new figure."""
        from pgstatsim.timelines.plot import draw

        return draw(self, ax)

    def _document(self) -> Document:
        from pgstatsim.timelines.text import describe

        return describe(self)
