"""Asks the core for advice, and names its parts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pgstatsim import _core
from pgstatsim.advice import doubts
from pgstatsim.advice.exported_agents import with_exported_agents
from pgstatsim.advice.fields import (
    CoreCount,
    Family,
    Finding,
    Grounds,
    Harm,
    Inference,
    Period,
    Relief,
    Remedy,
    Symptom,
    TableSize,
)
from pgstatsim.advice.instructions import with_instructions
from pgstatsim.advice.result import Advice
from pgstatsim.base.arguments import LONGEST_RUN_S, check_switches, number_within, percentage
from pgstatsim.display.progress import clock_if_slow
from pgstatsim.inputs.context import read_periods
from pgstatsim.predicting.run import from_core
from pgstatsim.scenarios.question import as_question
from pgstatsim.scenarios.scenario import Scenario, ScenarioLike, to_core
from pgstatsim.storage.inputs_used import remembering_inputs

if TYPE_CHECKING:
    from pgstatsim.readers.exports.record import Export


@remembering_inputs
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
    """Say whether pg_stat_statements hurts a server, and what to change.

    It takes the same scenario and keywords as `predict`. Given a budget for the lost capacity
    (`budget_pct`) or for the pauses (`max_pause_ms`), it also finds the smallest
    pg_stat_statements.max that meets it. With `show_queries`, each kind of statement that fills
    the table comes with the text of one example. Bad input raises InputError.

    >>> advise(shapes=300, rate=1000).diagnosis
    'not_this_module'
    """
    check_switches(show_queries=show_queries, progress=progress)
    if budget_pct is not None:
        budget_pct = percentage("budget_pct", budget_pct)
    if max_pause_ms is not None:
        max_pause_ms = number_within("max_pause_ms", max_pause_ms, 0, 1000 * LONGEST_RUN_S)
    scenario = as_question(scenario, parameters)
    with clock_if_slow("Trying remedies", shown=progress):
        totals, interval = read_periods(scenario, keeps_texts=show_queries)
        scenario, agent_warnings = with_exported_agents(scenario, totals)
        contexts = totals.to_core(), interval.to_core() if interval else None
        core = _core.advise(to_core(scenario), budget_pct, max_pause_ms, *contexts)
    files = interval if interval and core.periods[1].is_judged else totals
    census, keys = core.census, core.tracked_keys
    export = files.exports.get(str(scenario.get("workload")))
    is_known = core.grounds.knows_evictions and not (census and census.is_partial)
    schema = files.schemas.get(str(scenario.get("settings")))
    fetch = doubts.fetch(core, schema)
    confidence, confidence_reason = doubts.confidence(core, fetch)
    return Advice(
        diagnosis=core.diagnosis,
        findings=tuple(
            Finding(
                cause=f.cause, time_pct=f.time_pct, pause_ms=f.pause_ms, is_notable=f.is_notable
            )
            for f in core.findings
        ),
        remedies=tuple(_remedy(one, core.grounds.version, schema) for one in core.remedies),
        prediction=from_core(scenario, core.present, files.warnings),
        now=TableSize(max=core.max, **_effect(core.now)),
        inference=_inference(census) if census and census.is_read else None,
        families=tuple(family_of(one, export) for one in census.families) if census else (),
        max_without_evictions=round(keys) if keys is not None and is_known else None,
        budget_pct=budget_pct,
        max_pause_ms=max_pause_ms,
        smallest_max=_table_size(core.smallest_max) if core.smallest_max else None,
        rate_tps=core.rate_tps,
        knee=_core_count(core.knee) if core.knee else None,
        by_max=tuple(map(_table_size, core.by_max)),
        by_cores=tuple(map(_core_count, core.by_cores)),
        warnings=(*files.warnings, *agent_warnings, *core.warnings),
        harms=tuple(Harm(**harm_fields(one)) for one in core.harms),
        confidence=confidence,
        confidence_reason=confidence_reason,
        fetch=fetch,
        symptoms=tuple(map(_symptom, core.symptoms)),
        suspects=doubts.suspects(core),
        periods=tuple(map(_period, core.periods)),
        periods_disagree=core.periods_disagree,
        grounds=Grounds(
            knows_load=core.grounds.knows_load,
            knows_evictions=core.grounds.knows_evictions,
            lacks_texts=core.grounds.lacks_texts,
            counts_statements=core.grounds.sends_single_statements,
        ),
    )


def _effect(prediction: _core.Prediction) -> dict[str, Any]:
    figures, pause = prediction.figures, _core.longest_pause(prediction)
    names = ("capacity_loss_pct", "miss_ratio", "deallocs_per_s")
    return {
        **{name: figures.get(name, 0.0) for name in names},
        "longest_pause_ms": pause.ms,
        "longest_pause_every_s": pause.every_s,
    }


def harm_fields(harm: _core.Harm) -> dict[str, Any]:
    return {name: getattr(harm, name) for name in ("name", "cause", "value", "unit", "every_s")}


def _symptom(symptom: _core.Symptom) -> Symptom:
    return Symptom(
        parameter=symptom.parameter,
        observed=symptom.observed,
        explained=symptom.explained,
        verdict=symptom.verdict,
        assumes_evictions=symptom.assumes_evictions,
    )


def _period(period: _core.Period) -> Period:
    return Period(
        name=period.name,
        seconds=period.seconds,
        statements_per_s=period.statements_per_s,
        deallocs=round(period.deallocs),
        new_entries=round(period.new_entries),
        is_judged=period.is_judged,
    )


def _remedy(remedy: _core.Remedy, version: int, schema: str | None) -> Remedy:
    bare = Remedy(
        action=remedy.action,
        requires=remedy.requires,
        changes=dict(Scenario(**dict(remedy.changes))),
        drawback=remedy.drawback or None,
        capacity_gain_pct=remedy.capacity_gain_pct,
        reliefs=tuple(Relief(**harm_fields(one.harm), after=one.after) for one in remedy.reliefs),
        unknown=remedy.unknown or None,
        **_effect(remedy.prediction),
    )
    return with_instructions(bare, remedy.prediction, version, schema)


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


def family_of(share: _core.FamilyShare, export: Export | None) -> Family:
    facts = share.facts
    return Family(
        name=facts.name,
        title=facts.title,
        entries=round(share.entries),
        text_bytes=None if export and export.text_bytes is None else round(share.text_bytes),
        miss_pct=100 * share.miss_share,
        is_endless=share.is_endless,
        recurring_queries=round(share.recurring_queries),
        setting="track_utility = off" if facts.has_utilities else None,
        rewrite=facts.rewrite or None,
        merged_from_version=share.merged_from_version,
        example=_example(facts.name, export) if export else None,
    )


def _example(family: str, export: Export) -> str | None:
    code = [known.name for known in _core.FAMILIES].index(family)
    row = export.statements.families.find(code, 0, len(export.text_starts))
    return export.text_starts[row] or None if row >= 0 else None
