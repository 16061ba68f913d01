"""The fields of the answer of `advise`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pgstatsim.predicting.result import Prediction


@dataclass(frozen=True, kw_only=True)
class Finding:
    cause: str
    time_pct: float
    pause_ms: float
    is_notable: bool


@dataclass(frozen=True, kw_only=True)
class Family:
    name: str
    title: str
    entries: int
    text_bytes: int | None
    miss_pct: float
    is_endless: bool
    recurring_queries: int
    setting: str | None
    rewrite: str | None
    merged_from_version: int | None
    example: str | None


@dataclass(frozen=True, kw_only=True)
class Inference:
    """The first two are read from the export, and the others inferred."""

    entries: int
    calls: int
    statements: int
    endless_pct: float
    endless_pct_low: float
    endless_pct_high: float
    is_partial: bool


@dataclass(frozen=True, kw_only=True)
class Effect:
    """The server under one set of changes."""

    capacity_loss_pct: float
    miss_ratio: float
    deallocs_per_s: float
    longest_pause_ms: float


@dataclass(frozen=True, kw_only=True)
class Remedy(Effect):
    action: str
    #: "reload", "restart", "upgrade" or "application_change".
    requires: str
    #: The same as parameters of `predict`.
    changes: dict[str, Any]
    drawback: str | None
    capacity_gain_pct: float


@dataclass(frozen=True, kw_only=True)
class TableSize(Effect):
    max: int


@dataclass(frozen=True, kw_only=True)
class CoreCount:
    cores: int
    baseline_tps: float
    tps: float


@dataclass(frozen=True, kw_only=True)
class AdviceFields:
    diagnosis: str
    findings: tuple[Finding, ...]
    remedies: tuple[Remedy, ...]
    prediction: Prediction
    now: TableSize
    inference: Inference | None
    families: tuple[Family, ...]
    max_without_evictions: int | None
    budget_pct: float | None
    max_pause_ms: float | None
    smallest_max: TableSize | None
    rate_tps: float | None
    knee: CoreCount | None
    by_max: tuple[TableSize, ...]
    by_cores: tuple[CoreCount, ...]
    warnings: tuple[str, ...]
