"""An export of the pg_stat_statements_info view."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.stacked import RowMoments
from pgstatsim.readers.exports.timestamps import find_moment_column, seconds_between
from pgstatsim.readers.tables.columns import find_column
from pgstatsim.readers.tables.numbers import NumberColumn
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import Source, open_text

_HOW_TO_EXPORT = 'psql --csv -c "SELECT *, now() FROM pg_stat_statements_info"'
_MOST_SNAPSHOTS = 1_000_000


@dataclass(frozen=True)
class Info:
    #: Eviction passes since the statistics were reset.
    deallocs: int
    #: Time from that reset to the export; None if the export does not tell.
    window_s: float | None
    #: The rows in the file, of which one was read.
    snapshots: int = 1

    def warnings(self, name: str) -> list[str]:
        remark = (
            f"{name} has {self.snapshots:,} rows, so each is taken for a snapshot, and the last "
            "is read"
        )
        return [remark] if self.snapshots > 1 else []


def read_info(source: Source, *, wants_first: bool = False) -> Info:
    """Read an export in any form of a table. Of several snapshots it takes the last."""
    with open_text(source) as text:
        table = Table(
            text,
            "dealloc",
            missing="no heading names a dealloc column, so this is not an export of "
            f"pg_stat_statements_info; make one with {_HOW_TO_EXPORT}",
        )
        rows = list(islice(table, _MOST_SNAPSHOTS + 1))
    if not 0 < len(rows) <= _MOST_SNAPSHOTS:
        raise InputError.at(
            text.name,
            f"the view has one row, but this table has {'over a million' if rows else 'none'}; "
            f"export it with {_HOW_TO_EXPORT}",
        )
    moments = RowMoments(table.columns)
    moments.add(lambda index: (cells[index] for _, cells in rows))
    in_order = [row for group in moments.in_order() for row in group] or range(len(rows))
    line, cells = rows[in_order[0 if wants_first else -1]]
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
    return Info(deallocs=int(deallocs.finish()[0]), window_s=window_s, snapshots=len(rows))


def _window_s(columns: Sequence[str], cells: Sequence[str]) -> float | None:
    reset_index = find_column(columns, ("stats_reset",))
    now_index = find_moment_column(columns)
    if reset_index is None or now_index is None:
        return None
    reset, now = cells[reset_index].strip(), cells[now_index].strip()
    return seconds_between(reset, now) if reset and now and not now.isdigit() else None
