"""The phrases of pgbench's output, found wherever they stand.

Searching for phrases rather than parsing lines makes prefixes, indentation, notes and lost line
ends all the same thing: text between phrases.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import LARGEST_RESULT, SMALLEST_RESULT

_NUMBER = r"[-+]?(?:\d{1,3}(?: \d{3})++[.,]\d++|\d++(?:[.,]\d++)*+(?:e[-+]?\d++)?|nan|inf)"
_COUNT = r"\d{1,18}(?:,\d{3}){0,5}"
# A mail program may wrap a line at any space, and quote the rest.
_GAP = r"[\s>]++"
_PHRASES = {
    "progress": r"progress: (NUMBER) s, (NUMBER) tps(?:, lat (NUMBER) ms)?"
    r"(?: stddev NUMBER)?(?:, (COUNT) failed)?(, lag)?",
    "tps": r"(?<!\w-)tps\s*+=[\s>]*+(NUMBER)(\))?"
    r"(?: \((including reconnection|including|excluding|without))?",
    "script": r"transaction type: ([^\n]{0,300}?)(?=\s+scaling factor:|\n|\Z)",
    "scale": r"scaling factor: (COUNT)",
    "protocol": r"query mode: (simple|extended|prepared)",
    "clients": r"number of clients: (COUNT)",
    "threads": r"number of threads: (COUNT)",
    "duration": r"duration: (COUNT) s\b",
    "processed": r"number of transactions actually processed: (COUNT)(?:/(COUNT))?",
    "failed": r"number of failed transactions: (COUNT)",
    "skipped": r"number of transactions skipped: (COUNT)",
    "latency": r"latency average\s*+[=:] (NUMBER) ms",
    "lag": r"rate limit schedule lag:",
    "script_block": r"SQL script \d",
    "banner": r"pgbench \((\d[\w.]{0,20})(?: \([^)\n]{0,99}\))?(?:, server (\d[\w.]{0,20}))?",
    "client_aborted": r"client \d++ (?:script \d++ )?aborted",
    "run_aborted": r"Run was aborted",
    "command": r"pgbench(?:\.exe)?(?=((?:[^\S\n]++[^\s|]++)??[^\S\n]++-[-a-z][^\n]{0,500}))",
    "tuples": r"(COUNT) of (COUNT) tuples \(\d++%\) (?:of (\w++) )?done"
    r"(?: \(elapsed (NUMBER) s)?",
    "done": r"done in (NUMBER) s \(([^)]{0,300})",
    "real": r"real[^\S\n]++(?:(\d{1,9})m[^\S\n]?)?(NUMBER)(s)?(?![\w.,])",
}
_PATTERNS = {
    kind: phrase.replace(" ", _GAP).replace("NUMBER", _NUMBER).replace("COUNT", _COUNT)
    for kind, phrase in _PHRASES.items()
}
_ANY_PHRASE = re.compile(
    r"(?<![a-z0-9_])(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())
    + ")",
    re.IGNORECASE,
)
_VALUE_COUNTS = {kind: re.compile(pattern).groups for kind, pattern in _PATTERNS.items()}
_ODD_SPACES = re.compile("[\u00a0\u202f]")


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    #: The groups of its phrase; "" for one that is absent.
    values: tuple[str, ...]
    line: int
    follows_dash: bool
    #: Whether the file stops in this line, without a line end.
    is_at_end: bool


def find_tokens(text: str) -> Iterator[Token]:
    text = _ODD_SPACES.sub(" ", text)
    line, position = 1, 0
    last_line_start = text.rfind("\n") + 1
    for match in _ANY_PHRASE.finditer(text):
        kind, start = str(match.lastgroup), match.start()
        line += text.count("\n", position, start)
        position = start
        first = _ANY_PHRASE.groupindex[kind]
        yield Token(
            kind,
            match.groups("")[first : first + _VALUE_COUNTS[kind]],
            line,
            follows_dash=text.endswith("- ", 0, start),
            is_at_end=match.end() > last_line_start and len(text) - match.end() < 12,
        )


def has_results(text: str) -> bool:
    return any(token.kind in ("tps", "progress", "done") for token in find_tokens(text))


def refuse_ambiguous_comma(digits: str, name: str, line: int) -> None:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise InputError.at(
            name,
            f'"," in {digits} could mark either decimals or thousands; '
            "write it with a decimal point and no thousands separator",
            line=line,
        )


def to_number(digits: str) -> float:
    """pgbench never groups digits, so a lone comma is a locale's decimal one. NaN if unreadable."""
    if "," in digits and "." in digits:
        digits = digits.replace(min(",.", key=digits.index), "")
    try:
        return float(digits.replace(",", ".").replace(" ", ""))
    except ValueError:
        return math.nan


def to_positive(digits: str) -> float | None:
    value = to_number(digits)
    return value if SMALLEST_RESULT <= value <= LARGEST_RESULT else None


def to_count(digits: str) -> int | None:
    return int(digits.replace(",", "")) if digits else None
