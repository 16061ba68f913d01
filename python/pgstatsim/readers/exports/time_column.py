"""Finds the column that holds the statements' execution time, however a report has named it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pgstatsim.readers.tables.durations import MS_OF_UNIT

_NAME = re.compile(
    r"(?P<kind>total|tot|sum|mean|avg|average)(?P<exec>_exec|_execution)?(?P<time>_time|_duration)?"
    rf"(?:(?:_in)?_(?P<unit>{'|'.join(MS_OF_UNIT)}))?"
)
_MEANS = ("mean", "avg", "average")
# Heroku's and Supabase's reports call the total so, and put its share beside it.
_TOTALS_BESIDE_A_SHARE = ("exec_time", "execution_time")


@dataclass(frozen=True)
class TimeColumn:
    index: int
    is_mean: bool
    #: The unit of a bare number.
    unit_ms: float


def find_time_column(columns: Sequence[str]) -> TimeColumn | None:
    """A total is preferred to a mean, and milliseconds to other units, as they are less rounded."""
    found = []
    has_share = any(name.startswith("prop") for name in columns)
    for index, name in enumerate(columns):
        words = _NAME.fullmatch(
            f"total_{name}" if has_share and name in _TOTALS_BESIDE_A_SHARE else name
        )
        # Well-known queries give a bare "total" in minutes, in seconds and in milliseconds.
        if words and (words["kind"] in _MEANS or name != words["kind"]):
            column = TimeColumn(index, words["kind"] in _MEANS, MS_OF_UNIT[words["unit"] or "ms"])
            rank = (column.unit_ms > 1, column.is_mean, not words["exec"], not words["time"], index)
            found.append((rank, column))
    return min(found)[1] if found else None
