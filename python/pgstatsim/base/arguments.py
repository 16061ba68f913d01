"""Checks of the functions' arguments, in the words that the command line needs too."""

from __future__ import annotations

import numbers
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from pgstatsim.errors import InputError

File: TypeAlias = str | os.PathLike[str]

LONGEST_RUN_S = 86_400


def number_within(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            if low <= float(value) <= high:
                return float(value)
    raise InputError(f"{name} must be from {low:,.10g} to {high:,.10g}, not {_shown(value)}")


def whole_within(name: str, value: object, low: int, high: int) -> int:
    number = number_within(name, value, low, high)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {_shown(value)}")
    return int(number)


def percentage(name: str, value: object) -> float:
    with suppress(InputError):
        if (number := number_within(name, value, 0, 100)) < 100:
            return number
    raise InputError(f"{name} must be a percentage from 0 to below 100, not {_shown(value)}")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(choices)}, not {_shown(value)}")


def path_of(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be the path of a file, not a {type(value).__name__}")
    if "\0" in (path := os.fsdecode(value)):
        raise InputError(f"{name} must be the path of a file, which holds no zero byte")
    return path


def items_of(value: object) -> tuple[Any, ...]:
    """For an argument that takes one thing or several."""
    is_one = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", 1) != 1
    return tuple(value) if isinstance(value, Iterable) and not is_one else (value,)


def texts_of(name: str, value: object) -> tuple[str, ...]:
    items = items_of(value)
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{name} must be a text or a list of texts, not {_shown(value)}")
    return tuple(map(str, items))


def check_texts(**arguments: object) -> None:
    """Each may be None too, as in the next two."""
    for name, value in arguments.items():
        if not isinstance(value, str | None):
            raise InputError(f"{name} must be a text, not a {type(value).__name__}")


def check_paths(**arguments: object) -> None:
    for name in names_given(**arguments):
        path_of(name, arguments[name])


def check_switches(**arguments: object) -> None:
    """The text "no" would count as true."""
    for name, value in arguments.items():
        is_plain = isinstance(value, int) or getattr(value, "ndim", None) == 0
        if value is not None and not (is_plain and value in (True, False)):
            raise InputError(f"{name} must be True or False, not {_shown(value)}")


def names_given(**arguments: object) -> list[str]:
    return [name for name, value in arguments.items() if value is not None]


def _shown(value: object) -> str:
    """A table may hold query texts, so only plain values are repeated."""
    if isinstance(value, float):
        return f"{value:,.10g}"
    if isinstance(value, str | None) or (isinstance(value, int) and abs(value) < 10**30):
        return f"{value!r:.40}"
    return f"a {type(value).__name__}"
