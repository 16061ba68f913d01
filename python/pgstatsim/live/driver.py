"""One pgbench that runs only when it is its turn."""

from __future__ import annotations

import signal
import time
from bisect import bisect_left
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pgstatsim.errors import ServerError
from pgstatsim.live.server import Server

# pgbench needs a limit, though SIGALRM ends it long before.
_LONGEST_RUN_S = 86_400
_LONGEST_WAIT_S = 120
_LONGEST_DRAIN_S = 2
_DRAIN_POLL_S = 0.0003
_WARM_UP_POLL_S = 0.01
_LOG_LINE_BYTES = 32


@dataclass(frozen=True)
class Tally:
    """What one arm did in one round."""

    transactions: int
    awake_s: float

    @property
    def tps(self) -> float:
        return self.transactions / self.awake_s


class Driver:
    def __init__(self, server: Server, arguments: Sequence[str], cpus: Collection[int]) -> None:
        self._server = server
        self._output = server.folder.with_suffix(".pgbench")
        self._backends: list[psutil.Process] = []
        self._samplers: list[psutil.Process] = []
        self._turns: list[tuple[float, float]] = []
        self._lines: list[list[bytes]] = []
        # A log tells which transactions fell into the turns, and which into the warm-up.
        command = server.client_command("pgbench", "-n", "-l", f"-T{_LONGEST_RUN_S}", *arguments)
        self._pgbench = server.workspace.start(command, self._output, cpus)

    def warm_up(self, seconds: float, clients: int) -> None:
        """Let it connect and run for a while, and then stop it."""
        deadline = time.monotonic() + _LONGEST_WAIT_S
        while not self._logs() or self._connections() < clients:
            if time.monotonic() > deadline:
                raise ServerError(
                    f"pgbench on {self._server.label} has not connected all its clients "
                    f"in {_LONGEST_WAIT_S} s"
                )
            self._wait()
        time.sleep(seconds)
        self._backends = self._server.processes()
        self._samplers = list(filter(_is_sampler, self._backends))
        self._pause()
        self._signal_samplers(signal.SIGSTOP)

    def run_for(self, transactions: int, longest_s: float) -> None:
        """Run about so many more transactions, which do not count."""
        deadline = time.monotonic() + longest_s
        target_bytes = self._logged_bytes() + transactions * _LOG_LINE_BYTES
        self._pgbench.send_signal(signal.SIGCONT)
        while self._logged_bytes() < target_bytes and time.monotonic() < deadline:
            self._wait()
        self._pause()

    def take_turn(self, seconds: float) -> None:
        self._signal_samplers(signal.SIGCONT)
        started_at = time.time()
        self._pgbench.send_signal(signal.SIGCONT)
        time.sleep(seconds)
        self._pause()
        self._turns.append((started_at, time.time()))
        self._signal_samplers(signal.SIGSTOP)

    def finish(self, pipeline: int = 1) -> Tally:
        """Each run of the script counts as `pipeline` transactions."""
        self._pgbench.send_signal(signal.SIGALRM)
        self._signal_samplers(signal.SIGCONT)
        self._pgbench.send_signal(signal.SIGCONT)
        if self._pgbench.wait() != 0:
            raise self._failure()
        for log in self._logs():
            self._lines.append(self._lines_in_turns(log))
            log.unlink()
        # The latency of a failed or skipped transaction is a word.
        succeeded = sum(
            len(lines) - sum(map(b"".join(lines).count, (b"failed", b"skipped")))
            for lines in self._lines
        )
        return Tally(succeeded * pipeline, sum(end - start for start, end in self._turns))

    def latencies_s(self) -> list[float]:
        """After `finish`, in rising order. One that spans a stop is left out."""
        first_start = self._turns[0][0]
        cells = [(line.split()[2], _ended_at(line)) for lines in self._lines for line in lines]
        spans = ((int(latency) / 1e6, end) for latency, end in cells if latency.isdigit())
        return sorted(latency for latency, end in spans if end - latency >= first_start)

    def _signal_samplers(self, number: int) -> None:
        for sampler in self._samplers:
            with suppress(psutil.Error):
                sampler.send_signal(number)

    def _pause(self) -> None:
        """Work in flight belongs to this turn, so it lasts until the server has fallen quiet."""
        self._check_alive()
        self._pgbench.send_signal(signal.SIGSTOP)
        deadline = time.monotonic() + _LONGEST_DRAIN_S
        # A backend that releases a lock may wake one that was passed already.
        while time.monotonic() < deadline and (busy := self._first_busy_backend()):
            while _is_busy(busy) and time.monotonic() < deadline:
                time.sleep(_DRAIN_POLL_S)

    def _first_busy_backend(self) -> psutil.Process | None:
        return next(filter(_is_busy, self._backends), None)

    def _connections(self) -> int:
        """Its open files, less the three standard streams and the logs."""
        with suppress(psutil.Error):
            return psutil.Process(self._pgbench.pid).num_fds() - 3 - len(self._logs())
        return 0

    def _wait(self) -> None:
        self._check_alive()
        time.sleep(_WARM_UP_POLL_S)

    def _check_alive(self) -> None:
        if self._pgbench.poll() is not None or not self._server.is_running:
            raise self._failure()

    def _failure(self) -> Exception:
        status = self._pgbench.poll()
        if status and status < 0:
            name = signal.Signals(-status).name
            return ServerError(f"pgbench on {self._server.label} was ended by {name}")
        return self._server.failure_of("pgbench", self._output.read_text(errors="replace"))

    def _logs(self) -> list[Path]:
        folder, stem = self._server.workspace.folder, f"pgbench_log.{self._pgbench.pid}"
        return [*folder.glob(stem), *folder.glob(f"{stem}.*")]

    def _logged_bytes(self) -> int:
        return sum(log.stat().st_size for log in self._logs())

    def _lines_in_turns(self, log: Path) -> list[bytes]:
        lines = log.read_bytes().splitlines()
        first = bisect_left(lines, self._turns[0][0], key=_ended_at)
        return lines[first : bisect_left(lines, self._turns[-1][1], key=_ended_at)]


def _ended_at(line: bytes) -> float:
    seconds, microseconds = line.split()[4:6]
    return int(seconds) + int(microseconds) / 1e6


def _is_sampler(process: psutil.Process) -> bool:
    """It wakes by a timer, and would take its time from the other arms' turns too."""
    with suppress(psutil.Error):
        return "pg_wait_sampling" in " ".join(process.cmdline())
    return False


def _is_busy(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return False
