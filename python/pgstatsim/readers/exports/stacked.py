"""Tells the snapshots apart that were appended to one file. Their counts must not be summed."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pgstatsim.readers.exports.timestamps import find_moment_column

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Without role and database, the rows of two tenants repeat their keys as snapshots do.
_LEAST_OVERLAP = 0.1
_LEAST_OVERLAP_OF_PARTIAL_KEYS = 0.5
_MOST_FALLING_SHARE = 0.1
_MOST_REPEATS_BY_CHANCE = 4


@dataclass(frozen=True)
class Pick:
    """The rows to read, where that is not all of them."""

    rows: frozenset[int]
    snapshots: int
    #: Follows the file's name in a warning.
    remark: str


class RowMoments:
    """The moment at which each row was taken, if a column tells."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._index = find_moment_column(columns)
        self._numbers: dict[str, int] = {}
        self._of_row = array("I")

    def add(self, cells_of_column: Callable[[int], Iterable[str]]) -> None:
        if self._index is None:
            return
        for moment in map(str.strip, cells_of_column(self._index)):
            self._of_row.append(self._numbers.setdefault(moment, len(self._numbers)))

    def in_order(self) -> list[Sequence[int]]:
        """The rows of each moment, the earliest first."""
        rows: list[list[int]] = [[] for _ in self._numbers]
        for row, number in enumerate(self._of_row):
            rows[number].append(row)
        moments = list(self._numbers)
        if all(_ISO_DATE.match(moment) for moment in moments):
            moments.sort()
        elif all(moment.isdigit() for moment in moments):
            moments.sort(key=lambda digits: (len(digits), digits))
        return [rows[self._numbers[moment]] for moment in moments]


@dataclass(frozen=True)
class Stack:
    """All rows of a file. A key is 0 where nothing names the entry."""

    keys: Sequence[int]
    calls: Sequence[int]
    #: Whether the keys hold all that tells the view's entries apart.
    has_whole_keys: bool
    moments: RowMoments
    #: The first row of each table after the first.
    table_starts: Sequence[int]

    def pick(self, *, wants_first: bool) -> Pick | None:
        named = len(self.keys) - self.keys.count(0)
        if len(set(self.keys) - {0}) == named:
            return None
        snapshots = self._snapshots()
        if snapshots and any(before != after for before, after in self._shared_calls(snapshots)):
            return self._one_of(snapshots, wants_first=wants_first)
        return self._each_entry_once() if snapshots or self.has_whole_keys else None

    def _snapshots(self) -> list[Sequence[int]]:
        by_moment = self.moments.in_order()
        # clock_timestamp() gives each row a moment of its own.
        is_per_row = 2 * len(by_moment) > len(self.keys)
        for marked in ([] if is_per_row else by_moment, self._blocks(self.table_starts)):
            if len(marked) > 1 and self._shared_calls(marked):
                return marked
        # Each new snapshot brings the busiest entry once more, whereas stray twins come anywhere.
        blocks = self._blocks(self._starts_of_repeats())
        counts = Counter(filter(None, self.keys))
        shared = self._shared_calls(blocks)
        overlap = len(shared) / max(map(len, blocks[-2:]))
        if len(blocks) > max(counts.values()) or len(shared) < min(len(counts), 2):
            return []
        if self.has_whole_keys:
            return blocks if overlap >= _LEAST_OVERLAP else []
        rises = any(after > before for before, after in shared) and not _fall(shared)
        is_no_chance = len(shared) > 1 and len(shared) + len(blocks) > _MOST_REPEATS_BY_CHANCE
        is_no_chance &= 2 * min(map(len, blocks)) > len(blocks[-1])
        return (
            blocks if overlap >= _LEAST_OVERLAP_OF_PARTIAL_KEYS and rises and is_no_chance else []
        )

    def _blocks(self, starts: Sequence[int]) -> list[Sequence[int]]:
        edges = dict.fromkeys((0, *starts, len(self.keys)))
        return [range(start, end) for start, end in pairwise(edges)]

    def _starts_of_repeats(self) -> list[int]:
        """Going backwards is exact unless entries were evicted, since a table only gains others."""
        starts = []
        seen: set[int] = set()
        for row in reversed(range(len(self.keys))):
            if self.keys[row] and self.keys[row] in seen:
                starts.append(row + 1)
                seen.clear()
            seen.add(self.keys[row])
        return starts[::-1]

    def _shared_calls(self, snapshots: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        """The calls of each entry that is in both of the last two."""
        before = {self.keys[row]: self.calls[row] for row in snapshots[-2] if self.keys[row]}
        rows = (row for row in snapshots[-1] if self.keys[row] in before)
        return [(before[self.keys[row]], self.calls[row]) for row in rows]

    def _one_of(self, snapshots: Sequence[Sequence[int]], *, wants_first: bool) -> Pick:
        remark = (
            f"repeats its entries, so it is taken for {len(snapshots):,} snapshots, and the "
            f"{'first' if wants_first else 'last'} is read"
        )
        if _fall(self._shared_calls(snapshots)):
            remark += "; counts fall between them, so check that they are of one server"
        return Pick(frozenset(snapshots[0 if wants_first else -1]), len(snapshots), remark)

    def _each_entry_once(self) -> Pick:
        latest: dict[int, int] = {}
        for row, key in enumerate(self.keys):
            # A row that nothing names has no twin.
            entry = key or -1 - row
            if self.calls[row] >= self.calls[latest.setdefault(entry, row)]:
                latest[entry] = row
        remark = (
            f"repeats entries in {len(self.keys) - len(latest):,} of its rows, so each entry "
            "counts once, with its highest count of calls"
        )
        return Pick(frozenset(latest.values()), 1, remark)


def _fall(shared_calls: Sequence[tuple[int, int]]) -> bool:
    fallen = sum(after < before for before, after in shared_calls)
    return fallen > _MOST_FALLING_SHARE * len(shared_calls)
