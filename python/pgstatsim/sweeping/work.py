"""What one worker does of a sweep, in this process or another."""

from __future__ import annotations

import pickle
import threading
from dataclasses import dataclass
from typing import TypeAlias

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.scenarios.scenario import Scenario, Value, to_core
from pgstatsim.sweeping.rows import FIGURE_COLUMNS

#: What the core has solved from the measured figures, as plain values.
Anchor: TypeAlias = tuple[object, ...]
#: The figures, the evidence, warnings, and an error.
Result: TypeAlias = tuple[list[float], str, list[str], str]

_KEPT_SWEEPS = 4


@dataclass(frozen=True)
class Batch:
    sweep_id: str
    #: A pickled `Files`, which a worker unpacks once.
    files: bytes
    scenario: Scenario
    names: tuple[str, ...]
    #: Or the error that finding it gave.
    anchor: Anchor | str
    points: list[tuple[Value, ...]]


class _Contexts:
    """A context remembers settled tables, so a worker keeps it from batch to batch."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_sweep: dict[str, tuple[_core.Context, _core.StopFlag]] = {}

    def of(self, batch: Batch) -> tuple[_core.Context, _core.StopFlag]:
        with self._lock:
            if batch.sweep_id not in self._by_sweep:
                if len(self._by_sweep) == _KEPT_SWEEPS:
                    del self._by_sweep[next(iter(self._by_sweep))]
                context = pickle.loads(batch.files).to_core()
                self._by_sweep[batch.sweep_id] = context, _core.StopFlag()
            return self._by_sweep[batch.sweep_id]

    def stop(self, sweep_id: str) -> None:
        with self._lock:
            if found := self._by_sweep.pop(sweep_id, None):
                found[1].set()


_CONTEXTS = _Contexts()


def stop_local_work(sweep_id: str) -> None:
    _CONTEXTS.stop(sweep_id)


def find_anchor(scenario: Scenario, context: _core.Context) -> Anchor | str:
    try:
        return _core.find_anchor(to_core(scenario), context)
    except InputError as error:
        return str(error)


def run_batch(batch: Batch) -> list[Result]:
    if isinstance(batch.anchor, str):
        return [([], "", [], batch.anchor)] * len(batch.points)
    context, stop = _CONTEXTS.of(batch)
    changes = [list(zip(batch.names, map(str, point), strict=True)) for point in batch.points]
    return _core.sweep_points(
        batch.anchor, to_core(batch.scenario), changes, FIGURE_COLUMNS, context, stop
    )
