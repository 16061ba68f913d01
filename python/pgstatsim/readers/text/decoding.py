"""From a stream's bytes to its text: unpacked, decoded, and without a terminal's codes."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import chain

from pgstatsim.errors import InputError

_BLOCK_BYTES = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_STRAY_BYTES_AS_CP1252 = "pgstatsim.cp1252"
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
    return _without_terminal_codes(_decode(_unpacked_blocks(stream, name), name))


def binary_data(name: str) -> InputError:
    return InputError.at(name, "the file holds binary data, not text; give a plain text file")


def unreadable(name: str, error: OSError) -> InputError:
    return InputError.at(
        name, f"the file cannot be read ({error.strerror}); check its path and permissions"
    )


def _unpacked_blocks(stream: io.BufferedReader, name: str) -> Iterator[bytes]:
    try:
        source = gzip.GzipFile(fileobj=stream) if stream.peek().startswith(_GZIP_MAGIC) else stream
        while block := source.read(_BLOCK_BYTES):
            yield block
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError.at(
            name, "the gzip data is damaged or cut short; copy the file again"
        ) from None
    except OSError as error:
        raise unreadable(name, error) from None


def _decode(blocks: Iterator[bytes], name: str) -> Iterator[str]:
    first = next(blocks, b"")
    for magic, description in _OTHER_FORMATS.items():
        if first.startswith(magic):
            raise InputError.at(name, f"the file is {description}")
    # Only UTF-16 and UTF-32 have zero bytes. If asked, the library would take some short files
    # without any for Chinese in UTF-16.
    encoding = _encoding_of(first) if b"\0" in first else "utf_8"
    errors = _STRAY_BYTES_AS_CP1252 if encoding == "utf_8" else "strict"
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding)(errors), translate=True
    )
    try:
        for block in chain((first,), blocks, (b"",)):
            # Joined files carry byte-order marks in the middle too.
            piece = decoder.decode(block, final=not block).replace("\ufeff", "")
            if "\0" in piece:
                raise binary_data(name)
            if piece:
                yield piece
    except UnicodeError:
        shown = encoding.upper().replace("_", "-")
        raise InputError.at(
            name, f"the file is not valid {shown} text; save it again as UTF-8"
        ) from None


def _encoding_of(block: bytes) -> str:
    import charset_normalizer

    # The library rules out an encoding in which the sample ends with half a character.
    end = block.rfind(b"\n") // 4 * 4 if len(block) == _BLOCK_BYTES else len(block) // 2 * 2
    # Tables of numbers look messy to it, so no degree of mess may rule one out.
    found = charset_normalizer.from_bytes(
        block[:end], cp_isolation=_ENCODINGS, threshold=100
    ).best()
    return found.encoding if found else "utf_8"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """The first such byte may come long after the start, and a stream cannot be read again."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES_AS_CP1252, _as_cp1252)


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
