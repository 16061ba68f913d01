"""Measures the files that a server leaves at shutdown: the collector's, and the module's dump.

Usage: python benchmarks/file_sizes.py BINDIR_OF_VERSION_13
"""

import sys

from pgstatsim.live.installation import find_installation
from pgstatsim.live.server import Server
from pgstatsim.live.workspace import private_workspace

MODULE = "pg_stat_statements"


def started(workspace, bindir):
    server = Server(workspace, "the benchmark", find_installation(bindir))
    server.create()
    server.launch({"fsync": "off", "shared_preload_libraries": MODULE})
    server.wait_until_ready()
    return server


def main(bindir):
    with private_workspace() as workspace:
        for tables in (1000, 10_000):
            server = started(workspace, bindir)
            server.sql(
                "SELECT format('CREATE TABLE t%s AS SELECT 1', n) "
                f"FROM generate_series(1, {tables}) n \\gexec\nSELECT pg_sleep(1)"
            )
            server.stop()
            size = max(path.stat().st_size for path in (server.folder / "pg_stat").glob("db_*"))
            print(f"{tables} tables: a statsfile of {size} bytes")

        server = started(workspace, bindir)
        server.run_client("pgbench", "-iq")
        server.run_client("pgbench", "-t100")
        server.sql(f"CREATE EXTENSION {MODULE}")
        counts = server.sql(
            "SELECT count(*), count(*) FILTER (WHERE query ~* '^(select|insert|update)') "
            f"FROM {MODULE}"
        )
        server.stop()
        size = (server.folder / "pg_stat" / f"{MODULE}.stat").stat().st_size
        print(f"After pgbench, entries|planned ones: {counts}; a dump of {size} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
