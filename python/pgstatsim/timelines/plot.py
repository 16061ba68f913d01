"""A lane for each backend."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from pgstatsim.display.plots import COLOURS, add_legend, axes_or_new, set_title
from pgstatsim.predicting.text import server_words
from pgstatsim.timelines.fields import TimelineFields
from pgstatsim.timelines.text import Doing, doing, headline

# Idle time stays blank. Later ones are drawn on top.
_COLOURS = {
    Doing.QUEUED: "#ebebeb",
    Doing.OWN_WORK: COLOURS[5],
    Doing.OWN_WAIT: COLOURS[2],
    Doing.LWLOCK: "#f3cf80",
    Doing.SPIN_DELAY: "#ebc9dc",
    Doing.SPINNING: "#a8417b",
    Doing.STATISTICS: "#00456e",
    Doing.EVICTION: "#c22800",
    Doing.COMPACTION: COLOURS[6],
}
_LONGER_WORDS = {
    Doing.OWN_WORK: "runs its statement",
    Doing.STATISTICS: "works on statistics",
    Doing.EVICTION: "evicts entries",
    Doing.COMPACTION: "compacts the text file",
    Doing.SPINNING: "spins on a spinlock",
    Doing.IDLE: "is idle",
}
_HALF_LANE = 0.42
_MOST_TICKS = 8


def draw(timeline: TimelineFields, ax: Axes | None) -> Axes:
    backends = list(dict.fromkeys(span.backend for span in timeline.spans))
    lane_of = {backend: lane for lane, backend in enumerate(backends)}
    axes = axes_or_new(ax, (10, min(max(2 + 0.09 * len(backends), 3), 9)))
    boxes: dict[Doing, list[list[tuple[float, float]]]] = {one: [] for one in Doing}
    for span in timeline.spans:
        top, bottom = lane_of[span.backend] - _HALF_LANE, lane_of[span.backend] + _HALF_LANE
        start, end = span.start_ms, span.end_ms
        boxes[doing(span)].append([(start, top), (end, top), (end, bottom), (start, bottom)])
    for one, colour in _COLOURS.items():
        if boxes[one]:
            axes.add_collection(PolyCollection(boxes[one], facecolors=colour, linewidths=0))

    lanes = range(0, len(backends), -(-len(backends) // _MOST_TICKS))
    axes.set_yticks(lanes, [str(backends[lane]) for lane in lanes])
    axes.set(xlim=(0, timeline.duration_ms), ylim=(len(backends) - 0.5, -0.5))
    axes.set(xlabel="Simulated time, ms", ylabel="Backend")
    server = server_words(timeline.machine, timeline.cores, timeline.clients)
    set_title(axes, headline(timeline), server)
    keys = [
        Patch(
            facecolor=_COLOURS.get(one, "white"),
            edgecolor="0.6",
            linewidth=0.5,
            label=_LONGER_WORDS.get(one, one.value),
        )
        for one in Doing
        if boxes[one]
    ]
    if keys:
        add_legend(axes, handles=keys, title="The backend", alignment="left", handlelength=2)
    return axes
