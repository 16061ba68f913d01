"""Asks the core for a prediction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pgstatsim import _core
from pgstatsim.base.arguments import check_switches
from pgstatsim.display.progress import clock_if_slow
from pgstatsim.inputs.context import load_context
from pgstatsim.predicting.fields import BillLine, Wait
from pgstatsim.predicting.figures import DECLARED
from pgstatsim.predicting.result import Prediction
from pgstatsim.scenarios.question import as_question
from pgstatsim.scenarios.scenario import Scenario, ScenarioLike, to_core
from pgstatsim.storage.inputs_used import remembering_inputs


@remembering_inputs
def predict(
    scenario: ScenarioLike = None, /, *, progress: bool = True, **parameters: object
) -> Prediction:
    """Predict what statistics cost on one server with one workload.

    Describe both with a Scenario, a dict, the path of a TOML file, or keywords, which override
    the scenario. docs/reference.md lists the keywords. Bad input raises InputError.

    >>> churn = predict(machine="c7i.24xlarge", clients=256, distinct_ratio=0.1)
    >>> churn.loss_pct_low < churn.loss_pct < churn.loss_pct_high
    True
    >>> max(churn.loss_points, key=churn.loss_points.get)
    'lwlock_waits'
    """
    check_switches(progress=progress)
    scenario = as_question(scenario, parameters)
    with clock_if_slow("Predicting", shown=progress):
        context, warnings = load_context([scenario])
        return from_core(scenario, _core.predict(to_core(scenario), context), warnings)


def from_core(scenario: Scenario, core: _core.Prediction, warnings: list[str]) -> Prediction:
    return Prediction(
        scenario=scenario,
        machine=core.machine,
        evidence=core.evidence,
        bottleneck=core.bottleneck,
        time_us=_in_order_of_causes(core.time_us),
        loss_points=_in_order_of_causes(core.loss_points),
        waits=tuple(
            Wait(resource=w.resource, cause=w.cause, time_us=w.time_us, loss_points=w.loss_points)
            for w in core.waits
        ),
        bill=tuple(map(_bill_line, core.bill)),
        unknown=core.unknown or None,
        warnings=(*warnings, *core.warnings),
        **_public_figures(scenario, core.figures),
    )


def _bill_line(line: _core.BillLine) -> BillLine:
    return BillLine(
        feature=line.feature,
        loss_points=line.loss_points,
        time_us=line.time_us,
        longest_pause_ms=line.longest_pause_ms,
        longest_pause_every_s=1 / line.pauses_per_s if line.pauses_per_s else None,
        written_bytes_per_day=line.written_bytes_per_day,
    )


def _public_figures(scenario: Scenario, values: Mapping[str, float]) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for name, figure in DECLARED.items():
        if name in values:
            figures[name] = round(values[name]) if figure.is_whole else values[name]
        elif figure.zero_if_given and figure.zero_if_given.name in scenario:
            figures[name] = 0
    return figures


def _in_order_of_causes(by_cause: Mapping[str, float]) -> dict[str, float]:
    return {one.name: by_cause[one.name] for one in _core.all_causes() if one.name in by_cause}
