"""A document as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pgstatsim.display.document import (
    Block,
    Code,
    Details,
    Document,
    Line,
    Section,
    Table,
    warning_sentences,
)

_WIDTH = 100
_GAP = 2


def as_text(document: Document) -> str:
    sections = (*_unfolded(document), warning_sentences(document.warnings))
    return "\n\n".join("\n".join(map(_block, section)) for section in sections if section)


def paragraph(text: str) -> str:
    return textwrap.fill(
        text, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def _unfolded(document: Document) -> Iterator[Section]:
    for section in document.sections:
        if isinstance(section, Details):
            yield [f"== {section.title}"]
            yield from section.sections
        else:
            yield section


def _block(block: Block) -> str:
    if isinstance(block, Line):
        return block.text
    if isinstance(block, Code):
        return textwrap.indent("\n".join(block.lines), "    ")
    if isinstance(block, Table):
        return _columns(_wrapped(block) if block.wraps else block.rows, block.text_columns)
    return paragraph(block)


def _columns(rows: Sequence[Sequence[str]], text_columns: int) -> str:
    """A library for this would take longer to import than most answers take to compute."""
    lines = [
        line
        for row in rows
        for line in zip_longest(*(cell.split("\n") for cell in row), fillvalue="")
    ]
    widths = [max(map(len, column)) for column in zip_longest(*lines, fillvalue="")]
    return "\n".join(
        (" " * _GAP)
        .join(
            cell.ljust(widths[index]) if index < text_columns else cell.rjust(widths[index])
            for index, cell in enumerate(line)
        )
        .rstrip()
        for line in lines
    )


def _wrapped(table: Table) -> list[list[str]]:
    """The first column gets the room that the others leave."""
    _, *others = zip(*table.rows, strict=True)
    width = _WIDTH - sum(max(map(len, column)) + _GAP for column in others)
    return [
        [textwrap.fill(first, width, subsequent_indent="   "), *rest] for first, *rest in table.rows
    ]
