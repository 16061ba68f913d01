"""From a scenario or a user's files to a load."""

from __future__ import annotations

from dataclasses import replace

from pgstatsim import _core
from pgstatsim.base.arguments import File
from pgstatsim.errors import InputError
from pgstatsim.live.load import Load, Script
from pgstatsim.live.measurable import BUILT_IN_SCRIPTS
from pgstatsim.live.synthetic_scripts import distinct_script, synthetic_load
from pgstatsim.readers.runs.scripts import MODELLED_SCRIPTS
from pgstatsim.readers.text.file import read_text
from pgstatsim.scenarios.scenario import Scenario, value_or_default

_RECURRING_SET = ("shapes", "zipf", "own_statements")
_STYLE = (
    "text_bytes",
    "no_constants",
    "nested_statements",
    "columns",
    "joins",
    "list_length",
    "aggregated_rows",
    "pipeline",
)
#: All that shapes a synthetic workload.
SYNTHETIC_PARAMETERS = (*_RECURRING_SET, "distinct_ratio", "distinct_pool", *_STYLE)
_MOST_SCRIPT_BYTES = 64 << 20


def choose_load(scenario: Scenario, script: File | None, init: File | None) -> Load:
    if script is not None:
        _refuse(scenario, ("workload", *SYNTHETIC_PARAMETERS), "script")
        load = _users_script(scenario, script)
    elif "workload" in scenario:
        _refuse(scenario, (*_RECURRING_SET, *_STYLE), f"pgbench's {scenario['workload']}")
        load = _built_in(scenario)
    else:
        _refuse(scenario, ("scale",), "a synthetic workload, whose table is small")
        load = synthetic_load(scenario, int(scenario["clients"]))
    if init is None:
        return load
    return replace(load, setup_sql=load.setup_sql + read_text(init, _MOST_SCRIPT_BYTES))


def _refuse(scenario: Scenario, names: tuple[str, ...], chosen: str) -> None:
    for name in names:
        if name in scenario:
            raise InputError(f"{name} cannot be measured with {chosen}; leave one out")


def _users_script(scenario: Scenario, path: File) -> Load:
    text = read_text(path, _MOST_SCRIPT_BYTES)
    needs_tables = "scale" in scenario or "pgbench_" in text.lower()
    return Load(
        scenario=None,
        protocol=str(value_or_default(scenario, "protocol")),
        scripts=(Script("script", text),),
        scale=int(scenario.get("scale", 1)) if needs_tables else None,
    )


def _built_in(scenario: Scenario) -> Load:
    name = str(scenario["workload"])
    if name not in BUILT_IN_SCRIPTS:
        nearest = _core.nearest_name(name, list(BUILT_IN_SCRIPTS))
        raise InputError(
            f"workload {name!r} is not built into pgbench; did you mean {nearest}, or --script?"
        )
    scale = int(scenario.get("scale", 1))
    load = Load(
        scenario=scenario.replace(scale=scale) if name in MODELLED_SCRIPTS else None,
        protocol=str(value_or_default(scenario, "protocol")),
        scripts=(Script(name, None),),
        scale=scale,
    )
    ratio = float(scenario.get("distinct_ratio", 0))
    if not ratio:
        return load
    if (name, load.protocol) != ("select-only", "simple"):
        raise InputError("among built-ins, distinct_ratio needs select-only and protocol simple")
    distinct, setup_sql = distinct_script(scenario)
    scripts = (load.scripts[0].with_share(1 - ratio), distinct.with_share(ratio))
    return replace(load, scripts=scripts, setup_sql=setup_sql)
