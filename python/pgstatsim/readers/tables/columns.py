"""The names of columns, and the columns that hold free text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pgstatsim._core import TableRows

WHOLE_QUERY_COLUMNS = ("query", "query_text", "sql", "sql_text", "statement")
#: The usual names of `left(query, 60)` and its kin.
SHORTENED_QUERY_COLUMNS = ("short_query", "query_preview", "left", "substring", "substr")

_WORD_BOUNDARY = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
# As the reports of Heroku and Supabase have them.
_SYNONYMS = {
    **dict.fromkeys(("ncalls", "n_calls", "num_calls", "number_calls", "number_of_calls"), "calls"),
    "qry": "query",
}


def column_name(heading: str) -> str:
    """Undo the restyling of a heading: "Total Exec Time" becomes total_exec_time."""
    name = _WORD_BOUNDARY.sub("_", heading).strip("_").lower()
    return _SYNONYMS.get(name, name)


def find_column(columns: Sequence[str], names: Iterable[str]) -> int | None:
    """The position of the first of `names` that is among `columns`."""
    return next((columns.index(name) for name in names if name in columns), None)


def stripped_cells(rows: TableRows, index: int | None) -> list[str]:
    """A column that the table lacks has empty cells."""
    return [""] * len(rows) if index is None else list(map(str.strip, rows.column(index)))


def find_query_column(columns: Sequence[str]) -> int | None:
    return find_column(columns, WHOLE_QUERY_COLUMNS + SHORTENED_QUERY_COLUMNS)


def split_around_text(line: str, separator: str, width: int, text_index: int) -> list[str]:
    """Split into at most `width` cells, leaving surplus separators in the cell of free text."""
    *before, rest = line.split(separator, text_index)
    return before + rest.rsplit(separator, width - text_index - 1)
