"""A comparison in words: its sentences, and a table for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from pgstatsim.comparison.fields import ComparisonFields, Delta, deciding_deltas
from pgstatsim.display.document import Document, Table
from pgstatsim.display.numbers import count, number

_UNITS = {"tps": " TPS", "latency_ms": " ms", "seconds": " s"}


def describe(comparison: ComparisonFields) -> Document:
    deltas = (*comparison.comparisons, *comparison.pooled)
    predictions = [
        _prediction(delta, comparison) for delta in deltas if delta.predicted_delta_pct is not None
    ]
    return Document(
        [_headline(comparison), [_table(deltas)], [_key(comparison)], predictions],
        comparison.warnings,
    )


def signed(pct: float) -> str:
    return f"{pct:+.{2 if abs(pct) < 10 else 1}f}" if abs(pct) < 1e6 else f"{pct:+.0e}"


def title(delta: Delta) -> str:
    return f"{delta.candidate} ({delta.group})" if delta.group else delta.candidate


def _headline(comparison: ComparisonFields) -> list[str]:
    deciding = deciding_deltas(comparison)
    if len(deciding) == 1:
        (delta,) = deciding
        words = sentence(delta, comparison)
        return [words[0].upper() + words[1:], f"This is {title(delta)} against {comparison.base}."]
    verdicts = Counter(delta.verdict for delta in deciding)
    tally = ", ".join(f"{amount} {verdict}" for verdict, amount in verdicts.items())
    return [f"Of {len(deciding)} comparisons against {comparison.base}: {tally}."]


def sentence(delta: Delta, comparison: ComparisonFields) -> str:
    low, high = delta.delta_pct_low, delta.delta_pct_high
    change = f"speed changes by {signed(delta.delta_pct)}%"
    if delta.measure in ("seconds", "latency_ms"):
        longer_pct = 100 * (delta.candidate_mean / delta.base_mean - 1)
        change += f", taking {abs(longer_pct):.1f}% {'longer' if longer_pct > 0 else 'less time'}"
    if low is None or high is None:
        return f"inconclusive: {change}, but one run a side gives no interval."
    text = f"{delta.verdict}: {change} (95% interval: {signed(low)} to {signed(high)})."
    if delta.verdict == "equivalent":
        shown = "the interval holds zero" if low <= 0 <= high else "the interval excludes zero"
        text += f" That is within {comparison.margin_pct:g}%; {shown}."
    if delta.verdict == "inconclusive":
        unit = "configuration" if delta.measure == "speed" else "run"
        needed = (
            "over a million runs" if delta.runs_needed is None else count(delta.runs_needed, unit)
        )
        text += (
            f" These runs could detect {number(delta.detectable_pct or 0, 2)}%; "
            f"deciding takes about {needed} a side."
        )
    return text


def _mean(value: float, delta: Delta) -> str:
    return "" if delta.measure == "speed" else number(value, 4) + _UNITS.get(delta.measure, "")


def means(delta: Delta) -> str:
    return (
        f"From {_mean(delta.base_mean, delta)} in {count(len(delta.base_values), 'run')} to "
        f"{_mean(delta.candidate_mean, delta)} in {len(delta.candidate_values)}"
        f"{', paired' if delta.is_paired else ''}."
    )


def _p_value(p_value: float | None) -> str:
    return "" if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _table(deltas: Sequence[Delta]) -> Table:
    names_candidates = len({delta.candidate for delta in deltas}) > 1
    rows = [
        (
            "",
            "verdict",
            "runs",
            "base",
            "candidate",
            "change, %",
            "95% interval",
            "p",
            "rank p",
            "detectable, %",
            "runs needed",
        )
    ]
    for delta in deltas:
        low, high = delta.delta_pct_low, delta.delta_pct_high
        at_least = ">=" if low is None else ""
        sizes = len(delta.base_values), len(delta.candidate_values)
        rows.append(
            (
                title(delta) if names_candidates else delta.group if len(deltas) > 1 else "",
                delta.verdict,
                count(sizes[0], "pair") if delta.is_paired else f"{sizes[0]}+{sizes[1]}",
                _mean(delta.base_mean, delta),
                _mean(delta.candidate_mean, delta),
                signed(delta.delta_pct),
                "" if low is None or high is None else f"{signed(low)} to {signed(high)}",
                _p_value(delta.p_value_holm),
                _p_value(delta.rank_p_value),
                "" if delta.detectable_pct is None else at_least + number(delta.detectable_pct, 2),
                "" if delta.runs_needed is None else f"{at_least}{delta.runs_needed:,}",
            )
        )
    filled = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return Table(list(zip(*filled, strict=True)), text_columns=2 if len(deltas) > 1 else 1)


def holm_clause(comparison: ComparisonFields) -> str:
    tested = sum(delta.p_value is not None for delta in comparison.comparisons)
    return f"; corrected by Holm's method for {tested} comparisons" if tested > 1 else ""


def _key(comparison: ComparisonFields) -> str:
    deltas = (*comparison.comparisons, *comparison.pooled)
    key = f"A negative change is slower{holm_clause(comparison)}."
    if any(delta.detectable_pct is not None for delta in deltas):
        key += (
            " These runs had an 80% chance to find a change of the detectable size. The runs "
            "needed on each side would give a verdict with the same chance."
        )
    return f"{key} {direction(comparison)}".strip()


def direction(comparison: ComparisonFields) -> str:
    for delta in comparison.comparisons:
        if delta.measure == "value" and delta.delta_pct:
            rises = delta.candidate_mean > delta.base_mean
            better = "higher" if rises == (delta.delta_pct > 0) else "lower"
            return f"For bare numbers, {better} is taken to be better."
    return ""


def _prediction(delta: Delta, comparison: ComparisonFields) -> str:
    return (f"{title(delta)}: " if len(comparison.comparisons) > 1 else "") + predicted(delta)


def predicted(delta: Delta) -> str:
    low, high = delta.predicted_delta_pct_low or 0, delta.predicted_delta_pct_high or 0
    outcome = {
        True: "the measurement agrees",
        False: "the measurement disagrees",
        None: "without the noise, the measurement cannot be held against that"
        if delta.p_value is None
        else "the measurement is too noisy to confirm or refute that",
    }[delta.agrees_with_prediction]
    text = (
        f"The model predicts {signed(delta.predicted_delta_pct or 0)}% "
        f"(90% interval: {signed(low)} to {signed(high)}); {outcome}."
    )
    if delta.runs_to_see_prediction is not None:
        about = "at least" if delta.p_value is None else "about"
        text += (
            f" Seeing it at all takes {about} {count(delta.runs_to_see_prediction, 'run')} a side."
        )
    return text
