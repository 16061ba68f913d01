"""The processors of this machine."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

import psutil

from pgstatsim.errors import InputError

_CPUS = Path("/sys/devices/system/cpu")
_SIZE_UNITS = {"K": 1 << 10, "M": 1 << 20}
_GLANCE_S = 0.2
_BUSY_PCT = 25


@dataclass(frozen=True, order=True)
class Cpu:
    """A vCPU, and the lowest-numbered vCPU of each thing that it shares."""

    socket: int
    complex: int
    core: int
    number: int


def usable_cpus() -> list[Cpu]:
    """In the model's order: the threads of a core, the cores of a complex, and so on."""
    if not hasattr(os, "sched_getaffinity"):
        raise InputError("measuring and calibrating need Linux")
    return sorted(map(_describe, os.sched_getaffinity(0)))


def first_cpus(cores: int) -> list[int]:
    cpus = usable_cpus()
    if cores > len(cpus):
        raise InputError(
            f"cores is {cores}, but pgstatsim may use only {len(cpus)} on this machine"
        )
    return [cpu.number for cpu in cpus[:cores]]


def busy_warnings() -> list[str]:
    """Ask before any work of our own begins."""
    busy_pct = psutil.cpu_percent(interval=_GLANCE_S)
    if busy_pct < _BUSY_PCT:
        return []
    return [f"other programs kept the machine {busy_pct:.0f}% busy; run again while it is quiet"]


def cache_bytes(cpu: int, level: int) -> int | None:
    """The size that the kernel reports, if it does."""
    size = _read(_cache_folder(cpu, level) / "size")
    return int(size[:-1]) * _SIZE_UNITS[size[-1]] if size[-1:] in _SIZE_UNITS else None


def processor_name() -> str:
    for line in _read(Path("/proc/cpuinfo")).splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return os.uname().machine


def _describe(number: int) -> Cpu:
    topology = _CPUS / f"cpu{number}" / "topology"
    socket = _lowest(topology / "core_siblings_list", 0)
    return Cpu(
        socket=socket,
        complex=_lowest(_cache_folder(number, 3) / "shared_cpu_list", socket),
        core=_lowest(topology / "thread_siblings_list", number),
        number=number,
    )


def _cache_folder(cpu: int, level: int) -> Path:
    caches = _CPUS / f"cpu{cpu}" / "cache"
    matching = (path for path in caches.glob("index*") if _read(path / "level") == str(level))
    return next(matching, caches / "absent")


def _lowest(cpu_list: Path, default: int) -> int:
    first = _read(cpu_list).replace("-", ",").partition(",")[0]
    return int(first) if first.isdigit() else default


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
