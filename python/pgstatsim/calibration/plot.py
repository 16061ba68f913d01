"""How well each calibrated cost is known."""

from __future__ import annotations

from matplotlib.axes import Axes

from pgstatsim.calibration.fields import CalibratedCost, CalibrationFields
from pgstatsim.display.numbers import number
from pgstatsim.display.plots import (
    COLOURS,
    add_legend,
    axes_or_new,
    literal,
    set_title,
    words_and_unit,
)

_METHODS = {
    "probed": ("timed directly, with the\nrange of the tries", COLOURS[0], "o"),
    "fitted": ("fitted to the runs, with\nits 90% interval", COLOURS[1], "s"),
    "prior": ("assumed, with its\n90% interval", COLOURS[7], "^"),
}


def draw(calibration: CalibrationFields, ax: Axes | None) -> Axes:
    costs = [cost for cost in calibration.costs if cost.value > 0]
    axes = axes_or_new(ax, (9, max(1.3 + 0.22 * len(costs), 3)))
    for method, (label, colour, marker) in _METHODS.items():
        if rows := [row for row, cost in enumerate(costs) if cost.method == method]:
            lows = [costs[row].low / costs[row].value for row in rows]
            highs = [costs[row].high / costs[row].value for row in rows]
            axes.hlines(rows, lows, highs, color=colour, linewidth=2)
            axes.plot([1] * len(rows), rows, marker, color=colour, ms=5, label=label)
    axes.set_yticks(range(len(costs)), list(map(_label, costs)), fontsize=8)
    axes.set_ylim(len(costs), -1)
    axes.set(xlabel="What the cost may be, as a multiple of its value", ylabel="Cost and its value")
    axes.grid(alpha=0.25)
    set_title(axes, "How well each cost is known", calibration.machine, width=60)
    if costs:
        add_legend(axes)
    return axes


def _label(cost: CalibratedCost) -> str:
    words, unit = words_and_unit(cost.name)
    return literal(f"{words}: {number(cost.value)} {unit}".rstrip())
