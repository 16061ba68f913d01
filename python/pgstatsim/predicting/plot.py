"""A prediction's loss, cause by cause."""

from __future__ import annotations

from matplotlib.axes import Axes

from pgstatsim import _core
from pgstatsim.display.numbers import fixed
from pgstatsim.display.plots import COLOURS, add_note, axes_or_new, set_title, wrapped
from pgstatsim.predicting.fields import PredictionFields
from pgstatsim.predicting.text import cause_label, server_words, verdict

_LEAST_POINTS = 0.005
_CAUSE_WORDS = {cause.name: cause.words for cause in _core.all_causes()}


def draw(prediction: PredictionFields, ax: Axes | None) -> Axes:
    causes = sorted(
        (points, cause)
        for cause, points in prediction.loss_points.items()
        if abs(points) >= _LEAST_POINTS
    )
    axes = axes_or_new(ax, (9, 1.9 + 0.3 * len(causes)))
    points = [points for points, _ in causes]
    labels = [wrapped(_CAUSE_WORDS.get(cause) or cause_label(cause), 38) for _, cause in causes]
    bars = axes.barh(range(len(causes)), points, color=COLOURS[0])
    axes.bar_label(bars, fmt="%.2f", padding=3, fontsize=9)
    axes.set_yticks(range(len(causes)), labels, fontsize=9)
    axes.margins(x=0.1)
    if not causes:
        axes.set_xlim(0, 1)
        add_note(axes, "No cause takes as much as 0.01% of the capacity.")
    axes.set_xlabel("Capacity lost against a server without statistics, %")
    axes.set_ylabel("Time goes to")
    title = verdict(prediction)
    if "against" in prediction.scenario:
        title = f"Loss of capacity against no statistics: {fixed(sum(points))}%."
    server = server_words(prediction.machine, prediction.cores, prediction.clients)
    set_title(axes, *title.replace(". ", ".\n").splitlines(), server)
    return axes
