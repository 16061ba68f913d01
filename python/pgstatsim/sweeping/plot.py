"""A sweep as lines with bands, as points over named things, or as a heat map."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from pgstatsim import _core
from pgstatsim.base.arguments import check_texts, one_of
from pgstatsim.display.numbers import fixed, number
from pgstatsim.display.plots import (
    COLOURS,
    add_legend,
    add_note,
    axes_or_new,
    figure_label,
    in_words,
    line_style,
    literal,
    name_label,
    point_style,
    set_title,
    tick_number,
    words_and_unit,
    wrapped,
)
from pgstatsim.errors import InputError
from pgstatsim.sweeping.rows import FIGURE_COLUMNS, axes_among

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    import pandas as pd

    #: The rows of each line, with its name.
    _Series = Sequence[tuple[str, pd.DataFrame]]
    #: The same rows, with their places on the horizontal axis.
    _Places = Sequence[tuple[Sequence[float], pd.DataFrame]]

_MOST_LINES = 16
_MOST_LABELLED_CELLS = 150
_MOST_TICKS = 12
_MOST_ANNOTATED = 5
_MOST_POWERS_WITH_STEPS = 4
#: So many characters fit side by side along the horizontal axis.
_AXIS_CHARS = 70
_SHORT_NAME_CHARS = 20
_FIGURES_OF_A_LOAD = ("tps", "load_tps", "cpu_pct", "load_factor_limit")
_OTHER_SETTINGS = ("fsync", "track_counts", "track_functions", "wal_level")
# An axis's label, and how a legend names one value. Others are named by PostgreSQL or by rule.
_PARAMETER_WORDS = {
    "machine": ("Machine", "{}"),
    "cores": ("vCPUs", "{} vCPUs"),
    "clients": ("Clients", "{} clients"),
    "pg_version": ("Version of PostgreSQL", "PostgreSQL {}"),
    "protocol": ("Protocol", "{} protocol"),
    "max": ("pg_stat_statements.max, entries", "max = {}"),
    "preload": ("pg_stat_statements", "pg_stat_statements {}"),
    "shapes": ("Recurring queries", "recurring queries: {}"),
    "zipf": ("Skew of the queries (Zipf's exponent)", "skew of {}"),
    "distinct_ratio": ("Share of statements that are new queries", "{} new queries"),
    "distinct_pool": ("Queries that the new ones are drawn from", "a pool of {} queries"),
    "text_bytes": ("Length of a query's text, bytes", "texts of {} bytes"),
    "rewritten": ("What the application has rewritten", "rewritten: {}"),
    "pg_stat_kcache_version": ("Version of pg_stat_kcache", "pg_stat_kcache {}"),
    "rate": ("Load, TPS", "a load of {} TPS"),
    "load_factor": ("Load, times the observed one", "{} times the load"),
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
    axes.set_xlabel(_label(varying[0]))
    _set_title(axes, frame, value)
    if frame[value].isna().all():
        axes.set(xticks=[], yticks=[])
        add_note(axes, "These rows do not have this figure.")
    return axes


def _set_title(axes: Axes, frame: pd.DataFrame, value: str) -> None:
    title = f"{figure_label(value).split(', ')[0]}, as predicted"
    if load_tps := _only_load_tps(frame):
        title += f" for a load of {number(load_tps)} TPS"
    set_title(axes, title)


def _only_load_tps(frame: pd.DataFrame) -> float | None:
    loads_tps = frame["load_tps"].dropna().unique() if "load_tps" in frame else []
    return float(loads_tps[0]) if len(loads_tps) == 1 else None


def _parameter(column: str) -> _core.Parameter:
    return _core.find_parameter(axes_among([column])[column])


def _label(column: str) -> str:
    parameter = _parameter(column)
    if column in _PARAMETER_WORDS:
        return _PARAMETER_WORDS[column][0]
    if words_and_unit(column)[1] and not parameter.setting:
        return name_label(column)
    label = (parameter.setting or column) if _is_postgresqls(column) else name_label(column)
    is_plain = parameter.unit in ("", "share") or parameter.unit in label.lower()
    return label if is_plain else f"{label} ({parameter.unit})"


def _is_postgresqls(column: str) -> bool:
    parameter = _parameter(column)
    return bool(parameter.setting) or parameter.is_library or column in _OTHER_SETTINGS


def _word(column: str, value: Any) -> str:
    parameter = _parameter(column)
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, str):
        # Machines, files and the values of PostgreSQL's settings keep their names.
        is_ours = parameter.kind != "name" and not parameter.setting
        return " and ".join(map(in_words, value.split("+"))) if is_ours else value
    if parameter.unit == "share" and not parameter.setting:
        return f"{tick_number(100 * value)}%"
    return tick_number(value)


def _phrase(column: str, value: Any) -> str:
    word = _word(column, value)
    if column not in _PARAMETER_WORDS:
        return f"{_label(column)}{' =' if _is_postgresqls(column) else ':'} {word}"
    phrase = _PARAMETER_WORDS[column][1].format(word)
    if column == "load_factor" and value == 1:
        return "the observed load"
    return phrase.removesuffix("s") if column in ("cores", "clients") and value == 1 else phrase


def _series(frame: pd.DataFrame, others: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    if not others:
        return [("predicted", frame)]
    return [
        (", ".join(map(_phrase, others, key)), rows)
        for key, rows in frame.groupby(list(others), sort=False)
    ]


def _draw_lines(axes: Axes, frame: pd.DataFrame, x: str, others: Sequence[str], value: str) -> None:
    loss = "loss_pct" if value == "tps" else value
    has_band = {loss, f"{loss}_low", f"{loss}_high"} <= set(frame.columns)
    draw = _draw_over_numbers if frame[x].dtype.kind in "iuf" else _draw_over_names
    places = draw(axes, _series(frame, others), x, value, has_band=has_band)
    _mark_overloads(axes, places, value)
    if value == "capacity_tps" and (load_tps := _only_load_tps(frame)):
        axes.axhline(load_tps, color="black", linestyle=":", lw=1, label="the load to carry")
    axes.set_ylabel(wrapped(figure_label(value), 50))
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]) if frame[value].min() < 0 else 0)
    axes.yaxis.set_major_formatter(tick_number)
    axes.grid(alpha=0.25)
    # Unclipped, a series at zero shows over the axis.
    for line in axes.lines:
        if not np.nanmax(np.abs(line.get_ydata()), initial=0):
            line.set(clip_on=False, zorder=3)
    add_legend(axes, fontsize=9 if len(places) <= _MOST_LINES / 2 else 7.5)


def _draw_over_numbers(
    axes: Axes, series: _Series, x: str, value: str, *, has_band: bool
) -> _Places:
    places: list[tuple[list[float], pd.DataFrame]] = []
    first_with: dict[bytes, str] = {}
    for index, (name, unsorted) in enumerate(series):
        rows = unsorted.sort_values(x)
        # Where many lines coincide, no style tells that one is there.
        twin = first_with.setdefault(rows[[x, value]].to_numpy(dtype=float).tobytes(), name)
        label = _legend(name, series)
        if twin != name:
            label += "\n" if len(series) <= _MOST_LINES / 2 else " "
            label += (
                f"(equal to {literal(twin) if len(twin) <= _SHORT_NAME_CHARS else 'one above'})"
            )
        style = line_style(index, len(series))
        every = -(-len(rows) // (2 * _MOST_TICKS))
        markevery = (index % every, every)
        axes.plot(rows[x], rows[value], label=label, markevery=markevery, **style)
        if has_band:
            alpha = min(0.15, 0.35 / len(series))
            axes.fill_between(rows[x], *_band(rows, value), color=style["color"], alpha=alpha, lw=0)
        places.append((list(rows[x]), rows))
    if has_band:
        colour = "0.4" if len(series) > 1 else COLOURS[0]
        axes.fill_between([], [], color=colour, alpha=0.2, lw=0, label="90% interval")
    _scale_numbers(axes, x, sorted({place for own, _ in places for place in own}))
    return places


def _legend(label: str, series: _Series) -> str:
    """The space keeps a name that starts with an underscore in the legend."""
    text = wrapped(label, 32 if len(series) <= _MOST_LINES / 2 else 60)
    return f" {text}" if text.startswith("_") else text


def _scale_numbers(axes: Axes, x: str, values: Sequence[float]) -> None:
    positive = [value for value in values if value > 0]
    if min(values) >= 0 and 20 * positive[0] <= positive[-1]:
        if values[0]:
            axes.set_xscale("log")
        else:
            axes.set_xscale("symlog", linthresh=positive[0], linscale=0.5)
            axes.set_xlim(-0.2 * positive[0], 1.3 * positive[-1])
        axes.xaxis.set_minor_locator(NullLocator())
        powers = range(math.floor(math.log10(positive[0])), math.ceil(math.log10(values[-1])) + 1)
        steps = (1, 2, 5) if len(powers) <= _MOST_POWERS_WITH_STEPS else (1,)
        rounds = [0, *(step * 10.0**power for power in powers for step in steps)]
        rounds = [tick for tick in rounds if values[0] <= tick <= values[-1]]
        axes.set_xticks(_spaced(axes, x, values if len(values) <= _MOST_TICKS else rounds))
    elif all(float(value).is_integer() for value in values):
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 4, 5, 10]))
    axes.xaxis.set_major_formatter(lambda tick, _: _word(x, tick))


def _spaced(axes: Axes, x: str, values: Sequence[float]) -> list[float]:
    """Those values whose ticks have room beside each other."""
    places = axes.xaxis.get_transform().transform(np.array(values, dtype=float))
    chars = _AXIS_CHARS * (places - places[0]) / (places[-1] - places[0])
    ticks, free_from = [], -math.inf
    for value, place in zip(values, chars, strict=True):
        half = (len(_word(x, value)) + 3) / 2
        if place - half >= free_from:
            ticks.append(value)
            free_from = place + half
    return ticks


def _draw_over_names(axes: Axes, series: _Series, x: str, value: str, *, has_band: bool) -> _Places:
    names = list(dict.fromkeys(name for _, rows in series for name in rows[x]))
    places = []
    for index, (label, rows) in enumerate(series):
        # Nothing lies between two names, and the points of one stand side by side.
        shift = 0.6 * ((index + 0.5) / len(series) - 0.5)
        own = [names.index(name) + shift for name in rows[x]]
        style = point_style(index)
        style["markerfacecolor"] = style["color"]
        axes.plot(own, rows[value], label=_legend(label, series), **style)
        if has_band:
            axes.vlines(own, *_band(rows, value), color=style["color"], alpha=0.6)
        places.append((own, rows))
    if has_band:
        colour = "0.4" if len(series) > 1 else COLOURS[0]
        axes.scatter([], [], s=120, marker="|", color=colour, alpha=0.6, label="90% interval")
    is_annotated = len(series) == 1 and len(names) <= _MOST_ANNOTATED
    if is_annotated:
        _annotate(axes, series[0][1], value)
    _set_name_ticks(axes, range(len(names)), [_word(x, name) for name in names])
    axes.set_xlim(-0.4 if is_annotated else -0.6, len(names) - (0.1 if is_annotated else 0.4))
    axes.update_datalim([(0, 0)])
    axes.margins(y=0.15)
    return places


def _annotate(axes: Axes, rows: pd.DataFrame, value: str) -> None:
    """Under a load, what decides between machines stands beside each point."""
    for place, row in enumerate(rows.to_dict("records")):
        if math.isnan(row[value]):
            continue
        lines = [number(row[value], 2) + "%" * value.endswith("_pct")]
        if not any(math.isnan(row.get(name, math.nan)) for name in _FIGURES_OF_A_LOAD):
            if value != "cpu_pct":
                lines.append(f"CPU {fixed(row['cpu_pct'], 0)}% busy")
            if value != "load_factor_limit":
                lines.append(f"runs out at {number(row['load_factor_limit'], 2)}x")
        axes.annotate(
            "\n".join(lines),
            (place, row[value]),
            xytext=(10, 4),
            textcoords="offset points",
            va="top" if row[value] > 0.3 * rows[value].max() else "bottom",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.85},
            fontsize=8.5 if len(rows) < _MOST_ANNOTATED - 1 else 7,
        )


def _mark_overloads(axes: Axes, places: _Places, value: str) -> None:
    behind = [
        (place, row[value])
        for own, rows in places
        for place, row in zip(own, rows.to_dict("records"), strict=True)
        if row.get("tps", math.nan) < row.get("load_tps", math.nan)
    ]
    if behind:
        xs, ys = zip(*behind, strict=True)
        label = "cannot carry the load"
        axes.scatter(xs, ys, s=130, marker="x", color="#c22800", lw=1.2, zorder=4, label=label)


def _set_name_ticks(axes: Axes, places: Sequence[int], words: Sequence[str]) -> None:
    is_level = len(words) * (max(map(len, words)) + 1) <= _AXIS_CHARS
    tilt: dict[str, Any] = {} if is_level else {"rotation": 30, "ha": "right"}
    axes.set_xticks(places, [wrapped(word, 30, 1) for word in words], **tilt)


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
    bar = axes.figure.colorbar(image, ax=axes, label=wrapped(figure_label(value), 50))
    bar.ax.yaxis.set_major_formatter(tick_number)
    rows, columns = (range(0, size, -(-size // _MOST_TICKS)) for size in values.shape)
    _set_name_ticks(axes, columns, [_word(x, cells.columns[at]) for at in columns])
    axes.set_yticks(rows, [wrapped(_word(y, cells.index[at]), 30, 1) for at in rows])
    axes.set_ylabel(_label(y))
    if values.size > _MOST_LABELLED_CELLS:
        return
    texts = [["-" if math.isnan(cell) else number(cell, 2) for cell in line] for line in values]
    if max(len(text) for line in texts for text in line) * values.shape[1] > 1.3 * _AXIS_CHARS:
        return
    lowest, highest = image.get_clim()
    light_from = lowest + 0.6 * (highest - lowest)
    for (row, column), cell in np.ndenumerate(values):
        colour = "white" if cell < light_from else "black"
        text = texts[row][column]
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=8)
