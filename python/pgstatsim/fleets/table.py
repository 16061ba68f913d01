"""A fleet as a table, with a row for each server, or for each server and time."""

from __future__ import annotations

import math
import os
from array import array
from pathlib import Path
from typing import TYPE_CHECKING

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.fleets import members
from pgstatsim.fleets.members import Member, too_many
from pgstatsim.fleets.table_columns import Column, find_parameters
from pgstatsim.readers.tables.columns import find_column
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import TextFile, open_text, open_text_or_standard_input

if TYPE_CHECKING:
    from pgstatsim.fleets.times import Times

# A title, the heading and a footer are no rows.
_MOST_OTHER_LINES = 1000
_NAMES_OF_TIME = ("timestamp", "datetime", "ts", "hour")
# What a spreadsheet calls the row below its table.
_NAMES_OF_SUMS = ("Total", "TOTAL", "Grand Total", "Grand total", "Sum", "Average", "Mean")


def read_table(source: str | TextFile) -> tuple[list[Member], list[str]]:
    """Also returns warnings."""
    if isinstance(source, str) and os.path.isfile(source):  # noqa: PTH113
        _refuse_endless(source)
    with open_text_or_standard_input(source) as text:
        table = Table(
            text,
            "server",
            missing="no heading names a server column; give a table with that, and a column for "
            "each parameter",
            keeps_broken_rows=True,
        )
        rows = _Rows(
            text.name, _with_time_named(table.columns), points_may_group=table.has_semicolons
        )
        for line, cells in table:
            rows.add(line, cells)
    if not rows.lines:
        raise InputError.at(text.name, "the table has no rows; add one for each server")
    found = rows.with_histories(rows.times) if rows.times else rows.one_each()
    for member in found:
        member.folder = Path(text.name).parent
    return found, [*table.warnings, *rows.warnings]


def _with_time_named(headings: list[str]) -> list[str]:
    other = None if "time" in headings else find_column(headings, _NAMES_OF_TIME)
    return ["time" if at == other else heading for at, heading in enumerate(headings)]


def _at_least(name: str, value: float) -> float:
    """An idle server has the least load and CPU that a scenario can have."""
    is_idle = value == 0 and name in ("rate", "observed_cpu_pct")
    return _core.find_parameter(name).min if is_idle else value


def _refuse_endless(name: str) -> None:
    """Counting the lines is far quicker than reading them as rows."""
    lines = 0
    with open_text(name) as text:
        for piece in text.pieces():
            lines += piece.count("\n")
            if lines > members.MAX_ROWS + _MOST_OTHER_LINES:
                raise too_many(name, "rows", members.MAX_ROWS)


class _Rows:
    def __init__(self, name: str, headings: list[str], *, points_may_group: bool) -> None:
        self.lines = array("q")
        self.times: Times | None = None
        self._name = name
        self._points_may_group = points_may_group
        self._width = max(index for index, heading in enumerate(headings, 1) if heading)
        self._all_columns = len(headings)
        self._server_index = headings.index("server")
        self._time_index = headings.index("time") if "time" in headings else 0
        if "time" in headings:
            # It needs NumPy, which a table without times is read sooner without.
            from pgstatsim.fleets.times import Times

            self.times = Times()
        declared, self.warnings = find_parameters(headings, name)
        marks: set[str] = set()
        self._columns = {
            index: Column(name, parameter, marks, is_history=self.times is not None)
            for index, parameter in declared.items()
        }
        self._numbers_of_names: dict[str, int] = {}
        self._servers = array("q")
        self._times_s = array("d")
        #: By row, but only a server's first, since a whole history may be bad.
        self._errors: dict[int, str] = {}
        self._is_bad = bytearray()
        self._servers_with_errors: set[int] = set()

    def add(self, line: int, cells: list[str]) -> None:
        is_broken = len(cells) < self._width or any(cells[self._all_columns :])
        fields = len(cells)
        cells = [cell.strip() for cell in cells] + [""] * (self._width - fields)
        name = cells[self._server_index]
        if name in _NAMES_OF_SUMS:
            problem = f"the row {name} is left out as a summary; if it is a server, rename it"
            self.warnings.append(str(InputError.at(self._name, problem, line=line)))
            return
        self._servers.append(self._numbers_of_names.setdefault(name, len(self._numbers_of_names)))
        self.lines.append(line)
        self._is_bad.append(False)
        if len(self._numbers_of_names) > members.MAX_SERVERS:
            raise too_many(self._name, "servers", members.MAX_SERVERS)
        if len(self.lines) > members.MAX_ROWS:
            raise too_many(self._name, "rows", members.MAX_ROWS)
        if is_broken:
            self._fail(f"the row has {fields} fields where the table has {self._width}")
        if not name:
            self._fail("the row names no server")
        if self.times:
            self._times_s.append(self.times.read(cells[self._time_index]))
        for index, column in self._columns.items():
            try:
                column.add(cells[index], line)
            except InputError as error:
                self._note(str(error))

    def _fail(self, problem: str) -> None:
        self._note(str(InputError.at(self._name, problem, line=self.lines[-1])))

    def _note(self, error: str) -> None:
        self._is_bad[-1] = True
        if not self.times or self._servers[-1] not in self._servers_with_errors:
            self._errors.setdefault(len(self.lines) - 1, error)
            self._servers_with_errors.add(self._servers[-1])

    def _values_of(self, column: Column) -> array[float]:
        return column.finish(points_may_group=self._points_may_group)

    def one_each(self) -> list[Member]:
        if len(self.lines) > members.MAX_SERVERS:
            raise InputError.at(
                self._name,
                f"it has over {members.MAX_SERVERS:,} rows but no column of times; "
                'if it is a history, name that column "time"',
            )
        names = list(self._numbers_of_names)
        columns = [
            (one.name, self._values_of(one), list(one.words or ()))
            for one in self._columns.values()
        ]
        first_lines: dict[int, int] = {}
        found: list[Member] = []
        for row, (server, line) in enumerate(zip(self._servers, self.lines, strict=True)):
            error = self._errors.get(row)
            if first_lines.setdefault(server, line) != line and not error:
                problem = f"line {first_lines[server]} has this server too; "
                problem += "keep one, or add a column named time"
                error = str(InputError.at(self._name, problem, line=line))
                next(one for one in found if one.name == names[server]).lost_rows = error
            parameters = {
                name: words[int(values[row])] if words else _at_least(name, values[row])
                for name, values, words in columns
                if not math.isnan(values[row])
            }
            place = str(InputError.at(self._name, "", line=line))
            found.append(Member(names[server], parameters, place=place, error=error))
        return found

    def with_histories(self, times: Times) -> list[Member]:
        import numpy as np

        from pgstatsim.fleets.history import by_hour

        times_s = np.frombuffer(self._times_s)
        waiting = times_s < 0
        times_s[waiting] = np.array(times.of_waiting())[(-1 - times_s[waiting]).astype(int)]
        values = {one.name: np.frombuffer(self._values_of(one)) for one in self._columns.values()}
        words = {
            one.name: list(one.words) for one in self._columns.values() if one.words is not None
        }
        problems = {"the time is not a date with an hour": np.isnan(times_s)}
        for one in self._columns.values():
            if one.words is None:
                wrong = (values[one.name] < one.least) | (values[one.name] > one.most)
                problems[f"{one.name} must be from {one.least:,.10g} to {one.most:,.10g}"] = wrong
        is_bad = np.logical_or.reduce([np.frombuffer(self._is_bad, dtype=bool), *problems.values()])
        servers = np.frombuffer(self._servers, dtype=np.int64)
        order = np.argsort(servers, kind="stable")
        found = []
        rows_by_server = np.split(order, np.flatnonzero(np.diff(servers[order])) + 1)
        for name, rows in zip(self._numbers_of_names, rows_by_server, strict=True):
            member = Member(name)
            good, bad = rows[~is_bad[rows]], rows[is_bad[rows]]
            if len(bad):
                problem = next((text for text, where in problems.items() if where[bad[0]]), "")
                error = InputError.at(self._name, problem, line=self.lines[bad[0]])
                member.lost_rows = self._errors.get(int(bad[0]), str(error))
                member.warnings.append(
                    f"{len(bad):,} of its rows cannot be used (the first is {member.lost_rows})"
                )
            if len(good):
                own = {parameter: column[good] for parameter, column in values.items()}
                member.history = by_hour(times_s[good], own, words, is_utc=times.is_utc)
                if member.history.lacks_some_deallocs():
                    member.lost_rows = member.lost_rows or "some hours lack their deallocs"
            else:
                member.error, member.warnings = member.lost_rows, []
            found.append(member)
        return found
