"""What is kept of an export of the pg_stat_statements view."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pgstatsim.readers.exports.signs import Signs
from pgstatsim.readers.exports.statements import Statements


@dataclass(frozen=True)
class Export:
    """The view as columns of equal length, an item an entry. It holds no text unless asked.

    An entry without a visible text has the mean length of the visible ones.
    Without a toplevel column, every entry is top-level.
    """

    calls: Sequence[int]
    #: Execution time over all calls; None if the export has no time column.
    total_time_ms: Sequence[float] | None
    #: Those of the counters in counters.py that the export has, over all calls.
    counters: Mapping[str, Sequence[float]]
    #: Length of the stored text in UTF-8; None if the export shows no text and no length.
    text_bytes: Sequence[int] | None
    is_toplevel: Sequence[bool]
    statements: Statements
    #: Equal for the same entry in another snapshot; None without exact query ids.
    identities: Sequence[int] | None
    #: A version with just these columns, if the export has all of the view's.
    pg_version: str | None
    #: The rows whose texts name the view, and whether each reads it with the texts.
    view_readers: Mapping[int, bool]
    #: The start of the first rows' texts, on one line.
    text_starts: Sequence[str]
    signs: Signs
    warnings: tuple[str, ...]
    #: Those in the file, of which one was read.
    snapshots: int = 1

    @property
    def entries(self) -> int:
        return len(self.calls)

    @property
    def total_calls(self) -> int:
        return sum(self.calls)
