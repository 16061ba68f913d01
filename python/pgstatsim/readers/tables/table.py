"""Finds a table in a file, whatever its form and whatever surrounds it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import TypeAlias

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.aligned import AlignedTable, is_rule
from pgstatsim.readers.tables.cursor import Cursor, Row
from pgstatsim.readers.tables.delimited import DelimitedTable, separator_of_heading
from pgstatsim.readers.tables.expanded import ExpandedTable, starts_record
from pgstatsim.readers.tables.json_rows import JsonRows, looks_like_json
from pgstatsim.readers.text.file import TextFile

_Form: TypeAlias = AlignedTable | DelimitedTable | ExpandedTable | JsonRows

# A wrong file of a hundred million lines should be refused at once.
_MAX_LINES_BEFORE_TABLE = 1_000_000
# PostgreSQL returns no more.
_MAX_COLUMNS = 1664
_BYTES_OF_A_BATCH = 1 << 20
_KEPT_LINES_ABOVE = 60
_KEPT_CHARS_OF_A_LINE = 4000


class Table:
    """The table of a file that has `key_column`; iterating streams its rows once.

    The rows of later tables with the same columns follow.
    `missing` is the message, with its remedy, for a file that has no such table. With
    `keeps_broken_rows`, a row of CSV may have the wrong number of cells.
    """

    def __init__(
        self, text: TextFile, key_column: str, *, missing: str, keeps_broken_rows: bool = False
    ) -> None:
        self.warnings: list[str] = []
        #: For each later table, the rows before it and the line of its heading.
        self.later_tables: list[tuple[int, int]] = []
        self._lines_above: deque[str] = deque(maxlen=_KEPT_LINES_ABOVE)
        self._cursor = Cursor(text)
        self._key_column = key_column
        self._row_count = 0
        self._keeps_broken_rows = keeps_broken_rows
        self._saved_error: InputError | None = None
        is_json = looks_like_json(text.head)
        form = JsonRows(text, key_column) if is_json else self._find_next()
        if form is None or not form.columns:
            raise self._saved_error or InputError.at(text.name, missing)
        if sum(map(bool, form.columns)) > _MAX_COLUMNS:
            raise InputError.at(
                text.name,
                f"the table has over {_MAX_COLUMNS:,} columns; export it again with psql --csv",
            )
        self._form = form
        self.columns = form.columns
        #: Spreadsheets write these where the decimal mark is a comma, and a point marks thousands.
        self.has_semicolons = isinstance(form, DelimitedTable) and form.separator == ";"
        #: It may hold the echoed SQL.
        self.text_above = "".join(self._lines_above)

    def __iter__(self) -> Iterator[Row]:
        for form in self._forms():
            for row in self._in_first_order(form):
                self._row_count += 1
                yield row

    def batches(self) -> Iterator[TableRows]:
        """The same rows, for a reader that takes a column at a time."""
        for form in self._forms():
            rows = self._in_first_order(form)
            goes_on = True
            while goes_on:
                batch = TableRows(len(self.columns))
                goes_on = self._fill(batch, form, rows)
                self._row_count += len(batch)
                if batch:
                    yield batch

    def _fill(self, batch: TableRows, form: _Form, rows: Iterator[Row]) -> bool:
        """Says whether the table may go on."""
        plain = form if isinstance(form, DelimitedTable) and form.columns == self.columns else None
        while batch.size_bytes() < _BYTES_OF_A_BATCH:
            if plain and plain.take_plain_rows(batch):
                continue
            if (row := next(rows, None)) is None:
                return False
            batch.append(*row)
        return True

    def _forms(self) -> Iterator[_Form]:
        form: _Form | None = self._form
        while form is not None:
            rows_before = self._row_count
            yield form
            self._check_footer(self._row_count - rows_before)
            if form := self._find_next():
                self.later_tables.append((self._row_count, self._cursor.line_number))

    def _in_first_order(self, form: _Form) -> Iterator[Row]:
        if form.columns == self.columns:
            return form.rows()
        if not set(self.columns) <= {*form.columns, ""}:
            raise self._cursor.error(
                f"a second table with a {self._key_column} column starts here, and it lacks "
                "columns of the first; keep only the one that is meant",
                self._cursor.line_number,
            )
        order = [form.columns.index(name) if name else 0 for name in self.columns]
        return ((line, [cells[index] for index in order]) for line, cells in form.rows())

    def _find_next(self) -> _Form | None:
        cursor = self._cursor
        last_line_number = cursor.line_number + _MAX_LINES_BEFORE_TABLE
        has_echoed_sql = False
        for line in cursor:
            if starts_record(line) or (line.strip() and is_rule(cursor.peek())):
                form = (ExpandedTable if starts_record(line) else AlignedTable)(line, cursor)
                if self._key_column in form.columns:
                    return form
                continue
            self._lines_above.append(line[:_KEPT_CHARS_OF_A_LINE])
            if self._saved_error is None and (problem := psql.describe_error(line)):
                self._saved_error = cursor.error(problem, cursor.line_number)
            has_echoed_sql = has_echoed_sql or psql.starts_sql(line)
            if separator := separator_of_heading(line, self._key_column):
                table = DelimitedTable(
                    line,
                    separator,
                    self._key_column,
                    cursor,
                    keeps_broken_rows=self._keeps_broken_rows,
                )
                if not has_echoed_sql or table.data_follows():
                    return table
            if cursor.line_number > last_line_number:
                break
        return None

    def _check_footer(self, row_count: int) -> None:
        cursor = self._cursor
        footer = cursor.peek()
        if problem := psql.describe_error(footer):
            raise cursor.error(problem, cursor.line_number + 1)
        stated = psql.stated_row_count(footer)
        if stated is not None and stated != row_count:
            self.warnings.append(
                f"{cursor.name} holds {row_count:,} rows, but its footer says {stated:,}; "
                "export it again with psql --csv to be sure of having them all"
            )
