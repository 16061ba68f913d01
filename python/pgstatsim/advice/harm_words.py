"""Harms in words: as they are, and as a remedy leaves them."""

from __future__ import annotations

from collections.abc import Sequence

from pgstatsim.advice.fields import AdviceFields, Family, Harm, Relief, Remedy
from pgstatsim.display.document import as_sentence
from pgstatsim.display.numbers import duration, fixed, size
from pgstatsim.predicting.bill import feature_label, pause_words

_TAKERS = {
    "eviction": "Eviction",
    "compaction": "Compaction",
    "readers": "Reading the view",
    "hot_entry": "Spinning",
    "bookkeeping": "Bookkeeping",
}
_PAUSES = {
    "eviction": "An eviction pass stops all statements",
    "compaction": "A compaction of the text file stops all statements",
    "readers": "A scrape holds up new queries",
}
_SUBJECTS = {
    "leftover_texts": "the leftover text",
    "scrape_time": "a scrape's time",
    "scrape_memory": "a scrape's memory",
    "scrape_spill": "the spill",
    "text_file": "the text file",
    "log_volume": "the log",
    "junk": "the share of junk entries",
    "lost_queries": "the share of rare queries that no scrape sees",
}
_PAUSE_SUBJECTS = {
    "eviction": "a pass's pause",
    "compaction": "a compaction's pause",
    "readers": "a scrape's stall",
}
_NOTABLE_GAIN_PCT = 0.5

# A family is named among the junk from this share of the entries on.
_NAMED_SHARE = 0.1


def is_of_the_module(cause: str) -> bool:
    """Any other cause is a line of the bill."""
    return cause in _TAKERS


def taker(cause: str) -> str:
    """For the start of a sentence."""
    if is_of_the_module(cause):
        return _TAKERS[cause]
    label = feature_label(cause)
    return label if "_" in label else label[0].upper() + label[1:]


def harms(advice: AdviceFields) -> list[Harm]:
    """Advice from the first release has only findings."""
    if advice.confidence is not None:
        return list(advice.harms)
    p = advice.prediction
    name = "throughput" if p.tps >= p.capacity_tps else "time"
    found = []
    for finding in advice.findings:
        if finding.is_notable:
            found.append(Harm(name=name, cause=finding.cause, value=finding.time_pct, unit="%"))
        if finding.is_notable and finding.pause_ms:
            found.append(Harm(name="pause", cause=finding.cause, value=finding.pause_ms, unit="ms"))
    return found


def flooding_family(advice: AdviceFields) -> Family | None:
    """The one with most of the misses, or else of the entries, if it is more than a remainder."""
    if not advice.families:
        return None
    family = advice.families[0]
    entries = sum(one.entries for one in advice.families)
    is_most = family.miss_pct > 50 or 2 * family.entries > entries
    return family if is_most and family.rewrite else None


def quantity(value: float, unit: str) -> str:
    if unit == "ms":
        return duration(value / 1000)
    if unit == "%":
        shown = 99 if 99 < value < 100 else value
        return f"{fixed(shown, 0 if value >= 10 or value < 0.05 else 1)}%"
    return size(value) + unit.removeprefix("bytes")


def sentence(harm: Harm, families: Sequence[Family]) -> str:
    amount = quantity(harm.value, harm.unit)
    if harm.name == "pause":
        pause = _PAUSES.get(harm.cause, f"{taker(harm.cause)} holds up statements")
        return f"{pause} for {pause_words(harm.value, harm.every_s)}."
    if harm.name == "junk":
        least = _NAMED_SHARE * sum(one.entries for one in families)
        titles = [one.title for one in families if one.rewrite and one.entries >= least]
        junk = " and ".join(titles) or "one-off statements"
        return (
            f"Statistics are lost: {amount} of the entries go to {junk}, which crowd out the rest."
        )
    if harm.name == "lost_queries":
        interval_s = harm.every_s or 0
        life = duration(interval_s * (1 - harm.value / 100))
        return (
            f"Rare queries vanish: one that runs once leaves the view after {life}, so a scrape "
            f"every {duration(interval_s)} would miss {amount} of them."
        )
    # In a prediction's table, eviction is only the passes themselves.
    whole = ", with the misses and the waits that come with it," * (harm.cause == "eviction")
    return {
        "throughput": f"{taker(harm.cause)}{whole} takes {amount} of the throughput at full load.",
        "time": f"{taker(harm.cause)}{whole} takes {amount} of the statements' time.",
        "log_volume": f"{taker(harm.cause)} writes {amount} to the log.",
        "leftover_texts": (
            f"The text file holds {amount} that today's statements do not explain. Each read of "
            "the view loads it, until a compaction or a reset."
        ),
        "scrape_time": f"Each scrape takes {amount}.",
        "scrape_memory": f"Scrapes take {amount} of memory while they run.",
        "scrape_spill": f"Scrapes spill {amount} to temporary files.",
        "text_file": (
            f"The query texts take up to {amount}. Each compaction rewrites them while all "
            "statements wait, and each read of the view loads them."
        ),
    }[harm.name]


def effect(remedy: Remedy, budget_pct: float | None) -> str:
    if remedy.unknown and not remedy.reliefs:
        return f"How much it helps is unknown, because {remedy.unknown}."
    parts = [_relief_words(relief) for relief in remedy.reliefs]
    if abs(remedy.capacity_gain_pct) >= _NOTABLE_GAIN_PCT or not parts:
        change = "rises" if remedy.capacity_gain_pct >= 0 else "falls"
        parts.append(f"capacity {change} by {fixed(abs(remedy.capacity_gain_pct))}%")
    text = " ".join(map(as_sentence, parts))
    if budget_pct is not None:
        side = "within" if remedy.capacity_loss_pct <= budget_pct else "still above"
        text += f" The loss is then {fixed(remedy.capacity_loss_pct)}%, {side} your budget."
    if remedy.longest_pause_ms >= 1:
        pause = pause_words(remedy.longest_pause_ms, remedy.longest_pause_every_s)
        text += f" The longest pause is then {pause}."
    return f"{text} That is a guess, because {remedy.unknown}." if remedy.unknown else text


def _relief_words(relief: Relief) -> str:
    if relief.name in ("throughput", "time"):
        whole = "the throughput" if relief.name == "throughput" else "the time"
        label = _TAKERS.get(relief.cause, "").lower() or feature_label(relief.cause)
        subject = f"the share of {whole} that goes to {label}"
    else:
        subject = _SUBJECTS.get(relief.name) or _PAUSE_SUBJECTS.get(relief.cause, "its pause")
    before, after = (quantity(value, relief.unit) for value in (relief.value, relief.after))
    if relief.after == 0 and relief.unit != "%":
        return f"{subject} of {before} ends"
    if relief.after >= relief.value or before == after:
        return f"{subject} {'comes more rarely' if relief.name == 'pause' else 'falls a little'}"
    return f"{subject} falls from {before} to {after}"
