"""The answer of `predict`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from pgstatsim.display.result import Result
from pgstatsim.scenarios.scenario import Scenario, as_words

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from pgstatsim.display.document import Document


@dataclass(frozen=True, kw_only=True)
class Prediction(Result):
    """The answer of `predict`. docs/predict.md explains each field; `print` shows them."""

    _FORMAT = "prediction"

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

    def to_frame(self) -> pd.DataFrame:
        """Return one row, with the scenario's parameters and then the figures."""
        import pandas as pd

        given = {
            column_of(name): as_words(value) if isinstance(value, Scenario) else value
            for name, value in self.scenario.items()
        }
        figures = {name: getattr(self, name) for name in ("machine", *FIGURES, "evidence")}
        row = {
            **given,
            **{name: math.nan if cell is None else cell for name, cell in figures.items()},
        }
        return pd.DataFrame([row])

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the loss of capacity by cause, on `ax` or a new figure."""
        from pgstatsim.predicting.plot import draw

        return draw(self, ax)

    def _document(self) -> Document:
        from pgstatsim.predicting.text import describe

        return describe(self)


#: The fields that are numbers.
FIGURES = tuple(
    field.name for field in fields(Prediction) if str(field.type).startswith(("int", "float"))
)
WHOLE_FIGURES = frozenset(
    field.name for field in fields(Prediction) if str(field.type).startswith("int")
)


def column_of(parameter: str) -> str:
    """A measured figure holds at its anchor, so elsewhere the predicted one differs from it."""
    return f"given_{parameter}" if parameter.startswith("baseline_") else parameter
