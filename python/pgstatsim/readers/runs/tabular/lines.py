"""The lines of a text that may hold a table or a list."""

from __future__ import annotations

import re
import unicodedata

from pgstatsim.readers.tables.aligned import is_rule

_MAX_LINES_IN_CELL = 100
_OPEN_CELL = re.compile(r"""(?:^|[,;\t])"(?:[^"]|"")*+$""")


def content_lines(text: str) -> list[tuple[int, str]]:
    """The numbered lines, without mail quoting, rules, fences and empty rows."""
    lines = unicodedata.normalize("NFKC", text).split("\n")
    lines = [re.sub(r"^ *>[> ]*", "", line).strip(" ") for line in lines]
    _join_quoted_cells(lines)
    return [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip(',;"\t ') and not is_rule(line) and not line.startswith("```")
    ]


def _join_quoted_cells(lines: list[str]) -> None:
    """Put a row whose cells hold line ends on its first line, and blank the rest."""
    for start, line in enumerate(lines):
        if line.count('"') % 2 and _OPEN_CELL.search(line):
            following = enumerate(lines[start + 1 : start + _MAX_LINES_IN_CELL], start + 2)
            if end := next((end for end, later in following if later.count('"') % 2), None):
                lines[start:end] = [" ".join(lines[start:end]), *[""] * (end - start - 1)]
