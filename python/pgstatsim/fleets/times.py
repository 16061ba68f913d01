"""The column `time` of a fleet's table."""

from __future__ import annotations

import math
import re
from datetime import UTC, datetime

from pgstatsim.fleets.history import FIRST_DATE_S, HOUR_S
from pgstatsim.readers.exports.timestamps import parse_time

_NUMBER = re.compile(r"\d{1,16}(?:\.\d*)?")
_CLOCK = re.compile(r"(\d\d?):\d\d(?::\d\d)?")
_LAST_DATE_S = 10**10
_MAX_CHARS = 60
_SPREADSHEET_DAY_OF_1970 = 25_569
_LAST_SPREADSHEET_DAY = 100_000


class Times:
    """Seconds since 1970. A time without a zone is taken as it stands."""

    def __init__(self) -> None:
        self.is_utc = False
        self._waiting: dict[str, int] = {}

    def read(self, cell: str) -> float:
        """NaN if it is no time. A date in another style than ISO's gets a number below zero."""
        if _NUMBER.fullmatch(cell):
            number = float(cell)
            if number < FIRST_DATE_S / HOUR_S:
                return number * HOUR_S
            if number < _LAST_SPREADSHEET_DAY:
                return _checked(round((number - _SPREADSHEET_DAY_OF_1970) * 24 * HOUR_S))
            self.is_utc = True
            return _checked(number / 1000 if number > _LAST_DATE_S else number)
        if clock := _CLOCK.fullmatch(cell):
            return int(clock[1]) * HOUR_S
        try:
            time = datetime.fromisoformat(cell)
        except ValueError:
            if len(cell) > _MAX_CHARS or not re.search(r"\d", cell):
                return math.nan
            return -1 - self._waiting.setdefault(cell, len(self._waiting))
        self.is_utc |= time.tzinfo is not None
        return _checked(time.replace(tzinfo=time.tzinfo or UTC).timestamp())

    def of_waiting(self) -> list[float]:
        """The times of -1, -2 and so on. The whole column shows whether the day comes first."""
        readings = []
        for is_day_first in (False, True):
            times = (parse_time(cell, is_day_first=is_day_first) for cell in self._waiting)
            readings.append([_checked(time.timestamp()) if time else math.nan for time in times])

        def unlikeliness(times_s: list[float]) -> tuple[int, float]:
            known = [time_s for time_s in times_s if not math.isnan(time_s)]
            return -len(known), max(known, default=0) - min(known, default=0)

        return min(readings, key=unlikeliness)


def _checked(time_s: float) -> float:
    return time_s if FIRST_DATE_S <= time_s < _LAST_DATE_S else math.nan
