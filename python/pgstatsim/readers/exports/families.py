"""Sorts an export's rows into families: entries that differ only in something incidental."""

from __future__ import annotations

from array import array
from collections import Counter
from zlib import crc32

from pgstatsim import _core
from pgstatsim.readers.exports.statements import Statement

_CODES = {facts.name: code for code, facts in enumerate(_core.FAMILIES)}
_OTHERS = (_CODES["other_queries"], _CODES["other_utilities"])
_FEWEST_TWINS = 3


class FamilySorter:
    """Adds what only the rows together reveal. It keeps a few hashes of each, and no text."""

    def __init__(self) -> None:
        self._families = bytearray()
        self._skeletons = array("I")
        self._loose_skeletons = array("I")
        self._tree_ids = array("I")
        self._owners = array("I")
        self._stems: list[frozenset[str]] = []
        self._shared_stems: dict[frozenset[str], frozenset[str]] = {}
        self._temporary_stems: set[str] = set()

    def add(
        self, statement: Statement, *, query_id: str, owner: int, uses_local_blocks: bool
    ) -> None:
        """`query_id` is empty where unknown. `owner` stands for role and database."""
        stand_in = query_id or f"row {len(self._families)}"
        skeleton = statement.skeleton or crc32(stand_in.encode())
        self._families.append(_CODES["temporary_tables" if uses_local_blocks else statement.family])
        self._skeletons.append(skeleton)
        self._loose_skeletons.append(statement.loose_skeleton)
        self._tree_ids.append(statement.ids[0])
        self._owners.append(owner)
        self._stems.append(self._shared_stems.setdefault(statement.stems, statement.stems))
        self._temporary_stems |= statement.temporary_stems

    def finish(self, are_cut: list[bool]) -> tuple[bytes, array[int]]:
        """Each row's family as the core numbers them, and a hash of what its rewrite leaves."""
        families, skeletons = self._families, self._skeletons
        for row, stems in enumerate(self._stems):
            if stems & self._temporary_stems or families[row] == _CODES["temporary_tables"]:
                families[row] = _CODES["temporary_tables"]
                skeletons[row] = self._loose_skeletons[row]
        twins = Counter(skeletons)
        # Texts that were cut to one length look alike without being so.
        rows = [
            row
            for row, skeleton in enumerate(skeletons)
            if twins[skeleton] >= _FEWEST_TWINS and families[row] in _OTHERS and not are_cut[row]
        ]
        owned = Counter((skeletons[row], self._owners[row]) for row in rows)
        same_trees = Counter((self._tree_ids[row], self._owners[row]) for row in rows)
        for row in rows:
            tree_id, owner = self._tree_ids[row], self._owners[row]
            if tree_id and same_trees[tree_id, owner] >= _FEWEST_TWINS:
                families[row] = _CODES["comments"]
            elif owned[skeletons[row], owner] >= _FEWEST_TWINS:
                families[row] = _CODES["schemas"]
            else:
                families[row] = _CODES["roles"]
        return bytes(families), skeletons
