"""The columns of a fleet's table, each of which is a parameter."""

from __future__ import annotations

import difflib
import math
from array import array
from collections.abc import Sequence

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.readers.tables.numbers import NumberColumn
from pgstatsim.scenarios.scenario import Scenario

_EMPTY = frozenset(("", "-", "nan", "null", "none", "n/a", "na", "#n/a", "\\n"))
# An idle server has less of these than a scenario may.
_MAY_BE_ZERO = ("rate", "observed_cpu_pct", "clients", "observed_entries")
_LEAST_LIKENESS_OF_A_SLIP = 0.8


class Column:
    """A number for each row: NaN where it is empty, and for a word its position in `words`."""

    def __init__(
        self,
        file_name: str,
        declared: _core.Parameter,
        decimal_marks: set[str],
        *,
        is_history: bool,
    ) -> None:
        self.name = declared.name
        self.words: dict[str, int] | None = None
        self._file_name = file_name
        self._values = array("d")
        self._is_empty = bytearray()
        self._numbers = None
        if declared.kind in ("integer", "number"):
            is_whole = declared.kind == "integer" and not is_history
            self._numbers = NumberColumn(file_name, self.name, decimal_marks, is_whole=is_whole)
        else:
            self.words = {}
        self.least = 0 if is_history and self.name in _MAY_BE_ZERO else declared.min
        self.most = declared.max

    def add(self, cell: str, line: int) -> None:
        """A bad cell counts as empty, and raises InputError."""
        self._is_empty.append(True)
        # A word may be "none", as the value of track is.
        is_empty = cell.lower() in _EMPTY if self._numbers else cell in ("", "-")
        if self.words is not None:
            self._values.append(math.nan)
            if not is_empty:
                self._values[-1] = self._position_of(self.words, cell, line)
        elif self._numbers:
            try:
                number = cell.removesuffix("%") if self.name.endswith("_pct") else cell
                self._numbers.append("0" if is_empty else number, line)
            except InputError as error:
                self._numbers.append("0", line)
                raise InputError(str(error).partition("; ")[0]) from None
        self._is_empty[-1] = is_empty

    def finish(self, *, points_may_group: bool) -> array[float]:
        if self._numbers is None:
            return self._values
        values = self._numbers.finish(points_may_group=points_may_group)
        row = -1
        while (row := self._is_empty.find(1, row + 1)) >= 0:
            values[row] = math.nan
        return values

    def _position_of(self, words: dict[str, int], cell: str, line: int) -> int:
        if cell not in words:
            try:
                Scenario(**{self.name: cell})
            except InputError as error:
                raise InputError.at(self._file_name, str(error), line=line) from None
        return words.setdefault(cell, len(words))


def find_parameters(
    headings: Sequence[str], file_name: str
) -> tuple[dict[int, _core.Parameter], list[str]]:
    """By their columns. Also returns a warning about the columns that are not parameters."""
    declared = {parameter.name: parameter for parameter in _core.all_parameters()}
    found: dict[int, _core.Parameter] = {}
    others = []
    names = [heading.removeprefix("pg_stat_statements_") for heading in headings]
    for index, name in enumerate(names):
        if name and names.index(name) < index:
            raise InputError.at(file_name, "two columns have this name; keep one", column=name[:63])
        if name in declared:
            found[index] = declared[name]
        elif name not in ("", "server", "time"):
            guess = "rate" if name in ("tps", "qps") else f"observed_{name}"
            meant = [guess] if guess in declared else []
            meant += difflib.get_close_matches(name[:63], declared, 1, _LEAST_LIKENESS_OF_A_SLIP)
            if meant:
                raise InputError.at(
                    file_name,
                    f"there is no such parameter; did you mean {meant[0]}?",
                    column=name[:63],
                )
            others.append(name[:63])
    warning = f"{file_name} has columns that are not parameters: {', '.join(others[:20])}"
    return found, [f"{warning}; they are not used"] if others else []
