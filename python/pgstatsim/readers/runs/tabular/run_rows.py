"""Turns rows of cells into runs, whether they come from a table, a list or a DataFrame."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import SMALLEST_RESULT, Run, Runs, warning_about
from pgstatsim.readers.runs.scripts import script_name
from pgstatsim.readers.runs.tabular.run_columns import Layout, Measure, find_layout, names_a_result
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row
from pgstatsim.readers.tables.numbers import NumberColumn

_NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\u2019\u00a0\u202f ]*+(?:e[-+]?\d+)?", re.IGNORECASE)
_MISSING = re.compile(
    r"|-|-?nan|#?n/?a|#[a-z/0]+[!?]|<na>|null|none|\\N|[-+]?inf(?:inity)?", re.IGNORECASE
)
_MOMENT = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b.*|\d\d?:\d\d.*|1\d{9}(?:\d{3}|\.\d+)?")
_SUMMARY = re.compile(
    r"(?:grand )?total|sum|mean|average|avg|median|std ?dev|stdev|std", re.IGNORECASE
)
_WITH_UNIT = re.compile(rf"({_NUMBER.pattern})\s*(tps|s|secs?|seconds|ms|[uµ]s)", re.IGNORECASE)
_PROTOCOLS = ("simple", "extended", "prepared")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _WITH_UNIT.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def runs_from_rows(
    headings: Sequence[str], rows: Sequence[Row], name: str, *, column: str | None, kind: str
) -> Runs:
    """Every row has a cell for each heading."""
    summaries = [line for line, cells in rows if _is_summary(cells)]
    if len(summaries) * 2 > len(rows):
        summaries = []
    left_out = set(summaries)
    rows = [(line, cells) for line, cells in rows if line not in left_out]
    headings, rows, column = _with_units_in_headings(headings, rows, column)
    numeric = [index for index in range(len(headings)) if _holds_numbers(rows, index)]
    constant = [index for index in numeric if len({cells[index] for _, cells in rows}) == 1]
    layout = find_layout(headings, numeric, constant, column, name)
    decimal_marks: set[str] = set()
    columns = {
        measure: _collect(rows, measure.index, name, headings[measure.index], decimal_marks)
        for measures in layout.runs
        for measure in measures
    }
    values = {measure: numbers.finish() for measure, numbers in columns.items()}
    configurations = _configurations(headings, rows, layout)
    runs = [
        _to_run(name, line, {m: values[m][position] for m in measures}, configurations[position])
        for position, (line, _) in enumerate(rows)
        for measures in layout.runs
    ]
    if not any(run.usable for run in runs):
        raise InputError.at(name, "it has no result above zero; check the command that wrote it")
    warnings = [
        *(f"{name}, line {line}: this row sums up others, and is not a run" for line in summaries),
        *(warning_about(run, note) for run in runs for note in run.notes),
    ]
    return Runs(name=name, kind=kind, runs=tuple(runs), warnings=tuple(warnings))


def _with_units_in_headings(
    headings: Sequence[str], rows: Sequence[Row], column: str | None
) -> tuple[list[str], list[Row], str | None]:
    """Move a unit that every cell of a column carries, as in "12.5 ms", to its heading."""
    headings, rows = list(headings), [(line, list(cells)) for line, cells in rows]
    for index, heading in enumerate(headings):
        matches = [_WITH_UNIT.fullmatch(cells[index]) for _, cells in rows]
        units = {match[2].lower() for match in matches if match}
        if len(units) != 1 or sum(map(bool, matches)) * 2 < len(rows):
            continue
        unit = units.pop()
        is_bare = heading == "value" and unit != "tps"
        headings[index] = f"{'time' if is_bare else heading} {unit}"
        if column is not None and column_name(column) == column_name(heading):
            column = headings[index]
        for match, (_, cells) in zip(matches, rows, strict=True):
            cells[index] = match[1] if match else cells[index]
    return headings, rows, column


def _is_summary(cells: Sequence[str]) -> bool:
    return bool(_SUMMARY.fullmatch(next(filter(None, cells), "").rstrip(":")))


def _holds_numbers(rows: Sequence[Row], index: int) -> bool:
    cells = [cells[index] for _, cells in rows if not is_missing(cells[index])]
    return sum(is_number(cell) and not _MOMENT.fullmatch(cell) for cell in cells) * 2 >= max(
        len(cells), 1
    )


def _collect(
    rows: Sequence[Row], index: int, name: str, heading: str, decimal_marks: set[str]
) -> NumberColumn:
    numbers = NumberColumn(name, column_name(heading) or "1", decimal_marks, is_whole=False)
    for line, cells in rows:
        if cells[index].startswith(("-", "\u2212")) and is_number(cells[index]):
            raise InputError.at(
                name, "a result cannot be negative; give the runs themselves", line=line
            )
        numbers.append("0" if is_missing(cells[index]) else cells[index], line)
    return numbers


def _to_run(
    name: str, line: int, values: dict[Measure, float], configuration: dict[str, Any]
) -> Run:
    results: dict[str, Any] = {
        measure.field: value / measure.divisor if value >= SMALLEST_RESULT else None
        for measure, value in values.items()
    }
    usable = next(iter(results.values())) is not None
    notes = () if usable else ("its result is missing, zero or not finite",)
    return Run(file=name, line=line, usable=usable, notes=notes, **results, **configuration)


def _configurations(
    headings: Sequence[str], rows: Sequence[Row], layout: Layout
) -> list[dict[str, Any]]:
    configurations: list[dict[str, Any]] = [{} for _ in rows]
    labelled = [
        index for index in layout.others if _describes_configuration(headings[index], rows, index)
    ]
    for field, index in layout.settings.items():
        settings = [_setting(field, cells[index]) for _, cells in rows]
        pairs = zip(settings, rows, strict=True)
        if any(setting is None and not is_missing(cells[index]) for setting, (_, cells) in pairs):
            labelled.append(index)
            continue
        for configuration, setting in zip(configurations, settings, strict=True):
            configuration[field] = setting
    names = {index: column_name(headings[index]) for index in sorted(labelled)}
    for configuration, (_, cells) in zip(configurations, rows, strict=True):
        parts = [f"{name}={cells[i]}" for i, name in names.items() if not is_missing(cells[i])]
        configuration["label"] = ", ".join(parts) or None
    return configurations


def _setting(field: str, cell: str) -> int | str | None:
    if is_missing(cell):
        return None
    if field == "script":
        return script_name(cell)
    if field == "protocol":
        return column_name(cell) if column_name(cell) in _PROTOCOLS else None
    whole = re.fullmatch(r"(\d{1,9}|\d{1,3}[,. ]\d{3})(?:[.,]0{1,2})?", cell)
    return int(re.sub(r"\D", "", whole[1])) if whole else None


def _describes_configuration(heading: str, rows: Sequence[Row], index: int) -> bool:
    cells = [cells[index] for _, cells in rows if not is_missing(cells[index])]
    if all(_MOMENT.fullmatch(cell) for cell in cells):
        return False
    if names_a_result(column_name(heading)) and all(map(_NUMBER.match, cells)):
        return False
    # A setting is round or recurs, and a measurement is neither.
    is_measured = (
        all(map(is_number, cells))
        and len(set(cells)) * 2 > len(cells)
        and any(
            re.search("[.,]", cell) and len(re.sub(r"\D", "", cell).strip("0")) > 2
            for cell in cells
        )
    )
    return not is_measured
