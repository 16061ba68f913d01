"""Which query a synthetic workload sends next, as an expression for pgbench to evaluate."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

# Beyond these ranks, the integral of Zipf's weight is within 0.2% of its sum.
_EXACT_RANKS = 8


@dataclass(frozen=True, kw_only=True)
class KeyMix:
    """Keys below `shapes` recur, by Zipf's law. The next `pool` share `distinct_ratio`."""

    shapes: int
    zipf: float
    distinct_ratio: float
    pool: int

    @property
    def keys(self) -> int:
        return self.shapes + self.pool

    def share_below(self, key: int) -> float:
        recurring = 1 - self.distinct_ratio
        if key <= self.shapes:
            return recurring * self._weight_below(key) / self._weight_below(self.shapes)
        return recurring + self.distinct_ratio * (key - self.shapes) / self.pool

    def key_expression(self) -> str:
        """The inverse of `share_below`, at the variable u."""
        recurring = 1 - self.distinct_ratio
        cases = []
        if self.pool:
            slope = self.pool / self.distinct_ratio
            cases.append(
                (f":u >= {recurring!r}", f"{self.shapes} + (:u - {recurring!r}) * {slope!r}")
            )
        weight = f":u * {self._weight_below(self.shapes) / (recurring or 1)!r}"
        if self.zipf == 0:
            tail = weight
        else:
            exact = range(min(self.shapes, _EXACT_RANKS))
            cases += [(f":u < {self.share_below(key + 1)!r}", f"{key}.5") for key in exact]
            tail = self._tail_expression(weight)
        whens = "".join(f"WHEN {condition} THEN {value} " for condition, value in cases)
        position = f"CASE {whens}ELSE {tail} END" if cases else tail
        # pgbench's int() rounds to the nearest.
        return f"least(int({position} - 0.5), {self.keys - 1})"

    @cached_property
    def _head(self) -> list[float]:
        return [0, *accumulate(rank**-self.zipf for rank in range(1, _EXACT_RANKS + 1))]

    def _weight_below(self, key: int) -> float:
        if key <= _EXACT_RANKS:
            return self._head[key]
        start, end, power = _EXACT_RANKS + 0.5, key + 0.5, 1 - self.zipf
        tail = math.log(end / start) if power == 0 else (end**power - start**power) / power
        return self._head[-1] + tail

    def _tail_expression(self, weight: str) -> str:
        start, power = _EXACT_RANKS + 0.5, 1 - self.zipf
        beyond = f"({weight} - {self._head[-1]!r})"
        if power == 0:
            return f"{start} * exp({beyond}) - 0.5"
        base = f"greatest({start**power!r} + {power!r} * {beyond}, 1e-300)"
        return f"least(pow({base}, {1 / power!r}), 1e15) - 0.5"
