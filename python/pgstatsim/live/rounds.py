"""Runs an experiment's rounds within a time, by the method that its pilot allows."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass

from pgstatsim.base.arguments import LONGEST_RUN_S, number_within
from pgstatsim.errors import InputError
from pgstatsim.live.driver import Tally
from pgstatsim.live.experiment import Experiment

METHODS = ("auto", "slices", "runs")

_FEWEST_ROUNDS = 3
_FEWEST_TURNS = 4
# Each round costs a restart, and too few make Student's t wide.
_WANTED_ROUNDS = 14
_SHORTEST_ROUND_S = 0.25
_LONGEST_SLICED_ROUND_S = 1
_LONGEST_WHOLE_RUN_S = 10


@dataclass(frozen=True)
class Plan:
    #: "slices" or "runs".
    method: str
    slice_s: float
    #: How long each arm is awake in a round.
    round_s: float
    warnings: tuple[str, ...]


def check_seconds(seconds: float | None) -> None:
    if seconds is not None:
        number_within("seconds", seconds, 1, LONGEST_RUN_S)


def plan_rounds(
    experiment: Experiment, arms: int, seconds: float, method: str, least_round_s: float
) -> Plan:
    """Runs the pilot. A round lasts `least_round_s` if the time allows."""
    pilot = experiment.run_pilot()
    warnings = []
    if method == "auto":
        method = "runs" if pilot.objection else "slices"
        if pilot.objection:
            warnings.append(f"whole runs alternate, which is noisier, since {pilot.objection}")
    elif method == "slices" and pilot.objection:
        warnings.append(f"slices may mislead here: {pilot.objection}; compare with method runs")
    longest_s = _LONGEST_WHOLE_RUN_S if method == "runs" else _LONGEST_SLICED_ROUND_S
    round_s = min(max(seconds / arms / _WANTED_ROUNDS, _SHORTEST_ROUND_S), longest_s)
    round_s = max(round_s, min(least_round_s, seconds / arms / (2 * _FEWEST_ROUNDS)))
    if round_s < least_round_s:
        warnings.append(
            "the rounds are too short to hold their share of compactions, so the loss comes out "
            "too small; give more seconds"
        )
    if method == "runs":
        return Plan(method, round_s, round_s, tuple(warnings))
    turns = max(round(round_s / pilot.slice_s), _FEWEST_TURNS)
    return Plan(method, pilot.slice_s, turns * pilot.slice_s, tuple(warnings))


def run_rounds(
    experiment: Experiment, plan: Plan, seconds: float
) -> Iterator[tuple[list[Tally], float]]:
    """Yield each round's tallies and the time so far, while another round fits in `seconds`."""
    started_at = time.monotonic()
    rounds, elapsed_s = 0, 0.0
    while rounds < _FEWEST_ROUNDS or elapsed_s + elapsed_s / rounds / 2 < seconds:
        if plan.method == "runs":
            tallies = experiment.whole_round(plan.round_s)
        else:
            tallies = experiment.sliced_round(plan.slice_s, round(plan.round_s / plan.slice_s))
        if not all(tally.transactions for tally in tallies):
            raise InputError(
                f"an arm finished no transaction in a round of {plan.round_s:.2g} s; "
                "give more seconds, or shorten the script"
            )
        rounds, elapsed_s = rounds + 1, time.monotonic() - started_at
        yield tallies, elapsed_s
