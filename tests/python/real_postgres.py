"""A throw-away PostgreSQL server with pg_stat_statements, reachable only by a private socket."""

from __future__ import annotations

import itertools
import os
import pwd
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_TIMEOUT_S = 600
_PORT = "5432"


def find_bindir() -> Path:
    """PGSTATSIM_TEST_BINDIR, or else the newest of Debian's installations that has a server."""
    if chosen := os.environ.get("PGSTATSIM_TEST_BINDIR"):
        return Path(chosen).absolute()
    servers = list(Path("/usr/lib/postgresql").glob("[0-9]*/bin/postgres"))
    if not servers:
        raise FileNotFoundError(
            "no PostgreSQL server under /usr/lib/postgresql; "
            "install the postgresql package or set PGSTATSIM_TEST_BINDIR"
        )
    return max(servers, key=lambda server: float(server.parts[-3])).parent


def find_bindir_of_18() -> Path | None:
    """PGSTATSIM_TEST_BINDIR_18, which scripts/test sets if it can, or else Debian's."""
    bindir = Path(os.environ.get("PGSTATSIM_TEST_BINDIR_18", "/usr/lib/postgresql/18/bin"))
    return bindir.absolute() if (bindir / "postgres").exists() else None


class Server:
    def __init__(self, folder: Path, bindir: Path) -> None:
        self.data_dir = folder / "data"
        self._folder = folder
        self._bindir = bindir
        self._seeds = itertools.count(1)
        # PostgreSQL refuses to run as root.
        self._owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        if self._owner:
            os.chown(folder, self._owner.pw_uid, self._owner.pw_gid)
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("PG")},
            "HOME": str(folder),
            "LC_ALL": "C",
            "PGCLIENTENCODING": "UTF8",
            "PGDATA": str(self.data_dir),
            "PGDATABASE": "postgres",
            "PGHOST": str(folder),
            "PGPORT": _PORT,
            "PGUSER": "postgres",
        }

    @property
    def major_version(self) -> str:
        return (self.data_dir / "PG_VERSION").read_text().strip()

    def sql(self, text: str) -> str:
        """Run SQL and backslash commands; return bare rows without the last newline."""
        output = self._run("psql", "-XAtq", "--set=ON_ERROR_STOP=1", stdin=text)
        return output.removesuffix("\n")

    def pgbench(self, script_text: str, *args: str) -> str:
        """Run a custom script, without pgbench's vacuum, and return the report.

        Each run of a server has the next seed, so that tests repeat and runs still differ.
        """
        seed = f"--random-seed={next(self._seeds)}"
        return self._run("pgbench", "--no-vacuum", "--file=-", seed, *args, stdin=script_text)

    def sysbench(self, test: str, *args: str) -> str:
        where = (f"--pgsql-host={self._folder}", "--pgsql-user=postgres", "--pgsql-db=postgres")
        return self._run(shutil.which("sysbench"), test, "--db-driver=pgsql", *where, *args)

    def start(self, settings: dict[str, str]) -> None:
        self._run("initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "--username=postgres")
        settings = {
            "shared_preload_libraries": "pg_stat_statements",
            "fsync": "off",
            **settings,
            "listen_addresses": "",
            "port": _PORT,
            "unix_socket_directories": str(self._folder),
        }
        with (self.data_dir / "postgresql.conf").open("a") as configuration:
            for name, value in settings.items():
                escaped = value.replace("\\", "\\\\").replace("'", "''")
                configuration.write(f"{name} = '{escaped}'\n")
        log = self._folder / "server.log"
        try:
            self._run("pg_ctl", "start", "--wait", f"--log={log}")
        except RuntimeError as error:
            error.add_note(log.read_text() if log.exists() else "the server wrote no log")
            raise
        self.sql("CREATE EXTENSION pg_stat_statements")

    def stop(self, mode: str = "immediate") -> None:
        if (self.data_dir / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def _run(self, program: str, *args: str, stdin: str = "") -> str:
        owner = self._owner
        result = subprocess.run(
            [self._bindir / program, *args],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self._folder,
            env=self._environment,
            user=owner.pw_uid if owner else None,
            group=owner.pw_gid if owner else None,
            extra_groups=[] if owner else None,
            timeout=_TIMEOUT_S,
            check=False,
        )
        if result.returncode:
            raise RuntimeError(f"{program} exited with {result.returncode}: {result.stderr}")
        return result.stdout


@contextmanager
def throwaway_server(settings: dict[str, str], bindir: Path | None = None) -> Iterator[Server]:
    """Start a server with `settings` added to its configuration; stop and remove it after."""
    folder = Path(tempfile.mkdtemp(prefix="pgstatsim-test-"))
    try:
        server = Server(folder, bindir or find_bindir())
        try:
            server.start(settings)
            yield server
        finally:
            server.stop()
    finally:
        shutil.rmtree(folder)
