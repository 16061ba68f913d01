"""Reads an export of the pg_stat_statements view."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import compress

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError
from pgstatsim.readers.exports.builder import ExportBuilder
from pgstatsim.readers.exports.record import Export
from pgstatsim.readers.exports.stacked import Pick, RowMoments, Stack
from pgstatsim.readers.tables.columns import find_query_column
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import Source, TextFile, open_text

MAX_ENTRIES = 5_000_000

_SUM = re.compile(r"\s*(?:(?:grand )?totals?|sum):?\s*", re.IGNORECASE)
_HOW_TO_EXPORT = 'psql --csv -c "SELECT * FROM pg_stat_statements"'


def read_export(source: Source, *, keeps_texts: bool = False, wants_first: bool = False) -> Export:
    """Read an export in any form of a table. Of several snapshots it takes the last."""
    with open_text(source) as text:
        table = _find_table(text)
        builder = ExportBuilder(text.name, table.columns, keeps_texts=keeps_texts)
        moments = RowMoments(table.columns)
        for batch in _batches(table, text.name):
            builder.add(batch)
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
        for batch in _batches(table, name, pick.rows):
            builder.add(batch)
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


def _batches(table: Table, name: str, wanted: Container[int] | None = None) -> Iterator[TableRows]:
    """`wanted` counts the entries from 0."""
    entries = 0
    for batch in (_without_sums(rows, table, name) for rows in table.batches()):
        first, entries = entries, entries + len(batch)
        if entries > MAX_ENTRIES:
            raise InputError.at(
                name,
                f"there are more than {MAX_ENTRIES:,} rows; export one snapshot of one server",
                line=batch.lines()[MAX_ENTRIES - first],
            )
        if wanted is None:
            yield batch
        else:
            yield batch.only([row for row in range(len(batch)) if first + row in wanted])


def _without_sums(batch: TableRows, table: Table, name: str) -> TableRows:
    text_index = find_query_column(table.columns)
    are_sums = [] if text_index is None else list(map(_SUM.fullmatch, batch.column(text_index)))
    if not any(are_sums):
        return batch
    for line in compress(batch.lines(), are_sums):
        table.warnings.append(f"{name}, line {line}: this row sums up others, and is no entry")
    return batch.only([row for row, is_sum in enumerate(are_sums) if not is_sum])
