"""The output of sysbench's database tests, from version 0.4 to 1.1."""

from __future__ import annotations

import re
import statistics
from dataclasses import dataclass, field

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.headings import under_headings
from pgstatsim.readers.runs.pgbench.tokens import to_count, to_number, to_positive
from pgstatsim.readers.runs.run import Run, Runs, warning_about

_NUMBER = r"\d{1,18}(?:[.,]\d{1,18})?"
# In the order in which a run prints them.
_PHRASES = {
    "command": r"sysbench\s[^\n]{0,999}?\b(oltp_[a-z_]+|select_random_[a-z]+|bulk_insert|tpcc)\b",
    "banner": r"(sysbench \d+\.\d[\d.]*)",
    "threads": r"Number of threads: (\d{1,9})",
    "rate": r"Target transaction rate: (\d{1,18})",
    "progress": rf"\[ *(\d{{1,9}})s *\] (?:thds|threads): (\d{{1,9}}),? tps: ({_NUMBER})",
    "fatal": r"(FATAL): ",
    "start": r"(SQL|OLTP test) statistics:",
    "transactions": rf"transactions:\s+(\d{{1,18}})\s+\(({_NUMBER}) per sec",
    "errors": r"(?:ignored errors|deadlocks):\s+(\d{1,18})\s+\(",
    "duration": rf"(?:total time|time elapsed):\s+({_NUMBER})s",
    "events": r"total number of events:\s+(\d{1,18})",
    "latency": rf"avg:\s+({_NUMBER})",
    "latency_sum": rf"sum:\s+({_NUMBER})",
    "end": r"(execution time) \(avg/stddev\)",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _PHRASES.items()}
_ANY_PHRASE = re.compile("|".join(f"(?P<{kind}>{text})" for kind, text in _PHRASES.items()))
_ORDER = {kind: position for position, kind in enumerate(_PHRASES)}
_SIGNS = ("banner", "progress", "transactions")
_NOTABLE_SHARE_OF_ERRORS = 0.01


@dataclass
class _Draft:
    line: int
    script: str | None
    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)
    progress: list[tuple[str, ...]] = field(default_factory=list)
    last_line: int = 0

    def text(self, kind: str, index: int = 0) -> str:
        return self.fields[kind][index] if kind in self.fields else ""

    def is_over_before(self, kind: str, values: tuple[str, ...]) -> bool:
        """Its phrases come in one order, so an earlier one starts another run."""
        if kind == "progress" and self.progress and int(values[0]) <= int(self.progress[-1][0]):
            return True
        if kind == "fatal":
            return False
        reached = max((_ORDER[one] for one in self.fields if one != "fatal"), default=-1)
        return _ORDER[kind] < reached + (kind != "progress")


def looks_like_sysbench(text: str) -> bool:
    return any(_PATTERNS[kind].search(text) for kind in _SIGNS[1:]) or bool(
        _PATTERNS["banner"].search(text) and _PATTERNS["threads"].search(text)
    )


def read_sysbench(text: str, name: str) -> Runs | None:
    """The runs in `text`, or None if it is not sysbench's output."""
    if not looks_like_sysbench(text):
        return None
    # prepare and cleanup print only the banner.
    drafts = [draft for draft in _drafts(text) if draft.fields.keys() & {"threads", *_SIGNS[1:]}]
    ran = [draft for draft in drafts if draft.fields.keys() & {"fatal", "start", *_SIGNS[1:]}]
    if not ran:
        raise InputError.at(
            name, "this output of sysbench counts no transactions; give a whole run of an oltp test"
        )
    has_summaries = any("transactions" in draft.fields for draft in ran)
    runs = [_to_run(draft, name, has_summaries=has_summaries) for draft in ran]
    if not any(run.usable for run in runs):
        raise InputError.at(name, f"{runs[0].notes[0]}; run it again", line=runs[0].line)
    return Runs(
        name=name,
        kind="sysbench",
        runs=under_headings(runs, text, [draft.last_line for draft in ran]),
        warnings=tuple(warning_about(run, note) for run in runs for note in run.notes),
    )


def _drafts(text: str) -> list[_Draft]:
    drafts: list[_Draft] = []
    script = None
    line, position = 1, 0
    for found in _ANY_PHRASE.finditer(text):
        kind, first = str(found.lastgroup), _ANY_PHRASE.groupindex[str(found.lastgroup)]
        values = found.groups()[first : first + _PATTERNS[kind].groups]
        line, position = line + text.count("\n", position, found.start()), found.start()
        if kind == "command":
            script = values[0]
            continue
        if not drafts or drafts[-1].is_over_before(kind, values):
            drafts.append(_Draft(line, script))
        drafts[-1].fields[kind], drafts[-1].last_line = values, line
        if kind == "progress":
            drafts[-1].progress.append(values)
    return drafts


def _to_run(draft: _Draft, name: str, *, has_summaries: bool) -> Run:
    progress_tps = tuple(to_number(tps) for _, _, tps in draft.progress)
    transactions, errors = to_count(draft.text("transactions")), to_count(draft.text("errors"))
    tps = to_positive(draft.text("transactions", 1))
    notes = []
    if transactions is None and progress_tps and not has_summaries:
        tps = statistics.fmean(progress_tps) or None
        notes.append("no summary follows the progress lines, so their mean is used")
    if errors and transactions and errors > _NOTABLE_SHARE_OF_ERRORS * transactions:
        notes.append(f"sysbench ignored {errors:,} errors; check that both sides fail alike")
    if "fatal" in draft.fields:
        tps, notes = None, ["sysbench ended with a fatal error, so its results are incomplete"]
    elif not tps:
        notes = ["sysbench's output stops before its transactions, or counts none"]
    return Run(
        file=name,
        line=draft.line,
        tps=tps,
        latency_ms=_latency_ms(draft),
        usable=tps is not None,
        is_rate_limited="rate" in draft.fields,
        clients=to_count(draft.text("threads") or draft.text("progress", 1)),
        script=draft.script,
        transactions=transactions,
        failed_transactions=errors,
        progress_tps=progress_tps,
        notes=tuple(notes),
        tool=draft.text("banner") or "sysbench",
        duration_s=to_positive(draft.text("duration")),
    )


def _latency_ms(draft: _Draft) -> float | None:
    """The printed mean has two decimals, which are too few for a quick statement."""
    sum_ms, events = to_positive(draft.text("latency_sum")), to_count(draft.text("events"))
    return sum_ms / events if sum_ms and events else to_positive(draft.text("latency"))
