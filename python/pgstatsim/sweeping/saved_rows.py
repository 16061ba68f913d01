"""Makes a sweep's DataFrame again, from its CSV file or the rows of its JSON."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pgstatsim.errors import InputError
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.sweeping.csv_file import columns_and_records, figure_of
from pgstatsim.sweeping.csv_heading import find_heading
from pgstatsim.sweeping.rows import FIGURE_COLUMNS, WARNING_SEPARATOR, as_frame, axes_among

if TYPE_CHECKING:
    import pandas as pd


def sweep_from_csv(text: str, name: str) -> pd.DataFrame:
    heading = find_heading(text)
    assert heading is not None
    reader = csv.reader(io.StringIO(text[heading.start() :]), delimiter=heading["separator"])
    try:
        return _frame(*columns_and_records(reader), ())
    except (InputError, csv.Error) as error:
        line = text.count("\n", 0, heading.start()) + reader.line_num
        raise InputError.at(name, str(error), line=line) from None


def sweep_from_records(
    records: Sequence[Mapping[str, Any]], warnings: Iterable[str]
) -> pd.DataFrame:
    return _frame(list(records[0]), records, warnings)


def _frame(
    columns: Sequence[str], records: Iterable[Mapping[str, Any]], warnings: Iterable[str]
) -> pd.DataFrame:
    if "tps" not in columns:
        raise InputError("the sweep lacks the column tps")
    axes = axes_among(columns)

    def cell_of(name: str, cell: object) -> object:
        if name in axes:
            return _parameter(axes[name], str(cell))
        # A column of the user's own is kept as text.
        return figure_of(name, cell) if name in FIGURE_COLUMNS else _text(cell)

    rows = ([cell_of(name, record.get(name)) for name in columns] for record in records)
    return as_frame(columns, rows, warnings)


@lru_cache(maxsize=4096)
def _parameter(name: str, text: str) -> object:
    if re.fullmatch(r"\d+,\d+", text):
        text = str(figure_of(name, text))
    (value,) = Scenario(**{name: text}).values()
    return value


def _text(cell: object) -> str:
    return WARNING_SEPARATOR.join(map(str, cell)) if isinstance(cell, list) else str(cell or "")
