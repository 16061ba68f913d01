"""Measures the rate and the memory of reading pgbench's logs.

Usage: python benchmarks/read_logs.py [LINES ...]

Each log is piped into a process of its own, so that it needs no disk and has its own peak memory.
The rate is by that process's CPU time, which leaves out the time taken to make the log.
"""

import random
import resource
import subprocess
import sys
import time

from pgstatsim.readers.runs.sources import read_runs

CLIENTS = 16
TPS = 20_000
START_S = 1_800_000_000


def transaction_lines(count):
    generator = random.Random(1)
    template = "".join(
        f"{row % CLIENTS} {{{row // CLIENTS}}} {generator.randrange(200, 3000)} 0 @ {row * 50}\n"
        for row in range(TPS)
    )
    rows_per_client = TPS // CLIENTS
    for second in range(count // TPS):
        numbers = range(second * rows_per_client, (second + 1) * rows_per_client)
        yield template.format(*numbers).replace("@", str(START_S + second))


def aggregate_lines(count):
    rest = " 20000 16000000 14000000000 200 3000 0 0 0 0 0 0 0 0 0\n"
    for start in range(START_S, START_S + count, 10_000):
        yield rest.join(map(str, range(start, start + 10_000))) + rest


def read_and_report():
    start_s = time.process_time()
    (run,) = read_runs("-").runs
    cpu_s = time.process_time() - start_s
    lines = run.rows or run.intervals
    assert run.tps == TPS
    # Linux counts in kilobytes, and macOS in bytes.
    unit_bytes = 1 if sys.platform == "darwin" else 1024
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit_bytes / 1e6
    print(f"{lines:>13,} lines  {lines / cpu_s / 1e6:.2f} million a second  {peak_mb:.0f} MB")


def main(counts):
    for kind, pieces in (("transactions", transaction_lines), ("aggregate", aggregate_lines)):
        for count in counts:
            print(f"{kind:<13}", end="", flush=True)
            command = [sys.executable, __file__, "--read"]
            with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as reader:
                reader.stdin.writelines(pieces(count))
            if reader.returncode:
                sys.exit(reader.returncode)


if __name__ == "__main__":
    if sys.argv[1:] == ["--read"]:
        read_and_report()
    else:
        main([int(count) for count in sys.argv[1:]] or [1_000_000, 5_000_000])
