"""Units of time, and times that carry their own: 1.5 ms, 2h 5m, or PostgreSQL's intervals."""

from __future__ import annotations

import re
from array import array

from pgstatsim._core import TableRows
from pgstatsim.readers.tables.numbers import NumberColumn

MS_OF_UNIT = {
    **dict.fromkeys(("ns", "nanosecond", "nanoseconds"), 1e-6),
    **dict.fromkeys(("us", "µs", "μs", "usec", "microsecond", "microseconds"), 1e-3),
    **dict.fromkeys(("ms", "msec", "millis", "millisecond", "milliseconds"), 1.0),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1e3),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60e3),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600e3),
    **dict.fromkeys(("d", "day", "days"), 86_400e3),
}

ANY_UNIT = "|".join(sorted(MS_OF_UNIT, key=len, reverse=True))
_INTERVAL = re.compile(r"(?:(\d{1,9}) days?,? )?(\d{1,12}):(\d\d):(\d\d(?:\.\d+)?)")
_AMOUNT = re.compile(rf"[~<]?\s*(\d[\d.,]{{0,30}})\s*({ANY_UNIT})")
_PART = re.compile(rf"(\d{{1,12}}(?:\.\d+)?) ?({ANY_UNIT}) ?")
_PARTS = re.compile(rf"(?:{_PART.pattern}){{2,4}}")


class DurationColumn:
    """Collects a column in milliseconds. `bare_ms` is the unit of a cell that names none."""

    def __init__(
        self, file_name: str, column: str, decimal_marks: set[str], bare_ms: float = 1.0
    ) -> None:
        self._amounts = NumberColumn(file_name, column, decimal_marks, is_whole=False)
        self._bare_ms = bare_ms
        self._units_ms: dict[int, float] = {}

    def extend(self, rows: TableRows, index: int) -> None:
        self._amounts.extend(rows, index, self._amount_of)

    def finish(self) -> array[float]:
        amounts = self._amounts.finish()
        if not self._units_ms and self._bare_ms == 1:
            return amounts
        return array(
            "d", (one * self._units_ms.get(row, self._bare_ms) for row, one in enumerate(amounts))
        )

    def _amount_of(self, cell: str) -> str:
        """Notes the cell's unit. A cell that is no time is returned as it is, to be refused."""
        cell = cell.strip()
        if ":" not in cell and not cell[-1:].isalpha():
            return cell
        row = self._amounts.row_count
        if amount := _AMOUNT.fullmatch(cell):
            self._units_ms[row] = MS_OF_UNIT[amount[2]]
            return amount[1]
        if interval := _INTERVAL.fullmatch(cell):
            parts = list(zip(interval.groups("0"), "dhms", strict=True))
        elif _PARTS.fullmatch(cell):
            parts = _PART.findall(cell)
        else:
            return cell
        self._units_ms[row] = sum(float(one) * MS_OF_UNIT[unit] for one, unit in parts)
        return "1"
