"""Hands the servers of a fleet to the workers, and ranks what comes back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from pgstatsim.base.credentials import without_credentials
from pgstatsim.display.progress import Progress
from pgstatsim.errors import InputError
from pgstatsim.fleets import work
from pgstatsim.fleets.fields import SERVERS_WITH_HISTORY, Server
from pgstatsim.fleets.members import Member
from pgstatsim.inputs.context import read_periods
from pgstatsim.inputs.files import Files
from pgstatsim.scenarios.scenario import Scenario, named_things
from pgstatsim.scenarios.toml_file import with_files_moved
from pgstatsim.sweeping.executors import answers_in_order

_Answer = TypeVar("_Answer")

_KEPT_FILES = 4
_RANKS = {"unknown": 1, "not_this_module": 2, None: 3}


class Judge:
    """`shared` fills in what a server leaves open."""

    def __init__(self, shared: Scenario, budget_pct: float | None, alert_pct: float) -> None:
        self._shared = shared
        self._budgets = budget_pct, alert_pct
        self._read = lru_cache(_KEPT_FILES)(_read)

    def rank(
        self, members: Sequence[Member], executor: Executor, ahead: int, bar: Progress
    ) -> tuple[Server, ...]:
        """The worst comes first, and those with an error come last."""
        jobs = (
            self._job(member, member.history.suspects() if member.history else ())
            for member in members
        )
        judged = []
        for member, outcome in zip(
            members, _mapped(work.judge, jobs, executor, ahead), strict=True
        ):
            judged.append((member, _completed(member, outcome)))
            bar.show(len(judged))
        judged.sort(key=lambda pair: (_RANKS.get(pair[1].diagnosis, 0), -(pair[1].risk or 0)))
        shown = [self._with_history(*pair) for pair in judged[:SERVERS_WITH_HISTORY]]
        traces = _mapped(work.trace, shown, executor, ahead)
        servers = [server for _, server in judged]
        for at, hours in enumerate(traces):
            if not isinstance(hours, str):
                merged = sorted({*hours, *servers[at].history}, key=lambda hour: hour.time_s)
                servers[at] = replace(servers[at], history=tuple(merged))
        return (
            *servers[:SERVERS_WITH_HISTORY],
            *(replace(server, history=()) for server in servers[SERVERS_WITH_HISTORY:]),
        )

    def _with_history(self, member: Member, server: Server) -> work.Job | str:
        if server.error or not member.history:
            return ""
        hours = sorted(set(member.history.plotted()) - set(member.history.suspects()))
        return self._job(member, hours) if hours else ""

    def _job(self, member: Member, hours: Iterable[int]) -> work.Job | str:
        """Or else its error."""
        if member.error:
            return member.error
        try:
            cases = [self._case(member, hour) for hour in hours] or [self._case(member, None)]
        except InputError as error:
            return f"{member.place}{error}"
        return work.Job(member.name, cases, *self._budgets)

    def _case(self, member: Member, hour: int | None) -> work.Case:
        history = member.history
        own = history.parameters(hour) if history and hour is not None else {}
        own = with_files_moved(Scenario(**member.parameters, **own), member.folder, None)
        scenario = self._shared.replace(**own)
        of_files = (*dict(named_things(scenario)), "anchor", "snapshot_interval_s", "preload")
        case = work.Case(
            scenario, *self._read(Scenario(**{name: scenario.get(name) for name in of_files}))
        )
        if history and hour is not None:
            return replace(case, time=history.time(hour), time_s=float(history.starts_s[hour]))
        return case


def _read(named: Scenario) -> tuple[Files, Files | None]:
    return read_periods(named, keeps_texts=False)


def _mapped(
    function: Callable[[work.Job], _Answer],
    jobs: Iterable[work.Job | str],
    executor: Executor,
    ahead: int,
) -> Iterator[_Answer | str]:
    """In order. A text in place of a job comes back as it is."""

    def submit(job: work.Job | str) -> Future[Any]:
        if not isinstance(job, str):
            return executor.submit(function, job)
        text: Future[str] = Future()
        text.set_result(job)
        return text

    return (answer for _, answer in answers_in_order(jobs, submit, ahead))


def _completed(member: Member, outcome: work.Outcome | str) -> Server:
    name = without_credentials(member.name)
    if isinstance(outcome, str):
        return Server(server=name, error=without_credentials(outcome))
    server = replace(outcome.server, server=name)
    if server.error:
        return replace(server, error=f"{member.place}{server.error}")
    warnings = list(member.warnings)
    if outcome.failures:
        warnings.append(
            f"{len(outcome.failures):,} of its hours have no answer: {outcome.failures[0]}"
        )
    lost = member.lost_rows or next(iter(outcome.failures), None)
    if lost and server.diagnosis == "not_this_module":
        # The hour that is missing may be the worst.
        server = replace(server, diagnosis="unknown", first_remedy=f"correct its figures ({lost})")
    return replace(server, warnings=(*warnings, *server.warnings))
