"""Rows as JSON objects: in a list, one to a line, or inside whatever a tool wraps them in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from pgstatsim.readers.tables.columns import (
    SHORTENED_QUERY_COLUMNS,
    WHOLE_QUERY_COLUMNS,
    column_name,
)
from pgstatsim.readers.tables.cursor import Row
from pgstatsim.readers.tables.json_events import json_events
from pgstatsim.readers.text.file import TextFile

# Perhaps under psql's heading, or after the echoed query.
_START = re.compile(r'^[ \t]*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', re.MULTILINE)
_MOST_LINES_BEFORE = 12
_ROWS_THAT_NAME_COLUMNS = 20
# An object that holds more is only their wrapper.
_MOST_WAITING_ROWS = 1000
_NAMING_COLUMNS = (*WHOLE_QUERY_COLUMNS, *SHORTENED_QUERY_COLUMNS, "queryid", "query_id")
_NO_FIGURE = "[]"

_name_of = lru_cache(maxsize=256)(column_name)


def looks_like_json(head: str) -> bool:
    found = _START.search(head)
    if not found:
        return False
    before = head[: found.start()]
    # In another kind of table it would be part of a query.
    return before.count("\n") <= _MOST_LINES_BEFORE and not re.search(
        r"calls\s*[,;|\t]|[,;|\t][^\S\t]*+n?calls\s*$", before, re.MULTILINE | re.IGNORECASE
    )


class JsonRows:
    """The objects that have `key_column`, streamed. Numbers keep their digits."""

    def __init__(self, text: TextFile, key_column: str) -> None:
        self._records = ((row.line, row.fields) for row in _rows(text, key_column))
        # Some tools leave out the keys whose value is null.
        self._firsts = list(islice(self._records, _ROWS_THAT_NAME_COLUMNS))
        self.columns = list(dict.fromkeys(name for _, record in self._firsts for name in record))

    def rows(self) -> Iterator[Row]:
        for line, record in chain(self._firsts, self._records):
            yield line, [record.get(column, "") for column in self.columns]


@dataclass(slots=True)
class _Object:
    line: int
    is_in_list: bool
    #: Its own numbers and texts. A list or an object stands as "[]", which is no figure.
    fields: dict[str, str] = field(default_factory=dict)
    #: The objects inside it that may be rows.
    inner: list[_Object] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return any(self.fields.get(name, _NO_FIGURE) != _NO_FIGURE for name in _NAMING_COLUMNS)


def _rows(text: TextFile, key_column: str) -> Iterator[_Object]:
    open_objects: list[_Object] = []
    name = None
    start = _START.search(text.head)
    for line, events in json_events(text, start.start() if start else 0):
        for event, value in events:
            if event == "map_key":
                name = _name_of(value)
                continue
            if name is not None:
                is_scalar = event not in ("start_map", "start_array")
                cell = _NO_FIGURE if not is_scalar else "" if value is None else str(value)
                open_objects[-1].fields[name] = cell
            if event == "start_map":
                open_objects.append(_Object(line, is_in_list=name is None))
            elif event == "end_map":
                yield from _close(open_objects, key_column)
            name = None


def _close(open_objects: list[_Object], key_column: str) -> list[_Object]:
    """Returns the rows that are now certain. The others wait for the object around them."""
    rows = _rows_in(open_objects.pop(), key_column)
    if not open_objects:
        return rows
    outer = open_objects[-1]
    outer.inner += rows
    if len(outer.inner) < _MOST_WAITING_ROWS:
        return []
    rows, outer.inner = _without_totals(outer.inner), outer.inner[-1:]
    return rows[:-1] if rows[-1] is outer.inner[0] else rows


def _rows_in(closed: _Object, key_column: str) -> list[_Object]:
    inner = _without_totals(closed.inner)
    if key_column in closed.fields and (closed.is_named or not inner):
        # What it holds is its details, unless that names statements of its own.
        return [closed, *(row for row in inner if row.is_named)]
    if len(inner) == 1 and closed.is_named and not (inner[0].is_in_list or inner[0].is_named):
        # Its figures stand in an object of their own.
        closed.fields |= inner[0].fields
        return [closed]
    return inner


def _without_totals(objects: list[_Object]) -> list[_Object]:
    """A summary beside a list of rows may count calls too."""
    if not any(one.is_in_list for one in objects):
        return objects
    return [one for one in objects if one.is_in_list or one.is_named]
