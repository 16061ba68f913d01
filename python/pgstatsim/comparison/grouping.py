"""Sorts two sides' runs into groups of like runs, and picks what to compare in each."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pgstatsim.comparison.labels import with_like_labels
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.run import Run, Runs

#: What runs must share, and may be told to ignore.
FIELDS = ("clients", "protocol", "script", "scale", "label", "reconnects")

_Key: TypeAlias = tuple[tuple[str, object], ...]

_MEASURES = ("tps", "seconds", "latency_ms", "value")


@dataclass(frozen=True)
class Group:
    """Like runs. Each side is in its own order, and still holds its unusable runs."""

    settings: dict[str, object]
    measure: str
    base: list[Run]
    candidate: list[Run]

    @property
    def name(self) -> str:
        return describe_settings(self.settings)

    def value_of(self, run: Run) -> float | None:
        value: float | None = getattr(run, self.measure)
        if value is None and self.measure != "value" and _measures_of([run]) == {"value"}:
            value = run.value
        return value if run.usable and value else None


def describe_settings(settings: dict[str, object]) -> str:
    words = {"is_rate_limited": "rate-limited", "reconnects": "reconnecting"}
    return ", ".join(
        words.get(field) or (str(value) if isinstance(value, str) else f"{field} {value}")
        for field, value in settings.items()
        if value
    )


def group_runs(
    base: Runs, candidate: Runs, ignore: Collection[str]
) -> tuple[list[Group], list[str]]:
    """Return the groups that both sides have, and warnings about the others."""
    warnings: list[str] = []
    if "label" not in ignore:
        base, candidate, warnings = with_like_labels(base, candidate)
    fields = [
        field
        for field in (*FIELDS, "is_rate_limited")
        if field not in ignore and all(_tells(side, field) for side in (base, candidate))
    ]
    of_base, of_candidate = _by_key(base.runs, fields), _by_key(candidate.runs, fields)
    groups = []
    for key in {**of_base, **of_candidate}:
        sides = of_base.get(key, []), of_candidate.get(key, [])
        usable = [[run for run in side if run.usable] for side in sides]
        if all(usable):
            groups.append(
                Group(dict(key), _choose_measure(usable[0], usable[1], dict(key)), *sides)
            )
        elif any(usable):
            only = base if usable[0] else candidate
            warnings.append(
                f"only {only.name} has usable runs with {describe_settings(dict(key))}, so they "
                "are left out; run the other side that way too"
            )
    if not groups:
        raise _nothing_alike(base, candidate, fields)
    return groups, warnings


def _tells(side: Runs, field: str) -> bool:
    if field in ("is_rate_limited", "reconnects"):
        # A bare number says nothing of how it was made.
        return any(run.value is None for run in side.runs)
    return any(getattr(run, field) is not None for run in side.runs)


def _by_key(runs: Sequence[Run], fields: Sequence[str]) -> dict[_Key, list[Run]]:
    by_key: dict[_Key, list[Run]] = {}
    for run in runs:
        by_key.setdefault(tuple((field, getattr(run, field)) for field in fields), []).append(run)
    return by_key


def _measures_of(runs: Sequence[Run]) -> set[str]:
    return {measure for measure in _MEASURES if all(getattr(run, measure) for run in runs)}


def _choose_measure(base: list[Run], candidate: list[Run], settings: dict[str, object]) -> str:
    sides = [_measures_of(side) for side in (base, candidate)]
    # Bare numbers take their meaning from the other side.
    common = set.intersection(*([side for side in sides if side != {"value"}] or sides))
    if any(run.is_rate_limited for run in (*base, *candidate)):
        common &= {"latency_ms"}
    for measure in _MEASURES:
        if measure in common:
            return measure
    raise InputError(
        f"{base[0].file} and {candidate[0].file} have no measure in common"
        f"{' for ' if any(settings.values()) else ''}{describe_settings(settings)}: "
        "compare TPS with TPS and times with times, and rate-limited runs by their latency"
    )


def _nothing_alike(base: Runs, candidate: Runs, fields: Sequence[str]) -> InputError:
    firsts = []
    for side in (base, candidate):
        usable = [run for run in side.runs if run.usable]
        if not usable:
            why = "; ".join(side.runs[0].notes)
            return InputError.at(side.name, f"it has no usable run ({why}); run it again")
        firsts.append(usable[0])
    field = next(name for name in fields if getattr(firsts[0], name) != getattr(firsts[1], name))
    if field == "is_rate_limited":
        cause = "only one of them is rate-limited"
    else:
        first, second = (f"{getattr(run, field)!s:.200}" for run in firsts)
        cause = f"{field} is {first} in one and {second} in the other"
        cause += f"; to compare anyway, ignore {field}"
    return InputError(f"{base.name} and {candidate.name} have no like runs: {cause}")
