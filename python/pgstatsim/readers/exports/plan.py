"""The output of EXPLAIN (ANALYZE, FORMAT JSON), or a plan that auto_explain has logged so."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pgstatsim.errors import InputError
from pgstatsim.readers.tables import psql
from pgstatsim.readers.text.file import Source, open_text

MAX_PLAN_BYTES = 16 << 20

_HOW = "save the output of EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)"
_LARGEST_COUNT = 1e15
_START = re.compile(r'\{\s*+"(?:Plan|Query Text|Execution Time)"\s*:')
_SIGN = re.compile(r'"Plan""?\s*:[^"]{1,400}""?(?:Node Type|Actual )')
# psql's borders, and its marks of a line that goes on.
_LINE_START = re.compile(r'^[^"\n|│]{0,40}+[|│]', re.MULTILINE)
_LINE_END = re.compile(r"[+↵]? ?[|│]?[ \t]*+$", re.MULTILINE)
_COMPARISON = re.compile(r" [=<>!~@&|?*]{1,3} | IS (?:NOT )?NULL")
_CONDITIONS = ("Index Cond", "Filter", "Join Filter", "Hash Cond", "Merge Cond", "TID Cond")
_OTHER_LINES = ("Recheck Cond", "Sort Key", "Group Key", "Cache Key", "Subplan Name")
_NAMES = ("Index Name", "Relation Name", "Function Name", "CTE Name")
# These hand over all their rows in one call.
_CALLED_ONCE = ("Hash", "Bitmap Index Scan", "BitmapAnd", "BitmapOr")
# As the text format has them: "  (cost=0.29..8.30 rows=1 width=33)", " using ", and "  ->  ".
_ESTIMATES_BYTES = 38
_BEFORE_A_NAME_BYTES = 5
_INDENT_BYTES = 6


@dataclass(frozen=True, kw_only=True)
class Plan:
    """It holds no text of the query."""

    nodes: int
    node_calls: float
    predicates: int
    text_bytes: int
    depths: int
    execution_ms: float
    #: These two come with the option BUFFERS.
    blocks: float | None
    file_calls: float | None
    warnings: tuple[str, ...]


def looks_like_plan(head: str) -> bool:
    return bool(_SIGN.search(head))


def read_plan(source: Source) -> Plan:
    with open_text(source) as file:
        name, text = file.name, file.read(MAX_PLAN_BYTES)
    documents = list(_documents(name, _bare_json(text)))
    if not documents:
        errors = filter(None, map(psql.describe_error, text.splitlines()))
        raise InputError.at(name, next(errors, f"it holds no plan in JSON; {_HOW}"))
    line, document = documents[-1]
    warning = f"{name} holds {len(documents):,} plans, and the last is read; keep only one"
    try:
        return _summed(document, (warning,) * (len(documents) > 1))
    except InputError as error:
        raise InputError.at(name, f"{error}; {_HOW}", line=line) from None


def _bare_json(text: str) -> str:
    if '""Plan""' in text:
        text = text.replace('""', '"')
    # COPY writes the whole plan as one line.
    if "{\\n" in text and '"Plan": {\n' not in text:
        text = re.sub(r"\\([n\\])", lambda escape: escape[1].replace("n", " "), text)
    return _LINE_END.sub("", _LINE_START.sub("", text))


def _documents(name: str, text: str) -> Iterator[tuple[int, Any]]:
    decoder, end, line = json.JSONDecoder(strict=False), 0, 1
    while start := _START.search(text, end):
        line += text.count("\n", end, start.start())
        try:
            document, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            problem = f"the plan is cut short or is not valid JSON; {_HOW} with psql -At"
            raise InputError.at(name, problem, line=getattr(error, "lineno", line)) from None
        yield line, document
        line += text.count("\n", start.start(), end)


def _summed(document: dict[str, Any], warnings: tuple[str, ...]) -> Plan:
    nodes = list(_walk(document.get("Plan")))
    top = nodes[0][0]
    time_key = "Execution Time" if "Execution Time" in document else "Actual Total Time"

    def blocks(*keys: str) -> float | None:
        has_buffers = "Shared Hit Blocks" in top
        return sum(_number(top, f"{key} Blocks", 0) for key in keys) if has_buffers else None

    return Plan(
        nodes=len(nodes),
        node_calls=sum(_calls(node, is_unique=is_unique) for node, _, is_unique in nodes),
        predicates=sum(
            max(len(_COMPARISON.findall(str(node[key]))), 1)
            for node, _, _ in nodes
            for key in _CONDITIONS
            if key in node
        ),
        text_bytes=sum(_text_bytes(node, depth) for node, depth, _ in nodes),
        depths=sum(depth for _, depth, _ in nodes),
        execution_ms=_number(top | document, time_key, 0),
        blocks=blocks("Shared Hit", "Shared Read", "Local Hit", "Local Read", "Temp Read"),
        file_calls=blocks(
            *(
                f"{kind} {way}"
                for kind in ("Shared", "Local", "Temp")
                for way in ("Read", "Written")
            )
        ),
        warnings=warnings,
    )


def _walk(top: object) -> Iterator[tuple[dict[str, Any], int, bool]]:
    """Each node with its depth, and whether its join asks it for only one row."""
    pending = [(top, 0, False)]
    while pending:
        node, depth, is_in_unique_join = pending.pop()
        if not isinstance(node, dict) or not isinstance(children := node.get("Plans", []), list):
            raise InputError("this is not a plan from PostgreSQL")
        yield node, depth, is_in_unique_join and node.get("Parent Relationship") == "Inner"
        is_unique = node.get("Node Type") == "Nested Loop" and node.get("Inner Unique") is True
        pending += [(child, depth + 1, is_unique) for child in children]


def _calls(node: dict[str, Any], *, is_unique: bool) -> float:
    if "Actual Loops" not in node:
        raise InputError("the plan has only estimates")
    loops, rows = _number(node, "Actual Loops"), _number(node, "Actual Rows")
    calls = loops if is_unique or node.get("Node Type") in _CALLED_ONCE else loops * (rows + 1)
    return min(calls, _LARGEST_COUNT)


def _number(node: dict[str, Any], key: str, default: float | None = None) -> float:
    value = node.get(key, default)
    if not isinstance(value, int | float) or not 0 <= value <= _LARGEST_COUNT:
        raise InputError(f'"{key}" must be a number from 0 to {_LARGEST_COUNT:,.0f}')
    return float(value)


def _text_bytes(node: dict[str, Any], depth: int) -> int:
    indent = _INDENT_BYTES * depth
    names = sum(_BEFORE_A_NAME_BYTES + len(str(node[key])) for key in _NAMES if key in node)
    lines = sum(
        indent + len(f"\t  {key}: {node[key]}\n")
        for key in (*_CONDITIONS, *_OTHER_LINES)
        if key in node
    )
    return indent + len(str(node.get("Node Type"))) + names + _ESTIMATES_BYTES + lines
