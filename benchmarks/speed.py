"""Measures every figure of docs/speed.md in one run.

Usage: python benchmarks/speed.py PATH/TO/pgstatsim_benchmarks [PART ...]

The part `peers` needs SimPy and Debian's libsystemc-dev. Nothing else should run meanwhile.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from pgstatsim.validation.measurements import load_sources

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "benchmarks" / "peers"
TRIES = 5


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def google_benchmarks(program, pattern):
    """The best of three, by name."""
    flags = ("--benchmark_format=json", "--benchmark_repetitions=3", "--benchmark_min_time=0.2")
    rows = json.loads(output_of(program, f"--benchmark_filter={pattern}", *flags))["benchmarks"]
    tries = sorted((r for r in rows if r["run_type"] == "iteration"), key=lambda r: -r["cpu_time"])
    return {row["run_name"]: row for row in tries}


def command(*arguments):
    """Seconds from start to exit, peak megabytes, and the output."""
    started_s = time.perf_counter()
    words = [sys.executable, "-m", "pgstatsim", *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        peak_mb = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    return time.perf_counter() - started_s, peak_mb, output


def median_s(*arguments):
    return median(command(*arguments)[0] for _ in range(TRIES))


def peers(program):
    with tempfile.TemporaryDirectory() as folder:
        systemc = Path(folder) / "models"
        # SystemC must be told the standard that it was built with.
        flags = ("-std=c++20", "-DSC_CPLUSPLUS=201703L", "-O3", f"-I{ROOT}", "-o", systemc)
        output_of("c++", *flags, PEERS / "systemc_models.cc", "-lsystemc")
        for model, ours in google_benchmarks(program, "^(mm1|lock)$").items():
            print(f"{model}: {ours['cpu_time']:.0f} ms, response {ours['response']:.1f}")
            runs = {
                "SystemC": ([systemc], 3),
                "SimPy": ([sys.executable, PEERS / "simpy_models.py"], 1),
            }
            for name, (words, tries) in runs.items():
                outputs = (output_of(*words, model).split()[-2:] for _ in range(tries))
                seconds, response = min((float(a), float(b)) for a, b in outputs)
                ratio = 1e3 * seconds / ours["cpu_time"]
                print(f"  {name} takes {ratio:.1f} times as long; response {response:.1f}")


def rates(program):
    for name, row in google_benchmarks(program, "table_zipf|simulated_statements").items():
        print(f"{name}: {row['items_per_second'] / 1e6:.2f} million statements a second")


def rows(_program):
    (source,) = (source for source in load_sources() if source.name == "c7i_throughput")
    seconds, errors = [], []
    for row in source.measurements:
        if row.quantity == "tps":
            flags = (f"--{name.replace('_', '-')}={v}" for name, v in row.scenarios[0].items())
            elapsed_s, _, output = command("predict", "--json", *flags)
            seconds.append(elapsed_s)
            errors.append(json.loads(output)["sampling_error_points"])
    print(
        f"{len(seconds)} c7i rows: median {median(seconds):.2f} s, worst {max(seconds):.2f} s; "
        f"sampling error at most {max(errors):.2f}, above 0.5 in {sum(e > 0.5 for e in errors)}"
    )


def commands(_program):
    print(f"--help: {median_s('--help'):.3f} s")
    print(f"predict --model analytic: {median_s('predict', '--model=analytic'):.3f} s")
    ratios = ",".join(str(step / 100) for step in range(100))
    clients = ",".join(str(count) for count in range(1, 101))
    with tempfile.TemporaryDirectory() as folder:
        flags = ("--distinct-ratio", ratios, "--clients", clients, "--output", f"{folder}/rows.csv")
        one, two = (median_s("sweep", "--model=analytic", *flags, "--threads", n) for n in (1, 2))
    print(f"10,000 analytic points: {two:.2f} s on two threads, and {one:.2f} s on one")
    flags = ("sweep", "--distinct-ratio=0.1", "--seed=" + ",".join(map(str, range(1, 17))))
    one, two = (command(*flags, "--threads", count)[0] for count in (1, 2))
    print(f"16 simulated points: {one / two:.2f} times as fast on two threads")
    big = ("--max=100000", "--clients=5000", "--distinct-ratio=0.1", "--shapes=50000")
    print(f"max 100,000 with 5,000 clients: {command('predict', *big)[1]:.0f} MB")


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (peers, rates, rows, commands)}
    for part_name in sys.argv[2:] or PARTS:
        PARTS[part_name](sys.argv[1])
