"""Holds a measured change against the predicted one."""

from __future__ import annotations

from dataclasses import replace

from pgstatsim import _core
from pgstatsim.comparison.fields import Delta
from pgstatsim.comparison.grouping import Group
from pgstatsim.predicting.run import predict
from pgstatsim.readers.runs.scripts import MODELLED_SCRIPTS
from pgstatsim.scenarios.scenario import Scenario

_WORKLOAD_PARAMETERS = ("workload", "shapes", "zipf", "own_statements")


def with_prediction_for_runs(
    delta: Delta, judgement: _core.Judgement, group: Group, scenario: Scenario, warnings: list[str]
) -> Delta:
    if any(run.is_rate_limited for run in group.base):
        warnings.append("the model is not held against rate-limited runs; use predict with rate")
        return delta
    told = scenario.replace(**_told_by_runs(delta, group, scenario))
    return with_prediction(delta, judgement, told, warnings)


def with_prediction(
    delta: Delta, judgement: _core.Judgement, scenario: Scenario, warnings: list[str]
) -> Delta:
    prediction = predict(scenario, progress=False)
    warnings += prediction.warnings
    change, low, high = -prediction.loss_pct, -prediction.loss_pct_high, -prediction.loss_pct_low
    agreement = _core.check_prediction(judgement, change, low, high)
    return replace(
        delta,
        predicted_delta_pct=change,
        predicted_delta_pct_low=low,
        predicted_delta_pct_high=high,
        agrees_with_prediction=agreement.agrees,
        runs_to_see_prediction=agreement.runs_to_see,
    )


def _told_by_runs(delta: Delta, group: Group, scenario: Scenario) -> dict[str, object]:
    """What the scenario leaves open and the runs say."""
    told = {name: group.settings.get(name) for name in ("clients", "protocol", "scale")}
    script = group.settings.get("script")
    if script in MODELLED_SCRIPTS and not any(map(scenario.get, _WORKLOAD_PARAMETERS)):
        told["workload"] = script
    if delta.measure == "tps" and "observed_tps" not in scenario:
        told["baseline_tps"] = delta.base_mean
    return {name: value for name, value in told.items() if value and name not in scenario}
