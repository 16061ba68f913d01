"""Each change with its interval, above a dot for each run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from pgstatsim.comparison.fields import ComparisonFields, Delta
from pgstatsim.comparison.text import signed
from pgstatsim.display.plots import COLOURS, add_legend, axes_or_new, set_title, wrapped

_VERDICT_COLOURS = {
    "slower": COLOURS[1],
    "faster": COLOURS[2],
    "equivalent": COLOURS[0],
    "inconclusive": "0.35",
}
_TALLEST_INCHES = 100
# From the top of a row: the change, the prediction, and the runs of each side.
_PREDICTION_BELOW = 0.13
_CANDIDATE_BELOW = 0.3
_BASE_BELOW = 0.48
_SCATTER = 0.1


def draw(comparison: ComparisonFields, ax: Axes | None) -> Axes:
    deltas = (*comparison.comparisons, *comparison.pooled)
    axes = axes_or_new(ax, (9.5, min(max(1.3 + 0.85 * len(deltas), 3), _TALLEST_INCHES)))
    for row, delta in enumerate(deltas):
        if row:
            axes.axhline(row - 0.36, color="0.8", linewidth=0.5)
        _draw_change(axes, row, delta)
        _draw_prediction(axes, row + _PREDICTION_BELOW, delta)
        _draw_runs(axes, row, delta, is_pool=row >= len(comparison.comparisons))
    margin_pct = comparison.margin_pct
    margin = f"too small to matter\n(within {margin_pct:g}%)"
    axes.axvspan(-margin_pct, margin_pct, color="0.92", zorder=0, label=margin)
    axes.axvline(0, color="0.4", linewidth=0.8, zorder=1)

    several = len({delta.candidate for delta in deltas}) > 1
    labels = [
        f"{delta.candidate} {delta.group}" if several or not delta.group else delta.group
        for delta in deltas
    ]
    axes.set_yticks(range(len(deltas)), [wrapped(text, 24) for text in labels], fontsize=9)
    axes.set_ylim(len(deltas) - 0.35, -0.4)
    axes.use_sticky_edges = False
    axes.margins(x=0.2)
    axes.set_xlabel("Change of speed, % (negative is slower)")
    axes.set_ylabel("Group of runs" if labels[0] == deltas[0].group else "Candidate")
    axes.grid(axis="x", alpha=0.25)
    subject = "each candidate" if several else deltas[0].candidate
    set_title(axes, f"The speed of {subject} against {comparison.base}")
    _add_legend(axes, deltas)
    return axes


def _add_legend(axes: Axes, deltas: Sequence[Delta]) -> None:
    """Rows repeat their labels, and a change has the colour of its verdict."""
    verdicts = {delta.verdict for delta in deltas}
    colour = _VERDICT_COLOURS[verdicts.pop()] if len(verdicts) == 1 else "black"
    has_interval = any(delta.delta_pct_low is not None for delta in deltas)
    change = Line2D([], [], color=colour, marker="D", linewidth=2 * has_interval)
    handles, labels = axes.get_legend_handles_labels()
    entries = {
        "measured change" + ", with\nits 95% interval" * has_interval: change,
        **dict(zip(labels, handles, strict=True)),
    }
    add_legend(axes, list(entries.values()), list(entries))


def _draw_runs(axes: Axes, row: int, delta: Delta, *, is_pool: bool) -> None:
    falls = delta.delta_pct != 0 and (delta.candidate_mean > delta.base_mean) != (
        delta.delta_pct > 0
    )

    def dots(ratios: Sequence[float], below: float, **style: Any) -> None:
        speeds_pct = [100 * ((1 / ratio if falls else ratio) - 1) for ratio in ratios]
        # Equal runs would lie on each other.
        places = [row + below + _SCATTER * ((at + 2) % 5 / 4 - 0.5) for at in range(len(ratios))]
        axes.plot(speeds_pct, places, linestyle="none", alpha=0.7, **style)

    if delta.is_paired:
        # A pair's runs stand against their own base, since pairs may be different configurations.
        pairs = zip(delta.candidate_values, delta.base_values, strict=True)
        label, marker = ("one group", "P") if is_pool else ("one pair of runs", "X")
        ratios = [value / base for value, base in pairs]
        dots(ratios, _CANDIDATE_BELOW, marker=marker, ms=6, mew=0, color="black", label=label)
        return
    for side, values, below, marker, colour in (
        ("candidate", delta.candidate_values, _CANDIDATE_BELOW, "o", COLOURS[0]),
        ("base", delta.base_values, _BASE_BELOW, "s", "0.5"),
    ):
        ratios = [value / delta.base_mean for value in values]
        dots(ratios, below, marker=marker, ms=4, color=colour, label=f"one run of the {side}")


def _draw_change(axes: Axes, row: int, delta: Delta) -> None:
    colour = _VERDICT_COLOURS[delta.verdict]
    if delta.delta_pct_low is not None and delta.delta_pct_high is not None:
        axes.hlines(row, delta.delta_pct_low, delta.delta_pct_high, color=colour, linewidth=2)
    axes.plot(delta.delta_pct, row, "D", color=colour)
    axes.annotate(
        f"{signed(delta.delta_pct)}%, {delta.verdict}",
        (delta.delta_pct, row),
        xytext=(0, 7),
        textcoords="offset points",
        ha="center",
        color=colour,
        fontsize=9,
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5},
    )


def _draw_prediction(axes: Axes, place: float, delta: Delta) -> None:
    if delta.predicted_delta_pct is None:
        return
    label = "predicted change, with\nits 90% interval"
    axes.plot(delta.predicted_delta_pct, place, "^-", color=COLOURS[3], linewidth=1, label=label)
    low, high = delta.predicted_delta_pct_low, delta.predicted_delta_pct_high
    if low is not None and high is not None:
        axes.hlines(place, low, high, color=COLOURS[3], linewidth=1)
