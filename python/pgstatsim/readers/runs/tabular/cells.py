"""What the cells of a table of runs hold."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pgstatsim.readers.tables.cursor import Row

NUMBER = re.compile(r"[-+\u2212]?[.,]?\d[\d.,'\u2019\u00a0\u202f ]*+(?:e[-+]?\d+)?", re.IGNORECASE)
_MISSING = re.compile(
    r"|-|-?nan|#?n/?a|#[a-z/0]+[!?]|<na>|null|none|\\N|[-+]?inf(?:inity)?", re.IGNORECASE
)
MOMENT = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}\b.*|\d\d?:\d\d.*|1\d{9}(?:\d{3}|\.\d+)?")
_SUMMARY = re.compile(
    r"(?:grand )?total|sum|(?:geo)?mean|average|avg|median|std ?dev|stdev|std", re.IGNORECASE
)
WITH_UNIT = re.compile(rf"({NUMBER.pattern})\s*(tps|s|secs?|seconds|ms|[uµμ]s)", re.IGNORECASE)
_GROUPED_BY_SPACES = re.compile(r"\d{1,3}(?: \d{3})+[.,]\d+|\d{1,2} \d{3}")
_ONE_NUMBER_WITH_COMMAS = re.compile(
    r"[-+]?(?:[\d.]*,\d+(?:[eE][-+]?\d+)?|\d{1,3}(?:,\d{3})+\.\d+)"
)
_REMARKED = re.compile(r"(.{1,40}?) *(?:\([-+±~]? ?[\d.,]+ ?[%x]?\)|(?:±|\+/?-) ?[\d.,]+%?)")
_SPACE_BEFORE_UNIT = re.compile(r"(?<=\d) (?=(?:tps|s|ms|[uµμ]s)\b)")
_ROUND_DIGITS = re.compile(r"\d|[127]5|125")


@dataclass(frozen=True)
class Cells:
    """Every row has a cell for each heading."""

    headings: list[str]
    rows: list[Row]
    #: The user's choice of the result.
    column: str | None
    #: The lines of text above it, the nearest first.
    titles: tuple[str, ...] = ()


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell) or WITH_UNIT.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_blank(cell: str) -> bool:
    """For a cell that may hold a setting, of which "none" is one."""
    return is_missing(cell) and cell != "none"


def without_remark(cell: str) -> str:
    """A figure without the change or the deviation after it, as in "26100 (+4.3%)"."""
    remarked = _REMARKED.fullmatch(cell) if cell[:1].isdigit() else None
    return remarked[1] if remarked and is_number(remarked[1]) else cell


def is_summary(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(cell.strip("*: ")))


def is_amount(cell: str) -> bool:
    """A number, perhaps with a unit such as % or GB."""
    found = NUMBER.match(cell)
    return found is not None and bool(re.fullmatch(r"%|[^\W\d][\w/]{0,5}|", cell[found.end() :]))


def look_chosen(amounts: Iterable[str]) -> bool:
    """People choose round numbers and powers of two, and measurements seldom give only such."""
    for amount in amounts:
        digits = re.sub(r"\D", "", amount)[:20]
        whole = int(digits or 0) if amount.isdigit() else 0
        is_binary = whole > 0 and whole // (whole & -whole) in (1, 3)
        if not (is_binary or _ROUND_DIGITS.fullmatch(digits.strip("0") or "0")):
            return False
    return True


def split_numbers(line: str) -> list[str]:
    """The cells of a line of a list."""
    if is_missing(line):
        return [line]
    line = line.partition("#")[0].strip(' \t|[],;"')
    has_unit = line[-1:].isalpha() and is_number(line) and len(line.split()) == 2
    if (
        has_unit
        or _GROUPED_BY_SPACES.fullmatch(line)
        or (_ONE_NUMBER_WITH_COMMAS.fullmatch(line) and not re.match(r"\d*\.(?!\d{3}[.,])", line))
    ):
        return [line]
    line = _SPACE_BEFORE_UNIT.sub("", line)
    cells = re.split(r",?[ \t;|]+" if re.search(r"[ \t;|]", line) else ",", line)
    return [cell.strip('"') for cell in cells if cell]
