"""The fields of the answer of `compare`, which its text and plots are made from."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim import _core


@dataclass(frozen=True, kw_only=True)
class Delta:
    """How one candidate differs from the base, in one group of like runs or in several pooled.

    Each change is one of speed, so negative means slower. docs/compare.md explains each field.
    """

    candidate: str
    group: str
    measure: str
    is_paired: bool
    base_values: tuple[float, ...]
    candidate_values: tuple[float, ...]
    base_mean: float
    candidate_mean: float

    verdict: str
    delta_pct: float
    delta_pct_low: float | None
    delta_pct_high: float | None
    p_value: float | None
    p_value_holm: float | None
    rank_p_value: float | None
    noise_pct: float | None
    detectable_pct: float | None
    runs_needed: int | None

    predicted_delta_pct: float | None = None
    predicted_delta_pct_low: float | None = None
    predicted_delta_pct_high: float | None = None
    agrees_with_prediction: bool | None = None
    runs_to_see_prediction: int | None = None


@dataclass(frozen=True, kw_only=True)
class Setup:
    """How the runs were made, in words. What is not known is None."""

    versions: str | None = None
    hardware: str | None = None
    settings: str | None = None
    workload: str | None = None
    #: If the noise of a run was given or taken from control runs, this says so.
    noise: str | None = None


@dataclass(frozen=True, kw_only=True)
class ComparisonFields:
    base: str
    margin_pct: float
    comparisons: tuple[Delta, ...]
    #: A candidate with several groups has one result here, in which each group is one pair.
    pooled: tuple[Delta, ...]
    warnings: tuple[str, ...]
    setup: Setup = Setup()


def delta_of(
    candidate: str, group: str, measure: str, samples: _core.Samples, judgement: _core.Judgement
) -> Delta:
    return Delta(
        candidate=candidate,
        group=group,
        measure=measure,
        is_paired=samples.is_paired,
        base_values=tuple(samples.base),
        candidate_values=tuple(samples.candidate),
        base_mean=judgement.base,
        candidate_mean=judgement.candidate,
        verdict=judgement.verdict,
        delta_pct=judgement.delta_pct,
        delta_pct_low=judgement.delta_pct_low,
        delta_pct_high=judgement.delta_pct_high,
        p_value=judgement.p_value,
        p_value_holm=judgement.p_value_holm,
        rank_p_value=judgement.rank_p_value,
        noise_pct=judgement.noise_pct,
        detectable_pct=judgement.detectable_pct,
        runs_needed=judgement.runs_needed,
    )


def deciding_deltas(comparison: ComparisonFields) -> list[Delta]:
    """For each candidate its groups, or their pool if no group has an interval of its own."""
    deltas = []
    for name in dict.fromkeys(delta.candidate for delta in comparison.comparisons):
        own = [delta for delta in comparison.comparisons if delta.candidate == name]
        pooled = [delta for delta in comparison.pooled if delta.candidate == name]
        deltas += pooled if pooled and all(delta.p_value is None for delta in own) else own
    return deltas
