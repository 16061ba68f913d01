"""What an export's file shows of how it was made."""

from __future__ import annotations

import re
from dataclasses import dataclass

_READS_THE_VIEW = re.compile(r"\b(?:from|join)\s+[\w.\"]{0,99}pg_stat_statements\b", re.IGNORECASE)
_CONDITION = re.compile(r"\b(?:where|having)\b", re.IGNORECASE)
_LIMIT = re.compile(r"\b(?:limit|fetch\s+first)\s+(\d{1,9})\b", re.IGNORECASE)
_START = re.compile(
    r"pg_stat_statements_reset|create\s+extension.*pg_stat_statements", re.IGNORECASE
)
_LONGEST_START_CHARS = 200


@dataclass(frozen=True)
class Signs:
    #: The SQL above the rows has a condition, or the rows come from several lists.
    is_picked: bool
    #: That SQL has a LIMIT of just so many rows.
    reaches_its_limit: bool
    #: A row is the reset, or the creation of the extension.
    shows_its_start: bool


def starts_the_statistics(query: str) -> bool:
    return len(query) <= _LONGEST_START_CHARS and bool(_START.search(query))


def signs_of(text_above: str, rows: int, *, joins_lists: bool, shows_its_start: bool) -> Signs:
    parts = _READS_THE_VIEW.split(text_above)
    clauses = parts[-1].partition(";")[0] if len(parts) > 1 else ""
    return Signs(
        is_picked=joins_lists or bool(_CONDITION.search(clauses)),
        reaches_its_limit=str(rows) in _LIMIT.findall(clauses),
        shows_its_start=shows_its_start,
    )
