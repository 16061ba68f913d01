"""What a worker does for one server, in this process or another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pgstatsim import _core
from pgstatsim.advice.doubts import fetch
from pgstatsim.advice.exported_agents import with_exported_agents
from pgstatsim.advice.fields import Harm
from pgstatsim.advice.harm_words import is_of_the_module, sentence
from pgstatsim.advice.run import family_of, harm_fields
from pgstatsim.errors import InputError
from pgstatsim.fleets.fields import Hour, Server
from pgstatsim.inputs.files import Files
from pgstatsim.scenarios.scenario import Scenario, to_core

# Below this, a single dealloc would be over any threshold.
_IDLE_TPS = 1
_UNKNOWN_WORK = (
    "the statements are taken to be as quick as a select by key, so the server may run out far "
    "sooner, and the module may cost it less; give observed_cpu_pct"
)


@dataclass(frozen=True)
class Case:
    """A server in one hour, or at no particular time."""

    scenario: Scenario
    totals: Files
    interval: Files | None
    time: str | None = None
    time_s: float = 0


@dataclass(frozen=True)
class Job:
    server: str
    cases: Sequence[Case]
    budget_pct: float | None
    alert_pct: float


@dataclass(frozen=True)
class Outcome:
    server: Server
    #: Why some of its hours have no answer.
    failures: tuple[str, ...] = ()


def judge(job: Job) -> Outcome:
    """A server with a history is judged at its worst hour."""
    glances, failures = ([], ()) if job.cases[0].time is None else _glances(job)
    if failures and not glances:
        return Outcome(Server(server=job.server, error=failures[0]))
    worst = max(reversed(glances), key=lambda pair: pair[1].risk)[0] if glances else job.cases[0]
    try:
        server = _screened(worst, job)
    except InputError as error:
        return Outcome(Server(server=job.server, time=worst.time, error=str(error)))
    # The peak of the load need not be the hour of the worst harm.
    limits = [glance.load_factor_limit for case, glance in glances if case is not worst]
    limit = min(filter(None, (server.load_factor_limit, *limits)), default=None)
    return Outcome(replace(server, history=_hours(glances), load_factor_limit=limit), failures)


def trace(job: Job) -> tuple[Hour, ...]:
    return _hours(_glances(job)[0])


def _hours(glances: Sequence[tuple[Case, _core.Glance]]) -> tuple[Hour, ...]:
    return tuple(
        Hour(time=str(case.time), time_s=case.time_s, capacity_loss_pct=glance.capacity_loss_pct)
        for case, glance in glances
    )


def _glances(job: Job) -> tuple[list[tuple[Case, _core.Glance]], tuple[str, ...]]:
    glances, failures = [], []
    # A context remembers what it has inferred from its files.
    contexts: dict[int, _core.Context] = {}
    for case in job.cases:
        files = case.interval or case.totals
        try:
            if id(files) not in contexts:
                contexts[id(files)] = files.to_core()
            scenario = to_core(with_exported_agents(case.scenario, case.totals)[0])
            glances.append((case, _core.glance(scenario, job.budget_pct, contexts[id(files)])))
        except InputError as error:
            failures.append(f"at {case.time}, {error}")
    return glances, tuple(failures)


def _screened(case: Case, job: Job) -> Server:
    scenario, agent_warnings = with_exported_agents(case.scenario, case.totals)
    contexts = case.totals.to_core(), case.interval.to_core() if case.interval else None
    screening = _core.screen(to_core(scenario), job.budget_pct, job.alert_pct, *contexts)
    advice = screening.advice
    figures = advice.now.figures
    is_idle = figures["tps"] < _IDLE_TPS
    return Server(
        server=job.server,
        diagnosis=advice.diagnosis,
        harm=_worst_harm(advice),
        knows_work=screening.knows_work,
        first_remedy=_first_step(advice),
        capacity_loss_pct=figures["capacity_loss_pct"],
        capacity_loss_pct_low=figures["capacity_loss_pct_low"],
        capacity_loss_pct_high=figures["capacity_loss_pct_high"],
        load_factor_limit=figures.get("load_factor_limit"),
        keeps_up=figures["tps"] >= figures["load_tps"] if "load_tps" in figures else None,
        deallocs_per_s=figures.get("deallocs_per_s", 0) if advice.grounds.knows_evictions else None,
        alert_deallocs_per_s=None if is_idle else screening.alert_deallocs_per_s,
        risk=screening.risk,
        is_simulated=screening.is_simulated,
        time=case.time,
        scenario=case.scenario,
        warnings=(
            *case.totals.warnings,
            *agent_warnings,
            *advice.warnings,
            *[_UNKNOWN_WORK] * (not screening.knows_work),
        ),
    )


def _worst_harm(advice: _core.Advice) -> str | None:
    families = [family_of(one, None) for one in advice.census.families] if advice.census else []
    return sentence(Harm(**harm_fields(advice.harms[0])), families) if advice.harms else None


def _first_step(advice: _core.Advice) -> str | None:
    if advice.remedies:
        return advice.remedies[0].action
    if to_fetch := fetch(advice, None):
        # In a table, a flag is a column.
        action = re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", "_"), to_fetch.action)
        return action[0].lower() + action[1:].removesuffix(".")
    if not advice.harms:
        return None
    last_resort = "track = none" if is_of_the_module(advice.diagnosis) else "turning it off"
    return f"no setting is predicted to help, short of {last_resort}"
