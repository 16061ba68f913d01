"""What the command says of a sweep, as JSON or in words."""

from __future__ import annotations

from typing import Any

from pgstatsim.display.document import Document, Table
from pgstatsim.display.numbers import count, number
from pgstatsim.scenarios.scenario import as_words
from pgstatsim.storage.formats import stamp
from pgstatsim.sweeping.rows import as_record, axes_among
from pgstatsim.sweeping.run import SweepRun

_SHOWN = ("tps", "loss_pct", "loss_pct_low", "loss_pct_high", "miss_ratio", "deallocs_per_s")
_SHOWN_AT_A_RATE = ("capacity_tps", "capacity_loss_pct", "cpu_pct", "latency_p99_ms", *_SHOWN[4:])
_SHOWN_IF_ANY = ("lost_calls_pct", "lost_text_pct", "stats_delay_ms", "elapsed_s", "wal_extra_pct")
_MOST_WARNINGS = 10


def as_dict(sweep: SweepRun, output: str | None) -> dict[str, object]:
    return {
        **stamp("sweep"),
        "points": sweep.grid.size,
        "output": output,
        "rows": _records(sweep) if output is None else None,
        "warnings": sweep.warnings,
    }


def describe(sweep: SweepRun, output: str | None) -> Document:
    if output is not None:
        resumed = f", {sweep.resumed_rows:,} of them from before" if sweep.resumed_rows else ""
        line = f"Wrote {count(sweep.grid.size, 'row')} to {output}{resumed}."
        return Document([[line]], sweep.warnings)
    records = _records(sweep)
    losses = [name for name in _SHOWN_IF_ANY if any(record[name] for record in records)]
    main = _SHOWN_AT_A_RATE if "rate" in sweep.grid.scenario else _SHOWN
    shown = (*main[:4], *losses) if losses else main
    axes = axes_among(sweep.columns)
    rows = [
        (
            *(as_words(record[name]) for name in axes),
            *("-" if record[name] is None else number(record[name]) for name in shown),
        )
        for record in records
    ]
    own = (warning for record in records for warning in record["warnings"])
    warnings = list(dict.fromkeys((*sweep.warnings, *own)))[:_MOST_WARNINGS]
    return Document([[Table([(*axes, *shown), *rows], text_columns=0)]], warnings)


def _records(sweep: SweepRun) -> list[dict[str, Any]]:
    return [as_record(sweep.columns, row) for row in sweep.rows]
