"""The machine and its CPU use, which a capture can read only if it runs on the server's host."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from pathlib import Path

import psutil

from pgstatsim.capturing.queries import Reader

# The kernel gives a process's start only to about a second.
_SAME_START_S = 5


def is_server_here(reader: Reader) -> bool:
    """A local socket proves nothing, since a pooler or a tunnel may lead elsewhere."""
    ((pid, started_s),) = reader.rows(
        "SELECT pid, extract(epoch FROM backend_start) FROM pg_catalog.pg_stat_activity "
        "WHERE pid = pg_backend_pid()"
    ) or [(None, None)]
    if started_s is None:
        return False
    try:
        backend = psutil.Process(pid)
        is_same_age = abs(backend.create_time() - float(started_s)) < _SAME_START_S
        return is_same_age and backend.name() in ("postgres", "postmaster")
    except psutil.Error:
        return False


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


class CpuMeter:
    """Counts the vCPUs that are busy from its making on, with anything but this process."""

    def __init__(self) -> None:
        self._start_s, self._start_busy_s = time.monotonic(), _busy_s()

    def busy_vcpus(self) -> float:
        return max(_busy_s() - self._start_busy_s, 0) / (time.monotonic() - self._start_s)


def _busy_s() -> float:
    """In a container the kernel's totals are the whole host's, and its processes are its own."""
    processes = psutil.process_iter(["cpu_times"])
    all_times = (one.info["cpu_times"] for one in processes if one.pid != os.getpid())
    # The time of a process that has ended moves to its parent.
    return float(
        sum(t.user + t.system + t.children_user + t.children_system for t in all_times if t)
    )
