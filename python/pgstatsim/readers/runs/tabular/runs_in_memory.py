"""Runs from a sequence, an array, a Series or a DataFrame, without importing their libraries."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import Runs
from pgstatsim.readers.runs.tabular.cells import Cells
from pgstatsim.readers.runs.tabular.run_columns import names_a_measure
from pgstatsim.readers.runs.tabular.run_rows import runs_from_rows
from pgstatsim.readers.tables.columns import column_name


def read_frame(frame: Any, name: str, column: str | None) -> Runs:
    """Read a DataFrame or a mapping of columns. A run's `line` is its row, counted from 1."""
    if any(getattr(getattr(frame, "index", None), "names", ())):
        frame = frame.reset_index(allow_duplicates=True)
    keys = list(frame if isinstance(frame, Mapping) else frame.columns)
    try:
        table = list(zip(*(frame[key] for key in keys), strict=True))
    except (TypeError, ValueError):
        raise InputError.at(name, "its columns are not sequences of one length") from None
    if not table or len(set(keys)) < len(keys):
        raise InputError.at(name, "it needs at least one row, and columns of distinct names")
    rows = [(row, list(map(_to_cell, cells))) for row, cells in enumerate(table, 1)]
    return runs_from_rows(Cells(list(map(str, keys)), rows, column), name, kind="table")


def read_values(values: Iterable[Any], name: str, heading: str) -> Runs:
    """Read numbers. `heading` is the name of a Series, which may say what they measure."""
    rows = [(item, [str(_to_float(value, name, item))]) for item, value in enumerate(values, 1)]
    if not rows:
        raise InputError.at(name, "it is empty; give at least one result")
    heading = heading if names_a_measure(column_name(heading)) else "value"
    runs = runs_from_rows(Cells([heading], rows, heading), name, kind="numbers")
    warnings = tuple(warning.replace(", line ", ", item ") for warning in runs.warnings)
    return replace(runs, warnings=warnings)


def _to_cell(value: object) -> str:
    # pandas turns whole numbers into floats in a column that has a gap.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def _to_float(value: Any, name: str, item: int) -> float:
    if value is None or str(value) == "<NA>":
        return math.nan
    try:
        is_scalar = not isinstance(value, bool | str | bytes) and not getattr(value, "ndim", 0)
        if is_scalar and not float(value) < 0:
            return abs(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError.at(
        name, f"item {item} is not a number above zero; give one number for each run"
    )
