"""An export of the pg_stat_statements_info view."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.timestamps import seconds_between
from pgstatsim.readers.tables.columns import find_column
from pgstatsim.readers.tables.numbers import NumberColumn
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import Source, open_text

_HOW_TO_EXPORT = 'psql --csv -c "SELECT *, now() FROM pg_stat_statements_info"'
_NOW_COLUMNS = (
    *("now", "current_timestamp", "localtimestamp", "captured_at"),
    *("clock_timestamp", "statement_timestamp", "transaction_timestamp"),
)


@dataclass(frozen=True)
class Info:
    #: Eviction passes since the statistics were reset.
    deallocs: int
    #: Time from that reset to the export; None if the export does not tell.
    window_s: float | None


def read_info(source: Source) -> Info:
    """Read an export saved as CSV, or in psql's aligned, unaligned or expanded form."""
    with open_text(source) as text:
        table = Table(
            text,
            "dealloc",
            missing="no heading names a dealloc column, so this is not an export of "
            f"pg_stat_statements_info; make one with {_HOW_TO_EXPORT}",
        )
        rows = list(islice(table, 2))
    if len(rows) != 1:
        raise InputError.at(
            text.name,
            f"the view has one row, but this table has {'several' if rows else 'none'}; "
            f"export it with {_HOW_TO_EXPORT}",
            line=rows[-1][0] if rows else None,
        )
    line, cells = rows[0]
    deallocs = NumberColumn(text.name, "dealloc", set(), is_whole=True)
    deallocs.append(cells[table.columns.index("dealloc")], line)
    try:
        window_s = _window_s(table.columns, cells)
    except ValueError as error:
        raise InputError.at(
            text.name,
            f"{error}; export it again with DateStyle set to ISO",
            line=line,
            column="stats_reset",
        ) from None
    if window_s is not None and window_s <= 0:
        raise InputError.at(
            text.name,
            f"the reset is not earlier than the export; export it again with {_HOW_TO_EXPORT}",
            line=line,
            column="stats_reset",
        )
    return Info(deallocs=int(deallocs.finish()[0]), window_s=window_s)


def _window_s(columns: Sequence[str], cells: Sequence[str]) -> float | None:
    reset_index = find_column(columns, ("stats_reset",))
    now_index = find_column(columns, _NOW_COLUMNS)
    if reset_index is None or now_index is None:
        return None
    reset, now = cells[reset_index].strip(), cells[now_index].strip()
    return seconds_between(reset, now) if reset and now else None
