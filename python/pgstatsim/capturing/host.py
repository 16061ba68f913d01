"""The machine and its CPU use, which a capture can read only if it runs on the server's host."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from pgstatsim.capturing.queries import Reader

# The kernel gives a process's start only to about a second.
_SAME_START_S = 5


def local_postmaster(reader: Reader) -> int | None:
    """Its process id. A local socket proves nothing, since a pooler may lead elsewhere."""
    ((pid, started_s),) = reader.rows(
        "SELECT pid, extract(epoch FROM backend_start) FROM pg_catalog.pg_stat_activity "
        "WHERE pid = pg_backend_pid()"
    ) or [(None, None)]
    if started_s is None:
        return None
    try:
        backend = psutil.Process(pid)
        is_same_age = abs(backend.create_time() - float(started_s)) < _SAME_START_S
        is_backend = is_same_age and backend.name() in ("postgres", "postmaster")
        return backend.ppid() if is_backend else None
    except psutil.Error:
        return None


def save_machine(folder: Path) -> dict[str, str]:
    if not (lscpu := shutil.which("lscpu")):
        return {}
    described = subprocess.run(
        [lscpu], capture_output=True, env={**os.environ, "LC_ALL": "C"}, check=False
    )
    if described.returncode:
        return {}
    (folder / "lscpu.txt").write_bytes(described.stdout)
    return {"machine": "lscpu.txt"}


@dataclass(frozen=True)
class BusyVcpus:
    server: float
    others: float


class CpuMeter:
    """Counts from its making on. It adds up the processes, since a container sees only its own."""

    def __init__(self, postmaster: int) -> None:
        self._postmaster = postmaster
        self._start_s, self._start_busy_s = time.monotonic(), self._busy_s()

    def read(self) -> BusyVcpus:
        seconds = time.monotonic() - self._start_s
        busy_s = zip(self._start_busy_s, self._busy_s(), strict=True)
        return BusyVcpus(*(max(now - start, 0) / seconds for start, now in busy_s))

    def _busy_s(self) -> tuple[float, float]:
        server_s = others_s = 0.0
        for process in psutil.process_iter(["cpu_times", "ppid"]):
            times = process.info["cpu_times"]
            if times is None or process.pid == os.getpid():
                continue
            # The time of a process that has ended moves to its parent.
            busy_s = times.user + times.system + times.children_user + times.children_system
            if self._postmaster in (process.pid, process.info["ppid"]):
                server_s += busy_s
            else:
                others_s += busy_s
        return server_s, others_s
