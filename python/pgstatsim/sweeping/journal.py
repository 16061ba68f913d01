"""Keeps a sweep's finished rows on disk, so that it can go on after an interruption."""

from __future__ import annotations

import csv
import io
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from pgstatsim.errors import InputError
from pgstatsim.formats import VERSIONS
from pgstatsim.output_file import is_stream, whole_file
from pgstatsim.sweeping.rows import Row, is_missing

VERSION_COLUMN = "format_version"

# A spreadsheet would run a text that starts with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@")


class Journal:
    """The first line tells which sweep it belongs to. The rest is the CSV so far."""

    def __init__(self, output: str | os.PathLike[str], fingerprint: str, columns: Row) -> None:
        self._output = output
        self.path = Path(f"{os.fspath(output)}.unfinished")
        if is_stream(output):
            raise InputError.at(os.fspath(output), "a sweep's output must be a file of its own")
        self._first_line = f"pgstatsim sweep {fingerprint}\n".encode()
        with self._as_input_error():
            self.rows = self._keep_whole_lines() - 1
            if self.rows < 0:
                with whole_file(self.path) as stream:
                    stream.write(self._first_line + _as_csv([[*columns, VERSION_COLUMN]]))
                self.rows = 0

    def add(self, rows: Sequence[Row]) -> None:
        with self._as_input_error(), self.path.open("ab") as stream:
            stream.write(_as_csv([*row, VERSIONS["sweep"]] for row in rows))
        self.rows += len(rows)

    def finish(self) -> None:
        with self.path.open("rb") as source, whole_file(self._output) as target:
            source.readline()
            shutil.copyfileobj(source, target)
        self.path.unlink()

    def discard(self) -> None:
        self.path.unlink()

    def _keep_whole_lines(self) -> int:
        """Returns how many follow the first; 0 for the journal of another sweep."""
        if not self.path.exists():
            return 0
        with self.path.open("r+b") as stream:
            if stream.readline(len(self._first_line)) != self._first_line:
                return 0
            lines, end = 0, stream.tell()
            for line in stream:
                if line.endswith(b"\n"):
                    lines, end = lines + 1, end + len(line)
            stream.truncate(end)
        return lines

    @contextmanager
    def _as_input_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError.at(str(self.path), f"cannot be written: {error.strerror}") from None


def read_rows(output: str | os.PathLike[str]) -> Iterator[list[str]]:
    with Path(output).open(encoding="utf-8", newline="") as stream:
        yield from (cells[:-1] for cells in islice(csv.reader(stream), 1, None))


def _as_csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, str):
        text = " ".join(value.split())
        return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return "" if is_missing(value) else value


def text_of_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell
