"""What tells one entry of an export from another."""

from __future__ import annotations

import re
from array import array
from collections.abc import Sequence
from hashlib import blake2b
from zlib import crc32

from pgstatsim.readers.tables.columns import find_column

_QUERY_ID = re.compile(r"-?[0-9]{1,20}")
_OWNER_COLUMNS = (("userid", "rolname", "usename"), ("dbid", "datname"))


class EntryKeys:
    def __init__(self, columns: Sequence[str]) -> None:
        self._id_index = find_column(columns, ("queryid", "query_id"))
        found = (find_column(columns, names) for names in _OWNER_COLUMNS)
        self._owner_indexes = [index for index in found if index is not None]
        self._has_toplevel = "toplevel" in columns
        #: By row. 0 where neither an id nor a text names the entry.
        self.keys = array("Q")
        self._are_exact = self._id_index is not None

    def add(self, cells: Sequence[str], query: str, *, is_toplevel: bool) -> tuple[str, int]:
        """Returns the query id, which is empty if unknown, and a hash of the key's rest."""
        query_id = "" if self._id_index is None else cells[self._id_index].strip()
        name = query_id
        # A spreadsheet turns ids into floats, and a role sees only its own.
        if not _QUERY_ID.fullmatch(query_id):
            self._are_exact, query_id, name = False, "", query and f"{query_id},{query}"
        owner = ",".join(cells[index].strip() for index in self._owner_indexes)
        rest = f"{owner},{is_toplevel}".encode()
        digest = blake2b(name.encode() + b"," + rest, digest_size=8).digest()
        self.keys.append(int.from_bytes(digest) if name else 0)
        return query_id, crc32(rest)

    def identities(self) -> Sequence[int] | None:
        return self.keys if self._are_exact else None

    def are_whole(self, *, is_whole_view: bool) -> bool:
        """Whether no two entries of a view can share a key."""
        has_owners = len(self._owner_indexes) == len(_OWNER_COLUMNS)
        return self._are_exact and has_owners and (self._has_toplevel or is_whole_view)
