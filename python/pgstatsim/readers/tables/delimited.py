"""Delimited tables: CSV with any usual separator, and psql's unaligned form, which never quotes."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator

from pgstatsim._core import TableRows
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.columns import column_name, find_query_column, split_around_text
from pgstatsim.readers.tables.cursor import Cursor, Row
from pgstatsim.readers.text.file import MAX_LINE_CHARS

_SEPARATORS = ",;\t|"
_UNQUOTED_SEPARATORS = "\t|"
_MAX_HEADING_CHARS = 1 << 16
_LOOKAHEAD_LINES = 1000
_IDENTIFIER = re.compile(r"[a-z_][a-z_0-9]*")
_NUMBER = re.compile(r"-?\d[\d.,e+-]*")


def separator_of_heading(line: str, key_column: str) -> str | None:
    """The separator with which the line is a heading that names `key_column`, if there is one."""
    if len(line) > _MAX_HEADING_CHARS or key_column not in line.lower():
        return None
    for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
        if key_column in _heading_names(line, separator):
            return separator
    return None


def _heading_names(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [column_name(cell) for cell in cells]


class DelimitedTable:
    """The table under `heading`, the line just read."""

    def __init__(
        self,
        heading: str,
        separator: str,
        key_column: str,
        cursor: Cursor,
        *,
        keeps_broken_rows: bool,
    ) -> None:
        # The csv module has no limit per reader, and its default is below that of real queries.
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
        self.columns = _heading_names(heading, separator)
        self._keeps_broken_rows = keeps_broken_rows
        self._cursor = cursor
        self._heading = heading.strip()
        self.separator = separator
        self._key_index = self.columns.index(key_column)
        self._named_width = max(index for index, name in enumerate(self.columns) if name) + 1
        self._unquoted_text_index = (
            find_query_column(self.columns) if separator in _UNQUOTED_SEPARATORS else None
        )
        self._csv = csv.reader(cursor, delimiter=separator, skipinitialspace=True, strict=True)

    def data_follows(self) -> bool:
        """Whether a row comes next, and not the rest of a SELECT list that resembles a heading."""
        if self._unquoted_text_index is not None:
            return True
        ahead = map(self._cursor.peek, range(_LOOKAHEAD_LINES))
        cells = next(csv.reader(ahead, delimiter=self.separator), [])
        return len(cells) == len(self.columns) and _is_number(cells[self._key_index].strip())

    def rows(self) -> Iterator[Row]:
        cursor = self._cursor
        text_index = self._unquoted_text_index
        while line := cursor.peek():
            line_number = cursor.line_number + 1
            if self._is_filler(line):
                next(cursor)
            elif self._ends_table(line):
                return
            elif text_index is None or self._is_quoted(line, text_index):
                yield line_number, self._take_csv_row(line_number)
            else:
                yield line_number, self._take_unquoted_row(line_number, text_index)

    def take_plain_rows(self, rows: TableRows) -> bool:
        """Takes the rows ahead that need no care, many times as fast. Says if there were any."""
        cursor = self._cursor
        if self._unquoted_text_index is not None or len(self.columns) == 1 or not cursor.peek():
            return False
        first_line = cursor.line_number + 1
        taken = rows.append_plain(cursor.ahead, first_line, self.separator, self._key_index)
        cursor.skip(taken)
        return taken > 0

    def _is_filler(self, line: str) -> bool:
        is_comment = line.startswith("# ") and line.count(self.separator) != len(self.columns) - 1
        return is_comment or not line.strip(self.separator + ' "\t\n')

    def _ends_table(self, line: str) -> bool:
        return (
            line.strip() == self._heading
            or psql.follows_a_result(line)
            or (not self._keeps_broken_rows and self._starts_another_table(line))
            or self._is_title_of_a_repeat(line)
        )

    def _is_title_of_a_repeat(self, line: str) -> bool:
        """Such as the date that a script writes before each snapshot."""
        return self.separator not in line and self._cursor.peek(1).strip() == self._heading

    def _starts_another_table(self, line: str) -> bool:
        """psql puts nothing between two results in CSV; only the change of shape tells."""
        separators = line.count(self.separator)
        if separators == len(self.columns) - 1 or not _IDENTIFIER.match(line):
            return False
        following = self._cursor.peek(1).rstrip("\n").split(self.separator)
        return (
            all(map(_IDENTIFIER.fullmatch, line.rstrip("\n").split(self.separator)))
            and len(following) == separators + 1
            and any(map(_is_number, following))
        )

    def _is_quoted(self, line: str, text_index: int) -> bool:
        # No statement starts with a quote, while one further on may well belong to the text.
        cells = line.split(self.separator, text_index + 1)[: text_index + 1]
        return any(cell.startswith('"') for cell in cells) or (
            line.count(self.separator) == len(self.columns) - 1
            and f'{self.separator}"' in line
            and f'{self.separator * 2}"' not in line
        )

    def _take_csv_row(self, line_number: int) -> list[str]:
        cursor = self._cursor
        try:
            cells = next(self._csv)
        except csv.Error as error:
            if "end of data" in str(error):
                raise cursor.truncated_row(line_number) from None
            raise cursor.error(
                "the row's quotes do not pair up; export it again with psql --csv", line_number
            ) from None
        # Spreadsheets add and drop empty cells at the end of a row.
        is_broken = len(cells) < self._named_width or any(cells[len(self.columns) :])
        if is_broken and not self._keeps_broken_rows:
            raise cursor.broken_row(line_number, len(cells), len(self.columns))
        return cells

    def _take_unquoted_row(self, line_number: int, text_index: int) -> list[str]:
        """Gather the lines of a row whose text may hold both separators and newlines."""
        cursor = self._cursor
        width = len(self.columns)
        lines = [next(cursor)]
        if text_index == width - 1:
            while (line := cursor.peek()) and not self._ends_unquoted_text(line):
                lines.append(next(cursor))
        else:
            while not self._closes_row(lines[-1], text_index, is_first=len(lines) == 1):
                line = cursor.peek()
                if not line or psql.stated_row_count(line) is not None:
                    found = sum(part.count(self.separator) for part in lines) + 1
                    raise cursor.broken_row(line_number, min(found, width - 1), width)
                lines.append(next(cursor))
        cells = split_around_text("".join(lines).rstrip("\n"), self.separator, width, text_index)
        if len(cells) != width:
            raise cursor.broken_row(line_number, len(cells), width)
        return cells

    def _ends_unquoted_text(self, line: str) -> bool:
        *before, _ = cells = line.split(self.separator)
        surplus = len(cells) - len(self.columns)
        opens_row = surplus >= 0 and _are_values(before[: len(self.columns) - 1], surplus)
        # An indented "name=> $1" is an argument, however much it resembles a prompt.
        return opens_row or (not line[0].isspace() and self._ends_table(line))

    def _closes_row(self, line: str, text_index: int, *, is_first: bool) -> bool:
        cells = line.rstrip("\n").split(self.separator)[text_index if is_first else 0 :]
        cells_after_text = len(self.columns) - text_index - 1
        surplus = len(cells) - cells_after_text - 1
        return surplus >= 0 and _are_values(cells[-cells_after_text:], surplus)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def _are_values(cells: list[str], surplus_separators: int) -> bool:
    """Whether these are cells of the table, and not the pieces of a query between its bars."""
    if any(map(_is_number, cells)):
        return True
    return not surplus_separators and all(cell and cell == cell.strip() for cell in cells)
