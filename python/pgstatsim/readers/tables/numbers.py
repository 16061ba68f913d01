"""Columns of non-negative numbers, as PostgreSQL prints them or as a spreadsheet restyles them.

"1,234" alone could be either a thousand or one. Such cells wait until the table has been read,
when its other numbers have shown which mark is the decimal one.
"""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Callable

from pgstatsim._core import TableRows
from pgstatsim.errors import InputError

_MAX_COUNT = 2**63 - 1
_MAX_NAME_CHARS = 63
_OTHER_MARK = {".": ",", ",": "."}
_AMBIGUOUS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_SPACED_GROUP = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3}(?!\d))")
_STYLES = {
    decimal: re.compile(
        rf"\+?(?:[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{2,3}})*[{group}][0-9]{{3}}|[0-9]*)"
        rf"(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )
    for decimal, group in _OTHER_MARK.items()
}
# Anything else might be a piece of a query, which a message must not repeat.
_SAFE_TO_QUOTE = re.compile(
    r"[-+]?(?:[\d.,:eE+-]{1,24} ?[kmb]?|nan|inf|infinity)|null|n/a", re.IGNORECASE
)


class NumberColumn:
    """Collects a column. The columns of one table share the set `decimal_marks`."""

    def __init__(
        self, file_name: str, column: str, decimal_marks: set[str], *, is_whole: bool
    ) -> None:
        self._file_name = file_name
        self._column = column[:_MAX_NAME_CHARS]
        self._decimal_marks = decimal_marks
        self._is_whole = is_whole
        self._values = array("d")
        # By mark: the first ambiguous cell with its line, and the positions of all of them.
        self._ambiguous: dict[str, tuple[str, int, array[int]]] = {}

    @property
    def row_count(self) -> int:
        return len(self._values)

    def append(self, cell: str, line: int) -> None:
        cell = cell.strip()
        if cell.isascii() and cell.isdigit():
            value = float(cell)
        elif _AMBIGUOUS.fullmatch(cell):
            mark = cell[-4]
            _, _, positions = self._ambiguous.setdefault(mark, (cell, line, array("q")))
            positions.append(len(self._values))
            value = float(cell.replace(mark, ""))
        else:
            value = self._parse(cell)
        if not value < _MAX_COUNT or (self._is_whole and not value.is_integer()):
            raise self._refusal(cell, line)
        self._values.append(value)

    def extend(self, rows: TableRows, index: int, as_number: Callable[[str], str] = str) -> None:
        """A column that is all as PostgreSQL prints numbers is taken at once.

        In any other, `as_number` may first rewrite each cell.
        """
        if (numbers := rows.plain_numbers(index, self._is_whole)) is None:
            for cell, line in zip(rows.column(index), rows.lines(), strict=True):
                self.append(as_number(cell), line)
            return
        packed, has_decimal_point = numbers
        self._values.frombytes(packed)
        if has_decimal_point:
            self._decimal_marks.add(".")

    def finish(self, *, points_may_group: bool = False) -> array[float]:
        """The values. Call this once, after the last cell of every column has been appended.

        Where no number of the table tells, a point is decimal, unless `points_may_group`.
        """
        for mark, (cell, line, positions) in self._ambiguous.items():
            if self._is_decimal(mark, cell, line, points_may_group=points_may_group):
                for position in positions:
                    self._values[position] /= 1000
                    if self._is_whole and not self._values[position].is_integer():
                        raise self._refusal(cell, line)
        return self._values

    def _parse(self, cell: str) -> float:
        """The value of a cell that has one reading, or NaN if it has none."""
        digits = _SPACED_GROUP.sub("", cell)
        for decimal, style in _STYLES.items():
            if style.fullmatch(digits):
                if "." in digits or "," in digits:
                    self._decimal_marks.add(decimal)
                try:
                    return float(digits.replace(_OTHER_MARK[decimal], "").replace(",", "."))
                except ValueError:
                    break
        return math.nan

    def _is_decimal(self, mark: str, cell: str, line: int, *, points_may_group: bool) -> bool:
        if len(self._decimal_marks) == 1:
            return mark in self._decimal_marks
        if self._is_whole and mark == ",":
            return False
        if not self._is_whole and mark == "." and not points_may_group:
            return True
        raise InputError.at(
            self._file_name,
            f'"{mark}" in {cell} could mark either decimals or thousands; '
            "save the numbers with a decimal point and no thousands separator",
            line=line,
            column=self._column,
        )

    def _refusal(self, cell: str, line: int) -> InputError:
        found = cell if _SAFE_TO_QUOTE.fullmatch(cell) else "text" if cell else "an empty cell"
        wanted = "a whole number" if self._is_whole else "a finite number"
        return InputError.at(
            self._file_name,
            f"found {found} where {wanted}, zero or more, belongs; export the column unchanged",
            line=line,
            column=self._column,
        )
