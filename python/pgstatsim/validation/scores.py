"""Sums up cases: a line for each source and quantity."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from pgstatsim.validation.cases import Case, error_of

# Two sockets are scored apart from one, since other rows are left out to predict them.
_TWO_SOCKETS = "192 vCPUs"


@dataclass(frozen=True, kw_only=True)
class Score:
    """The absolute errors of the scored cases of one source and quantity."""

    source: str
    quantity: str
    part: str
    role: str
    cases: int
    mean_error: float
    max_error: float
    error_is_relative: bool
    rival_mean_errors: dict[str, float]
    in_interval_pct: float | None
    median_interval_points: float | None


def score_cases(cases: Sequence[Case]) -> list[Score]:
    groups: dict[tuple[str, str, str], list[Case]] = defaultdict(list)
    for case in cases:
        if case.is_scored:
            part = _TWO_SOCKETS if (case.fold or "").startswith(_TWO_SOCKETS) else ""
            groups[case.source, case.quantity, part].append(case)
    return [_score(members, part) for (_, _, part), members in groups.items()]


def _score(cases: list[Case], part: str) -> Score:
    first = cases[0]
    widths = [
        case.predicted_loss_pct_high - case.predicted_loss_pct_low
        for case in cases
        if case.predicted_loss_pct_high is not None and case.predicted_loss_pct_low is not None
    ]
    return Score(
        source=first.source,
        quantity=first.quantity,
        part=part,
        role=first.role,
        cases=len(cases),
        mean_error=fmean(abs(case.error) for case in cases),
        max_error=max(abs(case.error) for case in cases),
        error_is_relative=first.error_is_relative,
        rival_mean_errors={
            rival: fmean(
                abs(error_of(case.rivals[rival], case.measured, is_relative=case.error_is_relative))
                for case in cases
            )
            for rival in first.rivals
        },
        in_interval_pct=100 * fmean(bool(c.is_in_interval) for c in cases) if widths else None,
        median_interval_points=median(widths) if widths else None,
    )
