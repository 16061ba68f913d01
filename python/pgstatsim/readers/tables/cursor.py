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
        self._batches = text.batches_of_lines()
        #: Lines that have been read from the file, and are still to come.
        self.ahead: deque[str] = deque()

    def __iter__(self) -> Cursor:
        return self

    def __next__(self) -> str:
        if not self.ahead:
            self.ahead.extend(next(self._batches))
        self.line_number += 1
        return self.ahead.popleft()

    def peek(self, skip: int = 0) -> str:
        """Return a line that is still to come, or "" beyond the end of the file."""
        while len(self.ahead) <= skip:
            if not (batch := next(self._batches, None)):
                return ""
            self.ahead.extend(batch)
        return self.ahead[skip]

    def skip(self, count: int) -> None:
        """Pass over so many of the lines ahead."""
        for _ in range(count):
            self.ahead.popleft()
        self.line_number += count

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
