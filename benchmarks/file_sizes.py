"""Measures the files that a server leaves at shutdown: the collector's, and the module's dump.

Usage: python benchmarks/file_sizes.py BINDIR_OF_VERSION_13
"""

import sys

from servers import MODULE, running_server, with_module

UNCOUNTED = "FROM pg_stat_user_tables WHERE n_tup_ins + seq_scan = 0"


def count_every_table(server):
    """The collector drops messages in a burst, so tables that it has missed are read again."""
    while int(server.sql(f"SELECT count(*) {UNCOUNTED}")):
        server.sql(f"SELECT format('TABLE %I', relname) {UNCOUNTED} \\gexec\nSELECT pg_sleep(1)")


def main(bindir):
    for tables in (1000, 10_000):
        with running_server(bindir, with_module()) as server:
            server.sql(
                "SELECT format('CREATE TABLE t%s AS SELECT 1', n) "
                f"FROM generate_series(1, {tables}) n \\gexec\nSELECT pg_sleep(1)"
            )
            count_every_table(server)
            server.stop()
            size = max(path.stat().st_size for path in (server.folder / "pg_stat").glob("db_*"))
            print(f"{tables} tables: a statsfile of {size} bytes")

    with running_server(bindir, with_module()) as server:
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
