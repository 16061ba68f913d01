"""How an experiment was made, for those who read of it in a mail."""

from __future__ import annotations

import platform
from collections.abc import Mapping, Sequence

import psutil

from pgstatsim.base.server_settings import shown_setting
from pgstatsim.comparison.fields import Setup
from pgstatsim.display.numbers import count
from pgstatsim.live.arms import Arm
from pgstatsim.live.choose_load import SYNTHETIC_PARAMETERS
from pgstatsim.live.host import processor_name, usable_cpus
from pgstatsim.live.load import Load
from pgstatsim.scenarios.scenario import Scenario, as_words


def setup_of(
    arms: Sequence[Arm], settings: Sequence[Mapping[str, str]], scenario: Scenario, load: Load
) -> Setup:
    """`settings` are those that each arm's server was started with."""
    releases = {arm.name: f"PostgreSQL {arm.installation.release}" for arm in arms}
    versions = "; ".join(f"for {name}, {release}" for name, release in releases.items())
    if len({arm.installation for arm in arms}) == 1:
        versions = releases[arms[0].name]
    cpus = usable_cpus()
    system = f"{platform.system()} {platform.release()}"
    return Setup(
        versions=f"{versions}, with the pgbench of the same build, on {system}",
        hardware=f"{processor_name()}, with {count(len(cpus), 'vCPU')} on "
        f"{count(len({cpu.core for cpu in cpus}), 'core')} and "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB of memory; the servers and pgbench "
        f"shared {count(int(scenario['cores']), 'vCPU')}",
        settings=_settings(arms, settings),
        workload=_workload(scenario, load),
    )


def _settings(arms: Sequence[Arm], settings: Sequence[Mapping[str, str]]) -> str:
    shared = {
        name: value
        for name, value in settings[0].items()
        if all(one.get(name) == value for one in settings)
    }
    parts = [f"for all, {_listed(shared)}"]
    for arm, own in zip(arms, settings, strict=True):
        if differing := {name: value for name, value in own.items() if name not in shared}:
            parts.append(f"for {arm.name}, {_listed(differing)}")
    return f"{'; '.join(parts)}; all others are at their defaults"


def _listed(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = '{shown_setting(name, value)}'" for name, value in settings.items())


def _workload(scenario: Scenario, load: Load) -> str:
    if "workload" in scenario:
        script = f"pgbench's {scenario['workload']}"
    else:
        script = (
            "synthetic selects by key"
            if load.scenario is not None
            else "a pgbench script of my own"
        )
    details = [
        f"{name} = {as_words(scenario[name])}" for name in SYNTHETIC_PARAMETERS if name in scenario
    ]
    scale = [f"scale {load.scale}"] if load.scale else []
    clients = count(int(scenario["clients"]), "client")
    return ", ".join([script, *details, *scale, f"{load.protocol} protocol", clients])
