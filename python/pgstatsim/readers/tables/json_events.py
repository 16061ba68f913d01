"""Streams the JSON objects in a file through ijson, without what stands between them.

psql puts a + between the rows of json_agg and a footer after them, COPY puts an escaped line end
between them, and people leave a comma too many. ijson would refuse each of these.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from operator import itemgetter
from typing import Any, TypeAlias

from pgstatsim.errors import InputError
from pgstatsim.readers.text.file import MAX_LINE_CHARS, TextFile

#: Such as ("map_key", "calls") or ("number", 7). Numbers keep their digits.
Event: TypeAlias = tuple[str, Any]

# ijson scans an unfinished string again each time it gets more, so it gets few and large parts.
_PIECES_IN_A_BLOCK = 16
_LIKELY_OBJECT_END = re.compile(r'\}(?=[^{}"\n]*+(?:\{\s*+"|\n|\Z))')
_BEFORE_AN_OBJECT = re.compile(r'(?:[^{]++|\{(?!\s*+(?:"|\Z)))*+')
_BETWEEN_VALUES = re.compile(r'[^][{}"]*+')
# Python's json module writes or takes these three, and ijson does not.
_NOT_FINITE = re.compile(r'"(?<=\w") *+: *+(NaN|-?Infinity)')
_HALF_A_CHARACTER = re.compile(r"\\u(?i:d[c-f]\w\w(?<!\\.{6})(?<!\\ud[89ab]\w\w.{6}))")
_CONTROL_BYTES_AS_SPACES = bytes.maketrans(bytes(range(32)), b" " * 32)


def json_events(text: TextFile, start_char: int) -> Iterator[tuple[int, list[Event]]]:
    """The events from that place in the head on, in batches that each end with a row or so.

    Each batch has the line of its last object. Lists around the outermost objects give no events.
    """
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    line = next_line = 1 + text.head.count("\n", 0, start_char)
    open_objects = open_lists = chars_in_object = 0
    follows_object = False
    for part in _parts(text, start_char):
        line = next_line + part.count("\n", 0, max(part.rfind("{"), 0))
        next_line += part.count("\n")
        json = part
        if not open_objects:
            json = _BEFORE_AN_OBJECT.sub("", part, count=1)
            skipped = part[: len(part) - len(json)]
            open_lists += skipped.count("[") - skipped.count("]")
        elif follows_object:
            json = _BETWEEN_VALUES.sub("", part, count=1)
            json = f",{json}" if json.startswith(("{", "[", '"')) else json
        if not json:
            continue
        try:
            parser.send(json.encode().translate(_CONTROL_BYTES_AS_SPACES))
        # An absurd number raises the last two.
        except (ijson.JSONError, ValueError, ArithmeticError, SystemError):
            raise _error(text, "this object is not valid JSON", line) from None
        kinds = list(map(itemgetter(0), events))
        open_objects += kinds.count("start_map") - kinds.count("end_map")
        follows_object = kinds[-1:] == ["end_map"] and json.endswith("}")
        chars_in_object = 0 if "end_map" in kinds else chars_in_object + len(json)
        if chars_in_object > MAX_LINE_CHARS:
            raise _error(text, f"an object is longer than {MAX_LINE_CHARS:,} characters", line)
        yield line, events
        events.clear()
    if open_objects or open_lists:
        raise _error(text, "the JSON is cut short or its brackets do not pair up", line)


def _parts(text: TextFile, start_char: int) -> Iterator[str]:
    pieces = filter(None, text.pieces())
    held = next(pieces)[start_char:]
    while more := "".join(islice(pieces, _PIECES_IN_A_BLOCK)):
        block = held + more
        # The unfinished row waits for the next block, so that nothing to replace is cut in two.
        end = block.rfind("}") + 1 or len(block)
        yield from _cut_after_objects(block[:end])
        held = block[end:]
    yield from _cut_after_objects(held)


def _cut_after_objects(block: str) -> Iterator[str]:
    block = _HALF_A_CHARACTER.sub("?", _NOT_FINITE.sub(r'":"\1"', block))
    ends = (found.end() for found in _LIKELY_OBJECT_END.finditer(block))
    return (block[start:end] for start, end in pairwise((0, *ends, len(block))))


def _error(text: TextFile, problem: str, line: int) -> InputError:
    return InputError.at(text.name, f"{problem}; export it again with psql -At", line=line)
