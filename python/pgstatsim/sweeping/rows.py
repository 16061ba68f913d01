"""A sweep's rows: the swept parameters, the figures from tps on, and three texts."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from pgstatsim import _core
from pgstatsim.predicting.figures import DECLARED, WHOLE_FIGURES
from pgstatsim.predicting.result import column_of

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = Sequence[object]

_MAIN_FIGURES = ("tps", "baseline_tps", "loss_pct", "loss_pct_low", "loss_pct_high")
FIGURE_COLUMNS = (
    *_MAIN_FIGURES,
    *(name for name in DECLARED if name not in (*_MAIN_FIGURES, "cores", "clients")),
)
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
        if isinstance(cell := record.get(name), float):
            record[name] = int(cell)
    warnings = record["warnings"]
    return {**record, "warnings": str(warnings).split(WARNING_SEPARATOR) if warnings else []}


def as_frame(columns: Sequence[str], rows: Iterable[Row], warnings: Iterable[str]) -> pd.DataFrame:
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=list(columns))
    frame.attrs = {"warnings": list(warnings)}
    return frame


def axes_among(columns: Iterable[str]) -> dict[str, str]:
    """The swept parameters, by their columns."""
    parameters = {column_of(one.name): one.name for one in _core.all_parameters()}
    return {column: parameters[column] for column in columns if column in parameters}
