"""A fleet's worst servers as bars, or as lines over time."""

from __future__ import annotations

from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

from pgstatsim.display.plots import COLOURS, axes_or_new, literal, set_title
from pgstatsim.errors import InputError
from pgstatsim.fleets.fields import FleetFields, Server
from pgstatsim.fleets.history import FIRST_DATE_S, HOUR_S
from pgstatsim.fleets.text import is_harmed, name_of

_MOST_BARS = 25
_LOSS = "Share of the capacity that the module takes, %"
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
    return 1.6 + 0.22 * min(len(fleet.servers), _MOST_BARS)


def draw_losses(fleet: FleetFields, axes: Axes) -> Axes:
    servers = [server for server in fleet.servers if not server.error][:_MOST_BARS]
    for kind, colour in _KINDS.items():
        if places := [at for at, server in enumerate(servers) if _kind_of(server) == kind]:
            losses = [servers[at].capacity_loss_pct or 0 for at in places]
            axes.barh(places, losses, 0.7, color=colour, label=kind)
    lows, highs = (
        [getattr(one, f"capacity_loss_pct_{end}") for one in servers] for end in ("low", "high")
    )
    axes.hlines(range(len(servers)), lows, highs, color="black", linewidth=1, label="90% interval")
    axes.axvline(fleet.budget_pct, color="black", linestyle=":", label="budget")
    axes.set_yticks(
        range(len(servers)), [literal(name_of(server)) for server in servers], fontsize=9
    )
    axes.set(xlabel=_LOSS, ylim=(len(servers) - 0.4, -0.6))
    axes.set_xlim(left=0)
    axes.legend(fontsize=8, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    set_title(axes, "The servers with the highest risk, the worst first")
    return axes


def _kind_of(server: Server) -> str:
    harmed, unknown, cleared = _KINDS
    return harmed if is_harmed(server) else unknown if server.diagnosis == "unknown" else cleared


def draw_history(fleet: FleetFields, axes: Axes) -> Axes:
    servers = [server for server in fleet.servers if server.history]
    has_dates = servers[0].history[0].time_s >= FIRST_DATE_S
    lines = []
    for server, colour in zip(servers, COLOURS, strict=False):
        times_s, losses = _with_gaps(server)
        places = (
            date2num([datetime.fromtimestamp(t, UTC) for t in times_s])
            if has_dates
            else times_s / HOUR_S
        )
        lines += axes.plot(places, losses, ".-", color=colour, linewidth=1.2, markersize=2.5)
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
    labels = [*(literal(f" {name_of(server)}") for server in servers), " budget"]
    axes.legend(lines, labels, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    set_title(axes, "The predicted cost of the servers with the highest risk, hour by hour")
    return axes


def _with_gaps(server: Server) -> tuple[np.ndarray, np.ndarray]:
    times_s = np.array([hour.time_s for hour in server.history])
    steps_s = np.array([later - earlier for earlier, later in pairwise(times_s)] or [0])
    gaps = np.flatnonzero(steps_s > _STEPS_OF_A_GAP * np.median(steps_s)) + 1
    losses = np.array([hour.capacity_loss_pct for hour in server.history])
    return np.insert(times_s, gaps, times_s[gaps]), np.insert(losses, gaps, np.nan)
