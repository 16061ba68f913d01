"""Finds a table of runs in a text: CSV, TSV, psql's or Markdown's form, or spaced columns."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import Runs
from pgstatsim.readers.runs.tabular.run_columns import names_a_measure
from pgstatsim.readers.runs.tabular.run_rows import is_missing, is_number, runs_from_rows
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.aligned import is_rule
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row

_SEPARATORS = "|│\t;, "
_MAX_LINES_BEFORE_TABLE = 1000
_MAX_TITLE_LINES = 10
_MAX_ROW_CHARS = 10_000
_MAX_HEADING_WORDS = 6
_MAX_LINES_IN_CELL = 100
_MAX_UNNAMED_LAST_COLUMNS = 20
_OPEN_CELL = re.compile(r"""(?:^|[,;\t])"(?:[^"]|"")*+$""")
_UNIT = re.compile(r"[(\[]?(?:|-|[mμu]?s|sec|seconds|tps|1/s|%|units?|count)[)\]]?", re.IGNORECASE)


def content_lines(text: str) -> list[tuple[int, str]]:
    """The numbered lines, without mail quoting, rules, fences and empty rows."""
    lines = unicodedata.normalize("NFKC", text).split("\n")
    lines = [re.sub(r"^ *>[> ]*", "", line).strip(" ") for line in lines]
    _join_quoted_cells(lines)
    return [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip(',;"\t ') and not is_rule(line) and not line.startswith("```")
    ]


def _join_quoted_cells(lines: list[str]) -> None:
    """Put a row whose cells hold line ends on its first line, and blank the rest."""
    for start, line in enumerate(lines):
        if line.count('"') % 2 and _OPEN_CELL.search(line):
            following = enumerate(lines[start + 1 : start + _MAX_LINES_IN_CELL], start + 2)
            if end := next((end for end, later in following if later.count('"') % 2), None):
                lines[start:end] = [" ".join(lines[start:end]), *[""] * (end - start - 1)]


def read_run_table(text: str, name: str, column: str | None) -> Runs | None:
    """The runs of the table in `text`, or None if there is none."""
    lines = _with_units_in_heading(content_lines(text))
    found = list(_headings(lines, column))
    if not found:
        if len(lines) == 1 and re.fullmatch(r"(?:\w+[,;\t])*tps(?:[,;\t]\w+)*", lines[0][1]):
            raise InputError.at(name, "it has a heading but no runs; check what wrote it")
        return None
    position, separator, headings, _ = max(found, key=lambda heading: heading[3])
    # A spreadsheet may add thousands of empty columns, to which every row would be padded.
    named_width = max(index for index, heading in enumerate(headings, 1) if heading)
    headings = headings[: named_width + _MAX_UNNAMED_LAST_COLUMNS]
    rows = _rows(lines[position + 1 :], separator, headings, name)
    runs = runs_from_rows(headings, rows, name, column=column, kind="table")
    if separator == ";" and _points_may_group_thousands(rows):
        warning = (
            f'{name}: "." is read as the decimal mark, though it could mark thousands here; '
            "if it does, save the numbers without it"
        )
        return replace(runs, warnings=(*runs.warnings, warning))
    return runs


def _points_may_group_thousands(rows: Sequence[Row]) -> bool:
    marked = [cell for _, cells in rows for cell in cells if re.fullmatch(r"[\d.]*[.,]\d+", cell)]
    return bool(marked) and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell) for cell in marked)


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
    lines: Sequence[tuple[int, str]], column: str | None
) -> Iterator[tuple[int, str, list[str], bool]]:
    """Lines of names above a row with a number, and whether each names a measure."""
    for position, (_, line) in enumerate(lines[:-1][:_MAX_LINES_BEFORE_TABLE]):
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
                and (is_named or separator != " ")
            ):
                yield position, separator, headings, is_named
                break


def _split(line: str, separator: str) -> list[str]:
    if len(line) > _MAX_ROW_CHARS:
        return []
    if separator == " ":
        return line.split()
    if separator in "|│" and line.startswith(separator) and line.endswith(separator):
        line = line[1:-1]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _fitted(cells: list[str], headings: Sequence[str]) -> list[str] | None:
    """The cells, one for each heading, where only empty ones are too many or too few."""
    if any(cells[len(headings) :]) or any(headings[len(cells) :]):
        return None
    return (cells + [""] * len(headings))[: len(headings)]


def _rows(
    lines: Sequence[tuple[int, str]], separator: str, headings: list[str], name: str
) -> list[Row]:
    rows: list[Row] = []
    end: int | None = None
    for number, line in lines:
        split = _split(line, separator)
        cells = _fitted(split, headings)
        if line.startswith("# ") or cells == headings:
            continue
        has_number = any(map(is_number, split))
        is_text = sum(map(bool, split)) < 2 and not has_number
        if cells is not None and not is_text and (has_number or any(map(is_missing, cells))):
            if end is None:
                rows.append((number, cells))
            elif has_number and separator != " ":
                raise InputError.at(
                    name, "text interrupts the table here; keep one table to a file", line=end
                )
        elif end is None and has_number and not psql.follows_a_result(line):
            is_cut = number == lines[-1][0] and len(split) < len(headings)
            raise InputError.at(
                name,
                "the last row is cut short, so the file is truncated; copy it again"
                if is_cut
                else f"the row has {len(split)} fields where the table has {len(headings)}; "
                "quote the cells that hold a separator",
                line=number,
            )
        else:
            end = end or number
    return rows
