"""Where the points of a sweep run, and the servers of a fleet."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from pgstatsim.base.arguments import check_texts, names_given, whole_within
from pgstatsim.errors import InputError

_Job = TypeVar("_Job")
_Answer = TypeVar("_Answer")

_MOST_THREADS = 1024
_CONNECT_TIMEOUT_S = 10
# Workers may come and go, and one never has to wait for its next batch.
_BATCHES_AHEAD_OF_A_WORKER = 4


@contextmanager
def executor_for(
    threads: int | None, scheduler: str | None, executor: Executor | None
) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and how many batches to keep it supplied with."""
    if len(chosen := names_given(threads=threads, scheduler=scheduler, executor=executor)) > 1:
        raise InputError(f"{' and '.join(chosen)} each say where the work runs; give one")
    check_texts(scheduler=scheduler)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be an Executor, not a {type(executor).__name__}")
    if threads is not None:
        threads = whole_within("threads", threads, 1, _MOST_THREADS)
    if scheduler is not None:
        with _dask_executor(scheduler) as (remote, workers):
            yield remote, _BATCHES_AHEAD_OF_A_WORKER * max(workers, 8)
    elif executor is not None:
        yield executor, _BATCHES_AHEAD_OF_A_WORKER * max(_usable_cores(), 64)
    else:
        workers = threads or _usable_cores()
        with ThreadPoolExecutor(workers) as local:
            yield local, _BATCHES_AHEAD_OF_A_WORKER * workers


def answers_in_order(
    jobs: Iterable[_Job], submit: Callable[[_Job], Future[_Answer]], ahead: int
) -> Generator[tuple[_Job, _Answer], None, None]:
    """Keeps `ahead` jobs submitted. Closing it cancels those that have not begun."""
    waiting = iter(jobs)
    pending: deque[tuple[_Job, Future[_Answer]]] = deque()
    try:
        while True:
            for job in islice(waiting, ahead - len(pending)):
                pending.append((job, submit(job)))
            if not pending:
                return
            job, future = pending.popleft()
            yield job, _result_of(future)
    finally:
        for _, future in pending:
            future.cancel()


def _result_of(future: Future[_Answer]) -> _Answer:
    try:
        return future.result()
    except (ImportError, RuntimeError, OSError) as error:
        raise InputError(
            f"a worker failed ({type(error).__name__}); check that each runs this version of "
            "pgstatsim, and run it again"
        ) from error


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError:
        raise InputError("scheduler needs Dask; install pgstatsim[dask]") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            "no Dask scheduler answers at that address; give it like tcp://host:8786"
        ) from None
    with client:
        yield client.get_executor(pure=False), sum(client.nthreads().values())
