"""What all plots share."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from pgstatsim.base.printable import printable
from pgstatsim.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
# The counts of colours, markers and dashes share no factor, so that no combination soon returns.
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_DASHES = ("-", (0, (4, 2)), (0, (1, 1.5)), (0, (5, 1.5, 1, 1.5)), (0, (8, 3)))

# The core's meanings are sentences that lean on their neighbours, and too long for an axis.
_FIGURE_LABELS = {
    "tps": "Throughput, TPS",
    "capacity_tps": "Capacity, TPS",
    "loss_pct": "Loss of TPS, %",
    "capacity_loss_pct": "Loss of capacity, %",
    "sampling_error_points": "Sampling error of the loss, percentage points",
    "load_factor_limit": "Load at which it runs out, times the observed one",
    "capacity_clients": "Busy connections at full capacity",
    "cpu_pct": "CPU in use, %",
    "collapsed_time_pct": "Time in a collapse on a spinlock, %",
    "collapse_risk_pct": "Risk of a collapse on a spinlock, %",
    "latency_p50_ms": "Median latency, ms",
    "latency_p99_ms": "99th percentile of latency, ms",
    "latency_p999_ms": "99.9th percentile of latency, ms",
    "wait_cpu_pct": "Active backends with no wait event, %",
    "wait_lwlock_pct": "Active backends that wait for an LWLock, %",
    "wait_spin_delay_pct": "Active backends in SpinDelay, %",
    "elapsed_s": "Elapsed time, s",
    "miss_ratio": "New entries for each statement",
    "text_file_peak_bytes": "Largest size of the text file, bytes",
    "scrape_ms": "Time to read the view, ms",
    "scrape_stall_ms": "Stall while the view is read, ms",
    "scrape_temp_bytes_per_day": "Temporary files of scrapes, bytes a day",
    "rare_query_life_s": "Time that a rare query stays in the view, s",
    "rare_query_seen_pct": "Rare queries that a scrape sees, %",
    "stats_delay_ms": "Delay of the statistics, ms",
    "statsfile_bytes": "The collector's file, bytes",
    "wal_extra_pct": "Extra WAL, %",
}
_ENDS = {"_low": "lower", "_high": "upper"}
_UNITS = {
    "_bytes_per_transaction": "bytes a transaction",
    "_bytes_per_day": "bytes a day",
    "_bytes_per_s": "bytes a second",
    "_ns_per_constant": "ns a constant",
    "_ns_per_byte": "ns a byte",
    "_ns_per_node": "ns a node",
    "_ns_per_row": "ns a row",
    "_per_s": "a second",
    "_bytes": "bytes",
    "_pct": "%",
    "_tps": "TPS",
    "_kb": "kB",
    "_mb": "MB",
    "_ms": "ms",
    "_ns": "ns",
    "_s": "s",
}
_SPELLINGS = {
    word.lower(): word
    for word in ("CPU", "vCPU", "L3", "LWLock", "SMT", "TPS", "UDP", "WAL", "IN", "DO", "SET")
}


def axes_or_new(ax: Axes | None, size_inches: tuple[float, float] = (9, 4.4)) -> Axes:
    """A new figure belongs to pyplot, so that a notebook or `plt.show()` shows it."""
    from matplotlib import pyplot
    from matplotlib.axes import Axes

    if ax is None:
        ax = pyplot.figure(figsize=size_inches, layout="constrained").add_subplot()
    if not isinstance(ax, Axes):
        raise InputError(f"ax must be one matplotlib Axes, not a {type(ax).__name__}")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def literal(text: str) -> str:
    """A user's text for a label, where two dollar signs would make a formula."""
    return printable(text).replace("$", r"\$")


def wrapped(text: str, width: int, most_lines: int = 3) -> str:
    """The same in lines. A longer text loses its middle, since names often differ at the end."""
    if len(text) > (room := width * most_lines):
        text = f"{text[: room // 2 - 2]}...{text[-(room // 2 - 1) :]}"
    return "\n".join(map(literal, textwrap.wrap(text, width)))


def set_title(axes: Axes, *lines: str, width: int = 75) -> None:
    axes.set_title("\n".join(wrapped(line, width, 4) for line in lines), loc="left", fontsize=10)


def add_legend(axes: Axes, *entries: Any, **options: Any) -> None:
    """Beside the axes, where it can cover nothing."""
    place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    axes.legend(*entries, **{**place, "fontsize": 9, "handlelength": 3, **options})


def add_note(axes: Axes, text: str) -> None:
    """Say why the axes are empty."""
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color="0.3")


def point_style(index: int) -> dict[str, Any]:
    """Hollow markers of different shapes show through each other."""
    return {
        "color": COLOURS[index % len(COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "markerfacecolor": "none",
        "linestyle": "none",
    }


def line_style(index: int, series: int) -> dict[str, Any]:
    """Later lines lie on top, so they are thinner and broken, and have smaller markers."""
    below = (series - 1 - index) / max(series - 1, 2)
    return {
        **point_style(index),
        "linestyle": _DASHES[index % len(_DASHES)],
        "linewidth": 1.4 + 1.2 * below,
        "markersize": 5 + 4 * below,
    }


def tick_number(value: float, _position: float = 0) -> str:
    return f"{value:,.10g}"


def in_words(name: str) -> str:
    return " ".join(_SPELLINGS.get(word, word) for word in name.split("_"))


def words_and_unit(name: str) -> tuple[str, str]:
    """Our names end in their unit, if they have one."""
    for ending, unit in _UNITS.items():
        if name.endswith(ending):
            return in_words(name.removesuffix(ending)), unit
    return in_words(name), ""


def name_label(name: str) -> str:
    words, unit = words_and_unit(name)
    label = f"{words}{' ' if unit.startswith('a ') else ', '}{unit}" if unit else words
    return label[:1].upper() + label[1:]


def figure_label(name: str) -> str:
    """A figure of a prediction in words, with its unit."""
    for ending, end in _ENDS.items():
        if name.endswith(ending):
            return f"{figure_label(name.removesuffix(ending))} ({end} end of the 90% interval)"
    if name.startswith("baseline_"):
        return f"{figure_label(name.removeprefix('baseline_'))} (on the base)"
    return _FIGURE_LABELS.get(name) or name_label(name)
