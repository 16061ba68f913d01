"""What a piece of advice leads with: the verdict, the first step, and how sure it is."""

from __future__ import annotations

from pgstatsim.advice import harm_words
from pgstatsim.advice.fields import AdviceFields, Period, Symptom
from pgstatsim.advice.wording import payer
from pgstatsim.display.numbers import count, duration, fixed, number
from pgstatsim.predicting.bill import feature_label, has_other_features
from pgstatsim.readers.exports.scrapes import USUAL_INTERVAL_S

_NOTABLE_CAPACITY_PCT = 18
_CAUSES = {
    "eviction": "Eviction: new queries keep pushing others out of the table.",
    "compaction": "Compaction: the file of query texts is so large that rewriting it hurts.",
    "readers": "Readers: scrapes of the view hurt this server.",
    "hot_entry": "A hot entry: backends spin on the lock of one query's counters.",
    "bookkeeping": "Bookkeeping: timing and counting are a large part of each statement.",
}
# What was seen, and its unit.
_SYMPTOMS = {
    "observed_lwlock_pct": ("{} of the active sessions wait for an LWLock", "%"),
    "observed_spin_delay_pct": ("{} of the active sessions are in SpinDelay", "%"),
    "observed_statement_ms": ("A trivial statement took {}", "ms"),
    "observed_scrape_ms": ("A scrape takes {} or more", "ms"),
    "observed_temp_bytes": ("A scrape spills {}", "bytes"),
    "observed_text_file_bytes": ("The text file has {}", "bytes"),
}


def verdict(advice: AdviceFields) -> str:
    if advice.diagnosis == "not_this_module":
        return _all_clear(advice)
    if advice.diagnosis == "unknown":
        reason = (
            advice.fetch.reason
            if advice.fetch
            else "what was given does not show whether the module hurts"
        )
        return f"Unknown: {reason}."
    if advice.harms and advice.harms[0].name == "leftover_texts":
        return "Compaction is overdue: the file of query texts is full of old ones."
    if not harm_words.is_of_the_module(advice.diagnosis):
        return _of_other_monitoring(advice)
    if advice.diagnosis != "eviction":
        return _CAUSES[advice.diagnosis]
    family = harm_words.flooding_family(advice)
    if _was_a_burst(advice):
        kind = family.title if family else "new statements"
        return f"Eviction: a burst of {kind} has pushed other statistics out of the table."
    if family and advice.grounds.knows_evictions and not advice.now.deallocs_per_s:
        return f"Eviction is near: a flood of {family.title} is filling the table."
    if family:
        return f"Eviction: a flood of {family.title} keeps pushing other queries out of the table."
    return _CAUSES["eviction"]


def _of_other_monitoring(advice: AdviceFields) -> str:
    is_costliest = advice.prediction.bill[0].feature == advice.diagnosis
    if advice.budget_pct is not None and advice.harms[0].name == "throughput" and not is_costliest:
        return (
            f"Monitoring is above your budget, and {feature_label(advice.diagnosis)} is the "
            "part to turn down."
        )
    return f"{harm_words.taker(advice.diagnosis)} is the part of the monitoring that hurts most."


def _all_clear(advice: AdviceFields) -> str:
    loss_pct = advice.now.capacity_loss_pct
    if advice.suspects:
        return "Not this module: it is not loaded, so the cause lies elsewhere."
    if advice.rate_tps and advice.prediction.tps < advice.rate_tps:
        return "Not this module: the server cannot carry this rate, and the module costs it little."
    if advice.budget_pct is not None and loss_pct > advice.budget_pct:
        return (
            "Not this module: no one cause does notable harm at this load, though the loss of "
            "capacity is above your budget."
        )
    has_others = has_other_features(advice.prediction)
    if loss_pct > _NOTABLE_CAPACITY_PCT and not has_others:
        return (
            "Not this module: pg_stat_statements does no notable harm at this load, though it "
            f"would take {fixed(loss_pct)}% of the throughput at full load."
        )
    life_s = advice.prediction.rare_query_life_s or USUAL_INTERVAL_S
    if life_s < USUAL_INTERVAL_S and "scrape_interval_s" not in advice.prediction.scenario:
        return (
            "Not this module: it does not slow this server notably. But a query that runs once "
            f"leaves the view after {duration(life_s)}, so if an agent reads the view, give "
            "--scrape-interval-s."
        )
    if has_others:
        return (
            "Not this module, nor the other monitoring: no one part does notable harm at this "
            f"load. Together they take {fixed(loss_pct)}% of the capacity."
        )
    return "Not this module: pg_stat_statements does this server no notable harm. Change nothing."


def _was_a_burst(advice: AdviceFields) -> bool:
    if not advice.periods_disagree:
        return False
    totals, interval = advice.periods
    return totals.is_judged and _new_entries_per_s(totals) > 3 * _new_entries_per_s(interval)


def _new_entries_per_s(period: Period) -> float:
    return period.new_entries / period.seconds if period.seconds else period.deallocs


def harm_sentences(advice: AdviceFields) -> list[str]:
    return [harm_words.sentence(harm, advice.families) for harm in harm_words.harms(advice)]


def first_step(advice: AdviceFields) -> str | None:
    if advice.remedies:
        return f"{advice.remedies[0].action}."
    if advice.fetch:
        return f"{advice.fetch.action[0].lower()}{advice.fetch.action[1:]}"
    if advice.diagnosis in ("not_this_module", "unknown"):
        return None
    if not harm_words.is_of_the_module(advice.diagnosis):
        return "none of its settings is predicted to help, short of turning it off."
    return (
        "no setting or rewrite is predicted to help, short of pg_stat_statements.track = none "
        "(a reload), which records nothing."
    )


def first_commands(advice: AdviceFields) -> tuple[str, ...]:
    """Those of a fetch that is the first step. A remedy has its own."""
    return advice.fetch.commands if advice.fetch and not advice.remedies else ()


def how_sure(advice: AdviceFields) -> str | None:
    return advice.confidence and f"{advice.confidence}, because {advice.confidence_reason}."


def evidence(advice: AdviceFields) -> list[str]:
    """What became of the symptoms, and of the two periods."""
    sentences = [
        _symptom_sentence(symptom, payer(advice).capitalize()) for symptom in advice.symptoms
    ]
    if advice.suspects:
        first, *others = advice.suspects
        sentences.append(
            f"The suspect is {first}."
            if not others
            else f"The suspects, in this order, are {'; '.join((first, *others[:-1]))}; and "
            f"{others[-1]}."
        )
    if advice.periods_disagree:
        totals, interval = advice.periods
        judged = "first" if totals.is_judged else "second"
        outcome = f"The harms and remedies are those of the worse, which is the {judged}."
        sentences.append(
            f"The load comes in bursts. Since the reset there were {_period_words(totals)}, and "
            f"between the two snapshots {_period_words(interval)}. "
            + (outcome if advice.harms else "Neither shows a notable harm.")
        )
    elif advice.periods and any(harm.name == "junk" for harm in advice.harms):
        interval = advice.periods[1]
        if interval.new_entries < 50:
            sentences.append(
                "Hardly a new entry came between the two snapshots, so the junk has come in a "
                "burst, or comes slowly."
            )
    return sentences


def _period_words(period: Period) -> str:
    deallocs = count(period.deallocs, "dealloc")
    if period.seconds is None or period.statements_per_s is None:
        return deallocs
    load = number(period.statements_per_s, 2)
    return f"{deallocs} in {duration(period.seconds)} at {load} statements a second"


def _symptom_sentence(symptom: Symptom, subject: str) -> str:
    words, unit = _SYMPTOMS[symptom.parameter]
    seen = words.format(harm_words.quantity(symptom.observed, unit))
    explained = harm_words.quantity(symptom.explained, unit)
    if symptom.verdict == "assumed":
        return f"{seen}. The module can account for that, and the texts' size is inferred from it."
    if symptom.assumes_evictions:
        part = "all" if symptom.explained >= symptom.observed else f"up to {explained}"
        return (
            f"{seen}. If the table evicts as fast as this load allows, the module can account for "
            f"{part} of that."
        )
    if symptom.verdict == "accounted":
        return f"{seen}. {subject} accounts for that; the model gives {explained}."
    if symptom.verdict == "partly" or symptom.parameter == "observed_scrape_ms":
        return f"{seen}. {subject} accounts for only {explained} of that."
    return f"{seen}. Stock pg_stat_statements cannot account for that; it explains {explained}."
