"""From runs to verdicts."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from pgstatsim import _core
from pgstatsim.base.arguments import (
    File,
    check_switches,
    check_texts,
    items_of,
    one_of,
    path_of,
    percentage,
    texts_of,
)
from pgstatsim.comparison.fields import Delta, delta_of
from pgstatsim.comparison.grouping import FIELDS, Group, group_runs
from pgstatsim.comparison.model_link import Judged, with_prediction_for_runs
from pgstatsim.comparison.result import Comparison
from pgstatsim.comparison.samples import samples_of
from pgstatsim.comparison.setup import setup_of
from pgstatsim.comparison.sides import split_into_sides
from pgstatsim.display.numbers import count
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import Runs
from pgstatsim.scenarios.scenario import Scenario, ScenarioLike, as_scenario
from pgstatsim.storage.inputs_used import remembering_inputs

# Noise that the user states is taken as known, which so many degrees of freedom amount to.
_KNOWN_NOISE_DEGREES = 1e9
_ROUNDING_PCT = 1e-9


@dataclass(frozen=True)
class _Question:
    candidate: str
    group: Group
    samples: _core.Samples


@remembering_inputs
def compare(
    base: object,
    *candidates: object,
    margin: float = 2,
    paired: bool | None = None,
    noise: float | None = None,
    control: object = None,
    lower_is_better: bool = False,
    column: str | None = None,
    ignore: Iterable[str] | str = (),
    by: str | None = None,
    setup: Iterable[File] | File = (),
    scenario: ScenarioLike = None,
    **parameters: object,
) -> Comparison:
    """Say whether each candidate is slower than the base, faster, equivalent, or undecided.

    The base and each candidate may be a file, a folder, a list of files, an array of numbers or a
    DataFrame. If you give only one, it must hold the runs of all sides, under headings or named in
    the column `by`, and the first side in it is the base. If you also give a `scenario` or its
    parameters, each measured change is shown beside the predicted one.
    docs/compare.md explains the options. Bad input raises InputError.

    >>> answer = compare([1012, 998, 1005, 1001], [951, 940, 957, 948])
    >>> answer.comparisons[0].verdict, round(answer.comparisons[0].delta_pct, 1)
    ('slower', -5.5)
    """
    ignored = texts_of("ignore", ignore)
    check_switches(paired=paired, lower_is_better=lower_is_better)
    check_texts(column=column, by=by)
    setup_paths = [path_of("setup", one) for one in items_of(setup)]
    loaded = as_scenario(scenario, parameters) if parameters or scenario is not None else None
    margin = percentage("margin", margin)
    noise = None if noise is None else percentage("noise", noise)
    _check_options(noise, control, ignored)
    base_runs, *others = _sides_of(base, candidates, column, by, ignored)
    warnings = [warning for side in (base_runs, *others) for warning in side.warnings]
    warnings += (
        f"{side.name} has {count(unusable, 'run')} set aside; make up the number with new runs"
        for side in (base_runs, *others)
        if (unusable := sum(not run.usable for run in side.runs))
    )
    given = None if noise is None else _core.RunNoise(noise / 100, _KNOWN_NOISE_DEGREES)
    if control is not None:
        given = _noise_of_control(control, base_runs, column, ignored, warnings)

    questions = []
    for other in others:
        groups, unmatched = group_runs(base_runs, other, ignored)
        warnings += unmatched
        for group in groups:
            samples = samples_of(
                group, paired=paired, lower_is_better=lower_is_better, warnings=warnings
            )
            questions.append(_Question(other.name, group, samples))

    judgements = _core.judge([question.samples for question in questions], margin, given, 1)
    deltas = [
        delta_of(
            question.candidate,
            _name_of(question, questions),
            question.group.measure,
            question.samples,
            judgement,
        )
        for question, judgement in zip(questions, judgements, strict=True)
    ]
    if loaded is not None:
        deltas = [
            with_prediction_for_runs(
                delta, Judged(judgement, margin), question.group, loaded, warnings
            )
            for delta, judgement, question in zip(deltas, judgements, questions, strict=True)
        ]
    described = setup_of([base_runs, *others], loaded or Scenario(), setup_paths)
    if given is not None:
        source = "control runs" if noise is None else f"a known deviation of {noise:g}%"
        described = replace(described, noise=f"The noise of a run is taken from {source}.")
    return Comparison(
        setup=described,
        base=base_runs.name,
        margin_pct=margin,
        comparisons=tuple(deltas),
        pooled=_pooled(questions, margin, given),
        warnings=tuple(dict.fromkeys((*warnings, *_remarks_on_noise(deltas)))),
    )


def _check_options(noise: float | None, control: object, ignored: Collection[str]) -> None:
    if noise is not None and control is not None:
        raise InputError("noise and control both say how noisy a run is; give only one of them")
    for field in ignored:
        one_of("ignore", field, FIELDS)


def _sides_of(
    base: object,
    candidates: Sequence[object],
    column: str | None,
    by: str | None,
    ignored: Collection[str],
) -> list[Runs]:
    from pgstatsim.readers.runs.sources import read_runs

    if not candidates:
        runs = read_runs(base, column=column, name="the base", has_sides=True)
        return split_into_sides(runs, by, ignored)
    if by is not None:
        raise InputError("--by splits one file into sides; give only that file")
    numbered = [f"candidate {number}" for number in range(1, len(candidates) + 1)]
    roles = ["base", *(["candidate"] if len(candidates) == 1 else numbered)]
    return _read_sides((base, *candidates), column, roles)


def _read_sides(sources: Sequence[object], column: str | None, roles: Sequence[str]) -> list[Runs]:
    from pgstatsim.readers.runs.sources import read_runs

    if sum(isinstance(source, str) and source == "-" for source in sources) > 1:
        raise InputError("standard input can be only one of the sides; save the other in a file")
    sides: list[Runs] = []
    for index, (source, role) in enumerate(zip(sources, roles, strict=True)):
        side = source if isinstance(source, Runs) else read_runs(source, column=column, name=role)
        if any(side.name == earlier.name for earlier in sides[1:]):
            side = replace(side, name=f"{side.name} ({index})")
        sides.append(side)
    return sides


def _noise_of_control(
    control: object, base: Runs, column: str | None, ignored: Collection[str], warnings: list[str]
) -> _core.RunNoise | None:
    """A tuple of two sides is a control pair; anything else repeats the base."""
    if isinstance(control, tuple) and len(control) == 2 and not isinstance(control[0], int | float):
        first, second = _read_sides(control, column, ("first control", "second control"))
    else:
        first, (second,) = base, _read_sides((control,), column, ("control",))
    warnings += (*first.warnings, *second.warnings)
    alike: list[list[float]] = []
    for group in group_runs(first, second, ignored)[0]:
        samples = samples_of(group, paired=None, lower_is_better=False, warnings=warnings)
        if samples.is_paired:
            alike += map(list, zip(samples.base, samples.candidate, strict=True))
        else:
            alike.append(samples.base + samples.candidate)
    return _core.noise_of_controls(alike)


def _name_of(question: _Question, questions: Sequence[_Question]) -> str:
    """Among several groups, a name keeps only the settings that tell them apart."""
    settings = question.group.settings
    telling = {
        field: value
        for field, value in settings.items()
        if any(other.group.settings.get(field) != value for other in questions)
    }
    return replace(question.group, settings=telling or settings).name


def _pooled(
    questions: Sequence[_Question], margin: float, given: _core.RunNoise | None
) -> tuple[Delta, ...]:
    pools = []
    for name in dict.fromkeys(question.candidate for question in questions):
        own = [question for question in questions if question.candidate == name]
        if len(own) > 1:
            samples = _core.pool([question.samples for question in own])
            pools.append(_Question(name, own[0].group, samples))
    # Given noise is that of one run, which a group's mean has only if it is one.
    is_single = all(len(q.samples.base) == len(q.samples.candidate) == 1 for q in questions)
    judgements = _core.judge(
        [pool.samples for pool in pools], margin, given if is_single else None, 1
    )
    return tuple(
        delta_of(
            pool.candidate, f"all {len(pool.samples.base)} groups", "speed", pool.samples, judgement
        )
        for pool, judgement in zip(pools, judgements, strict=True)
    )


def _remarks_on_noise(deltas: Sequence[Delta]) -> list[str]:
    remarks = []
    lone = [delta for delta in deltas if delta.p_value is None]
    if lone:
        floors = [delta.noise_pct for delta in lone if delta.noise_pct is not None]
        floor = (
            f" (progress lines show only that it is at least {min(floors):.2g}%)" if floors else ""
        )
        remarks.append(
            f"one run a side cannot show the noise between runs{floor}; make five runs a side, "
            "alternating, or give --noise or --control"
        )
    if any(
        delta.p_value is not None and (delta.noise_pct or 0) < _ROUNDING_PCT for delta in deltas
    ):
        remarks.append(
            "the runs show no noise at all, so the interval has no width; check that they were not "
            "rounded or copied"
        )
    if any((len(delta.base_values) == 1) != (len(delta.candidate_values) == 1) for delta in deltas):
        remarks.append("a side with one run is taken to be as noisy as the other; repeat it")
    return remarks
