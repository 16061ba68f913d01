"""The time between two timestamps, in any DateStyle of PostgreSQL or as a spreadsheet has them."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime

_CLOCK = re.compile(
    r"[T ](?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[AP]M)\b)?"
)
_ZONE = re.compile(r" ?(?:(?:UTC|GMT)?([-+])(\d\d)(?::?(\d\d))?|([A-Z]{1,5}))$")
_DATE_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%a %b %d %Y", "%a %d %b %Y", "%d %b %Y", "%d-%b-%Y", "%b %d %Y", "%B %d %Y", "%d %B %Y"),
)
_ZONE_OFFSETS_S = {"Z": 0, "UTC": 0, "GMT": 0}


class _Timestamp:
    def __init__(self, text: str) -> None:
        text = " ".join(text.split())
        clock = _CLOCK.search(text)
        if not clock:
            raise ValueError("a timestamp is not a date with a time of day")
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + (12 if clock["half"] == "PM" else 0)
        second = float((clock["second"] or "0").replace(",", "."))
        self.time_of_day_s = hour * 3600 + int(clock["minute"]) * 60 + second

        after_clock = text[clock.end() :]
        self.offset_s: int | None = None
        self.zone_name: str | None = None
        if zone := _ZONE.search(after_clock):
            sign, hours, minutes, self.zone_name = zone.groups()
            after_clock = after_clock[: zone.start()]
            if sign:
                self.offset_s = int(f"{sign}1") * (int(hours) * 3600 + int(minutes or 0) * 60)
            else:
                self.offset_s = _ZONE_OFFSETS_S.get(zone[4])
        # The Postgres style puts the year after the time of day.
        self.date = (text[: clock.start()] + after_clock).replace(",", "")


def seconds_between(start_text: str, end_text: str) -> float:
    """Raise ValueError, with the cause, unless there is exactly one plausible answer."""
    start, end = _Timestamp(start_text), _Timestamp(end_text)
    clock_s = end.time_of_day_s - start.time_of_day_s
    # Otherwise both are in the session's zone, whatever that is.
    if start.offset_s is not None and end.offset_s is not None:
        clock_s -= end.offset_s - start.offset_s
    elif start.zone_name and end.zone_name and start.zone_name != end.zone_name:
        raise ValueError("the timestamps name different time zones without giving their offsets")

    readings_s = set()
    for date_format in _DATE_FORMATS:
        with suppress(ValueError):
            first, last = (datetime.strptime(stamp.date, date_format) for stamp in (start, end))
            readings_s.add((last - first).total_seconds() + clock_s)
    if not readings_s:
        raise ValueError("the dates are in no known style")
    if sum(reading_s > 0 for reading_s in readings_s) > 1:
        raise ValueError("the dates could have either the day or the month first")
    return round(max(readings_s), 6)
