"""Rows as JSON objects: in a list, one to a line, or inside whatever a tool wraps them in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.cursor import Row
from pgstatsim.readers.tables.json_events import json_events
from pgstatsim.readers.text.file import TextFile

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
        self._records = (found for found in _objects(text) if key_column in found[1])
        # Some tools leave out the keys whose value is null.
        self._firsts = list(islice(self._records, _ROWS_THAT_NAME_COLUMNS))
        self.columns = list(dict.fromkeys(name for _, record in self._firsts for name in record))

    def rows(self) -> Iterator[Row]:
        for line, record in chain(self._firsts, self._records):
            yield line, [record.get(column, "") for column in self.columns]


def _objects(text: TextFile) -> Iterator[tuple[int, dict[str, str]]]:
    """Each object that holds no other, with its line."""
    record: dict[str, str] | None = None
    first_line, name = 0, None
    start = _START.search(text.head)
    for line, events in json_events(text, start.start() if start else 0):
        for event, value in events:
            if event == "map_key":
                name = _name_of(value)
            elif event == "start_map":
                record, first_line, name = {}, line, None
            elif record is None:
                continue
            elif event == "end_map":
                yield first_line, record
                record = None
            elif name is not None:
                # A list is no figure, and its items belong to no column.
                record[name] = (
                    "[]" if event == "start_array" else "" if value is None else str(value)
                )
                name = None
