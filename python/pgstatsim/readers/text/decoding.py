"""From a stream's bytes to its text: unpacked, decoded, and without a terminal's codes."""

from __future__ import annotations

import codecs
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from pgstatsim.errors import InputError

_BLOCK_BYTES = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Short enough to be cached, and not cut within a character of UTF-8.
_NOT_ASCII = re.compile(rb"([\x80-\xff]{1,256}[\x80-\xbf]{0,3})")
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


def pieces_of_text(stream: io.BufferedReader, name: str) -> Iterator[str]:
    """Stream the text, with every line end turned into a newline."""
    blocks = _unpacked_blocks(stream, name)
    first = next(blocks, b"")
    for magic, description in _OTHER_FORMATS.items():
        if first.startswith(magic):
            raise InputError.at(name, f"the file is {description}")
    return _without_terminal_codes(_plain(_decoded(first, blocks), name))


def binary_data(name: str) -> InputError:
    return InputError.at(name, "the file holds binary data, not text; give a plain text file")


def unreadable(name: str, error: OSError) -> InputError:
    return InputError.at(
        name, f"the file cannot be read ({error.strerror}); check its path and permissions"
    )


def _unpacked_blocks(stream: io.BufferedReader, name: str) -> Iterator[bytes]:
    try:
        source = gzip.GzipFile(fileobj=stream) if stream.peek().startswith(_GZIP_MAGIC) else stream
        while block := _whole_characters(source):
            yield block
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError.at(
            name, "the gzip data is damaged or cut short; copy the file again"
        ) from None
    except OSError as error:
        raise unreadable(name, error) from None


def _whole_characters(source: io.BufferedIOBase) -> bytes:
    """A block. Half a character at its end would make the library rule out the right encoding."""
    block = bytearray(source.read(_BLOCK_BYTES))
    while not block[-2:].isascii() and len(block) < 2 * _BLOCK_BYTES and (more := source.read(4)):
        block += more
    return bytes(block)


def _decoded(first: bytes, others: Iterator[bytes]) -> Iterator[str]:
    blocks = chain((first,), others)
    if b"\0" in first:
        return codecs.iterdecode(blocks, _encoding_of(first), "replace")
    return _decoded_by_stretch(blocks)


def _decoded_by_stretch(blocks: Iterator[bytes]) -> Iterator[str]:
    """Joined files, and the texts of an SQL_ASCII database, have no one encoding."""
    held = b""
    for block in blocks:
        data, held = held + block, b""
        parts = [data] if data.isascii() else _NOT_ASCII.split(data)
        if not data[-1:].isascii():
            *parts, held, _ = parts
        parts[1::2] = map(_as_utf_8, parts[1::2])
        yield b"".join(parts).decode()
    yield _as_utf_8(held).decode()


@lru_cache(maxsize=1 << 16)
def _as_utf_8(stretch: bytes) -> bytes:
    return stretch and stretch.decode(_encoding_of(stretch), "replace").encode()


def _encoding_of(block: bytes) -> str:
    import charset_normalizer

    # The library prefers the encoding whose text looks most like prose, and a table does not. It
    # takes UTF-8 with a column of accents or ticks for Chinese in UTF-16, or for Windows-1252.
    # So it weighs the text only if there are zero bytes, and else takes the first that is valid.
    may_be_wide = b"\0" in block
    found = charset_normalizer.from_bytes(
        block,
        cp_isolation=_NARROW + _WIDE if may_be_wide else _NARROW,
        steps=1,
        chunk_size=2048 if may_be_wide else 1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    # The figures in a file of another code page are still read.
    return found.encoding if found else "cp1252"


def _plain(pieces: Iterator[str], name: str) -> Iterator[str]:
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in chain(pieces, ("",)):
        if "\0" in piece:
            raise binary_data(name)
        # Joined files carry byte-order marks in the middle too.
        yield line_ends.decode(piece, final=not piece).replace("\ufeff", "")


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
