"""A document as HTML, in the colours of whichever notebook shows it."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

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

# Between the $1 and the $2 of a query, MathJax would see a formula.
_OPENING = '<div class="pgstatsim tex2jax_ignore mathjax_ignore" style="max-width:60em">'
_WARNING_STYLE = "border-left:3px solid #E69F00;padding-left:.6em"


def as_html(document: Document) -> str:
    parts = [
        _details(section) if isinstance(section, Details) else _section(section, at == 0)
        for at, section in enumerate(filter(None, document.sections))
    ]
    parts += (_paragraph(text, _WARNING_STYLE) for text in warning_sentences(document.warnings))
    return "\n".join([_OPENING, *parts, "</div>"])


def _details(details: Details) -> str:
    body = "\n".join(map(_section, details.sections))
    return f"<details><summary>{escape(details.title)}</summary>\n{body}\n</details>"


def _section(section: Section, has_verdict: bool = False) -> str:
    return "\n".join(_block(block, has_verdict and at == 0) for at, block in enumerate(section))


def _block(block: Block, is_verdict: bool) -> str:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Code):
        return "<pre>{}</pre>".format(escape("\n".join(block.lines)))
    text = block.text if isinstance(block, Line) else block
    return _paragraph(text, "font-weight:bold" if is_verdict else "")


def _paragraph(text: str, style: str) -> str:
    return f'<p style="margin:.3em 0;{style}">{escape(text)}</p>'


def _table(table: Table) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        sides = ("left" if at < table.text_columns else "right" for at in range(len(cells)))
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
        )

    heading = f"<thead>{row(table.rows[0], 'th')}</thead>" if table.has_heading else ""
    body = "\n".join(row(cells, "td") for cells in table.rows[table.has_heading :])
    return f'<table style="margin:.8em 0">{heading}<tbody>\n{body}\n</tbody></table>'
