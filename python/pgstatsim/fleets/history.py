"""A server's parameters hour by hour, and the hours that are worth a prediction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pgstatsim.base.parameter_ranges import nearest_allowed

Floats: TypeAlias = NDArray[np.float64]

HOUR_S = 3600
#: An earlier time is the number of an hour, and no date.
FIRST_DATE_S = 10**8

_MOST_HOURS_TO_TRY_ALL = 48
_SUSPECTS_OF_EACH_KIND = 2
_MOST_SUSPECT_WORDS = 4
_MOST_PLOTTED_HOURS = 168
_DEALLOCS = "observed_deallocs_per_s"


@dataclass(frozen=True)
class History:
    #: Rising.
    starts_s: Floats
    #: NaN where an hour lacks a value. A parameter in `words` has the word's position there.
    columns: Mapping[str, Floats]
    words: Mapping[str, Sequence[str]]
    is_utc: bool

    def __len__(self) -> int:
        return len(self.starts_s)

    def time(self, hour: int) -> str:
        start_s = float(self.starts_s[hour])
        if start_s < FIRST_DATE_S:
            return f"hour {start_s / HOUR_S:.0f}"
        return f"{datetime.fromtimestamp(start_s, UTC):%Y-%m-%dT%H:%M}{'Z' * self.is_utc}"

    def parameters(self, hour: int) -> dict[str, object]:
        """An idle hour has the least load and CPU that a scenario can have."""
        values = {name: float(column[hour]) for name, column in self.columns.items()}
        return {
            name: self.words[name][int(value)]
            if name in self.words
            else nearest_allowed(name, value)
            for name, value in values.items()
            if not np.isnan(value)
        }

    def lacks_some_deallocs(self) -> bool:
        is_missing = np.isnan(self.columns.get(_DEALLOCS, self.starts_s))
        return bool(is_missing.any() and not is_missing.all())

    def suspects(self) -> list[int]:
        """The worst hour is at an extreme of some parameter, or of what two of them imply."""
        if len(self) <= _MOST_HOURS_TO_TRY_ALL:
            return list(range(len(self)))
        found = {len(self) - 1}
        for sign in self._signs():
            if len(np.unique(sign[~np.isnan(sign)])) > 1:
                order = np.argsort(np.nan_to_num(sign, nan=-np.inf), kind="stable")
                found.update(order[-_SUSPECTS_OF_EACH_KIND:].tolist())
        for name in self.words:
            for word in np.unique(self.columns[name])[:_MOST_SUSPECT_WORDS]:
                found.add(int(np.argmax(np.where(self.columns[name] == word, self._stress(), -1))))
        return sorted(found)

    def plotted(self) -> list[int]:
        """Of each stretch of a long history, the hour with the most stress."""
        stress = self._stress()
        stretches = np.array_split(np.arange(len(self)), min(len(self), _MOST_PLOTTED_HOURS))
        return [int(hours[np.argmax(stress[hours])]) for hours in stretches]

    def _stress(self) -> Floats:
        stress = np.zeros(len(self))
        for name, weight in ((_DEALLOCS, 1), ("distinct_ratio", 1), ("rate", 1e-3)):
            column = np.nan_to_num(self.columns.get(name, stress * 0))
            stress = stress + weight * column / (column.max() or 1)
        return stress

    def _signs(self) -> Iterator[Floats]:
        numbers = {name: one for name, one in self.columns.items() if name not in self.words}
        for name, column in numbers.items():
            yield column
            if name not in ("rate", _DEALLOCS):
                yield -column
        if (rate := numbers.get("rate")) is None:
            return
        with np.errstate(all="ignore"):
            if _DEALLOCS in numbers:
                yield numbers[_DEALLOCS] / rate
                yield numbers[_DEALLOCS] / numbers.get("observed_cpu_pct", rate)
                yield numbers[_DEALLOCS] * numbers.get("max", 1)
            if "distinct_ratio" in numbers:
                yield numbers["distinct_ratio"] * rate


def by_hour(
    times_s: Floats,
    columns: Mapping[str, Floats],
    words: Mapping[str, Sequence[str]],
    *,
    is_utc: bool,
) -> History:
    """A measured figure is the hour's mean, and anything else is its last value."""
    order = np.argsort(times_s, kind="stable")
    starts_s, firsts = np.unique(times_s[order] // HOUR_S * HOUR_S, return_index=True)
    hourly = {}
    for name, column in columns.items():
        values = column[order]
        is_known = ~np.isnan(values)
        if name in words or name in ("max", "cores"):
            lasts = np.maximum.reduceat(np.where(is_known, np.arange(len(values)), -1), firsts)
            # A value stays until another comes.
            hourly[name] = values[np.maximum(np.maximum.accumulate(lasts), np.argmax(is_known))]
            continue
        counts = np.add.reduceat(is_known.astype(float), firsts)
        hourly[name] = np.add.reduceat(np.nan_to_num(values), firsts) / np.where(
            counts, counts, np.nan
        )
    if "rate" in hourly and "observed_cpu_pct" in hourly:
        hourly["observed_cpu_pct"] = _with_cpu_filled_in(hourly["observed_cpu_pct"], hourly["rate"])
    return History(starts_s, hourly, words, is_utc)


def _with_cpu_filled_in(cpu_pct: Floats, rates: Floats) -> Floats:
    """Where it is missing, a statement takes as much as in the busiest hour that has it."""
    known_rates = np.where(np.isnan(cpu_pct), 0, np.nan_to_num(rates))
    busiest = np.argmax(known_rates)
    if not known_rates[busiest]:
        return cpu_pct
    return np.where(np.isnan(cpu_pct), rates * cpu_pct[busiest] / rates[busiest], cpu_pct)
