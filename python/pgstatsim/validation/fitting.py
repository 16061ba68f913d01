"""Fits a machine profile to measurements, from priors."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from pgstatsim import _core
from pgstatsim.storage.formats import stamp
from pgstatsim.validation.measurements import OWN_WORK_QUANTITY, MeasuredRow

Profile: TypeAlias = dict[str, Any]
Prior: TypeAlias = Mapping[str, Any]

_SCALE = "cpu_time_scale"
_OWN_WORK_STEPS = 6


@dataclass(frozen=True)
class Fit:
    profile: Profile
    #: By fold: the costs and the uncertainty without its rows.
    folds: dict[str, Profile]
    #: Each row of a fold, as the costs without that fold predict it.
    left_out: dict[MeasuredRow, float]
    #: By fitted cost: the standard error of its logarithm.
    log_errors: dict[str, float]


def fit_profile(
    priors: Mapping[str, Any],
    rows: Sequence[MeasuredRow],
    report_progress: Callable[[str], None],
    context: _core.Context,
) -> Fit:
    """`priors` is as in validation/priors. `context` holds the profile's base, if need be."""
    priors = _with_declared_priors(priors)
    profile = prior_profile(priors)
    free = {cost: prior for cost, prior in priors.get("costs", {}).items() if "spread" in prior}
    if _SCALE in priors:
        free[_SCALE] = priors[_SCALE]

    own_work = {cost: prior for cost, prior in free.items() if prior.get("own_work")}
    log_errors: dict[str, float] = {}
    own_work_by_fold: dict[str, dict[str, float]] = {}
    if own_work:
        baselines = [row for row in rows if row.quantity == OWN_WORK_QUANTITY]
        effort = {"steps": _OWN_WORK_STEPS, "statements_per_run": 0}
        folds = _folds_of(baselines)
        fit, *others = _fit(profile, own_work, baselines, folds, effort, report_progress, context)
        for fold, other in zip(folds, others, strict=True):
            own_work_by_fold[fold] = _values(_with_factors(profile, own_work, other), own_work)
        profile = _with_factors(profile, own_work, fit)
        log_errors = _log_errors(own_work, fit)

    unknowns = {cost: prior for cost, prior in free.items() if cost not in own_work}
    rows = [row for row in rows if row.quantity != OWN_WORK_QUANTITY]
    folds = _folds_of(rows)
    weighted = [_with_drift(row, priors.get("drift_share", 0)) for row in rows]
    full, *others = _fit(profile, unknowns, weighted, folds, priors, report_progress, context)
    fold_fits = dict(zip(folds, others, strict=True))
    residuals = {fold: _residuals(rows, fold, fit) for fold, fit in fold_fits.items()}

    def finished(fit: _core.FittedCosts, left_out: str | None) -> Profile:
        kept = [item for fold, items in residuals.items() if fold != left_out for item in items]
        uncertainty = _uncertainty(list(unknowns), fit, kept)
        return {**_with_factors(profile, unknowns, fit), "uncertainty": uncertainty}

    def changes_of(fold: str) -> Profile:
        changed = finished(fold_fits[fold], fold)
        values = {**own_work_by_fold.get(fold, {}), **_values(changed, unknowns)}
        return {"values": values, "uncertainty": changed["uncertainty"]}

    return Fit(
        profile=finished(full, None),
        folds={fold: changes_of(fold) for fold in folds},
        left_out={
            row: fold_fits[row.fold].predicted[index] for index, row in enumerate(rows) if row.fold
        },
        log_errors={**log_errors, **_log_errors(unknowns, full)},
    )


def _folds_of(rows: Iterable[MeasuredRow]) -> list[str]:
    return list(dict.fromkeys(row.fold for row in rows if row.fold))


def _with_declared_priors(priors: Mapping[str, Any]) -> dict[str, Any]:
    """A feature's cost that is listed without a value has the one it was declared with."""
    declared = {cost.name: cost.prior for cost in _core.all_costs()}
    costs = {}
    for name, prior in priors.get("costs", {}).items():
        own = declared[name]
        costs[name] = prior if own is None or "value" in prior else {**prior, "value": own[0]}
    return {**priors, "costs": costs}


def prior_profile(priors: Mapping[str, Any]) -> Profile:
    profile: Profile = {**stamp("machine"), **priors["profile"]}
    if _SCALE in priors:
        profile[_SCALE] = {"value": priors[_SCALE]["value"], "source": _source(priors[_SCALE])}
    units = {cost.name: cost.unit for cost in _core.all_costs()}
    profile["costs"] = {
        name: {"value": prior["value"], "unit": units[name], "source": _source(prior)}
        for name, prior in priors.get("costs", {}).items()
    }
    return profile


def _source(prior: Mapping[str, Any]) -> str:
    if "spread" not in prior:
        return str(prior["source"])
    origin = f" ({prior['source']})" if "source" in prior else ""
    return f"fitted; prior {prior['value']}{origin}, within a factor of {prior['spread']}"


def _with_drift(row: MeasuredRow, drift_share: float) -> MeasuredRow:
    """Costs rise and fall with the host's state, which the noise within one sitting misses."""
    if row.figure != "loss_pct":
        return row
    drift = drift_share * row.measured * (1 - row.measured / 100)
    return replace(row, noise=math.hypot(row.noise, drift))


def _fit(
    profile: Profile,
    unknowns: Mapping[str, Prior],
    rows: Sequence[MeasuredRow],
    folds: Sequence[str],
    effort: Mapping[str, Any],
    report_progress: Callable[[str], None],
    context: _core.Context,
) -> list[_core.FittedCosts]:
    context.add_profile(profile["name"], json.dumps(profile))
    cpu_times = [cost.name for cost in _core.all_costs() if cost.is_cpu_time]
    return _core.fit_costs(
        profile["name"],
        [
            _core.Unknown(
                cpu_times if cost == _SCALE else [cost],
                prior["spread"],
                prior.get("start", prior["value"]) / prior["value"],
            )
            for cost, prior in unknowns.items()
        ],
        [row.to_core() for row in rows],
        [[index for index, row in enumerate(rows) if row.fold == fold] for fold in folds],
        effort["steps"],
        effort.get("analytic_steps", 0),
        effort["statements_per_run"],
        report_progress,
        context,
    )


def _with_factors(profile: Profile, names: Iterable[str], fit: _core.FittedCosts) -> Profile:
    changed = {**profile, "costs": dict(profile["costs"])}
    for name, factor in zip(names, fit.factors, strict=True):
        holder = changed if name == _SCALE else changed["costs"]
        holder[name] = {**holder[name], "value": rounded(holder[name]["value"] * factor)}
    return changed


def _log_errors(unknowns: Mapping[str, Prior], fit: _core.FittedCosts) -> dict[str, float]:
    variances = fit.log_covariance[:: len(unknowns) + 1]
    return dict(zip(unknowns, map(math.sqrt, variances), strict=True))


def _residuals(
    rows: Sequence[MeasuredRow], fold: str, fit: _core.FittedCosts
) -> list[_core.Residual]:
    residuals = []
    for row, predicted, from_costs in zip(rows, fit.predicted, fit.standard_errors, strict=True):
        if row.fold != fold:
            continue
        # Intervals add the costs' uncertainty themselves, so it must not count as the model's too.
        noise = math.hypot(row.noise, from_costs)
        if row.figure == "loss_pct":
            kept, predicted_kept = 1 - row.measured / 100, 1 - predicted / 100
            error = math.log(predicted_kept / kept)
            residuals.append(_core.Residual(error, noise / 100 / kept, predicted_kept))
        elif row.figure == "tps":
            ratio = predicted / float(row.scenarios[0]["baseline_tps"])
            residuals.append(_core.Residual(math.log(predicted / row.measured), noise, ratio))
    return residuals


def _uncertainty(
    costs: list[str], fit: _core.FittedCosts, residuals: list[_core.Residual]
) -> dict[str, Any]:
    floor, slope = _core.estimate_model_error(residuals)
    uncertainty: dict[str, Any] = {
        "source": f"the fit, and {len(residuals)} cross-validated rows",
        "model_error_floor": rounded(floor),
        "model_error_slope": rounded(slope),
    }
    # A scaled profile keeps its base's covariance.
    if costs != [_SCALE]:
        cells = [round(cell, 5) + 0.0 for cell in fit.log_covariance]
        uncertainty["costs"] = costs
        uncertainty["log_covariance"] = [
            cells[start : start + len(costs)] for start in range(0, len(cells), len(costs))
        ]
    return uncertainty


def _values(profile: Profile, names: Iterable[str]) -> dict[str, float]:
    return {
        name: (profile if name == _SCALE else profile["costs"])[name]["value"] for name in names
    }


def rounded(value: float) -> float:
    short = float(f"{value:.4g}")
    return int(short) if short.is_integer() else short
