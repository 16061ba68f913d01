"""Turns rows of cells into runs, whether they come from a table, a list or a DataFrame."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.pgbench.tokens import refuse_ambiguous_comma, to_number
from pgstatsim.readers.runs.run import (
    SIDE_TRAIT,
    SMALLEST_RESULT,
    Run,
    Runs,
    warning_about,
    with_traits,
)
from pgstatsim.readers.runs.scripts import script_name
from pgstatsim.readers.runs.tabular.cells import (
    MOMENT,
    NUMBER,
    WITH_UNIT,
    Cells,
    is_amount,
    is_blank,
    is_missing,
    is_number,
    is_summary,
    look_chosen,
)
from pgstatsim.readers.runs.tabular.metric_rows import with_a_row_a_run
from pgstatsim.readers.runs.tabular.run_columns import (
    Layout,
    Measure,
    NumberColumns,
    find_layout,
    is_repetition,
    may_name_a_result,
    names_a_result,
    names_a_use,
)
from pgstatsim.readers.runs.tabular.titles import with_stated_measure
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row
from pgstatsim.readers.tables.durations import MS_OF_UNIT
from pgstatsim.readers.tables.numbers import NumberColumn

_PROTOCOLS = ("simple", "extended", "prepared")


def runs_from_rows(table: Cells, name: str, *, kind: str) -> Runs:
    table = with_a_row_a_run(table, name)
    summaries = [line for line, cells in table.rows if is_summary(next(filter(None, cells), ""))]
    if len(summaries) * 2 > len(table.rows):
        summaries = []
    left_out = set(summaries)
    rows = [(line, cells) for line, cells in table.rows if line not in left_out]
    headings, rows, column = _with_units_in_headings(table.headings, rows, table.column, name)
    layout = find_layout(headings, _number_columns(rows, len(headings)), column, name)
    decimal_marks: set[str] = set()
    columns = {
        measure: _collect(rows, measure.index, name, headings[measure.index], decimal_marks)
        for measures in layout.runs
        for measure in measures
    }
    values = {measure: numbers.finish() for measure, numbers in columns.items()}
    configurations = _configurations(headings, rows, layout)
    # A list may have a million runs.
    has_words = bool(table.titles) or headings != ["value"]
    runs = []
    for position, (line, _) in enumerate(rows):
        for measures in layout.runs:
            results = {measure: values[measure][position] for measure in measures}
            run = _to_run(name, line, results, configurations[position])
            side = [(SIDE_TRAIT, table.headings[measures[0].index])] if layout.ambiguity else []
            run = with_traits(run, [*run.traits, *side]) if run.traits or side else run
            runs.append(
                with_stated_measure(run, headings[measures[0].index], table.titles)
                if has_words
                else run
            )
    if not any(run.usable for run in runs):
        raise InputError.at(name, "it has no result above zero; check the command that wrote it")
    warnings = [
        *(f"{name}, line {line}: this row is a summary, so it is left out" for line in summaries),
        *(warning_about(run, note) for run in runs for note in run.notes),
    ]
    return Runs(
        name=name, kind=kind, runs=tuple(runs), warnings=tuple(warnings), ambiguity=layout.ambiguity
    )


def _with_units_in_headings(
    headings: Sequence[str], rows: Sequence[Row], column: str | None, name: str
) -> tuple[list[str], list[Row], str | None]:
    """Move a unit that every cell of a column carries, as in "12.5 ms", to its heading."""
    headings, rows = list(headings), [(line, list(cells)) for line, cells in rows]
    for index, heading in enumerate(headings):
        matches = [WITH_UNIT.fullmatch(cells[index]) for _, cells in rows]
        units = {match[2].lower() for match in matches if match}
        is_mixed = len(units) > 1
        if not units or (is_mixed and "tps" in units) or sum(map(bool, matches)) * 2 < len(rows):
            continue
        unit = "ms" if is_mixed else units.pop()
        is_bare = heading == "value" and unit != "tps"
        headings[index] = f"{'time' if is_bare else heading} {unit}"
        if column is not None and column_name(column) == column_name(heading):
            column = headings[index]
        for match, (line, cells) in zip(matches, rows, strict=True):
            if match:
                cells[index] = _in_ms(match[1], match[2], name, line) if is_mixed else match[1]
    return headings, rows, column


def _in_ms(amount: str, unit: str, name: str, line: int) -> str:
    """An exponent leaves no doubt about the decimal mark."""
    refuse_ambiguous_comma(amount.strip(), name, line)
    return f"{to_number(amount) * MS_OF_UNIT[unit.lower()]:e}"


def _number_columns(rows: Sequence[Row], width: int) -> NumberColumns:
    values = {
        index: {cells[index] for _, cells in rows}
        for index in range(width)
        if _holds_numbers(rows, index)
    }
    return NumberColumns(
        all=list(values),
        constant=[index for index, cells in values.items() if len(cells) == 1],
        chosen=[index for index, cells in values.items() if look_chosen(cells)],
    )


def _holds_numbers(rows: Sequence[Row], index: int) -> bool:
    cells = [cells[index] for _, cells in rows if not is_missing(cells[index])]
    return sum(is_number(cell) and not MOMENT.fullmatch(cell) for cell in cells) * 2 >= max(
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
        index
        for index in layout.others
        if _describes_configuration(headings[index], rows, index, layout)
    ]
    # An unnamed column of texts names either the runs or, if they recur, their configurations.
    unnamed = [
        at
        for at, heading in enumerate(headings[:1])
        if not heading and not _holds_numbers(rows, at)
    ]
    labelled += (at for at in unnamed if 1 < len({cells[at] for _, cells in rows}) < len(rows))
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
        traits = ((name, cells[i]) for i, name in names.items() if not is_blank(cells[i]))
        configuration["traits"] = tuple(traits)
        if (
            unnamed
            and names.keys().isdisjoint(unnamed)
            and not is_repetition(column_name(cells[0]))
        ):
            configuration["headings"] = (cells[unnamed[0]],)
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


def _describes_configuration(heading: str, rows: Sequence[Row], index: int, layout: Layout) -> bool:
    cells = [cells[index] for _, cells in rows if not is_missing(cells[index])]
    if all(MOMENT.fullmatch(cell) or is_repetition(column_name(cell)) for cell in cells):
        return False
    if names_a_result(column_name(heading)) and all(map(NUMBER.match, cells)):
        return False
    if may_name_a_result(heading, cells) and all(map(is_amount, cells)):
        # Nothing is lost without it where the known settings tell all rows apart.
        settings = {tuple(row[at] for at in layout.settings.values()) for _, row in rows}
        return look_chosen(cells) and len(settings) < len(rows) and not names_a_use(heading)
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
