"""Measures what statistics cost in a few variants of one workload."""

from __future__ import annotations

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from pgstatsim import _core
from pgstatsim.live.arms import make_arm, parse_changes
from pgstatsim.live.choose_load import choose_load
from pgstatsim.live.experiment import Experiment
from pgstatsim.live.installation import Installation
from pgstatsim.live.rounds import plan_rounds, run_rounds
from pgstatsim.live.workspace import Workspace
from pgstatsim.measuring import arm_prediction
from pgstatsim.measuring.verdicts import paired_samples
from pgstatsim.scenarios.scenario import Scenario

# Three rounds can agree by chance.
_LEAST_NOISE_POINTS = 0.3


@dataclass(frozen=True, kw_only=True)
class MeasuredLoss:
    scenario: Scenario
    baseline_tps: float
    loss_pct: float
    #: Its standard error.
    noise_points: float


class LossTrial:
    """A server without statistics, and one for each variant of the settings."""

    def __init__(
        self,
        workload: Scenario,
        variants: Sequence[Mapping[str, object]],
        installation: Installation,
    ) -> None:
        self._workload = workload
        self._load = choose_load(workload, None, None)
        self._arms = [
            make_arm(f"arm {number}", parse_changes(changes), installation)
            for number, changes in enumerate([{"preload": False}, *variants], start=1)
        ]
        self.arm_count = len(self._arms)
        known = (arm_prediction.scenario_of(self._load, self._arms[0], a) for a in self._arms[1:])
        #: What each variant really runs, for `predict`.
        self.scenarios = [scenario for scenario in known if scenario is not None]

    def run(self, workspace: Workspace, seconds: float) -> list[MeasuredLoss]:
        """`seconds` include setting up, though three rounds are run in any case."""
        deadline = time.monotonic() + seconds
        cores, clients = int(self._workload["cores"]), int(self._workload["clients"])
        experiment = Experiment(workspace, self._arms, self._load, cores, clients)
        experiment.set_up()
        least_round_s = max(map(arm_prediction.least_round_s, self.scenarios))
        plan = plan_rounds(experiment, len(self._arms), seconds, "auto", least_round_s)
        rounds = [done for done, _ in run_rounds(experiment, plan, deadline - time.monotonic())]
        experiment.tear_down()
        base, *others = ([tally.tps for tally in arm] for arm in zip(*rounds, strict=True))
        return [
            loss_between(scenario, base, tps)
            for scenario, tps in zip(self.scenarios, others, strict=True)
        ]


def loss_between(scenario: Scenario, base_tps: list[float], tps: list[float]) -> MeasuredLoss:
    (judgement,) = _core.judge([paired_samples(base_tps, tps)], 0, None, 1)
    kept_share = 1 + judgement.delta_pct / 100
    # The noise is that of one run, and a round is two.
    noise_points = kept_share * (judgement.noise_pct or 0) * math.sqrt(2 / len(tps))
    return MeasuredLoss(
        scenario=scenario,
        baseline_tps=geometric_mean(base_tps),
        loss_pct=-judgement.delta_pct,
        noise_points=max(noise_points, _LEAST_NOISE_POINTS),
    )
