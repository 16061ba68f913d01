"""The sentences and tables of a piece of advice, for the terminal and the report alike."""

from __future__ import annotations

from pgstatsim.advice.fields import AdviceFields, Family, Finding
from pgstatsim.display.numbers import count, fixed, number, size

_NOTABLE_CAPACITY_PCT = 5
_CAUSES = {
    "eviction": "Eviction: new queries keep pushing others out of the table",
    "compaction": "Compaction: rewriting the text file stops every statement",
    "readers": "Readers: scrapes of the view hold up new queries",
    "hot_entry": "A hot entry: backends spin on the lock of one query's counters",
    "bookkeeping": "Bookkeeping: timing and counting are a large part of each statement",
}


def verdict(advice: AdviceFields) -> str:
    if advice.diagnosis == "not_this_module":
        if advice.budget_pct is not None and advice.now.capacity_loss_pct > advice.budget_pct:
            return (
                "Not this module: no one cause does notable harm at this load, though the loss of "
                "capacity is above your budget."
            )
        if advice.now.capacity_loss_pct > _NOTABLE_CAPACITY_PCT and not _is_flat_out(advice):
            return (
                "Not this module: pg_stat_statements does no notable harm at this load, though it "
                f"would take {fixed(advice.now.capacity_loss_pct)}% of the throughput at full load."
            )
        return (
            "Not this module: pg_stat_statements does this server no notable harm. Change nothing."
        )
    if advice.diagnosis == "unknown" and advice.prediction.unknown:
        return (
            f"Unknown: the module may or may not hurt, because {advice.prediction.unknown}. The "
            "warnings say what to fetch."
        )
    if advice.diagnosis == "unknown":
        return (
            "Unknown: what was given shows no notable harm, but not whether the table evicts. "
            "Give the whole view with the info view, or --observed-deallocs-per-s."
        )
    return _finding(advice.findings[0], advice)


def other_findings(advice: AdviceFields) -> list[str]:
    return [_finding(finding, advice) for finding in advice.findings[1:] if finding.is_notable]


def _finding(finding: Finding, advice: AdviceFields) -> str:
    whole = "the throughput" if _is_flat_out(advice) else "the statements' time"
    pause = f", with pauses of {number(finding.pause_ms, 2)} ms" if finding.pause_ms else ""
    return f"{_CAUSES[finding.cause]}. That takes {fixed(finding.time_pct)}% of {whole}{pause}."


def _is_flat_out(advice: AdviceFields) -> bool:
    return advice.prediction.tps >= advice.prediction.capacity_tps


def state(advice: AdviceFields) -> str:
    p = advice.prediction
    load = "full load" if _is_flat_out(advice) else f"{number(p.tps)} TPS"
    misses = (
        f"{number(100 * p.miss_ratio)}% of statements miss, for {number(p.deallocs_per_s)} "
        "deallocs a second"
        if p.miss_ratio
        else "no statement misses"
    )
    text = (
        f"On {p.machine} with {count(p.cores, 'vCPU')}, {count(p.clients, 'client')} and max "
        f"{advice.now.max:,}, the module takes {fixed(p.capacity_loss_pct)}% of the capacity "
        f"(90% interval: {fixed(p.capacity_loss_pct_low)} to {fixed(p.capacity_loss_pct_high)}). "
        f"At {load}, {misses}."
    )
    if p.unknown:
        text += " The figures here are only one of the possible cases."
    if p.rare_query_life_s is not None:
        text += f" A query that runs once stays in the view for {number(p.rare_query_life_s, 2)} s."
    if p.rare_query_seen_pct is not None and p.scrape_ms is not None:
        text += (
            f" A scrape takes {number(p.scrape_ms, 2)} ms and sees {p.rare_query_seen_pct:.0f}% "
            "of the queries that ran once."
        )
    return text


def remedy_rows(advice: AdviceFields) -> list[tuple[str, ...]]:
    return [
        (
            remedy.requires.replace("_", " "),
            f"{remedy.capacity_gain_pct:+.1f}%",
            number(remedy.deallocs_per_s, 2),
            number(remedy.longest_pause_ms, 2),
        )
        for remedy in advice.remedies
    ]


def remedy_sentences(advice: AdviceFields) -> list[str]:
    return [
        f"{remedy.action[0].upper()}{remedy.action[1:]}."
        + (f" But {remedy.drawback}." if remedy.drawback else "")
        for remedy in advice.remedies
    ]


def no_remedy(advice: AdviceFields) -> str | None:
    if advice.remedies or advice.diagnosis in ("not_this_module", "unknown"):
        return None
    return (
        "No setting or rewrite helps, short of pg_stat_statements.track = none (a reload), which "
        "records nothing."
    )


def table_size(advice: AdviceFields) -> list[str]:
    sentences = []
    if advice.now.miss_ratio:
        sentences.append(_end_of_evictions(advice))
    limits = [
        *([f"a loss of {advice.budget_pct:g}%"] if advice.budget_pct is not None else []),
        *([f"pauses of {advice.max_pause_ms:g} ms"] if advice.max_pause_ms is not None else []),
    ]
    if not limits:
        return sentences
    if advice.max_pause_ms is not None:
        short = [size.max for size in advice.by_max if size.longest_pause_ms <= advice.max_pause_ms]
        if short and short[-1] < advice.by_max[-1].max:
            sentences.append(f"Pauses stay within the limit up to a max of about {short[-1]:,}.")
    if advice.budget_pct is None:
        limits.append("today's throughput")
    if found := advice.smallest_max:
        sentences.append(
            f"The smallest max within {' and '.join(limits)} is {found.max:,}: a loss of "
            f"{fixed(found.capacity_loss_pct)}%, and pauses of "
            f"{number(found.longest_pause_ms, 2)} ms."
        )
    else:
        best = min(advice.by_max, key=lambda size: size.capacity_loss_pct)
        sentences.append(
            f"No max stays within {' and '.join(limits)}. The least loss is about "
            f"{fixed(best.capacity_loss_pct)}%, with pauses of "
            f"{number(best.longest_pause_ms, 2)} ms."
        )
    return sentences


def _end_of_evictions(advice: AdviceFields) -> str:
    inference = advice.inference
    if inference and inference.is_partial:
        return "Whether any max stops the evictions cannot be told from a part of the view."
    scenario = advice.prediction.scenario
    if "observed_deallocs_per_s" in scenario and "distinct_pool" not in scenario:
        return "Whether a larger max stops the evictions cannot be told from their rate alone."
    if advice.max_without_evictions is not None:
        about = "about " if inference else ""
        return f"Evictions stop once max is {about}{advice.max_without_evictions:,} or more."
    if inference and inference.endless_pct_low == 0:
        return "Probably no max stops the evictions, though the rare queries may all recur."
    return "No max stops the evictions, since new queries never stop coming."


def headroom(advice: AdviceFields) -> str:
    p = advice.prediction
    text = f"The server tops out at {number(p.capacity_tps)} TPS"
    if advice.rate_tps and advice.rate_tps < p.capacity_tps:
        text += f", {number(p.capacity_tps / advice.rate_tps, 2)} times today's load"
    if advice.knee is None:
        return f"{text}. With more cores there is no knee up to {advice.by_cores[-1].cores} vCPUs."
    return (
        f"{text}. The knee comes near {count(advice.knee.cores, 'vCPU')} and "
        f"{number(float(f'{advice.knee.tps:.2g}'))} TPS: beyond it, more cores bring under half "
        "of what they would without the module."
    )


def what_was_read(advice: AdviceFields) -> str | None:
    seen = advice.inference
    if seen is None:
        return None
    text = f"Read: {seen.entries:,} entries with {seen.calls:,} top-level calls."
    if seen.statements == seen.calls:
        return f"{text} Nothing is inferred."
    return (
        f"{text} Inferred: {number(float(f'{seen.statements - seen.calls:.2g}'))} more calls "
        f"went to entries that are not shown, and {number(seen.endless_pct, 2)}% of all statements "
        f"never repeat (90% range: {number(seen.endless_pct_low, 2)} to "
        f"{number(seen.endless_pct_high, 2)})."
    )


FAMILY_HEADING = ("Who fills the table", "queries", "entries", "texts", "of misses")


def family_row(family: Family) -> tuple[str, ...]:
    finite = family.recurring_queries
    about = f"{finite:,}" if finite == family.entries else f"about {float(f'{finite:.2g}'):,.0f}"
    return (
        family.title,
        "endless" if family.is_endless else about,
        f"{family.entries:,}",
        "" if family.text_bytes is None else size(family.text_bytes),
        f"{family.miss_pct:.0f}%",
    )


def family_cure(family: Family) -> str:
    version = family.merged_from_version
    cures = (family.setting, f"PostgreSQL {version}" if version else None, family.rewrite)
    return "; or ".join(filter(None, cures))
