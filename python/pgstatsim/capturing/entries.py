"""The few counters of a saved snapshot that tell the load, and who reads the view."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from psycopg import sql

from pgstatsim.capturing.queries import Reader
from pgstatsim.readers.exports.scrapes import (
    BLOCK_BYTES,
    LEAVES_TEXTS_OUT,
    OWN_MARK,
    READS_THE_VIEW,
    reads_texts,
)
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import open_text

#: Role, database and query id.
Key: TypeAlias = tuple[str, str, str]


@dataclass(frozen=True)
class Entry:
    calls: int = 0
    time_ms: float = 0
    rows: int = 0
    temp_bytes: int = 0
    shared_bytes: int = 0
    #: None if nothing shows it.
    names_the_view: bool | None = None
    leaves_texts_out: bool = False


def match_on_server(reader: Reader) -> dict[Key, bool]:
    """The entries that name the view, and whether each reads the texts. It costs a scrape."""
    query = sql.SQL(
        f"SELECT {OWN_MARK} userid::text, dbid::text, queryid::text, query !~* %s FROM {{}} "
        f"WHERE query ~* %s AND strpos(query, '{OWN_MARK}') = 0"
    ).format(reader.view)
    rows = reader.rows(query, LEAVES_TEXTS_OUT, READS_THE_VIEW)
    return {(role, database, query_id): texts for role, database, query_id, texts in rows}


def read_entries(path: Path, matched: Mapping[Key, bool] | None = None) -> dict[Key, Entry]:
    """The top-level ones. `matched` stands in for texts that the file lacks."""
    entries = {}
    with open_text(path) as text:
        table = Table(text, "calls", missing="the view has no calls column")
        for _, cells in table:
            row = dict(zip(table.columns, cells, strict=True))
            if row.get("toplevel") == "f":
                continue
            query = row.get("query", "")
            shared_blocks = int(row["shared_blks_hit"]) + int(row["shared_blks_read"])
            key = row["userid"], row["dbid"], row["queryid"]
            with_texts = reads_texts(query) if query else (matched or {}).get(key)
            is_known = bool(query) or matched is not None
            entries[key] = Entry(
                calls=int(row["calls"]),
                time_ms=float(row.get("total_exec_time") or row["total_time"]),
                rows=int(row["rows"]),
                temp_bytes=BLOCK_BYTES * int(row["temp_blks_written"]),
                shared_bytes=BLOCK_BYTES * shared_blocks,
                names_the_view=with_texts is not None if is_known else None,
                leaves_texts_out=with_texts is False,
            )
    return entries


def since(earlier: Entry | None, later: Entry) -> Entry:
    """An entry that was evicted and came back counts from zero."""
    if earlier is None or earlier.calls > later.calls:
        return later
    return Entry(
        calls=later.calls - earlier.calls,
        time_ms=later.time_ms - earlier.time_ms,
        temp_bytes=later.temp_bytes - earlier.temp_bytes,
    )
