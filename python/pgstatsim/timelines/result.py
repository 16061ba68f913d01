"""The answer of `timeline`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.display.result import Result, frame_of
from pgstatsim.timelines.fields import Span, TimelineFields

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Timeline(TimelineFields, Result):
    """What each backend does during a short stretch of simulated time.

    `timeline` returns it, `plot` draws it, and docs/predict.md explains each field.
    """

    _FORMAT = "timeline"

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
