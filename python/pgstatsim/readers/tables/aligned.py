"""psql's aligned form, with either line style and with or without a frame, and Markdown's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from pgstatsim.readers.tables import psql
from pgstatsim.readers.tables.columns import column_name, find_query_column, split_around_text
from pgstatsim.readers.tables.cursor import Cursor, Row
from pgstatsim.readers.tables.markdown import is_markdown_rule, plain_cell

_NEWLINE_MARKS = ("+", "↵")
_WRAP_MARKS = (".", "…")
CONTINUATION_MARKS = _NEWLINE_MARKS + _WRAP_MARKS

_RULE = re.compile(r"\s*[-+|:=─┼├└][-+|:= ─┼├┤└┴┘]{2,}+\s*$")
_STROKE = re.compile(r"--|──|==|\|\s*:?-")
_CROSSING = re.compile(r"[+|┼├┤]")


def is_rule(line: str) -> bool:
    """Whether the line is a horizontal one, as under the headings."""
    return bool(_RULE.match(line)) and bool(_STROKE.search(line))


def join_fragments(fragments: list[str]) -> str:
    """Restore a value from its printed lines, each with its margins and continuation mark."""
    parts = []
    for fragment in fragments[:-1]:
        text = fragment.rstrip()
        if text.endswith(_WRAP_MARKS):
            parts.append(text[1:-1])
        else:
            parts.append((text[1:-1] if text.endswith(_NEWLINE_MARKS) else text[1:]).rstrip())
            parts.append("\n")
    parts.append(fragments[-1][1:] if parts else fragments[-1])
    return "".join(parts).strip()


class AlignedTable:
    """The table under `heading`, with the cursor in front of its rule."""

    def __init__(self, heading: str, cursor: Cursor) -> None:
        self._cursor = cursor
        self._bar = "│" if "│" in heading else "|"
        self._is_framed = heading.lstrip().startswith(self._bar)
        self.columns = [column_name(cell) for cell in self._unframe(heading).split(self._bar)]

        rule = next(cursor).rstrip()
        self._is_markdown = is_markdown_rule(rule)
        self._indent = rule[: len(rule) - len(rule.lstrip())]
        rule = rule.lstrip()[1:-1] if self._is_framed else rule.lstrip()
        self._rule_chars = len(rule)
        self._bar_positions = [crossing.start() for crossing in _CROSSING.finditer(rule)]
        self._text_index = find_query_column(self.columns)

    def rows(self) -> Iterator[Row]:
        cursor = self._cursor
        while self._has_another_row():
            line_number = cursor.line_number + 1
            if self._is_markdown:
                cells = self._with_wrapped_text([cell.strip() for cell in self._take_line()])
                yield line_number, list(map(plain_cell, cells))
                continue
            fragments = [[cell] for cell in self._take_line()]
            while continued := self._continued_columns(fragments):
                cells = self._take_line()
                for index in continued:
                    fragments[index].append(cells[index])
            yield line_number, self._with_wrapped_text(list(map(join_fragments, fragments)))

    def _with_wrapped_text(self, cells: list[str]) -> list[str]:
        """Other clients than psql wrap a query into further lines, without a mark."""
        index = self._text_index
        while (
            index is not None and self._bar in (line := self._cursor.peek().strip())[:1] + line[-1:]
        ):
            following = [cell.strip() for cell in self._split(self._cursor.peek())]
            filled = [at for at, cell in enumerate(following) if cell]
            if filled != [index] or len(following) != len(cells):
                break
            next(self._cursor)
            cells[index] += f" {following[index]}"
        return cells

    def _has_another_row(self) -> bool:
        cursor = self._cursor
        after_gap = cursor.skip_blank_lines()
        while is_rule(cursor.peek()):
            next(cursor)
            after_gap = True
        line = cursor.peek()
        if not line or psql.follows_a_result(line):
            return False
        if not self._is_framed and is_rule(cursor.peek(1)):
            return False
        if not after_gap:
            return True
        cells = self._split(line)
        return len(cells) == len(self.columns) and any(cell.strip().isdigit() for cell in cells)

    def _take_line(self) -> list[str]:
        cursor = self._cursor
        line = next(cursor)
        cells = self._split(line)
        if len(cells) != len(self.columns):
            raise cursor.broken_row(cursor.line_number, len(cells), len(self.columns))
        if not line.endswith("\n") and self._ends_inside_a_number(line, cells):
            raise cursor.truncated_row(cursor.line_number)
        return cells

    def _ends_inside_a_number(self, line: str, cells: list[str]) -> bool:
        # Numbers are set flush right, so a whole one reaches the end of the rule.
        last_bar = self._bar_positions[-1] if self._bar_positions else -1
        column_chars = self._rule_chars - last_bar - 2
        is_number = cells[-1].strip().replace(".", "").isdigit()
        return (
            is_number
            and not self._is_markdown
            and self._bars_line_up(line)
            and len(cells[-1]) < column_chars
        )

    def _continued_columns(self, fragments: list[list[str]]) -> list[int]:
        marked = [
            index for index, parts in enumerate(fragments) if parts[-1].endswith(CONTINUATION_MARKS)
        ]
        if not marked:
            return []
        # The last column has no right margin, so there a "+" may be part of the value.
        following = self._cursor.peek()
        if not following and marked[0] < len(fragments) - 1:
            raise self._cursor.truncated_row(self._cursor.line_number)
        cells = self._split(following)
        others_are_blank = {index for index, cell in enumerate(cells) if cell.strip()} <= {*marked}
        return marked if len(cells) == len(fragments) and others_are_blank else []

    def _split(self, line: str) -> list[str]:
        line = self._unframe(line.removeprefix(self._indent))
        width = len(self.columns)
        if line.count(self._bar) < width:
            return line.split(self._bar)
        if self._bars_line_up(line):
            edges = (-1, *self._bar_positions, len(line))
            return [line[left + 1 : right] for left, right in pairwise(edges)]
        # Wide characters and pasting both shift the bars.
        if self._text_index is not None:
            return split_around_text(line, self._bar, width, self._text_index)
        return line.split(self._bar)

    def _bars_line_up(self, line: str) -> bool:
        return all(line.startswith(self._bar, position) for position in self._bar_positions)

    def _unframe(self, line: str) -> str:
        if self._is_framed:
            return line.strip().removeprefix(self._bar).removesuffix(self._bar)
        # Spaces after a mark in the last column come from copying out of a terminal.
        return line.rstrip()
