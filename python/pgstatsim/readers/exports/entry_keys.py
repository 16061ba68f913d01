"""What tells one entry of an export from another."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

from pgstatsim._core import TableRows
from pgstatsim.readers.tables.columns import find_column, stripped_cells

_QUERY_ID = re.compile(r"-?[0-9]{1,20}")
_OWNER_COLUMNS = (("userid", "rolname", "usename"), ("dbid", "datname"))
_ALL_BITS = (1 << 64) - 1


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


@lru_cache(4096)
def _hash_of_rest(is_toplevel: bool, *role_and_database: str) -> int:
    return _hash(",".join((*role_and_database, str(is_toplevel))))


class EntryKeys:
    def __init__(self, columns: Sequence[str]) -> None:
        self._id_index = find_column(columns, ("queryid", "query_id"))
        found = (find_column(columns, names) for names in _OWNER_COLUMNS)
        self._owner_indexes = [index for index in found if index is not None]
        self._has_toplevel = "toplevel" in columns
        #: By row. 0 where neither an id nor a text names the entry.
        self.keys = array("Q")
        self._are_exact = self._id_index is not None

    def add(
        self, batch: TableRows, queries: list[str], are_toplevel: list[bool]
    ) -> tuple[list[str], list[int]]:
        """Returns the query ids, which are empty where unknown, and a hash of each key's rest."""
        columns = (stripped_cells(batch, index) for index in self._owner_indexes)
        rests = list(map(_hash_of_rest, are_toplevel, *columns))
        id_cells = stripped_cells(batch, self._id_index)
        # A spreadsheet turns ids into floats, and a role sees only its own.
        query_ids = [cell if _QUERY_ID.fullmatch(cell) else "" for cell in id_cells]
        self._are_exact &= all(query_ids)
        names = [
            int(query_id) & _ALL_BITS if query_id else _hash(f"{cell},{query}") if query else None
            for query_id, cell, query in zip(query_ids, id_cells, queries, strict=True)
        ]
        self.keys.fromlist(
            [0 if name is None else name ^ rest for name, rest in zip(names, rests, strict=True)]
        )
        return query_ids, [rest >> 32 for rest in rests]

    def identities(self) -> Sequence[int] | None:
        return self.keys if self._are_exact else None

    def are_whole(self, *, is_whole_view: bool) -> bool:
        """Whether no two entries of a view can share a key."""
        has_owners = len(self._owner_indexes) == len(_OWNER_COLUMNS)
        return self._are_exact and has_owners and (self._has_toplevel or is_whole_view)
