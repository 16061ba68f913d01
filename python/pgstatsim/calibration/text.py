"""A calibration in words."""

from __future__ import annotations

from pgstatsim.calibration.fields import CalibrationFields
from pgstatsim.display.document import Document, Section, Table
from pgstatsim.display.numbers import fixed, number


def describe(calibration: CalibrationFields) -> Document:
    headline = (
        f"Saved this machine's profile to {calibration.output}. "
        f"Use --machine {calibration.machine}."
    )
    if calibration.mean_error_points is not None:
        headline += (
            f" On {len(calibration.runs)} runs that each fit left out, the loss is off by "
            f"{calibration.mean_error_points:.1f} points on average."
        )
    return Document(
        [[headline], [_cost_table(calibration)], _run_table(calibration)], calibration.warnings
    )


def _cost_table(calibration: CalibrationFields) -> Table:
    rows = [
        (cost.name, cost.method, cost.unit, *map(number, (cost.value, cost.low, cost.high)))
        for cost in calibration.costs
    ]
    return Table([("Cost", "method", "unit", "value", "low", "high"), *rows], text_columns=3)


def _run_table(calibration: CalibrationFields) -> Section:
    rows = [
        (
            run.label,
            *map(fixed, (run.measured_loss_pct, run.noise_points, run.predicted_loss_pct)),
        )
        for run in calibration.runs
    ]
    heading = ("Loss in %, cross-validated", "measured", "noise", "predicted")
    return [Table([heading, *rows])] if rows else []
