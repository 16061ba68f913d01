"""What was read from a file, as plain text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pgstatsim.display.document import Document, Line, Section, Table
from pgstatsim.display.numbers import count
from pgstatsim.display.result import document_of
from pgstatsim.scenarios.scenario import as_words

_KINDS = {
    "pgbench_summary": "pgbench's output",
    "pgbench_progress": "pgbench's progress lines",
    "pgbench_log": "pgbench's transaction log",
    "pgbench_aggregate_log": "pgbench's aggregate log",
    "sysbench": "sysbench's output",
    "benchbase": "BenchBase's results",
    "timings": "timings",
    "numbers": "a list of numbers",
    "table": "a table of runs",
    "mixed": "results of several kinds",
    "pg_stat_statements": "an export of pg_stat_statements",
    "pg_stat_statements_info": "an export of pg_stat_statements_info",
    "plan": "a statement's plan",
    "settings": "a server's settings",
    "lscpu": "lscpu's output",
    "machine_profile": "a machine profile",
    "scenario": "a scenario",
    "result": "a result",
    "sweep": "the rows of a sweep",
}
_TEXT_COLUMNS = ("file", "script", "protocol", "label", "remarks")
_NUMBER_COLUMNS = (
    *("line", "scale", "clients", "transactions", "rows", "intervals", "progress"),
    *("latency_ms", "tps", "goodput_tps", "seconds", "value"),
)
_MAX_SHOWN = 100


def describe(
    name: str, kind: str, contents: Mapping[str, Any], warnings: Sequence[str]
) -> Document:
    heading = f"{name}: {_KINDS[kind]}"
    if kind == "result":
        shown = document_of(contents["result"].result)
        return Document([[Line(heading)], *shown.sections], shown.warnings)
    body: Section
    if runs := contents.get("runs"):
        heading += f", {count(len(runs), 'run')}"
        if unusable := sum(not run["usable"] for run in runs):
            heading += f" ({unusable:,} not usable)"
        body = [_run_table(runs[:_MAX_SHOWN]), *_rest(runs)]
    else:
        facts = {**contents.get("parameters", contents), **contents.get("monitoring", {})}
        rows = [(key, _cell(value)) for key, value in facts.items() if value is not None]
        body = [Table(rows, text_columns=2, has_heading=False)] if rows else []
    return Document([[Line(heading)], body], [*warnings[:_MAX_SHOWN], *_rest(warnings)])


def _rest(items: Sequence[object]) -> list[str]:
    hidden = len(items) - _MAX_SHOWN
    return [f"... and {hidden:,} more, which --json lists"] if hidden > 0 else []


def _run_table(runs: Sequence[Mapping[str, Any]]) -> Table:
    has_several_files = len({run["file"] for run in runs}) > 1
    shown = [
        {
            **run,
            "file": run["file"] if has_several_files else None,
            "progress": len(run["progress_tps"]) or None,
            "remarks": _remarks(run),
        }
        for run in runs
    ]
    texts, numbers = (
        [key for key in keys if any(run.get(key) is not None for run in shown)]
        for keys in (_TEXT_COLUMNS, _NUMBER_COLUMNS)
    )
    rows = [
        [str(position), *(_cell(run.get(key)) for key in texts + numbers)]
        for position, run in enumerate(shown, 1)
    ]
    return Table([["run", *texts, *numbers], *rows], text_columns=1 + len(texts))


def _remarks(run: Mapping[str, Any]) -> str | None:
    remarks = {
        "not usable": not run["usable"],
        "rate-limited": run["is_rate_limited"],
        "reconnects": run["reconnects"],
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies) or None


def _cell(value: object) -> str:
    if isinstance(value, bool | Mapping):
        return as_words(value)
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, float):
        return f"{round(value, 6) or value:,}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else " ".join(str(value).split())
