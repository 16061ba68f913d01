"""The fields of the answer of `predict`, which its text and plots are made from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from pgstatsim.scenarios.scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class PredictionFields:
    scenario: Scenario
    machine: str
    cores: int
    clients: int

    baseline_tps: float
    tps: float
    loss_pct: float
    loss_pct_low: float
    loss_pct_high: float
    sampling_error_points: float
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
    collector_messages_per_s: float | None = None
    collector_dropped_pct: float | None = None
    statsfile_bytes: int | None = None
    statsfile_written_bytes_per_s: float | None = None
    wal_bytes_per_transaction: float | None = None
    wal_bytes_per_s: float | None = None
    wal_extra_pct: float | None = None
    custom_messages_per_s: float | None = None
    custom_dropped_pct: float | None = None
    custom_written_bytes_per_s: float | None = None

    warnings: tuple[str, ...]
