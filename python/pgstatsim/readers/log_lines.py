"""The lines of pgbench's logs, streamed as batches of columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pgstatsim.errors import InputError
from pgstatsim.readers.text import TextFile

FAILURES = ("failed", "serialization", "deadlock")

_EPOCH = r"[1-9]\d{8,9}"
_ROWS = {
    "pgbench_log": re.compile(
        rf"\d+ \d+ (?:\d+|skipped|{'|'.join(FAILURES)}) \d+ {_EPOCH} \d{{1,6}}(?: -?\d+){{0,2}}"
    ),
    "pgbench_aggregate_log": re.compile(rf"{_EPOCH}(?: \d+){{5}}(?:(?: -?\d+){{4,9}})?"),
}
_MAX_LINES_BEFORE_LOG = 20
_MAX_ROW_CHARS = 300
_SEPARATORS = str.maketrans(',;"', "   ")


@dataclass(frozen=True)
class LogFormat:
    kind: str
    width: int


def find_log_format(head: str) -> LogFormat | None:
    """The format of a file that starts with `head`, if it is a log."""
    for line in head.split("\n", _MAX_LINES_BEFORE_LOG)[:_MAX_LINES_BEFORE_LOG]:
        cells = _cells(line)
        for kind in _ROWS:
            if _is_row(cells, kind):
                return LogFormat(kind, len(cells))
    return None


class LogLines:
    """Iterating gives the cells of many rows at a time, in one flat list."""

    def __init__(self, text: TextFile, log_format: LogFormat) -> None:
        self.warnings: list[str] = []
        self._text = text
        self._format = log_format
        self._batch: list[str] = []
        self._lines_before = 0
        self._other_lines = 0

    def __iter__(self) -> Iterator[list[str]]:
        for batch in self._text.batches_of_lines():
            self._batch = batch
            joined = "".join(self._batch)
            cells = joined.split()
            if not self._is_plain(joined, cells):
                cells = self._checked_cells()
            if cells:
                yield cells
            self._lines_before += len(self._batch)
        if self._other_lines:
            self.warnings.append(
                f"{self._text.name}: {self._other_lines:,} of its lines are not rows of the log, "
                "and were passed over"
            )

    def damage(self) -> InputError:
        """The error for the current batch, once a cell of it has proved unreadable."""
        self._checked_cells()
        return self._damaged_line(self._lines_before + 1)

    def _is_plain(self, joined: str, cells: list[str]) -> bool:
        # Checking each line against its pattern would take longer than all the rest.
        rest = joined.encode().translate(None, b"0123456789")
        if not rest.isspace():
            for word in ("skipped", *FAILURES):
                rest = rest.replace(word.encode(), b"")
        width, count = self._format.width, len(self._batch)
        return len(cells) == width * count and rest == (b" " * (width - 1) + b"\n") * count

    def _checked_cells(self) -> list[str]:
        checked: list[str] = []
        for line_number, line in enumerate(self._batch, self._lines_before + 1):
            cells = _cells(line)
            if len(cells) == self._format.width and _is_row(cells, self._format.kind):
                checked += cells
            elif len(cells) > 2 and cells[0].isdigit() and cells[1].isdigit() and line[-1] == "\n":
                raise self._damaged_line(line_number)
            elif cells and cells[0].isdigit() and line[-1] != "\n":
                self.warnings.append(
                    f"{self._text.name}, line {line_number}: the log is truncated in this line, "
                    "which is left out; copy it again once pgbench has finished"
                )
            elif cells:
                self._other_lines += 1
        return checked

    def _damaged_line(self, line_number: int) -> InputError:
        return InputError.at(
            self._text.name,
            f"this is not a row of {self._format.width} whole numbers like the log's first; "
            "give each log unchanged, in a file of its own",
            line=line_number,
        )


def _cells(line: str) -> list[str]:
    return line[:_MAX_ROW_CHARS].translate(_SEPARATORS).lstrip("> \t").split()


def _is_row(cells: list[str], kind: str) -> bool:
    row = " ".join(cells)
    return row.isascii() and bool(_ROWS[kind].fullmatch(row))
