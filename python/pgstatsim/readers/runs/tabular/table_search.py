"""Finds the tables of runs in a text: CSV, TSV, psql's, Markdown's, a grid, or spaced columns."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.tabular.cells import is_missing, is_number, without_remark
from pgstatsim.readers.runs.tabular.run_columns import names_a_measure
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row
from pgstatsim.readers.tables.markdown import plain_cell

_SEPARATORS = "|│\t;, "
_MAX_LINES_BEFORE_TABLE = 1000
_MAX_TITLE_LINES = 10
_MAX_ROW_CHARS = 10_000
_MAX_HEADING_WORDS = 6
_MAX_UNNAMED_LAST_COLUMNS = 20
_UNIT = re.compile(r"[(\[]?(?:|-|[mμu]?s|sec|seconds|tps|1/s|%|units?|count)[)\]]?", re.IGNORECASE)
# A unit, a deviation and a remark in brackets belong to the word before them.
_SPACED_CELL = re.compile(
    r"\S+(?: \([^()]{1,30}\)| (?:±|\+/?-) ?\S+|(?<=\d) (?:tps|s|ms|[uμ]s)\b)*"
)
_MOST_TITLES = 2
_MARKDOWN_TITLE = re.compile(r"#{2,6} ")


@dataclass
class FoundTable:
    line: int
    separator: str
    headings: list[str]
    #: Whether a heading names a measure.
    is_named: bool
    #: The lines of text above it, the nearest first.
    titles: tuple[str, ...]
    rows: list[Row] = field(default_factory=list)
    #: The first line of text that stands between its rows.
    interruption: int | None = None


def find_tables(lines: list[tuple[int, str]], name: str, column: str | None) -> list[FoundTable]:
    """Before the first table that names a measure, whatever resembles one is taken for text."""
    lines = _with_units_in_heading(lines)
    found = list(_headings(lines, range(_MAX_LINES_BEFORE_TABLE), column))
    following = max(found, key=lambda one: one[1].is_named) if found else None
    tables = []
    while following:
        position, table = following
        tables.append(table)
        following = _fill(table, lines, position + 1, name, column)
    return tables


def _with_units_in_heading(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Merge a row of units into the heading above it."""
    for position, ((number, line), (_, below)) in enumerate(pairwise(lines[:_MAX_TITLE_LINES])):
        for separator in "\t;,":
            names, units = _split(line, separator), _split(below, separator)
            if (
                len(names) == len(units) > 1
                and all(map(_UNIT.fullmatch, units))
                and not any(map(is_number, names))
            ):
                heading = separator.join(
                    f'"{name} {unit}"' if names_a_measure(column_name(name)) else f'"{name}"'
                    for name, unit in zip(names, units, strict=True)
                )
                return [*lines[:position], (number, heading), *lines[position + 2 :]]
    return lines


def _headings(
    lines: Sequence[tuple[int, str]], positions: Sequence[int], column: str | None
) -> Iterator[tuple[int, FoundTable]]:
    """The lines of names above a row with a number, among those at `positions`."""
    for position in positions[: max(len(lines) - 1 - positions[0], 0)]:
        number, line = lines[position]
        following = (row for _, row in lines[position + 1 : position + 9] if row[:2] != "# ")
        row = next(following, "")
        for separator in _SEPARATORS:
            if separator not in line or separator not in row:
                continue
            headings = _split(line.removeprefix("# "), separator)
            cells = _fitted(_split(row, separator), headings)
            names = [column_name(heading) for heading in headings]
            is_named = any(map(names_a_measure, names)) or column_name(column or "?") in filter(
                None, names
            )
            if (
                cells is not None
                and sum(map(bool, headings)) > (separator == " ")
                and not any(map(is_number, headings))
                and all(len(heading.split()) <= _MAX_HEADING_WORDS for heading in headings)
                and any(is_number(cell) or (is_named and is_missing(cell)) for cell in cells)
                and (separator != " " or _is_spaced_table(is_named, names, lines, position))
            ):
                # A spreadsheet may add thousands of empty columns, to which rows would be padded.
                named_width = max(index for index, heading in enumerate(headings, 1) if heading)
                headings = headings[: named_width + _MAX_UNNAMED_LAST_COLUMNS]
                yield (
                    position,
                    FoundTable(number, separator, headings, is_named, _titles(lines, position)),
                )
                break


def _is_spaced_table(
    is_named: bool, names: Sequence[str], lines: Sequence[tuple[int, str]], position: int
) -> bool:
    """Any sentence has spaces, so without a measure's name it takes two rows of numbers."""
    rows = [_split(line, " ") for _, line in lines[position + 1 : position + 3]]
    fit = [len(row) == len(names) and sum(map(is_number, row)) >= 2 for row in rows]
    is_named_list = len(rows[0]) > 2 and "".join(rows[0][:1]).endswith(":")
    return (is_named or fit == [True, True]) and not is_named_list


def _titles(lines: Sequence[tuple[int, str]], position: int) -> tuple[str, ...]:
    above = (line for _, line in reversed(lines[max(position - _MOST_TITLES, 0) : position]))
    return tuple(takewhile(lambda line: not re.search(r"\d[\s|]*$", line), above))


def _split(line: str, separator: str) -> list[str]:
    if len(line) > _MAX_ROW_CHARS:
        return []
    if separator == " ":
        return list(map(without_remark, _SPACED_CELL.findall(line)))
    if separator in "|│" and line.startswith(separator) and line.endswith(separator):
        line = line[1:-1]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    cells = [plain_cell(cell.strip()) if separator == "|" else cell.strip() for cell in cells]
    return list(map(without_remark, cells))


def _fitted(cells: list[str], headings: Sequence[str]) -> list[str] | None:
    """The cells, one for each heading, where only empty ones are too many or too few."""
    if any(cells[len(headings) :]) or any(headings[len(cells) :]):
        return None
    return (cells + [""] * len(headings))[: len(headings)]


def _fill(
    table: FoundTable, lines: Sequence[tuple[int, str]], start: int, name: str, column: str | None
) -> tuple[int, FoundTable] | None:
    """Gather the table's rows, and return the next table with its position."""
    end: int | None = None
    for position in range(start, len(lines)):
        number, line = lines[position]
        split = [] if _MARKDOWN_TITLE.match(line) else _split(line, table.separator)
        cells = _fitted(split, table.headings)
        has_number = any(map(is_number, split))
        if line.startswith("# ") or (cells == table.headings and not table.rows):
            continue
        if not has_number:
            following = next(_headings(lines, [position], column), None)
            if following and (following[1].is_named or end or cells == table.headings):
                return following
        is_text = sum(map(bool, split)) < 2 and not has_number
        if cells is not None and not is_text and (has_number or any(map(is_missing, cells))):
            if end is None or (has_number and table.separator != " "):
                table.rows.append((number, cells))
                table.interruption, end = table.interruption or end, None
        elif end is None and has_number and not psql.follows_a_result(line):
            raise _broken_row(
                name, number, len(split), len(table.headings), is_last=position == len(lines) - 1
            )
        elif cells != table.headings:
            end = end or number
    return None


def _broken_row(name: str, line: int, fields: int, width: int, *, is_last: bool) -> InputError:
    return InputError.at(
        name,
        "the last row is cut short, so the file is truncated; copy it again"
        if is_last and fields < width
        else f"the row has {fields} fields where the table has {width}; "
        "quote the cells that hold a separator",
        line=line,
    )
