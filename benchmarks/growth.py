"""Predicts a real server's CPU and deallocs at more load from one reading, and then measures them.

Run it while nothing else does. Usage: python benchmarks/growth.py [MACHINE]
"""

import re
import sys
import time

import psutil
from servers import MODULE, running_server, with_module

import pgstatsim

SECONDS = 10
CLIENTS = 8
TABLE = ", ".join(f"g AS c{index}" for index in range(100))
# A millisecond of work, in a query that is new to the table nearly every time.
SCRIPT = "".join(f"\\set {name} random(0, 99)\n" for name in "xyz") + (
    "SELECT sum(c:x), max(c:y), min(c:z) FROM wide;"
)


def observe(server, *flags):
    def deallocs():
        return int(server.sql("SELECT dealloc FROM pg_stat_statements_info"))

    before, started_s = deallocs(), time.monotonic()
    psutil.cpu_percent()
    script = server.workspace.write("growth.sql", SCRIPT)
    load = f"-f{script}", f"-c{CLIENTS}", f"-T{SECONDS}"
    report = server.run_client("pgbench", "-n", *load, *flags)
    cpu_pct, elapsed_s = psutil.cpu_percent(), time.monotonic() - started_s
    return {
        "rate": float(re.findall(r"tps = ([\d.]+)", report)[0]),
        "observed_cpu_pct": cpu_pct,
        "observed_deallocs_per_s": (deallocs() - before) / elapsed_s,
    }


def main(machine="lab-zen4"):
    with running_server(None, with_module(max=200)) as server:
        server.sql(f"CREATE EXTENSION {MODULE}")
        server.sql(f"CREATE TABLE wide AS SELECT {TABLE} FROM generate_series(1, 2000) g")
        most_tps = observe(server)["rate"]
        seen = observe(server, f"--rate={most_tps / 4}")
        today = pgstatsim.Scenario(machine=machine, clients=CLIENTS, max=200, shapes=10, **seen)
        print(f"Seen: {seen['rate']:,.0f} TPS at {seen['observed_cpu_pct']:.0f}% CPU")
        for factor in (2, 3):
            answer = pgstatsim.predict(today, load_factor=factor)
            real = observe(server, f"--rate={answer.load_tps}")
            print(
                f"{factor} times: CPU {answer.cpu_pct:.0f}% for {real['observed_cpu_pct']:.0f}%; "
                f"deallocs {answer.deallocs_per_s:.0f} for {real['observed_deallocs_per_s']:.0f}"
            )
        print(f"Its limit: {answer.load_factor_limit:.1f} times, for {most_tps / seen['rate']:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
