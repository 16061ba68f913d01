"""Makes an export from its rows, of any version and with any subset of columns."""

from __future__ import annotations

import operator
import re
from array import array
from collections.abc import Iterable, Sequence

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError
from pgstatsim.readers.exports import scrapes
from pgstatsim.readers.exports.counters import Counters
from pgstatsim.readers.exports.entry_keys import EntryKeys
from pgstatsim.readers.exports.record import Export
from pgstatsim.readers.exports.signs import signs_of, starts_the_statistics
from pgstatsim.readers.exports.statements import StatementReader
from pgstatsim.readers.exports.time_column import find_time_column
from pgstatsim.readers.tables.columns import (
    WHOLE_QUERY_COLUMNS,
    find_column,
    find_query_column,
    stripped_cells,
)
from pgstatsim.readers.tables.durations import DurationColumn
from pgstatsim.readers.tables.numbers import NumberColumn
from pgstatsim.readers.tables.table import Table

_NOTABLE_SHARE = 0.05
_LENGTH_COLUMNS = (
    *("text_bytes", "query_bytes", "octet_length"),
    *("query_length", "query_len", "text_length", "length", "char_length", "len"),
)
_COLUMNS_SINCE_VERSION_13 = ("total_exec_time", "mean_exec_time", "plans", "toplevel", "wal_bytes")
# The first version whose view has each.
_VERSION_OF_COLUMN = {
    "generic_plan_calls": "19",
    "wal_buffers_full": "18",
    "stats_since": "17",
    "jit_functions": "15",
    "toplevel": "14",
    "total_exec_time": "13",
    "min_time": "12",
}
_COLUMNS_OF_A_WHOLE_VIEW = {"userid", "dbid", "shared_blks_dirtied", "temp_blks_written"}
_LOCAL_BLOCK_COLUMNS = ("local_blks_hit", "local_blks_read", "local_blks_written")
# As spreadsheets and our own capture write a text that starts like a formula.
_ESCAPED_START = re.compile(r"'(?=[-=+@\s])")
_KEPT_TEXTS = 200_000
_KEPT_CHARS = 200
_HIDDEN_TEXT = "<insufficient privilege>"
_NULL_TEXTS = frozenset(("", "\\N", "NULL", "null", "[NULL]", "[null]", "(null)", "<null>"))
_BOOLEANS = {
    **dict.fromkeys(("t", "true", "1", "y", "yes", "on", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("f", "false", "0", "n", "no", "off", "falsch", "faux", "falso"), False),
}


def _null_as_zero(cell: str) -> str:
    return "0" if cell in _NULL_TEXTS else cell


class ExportBuilder:
    def __init__(self, name: str, columns: Sequence[str], *, keeps_texts: bool) -> None:
        self._name = name
        self._columns = columns
        self._calls_index = columns.index("calls")
        self._time = find_time_column(columns)
        self._length_index = find_column(columns, _LENGTH_COLUMNS)
        self._query_index = find_query_column(columns)
        self._toplevel_index = find_column(columns, ("toplevel", "top_level"))

        decimal_marks: set[str] = set()
        self._numbers = {
            index: NumberColumn(name, columns[index], decimal_marks, is_whole=True)
            for index in (self._calls_index, self._length_index)
            if index is not None
        }
        self._times = self._time and DurationColumn(
            name, columns[self._time.index], decimal_marks, self._time.unit_ms
        )
        self._counters = Counters(name, columns, decimal_marks)
        self._query_bytes = array("q")
        self._is_toplevel: list[bool] = []
        self._hidden_count = 0
        self.keys = EntryKeys(columns)
        # In later versions a ? can only be an operator.
        question_marks = find_column(columns, _COLUMNS_SINCE_VERSION_13) is None
        self._texts = StatementReader(question_marks=question_marks)
        self._local_indexes = [
            at for at, name in enumerate(columns) if name in _LOCAL_BLOCK_COLUMNS
        ]
        self._view_readers: dict[int, bool] = {}
        self._kept_texts = _KEPT_TEXTS if keeps_texts else 0
        self._shows_its_start = False
        self._text_starts: list[str] = []

    def add(self, batch: TableRows, query_cells: list[str]) -> None:
        queries = self._queries_in(query_cells)
        are_toplevel = self._are_toplevel(batch)
        query_ids, owners = self.keys.add(batch, queries, are_toplevel)
        self._texts.add(queries, query_ids, owners, self._rows_with_local_blocks(batch))
        self._add_numbers(batch)
        self._note_texts(queries)
        self._is_toplevel += are_toplevel

    def finish(self, table: Table, *, joins_lists: bool) -> Export:
        calls = array("q", map(int, self._numbers[self._calls_index].finish()))
        if not calls:
            raise InputError.at(
                self._name, "the export has no rows; export again once the workload has run"
            )
        total_time_ms = self._total_time_ms(calls)
        text_bytes = self._text_bytes()
        counters = self._counters.finish(calls, total_time_ms)
        statements = self._texts.finish(text_bytes or self._query_bytes)
        return Export(
            calls=calls,
            total_time_ms=total_time_ms,
            counters=counters,
            text_bytes=text_bytes,
            is_toplevel=self._is_toplevel,
            statements=statements,
            identities=self.keys.identities(),
            pg_version=self._pg_version(),
            view_readers=self._view_readers,
            text_starts=self._text_starts,
            signs=signs_of(
                table.text_above,
                len(calls),
                joins_lists=joins_lists,
                shows_its_start=self._shows_its_start,
            ),
            warnings=(
                *table.warnings,
                *self._counters.warnings,
                *self._warnings(statements.guessed_count, has_lengths=text_bytes is not None),
            ),
        )

    def _pg_version(self) -> str | None:
        if not _COLUMNS_OF_A_WHOLE_VIEW.issubset(self._columns):
            return None
        versions = (v for column, v in _VERSION_OF_COLUMN.items() if column in self._columns)
        return next(versions, "9.4" if "queryid" in self._columns else "9.3")

    def _queries_in(self, query_cells: list[str]) -> list[str]:
        """Empty where a cell holds no text."""
        cells = [
            cell[1:].lstrip() if cell[:1] == "'" and _ESCAPED_START.match(cell) else cell
            for cell in query_cells
        ]
        self._hidden_count += cells.count(_HIDDEN_TEXT)
        return ["" if cell == _HIDDEN_TEXT or cell in _NULL_TEXTS else cell for cell in cells]

    def _are_toplevel(self, batch: TableRows) -> list[bool]:
        if self._toplevel_index is None:
            return [True] * len(batch)
        words = list(map(str.lower, stripped_cells(batch, self._toplevel_index)))
        try:
            return [_BOOLEANS[word] for word in words]
        except KeyError as error:
            raise InputError.at(
                self._name,
                "the value is neither t nor f; export the column unchanged",
                line=batch.lines()[words.index(error.args[0])],
                column="toplevel",
            ) from None

    def _rows_with_local_blocks(self, batch: TableRows) -> list[int]:
        return [
            row
            for column in map(batch.column, self._local_indexes)
            if column.count("0") < len(column)
            for row, cell in enumerate(column)
            if cell.strip("0 ").isdigit()
        ]

    def _add_numbers(self, batch: TableRows) -> None:
        if self._time and self._times:
            self._times.extend(batch, self._time.index)
        for index, column in self._numbers.items():
            column.extend(batch, index, _null_as_zero if index == self._length_index else str)
        self._counters.add(batch)

    def _note_texts(self, queries: list[str]) -> None:
        if "stat_statements" in "".join(queries).lower():
            for row, query in enumerate(queries, start=len(self._query_bytes)):
                if (with_texts := scrapes.reads_texts(query)) is not None:
                    self._view_readers[row] = with_texts
                self._shows_its_start |= starts_the_statistics(query)
        self._query_bytes.extend(map(len, map(str.encode, queries)))
        for query in queries[: self._kept_texts - len(self._text_starts)]:
            start = " ".join(query[:_KEPT_CHARS].split())
            self._text_starts.append("".join(filter(str.isprintable, start)))

    def _total_time_ms(self, calls: Sequence[int]) -> Sequence[float] | None:
        if not (self._time and self._times):
            return None
        times_ms = self._times.finish()
        return array("d", map(operator.mul, times_ms, calls)) if self._time.is_mean else times_ms

    def _text_bytes(self) -> Sequence[int] | None:
        # A length column wins, because the text beside it has usually been shortened.
        if self._length_index is not None:
            lengths = array("q", map(int, self._numbers[self._length_index].finish()))
        elif find_column(self._columns, WHOLE_QUERY_COLUMNS) is not None:
            lengths = self._query_bytes
        else:
            return None
        if self._query_index is not None and 0 in self._query_bytes:
            pairs = zip(self._query_bytes, lengths, strict=True)
            lengths = array("q", (seen and length for seen, length in pairs))
        known_count = len(lengths) - lengths.count(0)
        if not known_count:
            return None
        mean_bytes = round(sum(lengths) / known_count)
        return array("q", (length or mean_bytes for length in lengths))

    def _warnings(self, guessed_count: int, *, has_lengths: bool) -> Iterable[str]:
        entries = len(self._is_toplevel)
        absent_count = self._query_bytes.count(0) - self._hidden_count
        assumption = "their shapes are guessed"
        if self._time is None:
            yield (
                f"{self._name} has no time column, so the statements' own work is unknown; "
                "export total_exec_time too (total_time before version 13)"
            )
        if self._hidden_count:
            yield (
                f"{self._hidden_count:,} of {entries:,} rows of {self._name} show {_HIDDEN_TEXT}, "
                f"so {assumption}; export as a superuser or a member of pg_read_all_stats"
            )
        if guessed_count > _NOTABLE_SHARE * entries:
            yield (
                f"{guessed_count:,} of {entries:,} texts of {self._name} are not SQL that "
                "PostgreSQL can parse, so their shapes are guessed; export them unchanged"
            )
        if absent_count:
            yield (
                f"{absent_count:,} of {entries:,} rows of {self._name} have no query text, "
                f"so {assumption}; export the query column too"
            )
        elif not has_lengths and not self._hidden_count:
            yield (
                f"{self._name} has only shortened query texts, so their lengths are unknown; "
                "export octet_length(query) too"
            )
