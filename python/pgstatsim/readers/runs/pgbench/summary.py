"""pgbench's summaries and progress lines, from version 9 to 19."""

from __future__ import annotations

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pgstatsim.errors import InputError
from pgstatsim.readers.runs.headings import under_headings
from pgstatsim.readers.runs.pgbench.drafts import Draft, divide_into_drafts
from pgstatsim.readers.runs.pgbench.run_notes import failure_note
from pgstatsim.readers.runs.pgbench.tokens import (
    Token,
    refuse_ambiguous_comma,
    to_count,
    to_number,
    to_positive,
)
from pgstatsim.readers.runs.run import Run, Runs, warning_about
from pgstatsim.readers.runs.scripts import script_name

_CUT_SHORT = "the output is cut short before the end of its tps lines"
# Connecting once takes well under this, so a longer gap between the two figures betrays -C.
_MAX_INITIAL_CONNECTION_S = 2.0


def read_summaries(tokens: Sequence[Token], text: str, name: str) -> Runs | None:
    """The runs among the `tokens` of `text`, or None if there are none."""
    mentions = _mentions_in_notes(tokens)
    tokens = [token for token in tokens if token not in mentions]
    for token in tokens:
        if token.kind == "tps":
            refuse_ambiguous_comma(token.values[0], name, token.line)
    drafts = divide_into_drafts(tokens)
    if not drafts:
        return None
    qualifiers = {qualifier for draft in drafts for qualifier in draft.tps}
    runs = [_to_run(draft, name, qualifiers) for draft in drafts]
    if all(run.notes[:1] == (_CUT_SHORT,) for run in runs):
        raise InputError.at(
            name,
            "the file is truncated: pgbench's summary stops before the end of its tps lines; "
            "copy it again",
            line=runs[-1].line,
        )
    warnings = [warning_about(run, note) for run in runs for note in run.notes]
    warnings += [
        f"{name}, line {token.line}: tps = {token.values[0]} is not as pgbench prints it, "
        "so it is taken for a note and not a run"
        for token in sorted(mentions, key=lambda token: (token.line, token.values))
    ]
    return Runs(
        name=name,
        kind="pgbench_summary" if any(d.has_summary for d in drafts) else "pgbench_progress",
        runs=under_headings(runs, text, [draft.last_line for draft in drafts]),
        warnings=(*warnings, *_repetition_warnings(runs)),
    )


def _mentions_in_notes(tokens: Sequence[Token]) -> set[Token]:
    """Rounded, bare figures, where others stand as pgbench printed them."""
    figures = [token for token in tokens if token.kind == "tps" and not token.values[1]]
    if not any(token.values[2] for token in figures):
        return set()
    return {
        token for token in figures if not (token.values[2] or token.is_at_end or _is_exact(token))
    }


def _is_exact(figure: Token) -> bool:
    """Whether it has the six decimals that pgbench prints."""
    return bool(re.search(r"[.,]\d{6}", figure.values[0]))


def _to_run(draft: Draft, name: str, qualifiers_in_file: set[str]) -> Run:
    progress = _whole_stretches(draft.progress)
    progress_tps = tuple(to_number(token.values[1]) for token in progress)
    weighted_latencies = [
        (latency_ms, tps)
        for token, tps in zip(progress, progress_tps, strict=True)
        if tps and (latency_ms := to_positive(token.values[2]))
    ]
    notes = []
    reconnects = _reconnects(draft)
    if draft.has_summary:
        tps = _figure(draft, reconnects=reconnects)
        latency_ms = to_positive(draft.text("latency"))
        transactions = to_count(draft.text("processed"))
        failed = to_count(draft.text("failed"))
        notes += _summary_notes(draft, tps, reconnects=reconnects)
    else:
        tps = statistics.fmean(progress_tps) if any(progress_tps) else None
        latency_ms = _weighted_mean(weighted_latencies)
        transactions = None
        failed = sum(to_count(token.values[3]) or 0 for token in draft.progress) or None
        if tps and not qualifiers_in_file:
            notes.append("no summary follows the progress lines, so their mean is used")
    if failed:
        notes.append(failure_note(failed, transactions))
    if stalls := progress_tps.count(0):
        notes.append(f"no transaction finished in {stalls:,} of its progress intervals")
    defect = _defect(draft, tps, qualifiers_in_file)
    return Run(
        file=name,
        line=draft.line,
        tps=None if defect == _CUT_SHORT else tps,
        latency_ms=latency_ms,
        usable=defect is None,
        is_rate_limited=_is_rate_limited(draft),
        reconnects=reconnects,
        clients=to_count(draft.text("clients")),
        protocol=draft.text("protocol").lower() or None,
        script=script_name(draft.text("script")),
        scale=to_count(draft.text("scale")),
        transactions=transactions,
        failed_transactions=failed,
        progress_tps=progress_tps,
        progress_latency_ms=tuple(latency_ms for latency_ms, _ in weighted_latencies),
        notes=(defect,) if defect else tuple(notes),
        tool=" ".join(["pgbench", *draft.versions[:1]]),
        server_version=next(filter(None, reversed(draft.versions)), None),
        threads=to_count(draft.text("threads")),
        duration_s=to_positive(draft.text("duration")),
    )


def _whole_stretches(progress: Sequence[Token]) -> list[Token]:
    lines = [
        token
        for token in progress
        if to_positive(token.values[1]) or to_number(token.values[1]) == 0
    ]
    times_s = [to_number(token.values[0]) for token in lines]
    steps_s = [later - earlier for earlier, later in pairwise(times_s)]
    if len(steps_s) > 1 and steps_s[-1] < 0.5 * min(steps_s[:-1]):
        lines.pop()
    return lines


def _weighted_mean(pairs: Sequence[tuple[float, float]]) -> float | None:
    total_weight = sum(weight for _, weight in pairs)
    return sum(value * weight for value, weight in pairs) / total_weight if pairs else None


def _tps(draft: Draft, qualifier: str) -> float | None:
    return to_positive(draft.tps[qualifier].values[0]) if qualifier in draft.tps else None


def _figure(draft: Draft, *, reconnects: bool) -> float | None:
    if reconnects and "including" in draft.tps:
        return _tps(draft, "including")
    return _tps(draft, list(draft.tps)[-1]) if draft.tps else None


def _reconnects(draft: Draft) -> bool:
    """Up to version 13 the summary does not say, so the command or the two figures must."""
    if "reconnection" in draft.tps or "without" in draft.tps:
        return "reconnection" in draft.tps
    including, excluding = _tps(draft, "including"), _tps(draft, "excluding")
    is_asked_for = draft.command is not None and draft.command.reconnects
    if not including or not excluding:
        return is_asked_for
    connecting_share = 1 - including / excluding
    if is_asked_for:
        return connecting_share > 0.01
    if transactions := to_count(draft.text("processed")):
        connecting_s = connecting_share * transactions / including
        return connecting_share > 0.2 and connecting_s > _MAX_INITIAL_CONNECTION_S
    return connecting_share > 0.5


def _is_rate_limited(draft: Draft) -> bool:
    if "lag" in draft.fields or any(token.values[4] for token in draft.progress):
        return True
    # A whole summary would have shown its lag.
    return "processed" not in draft.fields and bool(draft.command and draft.command.is_rate_limited)


def _summary_notes(draft: Draft, tps: float | None, *, reconnects: bool) -> list[str]:
    notes = []
    including, excluding = _tps(draft, "including"), _tps(draft, "excluding")
    is_known = draft.command is not None and draft.command.reconnects
    if including and excluding and not is_known and excluding > 1.1 * including:
        notes.append(
            f"connecting took {1 - including / excluding:.0%} of the time, "
            + (
                "so the run is taken to have used -C, and the figure including connections is used"
                if reconnects
                else "which is left out; if the run used -C, put its command above the summary"
            )
        )
    if excluding and not including and reconnects:
        notes.append("with -C the figure excluding connections is too high; keep both tps lines")
    transactions, duration_s = to_count(draft.text("processed")), to_count(draft.text("duration"))
    if tps and transactions and duration_s and transactions / (including or tps) < duration_s / 2:
        notes.append(
            f"its transactions account for under half of its {duration_s:,} s; "
            "check that it was not aborted"
        )
    if skipped := to_count(draft.text("skipped")):
        notes.append(f"{skipped:,} late transactions were skipped, and are not in its latency")
    return notes


def _defect(draft: Draft, tps: float | None, qualifiers_in_file: set[str]) -> str | None:
    """Why the run cannot be used, if it cannot."""
    if draft.is_aborted:
        return "the run was aborted, so its results are incomplete"
    counts = [to_count(draft.text(kind)) or 0 for kind in ("processed", "failed", "skipped")]
    planned = to_count(draft.text("processed", 1))
    if draft.tps and planned and sum(counts) < planned:
        return f"the run stopped after {counts[0]:,} of {planned:,} transactions"
    if draft.text("processed") == "0":
        return "no transaction was processed"
    if draft.has_summary and _is_cut_short(draft, qualifiers_in_file):
        return _CUT_SHORT
    if not draft.has_summary and qualifiers_in_file:
        return "unlike the other runs, it has no summary, so it was cut short"
    return None if tps else "its TPS is not a number above zero"


def _is_cut_short(draft: Draft, qualifiers_in_file: set[str]) -> bool:
    if list(draft.tps) == ["including"]:
        return "excluding" in qualifiers_in_file or "processed" in draft.fields
    if list(draft.tps) == [""] and draft.tps[""].is_at_end:
        should_go_on = "processed" in draft.fields or len(qualifiers_in_file) > 1
        return should_go_on and not _is_exact(draft.tps[""])
    return not draft.tps


def _repetition_warnings(runs: Sequence[Run]) -> list[str]:
    # Two real runs do not agree to six decimals.
    counts = Counter(run.tps for run in runs if run.tps and round(run.tps, 3) != run.tps)
    return [
        f"{runs[0].file}: tps = {tps} occurs {count} times, and each counts as a run; "
        "remove any that is only a quotation"
        for tps, count in counts.items()
        if count > 1
    ]
