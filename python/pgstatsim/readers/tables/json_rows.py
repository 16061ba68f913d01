"""Rows as JSON objects: in a list, one to a line, or inside whatever a tool wraps them in."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from pgstatsim.errors import InputError
from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row
from pgstatsim.readers.text.file import MAX_LINE_CHARS, TextFile

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_FLAT_OBJECT = re.compile(rf'\{{(?:[^{{}}"]++|{_STRING})*+\}}', re.DOTALL)
_UNFINISHED_OBJECT = re.compile(rf'\{{(?:[^{{}}"]++|{_STRING})*+(?:"|\Z)', re.DOTALL)
_MARK = re.compile(rf'{_STRING}|["{{}}\[\]]', re.DOTALL)
# Perhaps under psql's heading, or after the echoed query.
_START = re.compile(r'^[ \t]*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', re.MULTILINE)
_MOST_LINES_BEFORE = 12
_ROWS_THAT_NAME_COLUMNS = 20

_name_of = lru_cache(maxsize=256)(column_name)


def looks_like_json(head: str) -> bool:
    found = _START.search(head)
    if not found:
        return False
    before = head[: found.start()]
    # In another kind of table it would be part of a query.
    return before.count("\n") <= _MOST_LINES_BEFORE and not re.search(
        r"\bcalls\s*[,;|\t]|[,;|\t][^\S\t]*+calls\s*$", before, re.MULTILINE | re.IGNORECASE
    )


class JsonRows:
    """The objects that have `key_column`, streamed. Numbers keep their digits."""

    def __init__(self, text: TextFile, key_column: str) -> None:
        self._text = text
        self._records = (found for found in self._objects() if key_column in found[1])
        # Some tools leave out the keys whose value is null.
        self._firsts = list(islice(self._records, _ROWS_THAT_NAME_COLUMNS))
        self.columns = list(dict.fromkeys(name for _, record in self._firsts for name in record))

    def rows(self) -> Iterator[Row]:
        for line, record in chain(self._firsts, self._records):
            yield line, [record.get(column, "") for column in self.columns]

    def _objects(self) -> Iterator[tuple[int, dict[str, str]]]:
        pending, line, depth, wanted_chars = "", 1, 0, 0
        waiting: list[str] = []
        waiting_chars = 0
        for piece in self._pieces():
            waiting.append(piece)
            waiting_chars += len(piece)
            # A long object is looked at again only when twice as much of it has come.
            if piece and waiting_chars < wanted_chars:
                continue
            pending, waiting, waiting_chars = "".join([pending, *waiting]), [], 0
            position = counted = 0
            while mark := _MARK.search(pending, position):
                start = mark.start()
                if mark[0] == "{" and (flat := _FLAT_OBJECT.match(pending, start)):
                    line, counted = line + pending.count("\n", counted, start), start
                    yield line, self._parse(flat[0], line)
                    position = flat.end()
                elif mark[0] == '"' or _UNFINISHED_OBJECT.match(pending, start):
                    position = start
                    break
                else:
                    depth += (mark[0] in "{[") - (mark[0] in "}]")
                    position = mark.end()
            else:
                position = len(pending)
            line += pending.count("\n", counted, position)
            pending = pending[position:]
            wanted_chars = len(pending)
            if wanted_chars > MAX_LINE_CHARS:
                raise self._error(f"an object is longer than {MAX_LINE_CHARS:,} characters", line)
        if pending or depth:
            raise self._error("the JSON is cut short or its brackets do not pair up", line)

    def _pieces(self) -> Iterator[str]:
        """From the JSON's start. An empty one marks the end."""
        start = _START.search(self._text.head)
        pieces = filter(None, self._text.pieces())
        first = next(pieces)
        skipped = start.start() if start else 0
        yield "\n" * first.count("\n", 0, skipped) + first[skipped:]
        yield from pieces
        yield ""

    def _parse(self, text: str, line: int) -> dict[str, str]:
        try:
            record = json.loads(
                text, parse_int=str, parse_float=str, parse_constant=str, strict=False
            )
        except (ValueError, RecursionError):
            raise self._error("this object is not valid JSON", line) from None
        return {
            _name_of(name): "" if value is None else str(value).encode(errors="replace").decode()
            for name, value in record.items()
        }

    def _error(self, problem: str, line: int) -> InputError:
        return InputError.at(
            self._text.name, f"{problem}; export it again with psql -At", line=line
        )
