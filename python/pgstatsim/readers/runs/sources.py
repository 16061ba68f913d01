"""Benchmark results from any source, with their kind found from the content."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pgstatsim.errors import InputError
from pgstatsim.readers.exports.views import exported_view
from pgstatsim.readers.runs.pgbench.log import ProcessLog, process_of, start_log
from pgstatsim.readers.runs.pgbench.log_lines import LogFormat, find_log_format
from pgstatsim.readers.runs.pgbench.summary import read_summaries
from pgstatsim.readers.runs.pgbench.timings import read_timings
from pgstatsim.readers.runs.pgbench.tokens import find_tokens
from pgstatsim.readers.runs.run import Runs, UnknownKindError
from pgstatsim.readers.runs.tabular.number_list import read_number_list
from pgstatsim.readers.runs.tabular.run_table import read_run_table
from pgstatsim.readers.runs.tabular.runs_in_memory import read_frame, read_values
from pgstatsim.readers.runs.tabular.sectioned_list import read_sectioned_list
from pgstatsim.readers.runs.tools.benchbase import SUMMARY_SUFFIX, read_benchbase, refuse_raw_file
from pgstatsim.readers.runs.tools.sysbench import read_sysbench
from pgstatsim.readers.tables import psql
from pgstatsim.readers.text.file import TextFile, open_text_or_standard_input

# For every kind but logs, which are streamed.
_MAX_TEXT_BYTES = 32 << 20
# A run takes a kilobyte of memory, and as little as two bytes of a file.
_MAX_CELLS_AND_LINES = 2_000_000
_CELL_OR_LINE = re.compile(r"[^\s,;|│]+|\n")

_PSQL_TIMING = re.compile(r"^[> ]*+Time: ([\d.,]+ ms)(?: \([\d:.,]+\))?", re.MULTILINE)
_PGBENCH_ERROR = re.compile(
    r"pgbench: (?:error|fatal)|connection to database .{0,99} failed", re.IGNORECASE
)


def read_runs(
    source: object, *, column: str | None = None, name: str | None = None, has_sides: bool = False
) -> Runs:
    """Read a file, a folder, "-" (standard input), a list of paths, numbers or a DataFrame.

    `column` picks the result among a table's columns. `name` is what messages call a source that
    is in memory. With `has_sides`, a table may have a column of results for each side.

    >>> [run.value for run in read_runs([1833, 1700.5]).runs]
    [1833.0, 1700.5]
    """
    runs = _read_source(source, column, name)
    if runs.ambiguity and not has_sides:
        raise runs.ambiguity
    return runs


def _read_source(source: object, column: str | None, name: str | None) -> Runs:
    if isinstance(source, TextFile):
        return _read_open_file(source, column)
    if isinstance(source, str | os.PathLike):
        return _read_paths([os.fspath(source)], column, os.fspath(source))
    if isinstance(source, Mapping) or hasattr(source, "columns"):
        return read_frame(source, name or "the table", column)
    if isinstance(source, bytes):
        raise InputError.at(name or "the results", "give a path or numbers, not bytes")
    dimensions: int = getattr(source, "ndim", 1)
    items: list[Any] = list(source) if isinstance(source, Iterable) and dimensions else [source]
    if items and all(isinstance(item, str | os.PathLike) for item in items):
        paths = [os.fspath(item) for item in items]
        more = f" and {len(paths) - 1:,} more" if paths[1:] else ""
        return _read_paths(paths, column, name or paths[0] + more)
    return read_values(items, name or "the numbers", str(getattr(source, "name", "")))


def _parse(content: str, name: str, column: str | None) -> Runs:
    """Read any kind but a log from the text of the file `name`."""
    tokens = list(find_tokens(content))
    if runs := read_sysbench(content, name) or read_benchbase(content, name):
        if any(token.kind == "tps" and token.values[2] for token in tokens):
            raise InputError.at(
                name,
                f"it holds runs of both pgbench and {runs.runs[0].tool}; give each its own file",
            )
        return runs
    if runs := read_summaries(tokens, content, name) or read_timings(tokens, content, name):
        return runs
    if any(islice(_CELL_OR_LINE.finditer(content), _MAX_CELLS_AND_LINES, None)):
        raise InputError.at(
            name,
            f"it has over {_MAX_CELLS_AND_LINES:,} cells and lines, too many for a table or a list "
            "of runs; check that it is the right file",
        )
    if runs := (
        read_run_table(content, name, column)
        or read_sectioned_list(content, name)
        or read_number_list(content, name)
    ):
        return runs
    if _PSQL_TIMING.search(content):
        return _parse(_PSQL_TIMING.sub(r"\1", content), name, column)
    if _PGBENCH_ERROR.search(content):
        raise InputError.at(
            name, "pgbench's error message was saved instead of a result; fix that and rerun it"
        )
    if problem := next(filter(None, map(psql.describe_error, content.splitlines())), None):
        raise InputError.at(name, problem)
    raise UnknownKindError.at(
        name,
        "it holds no runs; give the output of pgbench, sysbench or BenchBase, a table, or numbers",
    )


def _read_open_file(text: TextFile, column: str | None) -> Runs:
    if log_format := find_log_format(text.head):
        log = start_log(log_format)
        log.add_file(text)
        return log.finish()
    if column is None and (view := exported_view(text.head)):
        raise InputError.at(text.name, f"this is an export of {view}, which holds no runs")
    refuse_raw_file(text.head, text.name)
    return _parse(text.read(_MAX_TEXT_BYTES), text.name, column)


def _read_paths(paths: Sequence[str], column: str | None, name: str) -> Runs:
    collection = _Collection(column)
    for path in paths:
        if path and path != "-" and os.path.isdir(path):  # noqa: PTH112
            collection.add_folder(path)
        else:
            collection.add_file(path, may_skip=False)
    return collection.finish("standard input" if name == "-" else name)


class _Collection:
    """The results of several files, in order, with the logs of each process merged."""

    def __init__(self, column: str | None) -> None:
        self._column = column
        self._parts: list[Runs | ProcessLog] = []
        self._logs: dict[tuple[str, LogFormat], ProcessLog] = {}
        self._files: set[str] = set()
        self._skipped: list[str] = []

    def add_folder(self, folder: str) -> None:
        try:
            paths = [path for path in Path(folder).iterdir() if not path.name.startswith(".")]
        except OSError as error:
            raise InputError.at(folder, f"the folder cannot be read ({error.strerror})") from None
        for path in sorted(_without_benchbase_details(paths), key=_natural_order):
            if os.path.isfile(path):  # noqa: PTH113
                self.add_file(str(path), may_skip=True)
            else:
                self._skipped.append(f"{path}: it is not a file; name it too if it holds runs")

    def add_file(self, path: str, *, may_skip: bool) -> None:
        real_path = os.path.realpath(path)
        if real_path in self._files:
            self._skipped.append(f"{path}: it was named before, perhaps by another path or a link")
            return
        self._files.add(real_path)
        is_log = False
        try:
            with open_text_or_standard_input(path) as text:
                log_format = find_log_format(text.head)
                if log_format is None:
                    runs = _read_open_file(text, self._column)
                    if runs.ambiguity and may_skip:
                        raise runs.ambiguity
                    self._parts.append(runs)
                    return
                is_log = True
                key = process_of(text.name), log_format
                if key not in self._logs:
                    self._logs[key] = start_log(log_format)
                    self._parts.append(self._logs[key])
                self._logs[key].add_file(text)
        except InputError as error:
            # Part of a damaged log has been counted already.
            if is_log or not may_skip:
                raise
            self._skipped.append(str(error))

    def finish(self, name: str) -> Runs:
        parts = [part if isinstance(part, Runs) else part.finish() for part in self._parts]
        if not parts:
            example = f" ({self._skipped[0]})" if self._skipped else ""
            raise InputError.at(name, f"no file in the folder holds runs{example}")
        kinds = {part.kind for part in parts}
        warnings = [f"skipped {problem}" for problem in self._skipped]
        if "pgbench_summary" in kinds and self._logs:
            warnings.append(
                f"{name} has both summaries and logs, so a run may count twice; name only one kind"
            )
        return Runs(
            name=name,
            kind=parts[0].kind if len(kinds) == 1 else "mixed",
            runs=tuple(run for part in parts for run in part.runs),
            warnings=(*(warning for part in parts for warning in part.warnings), *warnings),
            ambiguity=next((part.ambiguity for part in parts if part.ambiguity), None),
        )


def _without_benchbase_details(paths: list[Path]) -> list[Path]:
    """It writes a dozen files for one run, all with the stem of the summary."""
    summaries = {path for path in paths if path.name.endswith(SUMMARY_SUFFIX)}
    stems = tuple(f"{path.name.removesuffix(SUMMARY_SUFFIX)}." for path in summaries)
    return [path for path in paths if path in summaries or not path.name.startswith(stems)]


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split(r"([0-9]+)", path.name.lower())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], path.name
