"""Decides which columns of two tables describe the configuration, and which are other results."""

from __future__ import annotations

from dataclasses import replace

from pgstatsim.readers.runs.run import Runs, with_traits
from pgstatsim.readers.runs.tabular.cells import is_amount, look_chosen
from pgstatsim.readers.runs.tabular.run_columns import may_name_a_result


def values_by_trait(side: Runs) -> dict[str, set[str]]:
    values: dict[str, set[str]] = {}
    for run in side.runs:
        for name, cell in run.traits:
            values.setdefault(name, set()).add(cell)
    return values


def with_like_labels(base: Runs, candidate: Runs) -> tuple[Runs, Runs, list[str]]:
    """Also returns warnings. A setting has the same values on both sides, and a result has not."""
    of_base, of_candidate = values_by_trait(base), values_by_trait(candidate)
    kept, warnings = set(), []
    for name in {**of_base, **of_candidate}:
        first, second = of_base.get(name, set()), of_candidate.get(name, set())
        if first and second and not _is_result(name, first, second):
            kept.add(name)
        elif may_name_a_result(name, first | second) and all(map(is_amount, first | second)):
            continue
        elif first and second:
            warnings.append(
                f"the column {name} has other numbers in {base.name} than in {candidate.name}, so "
                "it is taken for a result and not for a setting"
            )
        elif len(first | second) > 1:
            warnings.append(
                f"only {(base if first else candidate).name} tells its runs apart by "
                f"{_in_words(name)}, so they count as alike"
            )
    return _keeping(base, kept), _keeping(candidate, kept), warnings


def _is_result(name: str, first: set[str], second: set[str]) -> bool:
    cells = first | second
    if first == second or not all(map(is_amount, cells)):
        return False
    if may_name_a_result(name, cells):
        return True
    is_nested = first <= second or second <= first
    # One value a side, such as a version, is what the sides differ in.
    return not (is_nested or look_chosen(cells) or len(first) == len(second) == 1)


def _in_words(trait: str) -> str:
    return "headings" if " " in trait or not trait else f"the column {trait}"


def _keeping(side: Runs, names: set[str]) -> Runs:
    runs = (
        with_traits(run, (trait for trait in run.traits if trait[0] in names))
        if run.traits
        else run
        for run in side.runs
    )
    return replace(side, runs=tuple(runs))
