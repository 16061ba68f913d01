"""Turns a group of like runs into samples, and points out what is odd about its runs."""

from __future__ import annotations

from pgstatsim import _core
from pgstatsim.comparison.grouping import Group
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import Run


def samples_of(
    group: Group, *, paired: bool | None, lower_is_better: bool, warnings: list[str]
) -> _core.Samples:
    base, candidate = (
        [run for run in side if group.value_of(run)] for side in (group.base, group.candidate)
    )
    if paired:
        base, candidate = _whole_pairs(group)
    samples = _core.Samples(
        [group.value_of(run) or 0 for run in base],
        [group.value_of(run) or 0 for run in candidate],
        lower_is_better if group.measure == "value" else group.measure != "tps",
        bool(paired),
        _stretches(base[0], group.measure),
        _stretches(candidate[0], group.measure),
    )
    is_whole = (len(base), len(candidate)) == (len(group.base), len(group.candidate))
    if paired is None and is_whole and _core.looks_paired(samples):
        samples.is_paired = True
        warnings.append(
            f"{_place(group, base[0])} and {candidate[0].file} rise and fall together by more than "
            "a factor of 3, so their runs are taken in order, as pairs of different "
            "configurations; if they are not, turn pairing off"
        )
    elif not paired:
        for runs, values in ((base, samples.base), (candidate, samples.candidate)):
            warnings += _oddities(group, runs, values, samples.lower_is_better)
    else:
        warnings += _odd_pairs(group, base, samples)
    return samples


def _whole_pairs(group: Group) -> tuple[list[Run], list[Run]]:
    if len(group.base) != len(group.candidate):
        raise InputError(
            f"{_place(group, group.base[0])} has {len(group.base)} runs and "
            f"{group.candidate[0].file} has {len(group.candidate)}, so they cannot be paired"
        )
    pairs = [
        pair
        for pair in zip(group.base, group.candidate, strict=True)
        if all(map(group.value_of, pair))
    ]
    if not pairs:
        raise InputError(f"{_place(group, group.base[0])}: no pair has two usable runs")
    return [first for first, _ in pairs], [second for _, second in pairs]


def _stretches(run: Run, measure: str) -> tuple[float, ...]:
    return {"tps": run.progress_tps, "latency_ms": run.progress_latency_ms}.get(measure, ())


def _place(group: Group, run: Run) -> str:
    return f"{run.file} ({group.name})" if group.name else run.file


def _oddities(
    group: Group, runs: list[Run], values: list[float], lower_is_better: bool
) -> list[str]:
    found = _core.find_oddities(values, lower_is_better)
    warnings = []
    if found.odd_run is not None:
        is_cold = found.odd_run == 0 and found.odd_run_pct < 0
        kind = "a cold first run" if is_cold else "an outlier"
        warnings.append(
            f"run {found.odd_run + 1} of {_place(group, runs[found.odd_run])} is "
            f"{_change(found.odd_run_pct)} than the others and looks like {kind}; it is kept, so "
            f"{'warm up first' if is_cold else 'find its cause'} and compare again"
        )
    if found.drift_pct is not None:
        warnings.append(
            f"the runs of {_place(group, runs[0])} drift, and end {_change(found.drift_pct)} than "
            "they began, which the interval does not allow for; let the sides take turns, and "
            "give --paired"
        )
    return warnings


def _odd_pairs(group: Group, base: list[Run], samples: _core.Samples) -> list[str]:
    """Pairing cancels what both sides share, so only their ratios can be odd."""
    ratios = [second / first for first, second in zip(samples.base, samples.candidate, strict=True)]
    found = _core.find_oddities(ratios, samples.lower_is_better)
    place = _place(group, base[0])
    warnings = []
    if found.odd_run is not None:
        warnings.append(
            f"pair {found.odd_run + 1} of {place} is an outlier, in which the candidate comes out "
            f"{_change(found.odd_run_pct)} than in the others; it is kept, so find its cause"
        )
    if found.drift_pct is not None:
        warnings.append(
            f"the pairs of {place} drift: the candidate ends {_change(found.drift_pct)} than it "
            "began; look for what changes over time"
        )
    return warnings


def _change(pct: float) -> str:
    return f"{abs(pct):.1f}% {'slower' if pct < 0 else 'faster'}"
