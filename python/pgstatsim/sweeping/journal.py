"""Keeps a sweep's finished rows on disk, so that it can go on after an interruption."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError
from pgstatsim.storage.locks import sole_use
from pgstatsim.storage.output_file import is_stream, unwritable, whole_file
from pgstatsim.sweeping.csv_file import heading_line, row_lines
from pgstatsim.sweeping.rows import Row


@contextmanager
def open_journal(output: File | None, fingerprint: str, columns: Row) -> Iterator[Journal | None]:
    """A second sweep to the same output is refused while this one runs."""
    if output is None:
        yield None
        return
    if is_stream(output):
        raise InputError.at(os.fspath(output), "a sweep's output must be a file of its own")
    target = os.path.realpath(output) if Path(output).is_symlink() else os.fspath(output)
    path = Path(f"{target}.unfinished")
    with sole_use(path, output, os.O_RDWR | os.O_CREAT):
        yield Journal(output, path, fingerprint, columns)


class Journal:
    """The first line tells which sweep it belongs to. The rest is the CSV so far."""

    def __init__(self, output: File, path: Path, fingerprint: str, columns: Row) -> None:
        self._output = output
        self.path = path
        self._first_line = f"pgstatsim sweep {fingerprint}\n".encode()
        with self._as_input_error():
            self.rows = self._keep_whole_lines() - 1
            if self.rows < 0:
                self._start(columns)

    def _start(self, columns: Row) -> None:
        """In place, since the lock belongs to this file and not to its name."""
        try:
            self.path.write_bytes(self._first_line + heading_line(columns))
        except OSError:
            self.discard()
            raise
        self.rows = 0

    def add(self, rows: Sequence[Row]) -> None:
        with self._as_input_error(), self.path.open("ab") as stream:
            stream.write(row_lines(rows))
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
            raise unwritable(self.path, error.strerror) from None
