"""The figures behind a verdict in words, for the terminal and the report alike."""

from __future__ import annotations

from pgstatsim.advice.fields import AdviceFields, Family, Remedy, TableSize
from pgstatsim.advice.harm_words import flooding_family
from pgstatsim.display.document import as_sentence
from pgstatsim.display.numbers import count, duration, fixed, frequency, number, size
from pgstatsim.predicting.bill import has_other_features, pause_words
from pgstatsim.predicting.text import growth_words, machine_words

#: Servers are rarely replaced by one with more than so many times their vCPUs.
CORES_IN_REACH = 8
_LARGER_TABLE = 4
_LEAST_SHOWN_PAUSE_MS = 10


def load_unit(advice: AdviceFields) -> str:
    return "statements a second" if advice.grounds.counts_statements else "TPS"


def payer(advice: AdviceFields) -> str:
    """What the loss is put down to."""
    return "monitoring" if has_other_features(advice.prediction) else "the module"


def state(advice: AdviceFields) -> str:
    p = advice.prediction
    is_calmer_now = advice.now.capacity_loss_pct != p.capacity_loss_pct
    text = (
        f"{'Outside the burst, on' if is_calmer_now else 'On'} {machine_words(p.machine)} with "
        f"{count(p.cores, 'vCPU')}, {count(p.clients, 'connection')} and max "
        f"{advice.now.max:,}, {payer(advice)} takes {fixed(p.capacity_loss_pct)}% of the capacity"
    )
    if not advice.grounds.knows_evictions:
        text += " if the table does not evict, and perhaps far more if it does."
        return text + _scrapes(advice)
    low, high = fixed(max(p.capacity_loss_pct_low, 0)), fixed(p.capacity_loss_pct_high)
    text += f"{_range('interval', low, high)}."
    if p.tps >= p.capacity_tps:
        text += f" At full load, {_misses(advice)}."
    elif advice.rate_tps and p.tps < advice.rate_tps:
        text += f" Once all connections are busy, it falls behind its load, and {_misses(advice)}."
    else:
        load = f"{number(p.tps)} {load_unit(advice)}"
        text += f" At {load}, the CPU is {fixed(p.cpu_pct, 0)}% busy, and {_misses(advice)}."
    if p.unknown:
        text += " These figures are only one of the possible cases."
    if p.rare_query_life_s is not None:
        text += f" A query that runs once stays in the view for {duration(p.rare_query_life_s)}."
    return text + _scrapes(advice)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")


def _range(name: str, low: str, high: str) -> str:
    return "" if low == high else f" (90% {name}: {low} to {high})"


def _misses(advice: AdviceFields) -> str:
    p = advice.prediction
    if not p.deallocs_per_s:
        return "the table does not evict"
    # A statement makes several entries if it runs others inside it.
    misses = (
        f"each statement makes {number(p.miss_ratio, 2)} new entries"
        if p.miss_ratio > 1
        else f"{number(100 * p.miss_ratio, 2)}% of the statements miss"
    )
    return f"{misses}, so the table evicts {frequency(1 / p.deallocs_per_s)}"


def _scrapes(advice: AdviceFields) -> str:
    p = advice.prediction
    if p.scrape_ms is None or p.scrape_temp_bytes_per_day is None:
        return ""
    text = f" A scrape takes {duration(p.scrape_ms / 1000)}"
    if p.rare_query_seen_pct is None or not advice.grounds.knows_evictions:
        return f"{text}; how many rare queries it misses is unknown."
    if not p.deallocs_per_s:
        return f"{text}."
    return f"{text}, and sees {p.rare_query_seen_pct:.0f}% of the queries that ran once."


def action(remedy: Remedy) -> str:
    return as_sentence(remedy.action)


def cost(remedy: Remedy) -> str:
    effort = remedy.effort or f"It takes this: {remedy.requires.replace('_', ' ')}."
    return f"{effort} The price is that {remedy.drawback}." if remedy.drawback else effort


def table_size(advice: AdviceFields) -> list[str]:
    sentences = []
    if _is_max_beside_the_point(advice):
        return []
    if not advice.grounds.knows_evictions:
        if any(harm.name == "junk" for harm in advice.harms) and _is_flood_endless(advice):
            return ["No max suffices, since the junk would fill any table."]
        return ["What another max would do cannot be told while the evictions are unknown."]
    if advice.now.deallocs_per_s:
        sentences += [_end_of_evictions(advice), *_pause_of_a_larger_table(advice)]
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
            f"{fixed(found.capacity_loss_pct)}%, and {_pauses(found)}."
        )
    else:
        best = min(advice.by_max, key=lambda size: size.capacity_loss_pct)
        sentences.append(
            f"No max stays within {' and '.join(limits)}. The least loss is about "
            f"{fixed(best.capacity_loss_pct)}%, with {_pauses(best)}."
        )
    return sentences


def _is_max_beside_the_point(advice: AdviceFields) -> bool:
    return (
        has_other_features(advice.prediction)
        and not advice.now.deallocs_per_s
        and advice.grounds.knows_evictions
    )


def _is_flood_endless(advice: AdviceFields) -> bool:
    family = flooding_family(advice)
    return bool(family and (family.is_endless or family.setting))


def does_max_matter(advice: AdviceFields) -> bool:
    """Whether the curves over max show anything."""
    has_budget = advice.budget_pct is not None or advice.max_pause_ms is not None
    if _is_max_beside_the_point(advice):
        return False
    return advice.grounds.knows_evictions and (has_budget or advice.now.deallocs_per_s > 0)


def _pauses(table: TableSize) -> str:
    if not table.longest_pause_ms:
        return "no pauses"
    return f"a longest pause of {pause_words(table.longest_pause_ms, table.longest_pause_every_s)}"


def _pause_of_a_larger_table(advice: AdviceFields) -> list[str]:
    larger = [one for one in advice.by_max if one.max >= _LARGER_TABLE * advice.now.max]
    if (
        not larger
        or larger[0].longest_pause_ms < _LEAST_SHOWN_PAUSE_MS
        or not advice.now.longest_pause_ms
    ):
        return []
    return [
        (
            f"Today's max has {_pauses(advice.now)}. A max of {larger[0].max:,} would have "
            f"{_pauses(larger[0])}."
        )
    ]


def _end_of_evictions(advice: AdviceFields) -> str:
    inference = advice.inference
    if inference and inference.is_partial:
        return "Whether any max stops the evictions cannot be told from a part of the view."
    scenario = advice.prediction.scenario
    is_named = "distinct_pool" in scenario or (
        "flooded_by" in scenario and _is_flood_endless(advice)
    )
    if "observed_deallocs_per_s" in scenario and not is_named:
        return "Whether a larger max stops the evictions cannot be told from their rate alone."
    if advice.max_without_evictions is not None:
        about = "about " if inference else ""
        return f"Evictions stop once max is {about}{advice.max_without_evictions:,} or more."
    if inference and inference.endless_pct_low == 0:
        return "Probably no max stops the evictions, though the rare queries may all recur."
    return "No max stops the evictions, since new queries never stop coming."


def headroom(advice: AdviceFields) -> str:
    p = advice.prediction
    text = f"The server tops out at {number(p.capacity_tps)} {load_unit(advice)}"
    if advice.rate_tps and p.tps < advice.rate_tps < p.capacity_tps:
        text += f" if a pool allows {p.capacity_clients} active connections"
    growth = growth_words(p)
    if advice.rate_tps and advice.rate_tps < p.capacity_tps and not growth:
        times = _rounded(p.capacity_tps / advice.rate_tps)
        text += f", {number(times, 2)} times today's load"
    text = f"{growth} {text}" if growth else text
    if not advice.grounds.knows_evictions:
        return f"{text}, if the table does not evict."
    if advice.knee is None or advice.knee.cores > CORES_IN_REACH * p.cores:
        reach = min(CORES_IN_REACH * p.cores, advice.by_cores[-1].cores)
        return f"{text}. Up to {reach} vCPUs, {payer(advice)} does not keep it from scaling."
    return (
        f"{text}. The knee comes near {count(advice.knee.cores, 'vCPU')} and "
        f"{number(_rounded(advice.knee.tps))} {load_unit(advice)}: beyond it, each added "
        f"vCPU brings less than half of the gain that it would without {payer(advice)}."
    )


def what_was_read(advice: AdviceFields) -> str | None:
    seen = advice.inference
    if seen is None:
        return None
    text = f"The export has {seen.entries:,} entries with {seen.calls:,} top-level calls."
    if advice.grounds.lacks_texts:
        text += (
            " Without the texts the families are unknown; an entry that touches no row and no "
            "block is taken for a utility statement."
        )
    if seen.statements <= seen.calls:
        return text
    unseen = _rounded(seen.statements - seen.calls)
    text += f" By inference, {count(round(unseen), 'more call')} went to entries that it lacks"
    if not seen.endless_pct_high:
        return f"{text}."
    low, high = number(seen.endless_pct_low, 2), number(seen.endless_pct_high, 2)
    endless = f"{number(seen.endless_pct, 2)}% of all statements never repeat"
    return f"{text}, and {endless}{_range('range', low, high)}."


FAMILY_HEADING = ("Who fills the table", "different queries", "entries", "texts", "share of misses")


def family_row(family: Family) -> tuple[str, ...]:
    finite = family.recurring_queries
    about = f"{finite:,}" if finite == family.entries else f"about {_rounded(finite):,.0f}"
    return (
        family.title,
        "endless" if family.is_endless else about if finite else "none now",
        f"{family.entries:,}",
        "" if family.text_bytes is None else size(family.text_bytes),
        f"{family.miss_pct:.0f}%",
    )


def family_cure(family: Family) -> str:
    version = family.merged_from_version
    cures = (family.setting, f"PostgreSQL {version}" if version else None, family.rewrite)
    return "; or ".join(filter(None, cures))
