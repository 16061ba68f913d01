"""The answer of `calibrate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.calibration.fields import CalibratedCost, CalibrationFields
from pgstatsim.display.document import Document
from pgstatsim.display.result import Result, frame_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Calibration(CalibrationFields, Result):
    """The costs that were found for this machine, and where its profile was saved.

    `calibrate` returns it, `print` shows it, and docs/measure.md explains it.
    """

    _FORMAT = "calibration"

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each cost."""
        return frame_of(self.costs, CalibratedCost)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw how well each cost is known, on `ax` or a new figure."""
        from pgstatsim.calibration.plot import draw

        return draw(self, ax)

    def _document(self) -> Document:
        from pgstatsim.calibration.text import describe

        return describe(self)
