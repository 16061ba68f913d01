"""A sweep's rows as CSV, one to a line, each with the format's version."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from pgstatsim.base.arguments import File
from pgstatsim.storage.formats import VERSIONS
from pgstatsim.sweeping.rows import Row, is_missing

VERSION_COLUMN = "format_version"

# A spreadsheet would run a text that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@")


def heading_line(columns: Row) -> bytes:
    return _as_csv([[*columns, VERSION_COLUMN]])


def row_lines(rows: Iterable[Row]) -> bytes:
    return _as_csv([*row, VERSIONS["sweep"]] for row in rows)


def read_rows(output: File) -> Iterator[list[str]]:
    with Path(output).open(encoding="utf-8", newline="") as stream:
        yield from (cells[:-1] for cells in islice(csv.reader(stream), 1, None))


def _as_csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, str):
        text = " ".join(value.split())
        return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return "" if is_missing(value) else value


def text_of_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell
