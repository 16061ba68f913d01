"""The runs of the tables in a text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.headings import under_headings
from pgstatsim.readers.runs.run import Run, Runs, with_headings_as_traits
from pgstatsim.readers.runs.tabular.cells import Cells
from pgstatsim.readers.runs.tabular.lines import content_lines
from pgstatsim.readers.runs.tabular.metric_rows import are_metrics
from pgstatsim.readers.runs.tabular.run_rows import runs_from_rows
from pgstatsim.readers.runs.tabular.table_search import FoundTable, find_tables
from pgstatsim.readers.runs.tabular.titles import names_another_result
from pgstatsim.readers.tables.cursor import Row

_TALL_GRID_HEADING = re.compile(r"^ *+\|.*\n *+\|.*\n *+\+==", re.MULTILINE)


def read_run_table(text: str, name: str, column: str | None) -> Runs | None:
    """The runs of the tables in `text`, or None if there is none."""
    if grid := _TALL_GRID_HEADING.search(text):
        raise InputError.at(
            name,
            "the heading of this reStructuredText grid has several lines; put it on one",
            line=text.count("\n", 0, grid.start()) + 1,
        )
    lines = content_lines(text)
    tables = find_tables(lines, name, column)
    if not tables:
        if len(lines) == 1 and re.fullmatch(r"(?:\w+[,;\t])*tps(?:[,;\t]\w+)*", lines[0][1]):
            raise InputError.at(name, "it has a heading but no runs; check what wrote it")
        return None
    parts, warnings = _read_each_kind(tables, name, column)
    runs = sorted((run for part in parts for run in part.runs), key=lambda run: run.line or 0)
    return Runs(
        name=name,
        kind="table",
        runs=_under_titles(runs, text, tables, parts),
        warnings=(*(warning for part in parts for warning in part.warnings), *warnings),
        ambiguity=parts[0].ambiguity,
    )


def _read_each_kind(
    tables: Sequence[FoundTable], name: str, column: str | None
) -> tuple[list[Runs], list[str]]:
    """Tables with the same headings are read as one. Also returns warnings about those left out."""
    kinds: dict[object, list[FoundTable]] = {}
    left_out = []
    for table in tables:
        is_turned = are_metrics({cells[0] for _, cells in table.rows})
        if kinds and not table.is_named and any(map(names_another_result, table.titles[:1])):
            left_out.append(
                f"{name}, line {table.line}: this table is not read, because its title says that "
                "it holds sizes or shares, not TPS or times"
            )
            continue
        # Only their titles may tell what two tables of bare numbers measure.
        titles = () if table.is_named else table.titles
        kinds.setdefault(table.line if is_turned else (*table.headings, titles), []).append(table)
    first, *others = kinds.values()
    parts, warnings = [_read_alike(first, name, column)], left_out
    for alike in others:
        try:
            part = _read_alike(alike, name, column)
        except InputError as error:
            warnings.append(f"the table in line {alike[0].line} is not read ({error})")
            continue
        has_measure = alike[0].is_named or alike[0].headings == first[0].headings
        has_measure |= all(run.value is None for run in part.runs)
        # Times beside a table of TPS are those of something else, such as wait events.
        has_measure &= not (
            parts[0].runs[0].tps and part.runs[0].seconds and not part.runs[0].clients
        )
        if has_measure and bool(part.ambiguity) == bool(parts[0].ambiguity):
            parts.append(part)
        else:
            warnings.append(
                f"{name}, line {alike[0].line}: this table is not read, because it is not clear "
                "that it holds the same results; if it holds runs, save it in a file of its own"
            )
    return parts, warnings


def _read_alike(tables: Sequence[FoundTable], name: str, column: str | None) -> Runs:
    rows = [row for table in tables for row in table.rows]
    runs = runs_from_rows(
        Cells(tables[0].headings, rows, column, tables[0].titles), name, kind="table"
    )
    if tables[0].separator == ";" and _points_may_group_thousands(rows):
        warning = (
            f'{name}: "." is read as the decimal mark, though it could mark thousands here; '
            "if it does, save the numbers without it"
        )
        return replace(runs, warnings=(*runs.warnings, warning))
    return runs


def _points_may_group_thousands(rows: Sequence[Row]) -> bool:
    marked = [cell for _, cells in rows for cell in cells if re.fullmatch(r"[\d.]*[.,]\d+", cell)]
    return bool(marked) and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell) for cell in marked)


def _under_titles(
    runs: Sequence[Run], text: str, tables: Sequence[FoundTable], parts: Sequence[Runs]
) -> tuple[Run, ...]:
    interruption = next((table.interruption for table in tables if table.interruption), None)
    is_one_table = len(tables) == 1 and not interruption
    if is_one_table and "#" not in text:
        return tuple(runs)
    lines = text.split("\n")
    for table in tables:
        for number in (table.line, *(line for line, _ in table.rows)):
            lines[number - 1] = ""
    titled = under_headings(runs, "\n".join(lines), [run.line or 0 for run in runs])
    if is_one_table:
        return titled
    if interruption and not (any(titled[0].headings) and titled[0].headings != titled[-1].headings):
        raise InputError.at(
            runs[0].file,
            "text interrupts the table here; give each part a title, or start the line with #",
            line=interruption,
        )
    kinds = {tuple(table.headings) for table in tables}
    if len(kinds) > 1 < len(parts) and len({run.headings for run in titled}) == 1:
        numbers = {run.line: at for at, part in enumerate(parts, 1) for run in part.runs}
        titled = tuple(replace(run, headings=(f"table {numbers[run.line]}",)) for run in runs)
    if len({one.headings for one in titled}) == 1 or titled == tuple(runs):
        return titled
    return tuple(map(with_headings_as_traits, titled))
