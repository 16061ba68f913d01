"""The fields of the answer of `fleet`. docs/fleet.md explains each."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim.scenarios.scenario import Scenario

#: So many of the worst servers get their cost over time.
SERVERS_WITH_HISTORY = 6


@dataclass(frozen=True, kw_only=True)
class Hour:
    """What the module costs a server in one hour of its history."""

    time: str
    #: This is the same time in seconds, for plotting.
    time_s: float
    capacity_loss_pct: float


@dataclass(frozen=True, kw_only=True)
class Server:
    """One server of a fleet. It has either an error, or a diagnosis and figures."""

    server: str
    diagnosis: str | None = None
    #: This sentence describes the worst harm.
    harm: str | None = None
    first_remedy: str | None = None
    capacity_loss_pct: float | None = None
    capacity_loss_pct_low: float | None = None
    capacity_loss_pct_high: float | None = None
    load_factor_limit: float | None = None
    #: If false, its statements are assumed to be selects by key, so `load_factor_limit` may be
    #: far too high.
    knows_work: bool = False
    keeps_up: bool | None = None
    deallocs_per_s: float | None = None
    alert_deallocs_per_s: float | None = None
    risk: float | None = None
    is_simulated: bool = False
    #: Its worst hour starts at this time.
    time: str | None = None
    #: Give this to `advise` for the full advice on this server.
    scenario: Scenario | None = None
    history: tuple[Hour, ...] = ()
    warnings: tuple[str, ...] = ()
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class FleetFields:
    #: An alert fires once the module takes this share of the capacity.
    budget_pct: float
    servers: tuple[Server, ...]
    #: This PromQL query gives a server's deallocs a second. In it, $server stands for its label.
    alert_query: str
    server_label: str
    warnings: tuple[str, ...]
