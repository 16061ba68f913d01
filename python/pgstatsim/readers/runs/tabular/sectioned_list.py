"""Lists of numbers in one file, each under a heading or after a name."""

from __future__ import annotations

import re
from dataclasses import replace

from pgstatsim.readers.runs.headings import heading_of, headings_in_force
from pgstatsim.readers.runs.run import Runs, with_headings_as_traits
from pgstatsim.readers.runs.tabular.cells import Cells, is_number, is_summary, split_numbers
from pgstatsim.readers.runs.tabular.lines import content_lines
from pgstatsim.readers.runs.tabular.metric_rows import are_metrics, refuse_metric_rows
from pgstatsim.readers.runs.tabular.run_columns import kind_of_metric, measure_named
from pgstatsim.readers.runs.tabular.run_rows import runs_from_rows
from pgstatsim.readers.runs.tabular.titles import with_stated_measure
from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row

_NAMED = re.compile(
    r"[|\s*-]*+(.{1,120}?)(?:[:=|,;\t]| (?=\d+[.,]\d+ \d))[\s*]*+(\[?\d[\d.,;| \t\]a-zµ]*+)"
)
_MOST_NAMED_CHARS = 4000
_MISTYPED = re.compile(r"\d\S*")
_MOST_SECTIONS = 10_000


def read_sectioned_list(text: str, name: str) -> Runs | None:
    """The numbers of `text`, or None unless they stand under at least two different headings."""
    sections = _Sections()
    lines = [
        (number, line) for number, line in content_lines(text) if not psql.follows_a_result(line)
    ]
    for (number, line), (_, below) in zip(lines, [*lines[1:], (0, "")], strict=False):
        if not sections.add(number, line, below):
            return None
    paths = headings_in_force(sections.found)
    if len(set(paths)) < 2 or not sections.found[0]:
        return None
    if (
        are_metrics({path[-1] for path in paths})
        or kind_of_metric(column_name(paths[0][-1])) == "clients"
    ):
        raise refuse_metric_rows(name, sections.rows[0][0])
    measures = {measure_named(column_name(path[-1]), 0) for path in set(paths)}
    heading = paths[0][-1] if len(measures) == 1 and measures.pop().field != "value" else "value"
    runs = runs_from_rows(Cells([heading], sections.rows, heading), name, kind="numbers")
    headed = (
        with_stated_measure(replace(run, headings=path), "", reversed(sections.found[0][:-1]))
        for run, path in zip(runs.runs, paths, strict=True)
    )
    summaries = (
        f"{name}, line {line}: this line is a summary, so it is left out"
        for line in sections.summaries
    )
    return replace(
        runs,
        runs=tuple(map(with_headings_as_traits, headed)),
        warnings=(*runs.warnings, *summaries),
    )


class _Sections:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        #: For each row, the headings since the row before.
        self.found: list[list[str]] = []
        self.summaries: list[int] = []
        self._waiting: list[str] = []
        self._headings = 0

    def add(self, number: int, line: str, below: str) -> bool:
        """Returns whether the line can belong to such a list."""
        if numbers := _numbers_of(line):
            # Rows of several numbers are a table's.
            is_table = len(numbers) > 1 and bool(_numbers_of(below))
            self._add_numbers(number, numbers)
            return not is_table and bool(self.found[0])
        named = _NAMED.fullmatch(line) if len(line) <= _MOST_NAMED_CHARS else None
        if named and is_summary(named[1]):
            self.summaries.append(number)
            return True
        numbers = _numbers_of(named[2]) if named else []
        # Above bare numbers, "max: 5000" is their heading.
        if named and numbers and not _numbers_of(below):
            self._add_heading(named[1])
            self._add_numbers(number, numbers)
        elif len(numbers) > 1 or _MISTYPED.fullmatch(line):
            return False
        else:
            self._add_heading(line)
        return self._headings <= _MOST_SECTIONS

    def _add_heading(self, line: str) -> None:
        self._headings += 1
        self._waiting += filter(None, [heading_of(line)])

    def _add_numbers(self, line_number: int, numbers: list[str]) -> None:
        for number in numbers:
            self.rows.append((line_number, [number]))
            self.found.append(self._waiting)
            self._waiting = []


def _numbers_of(line: str) -> list[str]:
    cells = split_numbers(re.sub(r"^[-*] +", "", line))
    return cells if line and all(map(is_number, cells)) else []
