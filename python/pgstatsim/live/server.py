"""A throw-away server, which only a socket in its own folder reaches."""

from __future__ import annotations

import re
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from pgstatsim.base.server_settings import MODULE
from pgstatsim.errors import InputError, ServerError
from pgstatsim.live.arms import Arm, refuse_unknown_setting
from pgstatsim.live.installation import Installation
from pgstatsim.live.workspace import Workspace
from pgstatsim.readers.host.monitoring import loaded_libraries

_PORT = "5432"
_USER = "postgres"
_COLLECTED_LOGS = "log"
_LAST_BYTES = 100_000
_LONGEST_START_S = 300
_POLL_S = 0.004
_COMPLAINT = re.compile(r"(?:FATAL|PANIC|ERROR|error|fatal):\s+(.+)|(.*terminated by signal.*)")


def complaint_in(output: str) -> str:
    """The line of a program's output that says most about its failure."""
    if found := _COMPLAINT.search(output):
        return (found[1] or found[2]).strip()[:300]
    return (output.strip().splitlines() or ["it left no message"])[-1][:300]


def _end_of(log: Path) -> str:
    with log.open("rb") as stream:
        stream.seek(max(log.stat().st_size - _LAST_BYTES, 0))
        return stream.read().decode(errors="replace")


class Server:
    def __init__(self, workspace: Workspace, label: str, installation: Installation) -> None:
        self.workspace = workspace
        self.installation = installation
        self.label = label
        self.folder = workspace.folder / workspace.new_name()
        self._log = self.folder.with_suffix(".log")
        self._process: subprocess.Popen[bytes] | None = None

    def create(self) -> None:
        self._run("initdb", "--nosync", "--auth=trust", "--encoding=UTF8", "-U", _USER, self.folder)

    def copy_from(self, template: Server) -> None:
        status, output = self.workspace.run(["cp", "-a", template.folder, self.folder])
        if status:
            raise ServerError(f"cannot copy a data folder: {complaint_in(output)}")

    def launch(self, settings: Mapping[str, str], cpus: Collection[int] | None = None) -> None:
        """Start it without waiting. The settings go as arguments, so none needs quoting."""
        private = {"listen_addresses": "", "port": _PORT, "unix_socket_directories": self.folder}
        options = [f"--{name}={value}" for name, value in {**settings, **private}.items()]
        program = self.installation.bindir / "postgres"
        shutil.rmtree(self.folder / _COLLECTED_LOGS, ignore_errors=True)
        self._process = self.workspace.start(
            [program, "-D", self.folder, *options], self._log, cpus
        )

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _LONGEST_START_S
        while not self._accepts_connections():
            if not self.is_running:
                complaint = self.complaint()
                if MODULE in complaint and "No such file" in complaint:
                    complaint += "; install PostgreSQL's contrib modules"
                raise InputError(f"the server of {self.label} does not start: {complaint}")
            if time.monotonic() > deadline:
                raise ServerError(f"the server of {self.label} takes too long to start")
            time.sleep(_POLL_S)

    def stop(self) -> None:
        """Shut it down cleanly, so that the module saves its table."""
        if self._process is not None:
            self._process.send_signal(signal.SIGINT)
            self._process.wait()
            self._process = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def complaint(self) -> str:
        status = self._process and self._process.poll()
        if status and status < 0:
            return f"it was ended by {signal.Signals(-status).name}"
        return complaint_in("\n".join(map(_end_of, self._logs())))

    def logged_bytes(self) -> int:
        return sum(log.stat().st_size for log in self._logs())

    def _logs(self) -> list[Path]:
        return [self._log, *sorted((self.folder / _COLLECTED_LOGS).glob("*"))]

    def has_crashed(self) -> bool:
        return not self.is_running or "terminated by signal" in self.complaint()

    def processes(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return psutil.Process(self._process.pid).children() if self._process else []
        return []

    def client_command(self, program: str, *arguments: str | Path) -> list[str | Path]:
        address: list[str | Path] = ["-h", self.folder, "-p", _PORT, "-U", _USER]
        return [self.installation.bindir / program, *address, *arguments, "postgres"]

    def sql(self, text: str) -> str:
        script = self.workspace.write("statements.sql", text)
        return self.run_client("psql", "-XAtq", "--set=ON_ERROR_STOP=1", "-f", script).strip()

    def run_client(self, program: str, *arguments: str | Path) -> str:
        status, output = self.workspace.run(self.client_command(program, *arguments))
        if status:
            raise self.failure_of(program, output)
        return output

    def failure_of(self, program: str, output: str) -> ServerError | InputError:
        # A dying server takes a moment to say so.
        time.sleep(0.2)
        if self.has_crashed():
            return ServerError(f"the server of {self.label} has died: {self.complaint()}")
        return InputError(f"{program} failed on {self.label}: {complaint_in(output)}")

    def check_settings(self, arm: Arm) -> None:
        """PostgreSQL only warns of a module's setting that it does not know or cannot take."""
        rows = self.sql("SELECT lower(name), source FROM pg_settings").splitlines()
        sources = dict(row.split("|", 1) for row in rows if "|" in row)
        for name, value in arm.settings.items():
            if name.partition(".")[0] not in loaded_libraries(arm.settings):
                continue
            if name not in sources:
                raise refuse_unknown_setting(name, list(sources))
            if sources[name] == "default":
                raise InputError(f"the server does not take {value!r} for {name}")

    def _accepts_connections(self) -> bool:
        if self.installation.version >= (10,):
            with suppress(OSError):
                return "\nready" in (self.folder / "postmaster.pid").read_text(errors="replace")
            return False
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(str(self.folder / f".s.PGSQL.{_PORT}")):
                return False
        return self.workspace.run(self.client_command("psql", "-Xc", ""))[0] == 0

    def _run(self, program: str, *arguments: str | Path) -> None:
        status, output = self.workspace.run([self.installation.bindir / program, *arguments])
        if status:
            raise ServerError(f"{program} failed: {complaint_in(output)}")
