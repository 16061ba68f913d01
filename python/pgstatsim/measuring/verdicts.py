"""Judges an experiment's rounds, and says when there are enough."""

from __future__ import annotations

from collections.abc import Sequence

from pgstatsim import _core
from pgstatsim.comparison.fields import Delta, delta_of
from pgstatsim.comparison.model_link import Judged, with_prediction
from pgstatsim.errors import InputError
from pgstatsim.measuring.saved_rounds import SavedRounds
from pgstatsim.scenarios.scenario import Scenario

#: Without a fixed time, the rounds are judged only at these counts, which share the 5% of error.
LOOKS = (6, 10, 16, 26, 42, 68, 110, 180)


class Referee:
    def __init__(
        self, saved: SavedRounds, names: Sequence[str], margin: float, *, is_sequential: bool
    ) -> None:
        self._saved = saved
        self._candidates = names[1:]
        self._margin = margin
        self._is_sequential = is_sequential

    def may_stop(self) -> bool:
        rounds = len(self._saved.rounds)
        if not self._is_sequential or rounds not in LOOKS:
            return False
        return rounds == LOOKS[-1] or all(j.verdict != "inconclusive" for j in self._judge())

    def standing(self) -> str:
        changes = ", ".join(f"{judgement.delta_pct:+.1f}%" for judgement in self._judge())
        return f"round {len(self._saved.rounds)}: {changes}"

    def deltas(
        self, scenarios: Sequence[Scenario | None], warnings: list[str]
    ) -> tuple[Delta, ...]:
        deltas = []
        for name, samples, judgement, scenario in zip(
            self._candidates, self._samples(), self._judge(), scenarios, strict=True
        ):
            delta = delta_of(name, "", "tps", samples, judgement)
            if scenario is not None:
                told: dict[str, object] = {"baseline_tps": delta.base_mean}
                try:
                    delta = with_prediction(
                        delta, Judged(judgement, self._margin), scenario, told, warnings
                    )
                except InputError as error:
                    warnings.append(f"there is no prediction, since {error}")
            deltas.append(delta)
        return tuple(deltas)

    def _samples(self) -> list[_core.Samples]:
        return [
            paired_samples(self._saved.tps(0), self._saved.tps(index))
            for index in range(1, len(self._candidates) + 1)
        ]

    def _judge(self) -> list[_core.Judgement]:
        looks = len(LOOKS) if self._is_sequential else 1
        return _core.judge(self._samples(), self._margin, None, looks)


def paired_samples(base_tps: Sequence[float], candidate_tps: Sequence[float]) -> _core.Samples:
    return _core.Samples(base_tps, candidate_tps, False, True, (), ())
