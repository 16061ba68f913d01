"""A profile of this machine, from microbenchmarks and real runs."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from pgstatsim import _core
from pgstatsim.base.arguments import File, check_paths, check_switches, names_given
from pgstatsim.calibration.design import design_trials
from pgstatsim.calibration.fields import CalibratedCost, LeftOutRun
from pgstatsim.calibration.host_probes import Probed, probe_host
from pgstatsim.calibration.monitoring import (
    SHARE_OF_SECONDS,
    MonitoringDesign,
    apart,
    design_monitoring,
    with_monitoring_fitted,
)
from pgstatsim.calibration.priors import BASE_MACHINE, freed_for_fit, probed_priors
from pgstatsim.calibration.result import Calibration
from pgstatsim.display.progress import Progress
from pgstatsim.errors import InputError
from pgstatsim.live.host import busy_warnings, first_cpus, usable_cpus
from pgstatsim.live.installation import find_installation, require_synthetic_workloads
from pgstatsim.live.rounds import check_seconds
from pgstatsim.live.workspace import private_workspace
from pgstatsim.measuring.losses import LossTrial
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.storage.output_file import check_output, make_folder, write_text
from pgstatsim.storage.profile_file import profile_json
from pgstatsim.storage.user_folders import LOCAL_MACHINE, local_profile_path
from pgstatsim.validation.cases import NORMAL_QUANTILE_95
from pgstatsim.validation.fitting import Fit, fit_profile, prior_profile
from pgstatsim.validation.loss_rows import baseline_row, loss_row
from pgstatsim.validation.measurements import MeasuredRow

_DEFAULT_SECONDS = 420
_FOLDS = 5
_NOTABLE_ERROR_POINTS = 3


def calibrate(
    *,
    quick: bool = False,
    seconds: float | None = None,
    cores: int | None = None,
    bindir: File | None = None,
    output: File | None = None,
    progress: bool = True,
) -> Calibration:
    """Measure the costs of this machine, and save them as the profile that `machine="local"` uses.

    An earlier profile is kept until the new one is complete. docs/measure.md explains the options.
    Bad input raises InputError. If a server dies, it raises ServerError.
    """
    check_switches(quick=quick, progress=progress)
    check_paths(bindir=bindir, output=output)
    if quick and (given := names_given(seconds=seconds, cores=cores, bindir=bindir)):
        raise InputError(
            f"a quick calibration starts no server, so it takes no {' or '.join(given)}"
        )
    check_seconds(seconds)
    seconds = seconds or _DEFAULT_SECONDS
    cores = len(first_cpus(int(Scenario(cores=cores).get("cores", len(usable_cpus())))))
    trials, monitoring, monitoring_s = [], MonitoringDesign([], [], []), 0.0
    if not quick:
        installation = find_installation(bindir)
        require_synthetic_workloads(installation)
        monitoring = design_monitoring(seconds, installation, BASE_MACHINE)
        monitoring_s = SHARE_OF_SECONDS * seconds if monitoring.trials else 0
        trials = design_trials(cores, seconds - monitoring_s, installation, BASE_MACHINE)
    path = _writable_path(output)

    warnings = busy_warnings() + monitoring.warnings
    probed = probe_host(usable_cpus())
    priors = probed_priors(probed)
    fit = None
    if trials:
        rows = _run_trials("The module", trials, seconds - monitoring_s, progress=progress)
        others = _run_trials("Other monitoring", monitoring.trials, monitoring_s, progress=progress)
        baselines, others = apart(others)
        rows += baselines
        with Progress("Fitting", 1, shown=progress) as bar:
            priors = freed_for_fit(priors, cores)
            report = partial(bar.show, 0)
            fit = fit_profile(priors, rows, report, _core.Context())
            if others:
                fit = with_monitoring_fitted(fit, monitoring, others, report)
    write_text(path, profile_json(fit.profile if fit else prior_profile(priors)))
    machine = LOCAL_MACHINE if output is None else os.fspath(path)
    return _result(probed, fit, path, machine, warnings)


def _writable_path(output: File | None) -> Path:
    if output is None:
        make_folder(local_profile_path().parent)
    path = local_profile_path() if output is None else Path(output)
    check_output(path)
    return path


def _run_trials(
    title: str, trials: Sequence[LossTrial], seconds: float, *, progress: bool
) -> list[MeasuredRow]:
    rows = []
    deadline = time.monotonic() + seconds
    with (
        private_workspace() as workspace,
        Progress(title, len(trials), shown=progress and bool(trials)) as bar,
    ):
        for done, trial in enumerate(trials):
            bar.show(done, f"workload {done + 1} of {len(trials)}")
            share = trial.arm_count / sum(one.arm_count for one in trials[done:])
            losses = trial.run(workspace, share * (deadline - time.monotonic()))
            scenarios = [_to_fit(loss.scenario) for loss in losses]
            rows.append(baseline_row(scenarios[0], losses[0]))
            rows += map(loss_row, scenarios, losses, [f"fold {done % _FOLDS}"] * len(losses))
    return rows


def _to_fit(scenario: Scenario) -> Scenario:
    """Where nothing waits and nothing is evicted the two models agree, and one is far quicker."""
    is_plain = scenario["clients"] == 1 and "distinct_ratio" not in scenario
    return scenario.replace(machine=LOCAL_MACHINE, model="analytic" if is_plain else None)


def _result(
    probed: Probed, fit: Fit | None, path: Path, machine: str, warnings: list[str]
) -> Calibration:
    costs = [
        CalibratedCost(
            name=name, value=r.ns, unit="ns", method="probed", low=r.low_ns, high=r.high_ns
        )
        for name, r in probed.readings.items()
    ]
    runs = [
        LeftOutRun(
            label=row.label,
            measured_loss_pct=row.measured,
            noise_points=row.noise,
            predicted_loss_pct=predicted,
        )
        for row, predicted in (fit.left_out.items() if fit else ())
    ]
    misses = [abs(run.predicted_loss_pct - run.measured_loss_pct) for run in runs]
    error = fmean(misses) if misses else None
    return Calibration(
        machine=machine,
        output=os.fspath(path),
        evidence="calibrated" if fit else "extrapolated",
        costs=(*costs, *(_fitted_costs(fit) if fit else ())),
        runs=tuple(runs),
        mean_error_points=error,
        warnings=(*warnings, *_warnings(error)),
    )


def _fitted_costs(fit: Fit) -> list[CalibratedCost]:
    costs = []
    for name, log_error in fit.log_errors.items():
        cost, reach = fit.profile["costs"][name], math.exp(NORMAL_QUANTILE_95 * log_error)
        costs.append(
            CalibratedCost(
                name=name,
                value=cost["value"],
                unit=cost["unit"],
                method="prior" if fit.is_prior(name) else "fitted",
                low=cost["value"] / reach,
                high=cost["value"] * reach,
            )
        )
    return costs


def _warnings(error_points: float | None) -> list[str]:
    if error_points is None:
        return [f"the module's costs are only scaled from {BASE_MACHINE}; calibrate without quick"]
    if error_points > _NOTABLE_ERROR_POINTS:
        return ["the fit is poor; calibrate again with more seconds, while nothing else runs"]
    return []
