"""Draws scenarios at random, predicts them, and then measures them."""

from __future__ import annotations

import math
import random

from pgstatsim import _core
from pgstatsim.base.arguments import File, whole_within
from pgstatsim.display.progress import Progress
from pgstatsim.inputs.context import load_context
from pgstatsim.live.host import busy_warnings, processor_name, usable_cpus
from pgstatsim.live.installation import (
    Installation,
    find_installation,
    require_synthetic_workloads,
)
from pgstatsim.live.measurable import MOST_CLIENTS
from pgstatsim.live.rounds import check_seconds
from pgstatsim.live.workspace import private_workspace
from pgstatsim.measuring.arm_prediction import default_machine
from pgstatsim.measuring.losses import LossTrial
from pgstatsim.scenarios.scenario import Scenario, to_core
from pgstatsim.validation.cases import case_of
from pgstatsim.validation.loss_rows import loss_row
from pgstatsim.validation.result import Validation
from pgstatsim.validation.scores import score_cases

_DEFAULT_SCENARIOS = 12
_MOST_SCENARIOS = 1000
_DEFAULT_SECONDS_EACH = 30


def check_live(
    *,
    scenarios: int | None,
    seconds: float | None,
    seed: int | None,
    machine: File | None,
    bindir: File | None,
    progress: bool,
) -> Validation:
    count = _DEFAULT_SCENARIOS if scenarios is None else scenarios
    count = whole_within("scenarios", count, 1, _MOST_SCENARIOS)
    check_seconds(seconds)
    seed = random.randrange(1_000_000) if seed is None else seed
    if not isinstance(seed, int):
        seed = whole_within("seed", seed, 0, 2**53)
    name, warnings = default_machine() if machine is None else (machine, [])
    installation = find_installation(bindir)
    require_synthetic_workloads(installation)
    generator = random.Random(seed)
    trials = [_draw(generator, Scenario(machine=name), installation) for _ in range(count)]

    # All is predicted first, so that no measurement can touch a prediction.
    drawn = [trial.scenarios[0] for trial in trials]
    context, file_warnings = load_context(drawn)
    predictions = [_core.predict(to_core(scenario), context) for scenario in drawn]
    warnings += busy_warnings()
    cases = []
    with private_workspace() as workspace, Progress("Measuring", count, shown=progress) as bar:
        for done, (trial, prediction) in enumerate(zip(trials, predictions, strict=True)):
            bar.show(done, f"scenario {done + 1} of {count}")
            (loss,) = trial.run(workspace, seconds or _DEFAULT_SECONDS_EACH)
            row = loss_row(loss.scenario, loss, None)
            cases.append(case_of(row, prediction.figures["loss_pct"], prediction))
    credit = (
        f"Scenarios drawn with seed {seed}, predicted for machine {name}, and then measured on "
        f"{processor_name()} with PostgreSQL {installation.version_name}."
    )
    return Validation(
        cases=tuple(cases),
        scores=tuple(score_cases(cases)),
        verdicts=(),
        credits={"live": credit},
        warnings=(*warnings, *file_warnings),
    )


def _draw(generator: random.Random, machine: Scenario, installation: Installation) -> LossTrial:
    def log_uniform(low: float, high: float) -> float:
        return float(f"{math.exp(generator.uniform(math.log(low), math.log(high))):.2g}")

    cores = generator.choice((1, len(usable_cpus())))
    protocol = generator.choice(("simple", "simple", "extended", "prepared"))
    # pgbench prepares every query that it may send, so few can be, and none is distinct.
    is_prepared = protocol == "prepared"
    workload = machine.replace(
        cores=cores,
        clients=min(round(cores * log_uniform(1, 8)), MOST_CLIENTS),
        protocol=protocol,
        shapes=100 if is_prepared else None,
        distinct_ratio=None if is_prepared else log_uniform(0.02, 1),
        text_bytes=log_uniform(60, 2000),
    )
    return LossTrial(workload, [{"max": round(log_uniform(500, 20_000))}], installation)
