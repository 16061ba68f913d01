"""The marks that Markdown puts around and into the cells of a table."""

from __future__ import annotations

import html
import re

# Only marks at a cell's edges count, since a parser would take the stars of SQL for emphasis.
_EMPHASIS = re.compile(r"(\*{1,3}|__)(?=\S)(.+?)\1", re.DOTALL)
_CODE = re.compile(r"(`++)(.+?)\1(?!`).*|<(code|pre)>(.*)</\3>", re.DOTALL)
_LINE_BREAK = re.compile(r"<br ?/?>")
_RULE = re.compile(r"[\s:|-]*")
_MARKS = frozenset("*_`<\\&")


def is_markdown_rule(rule: str) -> bool:
    """psql crosses its rule with a plus."""
    return "|" in rule and bool(_RULE.fullmatch(rule))


def plain_cell(cell: str) -> str:
    """A note after a span of code, as in "`SELECT 1` (health check)", is dropped."""
    if _MARKS.isdisjoint(cell):
        return cell
    if emphasis := _EMPHASIS.fullmatch(cell):
        cell = emphasis[2]
    if (code := _CODE.fullmatch(cell)) and code[1]:
        return code[2].strip().replace("\\|", "|")
    cell = _LINE_BREAK.sub("\n", code[4] if code else cell)
    return html.unescape(re.sub(r"\\([|*_$])", r"\1", cell))
