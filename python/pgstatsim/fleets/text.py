"""A fleet in words and cells, for the terminal, the page and CSV alike."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import fields

from pgstatsim.advice.harm_words import is_of_the_module
from pgstatsim.display.document import Document, Table, as_sentence
from pgstatsim.display.numbers import count, fixed, number
from pgstatsim.fleets.fields import FleetFields, Server
from pgstatsim.storage.csv_text import as_csv_text
from pgstatsim.storage.formats import VERSIONS
from pgstatsim.sweeping.rows import WARNING_SEPARATOR

FIGURE_HEADINGS = ("loss, %", "runs out at", "deallocs/s", "alert at")

_MOST_SHOWN = 50
_MOST_NAMED = 3
_MOST_WARNINGS = 6
_MOST_NAME_CHARS = 60
_LARGEST_SHOWN_LIMIT = 999


def is_harmed(server: Server) -> bool:
    return server.diagnosis not in (None, "unknown", "not_this_module")


def verdict(fleet: FleetFields) -> str:
    harmed = [one for one in fleet.servers if is_harmed(one)]
    kinds = Counter(one.diagnosis for one in fleet.servers)
    judged = len(fleet.servers) - kinds[None]
    if harmed:
        is_module = all(is_of_the_module(one.diagnosis or "") for one in harmed)
        subject = "pg_stat_statements" if is_module else "Monitoring"
        text = f"{subject} harms {len(harmed):,} of {count(judged, 'server')}"
        text += (
            f", and {name_of(harmed[0])} most." if len(harmed) > 1 else f": {name_of(harmed[0])}."
        )
    elif cleared := kinds["not_this_module"]:
        text = (
            f"pg_stat_statements does no notable harm to {cleared:,} of {count(judged, 'server')}."
        )
    else:
        text = "No server could be judged."
    if kinds["unknown"]:
        text += f" Too little is known of {count(kinds['unknown'], 'server')}."
    if kinds[None]:
        text += f" There is an error for {count(kinds[None], 'server')}."
    if short := sum(server.keeps_up is False for server in fleet.servers):
        text += f" {count(short, 'server')} cannot carry the load that is asked about."
    return text


def key(fleet: FleetFields) -> str:
    hours = (
        " Each server is judged at its worst hour, and runs out at its busiest."
        if any(one.time for one in fleet.servers)
        else ""
    )
    return (
        "The loss is the share of capacity that statistics take. A server runs out at that "
        "multiple of its load. From the deallocs a second under 'alert at', the loss is over "
        f"{fleet.budget_pct:g}%.{hours}"
    )


def name_of(server: Server) -> str:
    """On one line, and without the codes that would steer a terminal."""
    name = "".join(char if char.isprintable() else " " for char in server.server).strip()
    return (
        name[: _MOST_NAME_CHARS - 3] + "..."
        if len(name) > _MOST_NAME_CHARS
        else name or "(no name)"
    )


def diagnosis_of(server: Server) -> str:
    return (server.diagnosis or "error").replace("_", " ")


def figures_of(server: Server) -> tuple[str, ...]:
    if server.capacity_loss_pct is None:
        return ("",) * len(FIGURE_HEADINGS)
    limit, deallocs, alert = (
        server.load_factor_limit,
        server.deallocs_per_s,
        server.alert_deallocs_per_s,
    )
    return (
        # Without the evictions, the loss may be far higher.
        f"{'' if deallocs is not None else '>= '}{fixed(server.capacity_loss_pct)}",
        "-" if limit is None else _limit_words(limit, server),
        "?" if deallocs is None else number(deallocs, 2),
        "never" if alert is None else number(alert, 2) if alert else "any",
    )


def _limit_words(limit: float, server: Server) -> str:
    """It is rounded down, so that it promises nothing."""
    if limit > _LARGEST_SHOWN_LIMIT:
        return f"over {_LARGEST_SHOWN_LIMIT}x"
    shown = f"{math.floor(10 * limit) / 10:.1f}" if limit < 10 else f"{math.floor(limit)}"
    return f"{'' if server.knows_work else '<= '}{shown}x{'' if server.keeps_up else ', too soon'}"


def servers_by(fleet: FleetFields, field: str) -> dict[str, str]:
    """Each first remedy, error or warning, with the servers that have it, in words."""
    names: dict[str, list[str]] = {}
    for server in fleet.servers:
        texts = getattr(server, field) or ()
        for text in [texts] if isinstance(texts, str) else texts:
            names.setdefault(text, []).append(name_of(server))
    return {
        text: ", ".join(some[:_MOST_NAMED])
        + (f" and {len(some) - _MOST_NAMED:,} more" if some[_MOST_NAMED:] else "")
        for text, some in names.items()
    }


def describe(fleet: FleetFields) -> Document:
    shown = [one for one in fleet.servers if not one.error][:_MOST_SHOWN]
    has_times = any(one.time for one in shown)
    steps = list(dict.fromkeys(filter(None, (one.first_remedy for one in shown))))
    rows = [
        (
            *(name_of(one), diagnosis_of(one), *[one.time or ""] * has_times, *figures_of(one)),
            f"({steps.index(one.first_remedy) + 1})" if one.first_remedy else "",
        )
        for one in shown
    ]
    heading = ("server", "diagnosis", *["worst hour"] * has_times, *FIGURE_HEADINGS, "first step")
    errors = list(servers_by(fleet, "error").items())[:_MOST_SHOWN]
    warnings = [f"for {names}, {text}" for text, names in servers_by(fleet, "warnings").items()]
    is_cut = len(fleet.servers) > _MOST_SHOWN or len(warnings) > _MOST_WARNINGS
    return Document(
        [
            [verdict(fleet)],
            [Table([heading, *rows], text_columns=2 + has_times)] if rows else [],
            [f"{name_of(one)}: {one.harm}" for one in shown[:_MOST_NAMED] if one.harm],
            [f"({at}) {as_sentence(step)}" for at, step in enumerate(steps, start=1)],
            [f"Error of {names}: {error}" for error, names in errors],
            [key(fleet) + " The page and the JSON have all servers and warnings." * is_cut]
            if rows
            else [],
        ],
        [*fleet.warnings, *warnings[:_MOST_WARNINGS]],
    )


def as_csv(fleet: FleetFields) -> str:
    names = [field.name for field in fields(Server) if field.name not in ("scenario", "history")]
    cells = ([getattr(server, name) for name in names] for server in fleet.servers)
    rows = (
        [
            *(WARNING_SEPARATOR.join(cell) if isinstance(cell, tuple) else cell for cell in row),
            VERSIONS["fleet"],
        ]
        for row in cells
    )
    return as_csv_text([[*names, "format_version"], *rows])
