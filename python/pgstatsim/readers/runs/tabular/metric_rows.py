"""Tables that have a row for each metric, and a column for each run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import SIDE_TRAIT
from pgstatsim.readers.runs.tabular.cells import Cells, is_number
from pgstatsim.readers.runs.tabular.run_columns import (
    is_repetition,
    is_side,
    kind_of_metric,
    names_a_measure,
)
from pgstatsim.readers.tables.columns import column_name, find_column

_MOST_METRICS = 200


def are_metrics(names: Iterable[str]) -> bool:
    """Whether they name a result and something else, such as TPS and clients."""
    kinds = {kind_of_metric(column_name(name[:200])) for name in names} - {None}
    return len(kinds) > 1 and not kinds.isdisjoint(("tps", "latency_ms", "seconds"))


def refuse_metric_rows(name: str, line: int) -> InputError:
    return InputError.at(
        name,
        "it has its metrics as rows, in a layout that is not read; save it with a column for each "
        "metric and a row for each run",
        line=line,
    )


def with_a_row_a_run(table: Cells, name: str) -> Cells:
    """Turn the table over if its metrics are rows."""
    names = [column_name(heading) for heading in table.headings]
    if any(map(names_a_measure, filter(lambda one: not is_repetition(one), names))):
        return table
    columns = range(len(names))
    index = next((at for at in columns if are_metrics({row[at] for _, row in table.rows})), None)
    if index is None:
        return table
    metrics = [cells[index] for _, cells in table.rows]
    if index > 0 or len(set(metrics)) < len(metrics) or len(metrics) > _MOST_METRICS:
        raise refuse_metric_rows(name, table.rows[0][0])
    if (unit := find_column(names, ("unit", "units"))) is not None:
        metrics = [f"{cells[0]} {cells[unit]}" for _, cells in table.rows]
    line, results = next(row for row in table.rows if names_a_measure(column_name(row[1][0])))
    asked = table.column and find_column(names, [column_name(table.column)])
    runs = [asked] if isinstance(asked, int) and asked else _run_columns(table.headings, results)
    if not runs:
        raise refuse_metric_rows(name, line)
    is_named = len(runs) > 1 and not all(is_repetition(names[at]) for at in runs)
    return Cells(
        [SIDE_TRAIT, *metrics],
        [
            (line, [table.headings[at] if is_named else "", *(row[at] for _, row in table.rows)])
            for at in runs
        ],
        None if asked else table.column,
        table.titles,
    )


def _run_columns(headings: Sequence[str], results: Sequence[str]) -> list[int]:
    return [
        at for at in range(1, len(headings)) if is_side(headings[at]) and is_number(results[at])
    ]
