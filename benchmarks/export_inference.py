"""How well one export predicts a real server's misses under other settings.

Usage: python benchmarks/export_inference.py [BINDIR]

It takes about five minutes.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from servers import MODULE, restart, running_server, with_module

import pgstatsim

EXPORT_MAX = 1500
TRANSACTIONS = 150_000
CHANGES = ({"max": EXPORT_MAX // 5}, {"max": 4 * EXPORT_MAX}, {"track_utility": "off"})
COLUMNS = ", ".join(f"0 AS c{index}" for index in range(100))


def select(key):
    picks = "".join(f"\\set {name} :k / {100**at} % 100\n" for at, name in enumerate("abcd"))
    return f"\\set k {key}\n{picks}SELECT c:a , c:b , c:c , c:d FROM wide WHERE c0 = 1;"


def named(statements):
    return f"\\set n random(1, 1000000000)\n{statements}"


ONE_OFF = select("random(1000000, 99999999)")
DO_BLOCK = named("DO $$ BEGIN PERFORM :n ; END $$;")
TEMPORARY = named("CREATE TEMP TABLE t_:n (a int);\nDROP TABLE t_:n ;")
CURSOR = named("DECLARE c_:n CURSOR WITH HOLD FOR TABLE wide;\nCLOSE c_:n ;")
#: Each script with its weight in percent.
MIXES = {
    "Zipf 1.05 over 500,000; DO blocks": {
        select("random_zipfian(1, 500000, 1.05)"): 96,
        DO_BLOCK: 4,
    },
    "Zipf 1.1 over 30,000; one-offs; temporary tables": {
        select("random_zipfian(1, 30000, 1.1)"): 94,
        ONE_OFF: 5,
        TEMPORARY: 1,
    },
    "400 hot; a pool of 12,000; DO blocks": {
        select("random(1, 400)"): 77,
        select("random(1001, 13000)"): 20,
        DO_BLOCK: 3,
    },
    "800 hot; one-offs; cursors": {select("random(1, 800)"): 90, ONE_OFF: 7, CURSOR: 3},
}


def run(server, mix):
    """Returns about how many statements that sent."""
    files = [
        f"-f{server.workspace.write(f'{index}.sql', script)}@{weight}"
        for index, (script, weight) in enumerate(mix.items())
    ]
    server.run_client("pgbench", "-n", f"-t{TRANSACTIONS}", *files)
    lines = {script: sum(line[0] != "\\" for line in script.splitlines()) for script in mix}
    return TRANSACTIONS * sum(lines[script] * weight / 100 for script, weight in mix.items())


def steady_miss_ratio(server, mix, changes):
    restart(server, with_module(**{"max": EXPORT_MAX, **changes}))
    server.sql(f"SELECT {MODULE}_reset()")
    run(server, mix)
    before = int(server.sql(f"SELECT dealloc FROM {MODULE}_info"))
    statements = run(server, mix)
    passes = int(server.sql(f"SELECT dealloc FROM {MODULE}_info")) - before
    return passes * (changes.get("max", EXPORT_MAX) // 20) / statements


def check(name, bindir):
    with (
        running_server(bindir, with_module(max=EXPORT_MAX)) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        server.sql(f"CREATE EXTENSION {MODULE}")
        server.sql(f"CREATE TABLE wide AS SELECT {COLUMNS}; SELECT {MODULE}_reset()")
        run(server, MIXES[name])
        files = {"workload": Path(folder) / "view.csv", "info": Path(folder) / "info.csv"}
        for path, view in zip(files.values(), (MODULE, f"{MODULE}_info"), strict=True):
            path.write_text(server.sql(f"COPY (SELECT * FROM {view}) TO STDOUT CSV HEADER"))
        for changes in CHANGES:
            answer = pgstatsim.predict(**files, export_max=EXPORT_MAX, clients=1, **changes)
            predicted = answer.miss_ratio
            measured = steady_miss_ratio(server, MIXES[name], changes)
            error = f"{100 * (predicted / measured - 1):+.1f}%"
            print(f"{name}, {changes}: {predicted:.4f} for {measured:.4f}, {error}", flush=True)


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, MIXES, [sys.argv[1] if sys.argv[1:] else None] * len(MIXES)))
