"""The fields of the answer of `fleet`. docs/fleet.md explains each."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim.scenarios.scenario import Scenario

#: So many of the worst servers get their cost over time.
SERVERS_WITH_HISTORY = 6


@dataclass(frozen=True, kw_only=True)
class Hour:
    time: str
    #: The same in seconds, for a plot.
    time_s: float
    capacity_loss_pct: float


@dataclass(frozen=True, kw_only=True)
class Server:
    """It has either an error, or a diagnosis and figures."""

    server: str
    diagnosis: str | None = None
    #: The worst harm, as a sentence.
    harm: str | None = None
    first_remedy: str | None = None
    capacity_loss_pct: float | None = None
    capacity_loss_pct_low: float | None = None
    capacity_loss_pct_high: float | None = None
    load_factor_limit: float | None = None
    #: False if its statements are only taken for selects by key, so that the limit is too high.
    knows_work: bool = False
    keeps_up: bool | None = None
    deallocs_per_s: float | None = None
    alert_deallocs_per_s: float | None = None
    risk: float | None = None
    is_simulated: bool = False
    #: The start of its worst hour.
    time: str | None = None
    #: What `advise` takes for more on this server.
    scenario: Scenario | None = None
    history: tuple[Hour, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class FleetFields:
    #: The loss of capacity from which an alert fires.
    budget_pct: float
    servers: tuple[Server, ...]
    #: The query for a server's deallocs a second, in which $server stands for its label.
    alert_query: str
    server_label: str
    warnings: tuple[str, ...]
