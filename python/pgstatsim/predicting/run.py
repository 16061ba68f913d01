"""Asks the core for a prediction."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pgstatsim import _core
from pgstatsim.display.progress import clock_if_slow
from pgstatsim.inputs.context import load_context
from pgstatsim.predicting.result import WHOLE_FIGURES, Prediction
from pgstatsim.scenarios.scenario import Scenario, ScenarioLike, as_scenario, to_core


def predict(
    scenario: ScenarioLike = None, /, *, progress: bool = True, **parameters: object
) -> Prediction:
    """Predict what statistics cost, from keywords, a scenario or its TOML file, or both.

    Keywords win over the scenario; docs/reference.md lists them. Bad input raises InputError.

    >>> churn = predict(machine="c7i.24xlarge", clients=256, distinct_ratio=0.1)
    >>> churn.loss_pct_low < churn.loss_pct < churn.loss_pct_high
    True
    >>> max(churn.loss_points, key=churn.loss_points.get)
    'lwlock_waits'
    """
    scenario = as_scenario(scenario, parameters)
    with clock_if_slow("Predicting", shown=progress):
        context, warnings = load_context([scenario])
        return from_core(scenario, _core.predict(to_core(scenario), context), warnings)


def from_core(scenario: Scenario, core: _core.Prediction, warnings: list[str]) -> Prediction:
    public = {field.name for field in fields(Prediction)}
    figures: dict[str, Any] = {
        name: round(value) if name in WHOLE_FIGURES else value
        for name, value in core.figures.items()
        if name in public
    }
    if "statements" in scenario:
        figures = {"deallocs": 0, "compactions": 0, **figures}
    return Prediction(
        scenario=scenario,
        machine=core.machine,
        evidence=core.evidence,
        bottleneck=core.bottleneck,
        time_us=_in_order_of_causes(core.time_us),
        loss_points=_in_order_of_causes(core.loss_points),
        warnings=(*warnings, *core.warnings),
        **figures,
    )


def _in_order_of_causes(by_cause: Mapping[str, float]) -> dict[str, float]:
    return {cause: by_cause[cause] for cause in _core.CAUSES if cause in by_cause}
