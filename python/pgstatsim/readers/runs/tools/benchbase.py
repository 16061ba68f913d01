"""The results of BenchBase, and of OLTP-Bench before it: a summary, the log, or a series."""

from __future__ import annotations

import csv
import json
import re
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.headings import under_headings
from pgstatsim.readers.runs.pgbench.tokens import to_count, to_number, to_positive
from pgstatsim.readers.runs.run import Run, Runs, warning_about

SUMMARY_SUFFIX = ".summary.json"

_TOOL = "BenchBase"
_THROUGHPUT = "Throughput (requests/second)"
_NUMBER = r"(\d[\d.]{0,40}(?:E-?\d{1,3})?)"
_LOGGED = re.compile(
    rf"Results\((?:state=(\w+), )?nanoSeconds=(\d{{1,19}}), measuredRequests=(\d{{1,18}})\) "
    rf"= {_NUMBER} requests/sec(?: \(throughput\), {_NUMBER} requests/sec)?"
)
_SERIES_HEADING = re.compile(
    r"\s*\"?time ?\(sec(?:onds)?\)\"?([,;\t]).*?throughput ?\(req", re.IGNORECASE
)
_RAW_HEADING = re.compile(r"\s*\"?transaction type index\W+transaction name", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_GOOD_STATES = ("", "DONE", "EXIT")
_NOTABLE_SHARE_OF_FAILURES = 0.02


def refuse_raw_file(head: str, name: str) -> None:
    if _RAW_HEADING.match(head):
        raise InputError.at(
            name, f"this is BenchBase's list of single requests; give its {SUMMARY_SUFFIX} file"
        )


def read_benchbase(text: str, name: str) -> Runs | None:
    """The runs in `text`, or None if it is none of BenchBase's files."""
    if re.search(rf'"{re.escape(_THROUGHPUT)}"\s*:', text):
        found = list(_summaries(text, name))
    elif heading := _SERIES_HEADING.match(text):
        found = [(_of_series(text, heading[1], name), 1)]
    else:
        found = [(run, run.line or 0) for run in _logged(text, name)]
    if not found:
        return None
    runs = [_checked(run) for run, _ in found]
    return Runs(
        name=name,
        kind="benchbase",
        runs=under_headings(runs, text, [last_line for _, last_line in found]),
        warnings=tuple(warning_about(run, note) for run in runs for note in run.notes),
    )


def _summaries(text: str, name: str) -> Iterator[tuple[Run, int]]:
    """Each with its last line. Summaries that were joined may have notes between them."""
    position, line = 0, 1
    while start := _OBJECT_START.search(text, position):
        first_line = line + text.count("\n", position, start.start())
        try:
            fields, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            raise InputError.at(
                name,
                "BenchBase's summary is cut short or not valid JSON; copy it again",
                line=first_line,
            ) from None
        line = first_line + text.count("\n", start.start(), position)
        if _THROUGHPUT not in fields:
            raise InputError.at(
                name,
                "this object is not a summary of BenchBase; give each as it was written",
                line=first_line,
            )
        yield _of_summary(fields, name, first_line), line


def _of_summary(fields: dict[str, Any], name: str, line: int) -> Run:
    def number(key: str, among: object = fields) -> float | None:
        return to_positive(str(among.get(key))) if isinstance(among, dict) else None

    def whole(key: str) -> int | None:
        value = number(key)
        return int(value) if value and value.is_integer() else None

    latency_us = number("Average Latency (microseconds)", fields.get("Latency Distribution"))
    elapsed_ns = number("Elapsed Time (nanoseconds)")
    server = re.match(r"PostgreSQL (\d[\w.]*)", str(fields.get("DBMS Version")))
    return Run(
        file=name,
        line=line,
        tps=number(_THROUGHPUT),
        goodput_tps=number("Goodput (requests/second)"),
        latency_ms=latency_us and latency_us / 1e3,
        usable=str(fields.get("Final State", "")) in _GOOD_STATES,
        clients=whole("terminals"),
        script=" ".join(str(fields.get("Benchmark Type", "")).split()) or None,
        scale=whole("scalefactor"),
        transactions=whole("Measured Requests"),
        tool=_TOOL,
        server_version=server[1] if server else None,
        duration_s=elapsed_ns and elapsed_ns / 1e9,
    )


def _logged(text: str, name: str) -> Iterator[Run]:
    for line, content in enumerate(text.split("\n") if "Results(" in text else (), start=1):
        if found := _LOGGED.search(content):
            state, elapsed_ns, requests, tps, goodput_tps = found.groups("")
            yield Run(
                file=name,
                line=line,
                tps=to_positive(tps),
                goodput_tps=to_positive(goodput_tps),
                usable=state in _GOOD_STATES,
                transactions=to_count(requests),
                tool=_TOOL,
                duration_s=int(elapsed_ns) / 1e9,
            )


def _of_series(text: str, separator: str, name: str) -> Run:
    """Its rows are stretches of one run, and no runs of their own."""
    lines = [line[:1000] for line in text.strip().split("\n") if line.strip(f'{separator}" ')]
    heading, *rows = csv.reader(lines, delimiter=separator)
    index = next((at for at, cell in enumerate(heading) if "throughput" in cell.lower()), 0)
    points = [(to_number(row[0]), to_number(row[index])) for row in rows if len(row) > index]
    in_order = all(earlier[0] < later[0] for earlier, later in pairwise(points))
    if not (
        in_order and 0 < len(points) == len(rows) and all(0 <= tps < 1e30 for _, tps in points)
    ):
        raise InputError.at(
            name,
            f"BenchBase's series is damaged, or holds several runs; give {SUMMARY_SUFFIX} files",
        )
    # The last window is seldom whole.
    progress_tps = tuple(tps for _, tps in points[:-1] or points)
    tps = statistics.fmean(progress_tps) or None
    return Run(file=name, line=1, tps=tps, progress_tps=progress_tps, tool=_TOOL)


def _checked(run: Run) -> Run:
    if not (run.usable and run.tps):
        return replace(run, usable=False, notes=("it ended in an error, or has no throughput",))
    failed_share = 1 - (run.goodput_tps or run.tps) / run.tps
    if failed_share > _NOTABLE_SHARE_OF_FAILURES:
        note = (
            f"{failed_share:.1%} of its requests did not succeed, and its throughput counts them; "
            "check that both sides fail alike"
        )
        return replace(run, notes=(note,))
    return run
