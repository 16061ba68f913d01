"""A fleet's worst servers as bars, or as lines over time."""

from __future__ import annotations

from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

from pgstatsim.display.numbers import fixed
from pgstatsim.display.plots import COLOURS, add_legend, axes_or_new, line_style, set_title, wrapped
from pgstatsim.errors import InputError
from pgstatsim.fleets.fields import FleetFields, Server
from pgstatsim.fleets.history import FIRST_DATE_S, HOUR_S
from pgstatsim.fleets.text import is_harmed, name_of

_MOST_BARS = 25
_MOST_MARKERS = 12
_BESIDE: dict[str, Any] = {"va": "center", "size": 8, "bbox": {"color": "white", "pad": 0}}
_LOSS = "Share of the capacity that statistics take, %"
_KINDS = {"harmed": COLOURS[1], "too little is known": COLOURS[7], "no notable harm": COLOURS[2]}
_DATE_FORMATS = ["%Y", "%b", "%b %d", "%H:%M", "%H:%M", "%S"]
# A longer step than so many usual ones is a gap in the history.
_STEPS_OF_A_GAP = 3


def draw(fleet: FleetFields, ax: Axes | None) -> Axes:
    if all(server.error for server in fleet.servers):
        raise InputError("no server could be judged, so there is nothing to plot")
    if has_history(fleet):
        return draw_history(fleet, axes_or_new(ax, (9, 4.4)))
    return draw_losses(fleet, axes_or_new(ax, (9, height_inches(fleet))))


def has_history(fleet: FleetFields) -> bool:
    return any(len(server.history) > 1 for server in fleet.servers)


def height_inches(fleet: FleetFields) -> float:
    return 1.8 + 0.3 * min(len(fleet.servers), _MOST_BARS)


def draw_losses(fleet: FleetFields, axes: Axes) -> Axes:
    judged = [server for server in fleet.servers if not server.error]
    servers = judged[:_MOST_BARS]
    for kind, colour in _KINDS.items():
        if places := [at for at, server in enumerate(servers) if _kind_of(server) == kind]:
            losses = [servers[at].capacity_loss_pct or 0 for at in places]
            axes.barh(places, losses, 0.7, color=colour, label=kind)
    lows, highs = (
        [getattr(one, f"capacity_loss_pct_{end}") for one in servers] for end in ("low", "high")
    )
    axes.hlines(range(len(servers)), lows, highs, color="black", linewidth=1, label="90% interval")
    for at, (server, low, high) in enumerate(zip(servers, lows, highs, strict=True)):
        # A bar near zero does not show its colour.
        is_unknown = server.diagnosis == "unknown"
        doubt = ", but too little is known" if is_unknown else f" ({fixed(low)} to {fixed(high)})"
        words = f"{fixed(server.capacity_loss_pct or 0)}%{doubt}"
        axes.annotate(words, (high, at), (4, 0), textcoords="offset points", **_BESIDE)
    axes.margins(x=0.35)
    axes.axvline(fleet.budget_pct, color="black", linestyle=":", label=_budget_label(fleet))
    names = [wrapped(name_of(server), 32, 2) for server in servers]
    axes.set_yticks(range(len(servers)), names, fontsize=9)
    axes.set(xlabel=_LOSS, ylabel="Server", ylim=(len(servers) - 0.4, -0.6))
    axes.set_xlim(left=0)
    add_legend(axes)
    which = "servers" if servers == judged else f"first {len(servers)} of {len(judged):,} servers"
    set_title(axes, f"The {which}, the highest risk first")
    return axes


def _budget_label(fleet: FleetFields) -> str:
    return f"budget of {fleet.budget_pct:g}%"


def _kind_of(server: Server) -> str:
    harmed, unknown, cleared = _KINDS
    return harmed if is_harmed(server) else unknown if server.diagnosis == "unknown" else cleared


def draw_history(fleet: FleetFields, axes: Axes) -> Axes:
    servers = [server for server in fleet.servers if server.history]
    has_dates = servers[0].history[0].time_s >= FIRST_DATE_S
    lines = []
    for index, server in enumerate(servers):
        times_s, losses = _with_gaps(server)
        places = (
            date2num([datetime.fromtimestamp(t, UTC) for t in times_s])
            if has_dates
            else times_s / HOUR_S
        )
        style = line_style(index, len(servers))
        lines += axes.plot(places, losses, markevery=_marked(losses, index), **style)
    lines.append(axes.axhline(fleet.budget_pct, color="black", linestyle=":"))
    if has_dates:
        axes.xaxis.set_major_locator(locator := AutoDateLocator())
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, formats=_DATE_FORMATS))
    is_utc = servers[0].history[0].time.endswith("Z")
    axes.set(
        xlabel="Time, UTC" if is_utc else "Time" if has_dates else "Hour",
        ylabel=_LOSS.replace(" that", "\nthat"),
    )
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.25)
    # Given apart from their lines, names may also start with an underscore.
    labels = [*(wrapped(name_of(server), 28) for server in servers), _budget_label(fleet)]
    add_legend(axes, lines, [f" {label}" for label in labels])
    set_title(axes, "The predicted cost of the servers with the highest risk, hour by hour")
    return axes


def _marked(losses: np.ndarray, index: int) -> list[int]:
    """A few hours, other ones for each server, and those between gaps, which no line shows."""
    step = -(-len(losses) // _MOST_MARKERS)
    is_gap = np.isnan([np.nan, *losses, np.nan])
    return [
        at for at in range(len(losses)) if (at - index) % step == 0 or is_gap[at] & is_gap[at + 2]
    ]


def _with_gaps(server: Server) -> tuple[np.ndarray, np.ndarray]:
    times_s = np.array([hour.time_s for hour in server.history])
    steps_s = np.array([later - earlier for earlier, later in pairwise(times_s)] or [0])
    gaps = np.flatnonzero(steps_s > _STEPS_OF_A_GAP * np.median(steps_s)) + 1
    losses = np.array([hour.capacity_loss_pct for hour in server.history])
    return np.insert(times_s, gaps, times_s[gaps]), np.insert(losses, gaps, np.nan)
