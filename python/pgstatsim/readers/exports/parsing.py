"""Gives an export's texts to PostgreSQL's own parser, and mends those that are no longer SQL."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import pgparse

#: A node of the raw parse tree, or one of its structures, as libpg_query writes it in JSON.
Node: TypeAlias = dict[str, Any]

#: Texts may have megabytes. This much shows what a statement is, and cannot nest deeply enough to
#: overflow the parser's stack.
READ_CHARS = 16_000

# A text that was cut in the middle of a clause is tried without so many of its last tokens.
_MOST_DROPPED_TOKENS = 6
_CLOSERS = {"(": ")", "[": "]", "case": "end"}
# psql and COPY's text format spell these with a backslash.
_SPELT_SPACE = re.compile(r"\\[nrt]|\x00")
_QUOTED_START = re.compile(r"""\$\w*\$|[A-Za-z]?'""")


@dataclass(frozen=True)
class Parsed:
    #: None if nothing made the text parse.
    tree: Node | None
    #: Only where the text did not parse as it was; without comments.
    tokens: tuple[str, ...] = ()


def parse(query: str, *, question_marks: bool) -> Parsed:
    """With `question_marks`, a ? stands for a constant, as it did before version 10."""
    text = _SPELT_SPACE.sub("\n", query[:READ_CHARS])
    # A ? may still be an operator.
    readings = dict.fromkeys((text.replace("?", " $1 ") if question_marks else text, text))
    if tree := next(filter(None, map(_tree_of, readings)), None):
        return Parsed(tree)
    tokens = _tokens_of(next(iter(readings)))
    trees = (_tree_of(" ".join(mended)) for mended in _mended(tokens))
    return Parsed(next(filter(None, trees), None), tuple(tokens))


def _tree_of(text: str) -> Node | None:
    try:
        statements = pgparse.parse(text)
    except (pgparse.PGQueryError, RecursionError):
        return None
    tree: Node | None = statements[0]["stmt"] if statements else None
    return tree


def _tokens_of(text: str) -> list[str]:
    """Up to the first thing that the scanner cannot read, such as a string without its end."""
    import postgast

    ending: list[str] = []
    while True:
        try:
            scanned = postgast.scan(text).tokens
        except postgast.PgQueryError as error:
            place = min(max(error.cursorpos, 1), len(text)) - 1
            ending = ["''"] if _QUOTED_START.match(text, place) else []
            text = text[:place] if error.cursorpos else ""
            continue
        encoded = text.encode()
        tokens = (encoded[token.start : token.end].decode(errors="replace") for token in scanned)
        return [*(token for token in tokens if not token.startswith(("/*", "--"))), *ending]


def _mended(tokens: list[str]) -> Iterator[list[str]]:
    # From version 17 a placeholder may stand where only a name or a string can: SAVEPOINT $1.
    if tokens and _is_placeholder(tokens[-1]):
        yield [*tokens[:-1], "placeholder"]
        yield [*tokens[:-1], "''"]
    # The last token of a cut text may be half a word.
    for end in range(len(tokens), max(len(tokens) - _MOST_DROPPED_TOKENS, 0), -1):
        yield _closed(tokens[:end])


def _is_placeholder(token: str) -> bool:
    return token[0] == "$" and token[1:].isdigit()


def _closed(tokens: list[str]) -> list[str]:
    closers = []
    for token in map(str.lower, tokens):
        if token in _CLOSERS:
            closers.append(_CLOSERS[token])
        elif closers and token == closers[-1]:
            closers.pop()
    return [*tokens, *reversed(closers)]
