"""The fields of the answer of `advise`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pgstatsim.predicting.result import Prediction


@dataclass(frozen=True, kw_only=True)
class Finding:
    """How much of the statements' time one cause takes, and how long it holds them up."""

    cause: str
    time_pct: float
    pause_ms: float
    is_notable: bool


@dataclass(frozen=True, kw_only=True)
class Harm:
    """One way in which a cause hurts the server, such as a long pause or a large spill."""

    name: str
    cause: str
    value: float
    unit: str
    #: The pause or the scrape comes once in so many seconds. It is None for other harms.
    every_s: float | None = None


@dataclass(frozen=True, kw_only=True)
class Relief(Harm):
    """A harm that a remedy reduces from `value` to `after`."""

    after: float


@dataclass(frozen=True, kw_only=True)
class Symptom:
    """A figure that was observed on the server, and how much of it the module explains."""

    parameter: str
    observed: float
    explained: float
    #: It is "accounted", "partly" or "not_accounted". It is "assumed" if the size of the query
    #: texts was worked out from this very figure.
    verdict: str
    #: If true, the explanation assumes that the table evicts as often as the load allows.
    assumes_evictions: bool


@dataclass(frozen=True, kw_only=True)
class Fetch:
    """The one piece of information to get next, which would make the advice more certain."""

    name: str
    #: It says what is unknown so far, in words that can follow "because".
    reason: str
    action: str
    commands: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Period:
    """What happened in a stretch of time that the exports cover."""

    #: It is "since_reset", or "interval" for the time between two snapshots.
    name: str
    seconds: float | None
    statements_per_s: float | None
    deallocs: int
    new_entries: int
    #: If true, the diagnosis is about this period.
    is_judged: bool


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """What was known about the server when it was diagnosed."""

    knows_load: bool = True
    knows_evictions: bool = True
    lacks_texts: bool = False
    #: If true, each transaction is one statement, so TPS counts statements.
    counts_statements: bool = False


@dataclass(frozen=True, kw_only=True)
class Family:
    """A kind of statement that fills the table, such as savepoints, and what would remove it."""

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
    """What an export shows of the workload. All but `entries` and `calls` is inferred."""

    entries: int
    calls: int
    #: This also counts the calls of entries that have been evicted.
    statements: int
    #: This share of the statements never recurs, so no max is large enough to hold them.
    endless_pct: float
    endless_pct_low: float
    endless_pct_high: float
    is_partial: bool


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What is predicted for the server with one set of changes."""

    capacity_loss_pct: float
    miss_ratio: float
    deallocs_per_s: float
    longest_pause_ms: float
    longest_pause_every_s: float | None = None


@dataclass(frozen=True, kw_only=True)
class Remedy(Effect):
    """A change that would help, with its predicted effect and the steps to make it."""

    action: str
    #: It is "reload", "reconnect", "restart", "upgrade", "application_change", "job" or "reset".
    requires: str
    #: These parameters describe the change to `predict`.
    changes: dict[str, Any]
    drawback: str | None
    capacity_gain_pct: float
    reliefs: tuple[Relief, ...] = ()
    #: If its effect cannot be predicted, this says why, in words that can follow "because".
    unknown: str | None = None
    steps: tuple[str, ...] = ()
    effort: str | None = None
    check: str | None = None
    check_sql: str | None = None


@dataclass(frozen=True, kw_only=True)
class TableSize(Effect):
    """What is predicted for the server with one value of pg_stat_statements.max."""

    max: int


@dataclass(frozen=True, kw_only=True)
class CoreCount:
    """The throughput on so many cores, without statistics (`baseline_tps`) and with them."""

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
    # Advice that version 0.1 stored has none of the fields below.
    harms: tuple[Harm, ...] = ()
    #: It is "high", "medium" or "low".
    confidence: str | None = None
    confidence_reason: str | None = None
    fetch: Fetch | None = None
    symptoms: tuple[Symptom, ...] = ()
    suspects: tuple[str, ...] = ()
    periods: tuple[Period, ...] = ()
    periods_disagree: bool = False
    grounds: Grounds = Grounds()
