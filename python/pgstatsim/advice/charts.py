"""The charts of a piece of advice."""

from __future__ import annotations

import textwrap
from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from pgstatsim.advice.fields import AdviceFields, TableSize
from pgstatsim.advice.wording import CORES_IN_REACH, load_unit, payer
from pgstatsim.base.arguments import one_of
from pgstatsim.display.plots import COLOURS, axes_or_new, literal, set_title

# The curves reach from so many times less than the server's max to so many times more.
_MAX_IN_REACH = 20


def draw(advice: AdviceFields, ax: Axes | None, part: str) -> Axes:
    charts = {"remedies": _draw_remedies, "by_max": _draw_loss_by_max, "by_cores": _draw_cores}
    chart = charts[one_of("part", part, charts)]
    height_inches = 1.6 + 0.55 * len(advice.remedies) if part == "remedies" else 3.6
    axes = axes_or_new(ax, (8, height_inches))
    chart(axes, advice)
    return axes


def draw_table_sizes(advice: AdviceFields) -> Figure:
    figure = Figure(figsize=(9, 2.9), layout="constrained")
    losses, misses, pauses = figure.subplots(1, 3)
    _draw_loss_by_max(losses, advice)
    _draw_by_max(misses, advice, "Misses in 100 statements", lambda s: 100 * s.miss_ratio, None)
    budget_ms = advice.max_pause_ms
    _draw_by_max(pauses, advice, "Longest pause, ms", lambda s: s.longest_pause_ms, budget_ms)
    return figure


def draw_core_counts(advice: AdviceFields) -> Figure:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    _draw_cores(figure.add_subplot(), advice)
    return figure


def _draw_remedies(axes: Axes, advice: AdviceFields) -> None:
    labels = ["as it is now", *(remedy.action for remedy in advice.remedies)]
    losses_pct = [effect.capacity_loss_pct for effect in (advice.now, *advice.remedies)]
    colours = [COLOURS[7]] + [COLOURS[0]] * len(advice.remedies)
    bars = axes.barh(range(len(labels)), losses_pct, color=colours, height=0.6)
    axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=9)
    wrapped = [literal(textwrap.fill(label, 46, max_lines=3)) for label in labels]
    axes.set_yticks(range(len(labels)), wrapped, fontsize=9)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.margins(x=0.1)
    axes.set_xlabel("Loss of capacity, %")
    set_title(axes, "Remedies, the best first" if advice.remedies else "No remedy")


def _draw_loss_by_max(axes: Axes, advice: AdviceFields) -> None:
    budget_pct = advice.budget_pct
    _draw_by_max(axes, advice, "Loss of capacity, %", lambda s: s.capacity_loss_pct, budget_pct)


def _draw_by_max(
    axes: Axes,
    advice: AdviceFields,
    title: str,
    value_of: Callable[[TableSize], float],
    budget: float | None,
) -> None:
    marked = [advice.now.max, *([advice.smallest_max.max] if advice.smallest_max else [])]
    marked += [remedy.changes["max"] for remedy in advice.remedies if "max" in remedy.changes]
    least = min(advice.now.max / _MAX_IN_REACH, *marked)
    most = max(advice.now.max * _MAX_IN_REACH, *marked)
    sizes = [size for size in advice.by_max if least <= size.max <= most]
    values = [value_of(size) for size in sizes]
    axes.semilogx([size.max for size in sizes], values, color=COLOURS[0])
    _mark_now(axes, advice.now.max)
    if budget is not None:
        axes.axhline(budget, color=COLOURS[1], linewidth=1, label="budget")
    if max(values, default=0) > 100:
        axes.set_yscale("symlog", linthresh=1)
    _finish(axes, title, "pg_stat_statements.max")


def _draw_cores(axes: Axes, advice: AdviceFields) -> None:
    own = advice.prediction.cores
    points = [p for p in advice.by_cores if own / CORES_IN_REACH <= p.cores <= own * CORES_IN_REACH]
    cores = [point.cores for point in points]
    axes.plot(
        cores, [p.baseline_tps for p in points], color=COLOURS[7], label=f"without {payer(advice)}"
    )
    axes.plot(cores, [p.tps for p in points], color=COLOURS[0], label="with it")
    _mark_now(axes, advice.prediction.cores)
    if advice.knee in points and advice.knee:
        axes.plot(advice.knee.cores, advice.knee.tps, "o", color=COLOURS[1], label="knee")
    axes.set_xscale("log", base=2)
    _finish(axes, f"Capacity, {load_unit(advice)}", "vCPUs, with clients in proportion")


def _mark_now(axes: Axes, place: float) -> None:
    axes.axvline(place, color="0.35", linewidth=1, linestyle="--", label="now")


def _finish(axes: Axes, title: str, label: str) -> None:
    set_title(axes, title)
    axes.set_xlabel(label)
    axes.set_ylim(0, 1.1 * axes.dataLim.ymax or 1)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    if axes.get_ylim()[1] >= 10:
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(fontsize=8, frameon=False)
