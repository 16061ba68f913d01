"""A document as plain text."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence

from pgstatsim.display.document import (
    Block,
    Details,
    Document,
    Line,
    Section,
    Table,
    warning_sentences,
)

_WIDTH = 100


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
    if isinstance(block, Table):
        return "\n".join(
            _wrapping(block) if block.wraps else _columns(block.rows, block.text_columns)
        )
    return paragraph(block)


def _columns(rows: Sequence[Sequence[str]], text_columns: int) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def _wrapping(table: Table) -> list[str]:
    figures = _columns([row[1:] for row in table.rows], table.text_columns - 1)
    width = _WIDTH - max(map(len, figures)) - 2
    lines = []
    for row, figure in zip(table.rows, figures, strict=True):
        first, *rest = textwrap.wrap(row[0], width, subsequent_indent="   ") or [""]
        lines += [f"{first:<{width}}  {figure}", *rest]
    return lines
