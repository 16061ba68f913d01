"""A plain list of numbers: one to a line, or all on one, perhaps under a heading."""

from __future__ import annotations

import re
from dataclasses import replace

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.headings import under_headings
from pgstatsim.readers.runs.run import Runs
from pgstatsim.readers.runs.tabular.cells import Cells, is_missing, is_number, split_numbers
from pgstatsim.readers.runs.tabular.lines import content_lines
from pgstatsim.readers.runs.tabular.run_columns import names_a_measure
from pgstatsim.readers.runs.tabular.run_rows import runs_from_rows
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row

_MAX_LINES_OF_TEXT = 5
_MAX_HEADING_WORDS = 3


def read_number_list(text: str, name: str) -> Runs | None:
    """The numbers of `text`, or None if it is not a list of them."""
    lines = [
        (number, cells)
        for number, line in content_lines(text)
        if (cells := split_numbers(line)) and not psql.follows_a_result(line)
    ]
    rows = [row for row in lines if all(is_number(cell) or is_missing(cell) for cell in row[1])]
    numeric_lines = {number for number, _ in rows}
    texts = [row for row in lines if row[0] not in numeric_lines]
    if not rows or len(texts) > min(_MAX_LINES_OF_TEXT, len(rows) + 1):
        return None
    above = [cells for number, cells in texts if number < rows[0][0]]
    heading = column_name(" ".join(above[-1])) if above else ""
    if len(rows) > 1 and any(len(cells) > 1 for _, cells in rows):
        if above:
            return None
        raise InputError.at(
            name,
            "its rows have several numbers but no heading; add one, such as clients,tps",
            line=next(number for number, cells in rows if len(cells) > 1),
        )
    if above and len(rows[0][1]) > 1 and (len(above[-1]) > 1 or "," in above[-1][0]):
        return None
    if len(rows) == 1 < len(rows[0][1]) and any(
        len(cells) == len(rows[0][1]) + 1 and all(map(is_number, cells[1:])) for _, cells in texts
    ):
        raise InputError.at(
            name,
            "its table has numbers as headings; turn it, so that those are a column",
            line=rows[0][0],
        )
    _refuse_stray_text(texts, rows, name)
    _refuse_two_columns(rows, name)
    is_heading = names_a_measure(heading) and heading.count("_") < _MAX_HEADING_WORDS
    heading = heading if is_heading else "value"
    items = [(number, [cell]) for number, row in rows for cell in row]
    runs = runs_from_rows(
        Cells([heading], items, heading, tuple(" ".join(cells) for cells in above[-1:])),
        name,
        kind="numbers",
    )
    if "#" in text:
        runs = replace(runs, runs=under_headings(runs.runs, text, [line for line, _ in items]))
    passed_over = [
        f"{name}, line {number}: this line is not a number, and was passed over"
        for number, cells in texts
        if number > rows[-1][0] or any(map(is_number, cells))
    ]
    return replace(runs, warnings=(*runs.warnings, *passed_over))


def _refuse_two_columns(rows: list[Row], name: str) -> None:
    """Run numbers or client counts before whole results look like decimal commas."""
    pairs = [re.fullmatch(r"(\d{1,4}),\d{3,}", cells[0]) for _, cells in rows]
    firsts = [int(pair[1]) for pair in pairs if pair]
    if (
        len(firsts) == len(rows) > 1
        and firsts == sorted(firsts)
        and firsts[-1] >= max(2 * firsts[0], 1)
    ):
        raise InputError.at(
            name,
            "its commas could mark decimals or columns, as it has no heading; "
            "add one, such as run,tps, or use decimal points",
            line=rows[0][0],
        )


def _refuse_stray_text(texts: list[Row], rows: list[Row], name: str) -> None:
    headings = [
        number
        for number, cells in texts
        if number < rows[0][0] and len(cells) == 1 and names_a_measure(column_name(cells[0]))
    ]
    start = headings[-1] if headings else rows[0][0]
    for number, cells in texts:
        is_mistyped = len(cells) <= 2 and cells[0][:1].isdigit() and number >= rows[0][0] - 1
        if is_mistyped or start < number < rows[-1][0]:
            raise InputError.at(
                name,
                "this line of the list is not a number; correct it, or start it with #",
                line=number,
            )
