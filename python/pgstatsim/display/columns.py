"""A table as lines of text that fit a width. A figure is never cut, and never broken."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

from pgstatsim.display.document import Table

_GAP = 2
# Text that is wrapped more tightly than this is harder to read than a second table.
_NARROWEST_TEXT = 24


@dataclass
class _Column:
    cells: Sequence[str]
    is_text: bool
    width: int
    #: The width at which no cell wraps, and that at which only the heading does.
    full_width: int
    body_width: int


def lay_out(table: Table, width: int | None) -> list[list[str]]:
    """Return the lines of each part.

    Headings and texts wrap first, and then the table is split. With no width, neither happens.
    """
    columns = [
        _column(cells, table, is_text=at < table.text_columns, width=width)
        for at, cells in enumerate(zip(*table.rows, strict=True))
    ]
    if width is None:
        return [_part(columns, table)]
    keys, others = columns[: table.key_columns], columns[table.key_columns :]
    return [_part(_widened([*keys, *some], width), table) for some in _split(others, keys, width)]


def _column(cells: Sequence[str], table: Table, *, is_text: bool, width: int | None) -> _Column:
    """It starts as narrow as it may be."""
    body_width = max(map(_width_of, cells[table.has_heading :]), default=0)
    full_width = max(body_width, _width_of(cells[0]))
    if width is None:
        return _Column(cells, is_text, full_width, full_width, body_width)
    least = _width_in_two_lines(cells[0]) if table.has_heading else 1
    if is_text:
        longest_word = max(map(_width_of, " ".join(cells).split()), default=0)
        least = min(max(least, longest_word, min(body_width, _NARROWEST_TEXT)), width // 2 - _GAP)
    else:
        least = max(least, body_width)
    return _Column(cells, is_text, min(least, full_width), full_width, body_width)


def _width_in_two_lines(heading: str) -> int:
    words = heading.split()
    return min(
        max(_width_of(" ".join(words[:at])), _width_of(" ".join(words[at:])), 1)
        for at in range(len(words) + 1)
    )


def _split(others: list[_Column], keys: list[_Column], width: int) -> Iterator[list[_Column]]:
    taken: list[_Column] = []
    for column in others:
        if taken and _span([*keys, *taken, column]) > width:
            yield taken
            taken = []
        taken.append(column)
    yield taken


def _widened(narrowest: Sequence[_Column], width: int) -> list[_Column]:
    """Spare room goes to the rows before the headings, and to the column that lacks least first."""
    columns = list(map(copy, narrowest))
    for column in sorted(columns, key=lambda one: one.body_width - one.width):
        column.width += max(0, min(column.body_width - column.width, width - _span(columns)))
    for column in sorted(columns, key=lambda one: one.full_width - one.width):
        if column.full_width - column.width <= width - _span(columns):
            column.width = column.full_width
    return columns


def _span(columns: Sequence[_Column]) -> int:
    return sum(column.width + _GAP for column in columns) - _GAP


def _part(columns: Sequence[_Column], table: Table) -> list[str]:
    return [
        line
        for row in range(len(table.rows))
        for line in _lines(columns, row, is_heading=table.has_heading and row == 0)
    ]


def _lines(columns: Sequence[_Column], row: int, *, is_heading: bool) -> list[str]:
    cells = [_wrapped(column.cells[row], column.width) for column in columns]
    height = max(map(len, cells))
    for cell in cells:
        # A heading ends just above its column, and a cell starts on its row's first line.
        at = 0 if is_heading else len(cell)
        cell[at:at] = [""] * (height - len(cell))
    lines = zip(*cells, strict=True)
    return [(" " * _GAP).join(map(_padded, line, columns)).rstrip() for line in lines]


def _wrapped(cell: str, width: int) -> list[str]:
    if _width_of(cell) <= width:
        return [cell]
    indent = " " * (len(cell) - len(cell.lstrip()))
    if cell.isascii():
        return textwrap.wrap(cell, width, subsequent_indent=indent, break_on_hyphens=False)
    import wcwidth

    return wcwidth.wrap(cell, width, subsequent_indent=indent, break_on_hyphens=False)


def _padded(text: str, column: _Column) -> str:
    padding = " " * (column.width - _width_of(text))
    return text + padding if column.is_text else padding + text


def _width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    # Its tables are slow to import, and few answers need them.
    import wcwidth

    return wcwidth.width(text)
