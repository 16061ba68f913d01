"""Runs the microbenchmarks on this machine."""

from __future__ import annotations

import math
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from pgstatsim import _core
from pgstatsim.live.host import Cpu, cache_bytes

SHORT_TEXT_BYTES = 100
LONG_TEXT_BYTES = 4000

_REPEATS = 3
_ARRAYS_BYTES = [1 << power for power in range(16, 30)]


@dataclass(frozen=True)
class ProbeTime:
    """The median of a few tries, and their range."""

    ns: float
    low_ns: float
    high_ns: float


@dataclass(frozen=True)
class Probed:
    #: As in a profile file.
    hardware: dict[str, int | str]
    #: A reading that is a cost has that cost's name.
    readings: dict[str, ProbeTime]


def probe_host(cpus: Sequence[Cpu]) -> Probed:
    first = cpus[0].number
    spare_bytes = psutil.virtual_memory().available / 4
    arrays_bytes = [size for size in _ARRAYS_BYTES if size <= spare_bytes]
    l2_bytes, l3_bytes = _cache_sizes(first, arrays_bytes)
    probes: dict[str, Callable[[], float]] = {
        "l3_latency_ns": partial(_core.probe_load_latency_ns, min(4 * l2_bytes, l3_bytes)),
        "memory_latency_ns": partial(
            _core.probe_load_latency_ns, min(16 * l3_bytes, arrays_bytes[-1])
        ),
        "atomic_ns": _core.probe_atomic_ns,
        "pause_ns": _core.probe_pause_ns,
        "clock_read_ns": _core.probe_clock_read_ns,
        "sort_comparison_ns": _core.probe_sort_comparison_ns,
        "system_call_ns": _core.probe_system_call_ns,
        "hand_over_on_one_vcpu_ns": partial(_core.probe_hand_over_ns, first, first),
    }
    for cost, other in _partners(cpus).items():
        probes[cost] = partial(_core.probe_line_transfer_ns, first, other)
    if len(cpus) > 1:
        probes["hand_over_to_idle_vcpu_ns"] = partial(
            _core.probe_hand_over_ns, first, cpus[-1].number
        )
    with tempfile.TemporaryDirectory(prefix="pgstatsim-probe-") as folder:
        append = partial(_core.probe_append_ns, str(Path(folder) / "texts"))
        probes["open_and_close_ns"] = lambda: append(SHORT_TEXT_BYTES)[0]
        probes["short_append_ns"] = lambda: append(SHORT_TEXT_BYTES)[1]
        probes["long_append_ns"] = lambda: append(LONG_TEXT_BYTES)[1]
        # A busy moment of the host then spoils one try of each, and not all tries of one.
        tries = [[probe() for probe in probes.values()] for _ in range(_REPEATS)]
    readings = {
        name: ProbeTime(median(values), min(values), max(values))
        for name, values in zip(probes, zip(*tries, strict=True), strict=True)
    }
    return Probed(_hardware(cpus, l2_bytes, l3_bytes), readings)


def _cache_sizes(cpu: int, arrays_bytes: Sequence[int]) -> tuple[int, int]:
    """Other guests share a virtual machine's L3, so less of it may serve than the kernel says."""
    latencies_ns = {size: _core.probe_load_latency_ns(size) for size in arrays_bytes}

    def largest_below(limit_ns: float) -> int:
        return max(size for size, latency_ns in latencies_ns.items() if latency_ns <= limit_ns)

    in_l2_ns, in_memory_ns = latencies_ns[arrays_bytes[0]], latencies_ns[arrays_bytes[-1]]
    l2_bytes = cache_bytes(cpu, 2) or largest_below(2 * in_l2_ns)
    # An array of twice the cache's size has half of its loads go to memory.
    l3_bytes = largest_below(max(in_memory_ns / 2, in_l2_ns))
    return l2_bytes, int(max(min(l3_bytes, cache_bytes(cpu, 3) or math.inf), l2_bytes))


def _partners(cpus: Sequence[Cpu]) -> dict[str, int]:
    """For each distance that this machine has, a vCPU that lies so far from the first."""
    first = cpus[0]

    def distance(other: Cpu) -> str:
        if other.socket != first.socket:
            return "cross_socket_transfer_ns"
        if other.complex != first.complex:
            return "socket_transfer_ns"
        return "sibling_transfer_ns" if other.core == first.core else "complex_transfer_ns"

    return {distance(other): other.number for other in cpus[1:]}


def _hardware(cpus: Sequence[Cpu], l2_bytes: int, l3_bytes: int) -> dict[str, int | str]:
    def largest(groups: list[tuple[int, ...]]) -> int:
        return max(Counter(groups).values())

    return {
        "vcpus": len(cpus),
        "threads_per_core": largest([(cpu.socket, cpu.complex, cpu.core) for cpu in cpus]),
        "vcpus_per_complex": largest([(cpu.socket, cpu.complex) for cpu in cpus]),
        "vcpus_per_socket": largest([(cpu.socket,) for cpu in cpus]),
        "l2_bytes": l2_bytes,
        "l3_bytes": l3_bytes,
        "source": "the kernel's topology; L3 as far as loads stay fast",
    }
