"""Tells exports of the two statistics views from benchmark results."""

from __future__ import annotations

import re

from pgstatsim.readers.tables.columns import column_name
from pgstatsim.readers.tables.json_rows import looks_like_json

_VIEW_OF_KEY_COLUMN = {"calls": "pg_stat_statements", "dealloc": "pg_stat_statements_info"}
_SEPARATOR = re.compile(r"[,;\t|│]")
_JSON_KEY = re.compile(r'"([\w ]{1,40})"\s*:')
_PGBENCH_SUMMARY = re.compile(r"tps = [\d.,]+ \((?:including|excluding|without)")


def exported_view(head: str) -> str | None:
    """The view of which a file that starts with `head` is an export, if any."""
    if _PGBENCH_SUMMARY.search(head):
        return None
    for key_column, view in _VIEW_OF_KEY_COLUMN.items():
        if looks_like_json(head) and key_column in map(column_name, _JSON_KEY.findall(head)):
            return view
        for line in head.splitlines():
            if key_column in line.lower():
                names = [column_name(cell) for cell in _SEPARATOR.split(line)]
                # A table of runs may record these counters beside its result.
                if key_column in names and not any("tps" in name.split("_") for name in names):
                    return view
    return None
