"""Numbers as text."""

from __future__ import annotations

import math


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
