"""Rows as CSV, one to a line, in which every text stays text."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Iterable, Sequence

# A spreadsheet would run a text that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def text_of_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        text = " ".join(value.split())
        return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return "" if isinstance(value, float) and math.isnan(value) else value
