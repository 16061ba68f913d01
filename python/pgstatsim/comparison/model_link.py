"""Holds a measured change against the predicted one."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from pgstatsim import _core
from pgstatsim.comparison.fields import Delta
from pgstatsim.comparison.grouping import Group
from pgstatsim.errors import InputError
from pgstatsim.predicting.run import predict
from pgstatsim.readers.runs.scripts import MODELLED_SCRIPTS
from pgstatsim.scenarios.scenario import Scenario

_WORKLOAD_PARAMETERS = ("workload", "shapes", "zipf", "own_statements")
_TOLD_BY_RUNS = {
    "baseline_tps": "the base's mean TPS",
    "workload": "the runs' script",
    **{name: f"the runs' {name}" for name in ("clients", "protocol", "scale")},
}


@dataclass(frozen=True)
class Judged:
    """What the runs alone say."""

    judgement: _core.Judgement
    margin_pct: float


def with_prediction_for_runs(
    delta: Delta, judged: Judged, group: Group, scenario: Scenario, warnings: list[str]
) -> Delta:
    if any(run.is_rate_limited for run in group.base):
        warnings.append("the model is not held against rate-limited runs; use predict with rate")
        return delta
    return with_prediction(delta, judged, scenario, _told_by_runs(delta, group, scenario), warnings)


def with_prediction(
    delta: Delta, judged: Judged, scenario: Scenario, told: dict[str, object], warnings: list[str]
) -> Delta:
    """`told` holds the parameters that come from the runs, and so are no flags of the user's."""
    try:
        prediction = predict(scenario.replace(**told), progress=False)
    except InputError as error:
        cause, separator, remedy = str(error).partition("; ")
        for name in told:
            cause = re.sub(rf"(?<!\d )\b{name}\b", _TOLD_BY_RUNS[name], cause)
        raise InputError(cause + separator + remedy) from None
    warnings += prediction.warnings
    change, low, high = -prediction.loss_pct, -prediction.loss_pct_high, -prediction.loss_pct_low
    agreement = _core.check_prediction(judged.judgement, change, low, high, judged.margin_pct)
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
