"""A private folder and the processes that run in it, which all end together with it."""

from __future__ import annotations

import fcntl
import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pgstatsim.base.signals import handling_signals, raise_for_signal
from pgstatsim.errors import InputError
from pgstatsim.live.installation import PROGRAMS

_PREFIX = "pgstatsim-run-"
_OWNER_FILE = "owner"
_UNPRIVILEGED_USER = "nobody"
# A Unix socket's path holds about 100 bytes, and ours adds 60 to this.
_LONGEST_PARENT_PATH = 40
_GRACE_S = 5
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "TZ")


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # PostgreSQL refuses to run as root.
        self._user = pwd.getpwnam(_UNPRIVILEGED_USER) if os.geteuid() == 0 else None
        self._started: list[subprocess.Popen[bytes]] = []
        self._numbers = itertools.count()
        folder.mkdir(mode=0o700)
        if self._user:
            os.chown(folder, self._user.pw_uid, self._user.pw_gid)

    def new_name(self) -> str:
        return f"db{next(self._numbers)}"

    def remove(self, folders: Sequence[Path]) -> None:
        for folder in folders:
            shutil.rmtree(folder)

    def write(self, name: str, text: str) -> Path:
        """Make a file that the programs can read."""
        path = self.folder / name
        path.unlink(missing_ok=True)
        with path.open("x", encoding="utf-8") as stream:
            os.fchmod(stream.fileno(), 0o644)
            stream.write(text)
        return path

    def start(
        self, command: Sequence[str | Path], output: Path, cpus: Collection[int] | None = None
    ) -> subprocess.Popen[bytes]:
        """Start a program on `cpus`. It sees none of the variables that name other servers."""
        user = self._user
        variables = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        output.unlink(missing_ok=True)
        try:
            with output.open("xb") as stream, _pinned(cpus):
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=stream,
                    stderr=stream,
                    cwd=self.folder,
                    env={**variables, "HOME": str(self.folder), "LC_ALL": "C"},
                    user=user and user.pw_uid,
                    group=user and user.pw_gid,
                    extra_groups=[] if user else None,
                    # Ctrl-C must reach us alone, so that we end things in order.
                    start_new_session=True,
                )
        except OSError as error:
            who = f" by {_UNPRIVILEGED_USER}, who runs it in place of root" if user else ""
            raise InputError.at(str(command[0]), f"cannot be run{who}: {error.strerror}") from None
        self._started = [*(other for other in self._started if other.poll() is None), process]
        return process

    def run(self, command: Sequence[str | Path]) -> tuple[int, str]:
        """Run a program to its end, and return its status and output."""
        output = self.folder / "output"
        status = self.start(command, output).wait()
        return status, output.read_text(encoding="utf-8", errors="replace")

    def reap(self) -> None:
        for process in self._started:
            process.kill()
            process.wait()


@contextmanager
def private_workspace() -> Iterator[Workspace]:
    """Yield a workspace, and clear up after it and after any whose owner was killed."""
    parent = Path(tempfile.gettempdir())
    if len(os.fsencode(parent)) > _LONGEST_PARENT_PATH or "," in str(parent):
        parent = Path("/tmp")
    _clear_abandoned(parent)
    outer = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    workspace = None
    with (outer / "claim").open("w") as claim, handling_signals(raise_for_signal):
        try:
            # The kernel drops the lock when we die, however that happens.
            fcntl.flock(claim, fcntl.LOCK_EX)
            (outer / "claim").rename(outer / _OWNER_FILE)
            outer.chmod(0o711)
            workspace = Workspace(outer / "work")
            yield workspace
        finally:
            with handling_signals(lambda _number, _frame: None):
                _clear(outer)
                if workspace:
                    workspace.reap()


def _clear_abandoned(parent: Path) -> None:
    for outer in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if outer.is_symlink() or outer.stat().st_uid != os.geteuid():
                continue
            with (outer / _OWNER_FILE).open() as claim:
                fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _clear(outer)


def _clear(outer: Path) -> None:
    started_at = time.monotonic()
    while processes := _processes_in(outer.resolve()):
        waited_s = time.monotonic() - started_at
        if waited_s > 2 * _GRACE_S:
            return  # The next run tries again.
        for process in processes:
            with suppress(psutil.Error):
                # A server that quits by itself gives its shared memory back.
                is_polite = process.name() == "postgres" and waited_s < _GRACE_S
                process.send_signal(signal.SIGQUIT if is_polite else signal.SIGKILL)
                process.resume()
        time.sleep(0.05)
    shutil.rmtree(outer, ignore_errors=True)


def _processes_in(outer: Path) -> list[psutil.Process]:
    """Backends leave their parent's session, but never the folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() in PROGRAMS and Path(process.cwd()).is_relative_to(outer):
                found.append(process)
    return found


@contextmanager
def _pinned(cpus: Collection[int] | None) -> Iterator[None]:
    """A child inherits its CPUs, so it has them before it can start threads."""
    own = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cpus or own)
    try:
        yield
    finally:
        os.sched_setaffinity(0, own)
