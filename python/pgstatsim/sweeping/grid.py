"""The points of a sweep."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.scenarios.question import as_question
from pgstatsim.scenarios.scenario import (
    Scenario,
    ScenarioLike,
    Value,
    as_scenario,
    as_words,
    with_custom_spelt_out,
)

MOST_POINTS = 10_000_000

#: These say what was measured, so each of their values gets an anchor of its own.
FIGURES = (
    "baseline_tps",
    "baseline_elapsed_s",
    "observed_tps",
    "observed_cpu_pct",
    "observed_cpu_ms",
    "observed_waiting_pct",
    "observed_lwlock_pct",
    "observed_spin_delay_pct",
    "observed_deallocs_per_s",
)
_OF_THE_ANCHOR = (*FIGURES, "model")


@dataclass(frozen=True)
class Grid:
    #: The first point.
    scenario: Scenario
    #: The last one varies fastest.
    axes: dict[str, tuple[Value, ...]]
    #: The axes whose first value the scenario itself states.
    stated: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def points(self, start: int = 0) -> Iterator[tuple[Value, ...]]:
        return islice(product(*self.axes.values()), start, None)

    def file_scenarios(self) -> list[Scenario]:
        """Between them, these name every file."""
        named = (name for name in self.axes if _core.find_parameter(name).kind == "name")
        others = (Scenario(**{name: value}) for name in named for value in self.axes[name])
        return [self.scenario, *others]

    def anchor_positions(self) -> list[int]:
        return [index for index, name in enumerate(self.axes) if name in _OF_THE_ANCHOR]

    def anchor_remark(self) -> str | None:
        figures = [name for name in FIGURES if name in self.scenario]
        known = (*self.scenario.get("anchor", ()), *self.stated)
        unsaid = [
            name for name in self.axes if name not in (*_OF_THE_ANCHOR, "load_factor", *known)
        ]
        if not figures or not unsaid:
            return None
        where = ", ".join(f"{name}={as_words(self.axes[name][0])}" for name in unsaid)
        return (
            f"{' and '.join(figures)} {'are' if figures[1:] else 'is'} taken to have been measured "
            f"at {where}, the first of "
            "each list; if it was not, give --anchor"
        )


def make_grid(scenario: ScenarioLike, parameters: Mapping[str, object]) -> Grid:
    """A parameter whose value is a list, or anything else with several items, is an axis."""
    parameters = dict(with_custom_spelt_out(parameters.items()))
    lists = {
        name: list(islice(value, MOST_POINTS + 1))
        for name, value in parameters.items()
        if isinstance(value, Iterable)
        and not isinstance(value, str | bytes | Mapping)
        and getattr(value, "ndim", 1) == 1
        and _core.find_parameter(name).kind != "overrides"
    }
    if (size := math.prod(map(len, lists.values()))) > MOST_POINTS:
        raise InputError(
            f"the sweep has {size:,} points or more, and the limit is {MOST_POINTS:,}; "
            "shorten its lists"
        )
    axes: dict[str, tuple[Value, ...]] = {}
    for spelling, items in lists.items():
        name = _core.find_parameter(spelling).name
        if not items or any(item is None for item in items):
            raise InputError(f"the list for {name} must have values, and none may be None")
        if name == "snapshot_interval_s" and len(items) > 1:
            # It is applied when the files are read, which is once for all points.
            raise InputError(f"{name} belongs to the snapshots and cannot be swept; give one value")
        axes[name] = tuple(dict.fromkeys(Scenario(**{name: item})[name] for item in items))
    firsts = {spelling: items[0] for spelling, items in lists.items()}
    seen = as_scenario(scenario, {})
    stated = tuple(name for name, values in axes.items() if seen.get(name) == values[0])
    return Grid(as_question(seen, {**parameters, **firsts}), axes, stated)
