"""A prediction's loss, cause by cause."""

from __future__ import annotations

from matplotlib.axes import Axes

from pgstatsim.display.numbers import fixed
from pgstatsim.display.plots import COLOURS, axes_or_new, set_title
from pgstatsim.predicting.fields import PredictionFields
from pgstatsim.predicting.text import cause_label, server_words, verdict

_LEAST_POINTS = 0.005


def draw(prediction: PredictionFields, ax: Axes | None) -> Axes:
    causes = sorted(
        (points, cause)
        for cause, points in prediction.loss_points.items()
        if abs(points) >= _LEAST_POINTS
    )
    axes = axes_or_new(ax, (7.5, 1.4 + 0.27 * len(causes)))
    points = [points for points, _ in causes]
    bars = axes.barh([cause_label(cause) for _, cause in causes], points, color=COLOURS[0])
    axes.bar_label(bars, fmt="%.2f", padding=3, fontsize=9)
    axes.margins(x=0.1)
    axes.set_xlabel("Capacity lost against a server without statistics, points")
    # With a rate, the verdict has a second sentence.
    title = verdict(prediction).replace(". ", ".\n")
    if "against" in prediction.scenario:
        title = f"Loss of capacity against no statistics: {fixed(sum(points))}%."
    server = server_words(prediction.machine, prediction.cores, prediction.clients)
    set_title(axes, f"{title}\n{server}")
    return axes
