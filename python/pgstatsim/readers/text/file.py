"""Text files as people save them: any usual encoding and line end, gzipped, or from a pipe."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError
from pgstatsim.readers.text.decoding import binary_data, pieces_of_text, unreadable
from pgstatsim.storage.inputs_used import note_input

MAX_LINE_CHARS = 64 << 20

_CONTROL_CHARS = "".join(map(chr, (*range(1, 7), *range(14, 27), *range(28, 32))))


class TextFile:
    """An open file that can be read once, with every line end turned into a newline.

    Colour codes of terminals are dropped.

    `head` is its first 64 kB or so. A caller can tell the kind of file from that and then hand
    this object to a reader in place of a path, which is the only way to do so for a pipe.
    """

    def __init__(self, name: str, pieces: Iterator[str]) -> None:
        self.name = name
        self.head = next(pieces, "")
        following = next(pieces, "")
        if not following and not self.head.strip():
            raise InputError.at(name, "the file is empty; check the command that wrote it")
        if sum(map(self.head.count, _CONTROL_CHARS)) * 20 > len(self.head):
            raise binary_data(name)
        self._pieces = chain((self.head, following), pieces)

    def lines(self) -> Iterator[str]:
        """Stream the lines, each with its newline (which the last one may lack)."""
        return chain.from_iterable(self.batches_of_lines())

    def pieces(self) -> Iterator[str]:
        """Stream the text in blocks, wherever its lines end."""
        return self._pieces

    def read(self, limit_bytes: int) -> str:
        """Return the whole text, giving up as soon as it exceeds `limit_bytes` as UTF-8."""
        pieces = []
        size_bytes = 0
        for piece in self._pieces:
            size_bytes += len(piece.encode())
            if size_bytes > limit_bytes:
                raise InputError.at(
                    self.name,
                    f"the file is larger than {limit_bytes:,} bytes, too large for its kind; "
                    "check that it is the right one",
                )
            pieces.append(piece)
        return "".join(pieces)

    def batches_of_lines(self) -> Iterator[list[str]]:
        """Stream the lines in batches, which keep Python code out of the path of a single one."""
        unfinished: list[str] = []
        unfinished_chars = 0
        lines_read = 0
        for piece in self._pieces:
            batch = io.StringIO(piece).readlines()
            rest = "" if piece.endswith("\n") or not batch else batch.pop()
            if batch:
                batch[0] = "".join((*unfinished, batch[0]))
                unfinished, unfinished_chars = [], 0
                lines_read += len(batch)
                yield batch
            unfinished.append(rest)
            unfinished_chars += len(rest)
            if unfinished_chars > MAX_LINE_CHARS:
                raise InputError.at(
                    self.name,
                    f"the line is longer than {MAX_LINE_CHARS:,} characters; "
                    "check that this is the right file",
                    line=lines_read + 1,
                )
        if unfinished_chars:
            yield ["".join(unfinished)]


Source: TypeAlias = File | TextFile


@contextmanager
def open_text(source: Source) -> Iterator[TextFile]:
    """Open a path for reading. A file that is open already is passed through."""
    if isinstance(source, TextFile):
        yield source
        return
    name = os.fspath(source)
    with _open_binary(name) as stream:
        note_input(name)
        yield TextFile(name, pieces_of_text(stream, name))


@contextmanager
def open_text_or_standard_input(source: Source) -> Iterator[TextFile]:
    """Like `open_text`, with "-" standing for standard input."""
    if source != "-":
        with open_text(source) as text:
            yield text
        return
    name = "standard input"
    if sys.stdin is None or sys.stdin.closed:
        raise InputError.at(name, "it is closed; pipe the results in, or name a file")
    stream = getattr(sys.stdin, "buffer", None)
    # Notebooks replace the stream with one of their own, which may have only text.
    if not isinstance(stream, io.BufferedReader):
        stream = io.BufferedReader(
            io.BytesIO(stream.read() if stream else sys.stdin.read().encode())
        )
    yield TextFile(name, pieces_of_text(stream, name))


def read_text(source: Source, limit_bytes: int) -> str:
    """Return the text of a small file. A larger one is refused without being read through."""
    with open_text(source) as text:
        return text.read(limit_bytes)


def _open_binary(name: str) -> io.BufferedReader:
    try:
        return Path(name).open("rb")
    except (FileNotFoundError, ValueError):
        raise InputError.at(name, "there is no such file; check the path") from None
    except IsADirectoryError:
        raise InputError.at(name, "this is a directory; name a file in it") from None
    except OSError as error:
        raise unreadable(name, error) from None
