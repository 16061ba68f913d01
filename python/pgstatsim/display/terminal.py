"""A document as text, for a terminal or for a file."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterator

from pgstatsim.display.columns import lay_out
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

#: Longer lines of prose are hard to read, however wide the terminal is.
PROSE_WIDTH = 100
_NARROWEST_TERMINAL = 30


def show(document: Document) -> None:
    """Print it. A terminal gets its own width and emphasis, and a pipe a line for each row."""
    width = terminal_width()
    print(as_text(document, width, emphasizes=width is not None))


def terminal_width() -> int | None:
    if not sys.stdout.isatty():
        return None
    return max(shutil.get_terminal_size().columns, _NARROWEST_TERMINAL)


def as_text(document: Document, width: int | None = None, *, emphasizes: bool = False) -> str:
    sections = [[_block(block, width) for block in section] for section in _unfolded(document)]
    warnings = [_paragraph(one, width) for one in warning_sentences(document.warnings)]
    if emphasizes and sections:
        from termcolor import colored

        # An answer that starts with a table has no verdict.
        if not isinstance(next(_unfolded(document))[0], Table):
            verdict = sections[0][0].splitlines()
            sections[0][0] = "\n".join(colored(line, attrs=["bold"]) for line in verdict)
        warnings = [one.replace("Warning:", colored("Warning:", "yellow"), 1) for one in warnings]
    return "\n\n".join("\n".join(section) for section in (*sections, warnings) if section)


def _paragraph(text: str, width: int | None) -> str:
    return textwrap.fill(
        text,
        min(width or PROSE_WIDTH, PROSE_WIDTH),
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _unfolded(document: Document) -> Iterator[Section]:
    for section in document.sections:
        if isinstance(section, Details):
            yield [f"== {section.title}"]
            yield from filter(None, section.sections)
        elif section:
            yield section


def _block(block: Block, width: int | None) -> str:
    if isinstance(block, Line):
        return block.text
    if isinstance(block, Code):
        return textwrap.indent("\n".join(block.lines), "    ")
    if isinstance(block, Table):
        return "\n\n".join(map("\n".join, lay_out(block, width)))
    return _paragraph(block, width)
