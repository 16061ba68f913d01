"""A position in a stream of lines, shared by the readers of the forms of a table."""

from __future__ import annotations

from collections import deque
from typing import TypeAlias

from pgstatsim.errors import InputError
from pgstatsim.readers.text.file import TextFile

#: The number of a row's first line, and its cells.
Row: TypeAlias = tuple[int, list[str]]


class Cursor:
    """An iterator of lines that counts them and can look ahead."""

    def __init__(self, text: TextFile) -> None:
        self.name = text.name
        self.line_number = 0
        self._lines = text.lines()
        self._ahead: deque[str] = deque()

    def __iter__(self) -> Cursor:
        return self

    def __next__(self) -> str:
        line = self._ahead.popleft() if self._ahead else next(self._lines)
        self.line_number += 1
        return line

    def peek(self, skip: int = 0) -> str:
        """Return a line that is still to come, or "" beyond the end of the file."""
        while len(self._ahead) <= skip:
            line = next(self._lines, "")
            if not line:
                return ""
            self._ahead.append(line)
        return self._ahead[skip]

    def skip_blank_lines(self) -> bool:
        """Move to the next line with text, and say whether any was passed over."""
        start = self.line_number
        while self.peek().isspace():
            next(self)
        return self.line_number > start

    def error(self, problem: str, line: int) -> InputError:
        return InputError.at(self.name, problem, line=line)

    def broken_row(self, line: int, found: int, expected: int) -> InputError:
        """The error for a row, just read, that has the wrong number of cells."""
        self.skip_blank_lines()
        if found < expected and not self.peek():
            return self.truncated_row(line)
        return self.error(
            f"the row has {found} fields where the table has {expected}; "
            "export it again with psql --csv",
            line,
        )

    def truncated_row(self, line: int) -> InputError:
        return self.error(
            "the last row is cut short, so the file is truncated; copy or export it again", line
        )
