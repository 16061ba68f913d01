"""What is believed of this machine's costs before a server has run: the lab's, moved by probes."""

from __future__ import annotations

from statistics import geometric_mean
from typing import Any

from pgstatsim import _core
from pgstatsim.calibration.host_probes import LONG_TEXT_BYTES, SHORT_TEXT_BYTES, Probed
from pgstatsim.live.host import processor_name
from pgstatsim.storage.user_folders import LOCAL_MACHINE
from pgstatsim.validation.fitting import rounded

BASE_MACHINE = "lab-zen4"

# An estimate: what an AMD Zen 3 reads, which is about as fast as the base at its clock rate.
_BASE_SORT_COMPARISON_NS = 14
# The base's system calls in a warm loop. In a backend they take longer, with cold caches.
_BASE_WARM_NS = {"file_open_ns": 2500, "file_write_ns": 1100}

#: The costs that real runs fit, and the factor by which each may well be off before.
_OWN_WORK_SPREADS = {
    **dict.fromkeys(("client_ns", "socket_ns", "parse_ns", "plan_ns", "execute_ns"), 1.6),
    **dict.fromkeys(("extended_protocol_ns", "scan_ns_per_byte", "cold_backend_slowdown"), 2),
    **dict.fromkeys(("smt_slowdown", "transfers_per_busy_vcpu"), 2),
    **dict.fromkeys(("parse_ns_per_node", "plan_ns_per_node", "execute_ns_per_node"), 1.6),
    **dict.fromkeys(("join_step_ns", "warm_work_share", "execute_ns_per_row"), 1.6),
}
_MODULE_SPREADS = {
    **dict.fromkeys(("jumble_ns", "instrument_ns", "cold_hook_slowdown", "page_walk_ns"), 1.8),
    **dict.fromkeys(("normalize_ns", "eviction_scan_ns", "cold_miss_slowdown"), 1.6),
    **dict.fromkeys(("file_open_ns", "file_write_ns", "file_write_ns_per_byte"), 1.8),
    **dict.fromkeys(("file_open_transfers", "file_page_transfers", "eviction_transfers"), 2.5),
    **dict.fromkeys(("idle_kick_ns", "cache_refill_ns", "compaction_ns_per_byte"), 2),
    **dict.fromkeys(("jumble_ns_per_node", "normalize_ns_per_constant", "warm_hook_share"), 1.8),
}
_CONTENTION_SPREADS = {"lock_acquire_transfers": 1.5, "counter_transfers": 1.7}
_FEWEST_CORES_TO_CONTEND = 8


def probed_priors(probed: Probed) -> dict[str, Any]:
    """As in validation/priors, with every cost fixed."""
    base = _core.find_machine(_core.Context(), BASE_MACHINE)
    scale = _cpu_time_scale(probed)
    costs: dict[str, tuple[float, str]] = {}
    for cost in _core.all_costs():
        value = base.cost(cost.name)
        if cost.name in probed.readings:
            costs[cost.name] = probed.readings[cost.name].ns, "probed"
        elif cost.is_cpu_time:
            costs[cost.name] = value * scale, f"{BASE_MACHINE}'s, scaled by the probes"
        else:
            costs[cost.name] = value, f"{BASE_MACHINE}'s"
    costs |= _kernel_costs(probed, {name: value for name, (value, _) in costs.items()}, scale)
    return {
        "profile": {
            "name": LOCAL_MACHINE,
            "description": processor_name(),
            "evidence": "extrapolated",
            "based_on": BASE_MACHINE,
            "hardware": probed.hardware,
        },
        "costs": {
            name: {"value": rounded(value), "source": source}
            for name, (value, source) in costs.items()
        },
    }


def freed_for_fit(priors: dict[str, Any], cores: int) -> dict[str, Any]:
    costs = dict(priors["costs"])
    contention = _CONTENTION_SPREADS if cores >= _FEWEST_CORES_TO_CONTEND else {}
    for name, spread in {**_OWN_WORK_SPREADS, **_MODULE_SPREADS, **contention}.items():
        costs[name] = {**costs[name], "spread": spread, "own_work": name in _OWN_WORK_SPREADS}
    return {
        "most_rounds": 2,
        "statements_per_run": 20_000,
        "drift_share": 0.05,
        "profile": {**priors["profile"], "evidence": "calibrated", "measured_up_to_vcpus": cores},
        "costs": costs,
    }


def _cpu_time_scale(probed: Probed) -> float:
    """A statement is partly computation and partly system calls, and hosts differ in both."""
    ns = {name: reading.ns for name, reading in probed.readings.items()}
    text_write_ns = ns["open_and_close_ns"] + 2 * ns["short_append_ns"]
    base_text_write_ns = _BASE_WARM_NS["file_open_ns"] + 2 * _BASE_WARM_NS["file_write_ns"]
    return geometric_mean(
        (ns["sort_comparison_ns"] / _BASE_SORT_COMPARISON_NS, text_write_ns / base_text_write_ns)
    )


def _kernel_costs(
    probed: Probed, scaled_ns: dict[str, float], scale: float
) -> dict[str, tuple[float, str]]:
    ns = {name: reading.ns for name, reading in probed.readings.items()}
    per_byte = (ns["long_append_ns"] - ns["short_append_ns"]) / (LONG_TEXT_BYTES - SHORT_TEXT_BYTES)
    warm_ns = {"file_open_ns": ns["open_and_close_ns"], "file_write_ns": ns["short_append_ns"]}
    costs = {
        name: (
            warm_ns[name] + scaled_ns[name] - scale * base_warm_ns,
            f"probed, plus what cold caches add on {BASE_MACHINE}",
        )
        for name, base_warm_ns in _BASE_WARM_NS.items()
    }
    costs["file_write_ns_per_byte"] = max(per_byte, 0.1), "probed"
    # A hand-over on one vCPU is these three, one after the other.
    parts = ("wake_post_ns", "sleep_ns", "context_switch_ns")
    stretch = ns["hand_over_on_one_vcpu_ns"] / sum(scaled_ns[name] for name in parts)
    costs |= {name: (scaled_ns[name] * stretch, "a share of a probed hand-over") for name in parts}
    if "hand_over_to_idle_vcpu_ns" in ns:
        waking_ns = ns["hand_over_to_idle_vcpu_ns"] - ns["hand_over_on_one_vcpu_ns"]
        costs["idle_wake_ns"] = max(waking_ns, ns["system_call_ns"]), "probed"
    return costs
