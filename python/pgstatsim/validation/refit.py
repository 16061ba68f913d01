"""Fits machine profiles to the measured cases, and stores each fold's costs for `validate`.

Run it from the root of a checkout, and then build again:

    python -m pgstatsim.validation.refit lab-zen4 core2duo-e6550 c7i
"""

from __future__ import annotations

import json
import math
import re
import sys
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.output_file import whole_file
from pgstatsim.validation.measurements import OWN_WORK_QUANTITY, Measurement, load_sources

Profile: TypeAlias = dict[str, Any]
Prior: TypeAlias = Mapping[str, Any]

_SCALE = "cpu_time_scale"
_OWN_WORK_STEPS = 12


def refit(name: str, checkout: Path) -> None:
    priors_path = checkout / "validation" / "priors" / f"{name}.toml"
    if not priors_path.is_file():
        raise InputError.at(str(priors_path), "no such priors; run this from a checkout's root")
    priors = tomllib.loads(priors_path.read_text(encoding="utf-8"))
    rows = [
        row
        for source in load_sources(checkout / "validation")
        for row in source.measurements
        if row.profile == name and row.is_fitted and row.use != "unsound"
    ]
    profile = prior_profile(priors)
    free = {cost: prior for cost, prior in priors.get("costs", {}).items() if "spread" in prior}
    if _SCALE in priors:
        free[_SCALE] = priors[_SCALE]

    own_work = {cost: prior for cost, prior in free.items() if prior.get("own_work")}
    if own_work:
        baselines = [row for row in rows if row.quantity == OWN_WORK_QUANTITY]
        (fit,) = _fit(profile, own_work, baselines, [], _OWN_WORK_STEPS, 0, checkout)
        profile = _with_factors(profile, own_work, fit)

    unknowns = {cost: prior for cost, prior in free.items() if cost not in own_work}
    rows = [row for row in rows if row.quantity != OWN_WORK_QUANTITY]
    folds = list(dict.fromkeys(row.fold for row in rows if row.fold))
    weighted = [_with_drift(row, priors.get("drift_share", 0)) for row in rows]
    full, *fold_fits = _fit(
        profile, unknowns, weighted, folds, priors["steps"], priors["statements_per_run"], checkout
    )
    residuals = {
        fold: _residuals(rows, fold, fit) for fold, fit in zip(folds, fold_fits, strict=True)
    }

    def finished(fit: _core.FittedCosts, left_out: str | None) -> Profile:
        others = [item for fold, items in residuals.items() if fold != left_out for item in items]
        uncertainty = _uncertainty(list(unknowns), fit, others)
        return {**_with_factors(profile, unknowns, fit), "uncertainty": uncertainty}

    _write_json(checkout / "models" / "machines" / f"{name}.json", finished(full, None))
    by_fold = {
        fold: _changes_only(finished(fit, fold), list(unknowns))
        for fold, fit in zip(folds, fold_fits, strict=True)
    }
    _write_json(checkout / "validation" / "folds" / f"{name}.json", by_fold)


def prior_profile(priors: Mapping[str, Any]) -> Profile:
    profile: Profile = {"format": "pgstatsim-machine", "format_version": 1, **priors["profile"]}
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


def _with_drift(row: Measurement, drift_share: float) -> Measurement:
    """Costs rise and fall with the host's state, which the noise within one sitting misses."""
    if row.figure != "loss_pct":
        return row
    drift = drift_share * row.measured * (1 - row.measured / 100)
    return replace(row, noise=math.hypot(row.noise, drift))


def _fit(
    profile: Profile,
    unknowns: Mapping[str, Prior],
    rows: Sequence[Measurement],
    folds: Sequence[str],
    steps: int,
    statements_per_run: int,
    checkout: Path,
) -> list[_core.FittedCosts]:
    context = _core.Context()
    # The base may have been fitted since the package was built.
    if base := profile.get("based_on"):
        path = checkout / "models" / "machines" / f"{base}.json"
        context.add_profile(base, path.read_text(encoding="utf-8"))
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
        steps,
        statements_per_run,
        lambda progress: print(f"{profile['name']}: {progress}", file=sys.stderr),
        context,
    )


def _with_factors(profile: Profile, names: Iterable[str], fit: _core.FittedCosts) -> Profile:
    changed = {**profile, "costs": dict(profile["costs"])}
    for name, factor in zip(names, fit.factors, strict=True):
        holder = changed if name == _SCALE else changed["costs"]
        holder[name] = {**holder[name], "value": _rounded(holder[name]["value"] * factor)}
    return changed


def _residuals(
    rows: Sequence[Measurement], fold: str, fit: _core.FittedCosts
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
        "model_error_floor": _rounded(floor),
        "model_error_slope": _rounded(slope),
    }
    # A scaled profile keeps its base's covariance.
    if costs != [_SCALE]:
        cells = [round(cell, 5) + 0.0 for cell in fit.log_covariance]
        uncertainty["costs"] = costs
        uncertainty["log_covariance"] = [
            cells[start : start + len(costs)] for start in range(0, len(cells), len(costs))
        ]
    return uncertainty


def _changes_only(profile: Profile, names: Sequence[str]) -> Profile:
    values = {name: (profile if name == _SCALE else profile["costs"])[name] for name in names}
    return {
        "values": {name: cost["value"] for name, cost in values.items()},
        "uncertainty": profile["uncertainty"],
    }


def _rounded(value: float) -> float:
    rounded = float(f"{value:.4g}")
    return int(rounded) if rounded.is_integer() else rounded


def _write_json(path: Path, content: object) -> None:
    text = json.dumps(content, indent=2)
    # A cost, or a row of a matrix, reads best on one line.
    for innermost in (r"\[[^\[\]{}]*\]", r'\{\s*"value":[^{}]*\}'):
        text = re.sub(innermost, lambda match: " ".join(match[0].split()), text)
    with whole_file(path) as stream:
        stream.write(f"{text}\n".encode())


def main(names: Sequence[str]) -> int:
    try:
        if not names:
            raise InputError("name the profiles to fit, such as lab-zen4")
        for name in names:
            refit(name, Path())
    except InputError as error:
        print(f"pgstatsim: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
