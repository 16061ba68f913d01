"""Predicts the measurements, each with the costs of the fold that left it out."""

from __future__ import annotations

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pgstatsim import _core
from pgstatsim.display.progress import Progress
from pgstatsim.validation.measurements import DATA_FOLDER, MeasuredRow, Source, files_of

NORMAL_QUANTILE_95 = 1.6449
_RIVALS = {
    "constant": _core.predict_by_constant_cost,
    "scalability_law": _core.predict_by_scalability_law,
}


@dataclass(frozen=True, kw_only=True)
class Case:
    """One measured number beside its prediction."""

    source: str
    label: str
    quantity: str
    measured: float
    predicted: float
    #: "fitted", "cross-validated" or "unfitted".
    role: str
    #: The rows that were left out of the fit together with this one.
    fold: str | None
    is_scored: bool
    #: Of `predicted`: in the quantity's unit, or in percent of `measured`.
    error: float
    error_is_relative: bool
    #: For a loss or a throughput: both as a loss, and the 90% interval of the true one.
    measured_loss_pct: float | None = None
    predicted_loss_pct: float | None = None
    predicted_loss_pct_low: float | None = None
    predicted_loss_pct_high: float | None = None
    #: Whether the interval holds the measurement, once that has its own noise added.
    is_in_interval: bool | None = None
    #: What naive predictors say: no_overhead, constant and scalability_law.
    rivals: dict[str, float] = field(default_factory=dict)


def predict_cases(sources: Sequence[Source], *, progress: bool) -> list[Case]:
    by_costs: dict[tuple[str | None, str | None], list[MeasuredRow]] = defaultdict(list)
    for source in sources:
        for row in source.measurements:
            by_costs[(row.profile, row.fold) if row.fold else (None, None)].append(row)
    expectations: dict[MeasuredRow, _core.Expectation] = {}
    with Progress("Simulating", sum(map(len, by_costs.values())), shown=progress) as bar:
        for (profile, fold), rows in by_costs.items():
            context = _with_fold(files_of(rows).to_core(), profile, fold)
            found = _core.expect_all([row.to_core() for row in rows], context)
            expectations.update(zip(rows, found, strict=True))
            bar.show(len(expectations))

    cases = []
    for source in sources:
        rivals = _rivals(source, expectations)
        for row in source.measurements:
            case = case_of(row, expectations[row].value, expectations[row].prediction)
            cases.append(replace(case, rivals=rivals.get(row, {})))
    return cases


def error_of(predicted: float, measured: float, *, is_relative: bool) -> float:
    return 100 * (predicted / measured - 1) if is_relative else predicted - measured


def _with_fold(context: _core.Context, name: str | None, fold: str | None) -> _core.Context:
    if name is None:
        return context
    profile = json.loads(_core.shipped_machine_files()[name])
    changes = json.loads((DATA_FOLDER / "folds" / f"{name}.json").read_bytes())[fold]
    for cost, value in changes.pop("values").items():
        (profile if cost in profile else profile["costs"])[cost]["value"] = value
    context.add_profile(name, json.dumps(profile | changes))
    return context


def case_of(row: MeasuredRow, predicted: float, prediction: _core.Prediction) -> Case:
    case = Case(
        source=row.source,
        label=row.label,
        quantity=row.quantity,
        measured=row.measured,
        predicted=predicted,
        role="unfitted" if not row.is_fitted else "cross-validated" if row.fold else "fitted",
        fold=row.fold if row.is_fitted else None,
        is_scored=row.use == "scored",
        error=error_of(predicted, row.measured, is_relative=row.is_relative),
        error_is_relative=row.is_relative,
    )
    if row.figure not in ("loss_pct", "tps"):
        return case
    figures = prediction.figures
    measured_loss, noise = row.measured, row.noise
    if row.figure == "tps":
        measured_loss = 100 * (1 - row.measured / figures["baseline_tps"])
        noise = row.noise * (100 - measured_loss)
    miss = measured_loss - figures["loss_pct"]
    reach = figures["loss_pct_high" if miss > 0 else "loss_pct_low"] - figures["loss_pct"]
    return replace(
        case,
        measured_loss_pct=measured_loss,
        predicted_loss_pct=figures["loss_pct"],
        predicted_loss_pct_low=figures["loss_pct_low"],
        predicted_loss_pct_high=figures["loss_pct_high"],
        is_in_interval=abs(miss) <= math.hypot(reach, NORMAL_QUANTILE_95 * noise),
    )


def _rivals(
    source: Source, expectations: dict[MeasuredRow, _core.Expectation]
) -> dict[MeasuredRow, dict[str, float]]:
    """Each rival is fitted to the same workload's other folds, where the source has several."""
    by_variant: dict[str, list[MeasuredRow]] = defaultdict(list)
    for row in source.measurements:
        if row.figure in ("loss_pct", "tps") and row.use != "unsound":
            by_variant[row.variant].append(row)
    answers: dict[MeasuredRow, dict[str, float]] = defaultdict(dict)
    for rows in by_variant.values():
        folds = list(dict.fromkeys(row.fold for row in rows))
        figures = [expectations[row].prediction.figures for row in rows]
        baselines = [figure["baseline_tps"] for figure in figures]
        rival_rows = [
            _core.RivalRow(
                baseline,
                row.measured if row.figure == "tps" else baseline * (1 - row.measured / 100),
                min(figure["cores"], figure["clients"]),
                folds.index(row.fold) if len(folds) > 1 else -1,
            )
            for row, baseline, figure in zip(rows, baselines, figures, strict=True)
        ]
        predictions = {"no_overhead": baselines}
        predictions.update((name, _RIVALS[name](rival_rows)) for name in source.rivals)
        for name, all_tps in predictions.items():
            for row, baseline, tps in zip(rows, baselines, all_tps, strict=True):
                answers[row][name] = tps if row.figure == "tps" else 100 * (1 - tps / baseline)
    return answers
