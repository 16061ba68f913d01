"""The headings that people write between the runs of one file, such as "master:" and "patched:"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from pgstatsim.readers.runs.run import Run
from pgstatsim.readers.tables import psql

_MAX_WORDS = 10
_MAX_CHARS = 120
_MAX_LINES_ABOVE = 200
_MOMENT = re.compile(
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) \w+ +\w+ (?:\d{4} )?|\d{4}-\d\d-\d\d[T ]?)?"
    r"\d\d?:\d\d:\d\d[.,\d]*(?: [AP]M)?(?:Z| [A-Z]{3,4}\b| ?[-+]\d\d:?\d*)?(?: \d{4}\b)?"
    r"|\d{4}-\d\d-\d\d"
)
_COUNTER = re.compile(
    r"(?<![a-z])(?:run|try|trial|round|pass|iter|iteration|rep|repetition|attempt|sample)"
    r"[ _:=#-]*\d+(?: ?(?:/|of) ?\d+)?|(?<=\s)#\d+|[-_.]\d+(?=\.(?:log|txt|out)\b)",
    re.IGNORECASE,
)
_DECORATION = "#*=_-:|/<>[]`~,;.\"' \t"
_NO_HEADING = re.compile(
    # A figure; a command; what the benchmarks and the server's own programs print.
    r"\d[.,]\d{3}|[:=]\s*\d+[.,]\d+\s*(?:ms|s|%)?$|^\d+[.,]\d+\s|^(?:real|user|sys)\s+\d"
    r"|^(?:\S*[$%]|\+) |^\S+[@=]\S*[#>] |(?:pgbench|sysbench|psql|pg_ctl)(?::| \(?\d|.*\s-[-a-z])"
    r"|^(?:NOTICE|WARNING|INFO|LOG)\b|\[INFO|starting vacuum|statement latencies|SQL script \d"
    r"|weight: |waiting for server|server (?:start|stopp)ed|Threads fairness"
    r"|^(?:mean|average|avg|median|min|max|std ?dev|total)\W+\d[\d,]*\.\d|^```"
    r"|tuples \(\d+%\)|^(?:dropping old|creating|generating|vacuuming)\b.*\.\.\.",
    re.IGNORECASE,
)
_MARKED = re.compile(r"[> ]*+(?:#|==|--|\*\*|.*:\s*$)")
# What stands before the first phrase of a run, as grep and Docker Compose put it there.
_PREFIX = re.compile(r"(.*?)(?:\btps\s*=|transaction type:|progress:|transactions:|\breal\s)")


def heading_of(line: str) -> str | None:
    """The line without its decoration, time and count of runs, if it can be a heading."""
    line = line.strip("> \t")
    if not line or len(line) > _MAX_CHARS:
        return None
    line = _MOMENT.sub("", line)
    if _NO_HEADING.search(line) or psql.follows_a_result(line):
        return None
    words = re.sub(r"\(\s*\)", "", _COUNTER.sub("", line)).strip(_DECORATION).split()
    heading = " ".join(words)
    return heading if len(words) <= _MAX_WORDS and re.search(r"[^\W\d_]", heading) else None


def under_headings(runs: Sequence[Run], text: str, last_lines: Sequence[int]) -> tuple[Run, ...]:
    """Give each run the headings that are in force. `last_lines` say where each run ends."""
    if len(runs) < 2:
        return tuple(runs)
    lines = text.split("\n")
    found = [
        _headings_between(lines, after, run.line or 1)
        for after, run in zip((0, *last_lines), runs, strict=False)
    ]
    paths = headings_in_force(found)
    return tuple(
        replace(run, headings=path) if path else run for run, path in zip(runs, paths, strict=True)
    )


def headings_in_force(found: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """For each run, from those between it and the run before. The outermost comes first."""
    # What stands above every run is a script's own output.
    everywhere = set(found[0]).intersection(*found[1:]) if found else set()
    found = [[one for one in headings if one not in everywhere] for headings in found]
    depth = max(map(len, found[1:]), default=0)
    path, paths = ("",) * depth, []
    for headings in found:
        # So many headings replace as many of the innermost ones.
        if headings and depth:
            path = (*path[: -len(headings)], *headings[-depth:])
        paths.append(path)
    return paths


def _headings_between(lines: Sequence[str], after: int, first_line: int) -> list[str]:
    if first_line <= after:
        return []
    above = list(lines[max(after, first_line - _MAX_LINES_ABOVE) : first_line - 1])
    # Where headings are marked as such, the other lines are notes.
    above = [line for line in above if _MARKED.match(line) and heading_of(line)] or above
    if prefix := _PREFIX.match(lines[first_line - 1][:_MAX_CHARS]):
        above.append(prefix[1])
    return list(filter(None, map(heading_of, above)))
