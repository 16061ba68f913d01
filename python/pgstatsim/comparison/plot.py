"""A dot for each run, beside each change with its interval."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pgstatsim.comparison.result import Comparison, Delta
from pgstatsim.comparison.text import signed
from pgstatsim.plots import COLOURS

_VERDICT_COLOURS = {
    "slower": COLOURS[1],
    "faster": COLOURS[2],
    "equivalent": COLOURS[0],
    "inconclusive": "0.35",
}
_TALLEST_INCHES = 100


def draw(comparison: Comparison) -> Figure:
    deltas = (*comparison.comparisons, *comparison.pooled)
    height_inches = min(1.7 + 0.62 * len(deltas), _TALLEST_INCHES)
    figure = Figure(figsize=(11, height_inches), layout="constrained")
    runs = figure.add_subplot(1, 2, 1)
    changes = figure.add_subplot(1, 2, 2, sharey=runs)
    _draw_runs(runs, deltas)
    _draw_changes(changes, deltas, comparison.margin_pct)

    several = len({delta.candidate for delta in deltas}) > 1
    labels = [
        f"{delta.candidate} {delta.group}" if several or not delta.group else delta.group
        for delta in deltas
    ]
    # A dollar sign in a file's name must not start a formula.
    runs.set_yticks(
        range(len(deltas)), [textwrap.fill(text, 30) for text in labels], parse_math=False
    )
    runs.set_ylim(len(deltas) - 0.4, -0.7)
    changes.tick_params(labelleft=False)
    figure.suptitle(f"Against {comparison.base}", parse_math=False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _draw_runs(axes: Axes, deltas: Sequence[Delta]) -> None:
    for row, delta in enumerate(deltas):
        # A pair's runs stand against their own base, since pairs may be different configurations.
        bases = delta.base_values if delta.is_paired else None
        falls = (delta.candidate_mean > delta.base_mean) != (
            delta.delta_pct > 0
        ) and delta.delta_pct != 0
        sides = (
            ("base", delta.base_values, -0.13, "0.55"),
            ("candidate", delta.candidate_values, 0.13, COLOURS[0]),
        )
        for name, values, offset, colour in sides:
            ratios = [
                value / (bases[index] if bases else delta.base_mean)
                for index, value in enumerate(values)
            ]
            speeds_pct = [100 * ((1 / ratio if falls else ratio) - 1) for ratio in ratios]
            label = f"{name} run" if row == 0 else None
            axes.plot(
                speeds_pct, [row + offset] * len(values), "o", color=colour, alpha=0.65, label=label
            )
    axes.set_xlabel("Speed of each run against the base, %")
    axes.grid(axis="x", alpha=0.25)


def _draw_changes(axes: Axes, deltas: Sequence[Delta], margin_pct: float) -> None:
    axes.axvspan(-margin_pct, margin_pct, color="0.9", label=f"margin of {margin_pct:g}%")
    axes.axvline(0, color="0.4", linewidth=0.8)
    for row, delta in enumerate(deltas):
        colour = _VERDICT_COLOURS[delta.verdict]
        if delta.delta_pct_low is not None and delta.delta_pct_high is not None:
            axes.hlines(row, delta.delta_pct_low, delta.delta_pct_high, color=colour, linewidth=2)
        axes.plot(delta.delta_pct, row, "D", color=colour)
        if delta.predicted_delta_pct is not None:
            label = "predicted" if row == 0 else None
            axes.plot(delta.predicted_delta_pct, row + 0.2, "^", color=COLOURS[4], label=label)
        axes.annotate(
            f"{signed(delta.delta_pct)}%, {delta.verdict}",
            (delta.delta_pct, row),
            xytext=(0, 7),
            textcoords="offset points",
            ha="center",
            color=colour,
            fontsize=9,
        )
    axes.margins(x=0.15)
    axes.set_xlabel("Change of speed, %, with its 95% interval")
    axes.grid(axis="x", alpha=0.25)
