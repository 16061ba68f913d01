"""The charts of the report."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from pgstatsim.advice.result import Advice
from pgstatsim.plots import COLOURS


def draw_table_sizes(advice: Advice) -> Figure:
    figure = Figure(figsize=(9, 2.9), layout="constrained")
    sizes = [size.max for size in advice.by_max]
    panels = (
        ("Loss of capacity, %", [s.capacity_loss_pct for s in advice.by_max], advice.budget_pct),
        ("Statements that miss, %", [100 * s.miss_ratio for s in advice.by_max], None),
        ("Longest pause, ms", [s.longest_pause_ms for s in advice.by_max], advice.max_pause_ms),
    )
    for axes, (title, values, budget) in zip(figure.subplots(1, 3), panels, strict=True):
        axes.semilogx(sizes, values, color=COLOURS[0])
        _mark_now(axes, advice.now.max)
        if budget is not None:
            axes.axhline(budget, color=COLOURS[1], linewidth=1, label="budget")
        if max(values) > 100:
            axes.set_yscale("symlog", linthresh=1)
        _finish(axes, title, "pg_stat_statements.max")
    return figure


def draw_core_counts(advice: Advice) -> Figure:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    axes = figure.add_subplot()
    points = advice.by_cores
    cores = [point.cores for point in points]
    axes.plot(cores, [p.baseline_tps for p in points], color=COLOURS[7], label="without the module")
    axes.plot(cores, [p.tps for p in points], color=COLOURS[0], label="with it")
    _mark_now(axes, advice.prediction.cores)
    if advice.knee:
        axes.plot(advice.knee.cores, advice.knee.tps, "o", color=COLOURS[1], label="knee")
    axes.set_xscale("log", base=2)
    _finish(axes, "Capacity, TPS", "vCPUs, with clients in proportion")
    return figure


def _mark_now(axes: Axes, place: float) -> None:
    axes.axvline(place, color="0.35", linewidth=1, linestyle="--", label="now")


def _finish(axes: Axes, title: str, label: str) -> None:
    axes.set_title(title, loc="left", fontsize=10)
    axes.set_xlabel(label)
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())
    if axes.get_ylim()[1] >= 10:
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(fontsize=8, frameon=False)
