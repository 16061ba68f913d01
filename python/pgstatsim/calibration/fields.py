"""The fields of the answer of `calibrate`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CalibratedCost:
    """One cost of this machine, and how well it is known."""

    name: str
    value: float
    unit: str
    #: If it is "fitted" or "prior", `low` and `high` are the ends of a 90% interval. If it is
    #: "probed", they are the lowest and the highest result of the microbenchmark.
    method: str
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class LeftOutRun:
    """A measured loss, beside the one predicted by a fit that left this workload out."""

    label: str
    measured_loss_pct: float
    #: This is the standard error of the measured loss.
    noise_points: float
    predicted_loss_pct: float
    role: str = "cross-validated"


@dataclass(frozen=True, kw_only=True)
class CalibrationFields:
    #: Give this as the parameter `machine` to use the new profile.
    machine: str
    output: str
    evidence: str
    costs: tuple[CalibratedCost, ...]
    runs: tuple[LeftOutRun, ...]
    #: The predictions in `runs` miss by this much on average. It is None if there are no runs.
    mean_error_points: float | None
    warnings: tuple[str, ...]
