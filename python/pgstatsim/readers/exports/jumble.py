"""Walks a parse tree as PostgreSQL does for a query id, and counts what it meets.

The server walks the analysed tree, in which a table is an OID. So equal ids here mean only that
nothing in the text keeps two statements apart.
"""

from __future__ import annotations

from typing import Any
from zlib import crc32

from pgstatsim.readers.exports.parsing import Node

#: The versions that changed which statements share an id.
VERSIONS = (16, 17, 18, 19)

#: Stands for an application that no longer sends lists of any kind.
REWRITTEN = 100

_VALUES = frozenset(("ParamRef", "A_Const"))
_WITHOUT_MEANING = frozenset(
    ("location", "name_location", "arg_location", "list_start", "list_end")
) | {"rexpr_list_start", "rexpr_list_end", "inh", "relpersistence", "limitOption"}
# These wrap a name or a list, and are no work of their own.
_WRAPPERS = frozenset(("String", "List", "Integer", "A_Star"))
# Of a utility statement: a field, and the version from which it no longer enters the id.
_NORMALIZED_FROM = {
    "TransactionStmt": (("savepoint_name", "gid"), 17),
    "DeallocateStmt": (("name",), 17),
    "VariableSetStmt": (("args",), 18),
    "FetchStmt": (("howMany",), 19),
}
# These change the role after parsing, so their entry is not the one that parsing would make.
_MERGED_WITHOUT_A_NOTE = ("role", "session_authorization")
_CALL_NORMALIZED_FROM = 17
_LISTS_AND_NAMES_FROM = 18


def _is_value(node: Node) -> bool:
    while "TypeCast" in node:
        node = node["TypeCast"]["arg"]
    return "ParamRef" in node or "A_Const" in node


class Jumble:
    """What enters the id of `tree` under the rules of `version`."""

    def __init__(self, tree: Node, version: int, *, is_utility: bool) -> None:
        self.nodes = 0
        self.constants = 0
        #: Of those, the ones in lists that version 18 squashes.
        self.listed_constants = 0
        self.has_row_list = False
        self.has_many_rows = False
        #: Each table's name, and whether the text shows it to be temporary.
        self.relations: list[tuple[str, bool]] = []
        #: Tables beyond the first of each FROM clause.
        self.joins = 0
        #: Whether the server notes the place of a constant, to normalize it.
        self.notes_constants = False
        self._version = version
        self._keeps_values = is_utility
        self._words: list[str] = []
        self._visit(tree)

    @property
    def text(self) -> str:
        return " ".join(self._words)

    @property
    def id(self) -> int:
        return crc32(self.text.encode(errors="replace"))

    def _visit(self, node: Node) -> None:
        for key, value in node.items():
            if key in _VALUES:
                self._add_value(value)
            elif key not in _WITHOUT_MEANING:
                self._words.append(key)
                self.nodes += key[0].isupper() and key not in _WRAPPERS
                if isinstance(value, dict):
                    self._add_structure(key, value)
                elif isinstance(value, list):
                    self._add_list(key, value)
                else:
                    self._words.append(str(value))

    def _add_value(self, value: Node) -> None:
        self.nodes += 1
        self.constants += 1
        if self._keeps_values:
            self._words.append(str({**value, "location": 0}))
        else:
            self._words.append("$")
            self.notes_constants = True

    def _add_structure(self, key: str, fields: Node) -> None:
        if "relname" in fields:
            self._add_relation(fields)
        elif key == "ColumnRef" and self._version >= _LISTS_AND_NAMES_FROM:
            self._words += (
                part.get("String", {}).get("sval", "*") for part in fields["fields"][-2:]
            )
        elif key == "A_Expr" and fields["kind"] == "AEXPR_IN":
            self._visit({**fields, "rexpr": {"elements": fields["rexpr"]["List"]["items"]}})
        elif key in _NORMALIZED_FROM:
            self._add_normalized(fields, *_NORMALIZED_FROM[key])
        elif key == "query" or (key == "funccall" and self._version >= _CALL_NORMALIZED_FROM):
            keeps_values, self._keeps_values = self._keeps_values, False
            self._visit(fields)
            self._keeps_values = keeps_values
        else:
            self.joins += key == "JoinExpr"
            self._visit(fields)
        self._words.append(")")

    def _add_relation(self, fields: Node) -> None:
        name, schema = fields["relname"], fields.get("schemaname", "")
        is_temporary = fields.get("relpersistence") == "t" or schema.startswith("pg_temp")
        self.relations.append((name, is_temporary))
        if self._version == REWRITTEN:
            self._words.append(name)
        elif self._version >= _LISTS_AND_NAMES_FROM and not self._keeps_values:
            self._words.append(fields.get("alias", {}).get("aliasname", name))
        else:
            self._words += (schema, name)

    def _add_normalized(self, fields: Node, names: tuple[str, ...], from_version: int) -> None:
        # SET TRANSACTION keeps its values.
        is_exempt = fields.get("kind") == "VAR_SET_MULTI"
        if self._version >= from_version and not is_exempt and any(map(fields.get, names)):
            self.notes_constants |= fields.get("name") not in _MERGED_WITHOUT_A_NOTE
            fields = {key: value for key, value in fields.items() if key not in names}
        self._visit(fields)

    def _add_list(self, key: str, items: list[Any]) -> None:
        if key == "fromClause":
            self.joins += len(items) - 1
        elif key == "valuesLists":
            self.has_many_rows |= len(items) > 1
        elif key == "elements" and len(items) > 1 and "RowExpr" in items[0]:
            self.has_row_list = True
        if key in ("elements", "valuesLists") and self._version == REWRITTEN:
            return
        is_squashable = key == "elements" and len(items) > 1 and all(map(_is_value, items))
        if is_squashable and self._version >= _LISTS_AND_NAMES_FROM and not self._keeps_values:
            self.nodes += len(items)
            self.constants += len(items)
            self.listed_constants += len(items)
            self.notes_constants = True
            return
        for item in items:
            self._visit(item)
