"""Numbers and tables as plain text."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 100


def number(value: float, digits: int = 3) -> str:
    """Show at least `digits` significant digits, with thousands separators and no exponent."""
    if value == 0:
        return "0"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}" if decimals < 9 else f"{value:.2g}"


def fixed(value: float, decimals: int = 1) -> str:
    """Round to `decimals`, without a minus sign on zero."""
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def size(size_bytes: float) -> str:
    for unit, unit_bytes in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size_bytes >= unit_bytes:
            return f"{number(size_bytes / unit_bytes)} {unit}"
    return f"{size_bytes:.0f} bytes"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def table(rows: Sequence[Sequence[str]], *, text_columns: int = 1) -> list[str]:
    """Lay out rows in columns: the first `text_columns` flush left, the others flush right."""
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    return [
        "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def paragraph(text: str) -> str:
    return textwrap.fill(
        text, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def warning_lines(warnings: Iterable[str]) -> list[str]:
    return [
        paragraph(f"Warning: {warning}{'' if warning.endswith('?') else '.'}")
        for warning in warnings
    ]


def join_sections(*sections: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections if lines)
