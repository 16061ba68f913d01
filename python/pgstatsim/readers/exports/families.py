"""Sorts an export's rows into families: entries that differ only in something incidental."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from zlib import crc32

from pgstatsim import _core
from pgstatsim.readers.exports import statements

_CODES = {facts.name: code for code, facts in enumerate(_core.FAMILIES)}
# What tells the family comes early, and texts may have megabytes.
_READ_CHARS = 4000
_LOOSELY_READ_CHARS = 200
_FEWEST_TWINS = 3

_UTILITIES = re.compile(
    r"""(?P<savepoints> savepoint | release | rollback \s+ (?:(?:work|transaction) \s+)? to ) \b
      | (?P<set> set | reset ) \b
      | (?P<do_blocks> do ) \b
      | (?P<cursors> declare | fetch | move | close ) \b
      | (?P<prepared_names> deallocate | prepare \s+ transaction
                          | (?:commit|rollback) \s+ prepared ) \b""",
    re.VERBOSE,
)
_NAME = r'(?:"[^"]++"|[\w$]++)'
_TEMPORARY = re.compile(
    rf"(?:^create\s+(?:(?:local|global)\s+)?temp(?:orary)?\s+(?:table|view|sequence)\s+"
    rf"(?:if\s+not\s+exists\s+)?|\binto\s+temp(?:orary)?\s+(?:table\s+)?|\bpg_temp\w*\.)({_NAME})",
)
_RELATION = re.compile(
    rf"\b(?:from|join|into|update|table(?:\s+if\s+exists)?|truncate(?!\s+table)|analyze|copy|on)\s+"
    rf"(?:({_NAME})\.)?({_NAME})",
)
_VALUE = r"(?:\$\d++|\?)(?:::[\w ]++)?"
_IN_LIST = re.compile(
    rf"(?:\bin\s*\(|\barray\s*\[)\s*{_VALUE}(?:\s*,\s*{_VALUE})++|\bin\s*\((?:\s*\([$?][^()]*+\)\s*,)++",
)
_ROWS = re.compile(r"\bvalues\s*(?:\((?:[^()]++|\([^()]*+\))*+\)\s*,\s*)++")
_INCIDENTAL = re.compile(r"'[^']*+'|\b[0-9a-f]*\d[0-9a-f]*\b|\d++")
_SQL_WORDS_KEPT = {"savepoints": 1, "cursors": 1, "prepared_names": 1, "set": 2}


def _hash(text: str) -> int:
    return crc32(text.encode())


def _stem(name: str) -> int:
    return _hash(_INCIDENTAL.sub("#", name.strip('"')))


def _may_name_a_relation(text: str) -> bool:
    """Far quicker than the search, which a long list of columns would otherwise get."""
    return len(text) < _READ_CHARS or any(word in text for word in ("from", "into", "update"))


def _without_schema(relation: re.Match[str]) -> str:
    return relation[2] if relation[1] else relation[0]


class FamilySorter:
    """Keeps a few hashes of each row, and no text."""

    def __init__(self) -> None:
        self._families = bytearray()
        self._skeletons = array("I")
        self._loose_skeletons = array("I")
        self._stems = array("I")
        self._owners = array("I")
        self._lengths = array("I")
        self._temporary_stems: set[int] = set()

    def add(self, query: str, *, query_id: str, owner: str, uses_local_blocks: bool) -> None:
        """`query` and `query_id` are empty where unknown. `owner` stands for role and database."""
        start = statements.start_of_statement(query)
        text = query[start : start + _READ_CHARS].lower()
        family, skeleton = self._by_text(
            text, is_utility=bool(text) and statements.is_utility(text)
        )
        if uses_local_blocks:
            family = "temporary_tables"
        if not query:
            skeleton = query_id or f"row {len(self._families)}"
        elif family.startswith("other"):
            skeleton += query[start + _READ_CHARS :]
        relation = _RELATION.search(text) if _may_name_a_relation(text) else None
        self._families.append(_CODES[family])
        self._skeletons.append(_hash(skeleton))
        self._loose_skeletons.append(
            _hash(_INCIDENTAL.sub("", text[:_LOOSELY_READ_CHARS])) if relation else 0
        )
        self._stems.append(_stem(relation[2]) if relation else 0)
        self._owners.append(_hash(owner))
        self._lengths.append(len(query))

    def finish(self) -> tuple[bytes, array[int]]:
        """Each row's family as the core numbers them, and a hash of what its rewrite leaves."""
        families, skeletons = self._families, self._skeletons
        others = (_CODES["other_queries"], _CODES["other_utilities"])
        for row, stem in enumerate(self._stems):
            if stem in self._temporary_stems or families[row] == _CODES["temporary_tables"]:
                families[row] = _CODES["temporary_tables"]
                skeletons[row] = self._loose_skeletons[row]
        twins = Counter(skeletons)
        owned = Counter(
            pair for pair in zip(skeletons, self._owners, strict=True) if twins[pair[0]] > 1
        )
        # Texts that were cut to one length look alike without being so.
        longest = max(self._lengths)
        cut_length = longest if longest and longest % 10 == 0 else None
        for row, skeleton in enumerate(skeletons):
            is_twin = twins[skeleton] >= _FEWEST_TWINS and self._lengths[row] != cut_length
            if is_twin and families[row] in others:
                is_within_owner = owned[skeleton, self._owners[row]] >= _FEWEST_TWINS
                families[row] = _CODES["schemas" if is_within_owner else "roles"]
        return bytes(families), skeletons

    def _by_text(self, text: str, *, is_utility: bool) -> tuple[str, str]:
        if is_utility and (utility := _UTILITIES.match(text)):
            family = str(utility.lastgroup)
            words = text.split()[: _SQL_WORDS_KEPT.get(family)]
            return family, _INCIDENTAL.sub("", " ".join(words))
        if "temp" in text and (temporary := _TEMPORARY.search(text)):
            self._temporary_stems.add(_stem(temporary[1]))
            return "temporary_tables", text
        for family, pattern in (("multi_row_values", _ROWS), ("in_lists", _IN_LIST)):
            if not is_utility and ("(" in text or "[" in text) and (found := pattern.search(text)):
                return family, _INCIDENTAL.sub("", text[: found.start()])
        family = "other_utilities" if is_utility else "other_queries"
        return family, _RELATION.sub(_without_schema, text) if "." in text and _may_name_a_relation(
            text
        ) else text
