"""Measures every figure of docs/speed.md in one run. Nothing else should run meanwhile.

It installs this checkout and the first release, each in a virtual environment of its own, and
builds their benchmarks. That needs git, CMake and Google Benchmark. The part `peers` also needs
SimPy and Debian's libsystemc-dev. All parts together take half an hour.
"""

import argparse
import csv
import gzip
import json
import math
import sys
import tempfile
from pathlib import Path
from statistics import fmean, median, variance

from builds import ROOT, Build, output_of

from pgstatsim.validation.measurements import load_sources

RELEASE = "f5a0fe7"
PEERS = ROOT / "benchmarks" / "peers"
DATA = ROOT / "benchmarks" / "data"
TRIES = 5
SEEDS = range(1, 13)
SLOWEST_ROWS = 8


def show(work, before, now, unit, target=None):
    """The figures are times or errors, so less is better."""
    ratio = before / now
    verdict = (
        "" if target is None else f"; target {target}, {'met' if ratio >= target else 'MISSED'}"
    )
    print(f"{work}: release {before:.3g}, now {now:.3g} {unit}; {ratio:.2f} times{verdict}")


def in_turns(builds, measure, tries=TRIES):
    """The best of each. They take turns, because a machine's speed wanders."""
    rounds = [[measure(build) for build in builds] for _ in range(tries)]
    return [min(figures) for figures in zip(*rounds, strict=True)]


def install(release, now):
    best_s = (min(build.install_s, build.install()) for build in (release, now))
    show("pip install .", *best_s, "s", 1)


def kernel(release, now):
    for model, target in (("mm1", 1.15), ("lock", None)):
        times_ms = in_turns(
            (release, now), lambda build, one=model: build.benchmark(one)["cpu_time"], 3 * TRIES
        )
        show(model, *times_ms, "ms", target)


def statements(release, now):
    for case in ("churn", "middling"):
        one_core, all_cores = f"simulated_statements/{case}", f"whole_run/{case}/real_time"
        runs = ((release, one_core), (now, one_core), (now, all_cores))
        before_ns, *now_ns = in_turns(runs, lambda run: run[0].ns_per_statement(run[1]))
        for cores, ns in zip(("one core", "all cores"), now_ns, strict=True):
            show(f"a statement, {case}, {cores}", before_ns, ns, "ns", 3)


def c7i_flags():
    (source,) = (source for source in load_sources() if source.name == "c7i_throughput")
    return [
        [f"--{name.replace('_', '-')}={value}" for name, value in row.scenarios[0].items()]
        for row in source.measurements
        if row.quantity == "tps"
    ]


def run_predict(build, *flags):
    return build.run("predict", "--json", *flags)


def spread_over_seeds_points(build, rows):
    def loss_pct(flags, seed):
        return json.loads(run_predict(build, *flags, f"--seed={seed}").output)["loss_pct"]

    return math.sqrt(fmean(variance(loss_pct(flags, seed) for seed in SEEDS) for flags in rows))


def predict(release, now):
    builds = release, now
    rows = c7i_flags()

    def best_seconds(flags):
        return in_turns(builds, lambda build: run_predict(build, *flags).seconds, 3)

    runs = [[run_predict(build, *flags) for build in builds] for flags in rows]
    times_s = [[run.seconds for run in pair] for pair in runs]
    by_side = [sorted(range(len(rows)), key=lambda row, s=side: times_s[row][s]) for side in (0, 1)]
    for row in {*by_side[0][-SLOWEST_ROWS:], *by_side[1][-SLOWEST_ROWS:]}:
        times_s[row] = best_seconds(rows[row])
    sides_s = list(zip(*times_s, strict=True))
    show(f"predict, slowest of {len(rows)} c7i rows", *map(max, sides_s), "s", 4)
    show("predict, median", *map(median, sides_s), "s", 1)

    errors = [
        [json.loads(run.output)["sampling_error_points"] for run in side]
        for side in zip(*runs, strict=True)
    ]
    show("its stated sampling error, mean", *map(fmean, errors), "points", 1)
    show("its stated sampling error, largest", *map(max, errors), "points", 1)
    for title, some in (("slowest", by_side[0][-SLOWEST_ROWS:]), ("other", by_side[0][5:100:12])):
        spreads = (spread_over_seeds_points(build, [rows[row] for row in some]) for build in builds)
        show(f"its spread over seeds, {len(some)} {title} rows", *spreads, "points", 1)


def accuracy(release, now):
    """Of the scored TPS that both predict."""
    errors = [
        {
            (case["source"], case["label"]): abs(case["error"])
            for case in json.loads(build.run("validate", "--json").output)["cases"]
            if case["quantity"] == "tps" and case["is_scored"]
        }
        for build in (release, now)
    ]
    shared = errors[0].keys() & errors[1].keys()
    means = (fmean(side[case] for case in shared) for side in errors)
    show(f"mean error of TPS in {len(shared)} cases of validate", *means, "%", 1)


def write_export(path, rows):
    """The lab's export, with other ids and other tables in each repetition."""
    with gzip.open(DATA / "lab_export.csv.gz", "rt", newline="") as stream:
        heading, *lab_rows = csv.reader(stream)
    id_at, text_at = heading.index("queryid"), heading.index("query")
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(heading)
        for count in range(rows):
            repetition, row = count // len(lab_rows), list(lab_rows[count % len(lab_rows)])
            row[id_at] = count + 1
            for name in ("wide", "t_"):
                row[text_at] = row[text_at].replace(name, f"r{repetition}_{name}")
            writer.writerow(row)
    return path


def advise(release, now):
    export = ("--workload", DATA / "lab_export.csv.gz", "--info", DATA / "lab_export_info.csv")
    large = ("--machine=c7i.24xlarge", "--clients=500", "--budget-pct=5")
    for title, flags in (("advise", export), ("advise, 96 vCPUs", (*export, *large))):
        seconds = in_turns(
            (release, now), lambda build, own=flags: build.run("advise", *own).seconds
        )
        show(title, *seconds, "s", 4)
        answers = (
            json.loads(build.run("advise", "--json", *flags).output) for build in (release, now)
        )
        errors = (answer["prediction"]["sampling_error_points"] for answer in answers)
        show("its stated sampling error", *errors, "points", 1)


def inspect(release, now):
    export = write_export(now.folder / "export.csv", 50_000)
    seconds = in_turns((release, now), lambda build: build.run("inspect", export).seconds)
    show("inspect, 50,000 rows", *seconds, "s", 3)


def show_growth(what, time_factor, memory_factor):
    verdict = "met" if time_factor <= 2 and memory_factor <= 10 else "MISSED"
    print(
        f"ten times the {what}: {time_factor:.2f} times the time of each, "
        f"{memory_factor:.2f} times the memory; targets 2 and 10, {verdict}"
    )


def tenfold(_release, now):
    usual = {"clients": 256, "cores": 8, "max": 5000, "shapes": 10_000}
    python_mb = now.peak_mb("machines")

    def own_mb(sizes):
        flags = [f"--{name}={value}" for name, value in sizes.items()]
        flags += ("--machine=c7i.24xlarge", "--distinct-ratio=0.1", "--zipf=1")
        return now.peak_mb("predict", *flags) - python_mb

    usual_mb = own_mb(usual)
    for name, value in usual.items():
        cases = ("simulated_statements/middling", f"simulated_statements/tenfold_{name}")
        usual_ns, tenfold_ns = in_turns(cases, now.ns_per_statement)
        show_growth(name, tenfold_ns / usual_ns, own_mb({**usual, name: 10 * value}) / usual_mb)
    exports = [write_export(now.folder / f"{rows}.csv", rows) for rows in (50_000, 500_000)]
    few_s, many_s = in_turns(exports, lambda export: now.run("inspect", export).seconds, 2)
    few_mb, many_mb = (now.peak_mb("inspect", export) - python_mb for export in exports)
    show_growth("rows", many_s / few_s / 10, many_mb / few_mb)


def commands(_release, now):
    def seconds(*arguments):
        return min(now.run(*arguments).seconds for _ in range(TRIES))

    print(f"--help: {seconds('--help'):.3f} s")
    print(f"predict --model analytic: {seconds('predict', '--model=analytic'):.3f} s")
    ratios = ",".join(str(step / 100) for step in range(100))
    clients = ",".join(str(count) for count in range(1, 101))
    with tempfile.TemporaryDirectory() as folder:
        flags = ("--distinct-ratio", ratios, "--clients", clients, "--output", f"{folder}/rows.csv")
        one, two = (seconds("sweep", "--model=analytic", *flags, "--threads", n) for n in (1, 2))
    print(f"10,000 analytic points: {two:.2f} s on two threads, and {one:.2f} s on one")
    flags = ("sweep", "--distinct-ratio=0.1", "--seed=" + ",".join(map(str, range(1, 17))))
    one, two = (seconds(*flags, "--threads", count) for count in (1, 2))
    print(f"16 simulated points: {two:.2f} s on two threads, and {one:.2f} s on one")
    big = ("--max=100000", "--clients=5000", "--distinct-ratio=0.1", "--shapes=50000")
    print(f"max 100,000 with 5,000 clients: {now.peak_mb('predict', *big):.0f} MB")


def peers(_release, now):
    systemc = now.folder / "systemc_models"
    # SystemC must be told the standard that it was built with.
    flags = ("-std=c++20", "-DSC_CPLUSPLUS=201703L", "-O3", f"-I{ROOT}", "-o", systemc)
    sources = (PEERS / "systemc_models.cc", ROOT / "sim" / "random.cc")
    output_of("c++", *flags, *sources, "-lsystemc")
    for model in ("mm1", "lock"):
        ours = min((now.benchmark(model) for _ in range(3)), key=lambda row: row["cpu_time"])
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


def main():
    every = (
        install,
        kernel,
        statements,
        predict,
        accuracy,
        advise,
        inspect,
        tenfold,
        commands,
        peers,
    )
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Default: {', '.join(parts)}.")
    parser.add_argument(
        "--folder", type=Path, help="Keeps the builds there, and reuses those still current."
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.folder or Path(scratch)).resolve()
        # The first one fills pip's cache, so it is not ours that gains from that.
        now = Build(folder / "now", commit=None)
        release = Build(folder / "release", commit=RELEASE)
        for name in options.parts or parts:
            parts[name](release, now)


if __name__ == "__main__":
    main()
