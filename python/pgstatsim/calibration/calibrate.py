"""A profile of this machine, from microbenchmarks and real runs."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pgstatsim import _core
from pgstatsim.base.arguments import File, check_paths, check_switches, names_given
from pgstatsim.calibration.design import design_trials
from pgstatsim.calibration.fields import CalibratedCost, LeftOutRun
from pgstatsim.calibration.host_probes import Probed, probe_host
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

_DEFAULT_SECONDS = 450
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
    """Make a profile of this machine, which `machine="local"` then names.

    docs/measure.md explains the options. Bad input raises InputError, and a server that dies
    ServerError. An earlier profile stays until the new one is whole.
    """
    check_switches(quick=quick, progress=progress)
    check_paths(bindir=bindir, output=output)
    if quick and (given := names_given(seconds=seconds, cores=cores, bindir=bindir)):
        raise InputError(f"quick runs no server, so it takes no {' or '.join(given)}")
    check_seconds(seconds)
    seconds = seconds or _DEFAULT_SECONDS
    cores = len(first_cpus(int(Scenario(cores=cores).get("cores", len(usable_cpus())))))
    trials = []
    if not quick:
        installation = find_installation(bindir)
        require_synthetic_workloads(installation)
        trials = design_trials(cores, seconds, installation, BASE_MACHINE)
    path = _writable_path(output)

    warnings = busy_warnings()
    probed = probe_host(usable_cpus())
    priors = probed_priors(probed)
    fit = None
    if trials:
        rows = _run_trials(trials, seconds, progress=progress)
        with Progress("Fitting", 1, shown=progress) as bar:
            priors = freed_for_fit(priors, cores)
            fit = fit_profile(priors, rows, lambda step: bar.show(0, step), _core.Context())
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
    trials: Sequence[LossTrial], seconds: float, *, progress: bool
) -> list[MeasuredRow]:
    rows = []
    deadline = time.monotonic() + seconds
    with private_workspace() as workspace, Progress("Running", len(trials), shown=progress) as bar:
        for done, trial in enumerate(trials):
            bar.show(done, f"workload {done + 1} of {len(trials)}")
            losses = trial.run(workspace, (deadline - time.monotonic()) / (len(trials) - done))
            scenarios = [loss.scenario.replace(machine=LOCAL_MACHINE) for loss in losses]
            rows.append(baseline_row(scenarios[0], losses[0]))
            rows += map(loss_row, scenarios, losses, [f"fold {done % _FOLDS}"] * len(losses))
    return rows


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
        return ["that error is large; calibrate again with more seconds, while nothing else runs"]
    return []
