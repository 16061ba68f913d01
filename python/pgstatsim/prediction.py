"""What statistics cost in one scenario."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from pgstatsim import _core
from pgstatsim.context import load_context
from pgstatsim.scenario import Scenario, as_scenario, to_core

FORMAT_VERSION = 1

_WHOLE_FIGURES = frozenset(
    {"cores", "clients", "entries", "deallocs", "compactions"}
    | {"text_file_peak_bytes", "shared_memory_bytes"}
    | {"scrape_memory_bytes", "scrape_temp_bytes_per_day", "dump_file_bytes", "statsfile_bytes"}
)


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """The answer of `predict`. docs/predict.md explains each field; `print` shows them."""

    scenario: Scenario
    machine: str
    cores: int
    clients: int

    baseline_tps: float
    tps: float
    loss_pct: float
    loss_pct_low: float
    loss_pct_high: float
    sampling_error_pct: float
    evidence: str
    bottleneck: str

    baseline_capacity_tps: float
    capacity_tps: float
    capacity_loss_pct: float
    capacity_loss_pct_low: float
    capacity_loss_pct_high: float
    baseline_cpu_pct: float
    cpu_pct: float

    baseline_latency_p50_ms: float | None = None
    baseline_latency_p99_ms: float | None = None
    baseline_latency_p999_ms: float | None = None
    latency_p50_ms: float | None = None
    latency_p99_ms: float | None = None
    latency_p999_ms: float | None = None

    time_us: Mapping[str, float]
    loss_points: Mapping[str, float]
    active_backends: float
    wait_cpu_pct: float
    wait_lwlock_pct: float
    wait_spin_delay_pct: float

    miss_ratio: float = 0
    entries: int = 0
    deallocs: int | None = None
    deallocs_per_s: float = 0
    eviction_pause_ms: float = 0
    compactions: int | None = None
    compactions_per_s: float = 0
    compaction_pause_ms: float = 0
    text_file_peak_bytes: int = 0
    shared_memory_bytes: int = 0

    scrape_ms: float | None = None
    scrape_stall_ms: float | None = None
    scrape_memory_bytes: int | None = None
    scrape_temp_bytes_per_day: int | None = None
    rare_query_life_s: float | None = None
    rare_query_seen_pct: float | None = None

    text_file_growth_bytes_per_s: float = 0
    dump_file_bytes: int = 0
    lost_calls_pct: float = 0
    lost_text_pct: float = 0
    stats_delay_ms: float = 0

    baseline_elapsed_s: float | None = None
    elapsed_s: float | None = None
    stats_messages_per_s: float | None = None
    stats_dropped_pct: float | None = None
    statsfile_bytes: int | None = None
    statsfile_written_bytes_per_s: float | None = None
    wal_bytes_per_transaction: float | None = None
    wal_bytes_per_s: float | None = None
    wal_extra_pct: float | None = None
    custom_messages_per_s: float | None = None
    custom_dropped_pct: float | None = None
    custom_written_bytes_per_s: float | None = None

    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return what `pgstatsim predict --json` prints."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            "format_version": FORMAT_VERSION,
            **values,
            "scenario": dict(self.scenario),
            "time_us": dict(self.time_us),
            "loss_points": dict(self.loss_points),
            "warnings": list(self.warnings),
        }

    def __str__(self) -> str:
        from pgstatsim.prediction_text import describe

        return describe(self)


def predict(
    scenario: Scenario | str | os.PathLike[str] | None = None, /, **parameters: object
) -> Prediction:
    """Predict what statistics cost, from keywords, a scenario or its TOML file, or both.

    Keywords win over the scenario. Bad input raises InputError.

    >>> churn = predict(machine="c7i.24xlarge", clients=256, distinct_ratio=0.1)
    >>> churn.loss_pct > 30
    True
    """
    scenario = as_scenario(scenario, parameters)
    context, warnings = load_context([scenario])
    return from_core(scenario, _core.predict(to_core(scenario), context), warnings)


def from_core(scenario: Scenario, core: _core.Prediction, warnings: list[str]) -> Prediction:
    public = {field.name for field in fields(Prediction)}
    figures: dict[str, Any] = {
        name: round(value) if name in _WHOLE_FIGURES else value
        for name, value in core.figures.items()
        if name in public
    }
    if "statements" in scenario:
        figures = {"deallocs": 0, "compactions": 0, **figures}
    return Prediction(
        scenario=scenario,
        machine=core.machine,
        evidence=core.evidence,
        bottleneck=core.bottleneck,
        time_us=_in_order_of_causes(core.time_us),
        loss_points=_in_order_of_causes(core.loss_points),
        warnings=(*warnings, *core.warnings),
        **figures,
    )


def _in_order_of_causes(by_cause: Mapping[str, float]) -> dict[str, float]:
    return {cause: by_cause[cause] for cause in _core.CAUSES if cause in by_cause}
