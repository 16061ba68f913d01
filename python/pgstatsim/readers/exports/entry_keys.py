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
        self._identities = array("Q")
        self._are_exact = self._id_index is not None

    def add(self, cells: Sequence[str], *, is_toplevel: bool) -> tuple[str, int]:
        """Returns the query id, which is empty if unknown, and a hash of the key's rest."""
        query_id = "" if self._id_index is None else cells[self._id_index].strip()
        # A spreadsheet turns ids into floats, and a role sees only its own.
        if not _QUERY_ID.fullmatch(query_id):
            self._are_exact, query_id = False, ""
        owner = ",".join(cells[index].strip() for index in self._owner_indexes)
        rest = f"{owner},{is_toplevel}".encode()
        key = query_id.encode() + b"," + rest
        self._identities.append(int.from_bytes(blake2b(key, digest_size=8).digest()))
        return query_id, crc32(rest)

    def identities(self) -> Sequence[int] | None:
        return self._identities if self._are_exact else None
