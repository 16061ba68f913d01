"""Reads an export of the pg_stat_statements view."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError
from pgstatsim.readers.exports.builder import ExportBuilder
from pgstatsim.readers.exports.record import Export
from pgstatsim.readers.exports.stacked import Pick, RowMoments, Stack
from pgstatsim.readers.tables.columns import find_query_column, stripped_cells
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import Source, TextFile, open_text

MAX_ENTRIES = 5_000_000

_SUM = re.compile(r"(?:(?:grand )?totals?|sum):?", re.IGNORECASE)
_HOW_TO_EXPORT = 'psql --csv -c "SELECT * FROM pg_stat_statements"'


def read_export(source: Source, *, keeps_texts: bool = False, wants_first: bool = False) -> Export:
    """Read an export in any form of a table. Of several snapshots it takes the last."""
    with open_text(source) as text:
        table = _find_table(text)
        builder = ExportBuilder(text.name, table.columns, keeps_texts=keeps_texts)
        moments = RowMoments(table.columns)
        for batch, query_cells in _batches(table, text.name):
            builder.add(batch, query_cells)
            moments.add(batch.column)
    export = builder.finish(table, joins_lists=bool(table.later_tables))
    if table.later_tables and not any(builder.keys.keys):
        raise InputError.at(
            text.name,
            "a second table starts here, and no queryid or query tells whether it repeats the "
            "first; keep only the one that is meant",
            line=table.later_tables[0][1],
        )
    stack = Stack(
        builder.keys.keys,
        export.calls,
        builder.keys.are_whole(is_whole_view=export.pg_version is not None),
        moments,
        [row for row, _ in table.later_tables],
    )
    pick = stack.pick(wants_first=wants_first)
    return _read_again(text.name, pick, keeps_texts=keeps_texts) if pick else export


def _read_again(name: str, pick: Pick, *, keeps_texts: bool) -> Export:
    """Only the whole file shows which rows count, and none of their texts was kept."""
    if not os.path.isfile(name):  # noqa: PTH113
        raise InputError.at(
            name,
            "it repeats its entries, as several snapshots do; save it in a file, and name that",
        )
    with open_text(name) as text:
        table = _find_table(text)
        builder = ExportBuilder(name, table.columns, keeps_texts=keeps_texts)
        for batch, query_cells in _batches(table, name, pick.rows):
            builder.add(batch, query_cells)
    export = builder.finish(table, joins_lists=bool(table.later_tables) and pick.snapshots == 1)
    warnings = (f"{name} {pick.remark}", *export.warnings)
    return replace(export, snapshots=pick.snapshots, warnings=warnings)


def _find_table(text: TextFile) -> Table:
    table = Table(
        text,
        "calls",
        missing="no heading names a calls column, so this is not an export of "
        f"pg_stat_statements; make one with {_HOW_TO_EXPORT}",
    )
    if "funcname" in table.columns:
        raise InputError.at(
            text.name, f"this is pg_stat_user_functions; make an export with {_HOW_TO_EXPORT}"
        )
    return table


def _batches(
    table: Table, name: str, wanted: Container[int] | None = None
) -> Iterator[tuple[TableRows, list[str]]]:
    """Each comes with the cells of its query column. `wanted` counts the entries from 0."""
    query_index = find_query_column(table.columns)
    entries = 0
    for batch in table.batches():
        query_cells = stripped_cells(batch, query_index)
        rows = _rows_of_entries(batch, query_cells, table, name)
        first, entries = entries, entries + len(rows)
        if entries > MAX_ENTRIES:
            raise InputError.at(
                name,
                f"there are more than {MAX_ENTRIES:,} rows; export one snapshot of one server",
                line=batch.lines()[rows[MAX_ENTRIES - first]],
            )
        if wanted is not None:
            rows = [row for entry, row in enumerate(rows, first) if entry in wanted]
        if len(rows) == len(batch):
            yield batch, query_cells
        else:
            yield batch.only(rows), [query_cells[row] for row in rows]


def _rows_of_entries(
    batch: TableRows, query_cells: list[str], table: Table, name: str
) -> Sequence[int]:
    """A row of totals is left out, with a warning."""
    are_sums = list(map(_SUM.fullmatch, query_cells))
    if not any(are_sums):
        return range(len(batch))
    for line in compress(batch.lines(), are_sums):
        table.warnings.append(f"{name}, line {line}: this row holds totals, so it is left out")
    return [row for row, is_sum in enumerate(are_sums) if not is_sum]
