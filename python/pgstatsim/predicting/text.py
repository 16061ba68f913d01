"""A prediction in words, with the verdict first."""

from __future__ import annotations

import math
import re

from pgstatsim import _core
from pgstatsim.display.document import Document, Table
from pgstatsim.display.numbers import count, fixed, number
from pgstatsim.predicting.bill import bill_rows
from pgstatsim.predicting.fields import PredictionFields
from pgstatsim.predicting.figure_rows import feature_rows
from pgstatsim.scenarios.scenario import as_words

_AT_THE_LIMIT = 0.98
_LEAST_SHOWN_SHORTFALL_PCT = 0.05
_LEAST_SHOWN_US = 0.005
_LEAST_SHOWN_COLLAPSE_PCT = 0.5
_CAUSE_LABELS = {cause.name: cause.label for cause in _core.all_causes() if cause.label}
_RESOURCE_WORDS = {resource.name: resource.words for resource in _core.all_resources()}
_EVIDENCE = {
    "calibrated": "calibrated on that machine",
    "published": "fitted to published runs",
    "extrapolated": "extrapolated from other machines",
}


def describe(p: PredictionFields) -> Document:
    against = " against no statistics" if "against" in p.scenario else ""
    server = server_words(p.machine, p.cores, p.clients)
    summary = [
        verdict(p),
        f"Bottleneck{against}: {p.bottleneck}",
        f"This is for {server}. Its costs are {_EVIDENCE[p.evidence]}.",
        *filter(None, [growth_words(p)]),
    ]
    bill = [Table(rows)] if (rows := bill_rows(p)) else []
    tables = _comparison(p), *bill, _time_by_cause(p), _activity(p)
    return Document([summary, *([table] for table in tables)], p.warnings)


def server_words(machine: str, cores: int, clients: int) -> str:
    return f"{machine_words(machine)} with {count(cores, 'vCPU')} and {count(clients, 'client')}"


def machine_words(machine: str) -> str:
    """A machine that lscpu describes is named after the file, which alone reads as a host name."""
    return re.sub(r"^(.*) \(as (\S+)\)$", r"the host of \1 (taken for a \2)", machine)


def growth_words(p: PredictionFields) -> str | None:
    """What was observed and what is asked, where they differ."""
    if (
        p.load_tps is None
        or p.load_factor_limit is None
        or not p.scenario.keys() & {"anchor", "load_factor"}
    ):
        return None
    seen = p.scenario.get("anchor", {})
    factor = (
        p.load_tps / seen["rate"]
        if "rate" in seen and "rate" in p.scenario
        else p.scenario.get("load_factor", 1)
    )
    where = f" on {seen['machine']}" if "machine" in seen else ""
    is_pooled = 4 * (p.capacity_clients or p.clients) < p.clients and p.tps >= p.load_tps
    pool = f", if a pool allows {p.capacity_clients} active connections" * is_pooled
    times = "" if f"{factor:.3g}" == "1" else f"{factor:.3g} times "
    return (
        f"The load is {times}the one observed{where}, and this server runs out at "
        f"{number(p.load_factor_limit, 2)} times the observed load{pool}."
    )


def _load_tps(p: PredictionFields) -> float | None:
    """A prediction that version 0.1 stored has only the rate."""
    return p.load_tps or p.scenario.get("rate")


def cause_label(cause: str) -> str:
    return _CAUSE_LABELS.get(cause, cause.replace("_", " "))


def verdict(p: PredictionFields) -> str:
    decimals = 1 if abs(p.loss_pct) >= 0.5 else 2
    against = f" against {as_words(p.scenario['against'])}" if "against" in p.scenario else ""
    if p.unknown:
        return (
            f"The loss of {'capacity' if _load_tps(p) else 'TPS'}{against} is unknown, "
            f"because {p.unknown}. It lies between {fixed(p.capacity_loss_pct_low)} and "
            f"{fixed(p.capacity_loss_pct_high)}% (90% interval); the figures below are one case."
        )
    if p.loss_pct == 0 and p.tps >= (_load_tps(p) or math.inf):
        return _verdict_below_capacity(p, against)
    sign, word = (1, "Loss") if round(p.loss_pct, decimals) >= 0 else (-1, "Gain")
    low, high = sorted((sign * p.loss_pct_low, sign * p.loss_pct_high))
    is_behind = p.tps < (_load_tps(p) or 0)
    return (f"The server cannot carry {number(_load_tps(p) or 0)} TPS. " * is_behind) + (
        f"{word} of TPS{against}: {fixed(sign * p.loss_pct, decimals)}% "
        f"(90% interval: {fixed(low, decimals)} to {fixed(high, decimals)})."
    )


def _verdict_below_capacity(p: PredictionFields, against: str) -> str:
    load = f"{number(p.tps)} {'statements a second' if _is_of_export(p) else 'TPS'}{against}"
    capacity = (
        f"{fixed(abs(p.capacity_loss_pct))}% of capacity is "
        f"{'lost' if p.capacity_loss_pct >= 0 else 'gained'}"
    )
    if p.tps > _AT_THE_LIMIT * p.capacity_tps:
        return f"The server is at its limit with {load}, and {capacity}."
    cpu = f"CPU goes from {fixed(p.baseline_cpu_pct)}% to {fixed(p.cpu_pct)}%"
    if p.loss_pct_high >= _LEAST_SHOWN_SHORTFALL_PCT:
        return (
            f"The server probably keeps up with {load}, but may fall short by "
            f"{fixed(p.loss_pct_high)}%. {cpu}, and {capacity}."
        )
    return f"The server keeps up with {load}. {cpu}, and {capacity}."


def _is_of_export(p: PredictionFields) -> bool:
    """An export knows no transactions, so its TPS counts statements."""
    return p.scenario.get("workload", "select-only") not in _core.built_in_workloads()


def _comparison(p: PredictionFields) -> Table:
    unit = "Statements a second" if _is_of_export(p) else "TPS"
    pairs: list[tuple[str, float | None, float | None]] = [(unit, p.baseline_tps, p.tps)]
    if p.elapsed_s is not None:
        pairs = [
            ("Elapsed, s", p.baseline_elapsed_s, p.elapsed_s),
            ("8 kB pieces a second", p.baseline_tps, p.tps),
        ]
    if _load_tps(p):
        pairs += [
            (
                "Capacity, statements a second" if _is_of_export(p) else "Capacity, TPS",
                p.baseline_capacity_tps,
                p.capacity_tps,
            ),
            ("CPU, %", p.baseline_cpu_pct, p.cpu_pct),
        ]
    pairs += [
        ("Latency p50, ms", p.baseline_latency_p50_ms, p.latency_p50_ms),
        ("Latency p99, ms", p.baseline_latency_p99_ms, p.latency_p99_ms),
        ("Latency p99.9, ms", p.baseline_latency_p999_ms, p.latency_p999_ms),
    ]
    heading = ("", "base", "scenario") if "against" in p.scenario else ("Statistics", "off", "on")
    rows = [
        (label, number(base), number(own))
        for label, base, own in pairs
        if base is not None and own is not None
    ]
    return Table([heading, *rows])


def _time_by_cause(p: PredictionFields) -> Table:
    rows = []
    for cause, time_us in p.time_us.items():
        if time_us < _LEAST_SHOWN_US:
            continue
        points = fixed(p.loss_points[cause], 2) if cause in p.loss_points else ""
        rows.append((cause_label(cause), fixed(time_us, 2), points))
        waits = [w for w in p.waits if w.cause == cause and w.time_us >= _LEAST_SHOWN_US]
        if len(waits) > 1 or (waits and not points):
            rows += [
                (
                    f"  waiting for {_RESOURCE_WORDS[wait.resource]}",
                    fixed(wait.time_us, 2),
                    fixed(wait.loss_points, 2) if points else "",
                )
                for wait in waits
            ]
    each = "microseconds a statement" if _is_of_export(p) else "microseconds a transaction"
    return Table([("Where the time goes", each, "points of loss"), *rows])


def _activity(p: PredictionFields) -> Table:
    waits = (
        f"{p.wait_cpu_pct:.0f}% CPU, {p.wait_lwlock_pct:.0f}% LWLock, "
        f"{p.wait_spin_delay_pct:.0f}% SpinDelay"
    )
    active = ("Active backends", f"{number(p.active_backends)}: {waits}")
    if p.waiting_backends:
        own_waits = f"; {number(p.waiting_backends)} more wait for the disk, a lock or a sleep"
        active = (active[0], active[1] + own_waits)
    rows = [active]
    if max(p.collapsed_time_pct or 0, p.collapse_risk_pct or 0) >= _LEAST_SHOWN_COLLAPSE_PCT:
        collapse = (
            f"{p.collapsed_time_pct:.0f}% of the time at full load; "
            f"the risk that it is most of the time is {p.collapse_risk_pct:.0f}%"
        )
        rows.append(("Spinlock collapsed", collapse))
    return Table([*rows, *feature_rows(p)], text_columns=2, has_heading=False)
