"""What the model says of an experiment's arms."""

from __future__ import annotations

from collections.abc import Sequence

from pgstatsim import _core
from pgstatsim.base.server_settings import MODELLED_LIBRARIES, MODULE, SETTING_OF_PARAMETER
from pgstatsim.errors import InputError
from pgstatsim.live.arms import Arm
from pgstatsim.live.load import Load
from pgstatsim.predicting.run import predict
from pgstatsim.scenarios.scenario import Scenario, value_or_default
from pgstatsim.storage.user_folders import LOCAL_MACHINE, local_profile_path

_STAND_IN_MACHINE = "lab-zen4"
_NOTABLE_COMPACTION_POINTS = 0.5
_COMPACTIONS_IN_A_ROUND = 3


def default_machine() -> tuple[str, list[str]]:
    if local_profile_path().exists():
        return LOCAL_MACHINE, []
    return _STAND_IN_MACHINE, [
        f"the prediction is for {_STAND_IN_MACHINE}, not for this machine; run pgstatsim calibrate"
    ]


def scenario_of(load: Load, base: Arm, candidate: Arm) -> Scenario | None:
    """None if the workload, or a difference between the arms, is beyond the model."""
    if load.scenario is None or base.unmodelled() != candidate.unmodelled():
        return None
    try:
        own, other = Scenario(**candidate.parameters()), Scenario(**base.parameters())
    except InputError:
        return None
    scenario = load.scenario.replace(**dict.fromkeys(SETTING_OF_PARAMETER)).replace(**own)
    if not base.has_module and not any(map(_costs_without_the_module, other)):
        return scenario
    against = {name: _value_in(other, name) for name in (*own, *other)}
    return scenario.replace(against=Scenario(**against))


def why_there_is_none(load: Load, arms: Sequence[Arm]) -> list[str]:
    """Of two builds, nobody expects a prediction."""
    if any(arm.installation != arms[0].installation for arm in arms):
        return []
    unknown = "this workload" if load.scenario is None else "the settings that are compared"
    return [f"there is no prediction, since the model does not know {unknown}"]


def _costs_without_the_module(name: str) -> bool:
    is_of_module = SETTING_OF_PARAMETER.get(name, "").startswith(f"{MODULE}.")
    return not is_of_module and name not in ("pg_version", "preload")


def _value_in(server: Scenario, name: str) -> object:
    if name in server:
        return server[name]
    if name == "max":
        return _core.default_max(str(server["pg_version"]))
    if name in MODELLED_LIBRARIES:
        return False
    return value_or_default(server, name) if _core.find_parameter(name).default_value else None


def least_round_s(scenario: Scenario | None) -> float:
    """A restart compacts the text file for free, so a round must span several compactions."""
    if scenario is None:
        return 0
    answer = predict(scenario, model="analytic")
    if answer.loss_points["compaction"] < _NOTABLE_COMPACTION_POINTS:
        return 0
    return _COMPACTIONS_IN_A_ROUND / answer.compactions_per_s
