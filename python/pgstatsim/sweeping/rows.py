"""A sweep's rows: the swept parameters, the figures from tps on, and three texts."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, TypeAlias

from pgstatsim import _core
from pgstatsim.predicting.result import FIGURES, WHOLE_FIGURES

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = Sequence[object]

_MAIN_FIGURES = ("tps", "baseline_tps", "loss_pct", "loss_pct_low", "loss_pct_high")
FIGURE_COLUMNS = (*_MAIN_FIGURES, *(name for name in FIGURES if name not in _MAIN_FIGURES))
TEXT_COLUMNS = ("evidence", "warnings", "error")
WARNING_SEPARATOR = " | "


def is_missing(cell: object) -> bool:
    return isinstance(cell, float) and math.isnan(cell)


def as_record(columns: Sequence[str], row: Row) -> dict[str, object]:
    """With the types of a prediction's JSON."""
    record = {
        name: None if is_missing(cell) or cell == "" else cell
        for name, cell in zip(columns, row, strict=True)
    }
    for name in WHOLE_FIGURES:
        if isinstance(cell := record[name], float):
            record[name] = int(cell)
    warnings = record["warnings"]
    return {**record, "warnings": str(warnings).split(WARNING_SEPARATOR) if warnings else []}


def as_frame(columns: Sequence[str], rows: Iterable[Row], warnings: Iterable[str]) -> pd.DataFrame:
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=list(columns))
    frame.attrs = {"warnings": list(warnings)}
    return frame


def axes_among(columns: Sequence[str]) -> list[str]:
    """A few names are parameters and figures too. They were swept if among the first columns."""
    parameters = {parameter.name for parameter in _core.all_parameters()}
    first = set(takewhile(parameters.__contains__, columns))
    return [name for name in columns if name in first | (parameters - set(FIGURE_COLUMNS))]
