"""Text files as people save them: any usual encoding and line end, gzipped, or from a pipe."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TypeAlias

from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError

MAX_LINE_CHARS = 64 << 20

_BLOCK_BYTES = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
_CP1252_FALLBACK = "pgstatsim.cp1252"
_CONTROL_CHARS = "".join(map(chr, (*range(1, 7), *range(14, 27), *range(28, 32))))
# A recorded terminal session colours its prompts and switches modes around them.
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_MAX_TERMINAL_CODE_CHARS = 64
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "a spreadsheet or an office document; save it as CSV or plain text",
    b"%PDF-": "a PDF document; give the program's own output as plain text",
    b"PGCOPY\n": "the output of a binary COPY; export it again WITH (FORMAT csv, HEADER)",
    b"\xfd7zXZ": "compressed with xz; unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"BZh9": "compressed with bzip2; unpack it first",
}
# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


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
            raise _binary_data(name)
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
        yield _as_text(stream, name)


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
    # Notebooks replace the stream with one that has only text.
    stream = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
    yield _as_text(stream, name)


def read_text(source: Source, limit_bytes: int) -> str:
    """Return the text of a small file. A larger one is refused without being read through."""
    with open_text(source) as text:
        return text.read(limit_bytes)


def _as_text(stream: BinaryIO, name: str) -> TextFile:
    blocks = _unpack(_read_blocks(stream, name), name)
    return TextFile(name, _without_terminal_codes(_decode(blocks, name)))


def _open_binary(name: str) -> io.BufferedReader:
    try:
        return Path(name).open("rb")
    except (FileNotFoundError, ValueError):
        raise InputError.at(name, "there is no such file; check the path") from None
    except IsADirectoryError:
        raise InputError.at(name, "this is a directory; name a file in it") from None
    except OSError as error:
        raise _unreadable(name, error) from None


def _read_blocks(stream: BinaryIO, name: str) -> Iterator[bytes]:
    try:
        while block := stream.read(_BLOCK_BYTES):
            yield block
    except OSError as error:
        raise _unreadable(name, error) from None


def _unpack(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    first = next(blocks, b"")
    blocks = chain((first,), blocks)
    return _gunzip(blocks, name) if first.startswith(_GZIP_MAGIC) else blocks


def _gunzip(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    damaged = InputError.at(name, "the gzip data is damaged or cut short; copy the file again")
    member = zlib.decompressobj(_GZIP_WINDOW_BITS)
    try:
        for block in blocks:
            packed = block
            while packed:
                if member.eof:
                    member = zlib.decompressobj(_GZIP_WINDOW_BITS)
                if unpacked := member.decompress(packed, _BLOCK_BYTES):
                    yield unpacked
                packed = member.unused_data if member.eof else member.unconsumed_tail
    except zlib.error:
        raise damaged from None
    if not member.eof:
        raise damaged


def _decode(blocks: Iterator[bytes], name: str) -> Iterator[str]:
    first = next(blocks, b"")
    for magic, description in _OTHER_FORMATS.items():
        if first.startswith(magic):
            raise InputError.at(name, f"the file is {description}")
    encoding = _guess_encoding(first)
    errors = _CP1252_FALLBACK if encoding == "utf-8" else "strict"
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding)(errors), translate=True
    )
    try:
        for block in chain((first,), blocks, (b"",)):
            # Joined files carry byte-order marks in the middle too.
            piece = decoder.decode(block, final=not block).replace("\ufeff", "")
            if "\0" in piece:
                raise _binary_data(name)
            if piece:
                yield piece
    except UnicodeError:
        raise InputError.at(
            name, f"the file is not valid {encoding.upper()} text; save it again as UTF-8"
        ) from None


def _without_terminal_codes(pieces: Iterator[str]) -> Iterator[str]:
    # The end of a piece waits for the next one if it could be the start of a code.
    held = ""
    for piece in pieces:
        text = _TERMINAL_CODE.sub("", held + piece)
        start = text.rfind("\x1b", -_MAX_TERMINAL_CODE_CHARS)
        text, held = (text, "") if start < 0 else (text[:start], text[start:])
        if text:
            yield text
    if held:
        yield held


def _guess_encoding(start: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    # In UTF-16, every other byte of mostly ASCII text is zero.
    even_zeros, odd_zeros = start[0::2].count(0), start[1::2].count(0)
    if abs(even_zeros - odd_zeros) * 3 > len(start):
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    return "utf-8"


def _decode_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """Fall back byte by byte, because a stream cannot be read again in another encoding."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_CP1252_FALLBACK, _decode_as_cp1252)


def _binary_data(name: str) -> InputError:
    return InputError.at(name, "the file holds binary data, not text; give a plain text file")


def _unreadable(name: str, error: OSError) -> InputError:
    return InputError.at(
        name, f"the file cannot be read ({error.strerror}); check its path and permissions"
    )
