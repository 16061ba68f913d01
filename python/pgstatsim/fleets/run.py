"""From a source of servers to the answer of `fleet`."""

from __future__ import annotations

import os
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from pgstatsim.base.arguments import (
    File,
    check_paths,
    check_switches,
    check_texts,
    names_given,
    number_within,
    path_of,
    percentage,
)
from pgstatsim.display.progress import Progress
from pgstatsim.errors import InputError
from pgstatsim.fleets.judging import Judge
from pgstatsim.fleets.members import Member, read_captures
from pgstatsim.fleets.prometheus.queries import Queries, read_queries
from pgstatsim.fleets.result import Fleet
from pgstatsim.fleets.table import read_table
from pgstatsim.readers.text.file import TextFile
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.storage.inputs_used import remembering_inputs
from pgstatsim.sweeping.executors import executor_for

if TYPE_CHECKING:
    import pandas as pd

# Quick statements lose half of this without any eviction.
_DEFAULT_ALERT_PCT = 10
_DEFAULT_DAYS = 7
_MOST_DAYS = 400
_DEFAULT_TIMEOUT_S = 30
_LONGEST_TIMEOUT_S = 3600


@remembering_inputs
def fleet(
    servers: File | pd.DataFrame | None = None,
    /,
    *,
    budget_pct: float | None = None,
    prometheus: str | None = None,
    queries: File | None = None,
    days: float | None = None,
    timeout_s: float | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    **parameters: object,
) -> Fleet:
    """Rank many servers by risk, each with its diagnosis, first remedy, headroom and alert.

    `servers` is a CSV file, a DataFrame or a folder of captures. In its place, give `prometheus`
    an address to read the servers' history from. Any parameter of `predict` applies to each server
    that has no value of its own for it. docs/fleet.md explains the options. A bad row becomes a
    server with an `error`, and other bad input raises InputError.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"server": ["calm", "flooded"], "observed_deallocs_per_s": [0, 20]})
    >>> [(one.server, one.diagnosis) for one in fleet(table, rate=20_000).servers]
    [('flooded', 'eviction'), ('calm', 'not_this_module')]
    """
    check_switches(progress=progress)
    check_texts(prometheus=prometheus)
    check_paths(queries=queries)
    budget_pct = None if budget_pct is None else percentage("budget_pct", budget_pct)
    alert_pct = _DEFAULT_ALERT_PCT if budget_pct is None else budget_pct
    judge = Judge(Scenario(**parameters), budget_pct, alert_pct)
    if (servers is None) == (prometheus is None):
        raise InputError("the servers need one source; give a table, a folder, or prometheus")
    if prometheus is None and (given := names_given(days=days, timeout_s=timeout_s)):
        raise InputError(f"{given[0]} is for a history from Prometheus; give prometheus too")
    asked = read_queries(queries)
    with executor_for(threads, scheduler, executor) as (chosen, ahead):
        if prometheus is None:
            members, warnings = _read_members(servers)
        else:
            members, warnings = _ask_prometheus(prometheus, asked, days, timeout_s)
        with Progress("Judging", len(members), shown=progress) as bar:
            ranked = judge.rank(members, chosen, ahead, bar)
    return Fleet(
        budget_pct=alert_pct,
        servers=ranked,
        alert_query=asked.alert,
        server_label=asked.server_label,
        warnings=tuple(warnings),
    )


def _read_members(servers: Any) -> tuple[list[Member], list[str]]:
    if hasattr(servers, "to_csv") and hasattr(servers, "columns"):
        text = servers.to_csv(index=any(servers.index.names), lineterminator="\n")
        return read_table(TextFile("the table", iter([text])))
    name = path_of("servers", servers)
    if "://" in name:
        # It is not repeated, since it may hold a password.
        raise InputError("an address cannot be read as a table; give it as --prometheus")
    return (read_captures(name), []) if os.path.isdir(name) else read_table(name)  # noqa: PTH112


def _ask_prometheus(
    url: str, queries: Queries, days: float | None, timeout_s: float | None
) -> tuple[list[Member], list[str]]:
    from pgstatsim.fleets.prometheus.client import connect
    from pgstatsim.fleets.prometheus.source import read_history

    days = number_within("days", _DEFAULT_DAYS if days is None else days, 0.01, _MOST_DAYS)
    timeout_s = _DEFAULT_TIMEOUT_S if timeout_s is None else timeout_s
    with connect(url, number_within("timeout_s", timeout_s, 0.01, _LONGEST_TIMEOUT_S)) as client:
        return read_history(client, queries, days)
