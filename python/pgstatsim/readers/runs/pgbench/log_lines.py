"""The lines of pgbench's logs, streamed as batches of columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.pgbench.tokens import has_results
from pgstatsim.readers.text.file import TextFile

FAILURES = ("failed", "serialization", "deadlock", "other")

_EPOCH = r"[1-9]\d{8,9}"
_WORDS = ("skipped", *FAILURES)
_AMOUNT = r"\d{1,30}"
_ROWS = {
    "pgbench_log": re.compile(
        rf"\d+ \d+ (?:{_AMOUNT}|{'|'.join(_WORDS)}) \d+ {_EPOCH} \d{{1,6}}(?: -?\d+){{0,2}}"
    ),
    "pgbench_aggregate_log": re.compile(
        rf"{_EPOCH}(?: {_AMOUNT}){{2}}(?: \d+){{3}}(?:(?: -?\d+){{4,10}})?"
    ),
}
_FIXED_WIDTH = 6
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
                # Notes may quote a few rows of a log beside the summary.
                return None if has_results(head) else LogFormat(kind, len(cells))
    return None


class LogLines:
    """Iterating gives the cells of many rows at a time in one flat list, and a row's width.

    The optional columns of an aggregate log are left off where they hold only zeros.
    """

    def __init__(self, text: TextFile, log_format: LogFormat) -> None:
        self.warnings: list[str] = []
        self._text = text
        self._format = log_format
        self._batch: list[str] = []
        self._lines_before = 0
        self._other_lines = 0

    def __iter__(self) -> Iterator[tuple[list[str], int]]:
        for batch in self._text.batches_of_lines():
            self._batch = batch
            joined, width = self._without_zero_columns("".join(batch))
            cells = joined.split()
            if not self._is_plain(joined, cells, width):
                cells, width = self._checked_cells(), self._format.width
            if cells:
                yield cells, width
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

    def _without_zero_columns(self, joined: str) -> tuple[str, int]:
        # Most of a row's cells are these zeros, and each cell that is split off takes time.
        width = self._format.width
        if self._format.kind == "pgbench_aggregate_log" and width > _FIXED_WIDTH:
            rows = joined.split(" 0" * (width - _FIXED_WIDTH) + "\n")
            if len(rows) > len(self._batch):
                return "\n".join(rows), _FIXED_WIDTH
        return joined, width

    def _is_plain(self, joined: str, cells: list[str], width: int) -> bool:
        # Checking each line against its pattern would take longer than all the rest.
        if max(map(len, self._batch)) > _MAX_ROW_CHARS:
            return False
        rest = joined.encode().translate(None, b"0123456789")
        if not rest.isspace():
            # A word may stand only for a whole latency.
            latencies = cells[2::width]
            for word in _WORDS:
                rest = rest.replace(word.encode(), b"", latencies.count(word))
        count = len(self._batch)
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
    # A line that is too long for a row must not become one by being cut.
    shortened = line if len(line) <= _MAX_ROW_CHARS else f"{line[:_MAX_ROW_CHARS]}..."
    return shortened.translate(_SEPARATORS).lstrip("> \t").split()


def _is_row(cells: list[str], kind: str) -> bool:
    row = " ".join(cells)
    return row.isascii() and bool(_ROWS[kind].fullmatch(row))
