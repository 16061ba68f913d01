"""A prediction in words, with the verdict first."""

from __future__ import annotations

from pgstatsim.display.document import Document, Table
from pgstatsim.display.numbers import count, fixed, number, size
from pgstatsim.predicting.fields import PredictionFields
from pgstatsim.scenarios.scenario import as_words

_CAUSE_LABELS = {
    "hits": "hits on entries",
    "lwlock_waits": "LWLock waits",
    "logical_wal": "logical WAL",
    "custom": "your feature",
}
_EVIDENCE = {
    "calibrated": "calibrated on that machine",
    "published": "fitted to published runs",
    "extrapolated": "extrapolated from other machines",
}


def describe(p: PredictionFields) -> Document:
    against = " against no statistics" if "against" in p.scenario else ""
    summary = [
        verdict(p),
        f"Bottleneck{against}: {p.bottleneck}",
        f"{server_words(p.machine, p.cores, p.clients)}; costs {_EVIDENCE[p.evidence]}.",
    ]
    tables = _comparison(p), _time_by_cause(p), _table_activity(p)
    return Document([summary, *([table] for table in tables)], p.warnings)


def server_words(machine: str, cores: int, clients: int) -> str:
    return f"{machine}, {count(cores, 'vCPU')}, {count(clients, 'client')}"


def cause_label(cause: str) -> str:
    return _CAUSE_LABELS.get(cause, cause.replace("_", " "))


def verdict(p: PredictionFields) -> str:
    decimals = 1 if abs(p.loss_pct) >= 0.5 else 2
    against = f" against {as_words(p.scenario['against'])}" if "against" in p.scenario else ""
    if "rate" in p.scenario and p.loss_pct == 0:
        return (
            f"The server keeps up with {number(p.tps)} TPS{against}. CPU goes from "
            f"{fixed(p.baseline_cpu_pct)}% to {fixed(p.cpu_pct)}%, and "
            f"{fixed(abs(p.capacity_loss_pct))}% of capacity is "
            f"{'lost' if p.capacity_loss_pct >= 0 else 'gained'}."
        )
    sign, word = (1, "Loss") if round(p.loss_pct, decimals) >= 0 else (-1, "Gain")
    low, high = sorted((sign * p.loss_pct_low, sign * p.loss_pct_high))
    return (
        f"{word} of TPS{against}: {fixed(sign * p.loss_pct, decimals)}% "
        f"(90% interval: {fixed(low, decimals)} to {fixed(high, decimals)})."
    )


def _comparison(p: PredictionFields) -> Table:
    pairs: list[tuple[str, float | None, float | None]] = [("TPS", p.baseline_tps, p.tps)]
    if p.elapsed_s is not None:
        pairs = [
            ("Elapsed, s", p.baseline_elapsed_s, p.elapsed_s),
            ("8 kB pieces a second", p.baseline_tps, p.tps),
        ]
    if "rate" in p.scenario:
        pairs += [
            ("Capacity, TPS", p.baseline_capacity_tps, p.capacity_tps),
            ("CPU, %", p.baseline_cpu_pct, p.cpu_pct),
        ]
    pairs += [
        ("Latency p50, ms", p.baseline_latency_p50_ms, p.latency_p50_ms),
        ("Latency p99, ms", p.baseline_latency_p99_ms, p.latency_p99_ms),
        ("Latency p99.9, ms", p.baseline_latency_p999_ms, p.latency_p999_ms),
    ]
    heading = ("", "base", "scenario") if "against" in p.scenario else ("", "without", "with")
    rows = [
        (label, number(base), number(own))
        for label, base, own in pairs
        if base is not None and own is not None
    ]
    return Table([heading, *rows])


def _time_by_cause(p: PredictionFields) -> Table:
    rows = [
        (
            cause_label(cause),
            fixed(time_us, 2),
            fixed(p.loss_points[cause], 2) if cause in p.loss_points else "",
        )
        for cause, time_us in p.time_us.items()
        if time_us >= 0.005
    ]
    return Table([("Where the time goes", "us a transaction", "points of loss"), *rows])


def _table_activity(p: PredictionFields) -> Table:
    waits = (
        f"{p.wait_cpu_pct:.0f}% CPU, {p.wait_lwlock_pct:.0f}% LWLock, "
        f"{p.wait_spin_delay_pct:.0f}% SpinDelay"
    )
    rows = [("Active backends", f"{number(p.active_backends)}: {waits}")]
    if p.shared_memory_bytes:
        rows += [
            ("Miss ratio", f"{number(100 * p.miss_ratio)}% of statements"),
            ("Deallocs", _episodes(p.deallocs, p.deallocs_per_s, p.eviction_pause_ms)),
            ("Compactions", _episodes(p.compactions, p.compactions_per_s, p.compaction_pause_ms)),
            ("Entries", f"{p.entries:,}, in {size(p.shared_memory_bytes)} of shared memory"),
        ]
    if p.text_file_peak_bytes:
        growth = p.text_file_growth_bytes_per_s
        grows = f", growing by {size(growth)} a second" if growth else ""
        rows.append(("Text file", f"up to {size(p.text_file_peak_bytes)}{grows}"))
    if p.dump_file_bytes:
        rows.append(("Dump at shutdown", size(p.dump_file_bytes)))
    return Table(
        [*rows, *_scrapes(p), *_lost_statistics(p), *_other_features(p)],
        text_columns=2,
        has_heading=False,
    )


def _scrapes(p: PredictionFields) -> list[tuple[str, str]]:
    rows = []
    if p.scrape_ms is not None:
        stall = f"stalls misses for {number(p.scrape_stall_ms, 2)} ms" if p.scrape_stall_ms else ""
        rows.append(
            ("A scrape", f"takes {number(p.scrape_ms, 2)} ms, and {stall or 'stalls nothing'}")
        )
    if p.scrape_temp_bytes_per_day is not None:
        memory, temp = size(p.scrape_memory_bytes or 0), size(p.scrape_temp_bytes_per_day)
        rows.append(("Scrapes", f"use {memory} of memory, and spill {temp} a day"))
    if p.rare_query_life_s is not None:
        seen = p.rare_query_seen_pct
        chance = "" if seen is None else f"; a scrape sees {number(seen, 2)}% of them"
        rows.append(("Rare queries", f"stay for {number(p.rare_query_life_s, 2)} s{chance}"))
    return rows


def _lost_statistics(p: PredictionFields) -> list[tuple[str, str]]:
    losses = (
        (p.lost_calls_pct, "% of calls"),
        (p.lost_text_pct, "% of text"),
        (p.stats_delay_ms, " ms of freshness"),
    )
    lost = ", ".join(f"{number(amount, 2)}{unit}" for amount, unit in losses if amount)
    return [("Statistics lost", lost)] if lost else []


def _other_features(p: PredictionFields) -> list[tuple[str, str]]:
    rows = [
        (label, f"{number(per_s)} messages a second, {fixed(dropped_pct or 0)}% dropped")
        for label, per_s, dropped_pct in (
            ("Collector", p.collector_messages_per_s, p.collector_dropped_pct),
            ("Your receiver", p.custom_messages_per_s, p.custom_dropped_pct),
        )
        if per_s is not None
    ]
    if p.statsfile_bytes is not None:
        written = size(p.statsfile_written_bytes_per_s or 0)
        rows.append(("Statsfile", f"{size(p.statsfile_bytes)}, written at {written} a second"))
    if p.wal_bytes_per_transaction is not None:
        extra = f"; logical adds {fixed(p.wal_extra_pct)}%" if p.wal_extra_pct else ""
        amounts = size(p.wal_bytes_per_transaction), size(p.wal_bytes_per_s or 0)
        rows.append(("WAL", f"{amounts[0]} a transaction, {amounts[1]} a second{extra}"))
    if p.custom_written_bytes_per_s:
        rows.append(("Your file", f"grows by {size(p.custom_written_bytes_per_s)} a second"))
    return rows


def _episodes(total: int | None, per_s: float, pause_ms: float) -> str:
    if per_s == 0:
        return "none"
    rate = f"{number(per_s)} a second" if per_s >= 1 else f"one in {number(1 / per_s)} s"
    in_all = "" if total is None else f"{total:,} in all, "
    return f"{in_all}{rate}, each a pause of {number(pause_ms, 2)} ms"
