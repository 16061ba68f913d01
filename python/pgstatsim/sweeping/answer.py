"""What the command says of a sweep, as JSON or in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pgstatsim.display.document import Document, Table
from pgstatsim.display.numbers import count, number
from pgstatsim.scenarios.question import has_load
from pgstatsim.scenarios.scenario import as_words
from pgstatsim.storage.formats import stamp
from pgstatsim.sweeping.rows import as_record, axes_among
from pgstatsim.sweeping.run import SweepRun

_SHOWN = ("tps", "loss_pct", "loss_pct_low", "loss_pct_high", "miss_ratio", "deallocs_per_s")
_SHOWN_AT_A_RATE = (
    *("capacity_tps", "capacity_loss_pct", "cpu_pct", "latency_p99_ms", "load_factor_limit"),
    *_SHOWN[4:],
)
_SHOWN_IF_ANY = ("lost_calls_pct", "lost_text_pct", "stats_delay_ms", "elapsed_s", "wal_extra_pct")
_HEADINGS = {
    "tps": "TPS",
    "loss_pct": "loss, %",
    "loss_pct_low": "at least",
    "loss_pct_high": "at most",
    "miss_ratio": "miss ratio",
    "deallocs_per_s": "deallocs/s",
    "capacity_tps": "capacity, TPS",
    "capacity_loss_pct": "capacity lost, %",
    "cpu_pct": "CPU, %",
    "latency_p99_ms": "p99 latency, ms",
    "load_factor_limit": "runs out at",
    "lost_calls_pct": "calls lost, %",
    "lost_text_pct": "text lost, %",
    "stats_delay_ms": "delay, ms",
    "elapsed_s": "elapsed, s",
    "wal_extra_pct": "extra WAL, %",
}
_KEYS = {
    "loss_pct_low": "The loss is that of TPS, and 'at least' and 'at most' are its 90% interval.",
    "capacity_loss_pct": "The lost capacity is what the statistics take.",
    "load_factor_limit": "A server runs out at that multiple of the observed load.",
}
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
    main = _SHOWN_AT_A_RATE if has_load(sweep.grid.scenario) else _SHOWN
    shown = (*main[:4], *losses) if losses else main
    axes = axes_among(sweep.columns)
    if "machine" in axes and has_load(sweep.grid.scenario):
        shown = main[:5]
    rows = [
        (
            *(as_words(record[name]) for name in axes),
            *(_cell(record, name) for name in shown),
        )
        for record in records
    ]
    warnings = [*sweep.warnings, *_warnings_of_rows(records, list(axes))][:_MOST_WARNINGS]
    heading = (*axes, *map(_HEADINGS.__getitem__, shown))
    table = Table([heading, *rows], text_columns=len(axes), key_columns=len(axes))
    key = " ".join(_KEYS[name] for name in shown if name in _KEYS)
    return Document([_choice(records, list(axes)), [table], [key]], warnings)


def _warnings_of_rows(records: list[dict[str, Any]], axes: list[str]) -> Iterator[str]:
    """Each once. One that concerns a single row among several says which."""
    concerned: dict[str, list[dict[str, Any]]] = {}
    for record in records:
        for warning in record["warnings"]:
            concerned.setdefault(warning, []).append(record)
    for warning, rows in concerned.items():
        if len(rows) == 1 < len(records):
            yield f"at {as_words({name: rows[0][name] for name in axes})}, {warning}"
        else:
            yield warning


def _cell(record: dict[str, Any], name: str) -> str:
    if record[name] is None:
        return "-"
    if name == "load_factor_limit":
        return f"{number(record[name], 2)}x"
    # The figure is that of full load, without the queue that grows.
    falls_behind = record["tps"] < (record["load_tps"] or 0)
    return "backlog" if falls_behind and name.startswith("latency") else number(record[name])


def _choice(records: list[dict[str, Any]], axes: list[str]) -> list[str]:
    """Among machines at one load, those that carry it."""
    if axes != ["machine"] or not (loaded := [one for one in records if one["load_tps"]]):
        return []
    load = f"{number(loaded[0]['load_tps'])} TPS"
    carrying = [one for one in loaded if one["tps"] >= one["load_tps"]]
    if not carrying:
        return [f"None of these machines carries {load}."]
    least = min(carrying, key=lambda one: one["capacity_tps"])
    return [
        (
            f"{len(carrying)} of these {len(records)} machines can carry {load}. The weakest "
            f"of those is {least['machine']}, with its CPU {least['cpu_pct']:.0f}% busy."
        )
    ]


def _records(sweep: SweepRun) -> list[dict[str, Any]]:
    return [as_record(sweep.columns, row) for row in sweep.rows]
