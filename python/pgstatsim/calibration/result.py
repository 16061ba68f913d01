"""The answer of `calibrate`."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from pgstatsim.text_layout import fixed, join_sections, number, paragraph, table, warning_lines

FORMAT_VERSION = 1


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
    measured: float
    #: The standard error of `measured`.
    noise: float
    predicted: float
    role: str = "cross-validated"


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """The answer of `calibrate`. docs/measure.md explains it; `print` shows it."""

    #: The value for the parameter `machine`.
    machine: str
    saved_to: str
    evidence: str
    costs: tuple[CalibratedCost, ...]
    runs: tuple[LeftOutRun, ...]
    #: Of `runs`; None without any.
    mean_error_points: float | None
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return what `pgstatsim calibrate --json` prints."""
        lists = {name: list(value) for name, value in asdict(self).items() if type(value) is tuple}
        return {"format_version": FORMAT_VERSION, **asdict(self), **lists}

    def __str__(self) -> str:
        headline = f"Saved this machine's profile to {self.saved_to}. Use --machine {self.machine}."
        if self.mean_error_points is not None:
            headline += (
                f" On {len(self.runs)} runs that each fit left out, the loss is off by "
                f"{self.mean_error_points:.1f} points on average."
            )
        return join_sections(
            [paragraph(headline)],
            self._cost_table(),
            self._run_table(),
            warning_lines(self.warnings),
        )

    def _cost_table(self) -> list[str]:
        rows = [
            (cost.name, cost.method, cost.unit, *map(number, (cost.value, cost.low, cost.high)))
            for cost in self.costs
        ]
        return table([("Cost", "method", "unit", "value", "low", "high"), *rows], text_columns=3)

    def _run_table(self) -> list[str]:
        rows = [
            (run.label, fixed(run.measured), fixed(run.noise), fixed(run.predicted))
            for run in self.runs
        ]
        heading = ("Loss in %, cross-validated", "measured", "noise", "predicted")
        return table([heading, *rows]) if rows else []
