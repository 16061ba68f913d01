r"""psql's expanded form (\x): a record a row, a line a field."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.aligned import is_rule, join_fragments
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Cursor, Row

_RECORD = re.compile(r"\s*[+┌├]?[-─]\[ RECORD (\d+) \]")
_BAR = re.compile(r"[|│]")

_field_name = lru_cache(maxsize=256)(column_name)


def starts_record(line: str) -> bool:
    return bool(_RECORD.match(line))


class ExpandedTable:
    """The table whose first record starts with `divider`, the line just read."""

    def __init__(self, divider: str, cursor: Cursor) -> None:
        self._cursor = cursor
        self._is_framed = divider.lstrip().startswith(("+", "┌", "├"))
        self._first_line_number = cursor.line_number
        self.columns, self._first_cells = self._read_record()

    def rows(self) -> Iterator[Row]:
        cursor = self._cursor
        yield self._first_line_number, self._first_cells
        while (divider := _RECORD.match(cursor.peek())) and divider[1] != "1":
            next(cursor)
            line_number = cursor.line_number
            names, cells = self._read_record()
            if names != self.columns:
                raise cursor.broken_row(line_number, len(names), len(self.columns))
            yield line_number, cells

    def _read_record(self) -> tuple[list[str], list[str]]:
        cursor = self._cursor
        names: list[str] = []
        fragments: list[list[str]] = []
        while line := self._take_field_line():
            label, *value = _BAR.split(line, maxsplit=1)
            if not value:
                if not cursor.peek():
                    raise cursor.truncated_row(cursor.line_number)
                raise cursor.error(
                    "the line is not a field of the record, perhaps because a terminal wrapped "
                    "it; export again with psql --csv",
                    cursor.line_number,
                )
            if label.strip() or not names:
                names.append(_field_name(label))
                fragments.append(value)
            else:
                fragments[-1] += value
        return names, [join_fragments(parts) for parts in fragments]

    def _take_field_line(self) -> str:
        """The record's next line, without its frame, or "" at the record's end."""
        cursor = self._cursor
        after_gap = cursor.skip_blank_lines()
        line = cursor.peek()
        if not line or starts_record(line) or psql.follows_a_result(line):
            return ""
        if after_gap and (not _BAR.search(line) or is_rule(cursor.peek(1))):
            return ""
        if self._is_framed and is_rule(line):
            return ""
        next(cursor)
        return line.strip()[1:-1] if self._is_framed else line
