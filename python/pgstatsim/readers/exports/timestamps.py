"""The time between two timestamps, in any DateStyle of PostgreSQL or as a spreadsheet has them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

_MAX_CHARS = 200
_CLOCK = re.compile(r"[T\s]\d{1,2}:\d\d")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)([-/.])\d")
# dateutil takes UTC+02 for two hours west, as POSIX does, but people mean east.
_NAME_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT)(?=[-+]\d)")
_NO_DATE = datetime(1, 1, 1)
_STATED_OFFSET = "stated"
_MOMENT_COLUMN = re.compile(
    r"now|ts|time|date|(?:current_|local|clock_|statement_|transaction_)?timestamp"
    r"|(?:snap|snapshot|sampled?|captured?|collected|collection|recorded|created|taken)"
    r"(?:_(?:id|no|time|ts|at|date|timestamp))?"
)


def find_moment_column(columns: Sequence[str]) -> int | None:
    """The column that says when a row was taken, or of which snapshot it is."""
    return next((at for at, name in enumerate(columns) if _MOMENT_COLUMN.fullmatch(name)), None)


def seconds_between(start_text: str, end_text: str) -> float:
    """Raise ValueError, with the cause, unless there is exactly one plausible answer."""
    if not all(len(text) <= _MAX_CHARS and _CLOCK.search(text) for text in (start_text, end_text)):
        raise ValueError("a timestamp is not a date with a time of day")
    readings_s = set()
    for is_day_first in (False, True):
        start, end = (
            parse_time(text, is_day_first=is_day_first) for text in (start_text, end_text)
        )
        if start and end:
            readings_s.add(_difference(start, end).total_seconds())
    if not readings_s:
        raise ValueError("the dates are in no known style")
    if sum(reading_s > 0 for reading_s in readings_s) > 1:
        raise ValueError("the dates could have either the day or the month first")
    return max(readings_s)


def parse_time(text: str, *, is_day_first: bool) -> datetime | None:
    """None if the text is no date in that order. With points, the day always comes first."""
    from dateutil.parser import parse

    leading = _DAY_OR_MONTH_FIRST.match(text)
    is_day_first = leading is not None and (is_day_first or leading[2] == ".")
    try:
        time = parse(
            _NAME_BEFORE_OFFSET.sub("", text),
            default=_NO_DATE,
            dayfirst=is_day_first,
            tzinfos=_zone,
        )
    except (ValueError, ArithmeticError):
        return None
    # dateutil swaps day and month rather than fail, and fills in a year that is missing.
    is_swapped = leading and int(leading[1]) != (time.day if is_day_first else time.month)
    return None if is_swapped or time.year == _NO_DATE.year else time


def _zone(name: str | None, offset_s: int | None) -> timezone:
    """A name such as IST does not tell its offset, so it is only kept to be compared."""
    return timezone(
        timedelta(seconds=offset_s or 0), (name or "") if offset_s is None else _STATED_OFFSET
    )


def _difference(start: datetime, end: datetime) -> timedelta:
    zones = {start.tzname(), end.tzname()}
    if zones == {_STATED_OFFSET}:
        return end - start
    if len(zones - {""}) > 1:
        raise ValueError("the timestamps name different time zones without giving their offsets")
    # Both are in the session's zone, whatever that is.
    return end.replace(tzinfo=None) - start.replace(tzinfo=None)
