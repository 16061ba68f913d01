"""The answer of `calibrate`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgstatsim.display.document import Document, Section, Table
from pgstatsim.display.numbers import fixed, number
from pgstatsim.display.result import Result, frame_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class CalibratedCost:
    name: str
    value: float
    unit: str
    #: "fitted" with its 90% interval, or "probed" with the range of the tries.
    method: str
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class LeftOutRun:
    """A measured loss, and what the costs fitted without its workload predict."""

    label: str
    measured_loss_pct: float
    #: Its standard error.
    noise_points: float
    predicted_loss_pct: float
    role: str = "cross-validated"


@dataclass(frozen=True, kw_only=True)
class Calibration(Result):
    """The answer of `calibrate`. docs/measure.md explains it; `print` shows it."""

    _FORMAT = "calibration"

    #: The value for the parameter `machine`.
    machine: str
    output: str
    evidence: str
    costs: tuple[CalibratedCost, ...]
    runs: tuple[LeftOutRun, ...]
    #: Of `runs`; None without any.
    mean_error_points: float | None
    warnings: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each cost."""
        return frame_of(self.costs, CalibratedCost)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw how well each cost is known, on `ax` or a new figure."""
        from pgstatsim.calibration.plot import draw

        return draw(self, ax)

    def _document(self) -> Document:
        headline = f"Saved this machine's profile to {self.output}. Use --machine {self.machine}."
        if self.mean_error_points is not None:
            headline += (
                f" On {len(self.runs)} runs that each fit left out, the loss is off by "
                f"{self.mean_error_points:.1f} points on average."
            )
        return Document([[headline], [self._cost_table()], self._run_table()], self.warnings)

    def _cost_table(self) -> Table:
        rows = [
            (cost.name, cost.method, cost.unit, *map(number, (cost.value, cost.low, cost.high)))
            for cost in self.costs
        ]
        return Table([("Cost", "method", "unit", "value", "low", "high"), *rows], text_columns=3)

    def _run_table(self) -> Section:
        rows = [
            (
                run.label,
                *map(fixed, (run.measured_loss_pct, run.noise_points, run.predicted_loss_pct)),
            )
            for run in self.runs
        ]
        heading = ("Loss in %, cross-validated", "measured", "noise", "predicted")
        return [Table([heading, *rows])] if rows else []
