"""Fits a machine profile to measurements, from priors."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from pgstatsim import _core
from pgstatsim.storage.formats import stamp
from pgstatsim.validation.measurements import OWN_WORK_QUANTITY, MeasuredRow

Profile: TypeAlias = dict[str, Any]
Prior: TypeAlias = Mapping[str, Any]

_SCALE = "cpu_time_scale"
_MOST_ROUNDS = 8
#: Data have moved a cost if they narrow its prior to this share, or shift it by so many spreads.
_NARROWED_SHARE = 0.8
_SHIFTED_SPREADS = 0.5
#: How a cost's source begins when they have not.
_UNMOVED = "prior"


@dataclass(frozen=True)
class Fit:
    profile: Profile
    #: By fold: the costs and the uncertainty without its rows.
    folds: dict[str, Profile]
    #: Each row of a fold, as the costs without that fold predict it.
    left_out: dict[MeasuredRow, float]
    #: By fitted cost: the standard error of its logarithm.
    log_errors: dict[str, float]
    #: Whether the full fit and every fold ended because nothing more was to be gained.
    has_converged: bool

    def is_prior(self, cost: str) -> bool:
        return str(self.profile["costs"][cost]["source"]).startswith(_UNMOVED)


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
    unknowns = {cost: prior for cost, prior in free.items() if cost not in own_work}
    baselines = [row for row in rows if row.quantity == OWN_WORK_QUANTITY]
    rows = [row for row in rows if row.quantity != OWN_WORK_QUANTITY]
    weighted = [_with_drift(row, priors.get("drift_share", 0)) for row in rows]
    fit = partial(_fit, priors=priors, report_progress=report_progress, context=context)

    # None stands for the full fit. A fold without baselines shares its own work.
    folds = [None, *_folds_of(rows)]
    own_fits = fit(profile, own_work, baselines, [None, *_folds_of(baselines)]) if own_work else {}
    starts = {fold: _with_factors(profile, own_work, own) for fold, own in own_fits.items()}
    starts.setdefault(None, profile)
    unknowns = _with_inherited_priors(unknowns, starts[None], context)
    starts = {
        fold: {**start, "costs": start["costs"] | _as_costs(unknowns)}
        for fold, start in starts.items()
    }
    fits: dict[str | None, _core.FittedCosts] = {}
    for key, start in starts.items():
        sharing = [fold for fold in folds if (fold if fold in starts else None) == key]
        fits |= fit(start, unknowns, weighted, sharing)
    residuals = {fold: _residuals(rows, fold, fits[fold]) for fold in folds if fold}

    def finished(left_out: str | None) -> Profile:
        kept = [item for fold, items in residuals.items() if fold != left_out for item in items]
        changed = _with_factors(starts.get(left_out, starts[None]), unknowns, fits[left_out])
        if priors.get("keeps_base_uncertainty"):
            return changed
        error = _model_error(kept, has_outliers=priors.get("has_outliers", False))
        return {**changed, "uncertainty": error | _covariance(list(unknowns), fits[left_out])}

    def changes_of(fold: str) -> Profile:
        changed = finished(fold)
        own = free if fold in starts else unknowns
        uncertainty = {key: changed[key] for key in changed.keys() & {"uncertainty"}}
        return {"values": _values(changed, own), **uncertainty}

    return Fit(
        profile=finished(None),
        folds={fold: changes_of(fold) for fold in folds if fold},
        left_out={row: fits[row.fold].predicted[at] for at, row in enumerate(rows) if row.fold},
        log_errors={
            **(_log_errors(own_work, own_fits[None]) if own_work else {}),
            **_log_errors(unknowns, fits[None]),
        },
        has_converged=all(one.has_converged for one in (*own_fits.values(), *fits.values())),
    )


def _folds_of(rows: Iterable[MeasuredRow]) -> list[str]:
    return list(dict.fromkeys(row.fold for row in rows if row.fold))


def _with_declared_priors(priors: Mapping[str, Any]) -> dict[str, Any]:
    """Without a base, a feature's cost that is given no value has the one it was declared with."""
    if "based_on" in priors["profile"]:
        return dict(priors)
    declared = {cost.name: cost.prior for cost in _core.all_costs()}
    costs = {}
    for name, prior in priors.get("costs", {}).items():
        own = declared[name]
        costs[name] = prior if own is None or "value" in prior else {**prior, "value": own[0]}
    return {**priors, "costs": costs}


def _with_inherited_priors(
    unknowns: Mapping[str, Prior], profile: Profile, context: _core.Context
) -> dict[str, Prior]:
    """With a base, such a cost has the base's, at this profile's speed."""
    context.add_profile(profile["name"], json.dumps(profile))
    machine = _core.find_profile(context, profile["name"])
    return {
        name: prior
        if "value" in prior
        else {
            **prior,
            "value": rounded(machine.cost(name)),
            "source": f"from {profile['based_on']}",
        }
        for name, prior in unknowns.items()
    }


def prior_profile(priors: Mapping[str, Any]) -> Profile:
    profile: Profile = {**stamp("machine"), **priors["profile"]}
    if _SCALE in priors:
        profile[_SCALE] = {"value": priors[_SCALE]["value"], "source": _source(priors[_SCALE])}
    return {**profile, "costs": _as_costs(priors.get("costs", {}))}


def _as_costs(priors: Mapping[str, Prior]) -> dict[str, dict[str, Any]]:
    units = {cost.name: cost.unit for cost in _core.all_costs()}
    return {
        name: {"value": prior["value"], "unit": units[name], "source": _source(prior)}
        for name, prior in priors.items()
        if name != _SCALE and "value" in prior
    }


def _source(prior: Mapping[str, Any], *, is_moved: bool = False) -> str:
    if "spread" not in prior:
        return str(prior["source"])
    origin = f" ({prior['source']})" if "source" in prior else ""
    belief = f"{_UNMOVED} {prior['value']}{origin}, within a factor of {prior['spread']}"
    return f"fitted; {belief}" if is_moved else f"{belief}; the data hardly moved it"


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
    folds: Sequence[str | None],
    *,
    priors: Mapping[str, Any],
    report_progress: Callable[[str], None],
    context: _core.Context,
) -> dict[str | None, _core.FittedCosts]:
    context.add_profile(profile["name"], json.dumps(profile))
    inherited_cpu_times = [
        cost.name
        for cost in _core.all_costs()
        if cost.is_cpu_time and cost.name not in profile["costs"]
    ]
    fits = _core.fit_costs(
        profile["name"],
        [
            _core.Unknown(inherited_cpu_times if cost == _SCALE else [cost], prior["spread"])
            for cost, prior in unknowns.items()
        ],
        [row.to_core() for row in rows],
        [[at for at, row in enumerate(rows) if fold and row.fold == fold] for fold in folds],
        priors.get("most_rounds", _MOST_ROUNDS),
        priors["statements_per_run"],
        report_progress,
        context,
    )
    return dict(zip(folds, fits, strict=True))


def _with_factors(
    profile: Profile, unknowns: Mapping[str, Prior], fit: _core.FittedCosts
) -> Profile:
    changed = {**profile, "costs": dict(profile["costs"])}
    log_errors = _log_errors(unknowns, fit)
    for (name, prior), factor in zip(unknowns.items(), fit.factors, strict=True):
        log_spread = math.log(prior["spread"])
        is_moved = (
            log_errors[name] < _NARROWED_SHARE * log_spread
            or abs(math.log(factor)) > _SHIFTED_SPREADS * log_spread
        )
        holder = changed if name == _SCALE else changed["costs"]
        holder[name] = {
            **holder[name],
            "value": rounded(holder[name]["value"] * factor),
            "source": _source(prior, is_moved=is_moved),
        }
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
            ratio = predicted / row.baseline_tps
            residuals.append(_core.Residual(math.log(predicted / row.measured), noise, ratio))
    return residuals


def _model_error(residuals: list[_core.Residual], *, has_outliers: bool) -> dict[str, Any]:
    floor, slope = _core.estimate_model_error(residuals, has_outliers)
    return {
        "source": f"the fit, and {len(residuals)} cross-validated rows",
        "model_error_floor": rounded(floor),
        "model_error_slope": rounded(slope),
    }


def _covariance(costs: list[str], fit: _core.FittedCosts) -> dict[str, Any]:
    # A scaled profile keeps its base's.
    if costs == [_SCALE]:
        return {}
    cells = [round(cell, 5) + 0.0 for cell in fit.log_covariance]
    rows = [cells[start : start + len(costs)] for start in range(0, len(cells), len(costs))]
    return {"costs": costs, "log_covariance": rows}


def _values(profile: Profile, names: Iterable[str]) -> dict[str, float]:
    return {
        name: (profile if name == _SCALE else profile["costs"])[name]["value"] for name in names
    }


def rounded(value: float) -> float:
    short = float(f"{value:.4g}")
    return int(short) if short.is_integer() else short
