"""What the texts of an export tell, as columns for the core."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field

from pgstatsim import _core
from pgstatsim.readers.exports.families import FamilySorter
from pgstatsim.readers.exports.jumble import VERSIONS
from pgstatsim.readers.exports.statements import Statement

_COMMAND_CODES = {name: code for code, name in enumerate(_core.COMMANDS)}
_NEVER = 255
# People cut texts to a round length.
_CUT_LENGTH_STEP = 10
# A stored text is trimmed, and a reader may have trimmed it further.
_LEAST_CUT_BYTES = 8


@dataclass
class StatementColumns:
    """An item an entry. Each is explained at the same field of `Statement`."""

    commands: array[int] = field(default_factory=lambda: array("B"))
    is_prepared: array[int] = field(default_factory=lambda: array("B"))
    noted_from_version: array[int] = field(default_factory=lambda: array("B"))
    nodes: array[float] = field(default_factory=lambda: array("f"))
    constants: array[float] = field(default_factory=lambda: array("f"))
    listed_constants: array[float] = field(default_factory=lambda: array("f"))
    tables: array[float] = field(default_factory=lambda: array("f"))
    joins: array[float] = field(default_factory=lambda: array("f"))
    hidden_lists: array[float] = field(default_factory=lambda: array("f"))
    #: A column for each of jumble.VERSIONS. Role, database and nesting are part of an id.
    ids: list[array[int]] = field(default_factory=lambda: [array("I") for _ in VERSIONS])
    #: As the core numbers them.
    families: bytes = b""
    skeletons: Sequence[int] = ()


class StatementCollector:
    def __init__(self) -> None:
        self._columns = StatementColumns()
        self._sorter = FamilySorter()
        self._lengths = array("I")
        self._is_utility: list[bool] = []
        self._may_be_cut: list[bool] = []

    def add(
        self, statement: Statement, chars: int, *, query_id: str, owner: int, is_local: bool
    ) -> None:
        """`owner` is a hash of role, database and nesting. `is_local` says it used local blocks."""
        columns = self._columns
        columns.commands.append(_COMMAND_CODES[statement.command])
        columns.is_prepared.append(statement.is_prepared)
        noted_from = statement.noted_from_version
        columns.noted_from_version.append(_NEVER if noted_from is None else noted_from)
        columns.nodes.append(statement.nodes)
        columns.constants.append(statement.constants)
        columns.listed_constants.append(statement.listed_constants)
        columns.tables.append(statement.tables)
        columns.joins.append(statement.joins)
        columns.hidden_lists.append(statement.hidden_lists)
        for column, one in zip(columns.ids, statement.ids, strict=True):
            column.append(one and one ^ owner)
        self._lengths.append(chars)
        self._is_utility.append(statement.is_utility)
        # Much of a query still parses when it is cut, and little of a utility statement.
        self._may_be_cut.append(statement.is_mended or not statement.is_utility)
        self._sorter.add(statement, query_id=query_id, owner=owner, uses_local_blocks=is_local)

    def finish(self, read_bytes: Sequence[int], stored_bytes: Sequence[int]) -> StatementColumns:
        """A text that is shorter than the stored one was cut, and its rest is taken to be alike."""
        columns = self._columns
        longest = max(self._lengths)
        cut_length = longest if longest % _CUT_LENGTH_STEP == 0 else None
        are_cut = []
        for row, (read, stored) in enumerate(zip(read_bytes, stored_bytes, strict=True)):
            is_shorter = 0 < read <= stored - _LEAST_CUT_BYTES
            are_cut.append(
                is_shorter or (self._lengths[row] == cut_length and self._may_be_cut[row])
            )
            if is_shorter and not self._is_utility[row]:
                for column in (columns.nodes, columns.constants, columns.listed_constants):
                    column[row] *= stored / read
        if sum(are_cut) > 1:
            self._forget_ids(are_cut)
        columns.families, columns.skeletons = self._sorter.finish(are_cut)
        return columns

    def _forget_ids(self, are_cut: list[bool]) -> None:
        """What tells cut texts apart may lie in the part that is missing, unless that is a list."""
        for row, is_cut in enumerate(are_cut):
            if is_cut and not self._columns.listed_constants[row]:
                for column in self._columns.ids:
                    column[row] = 0
