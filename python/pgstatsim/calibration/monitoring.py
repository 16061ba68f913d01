"""The part of a calibration that fits the costs of the other instrumentation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pgstatsim import _core
from pgstatsim.base.server_settings import MODELLED_LIBRARIES
from pgstatsim.calibration.design import Settings
from pgstatsim.calibration.priors import BASE_MACHINE
from pgstatsim.live.installation import Installation
from pgstatsim.measuring.losses import LossTrial
from pgstatsim.scenarios.scenario import Scenario
from pgstatsim.validation.fitting import Fit, fit_profile, rounded
from pgstatsim.validation.measurements import OWN_WORK_QUANTITY, MeasuredRow

#: Of a calibration's time, if that is enough for a trial.
SHARE_OF_SECONDS = 0.36

_LEAST_SECONDS_OF_A_TRIAL = 20

_EXPLAIN_NONE = {"auto_explain": True, "auto_explain.log_min_duration": 60_000}
_EXPLAIN_ALL = {"auto_explain": True, "auto_explain.log_min_duration": 0}
_ANALYZE = {**_EXPLAIN_NONE, "auto_explain.log_analyze": True}
_ROWS = {**_ANALYZE, "auto_explain.log_timing": False}
_BUFFERS = {**_ROWS, "auto_explain.log_buffers": True}
_DURATIONS = {"log_min_duration_statement": 0}
_COLLECTED = {**_DURATIONS, "logging_collector": True}
_CSV = {**_COLLECTED, "log_destination": "csvlog"}
_KCACHE = {"preload": True, "pg_stat_kcache": True}
_ALL_KCACHE = {**_KCACHE, "pg_stat_kcache.track": "all"}
_QUALSTATS = {"pg_qualstats": True, "pg_qualstats.sample_rate": 1}
_SAMPLER = {"pg_wait_sampling": True, "pg_wait_sampling.profile_period": 1, "max_connections": 2000}

#: Workloads and their variants, the most telling first.
_TRIALS: list[tuple[Settings, list[Settings]]] = [
    ({}, [_DURATIONS, _COLLECTED, _EXPLAIN_ALL, _EXPLAIN_NONE, _KCACHE, _QUALSTATS]),
    ({"aggregated_rows": 1000}, [_ANALYZE, _ROWS, _BUFFERS]),
    ({"protocol": "simple"}, [_DURATIONS, _COLLECTED, _EXPLAIN_ALL, _EXPLAIN_NONE, _KCACHE]),
    ({"text_bytes": 2000}, [_DURATIONS, _CSV, _SAMPLER]),
    ({"joins": 4}, [_EXPLAIN_ALL, _ANALYZE, _QUALSTATS]),
    ({"nested_statements": 30}, [_EXPLAIN_NONE, _ALL_KCACHE]),
]

#: The costs that runs with each library fit, and those of the log under the empty name.
_COSTS = {
    "": (
        "log_message_ns",
        "log_ns_per_byte",
        "log_fields_ns_per_byte",
        "pipe_read_ns",
        "cold_code_slowdown",
    ),
    "auto_explain": (
        *("extension_hooks_ns", "plan_text_ns", "plan_text_node_ns"),
        *("node_setup_ns", "node_call_ns", "node_timing_ns", "node_buffers_ns"),
    ),
    "pg_stat_kcache": ("rusage_ns",),
    "pg_qualstats": ("predicate_start_ns", "predicate_ns"),
    "pg_wait_sampling": ("sample_start_ns", "sample_slot_ns"),
}
_UNFITTED_COSTS = ("chilling_ns", "statement_timer_ns", "pipe_write_ns", "sample_process_ns")
_SPREAD = 1.6
_OWN_WORK = ("client_ns", "socket_ns", "parse_ns", "plan_ns", "execute_ns")

# They get a table of so many columns. Printing a plan takes longer on a wide one.
_SHAPES = 8


@dataclass(frozen=True)
class MonitoringDesign:
    trials: list[LossTrial]
    costs: list[str]
    warnings: list[str]


def design_monitoring(seconds: float, installation: Installation, machine: str) -> MonitoringDesign:
    """With the installed libraries, and as many trials as their share of `seconds` takes."""
    count = int(SHARE_OF_SECONDS * seconds / _LEAST_SECONDS_OF_A_TRIAL)
    if not count:
        return MonitoringDesign([], [], [])
    missing = [name for name in _COSTS if name and not installation.has_library(name)]
    trials = []
    for workload, variants in _TRIALS[:count]:
        scenario = Scenario(
            machine=machine, cores=1, clients=1, shapes=_SHAPES, protocol="prepared"
        )
        usable = [{"preload": False, **one} for one in variants if not one.keys() & missing]
        trials += [LossTrial(scenario.replace(**workload), usable, installation)] if usable else []
    used = {name for trial in trials for one in trial.scenarios for name in one} & {
        *MODELLED_LIBRARIES
    }
    costs = [cost for library, own in _COSTS.items() if library in {"", *used} for cost in own]
    warning = (
        f"this server lacks {', '.join(missing)}, so those costs are only scaled from another "
        "machine; install what you run, and calibrate again"
    )
    return MonitoringDesign(trials, costs, [warning] * bool(missing))


def _scaled_by_own_work(fit: Fit) -> dict[str, dict[str, object]]:
    """Real statements tell how fast a backend's code runs here, and better than the probes do."""
    base = _core.find_machine(_core.Context(), BASE_MACHINE)
    own_ns = sum(fit.profile["costs"][name]["value"] for name in _OWN_WORK)
    scale = own_ns / sum(map(base.cost, _OWN_WORK))
    names = {*_UNFITTED_COSTS, *(name for own in _COSTS.values() for name in own)}
    return {
        cost.name: {
            "value": rounded(scale * base.cost(cost.name)),
            "source": f"{BASE_MACHINE}'s, scaled by the own work",
        }
        for cost in _core.all_costs()
        if cost.is_cpu_time and cost.name in names
    }


def apart(rows: Sequence[MeasuredRow]) -> tuple[list[MeasuredRow], list[MeasuredRow]]:
    """The baselines that tell the own work something new, and the losses.

    Their narrow table makes the statements quicker than the profile's, so each loss is anchored.
    """
    baselines, losses = [], []
    for row in rows:
        if row.quantity == OWN_WORK_QUANTITY:
            baselines.append(row)
        else:
            anchored = row.scenarios[0].replace(baseline_tps=baselines[-1].measured)
            losses.append(replace(row, scenarios=(anchored,)))
    return [row for row in baselines if "aggregated_rows" in row.scenarios[0]], losses


def with_monitoring_fitted(
    fit: Fit, design: MonitoringDesign, rows: Sequence[MeasuredRow], report: Callable[[str], None]
) -> Fit:
    """The costs that `fit` has found stay as they are, and so does its uncertainty."""
    costs = fit.profile["costs"] | _scaled_by_own_work(fit)
    priors = {
        "most_rounds": 3,
        "statements_per_run": 10_000,
        "drift_share": 0.1,
        "keeps_base_uncertainty": True,
        "profile": {key: part for key, part in fit.profile.items() if key != "costs"},
        "costs": {
            name: {**cost, "spread": _SPREAD} if name in design.costs else cost
            for name, cost in costs.items()
        },
    }
    second = fit_profile(priors, rows, report, _core.Context())
    return replace(
        second,
        left_out=fit.left_out | second.left_out,
        log_errors=fit.log_errors | second.log_errors,
    )
