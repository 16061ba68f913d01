"""A sweep's rows as CSV, one to a line, each with the format's version."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError
from pgstatsim.storage.csv_text import as_csv_text, text_of_cell
from pgstatsim.storage.formats import VERSION_COLUMN, VERSIONS, check_version
from pgstatsim.sweeping.rows import Row


def heading_line(columns: Row) -> bytes:
    return as_csv_text([[*columns, VERSION_COLUMN]]).encode()


def row_lines(rows: Iterable[Row]) -> bytes:
    return as_csv_text([*row, VERSIONS["sweep"]] for row in rows).encode()


def read_records(output: File) -> Iterator[dict[str, str]]:
    """Stream the rows of a file that a sweep has just written."""
    with Path(output).open(encoding="utf-8", newline="") as stream:
        yield from columns_and_records(csv.reader(stream))[1]


def columns_and_records(rows: Iterator[list[str]]) -> tuple[list[str], Iterator[dict[str, str]]]:
    """From rows of cells under a heading, which a spreadsheet may have saved again."""
    names = [cell.strip().lower() for cell in next(rows)]
    records = (_record(names, cells) for cells in rows if any(map(str.strip, cells)))
    return [name for name in names if name and name != VERSION_COLUMN], records


def figure_of(name: str, cell: object) -> float:
    if cell is None or cell == "":
        return math.nan
    text = str(cell)
    # A spreadsheet may write decimal commas, which 1,234 cannot be told from.
    if "," in text and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{name} is {text}, whose comma may mark thousands; save it with points")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.inf
    if math.isinf(number):
        raise InputError(f"{name} must be a plain number, not {text!r:.40}")
    return number


def _record(names: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    if len(cells) < len(names) - names.count("") or any(cells[len(names) :]):
        raise InputError(f"the row has {len(cells)} cells, and the heading {len(names)}")
    record = {name: text_of_cell(cell.strip()) for name, cell in zip(names, cells, strict=False)}
    version = figure_of(VERSION_COLUMN, record.get(VERSION_COLUMN))
    check_version("sweep", int(version) if version.is_integer() else record.get(VERSION_COLUMN))
    return record
