"""What the text of a statement tells of its cost, its family and its id in each version."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from zlib import crc32

from pgstatsim.readers.exports.jumble import REWRITTEN, VERSIONS, Jumble
from pgstatsim.readers.exports.parsing import READ_CHARS, Node, parse

_COMMANDS = {
    "SelectStmt": "select",
    **dict.fromkeys(("InsertStmt", "UpdateStmt", "DeleteStmt", "MergeStmt"), "write"),
    "TransactionStmt": "transaction_control",
}
_FIRST_WORDS = {
    **dict.fromkeys(("select", "with", "values", "table", "("), "select"),
    **dict.fromkeys(("insert", "update", "delete", "merge"), "write"),
}
_UTILITY_FAMILIES = {
    "VariableSetStmt": "set",
    "DoStmt": "do_blocks",
    "CallStmt": "calls",
    "DeallocateStmt": "prepared_names",
    **dict.fromkeys(("DeclareCursorStmt", "FetchStmt", "ClosePortalStmt"), "cursors"),
}
_ANALYSING_UTILITIES = ("DeclareCursorStmt", "ExplainStmt", "CreateTableAsStmt")
# What version 18 leaves of a list.
_SQUASHED_LIST = "/*, ... */"
_INCIDENTAL = re.compile(r"\b[0-9a-f]*\d[0-9a-f]*\b|\d++")
_LOOSELY_READ_CHARS = 600
_NODES_PER_TOKEN = 0.7
_REMEMBERED_TEXTS = 1024


@dataclass(frozen=True, kw_only=True)
class Statement:
    #: "select", "write", "utility" or "transaction_control".
    command: str = "select"
    #: By PREPARE in SQL, so that its calls are neither parsed nor given an id.
    is_prepared: bool = False
    #: Its text did not parse as it was.
    is_mended: bool = False
    #: The parser made nothing of its text.
    is_guessed: bool = False
    #: Of its raw parse tree; 0 if unknown.
    nodes: float = 0
    constants: float = 1
    listed_constants: float = 0
    tables: int = 1
    joins: int = 0
    #: Lists that version 18 has squashed, whose lengths the text no longer shows.
    hidden_lists: int = 0
    #: The first version whose parse hook stores it; 0 for every version, and None for none.
    noted_from_version: int | None = 0
    #: As far as this one text tells.
    family: str = "other_queries"
    #: Equal for statements that the family's rewrite would merge; 0 if unknown.
    skeleton: int = 0
    #: The same with the digits taken out of every name.
    loose_skeleton: int = 0
    #: The names of its tables without their digits, and those that it makes temporary.
    stems: frozenset[str] = frozenset()
    temporary_stems: frozenset[str] = frozenset()
    #: By jumble.VERSIONS: equal for texts that share an id there, and 0 where the text cannot tell.
    ids: tuple[int, ...] = (0,) * len(VERSIONS)

    @property
    def is_utility(self) -> bool:
        return self.command in ("utility", "transaction_control")

    def stretched(self, factor: float) -> Statement:
        """For a text of which only the start was read, taking the rest to be alike."""
        return replace(
            self,
            nodes=self.nodes * factor,
            constants=self.constants * factor,
            listed_constants=self.listed_constants * factor,
            # A list at the end may go on for any length. Anything else there tells rows apart.
            ids=self.ids if self.is_utility or self.listed_constants else Statement.ids,
        )


#: A row without a text is taken for a planned statement with constants.
UNKNOWN = Statement()


def describe(query: str, *, question_marks: bool) -> Statement:
    """With `question_marks`, a ? stands for a constant, as it did before version 10."""
    statement = _describe(query[:READ_CHARS], question_marks)
    if len(query) <= READ_CHARS:
        return statement
    rest = _hash(query[READ_CHARS:])
    statement = statement.stretched(1 if statement.is_utility else len(query) / READ_CHARS)
    if statement.family in ("in_lists", "multi_row_values"):
        return statement
    ids = tuple(one and one ^ rest for one in statement.ids)
    return replace(statement, ids=ids, skeleton=statement.skeleton ^ rest)


@lru_cache(_REMEMBERED_TEXTS)
def _describe(query: str, question_marks: bool) -> Statement:
    parsed = parse(query, question_marks=question_marks)
    if parsed.tree is None:
        return replace(_by_tokens(parsed.tokens), is_guessed=True)
    tree = parsed.tree
    is_prepared = "PrepareStmt" in tree
    if is_prepared:
        tree = tree["PrepareStmt"]["query"]
    ((kind, fields),) = tree.items()
    command = _COMMANDS.get(kind, "utility")
    try:
        if command in ("select", "write") and "intoClause" not in fields:
            statement = _planned(tree, command)
        else:
            statement = _utility(tree, "utility" if command == "select" else command)
    except RecursionError:
        return Statement(command=command, nodes=len(query.split()) * _NODES_PER_TOKEN)
    return replace(
        statement,
        is_prepared=is_prepared,
        is_mended=bool(parsed.tokens),
        hidden_lists=query.count(_SQUASHED_LIST),
    )


def _by_tokens(tokens: tuple[str, ...]) -> Statement:
    # A text cut off inside its leading comment tells nothing, and most statements are planned.
    if not tokens:
        return UNKNOWN
    command = _FIRST_WORDS.get(tokens[0].lower(), "utility")
    if command == "utility":
        return Statement(
            command=command, nodes=1, noted_from_version=None, family="other_utilities"
        )
    constants = sum(token.startswith("$") for token in tokens)
    return Statement(command=command, nodes=len(tokens) * _NODES_PER_TOKEN, constants=constants)


def _planned(tree: Node, command: str) -> Statement:
    # Before version 18, a row's own id already says all.
    jumble = Jumble(tree, 18, is_utility=False)
    family = "other_queries"
    if jumble.has_many_rows:
        family = "multi_row_values"
    elif jumble.listed_constants or jumble.has_row_list:
        family = "in_lists"
    newest_id = jumble.id
    is_merged_further = jumble.has_many_rows or jumble.has_row_list
    return _statement(
        jumble,
        command=command,
        noted_from_version=0 if jumble.notes_constants else None,
        family=family,
        skeleton=Jumble(tree, REWRITTEN, is_utility=False).id if is_merged_further else newest_id,
        ids=tuple(newest_id if version >= 18 else 0 for version in VERSIONS),
    )


def _utility(tree: Node, command: str) -> Statement:
    ((kind, fields),) = tree.items()
    # SELECT INTO becomes CREATE TABLE AS. Other utilities leave their query as it was written.
    if kind == "SelectStmt":
        tree = {"query": tree}
    elif kind not in _ANALYSING_UTILITIES:
        tree = {kind: {"raw_query" if key == "query" else key: one for key, one in fields.items()}}
    jumbles = {version: Jumble(tree, version, is_utility=True) for version in VERSIONS}
    family = _UTILITY_FAMILIES.get(kind, "other_utilities")
    if kind == "TransactionStmt" and ("savepoint_name" in fields or "gid" in fields):
        family = "savepoints" if "savepoint_name" in fields else "prepared_names"
    newest = jumbles[VERSIONS[-1]]
    if kind == "DropStmt":
        paths = (one["List"]["items"] for one in fields["objects"] if "List" in one)
        newest.relations += ((path[-1].get("String", {}).get("sval", ""), False) for path in paths)
    if family in ("do_blocks", "cursors"):
        skeleton = _hash(kind)
    else:
        skeleton = Jumble(tree, REWRITTEN, is_utility=True).id
    return _statement(
        newest,
        command=command,
        noted_from_version=next((v for v, one in jumbles.items() if one.notes_constants), None),
        family=family,
        skeleton=skeleton,
        ids=tuple(one.id for one in jumbles.values()),
    )


def _statement(
    jumble: Jumble,
    *,
    command: str,
    noted_from_version: int | None,
    family: str,
    skeleton: int,
    ids: tuple[int, ...],
) -> Statement:
    stems = [(_INCIDENTAL.sub("#", name), is_temporary) for name, is_temporary in jumble.relations]
    return Statement(
        command=command,
        nodes=jumble.nodes,
        constants=jumble.constants,
        listed_constants=jumble.listed_constants,
        tables=len(jumble.relations),
        joins=jumble.joins,
        noted_from_version=noted_from_version,
        family=family,
        skeleton=skeleton,
        loose_skeleton=_hash(_INCIDENTAL.sub("", jumble.text[:_LOOSELY_READ_CHARS])),
        stems=frozenset(stem for stem, _ in stems),
        temporary_stems=frozenset(stem for stem, is_temporary in stems if is_temporary),
        ids=ids,
    )


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))
