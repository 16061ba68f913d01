"""What the words around bare numbers say that they measure."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from pgstatsim.readers.runs.run import Run
from pgstatsim.readers.runs.tabular.run_columns import measure_named
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.durations import ANY_UNIT, MS_OF_UNIT

_MAX_CHARS = 120
# After a number, as in "runs of 60 s", a unit tells nothing of the results.
_STATED_UNIT = re.compile(rf"[(\[] ?({ANY_UNIT}) ?[)\],]|\bin ({ANY_UNIT})\b", re.IGNORECASE)
_UNIT_OF_CELLS = re.compile(rf"[^\d\s] ({ANY_UNIT})$")
_SIZE_OR_SHARE = re.compile(r"(?:[(\[]|\bin )(?:[kMGT]i?B|bytes|%|percent)(?!\w)")
_LOWER_IS_BETTER = re.compile(r"(?:lower|less|smaller) is better", re.IGNORECASE)


def names_another_result(title: str) -> bool:
    """Such as the use of memory."""
    return bool(_SIZE_OR_SHARE.search(title[:_MAX_CHARS])) and _measure_of(title) is None


def with_stated_measure(run: Run, heading: str, titles: Iterable[str]) -> Run:
    """`heading` is that of its column. `titles` stand above it, the nearest first."""
    if run.value is None:
        return run
    if unit := _UNIT_OF_CELLS.search(heading):
        return replace(run, value=None, seconds=run.value * MS_OF_UNIT[unit[1]] / 1e3)
    for text in (heading, *run.headings, *(cell for _, cell in run.traits), *titles):
        if measure := _measure_of(text):
            return replace(run, value=None, **{measure[0]: run.value * measure[1]})  # type: ignore[arg-type]
        if _LOWER_IS_BETTER.search(text):
            note = "its title says that lower is better, and names no unit; give lower_is_better"
            return replace(run, notes=(*run.notes, note))
    return run


def _measure_of(text: str) -> tuple[str, float] | None:
    """The field of a run, and the factor that leads to its unit."""
    text = text[:_MAX_CHARS]
    field = measure_named(column_name(text), 0).field
    if field == "tps":
        return field, 1
    if unit := _STATED_UNIT.search(text):
        unit_ms = MS_OF_UNIT[(unit[1] or unit[2]).lower()]
        return ("latency_ms", unit_ms) if unit_ms <= 1 else ("seconds", unit_ms / 1e3)
    return (field, 1) if field == "latency_ms" else None
