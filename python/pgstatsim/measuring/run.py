"""What real servers say, with little noise."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence

from pgstatsim.base.arguments import File, check_paths, check_switches, items_of, one_of, percentage
from pgstatsim.base.server_settings import without_secrets
from pgstatsim.display.progress import Progress
from pgstatsim.errors import InputError, ServerError
from pgstatsim.live.arms import Changes, make_arms, parse_changes, shared_changes
from pgstatsim.live.choose_load import choose_load
from pgstatsim.live.driver import Tally
from pgstatsim.live.experiment import Experiment
from pgstatsim.live.host import busy_warnings, usable_cpus
from pgstatsim.live.measurable import measurable
from pgstatsim.live.rounds import METHODS, check_seconds, plan_rounds, run_rounds
from pgstatsim.live.workspace import private_workspace
from pgstatsim.measuring import arm_prediction
from pgstatsim.measuring.result import Measurement
from pgstatsim.measuring.saved_rounds import SavedRounds
from pgstatsim.measuring.setup import setup_of
from pgstatsim.measuring.verdicts import LOOKS, Referee
from pgstatsim.scenarios.scenario import ScenarioLike, as_scenario
from pgstatsim.storage.inputs_used import remembering_inputs

_MOST_CANDIDATES = 7
# Without a fixed time, rounds are as long as they would be with this one.
_TYPICAL_SECONDS = 120


@remembering_inputs
def measure(
    scenario: ScenarioLike = None,
    /,
    *,
    base: Changes = "preload=off",
    candidate: Changes | Sequence[Changes] = "",
    shared: Changes = "",
    seconds: float | None = None,
    margin: float = 2,
    method: str = "auto",
    script: File | None = None,
    init: File | None = None,
    bindir: File | None = None,
    output: File | None = None,
    progress: bool = True,
    **parameters: object,
) -> Measurement:
    """Compare throw-away PostgreSQL servers under pgbench. docs/measure.md explains the options.

    The scenario or keywords give the workload, cores and clients, as for `predict`. Bad input
    raises InputError. If a server dies, it raises ServerError.
    """
    check_seconds(seconds)
    check_switches(progress=progress)
    check_paths(script=script, init=init, bindir=bindir, output=output)
    margin = percentage("margin", margin)
    one_of("method", method, METHODS)
    scenario = measurable(as_scenario(scenario, parameters), default_cores=len(usable_cpus()))
    warnings: list[str] = []
    if "machine" not in scenario:
        machine, warnings = arm_prediction.default_machine()
        scenario = scenario.replace(machine=machine)
    changes = _changes_by_arm(base, candidate)
    of_all = shared_changes(scenario, shared)
    arms = make_arms({name: {**of_all, **own} for name, own in changes.items()}, bindir)
    load = choose_load(scenario, script, init)
    scenarios = [arm_prediction.scenario_of(load, arms[0], arm) for arm in arms[1:]]
    least_round_s = max(map(arm_prediction.least_round_s, scenarios))
    if not any(scenarios):
        warnings = arm_prediction.why_there_is_none(load, arms)

    warnings += busy_warnings()
    cores, clients = int(scenario["cores"]), int(scenario["clients"])
    saved = SavedRounds(output, arms)
    referee = Referee(saved, list(changes), margin, is_sequential=seconds is None)
    try:
        with private_workspace() as workspace:
            experiment = Experiment(workspace, arms, load, cores, clients)
            experiment.set_up()
            planned_s = seconds or _TYPICAL_SECONDS
            plan = plan_rounds(experiment, len(arms), planned_s, method, least_round_s)
            saved.setup = {"scenario": dict(scenario), "method": plan.method}
            rounds = run_rounds(experiment, plan, seconds or math.inf)
            _collect(rounds, saved, referee, seconds, progress=progress)
    except (KeyboardInterrupt, ServerError, InputError) as error:
        if saved.rounds:
            error.add_note(f"the {len(saved.rounds)} finished rounds are in {saved.folder}")
        raise
    finally:
        saved.close()
    deltas = referee.deltas(scenarios, warnings)
    return Measurement(
        base=arms[0].name,
        margin_pct=margin,
        comparisons=deltas,
        pooled=(),
        warnings=tuple(dict.fromkeys((*load.warnings, *plan.warnings, *warnings))),
        method=plan.method,
        slice_ms=1000 * plan.slice_s,
        rounds=len(saved.rounds),
        cores=cores,
        clients=clients,
        arms={name: without_secrets(own) for name, own in changes.items()},
        output=os.fspath(saved.folder),
        setup=setup_of(arms, [experiment.settings_of(arm) for arm in arms], scenario, load),
    )


def _changes_by_arm(
    base: Changes, candidate: Changes | Sequence[Changes]
) -> dict[str, dict[str, str]]:
    candidates = items_of(candidate)
    if not 1 <= len(candidates) <= _MOST_CANDIDATES:
        raise InputError(f"give from 1 to {_MOST_CANDIDATES} candidates, not {len(candidates)}")
    return {
        "base": parse_changes(base),
        **{
            f"candidate{number if len(candidates) > 1 else ''}": parse_changes(changes)
            for number, changes in enumerate(candidates, start=1)
        },
    }


def _collect(
    rounds: Iterator[tuple[list[Tally], float]],
    saved: SavedRounds,
    referee: Referee,
    seconds: float | None,
    *,
    progress: bool,
) -> None:
    with Progress("Measuring", seconds or LOOKS[-1], shown=progress) as bar:
        for tallies, elapsed_s in rounds:
            saved.add(tallies)
            bar.show(elapsed_s if seconds else len(saved.rounds), referee.standing())
            if referee.may_stop():
                return
