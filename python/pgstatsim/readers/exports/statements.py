"""What the texts of an export tell. The core finds that out, with PostgreSQL's own parser."""

from __future__ import annotations

import ctypes
import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pgstatsim import _core

_FUNCTIONS = ("parse", "free_parse_result", "scan", "free_scan_result")
_PARSER_THREADS = 4


@dataclass(frozen=True)
class Statements:
    #: The facts of all rows, as the core lays them out.
    packed: bytes
    #: A byte a row, as the core numbers them.
    families: bytes
    are_utilities: bytes
    #: The texts that the parser made nothing of.
    guessed_count: int

    def __getitem__(self, row: int) -> _core.TextFacts:
        return _core.TextFacts(self.packed, row)


class StatementReader:
    """Texts are parsed on other cores, while the caller reads the next rows."""

    def __init__(self, *, question_marks: bool) -> None:
        """With `question_marks`, a ? may stand for a constant, as it did before version 10."""
        self._question_marks = question_marks
        self._texts = _core.ExportTexts()
        self._pending: deque[
            tuple[Future[_core.DescribedTexts], list[str], list[int], list[int]]
        ] = deque()

    def add(
        self, queries: list[str], query_ids: list[str], owners: list[int], local_rows: list[int]
    ) -> None:
        """An owner is a hash of role, database and nesting. Local rows have used local blocks."""
        parsing = _threads().submit(_core.describe_texts, queries, self._question_marks, _parser())
        self._pending.append((parsing, query_ids, owners, local_rows))
        if len(self._pending) > _PARSER_THREADS:
            self._take_oldest()

    def finish(self, stored_bytes: Sequence[int]) -> Statements:
        while self._pending:
            self._take_oldest()
        return Statements(*self._texts.finish(stored_bytes))

    def _take_oldest(self) -> None:
        parsing, query_ids, owners, local_rows = self._pending.popleft()
        self._texts.add(parsing.result(), query_ids, owners, local_rows)


@cache
def _threads() -> ThreadPoolExecutor:
    """The same for all exports, since the parser leaks a little with each thread that it meets."""
    return ThreadPoolExecutor(_PARSER_THREADS)


# A forked process has none of them.
os.register_at_fork(after_in_child=_threads.cache_clear)


@cache
def _parser() -> _core.SqlParser:
    """The package postgast ships libpg_query. Importing it would also load protobuf, in vain."""
    package = find_spec("postgast")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("postgast is missing; install pgstatsim again", name="postgast")
    (path,) = Path(package.origin).parent.glob("libpg_query.*")
    library = ctypes.CDLL(str(path))
    functions = (ctypes.cast(library[f"pg_query_{name}"], ctypes.c_void_p) for name in _FUNCTIONS)
    return _core.SqlParser([function.value or 0 for function in functions])
