"""How well each calibrated cost is known."""

from __future__ import annotations

from matplotlib.axes import Axes

from pgstatsim.calibration.fields import CalibrationFields
from pgstatsim.display.numbers import number
from pgstatsim.display.plots import COLOURS, axes_or_new, literal, set_title


def draw(calibration: CalibrationFields, ax: Axes | None) -> Axes:
    costs = [cost for cost in calibration.costs if cost.value > 0]
    axes = axes_or_new(ax, (8, 1.3 + 0.22 * len(costs)))
    for row, cost in enumerate(costs):
        colour = COLOURS[0] if cost.method == "probed" else COLOURS[1]
        axes.hlines(row, cost.low / cost.value, cost.high / cost.value, color=colour, linewidth=3)
    labels = [literal(f"{cost.name} = {number(cost.value)} ({cost.method})") for cost in costs]
    axes.set_yticks(range(len(costs)), labels, fontsize=8)
    axes.invert_yaxis()
    axes.axvline(1, color="0.4", linewidth=0.8)
    axes.set_xlabel("Range of the probes, or 90% interval, over the value")
    set_title(axes, f"Costs of {calibration.machine}")
    return axes
