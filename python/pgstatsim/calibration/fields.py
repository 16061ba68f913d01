"""The fields of the answer of `calibrate`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CalibratedCost:
    name: str
    value: float
    unit: str
    #: "fitted" or "prior" with its 90% interval, or "probed" with the range of the tries.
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
class CalibrationFields:
    #: The value for the parameter `machine`.
    machine: str
    output: str
    evidence: str
    costs: tuple[CalibratedCost, ...]
    runs: tuple[LeftOutRun, ...]
    #: Of `runs`; None without any.
    mean_error_points: float | None
    warnings: tuple[str, ...]
