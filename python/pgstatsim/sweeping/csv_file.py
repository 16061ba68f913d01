"""A sweep's rows as CSV, one to a line, each with the format's version."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError
from pgstatsim.storage.formats import VERSIONS, check_version
from pgstatsim.sweeping.rows import Row, is_missing

VERSION_COLUMN = "format_version"

# A spreadsheet would run a text that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@")


def heading_line(columns: Row) -> bytes:
    return _as_csv([[*columns, VERSION_COLUMN]])


def row_lines(rows: Iterable[Row]) -> bytes:
    return _as_csv([*row, VERSIONS["sweep"]] for row in rows)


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
    record = {name: _text_of_cell(cell.strip()) for name, cell in zip(names, cells, strict=False)}
    version = figure_of(VERSION_COLUMN, record.get(VERSION_COLUMN))
    check_version("sweep", int(version) if version.is_integer() else record.get(VERSION_COLUMN))
    return record


def _as_csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, str):
        text = " ".join(value.split())
        return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return "" if is_missing(value) else value


def _text_of_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell
