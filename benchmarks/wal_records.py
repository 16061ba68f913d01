"""Counts the WAL records of the DDL loops and of tpcb-like, on a throw-away server.

Usage: python benchmarks/wal_records.py [BINDIR]
"""

import re
import sys
from collections import Counter

from servers import running_server

WARM_UP = 50
TRANSACTIONS = 200
CREATE = "CREATE TABLE foo(id serial, data text, anotherdata int);\n"
ALTER = "".join(f"ALTER TABLE foo ADD COLUMN col_{index:02} int;\n" for index in range(1, 20))
LOOPS = {
    "createtable": f"{CREATE}DROP TABLE foo;",
    "altertable": f"{CREATE}{ALTER}DROP TABLE foo;",
    "createfunction": (
        "CREATE FUNCTION foo(param int) RETURNS int LANGUAGE sql AS $b$SELECT 1 + $1;$b$;\n"
        "DROP FUNCTION foo(int);"
    ),
    "tpcb-like": None,
}
KINDS = {
    "tuple inserts and deletes": r"Heap +.*desc: (?:INSERT|DELETE)",
    "tuple updates": r"Heap +.*desc: (?:HOT_)?UPDATE",
    "new_cid": r"desc: NEW_CID",
    "commits": r"desc: COMMIT",
    "invalidation records": r"Transaction .*desc: INVALIDATION",
}
MESSAGE = re.compile(r"\b(?:catcache|relcache|snapshot|smgr|relsync|catalog|relmap)\b")


def count(server, script):
    is_old = server.installation.version < (10,)
    position = "pg_current_xlog_insert_location()" if is_old else "pg_current_wal_insert_lsn()"
    files = [f"-f{server.workspace.write('loop.sql', script)}"] if script else []
    server.run_client("pgbench", "-n", f"-t{WARM_UP if script else 20_000}", *files)
    start = server.sql(f"SELECT {position}")
    server.run_client("pgbench", "-n", f"-t{TRANSACTIONS}", *files)
    end = server.sql(f"SELECT {position}")
    server.sql("CREATE TABLE flushed(); DROP TABLE flushed")
    program = server.installation.bindir / ("pg_xlogdump" if is_old else "pg_waldump")
    folder = server.folder / ("pg_xlog" if is_old else "pg_wal")
    lines = server.workspace.run([program, "-p", folder, "-s", start, "-e", end])[1].splitlines()
    counts = Counter(records=len(lines))
    counts["bytes"] = int(server.sql(f"SELECT '{end}'::pg_lsn - '{start}'"))
    for line in lines:
        counts.update(kind for kind, pattern in KINDS.items() if re.search(pattern, line))
        if tuples := re.search(r"MULTI_INSERT\S* (?:ntuples: (\d+)|(\d+) tuples)", line):
            counts["tuple inserts and deletes"] += int(tuples[1] or tuples[2])
        if "desc: COMMIT" in line:
            counts["invalidations"] += len(MESSAGE.findall(line))
    return {name: round(total / TRANSACTIONS, 1) for name, total in counts.items()}


def main(bindir=None):
    for level in ("hot_standby", "logical"):
        with running_server(bindir, {"wal_level": level, "autovacuum": "off"}) as server:
            server.run_client("pgbench", "-iq")
            for name, script in LOOPS.items():
                print(name, level, count(server, script))


if __name__ == "__main__":
    main(*sys.argv[1:])
