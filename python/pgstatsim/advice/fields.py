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
class Harm:
    """One notable thing that a cause does."""

    name: str
    cause: str
    value: float
    unit: str
    #: How often the pause or the scrape comes.
    every_s: float | None = None


@dataclass(frozen=True, kw_only=True)
class Relief(Harm):
    """A harm, and what a remedy leaves of its value."""

    after: float


@dataclass(frozen=True, kw_only=True)
class Symptom:
    parameter: str
    observed: float
    explained: float
    #: "accounted", "partly", "not_accounted" or "assumed".
    verdict: str
    assumes_evictions: bool


@dataclass(frozen=True, kw_only=True)
class Fetch:
    """The one thing that would make the advice surer."""

    name: str
    #: What is unknown without it, to follow "because".
    reason: str
    action: str
    commands: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Period:
    #: "since_reset" or "interval".
    name: str
    seconds: float | None
    statements_per_s: float | None
    deallocs: int
    new_entries: int
    is_judged: bool


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """What the verdict rests on."""

    knows_load: bool = True
    knows_evictions: bool = True
    lacks_texts: bool = False
    #: Whether a transaction is one statement, so that TPS counts statements.
    counts_statements: bool = False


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
    longest_pause_every_s: float | None = None


@dataclass(frozen=True, kw_only=True)
class Remedy(Effect):
    action: str
    #: "reload", "reconnect", "restart", "upgrade", "application_change", "job" or "reset".
    requires: str
    #: The same as parameters of `predict`.
    changes: dict[str, Any]
    drawback: str | None
    capacity_gain_pct: float
    reliefs: tuple[Relief, ...] = ()
    #: Why its effect cannot be predicted, to follow "because".
    unknown: str | None = None
    steps: tuple[str, ...] = ()
    effort: str | None = None
    check: str | None = None
    check_sql: str | None = None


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
    # The first release stored none of these.
    harms: tuple[Harm, ...] = ()
    #: "high", "medium" or "low".
    confidence: str | None = None
    confidence_reason: str | None = None
    fetch: Fetch | None = None
    symptoms: tuple[Symptom, ...] = ()
    suspects: tuple[str, ...] = ()
    periods: tuple[Period, ...] = ()
    periods_disagree: bool = False
    grounds: Grounds = Grounds()
