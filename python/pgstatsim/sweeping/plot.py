"""A sweep as lines with bands, as points over named things, or as a heat map."""

from __future__ import annotations

import math
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from pgstatsim import _core
from pgstatsim.base.arguments import check_texts, one_of
from pgstatsim.display.numbers import number
from pgstatsim.display.plots import COLOURS, axes_or_new, literal
from pgstatsim.errors import InputError
from pgstatsim.sweeping.rows import FIGURE_COLUMNS, axes_among

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    import pandas as pd

_MOST_LINES = 16
_MOST_LABELLED_CELLS = 150
_MOST_TICKS = 12
_MOST_LEVEL_NAMES = 5
_LABELS = {
    "loss_pct": "Loss of TPS, %",
    "capacity_loss_pct": "Loss of capacity, %",
    "tps": "TPS",
    "cpu_pct": "CPU, %",
    "latency_p99_ms": "99th percentile of latency, ms",
    "load_factor_limit": "Multiple of the load at which it runs out",
}


def check_plot(sizes: Mapping[str, int], kind: str, value: str | None) -> None:
    """Refuse a plot that cannot be drawn, from the number of values on each axis."""
    one_of("a plot's kind", kind, ("lines", "heat"))
    check_texts(value=value)
    if value is not None and value not in FIGURE_COLUMNS:
        nearest = _core.nearest_name(ascii(value)[1:-1], FIGURE_COLUMNS)
        raise InputError(f"a sweep has no figure {value!r}; did you mean {nearest}?")
    varying = [size for size in sizes.values() if size > 1]
    if kind == "heat" and len(varying) != 2:
        raise InputError(f"a heat map needs two lists, not {len(varying)}")
    lines = math.prod(sorted(varying)[:-1])
    if kind == "lines" and not (varying and lines <= _MOST_LINES):
        raise InputError(
            f"a plot needs a list, and has room for {_MOST_LINES} lines; try a heat map"
        )


def plot_sweep(
    frame: pd.DataFrame, *, kind: str = "lines", value: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a column of what `sweep` returned, or of some of its rows, on `ax` or a new figure.

    Lines run along the longest list, with the 90% interval as a band for losses and tps.
    Over names, such as machines, they become points. The default `value` is loss_pct,
    or at a fixed rate capacity_loss_pct.

    >>> from pgstatsim import sweep
    >>> frame = sweep(max=[1000, 5000, 20_000], distinct_ratio=[0.01, 0.1], model="analytic")
    >>> len(plot_sweep(frame, value="tps").lines)
    2
    """
    columns = list(getattr(frame, "columns", ()))
    if value is None:
        has_both = {"loss_pct", "capacity_loss_pct"} <= set(columns)
        has_rate = has_both and (frame["capacity_loss_pct"] - frame["loss_pct"]).abs().max() > 1e-6
        value = "capacity_loss_pct" if has_rate else "loss_pct"
    names = list(axes_among(columns))
    sizes = {name: frame[name].nunique() for name in names}
    check_plot(sizes, kind, value)
    if value not in columns:
        raise InputError(f"these rows lack the column {value}")
    if frame.duplicated(names).any():
        raise InputError("several rows have the same parameters; keep every swept column")
    axes = axes_or_new(ax)
    varying = sorted((name for name in names if sizes[name] > 1), key=lambda name: -sizes[name])
    if kind == "heat":
        _draw_heat(axes, frame, varying[0], varying[1], value)
    else:
        _draw_lines(axes, frame, varying[0], varying[1:], value)
    axes.set_xlabel(varying[0])
    return axes


def _word(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, str):
        return literal(value)
    return f"{value:,.10g}"


def _draw_lines(axes: Axes, frame: pd.DataFrame, x: str, others: Sequence[str], value: str) -> None:
    is_number = frame[x].dtype.kind in "iuf"
    names = list(frame[x].unique())
    groups = list(frame.groupby(list(others), sort=False)) if others else [((), frame)]
    loss = "loss_pct" if value == "tps" else value
    has_band = {loss, f"{loss}_low", f"{loss}_high"} <= set(frame.columns)
    styles = ((colour, dash) for dash in cycle(("-", "--")) for colour in COLOURS)
    for at, ((key, group), (colour, dash)) in enumerate(zip(groups, styles, strict=False)):
        label = ", ".join(f"{name} {_word(item)}" for name, item in zip(others, key, strict=True))
        if not is_number:
            # Nothing lies between two names, and the points of one stand side by side.
            shift = 0.6 * ((at + 0.5) / len(groups) - 0.5)
            places = [names.index(item) + shift for item in group[x]]
            axes.plot(places, group[value], "o" if dash == "-" else "s", color=colour, label=label)
            if has_band:
                axes.vlines(places, *_band(group, value), color=colour, alpha=0.6)
            continue
        rows = group.sort_values(x)
        marker = "o" if len(rows) <= 2 * _MOST_TICKS else ""
        axes.plot(rows[x], rows[value], dash, marker=marker, ms=4, color=colour, label=label)
        if has_band:
            axes.fill_between(rows[x], *_band(rows, value), color=colour, alpha=0.15, linewidth=0)
    ticks = sorted(names)
    if not is_number:
        tilt: dict[str, Any] = (
            {"rotation": 30, "ha": "right"} if len(names) > _MOST_LEVEL_NAMES else {}
        )
        axes.set_xticks(range(len(names)), list(map(_word, names)), **tilt)
        axes.set_xlim(-0.6, len(names) - 0.4)
    elif 0 < 20 * ticks[0] <= ticks[-1]:
        axes.set_xscale("log")
        if len(ticks) <= _MOST_TICKS:
            axes.set_xticks(ticks, [_word(tick) for tick in ticks])
            axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylabel(
        _LABELS.get(value, value) + f" ({'band' if is_number else 'bar'}: 90% interval)" * has_band
    )
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]) if frame[value].min() < 0 else 0)
    axes.yaxis.set_major_formatter(lambda tick, _: _word(tick))
    axes.grid(alpha=0.25)
    if others:
        axes.legend(fontsize=8)


def _band(rows: pd.DataFrame, value: str) -> tuple[pd.Series[float], pd.Series[float]]:
    if value != "tps":
        return rows[f"{value}_low"], rows[f"{value}_high"]
    base_tps = rows["tps"] / (100 - rows["loss_pct"])
    return base_tps * (100 - rows["loss_pct_high"]), base_tps * (100 - rows["loss_pct_low"])


def _draw_heat(axes: Axes, frame: pd.DataFrame, x: str, y: str, value: str) -> None:
    cells = frame.pivot(index=y, columns=x, values=value)
    cells = cells.reindex(index=frame[y].unique(), columns=frame[x].unique())
    values = cells.to_numpy(dtype=float)
    image = axes.imshow(values, origin="lower", aspect="auto", cmap="viridis")
    axes.figure.colorbar(image, ax=axes, label=_LABELS.get(value, value))
    for set_ticks, labels in ((axes.set_xticks, cells.columns), (axes.set_yticks, cells.index)):
        step = -(-len(labels) // _MOST_TICKS)
        set_ticks(range(0, len(labels), step), [_word(label) for label in labels[::step]])
    axes.set_ylabel(y)
    if values.size > _MOST_LABELLED_CELLS:
        return
    lowest, highest = image.get_clim()
    light_from = lowest + 0.6 * (highest - lowest)
    for row, line in enumerate(values):
        for column, cell in enumerate(line):
            is_known = not math.isnan(cell)
            colour = "white" if is_known and cell < light_from else "black"
            text = number(cell, 2) if is_known else "-"
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=8)
