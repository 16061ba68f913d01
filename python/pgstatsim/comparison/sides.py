"""Divides the runs of one file into the sides of a comparison."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from pgstatsim.comparison.grouping import group_runs
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import (
    SIDE_TRAIT,
    Run,
    Runs,
    with_headings_as_traits,
    with_traits,
)
from pgstatsim.readers.runs.tabular.cells import is_amount
from pgstatsim.readers.runs.tabular.run_columns import names_a_base
from pgstatsim.readers.tables.columns import column_name

_MOST_SIDES = 20
_SETTINGS = ("protocol", "script", "clients", "scale", "server_version")
_NAME_OF_SIDES = re.compile(
    r"(?:\w+_)?(?:side|arm|build|variant|branch|version|patch|patched|commit|config|configuration)"
)
_USUAL_CANDIDATE = re.compile(r"(?:^|_)(?:candidate|patch|patched|new|after|on|with)(?:_|$)")
_LAST_COUNTER = re.compile(r"[ _#-]*\d{1,2}$")


def split_into_sides(runs: Runs, by: str | None, ignore: Collection[str]) -> list[Runs]:
    """The first is the base. `by` names the column, or "heading", that tells the sides."""
    runs = replace(runs, runs=_with_headings_in_labels(runs.runs))
    factors = _factors(runs.runs)
    if by is not None:
        chosen = _named(by, factors, runs.name)
    elif runs.ambiguity:
        chosen = SIDE_TRAIT
    else:
        chosen = _likeliest(runs, factors, ignore)
    if len(set(factors[chosen])) > _MOST_SIDES:
        raise InputError.at(runs.name, f"it would have over {_MOST_SIDES} sides; keep fewer")
    base, *others = _split(runs, chosen, factors)
    sounds_like_base = [names_a_base(one.name) for one in (base, *others)]
    if any(sounds_like_base) and not sounds_like_base[0]:
        warning = (
            f"{base.name} comes first in {runs.name}, so it is the base; check that it should be"
        )
        base = replace(base, warnings=(*base.warnings, warning))
    return [base, *others]


def _with_headings_in_labels(runs: Sequence[Run]) -> tuple[Run, ...]:
    # Where each run has a heading of its own, as in "old 1" and "old 2", the number counts runs.
    if len({run.headings for run in runs}) == len(runs) > 3:
        bare = [tuple(_LAST_COUNTER.sub("", title) for title in run.headings) for run in runs]
        if len(set(bare)) > 1:
            runs = [replace(run, headings=one) for run, one in zip(runs, bare, strict=True)]
    return tuple(with_headings_as_traits(run) if run.headings else run for run in runs)


def _factors(runs: Sequence[Run]) -> dict[str, list[str]]:
    """All in which the runs differ, with each run's value."""
    traits = [dict(run.traits) for run in runs]
    names = dict.fromkeys(name for one in traits for name in one)
    factors = {name: [one.get(name, "") for one in traits] for name in names}
    for name in _SETTINGS:
        factors.setdefault(name, [str(getattr(run, name) or "") for run in runs])
    return {name: values for name, values in factors.items() if len(set(values)) > 1}


def _named(by: str, factors: dict[str, list[str]], file_name: str) -> str:
    for name in factors:
        if column_name(by) in (column_name(name), name.partition(" ")[0]):
            return name
    others = f"choose among {_listed(factors)}" if factors else "they differ in nothing"
    raise InputError.at(file_name, f"its runs do not differ in {by!r:.40}; {others}")


def _likeliest(runs: Runs, factors: dict[str, list[str]], ignore: Collection[str]) -> str:
    possible = [
        name
        for name, values in factors.items()
        if name not in _SETTINGS[:-1]
        and "" not in values
        and len(set(values)) <= _MOST_SIDES
        and _has_like_runs(_split(runs, name, factors), ignore)
    ]
    usual = [name for name in possible if _is_usual(name, factors[name])]
    in_words = [name for name in possible if not all(map(is_amount, factors[name]))]
    with_base = [name for name in usual if any(map(names_a_base, set(factors[name])))]
    for names in (usual, with_base, in_words, possible):
        # Two columns may say the same in other words.
        if len({_pattern_of(factors[name]) for name in names}) == 1:
            return names[0]
    if not factors:
        raise InputError.at(
            runs.name,
            "it holds only one side; give a second file, or put each side under a heading or name "
            "it in a column",
        )
    raise InputError.at(
        runs.name,
        f"it is not clear what tells its sides apart ({_listed(factors)}); name that with --by, or "
        "give a second file",
    )


def _is_usual(name: str, values: Sequence[str]) -> bool:
    words = map(column_name, set(values))
    return bool(_NAME_OF_SIDES.fullmatch(name)) or any(
        names_a_base(word) or _USUAL_CANDIDATE.search(word) for word in words
    )


def _pattern_of(values: Sequence[str]) -> tuple[int, ...]:
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(value, len(numbers)) for value in values)


def _has_like_runs(sides: Sequence[Runs], ignore: Collection[str]) -> bool:
    try:
        group_runs(sides[0], sides[1], ignore)
    except InputError:
        return False
    return True


def _split(runs: Runs, factor: str, factors: dict[str, list[str]]) -> list[Runs]:
    values = factors[factor]
    pattern = _pattern_of(values)
    twins = {name for name, others in factors.items() if _pattern_of(others) == pattern}
    by_value: dict[str, list[Run]] = {}
    for run, value in zip(runs.runs, values, strict=True):
        name = (
            f"{factor}={value}"
            if is_amount(value) and factor.isidentifier()
            else value or "the rest"
        )
        own = replace(run, file=name)
        if run.traits:
            own = with_traits(own, (trait for trait in run.traits if trait[0] not in twins))
        if factor in _SETTINGS[:-1]:
            own = replace(own, **{factor: None})  # type: ignore[arg-type]
        by_value.setdefault(name, []).append(own)
    return [
        Runs(name=name, kind=runs.kind, runs=tuple(own), warnings=runs.warnings)
        for name, own in by_value.items()
    ]


def _listed(factors: dict[str, list[str]]) -> str:
    return ", ".join(f"{name:.40}" or "the first column" for name in list(factors)[:12])
