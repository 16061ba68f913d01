"""Each change with its interval, above a dot for each run."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes

from pgstatsim.comparison.fields import ComparisonFields, Delta
from pgstatsim.comparison.text import signed
from pgstatsim.display.plots import COLOURS, axes_or_new, literal, set_title

_VERDICT_COLOURS = {
    "slower": COLOURS[1],
    "faster": COLOURS[2],
    "equivalent": COLOURS[0],
    "inconclusive": "0.35",
}
_TALLEST_INCHES = 100


def draw(comparison: ComparisonFields, ax: Axes | None) -> Axes:
    deltas = (*comparison.comparisons, *comparison.pooled)
    axes = axes_or_new(ax, (9, min(1.3 + 0.8 * len(deltas), _TALLEST_INCHES)))
    _draw_runs(axes, deltas)
    _draw_changes(axes, deltas, comparison.margin_pct)

    several = len({delta.candidate for delta in deltas}) > 1
    labels = [
        f"{delta.candidate} {delta.group}" if several or not delta.group else delta.group
        for delta in deltas
    ]
    axes.set_yticks(range(len(deltas)), [literal(textwrap.fill(text, 30)) for text in labels])
    axes.set_ylim(len(deltas) - 0.45, -0.6)
    set_title(axes, f"Against {comparison.base}")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    return axes


def _draw_runs(axes: Axes, deltas: Sequence[Delta]) -> None:
    for row, delta in enumerate(deltas):
        # A pair's runs stand against their own base, since pairs may be different configurations.
        bases = delta.base_values if delta.is_paired else None
        falls = (delta.candidate_mean > delta.base_mean) != (
            delta.delta_pct > 0
        ) and delta.delta_pct != 0
        sides = (
            ("base", delta.base_values, 0.32, "0.55"),
            ("candidate", delta.candidate_values, 0.19, COLOURS[0]),
        )
        for name, values, offset, colour in sides:
            ratios = [
                value / (bases[index] if bases else delta.base_mean)
                for index, value in enumerate(values)
            ]
            speeds_pct = [100 * ((1 / ratio if falls else ratio) - 1) for ratio in ratios]
            label = f"{name} run" if row == 0 else None
            axes.plot(
                speeds_pct,
                [row + offset] * len(values),
                "o",
                color=colour,
                alpha=0.65,
                ms=4,
                label=label,
            )


def _draw_changes(axes: Axes, deltas: Sequence[Delta], margin_pct: float) -> None:
    axes.axvspan(
        -margin_pct, margin_pct, color="0.92", zorder=0, label=f"margin of {margin_pct:g}%"
    )
    axes.axvline(0, color="0.4", linewidth=0.8)
    for row, delta in enumerate(deltas):
        colour = _VERDICT_COLOURS[delta.verdict]
        if delta.delta_pct_low is not None and delta.delta_pct_high is not None:
            axes.hlines(row, delta.delta_pct_low, delta.delta_pct_high, color=colour, linewidth=2)
        axes.plot(delta.delta_pct, row, "D", color=colour)
        if delta.predicted_delta_pct is not None:
            label = "predicted" if row == 0 else None
            axes.plot(delta.predicted_delta_pct, row + 0.06, "^", color=COLOURS[4], label=label)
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
