"""Asks the core for advice, and names its parts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pgstatsim import _core
from pgstatsim.advice.fields import CoreCount, Family, Finding, Inference, Remedy, TableSize
from pgstatsim.advice.result import Advice
from pgstatsim.base.arguments import LONGEST_RUN_S, number_within, percentage
from pgstatsim.display.progress import clock_if_slow
from pgstatsim.inputs.context import read_files
from pgstatsim.predicting.run import from_core
from pgstatsim.scenarios.scenario import Scenario, ScenarioLike, as_scenario, to_core

if TYPE_CHECKING:
    from pgstatsim.readers.exports.export import Export


def advise(
    scenario: ScenarioLike = None,
    /,
    *,
    budget_pct: float | None = None,
    max_pause_ms: float | None = None,
    show_queries: bool = False,
    progress: bool = True,
    **parameters: object,
) -> Advice:
    """Say whether the module hurts a server, and what to change. It takes what `predict` takes.

    With a budget for the loss or the pauses, it also finds the smallest max that meets it.
    `show_queries` adds a query text to each family. Bad input raises InputError.

    >>> advise(shapes=300, rate=1000).diagnosis
    'not_this_module'
    """
    if budget_pct is not None:
        budget_pct = percentage("budget_pct", budget_pct)
    if max_pause_ms is not None:
        max_pause_ms = number_within("max_pause_ms", max_pause_ms, 0, 1000 * LONGEST_RUN_S)
    scenario = as_scenario(scenario, parameters)
    with clock_if_slow("Trying remedies", shown=progress):
        files = read_files([scenario], keeps_texts=show_queries)
        core = _core.advise(to_core(scenario), budget_pct, max_pause_ms, files.to_core())
    census, keys = core.census, core.tracked_keys
    export = files.exports.get(str(scenario.get("workload")))
    is_known = census is None or not (census.is_partial or census.evictions_are_unknown)
    return Advice(
        diagnosis=core.diagnosis,
        findings=tuple(
            Finding(
                cause=f.cause, time_pct=f.time_pct, pause_ms=f.pause_ms, is_notable=f.is_notable
            )
            for f in core.findings
        ),
        remedies=tuple(map(_remedy, core.remedies)),
        prediction=from_core(scenario, core.now, files.warnings),
        now=TableSize(max=core.max, **_effect(core.now)),
        inference=_inference(census) if census else None,
        families=tuple(_family(one, export) for one in census.families)
        if census and export
        else (),
        max_without_evictions=round(keys) if keys is not None and is_known else None,
        budget_pct=budget_pct,
        max_pause_ms=max_pause_ms,
        smallest_max=_table_size(core.smallest_max) if core.smallest_max else None,
        rate_tps=core.rate_tps,
        knee=_core_count(core.knee) if core.knee else None,
        by_max=tuple(map(_table_size, core.by_max)),
        by_cores=tuple(map(_core_count, core.by_cores)),
        warnings=(*files.warnings, *core.warnings),
    )


def _effect(prediction: _core.Prediction) -> dict[str, float]:
    figures = prediction.figures
    names = ("capacity_loss_pct", "miss_ratio", "deallocs_per_s")
    return {
        **{name: figures.get(name, 0.0) for name in names},
        "longest_pause_ms": _core.longest_pause_ms(prediction),
    }


def _remedy(remedy: _core.Remedy) -> Remedy:
    return Remedy(
        action=remedy.action,
        requires=remedy.requires,
        changes=dict(Scenario(**dict(remedy.changes))),
        drawback=remedy.drawback or None,
        capacity_gain_pct=remedy.capacity_gain_pct,
        **_effect(remedy.prediction),
    )


def _table_size(size: _core.TableSize) -> TableSize:
    return TableSize(max=size.max, **_effect(size.prediction))


def _core_count(point: _core.CoreCount) -> CoreCount:
    return CoreCount(cores=point.cores, baseline_tps=point.baseline_tps, tps=point.tps)


def _inference(census: _core.Census) -> Inference:
    return Inference(
        entries=round(census.entries),
        calls=round(census.seen_calls),
        statements=round(census.all_calls),
        endless_pct=100 * census.endless_share,
        endless_pct_low=100 * census.endless_share_low,
        endless_pct_high=100 * census.endless_share_high,
        is_partial=census.is_partial,
    )


def _family(share: _core.FamilyShare, export: Export) -> Family:
    facts = share.facts
    code = [known.name for known in _core.FAMILIES].index(facts.name)
    row = export.statements.families.find(code, 0, len(export.text_starts))
    return Family(
        name=facts.name,
        title=facts.title,
        entries=round(share.entries),
        text_bytes=None if export.text_bytes is None else round(share.text_bytes),
        miss_pct=100 * share.miss_share,
        is_endless=share.is_endless,
        recurring_queries=round(share.recurring_queries),
        setting="track_utility = off" if facts.has_utilities else None,
        rewrite=facts.rewrite or None,
        merged_from_version=share.merged_from_version,
        example=export.text_starts[row] or None if row >= 0 else None,
    )
