"""The columns of an export that tell how its statements' time divides. None of them is needed."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Sequence

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError
from pgstatsim.readers.tables.durations import DurationColumn
from pgstatsim.readers.tables.numbers import NumberColumn

# Each counter is the sum of those of its columns that the export has.
_COLUMNS = {
    "plan_time_ms": ("total_plan_time",),
    "io_time_ms": (
        *("blk_read_time", "blk_write_time", "shared_blk_read_time", "shared_blk_write_time"),
        *("local_blk_read_time", "local_blk_write_time"),
        *("temp_blk_read_time", "temp_blk_write_time", "sync_io_time"),
    ),
    "blocks_hit": ("shared_blks_hit", "local_blks_hit"),
    "blocks_moved": ("shared_blks_read", "local_blks_read", "temp_blks_read"),
    "blocks_spilled": ("temp_blks_written",),
    "blocks_written": ("shared_blks_written", "local_blks_written"),
    "rows": ("rows",),
    "deviation_ms": ("stddev_exec_time", "stddev_time"),
}
_COUNTER_OF_COLUMN = {column: name for name, columns in _COLUMNS.items() for column in columns}


def _sum_of_squares(calls: int, total_ms: float, deviation_ms: float) -> float:
    return total_ms * total_ms / (calls or 1) + calls * deviation_ms * deviation_ms


class Counters:
    """A column that holds anything but numbers is left out, with a warning."""

    def __init__(self, file_name: str, columns: Sequence[str], decimal_marks: set[str]) -> None:
        self.warnings: list[str] = []
        self._file_name = file_name
        self._names = columns
        self._numbers = {
            index: DurationColumn(file_name, name, decimal_marks)
            if "time" in name
            else NumberColumn(file_name, name, decimal_marks, is_whole=True)
            for index, name in enumerate(columns)
            if name in _COUNTER_OF_COLUMN and columns.index(name) == index
        }

    def add(self, batch: TableRows) -> None:
        for index, column in list(self._numbers.items()):
            try:
                column.extend(batch, index)
            except InputError:
                self._leave_out(index)

    def finish(
        self, calls: Sequence[int], total_time_ms: Sequence[float] | None
    ) -> dict[str, Sequence[float]]:
        """Sums over all calls, by the counter's name."""
        counters: dict[str, Sequence[float]] = {}
        for index, column in list(self._numbers.items()):
            try:
                values = column.finish()
            except InputError:
                self._leave_out(index)
                continue
            name = _COUNTER_OF_COLUMN[self._names[index]]
            if name not in counters:
                counters[name] = values
            elif any(values):
                counters[name] = array("d", map(operator.add, counters[name], values))
        # Squares can be added and subtracted, and deviations cannot.
        if (deviations_ms := counters.pop("deviation_ms", None)) and total_time_ms:
            counters["squared_time_ms2"] = array(
                "d", map(_sum_of_squares, calls, total_time_ms, deviations_ms)
            )
        return counters

    def _leave_out(self, index: int) -> None:
        del self._numbers[index]
        self.warnings.append(
            f"the column {self._names[index]} of {self._file_name} holds more than plain numbers, "
            "so it is not used; export it unchanged"
        )
