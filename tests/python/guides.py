"""Follows a guide: each `sh` block is a step, and a `text` block right behind it is its output."""

import doctest
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from real_postgres import find_bindir, throwaway_server

ROOT = Path(__file__).parents[2]
GUIDES = ROOT / "docs" / "guides"

# As Django sends it for an atomic block inside a transaction.
_ORDER = """
\\set id random(1, 10000)
\\set name random(1, 1000000000)
BEGIN;
SELECT total FROM orders WHERE id = :id;
SAVEPOINT s:name;
UPDATE orders SET total = total + 1 WHERE id = :id;
RELEASE SAVEPOINT s:name;
COMMIT;
"""


@dataclass(frozen=True)
class Step:
    commands: str
    shown: str

    @property
    def needs_a_server(self):
        return bool(re.search(r"(?m)^(psql|pgstatsim (capture|measure))\b", self.commands))

    def run(self, folder, environment=None, prelude=""):
        path = f"{Path(sys.executable).parent}:{find_bindir()}:{os.environ['PATH']}"
        run = subprocess.run(
            ["bash", "-ec", f"{prelude}\n{self.commands}"],
            cwd=folder,
            env={**os.environ, **(environment or {}), "PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert run.returncode == 0, run.stderr
        return run.stdout

    def is_shown_truly(self, output):
        """Three dots stand for what the page leaves out."""
        options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        return doctest.OutputChecker().check_output(self.shown or "...", output, options)


def steps_of(page):
    pattern = r"(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return [Step(*found) for found in re.findall(pattern, page.read_text())]


@contextmanager
def busy_shop():
    """The server of the first guide, under its load. Yields the environment that leads to it."""
    with throwaway_server({"pg_stat_statements.max": "1000"}) as server:
        server.sql(
            "CREATE DATABASE shop;\n\\connect shop\nCREATE EXTENSION pg_stat_statements;"
            "CREATE TABLE orders AS SELECT id, 0 AS total FROM generate_series(1, 10000) id;"
            "ALTER TABLE orders ADD PRIMARY KEY (id); VACUUM ANALYZE;"
            "CREATE ROLE monitor LOGIN IN ROLE pg_read_all_stats;"
            "SELECT pg_stat_statements_reset();"
        )
        folder = server.data_dir.parent
        (folder / "order.sql").write_text(_ORDER)
        where = {"PGHOST": str(folder), "PGPORT": "5432"}
        load = ("-n", "-f", "order.sql", "-U", "postgres", "-c", "8", "-R", "400", "-T", "300")
        with subprocess.Popen(
            [find_bindir() / "pgbench", *load, "shop"],
            cwd=folder,
            env={**os.environ, **where},
            stdout=subprocess.DEVNULL,
        ) as pgbench:
            try:
                while int(server.sql("SELECT dealloc FROM pg_stat_statements_info")) < 20:
                    assert pgbench.poll() is None
                    time.sleep(0.2)
                yield where
            finally:
                pgbench.terminate()
