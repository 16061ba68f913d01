"""What the text of a statement tells about its cost to pg_stat_statements."""

from __future__ import annotations

import re

_PLANNED = re.compile(r"(?:select|insert|update|delete|merge|with|values|table)\b", re.IGNORECASE)
# psql and COPY's text format spell control characters with a backslash.
_PREAMBLE = re.compile(r"(?:[\s(;]|\\[nrt]|--.*?(?:\n|\\n|\Z))*+")
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_FIRST_PARAMETER = re.compile(r"[^$]*+(?<!\w)\$\d")
_TOKEN = re.compile(
    r"""
      (?P<parameter> (?<![\w$]) \$\d )
    | (?P<question_mark> \? )
    | (?P<dollar_quote> (?<![\w$]) \$ (?:[^\W\d]\w*)? \$ )
    | (?P<comment> /\* )
    | --.*? (?:\n|\\n|\Z)
    | (?<=\b[eE]) ' (?:[^'\\]|\\.|'')*+ '?
    | '[^']*'?
    | "[^"]*"?
    """,
    re.VERBOSE | re.DOTALL,
)


def start_of_statement(query: str) -> int:
    """The position of its first word, after any comments."""
    position = 0
    while preamble := _PREAMBLE.match(query, position):
        position = preamble.end()
        if not query.startswith("/*", position):
            break
        position = _end_of_comment(query, position)
    return position


def is_utility(query: str) -> bool:
    """Whether the statement goes through ProcessUtility rather than the planner."""
    position = start_of_statement(query)
    # A text cut off inside its leading comment tells nothing, and most statements are planned.
    return position < len(query) and not _PLANNED.match(query, position)


def has_constants(query: str, *, question_marks: bool) -> bool:
    """Whether a placeholder stands outside quotes and comments.

    That is $n or, with `question_marks`, the ? that stood for a constant before version 10.
    """
    # Most texts have nothing that could hide one, and scanning a long text is slow.
    if not any(mark in query for mark in ("'", '"', "/*", "--")) and _FIRST_PARAMETER.match(query):
        return True
    position = 0
    while token := _TOKEN.search(query, position):
        position = token.end()
        match token.lastgroup:
            case "parameter":
                return True
            case "question_mark" if question_marks:
                return True
            case "comment":
                position = _end_of_comment(query, token.start())
            case "dollar_quote":
                closing = query.find(token[0], position)
                position = len(query) if closing < 0 else closing + len(token[0])
    return False


def _end_of_comment(query: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(query, start):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    return len(query)
