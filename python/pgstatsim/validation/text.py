"""A validation in words: the scores first, then every case."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from pgstatsim.display.document import Details, Document, Section, Table
from pgstatsim.display.numbers import fixed, number
from pgstatsim.validation.cases import Case
from pgstatsim.validation.fields import ValidationFields
from pgstatsim.validation.scores import Score
from pgstatsim.validation.verdicts import Verdict

_RIVALS = {"no_overhead": "no overhead", "constant": "constant", "scalability_law": "USL"}
_KEY = (
    "An error with % is relative to the measurement, and the others are in the quantity's unit. "
    "Cross-validated rows were left out of the fit that predicts them, and fitted rows prove "
    "nothing. The next three columns are the mean errors of simpler formulas: no overhead, a "
    "constant cost for each statement, and the Universal Scalability Law. 'Held' is the share of "
    "the measurements that lie in the 90% interval, and 'width' is its median width in points."
)


def describe(validation: ValidationFields) -> Document:
    sections: list[Section | Details] = []
    if validation.scores:
        sections += [_headline(validation.cases), [_score_table(validation.scores)], [_KEY]]
    for source, cases in groupby(validation.cases, key=lambda case: case.source):
        tables = [[_case_table(list(alike))] for _, alike in groupby(cases, lambda c: c.quantity)]
        sections.append(Details(f"{source}: {validation.credits.get(source, '')}", tables))
    for source, verdicts in groupby(validation.verdicts, key=lambda verdict: verdict.source):
        own = list(verdicts)
        title = f"{source}, as compare judges it. Measured by {own[0].credit}."
        sections.append(Details(title, [list(map(_verdict_line, own))]))
    return Document(sections, validation.warnings)


def _headline(cases: Sequence[Case]) -> Section:
    tested = [
        case.is_in_interval
        for case in cases
        if case.is_scored and case.role != "fitted" and case.is_in_interval is not None
    ]
    if not tested:
        return []
    return [
        (
            f"The 90% interval holds {sum(tested)} of the {len(tested)} measured losses and "
            "throughputs that their predictions were not fitted to."
        )
    ]


def _verdict_line(verdict: Verdict) -> str:
    low, high = verdict.delta_pct_low, verdict.delta_pct_high
    interval = "no interval" if low is None or high is None else f"{low:+.1f} to {high:+.1f}"
    return (
        f"{verdict.question} {verdict.verdict.capitalize()}"
        f"{'' if verdict.is_as_expected else ', unexpectedly'}: "
        f"{verdict.delta_pct:+.1f}% ({interval}). {verdict.caveat or ''}"
    )


def _error(error: float | None, *, is_relative: bool) -> str:
    return "" if error is None else fixed(error) + ("%" if is_relative else "")


def _score_table(scores: Sequence[Score]) -> Table:
    heading = ("Source", "quantity", "role", "rows", "mean error", "worst", *_RIVALS.values())
    rows = [
        (
            f"{score.source}, {score.part}" if score.part else score.source,
            score.quantity,
            score.role,
            str(score.cases),
            *(
                _error(error, is_relative=score.error_is_relative)
                for error in (
                    score.mean_error,
                    score.max_error,
                    *map(score.rival_mean_errors.get, _RIVALS),
                )
            ),
            "" if score.in_interval_pct is None else f"{score.in_interval_pct:.0f}%",
            _error(score.median_interval_points, is_relative=False),
        )
        for score in scores
    ]
    return Table([(*heading, "held", "width"), *rows], text_columns=3, key_columns=2)


def _case_table(cases: list[Case]) -> Table:
    rivals = [rival for rival in _RIVALS if any(rival in case.rivals for case in cases)]
    heading = (cases[0].quantity, "role", "measured", "predicted", "error")
    rows = [
        (
            case.label,
            case.role,
            number(case.measured),
            number(case.predicted),
            _error(case.error, is_relative=case.error_is_relative),
            *(number(case.rivals[rival]) if rival in case.rivals else "" for rival in rivals),
            "not scored"
            if not case.is_scored
            else "outside the interval"
            if case.is_in_interval is False
            else "",
        )
        for case in cases
    ]
    return Table([(*heading, *(_RIVALS[rival] for rival in rivals), ""), *rows], text_columns=2)
