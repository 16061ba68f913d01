"""Runs the command in a process whose resources are capped."""

import os
import resource
import subprocess
import sys

from conftest import Run

MEMORY_BYTES = 1_500_000_000
CPU_S = 120


def run_python(*arguments, folder, file_bytes=resource.RLIM_INFINITY, stdout=subprocess.PIPE):
    """Beyond `file_bytes` a write fails, as it does on a full disk."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S))
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))

    # Each thread of these would reserve address space, so the cap would depend on the cores.
    single = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    done = subprocess.run(
        [sys.executable, "-B", *map(str, arguments)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        cwd=folder,
        env={**os.environ, **single},
        preexec_fn=cap,
        check=False,
    )
    return Run(done.returncode, done.stdout or "", done.stderr)


def run_command(*arguments, **options):
    return run_python("-m", "pgstatsim", *arguments, **options)
