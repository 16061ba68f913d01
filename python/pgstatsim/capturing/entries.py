"""The few counters of a saved snapshot that tell the load, and who reads the view."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from pgstatsim.capturing.queries import OWN_MARK
from pgstatsim.capturing.sessions import LEAVES_TEXTS_OUT, READS_THE_VIEW
from pgstatsim.readers.tables.table import Table
from pgstatsim.readers.text.file import open_text

_BLOCK_BYTES = 8192
_LONGEST_AGENT_QUERY_CHARS = 20_000

#: Role, database and query id.
Key: TypeAlias = tuple[str, str, str]


@dataclass(frozen=True)
class Entry:
    calls: int = 0
    time_ms: float = 0
    temp_bytes: int = 0
    shared_bytes: int = 0
    has_text: bool = False
    names_the_view: bool = False
    leaves_texts_out: bool = False


def read_entries(path: Path) -> dict[Key, Entry]:
    """The top-level ones."""
    entries = {}
    with open_text(path) as text:
        table = Table(text, "calls", missing="the view has no calls column")
        for _, cells in table:
            row = dict(zip(table.columns, cells, strict=True))
            if row.get("toplevel") == "f":
                continue
            query = row.get("query", "")[:_LONGEST_AGENT_QUERY_CHARS].lower()
            shared_blocks = int(row["shared_blks_hit"]) + int(row["shared_blks_read"])
            entries[row["userid"], row["dbid"], row["queryid"]] = Entry(
                calls=int(row["calls"]),
                time_ms=float(row.get("total_exec_time") or row["total_time"]),
                temp_bytes=_BLOCK_BYTES * int(row["temp_blks_written"]),
                shared_bytes=_BLOCK_BYTES * shared_blocks,
                has_text=bool(query),
                names_the_view=OWN_MARK not in query and bool(re.search(READS_THE_VIEW, query)),
                leaves_texts_out=bool(re.search(LEAVES_TEXTS_OUT, query)),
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
