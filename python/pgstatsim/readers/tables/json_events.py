"""Streams the JSON in a file through ijson, without what psql and others put around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, TypeAlias

from pgstatsim.errors import InputError
from pgstatsim.readers.text.file import MAX_LINE_CHARS, TextFile

#: Such as ("map_key", "calls") or ("number", 7). Numbers keep their digits.
Event: TypeAlias = tuple[str, Any]

# ijson scans an unfinished string again with each block, so blocks are large.
_PIECES_IN_A_BLOCK = 16
# None of these can stand inside a string.
_REPAIRS = (
    # psql's aligned form marks the lines of a value, and COPY escapes their ends.
    (re.compile(r"\+\n"), "\n"),
    (re.compile(r"↵\n"), "\n"),
    (re.compile(r'\}, \\n (?=\{"\w)'), "}, "),
    # Python writes NaN where JSON has null.
    (re.compile(r'":(?<=\w":) ?(NaN|-?Infinity)'), r'":"\1"'),
)
# After the lines at which a row or the JSON may start or end.
_STRETCH_END = re.compile(r"[][{}][ \t]*+,?[ \t]*+\n")
_VALUE_START = re.compile(r'^[ \t]*+(?:\[[ \t]*+)*+(?:\{[ \t]*+(?:"|$)|(?<=\[)$)', re.MULTILINE)
_CLOSING = re.compile(r"\s*+[]}]")
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def json_events(text: TextFile, start_char: int) -> Iterator[tuple[int, list[Event]]]:
    """The events from that place in the head on, in batches, each with its last line's number.

    Several values may follow each other. Lines between them, such as psql's footer, are skipped.
    """
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    depth = chars_in_object = 0
    line, has_comma = 1, False
    for line, stretch in _stretches(text, start_char):
        if depth:
            json = f",{stretch}" if has_comma and not _CLOSING.match(stretch) else stretch
        elif start := _VALUE_START.search(stretch):
            json = stretch[start.start() :]
        else:
            continue
        # A comma at the end of a line waits, since people leave one after the last row.
        if has_comma := json.endswith("\n") and json.rstrip().endswith(","):
            json = json.rstrip().removesuffix(",")
        try:
            parser.send(json.encode())
        # An absurd number raises the last two.
        except (ijson.JSONError, ValueError, ArithmeticError, SystemError):
            raise _error(text, "this is not valid JSON", line) from None
        changes = list(filter(None, map(_DEPTH_CHANGES.get, map(itemgetter(0), events))))
        depth += sum(changes)
        chars_in_object = 0 if changes else chars_in_object + len(json)
        if chars_in_object > MAX_LINE_CHARS:
            raise _error(text, f"an object is longer than {MAX_LINE_CHARS:,} characters", line)
        yield line, events
        events.clear()
    if depth:
        raise _error(text, "the JSON is cut short or its brackets do not pair up", line)


def _stretches(text: TextFile, start_char: int) -> Iterator[tuple[int, str]]:
    line = 1 + text.head.count("\n", 0, start_char)
    for block in _blocks(text, start_char):
        start = 0
        for end in (*(found.end() for found in _STRETCH_END.finditer(block)), len(block)):
            if stretch := block[start:end]:
                line += stretch.count("\n")
                yield line - stretch.endswith("\n"), stretch
            start = end


def _blocks(text: TextFile, start_char: int) -> Iterator[str]:
    pieces = filter(None, text.pieces())
    held = next(pieces)[start_char:]
    while more := "".join(islice(pieces, _PIECES_IN_A_BLOCK)):
        block = held + more
        # The end waits for the next block, so that nothing to repair is cut in two.
        end = block.rfind("\n") + 1 or max(block.rfind("}"), 0) or len(block)
        yield _repaired(block[:end])
        held = block[end:]
    yield _repaired(held)


def _repaired(block: str) -> str:
    for pattern, replacement in _REPAIRS:
        block = pattern.sub(replacement, block)
    return block


def _error(text: TextFile, problem: str, line: int) -> InputError:
    return InputError.at(text.name, f"{problem}; export it again with psql -At", line=line)
