"""Reads an export of the pg_stat_statements view."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.builder import ExportBuilder
from pgstatsim.readers.exports.record import Export
from pgstatsim.readers.exports.stacked import Pick, RowMoments, Stack
from pgstatsim.readers.tables.columns import find_query_column
from pgstatsim.readers.tables.cursor import Row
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
        for line, cells in _entries(table, text.name):
            builder.add(cells, line)
            moments.add(cells)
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
        for row, (line, cells) in enumerate(_entries(table, name)):
            if row in pick.rows:
                builder.add(cells, line)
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


def _entries(table: Table, name: str) -> Iterator[Row]:
    text_index = find_query_column(table.columns)
    for count, row in enumerate(table):
        if count == MAX_ENTRIES:
            raise InputError.at(
                name,
                f"there are more than {MAX_ENTRIES:,} rows; export one snapshot of one server",
                line=row[0],
            )
        if text_index is not None and _SUM.fullmatch(row[1][text_index]):
            table.warnings.append(
                f"{name}, line {row[0]}: this row sums up others, and is no entry"
            )
        else:
            yield row
