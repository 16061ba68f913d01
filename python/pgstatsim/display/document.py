"""What a result says, before it is laid out for a terminal or a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Table:
    rows: Sequence[Sequence[str]]
    #: So many columns are flush left, and the others flush right.
    text_columns: int = 1
    has_heading: bool = True
    #: So many columns name a row, and are repeated if the table must be split to fit.
    key_columns: int = 1


@dataclass(frozen=True)
class Line:
    """Text that is not broken into lines, such as a command or a file's name."""

    text: str


@dataclass(frozen=True)
class Code:
    """Lines to paste."""

    lines: Sequence[str]


#: A bare string is a paragraph.
Block: TypeAlias = str | Line | Code | Table
Section: TypeAlias = Sequence[Block]


@dataclass(frozen=True)
class Details:
    """Sections that a notebook folds away behind their title."""

    title: str
    sections: Sequence[Section]


@dataclass(frozen=True)
class Document:
    """Its first block is the verdict."""

    sections: Sequence[Section | Details]
    warnings: Sequence[str] = ()


def warning_sentences(warnings: Iterable[str]) -> list[str]:
    return [f"Warning: {warning}{'' if warning.endswith('?') else '.'}" for warning in warnings]


def as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
