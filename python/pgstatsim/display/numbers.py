"""Numbers as text."""

from __future__ import annotations

import math

_ABOUT = 1.25


def number(value: float, digits: int = 3) -> str:
    """Show at least `digits` significant digits, with thousands separators and no exponent."""
    if value == 0:
        return "0"
    # Rounding comes first, since it can add a digit: 9.996 is 10.0.
    rounded = float(f"{value:.{digits}g}")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(rounded))))
    return f"{value:,.{decimals}f}" if decimals < 9 else f"{value:.2g}"


def fixed(value: float, decimals: int = 1) -> str:
    """Round to `decimals`, without a minus sign on zero."""
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def size(size_bytes: float) -> str:
    for unit, unit_bytes in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size_bytes >= unit_bytes:
            return f"{number(size_bytes / unit_bytes)} {unit}"
    return f"{size_bytes:.0f} bytes"


def duration(seconds: float) -> str:
    """To two digits, in the largest unit of which there are at least two."""
    for unit, unit_s in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * unit_s:
            return f"{seconds / unit_s:,.0f} {unit}"
    return f"{_two_digits(seconds)} s" if seconds >= 1 else f"{_two_digits(1000 * seconds)} ms"


def frequency(every_s: float) -> str:
    for words, unit_s in (("a day", 86_400), ("an hour", 3600), ("a minute", 60), ("a second", 1)):
        if 1 / _ABOUT <= every_s / unit_s <= _ABOUT:
            return f"about once {words}"
    if every_s < 1:
        return f"{_two_digits(1 / every_s)} times a second"
    return f"about every {duration(every_s)}"


def _two_digits(value: float) -> str:
    text = number(value, 2)
    return text.rstrip("0").removesuffix(".") if "." in text else text


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"
