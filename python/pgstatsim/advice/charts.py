"""The charts of a piece of advice."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from pgstatsim.advice.fields import AdviceFields, Remedy, TableSize
from pgstatsim.advice.wording import CORES_IN_REACH, action, load_unit
from pgstatsim.base.arguments import one_of
from pgstatsim.display.numbers import count, fixed
from pgstatsim.display.plots import (
    COLOURS,
    add_legend,
    axes_or_new,
    line_style,
    set_title,
    tick_number,
    wrapped,
)
from pgstatsim.predicting.bill import has_other_features

# The curves reach from so many times less than the server's max to so many times more.
_MAX_IN_REACH = 20
_EFFORTS = {
    "reload": "a reload",
    "reconnect": "new connections",
    "restart": "a restart",
    "upgrade": "an upgrade",
    "application_change": "a change of the application",
    "job": "a scheduled job",
    "reset": "a reset",
}
_BUDGET_COLOUR = COLOURS[1]


def draw(advice: AdviceFields, ax: Axes | None, part: str) -> Axes:
    charts = {"remedies": _draw_remedies, "by_max": _draw_loss_by_max, "by_cores": _draw_cores}
    chart = charts[one_of("part", part, charts)]
    height_inches = 1.9 + 0.5 * len(advice.remedies) if part == "remedies" else 3.8
    axes = axes_or_new(ax, (9, height_inches))
    chart(axes, advice)
    if axes.get_legend_handles_labels()[0]:
        add_legend(axes)
    return axes


def draw_table_sizes(advice: AdviceFields) -> Figure:
    figure = Figure(figsize=(9, 3.3), layout="constrained")
    losses, misses, pauses = figure.subplots(1, 3)
    _draw_loss_by_max(losses, advice)
    _draw_by_max(misses, advice, lambda size: 100 * size.miss_ratio)
    _finish(misses, "How often a query has no entry", "Misses in 100 statements")
    _draw_by_max(pauses, advice, lambda size: size.longest_pause_ms)
    if (limit_ms := advice.max_pause_ms) is not None:
        label = f"limit of {limit_ms:g} ms"
        pauses.axhline(limit_ms, color=_BUDGET_COLOUR, linestyle="-.", label=label)
    _finish(pauses, "How long the lock is held", "Longest pause, ms")
    for axes in figure.axes:
        axes.tick_params(labelsize=8)
    entries = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    figure.legend(
        handles=list(entries.values()), loc="outside lower center", ncols=4, frameon=False
    )
    return figure


def draw_core_counts(advice: AdviceFields) -> Figure:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    axes = figure.add_subplot()
    _draw_cores(axes, advice)
    add_legend(axes)
    return figure


def _draw_remedies(axes: Axes, advice: AdviceFields) -> None:
    remedies = advice.remedies
    labels = ["As it is now", *(f"{at}. {action(one)[:-1]}" for at, one in enumerate(remedies, 1))]
    losses_pct = [effect.capacity_loss_pct for effect in (advice.now, *remedies)]
    colours = [COLOURS[7]] + [COLOURS[0]] * len(remedies)
    bars = axes.barh(range(len(labels)), losses_pct, color=colours, height=0.6)
    words = [f"{fixed(losses_pct[0])}%", *map(_outcome, remedies)]
    blank = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, words, padding=4, fontsize=9, bbox=blank)
    if advice.budget_pct is not None:
        axes.axvline(advice.budget_pct, **_budget_style(advice.budget_pct))
    axes.set_yticks(range(len(labels)), [wrapped(label, 47) for label in labels], fontsize=9)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    # The words beside the bars need room.
    axes.set_xlim(min(0, *losses_pct), 1.55 * axes.dataLim.xmax or 1)
    axes.set_xlabel(f"Share of the capacity that {_payer(advice)} takes, %")
    axes.set_ylabel("Remedy")
    if remedies:
        order = "Their order also counts pauses and lost statistics."
        set_title(axes, "The loss of capacity that is left after each remedy", order)
    else:
        set_title(axes, "The loss of capacity; no remedy is advised")


def _payer(advice: AdviceFields) -> str:
    return "monitoring" if has_other_features(advice.prediction) else "pg_stat_statements"


def _outcome(remedy: Remedy) -> str:
    effort = _EFFORTS.get(remedy.requires, remedy.requires.replace("_", " "))
    doubt = " (a guess)" if remedy.unknown else ""
    return f"{fixed(remedy.capacity_loss_pct)}%{doubt}\nneeds {effort}"


def _budget_style(budget_pct: float) -> dict[str, Any]:
    return {"color": _BUDGET_COLOUR, "linestyle": ":", "label": f"budget of {budget_pct:g}%"}


def _draw_loss_by_max(axes: Axes, advice: AdviceFields) -> None:
    _draw_by_max(axes, advice, lambda size: size.capacity_loss_pct)
    if advice.budget_pct is not None:
        axes.axhline(advice.budget_pct, **_budget_style(advice.budget_pct))
    _finish(axes, f"What {_payer(advice)} costs", "Loss of capacity, %")


def _draw_by_max(axes: Axes, advice: AdviceFields, value_of: Callable[[TableSize], float]) -> None:
    marked = [advice.now.max, *([advice.smallest_max.max] if advice.smallest_max else [])]
    marked += [remedy.changes["max"] for remedy in advice.remedies if "max" in remedy.changes]
    least = min(advice.now.max / _MAX_IN_REACH, *marked)
    most = max(advice.now.max * _MAX_IN_REACH, *marked)
    sizes = [size for size in advice.by_max if least <= size.max <= most]
    values = [value_of(size) for size in sizes]
    # Unclipped, a curve at zero shows over the axis.
    axes.semilogx(
        [size.max for size in sizes],
        values,
        color=COLOURS[0],
        linewidth=2,
        clip_on=min(values, default=0) < 0,
        zorder=3,
        label="predicted",
    )
    _mark_now(axes, advice.now.max, f"max is now {advice.now.max:,}")
    if max(values, default=0) > 100:
        axes.set_yscale("symlog", linthresh=1)
    axes.set_xlabel("pg_stat_statements.max, entries")


def _draw_cores(axes: Axes, advice: AdviceFields) -> None:
    own = advice.prediction.cores
    points = [p for p in advice.by_cores if own / CORES_IN_REACH <= p.cores <= own * CORES_IN_REACH]
    cores = [point.cores for point in points]
    without = {**line_style(0, 2), "color": COLOURS[7], "label": f"without {_payer(advice)}"}
    axes.plot(cores, [p.baseline_tps for p in points], **without)
    with_it = {**line_style(1, 2), "color": COLOURS[0], "label": f"with {_payer(advice)}"}
    axes.plot(cores, [p.tps for p in points], **with_it)
    _mark_now(axes, own, f"this server, {count(own, 'vCPU')}")
    if advice.knee in points and advice.knee:
        label = "the knee: beyond it, more\nvCPUs bring under half as much"
        axes.plot(advice.knee.cores, advice.knee.tps, "*", ms=14, color=COLOURS[1], label=label)
    axes.set_xscale("log", base=2)
    axes.set_xlabel("vCPUs, with clients in proportion")
    _finish(
        axes, "The most that a larger or smaller server can do", f"Capacity, {load_unit(advice)}"
    )


def _mark_now(axes: Axes, place: float, label: str) -> None:
    axes.axvline(place, color="0.35", linewidth=1, linestyle="--", label=label)


def _finish(axes: Axes, title: str, quantity: str) -> None:
    set_title(axes, title)
    axes.set_ylabel(quantity)
    axes.set_ylim(0, 1.1 * axes.dataLim.ymax or 1)
    axes.xaxis.set_major_formatter(tick_number)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(tick_number)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
