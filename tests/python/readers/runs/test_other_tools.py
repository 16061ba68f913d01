"""The results of sysbench and BenchBase."""

import json
import re

import pytest
import runs_from_text

import pgstatsim
from pgbench_samples import summary
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.sources import read_runs
from real_postgres import throwaway_server

read = runs_from_text.read

OLD_SYSBENCH = """\
sysbench 0.5:  multi-threaded system evaluation benchmark
Number of threads: 4
[   5s] threads: 4, tps: 410.20, reads: 5742.80, writes: 1640.80, response time: 12.10ms (95%)
[  10s] threads: 4, tps: 389.80, reads: 5457.20, writes: 1559.20, response time: 13.00ms (95%)
OLTP test statistics:
    transactions:                        4000   (400.00 per sec.)
    read/write requests:                 72000  (7200.00 per sec.)
    ignored errors:                      80     (8.00 per sec.)
    total time:                          10.0012s
         avg:                                  9.99ms
"""
SUMMARY = {
    "DBMS Version": "PostgreSQL 17.2 on x86_64",
    "Benchmark Type": "tpcc",
    "Final State": "EXIT",
    "terminals": "16",
    "scalefactor": "10",
    "Latency Distribution": {"Average Latency (microseconds)": 2500},
    "Throughput (requests/second)": 640.5,
    "Goodput (requests/second)": 600.25,
}
SERIES = "Time (seconds),Throughput (requests/second),Latency (ms)\n0,600,2\n5,700,2\n10,9,2\n"


@pytest.fixture(scope="module")
def server():
    with throwaway_server({}) as server:
        server.sysbench("oltp_read_only", "--table-size=1000", "prepare")
        yield server


def run_sysbench(server, *flags):
    return server.sysbench("oltp_read_only", "--table-size=1000", "--threads=2", *flags, "run")


def test_real_runs_give_the_verdict_of_their_bare_numbers(server, tmp_path):
    outputs = {"few rows": [], "many rows": []}
    with (tmp_path / "both.log").open("w") as both:
        for number in range(4):
            for (side, kept), rows in zip(outputs.items(), (10, 900), strict=True):
                kept.append(run_sysbench(server, "--events=300", f"--range-size={rows}"))
                both.write(f"=== {side}, run {number} ===\n{kept[-1]}")
    for side, kept in outputs.items():
        (tmp_path / side).write_text("".join(kept))
    bare = [
        [float(re.search(r"transactions:.*\((\S+)", output)[1]) for output in kept]
        for kept in outputs.values()
    ]
    (expected,) = pgstatsim.compare(*bare, paired=False).comparisons
    for files in (list(outputs), ["both.log"]):
        (delta,) = pgstatsim.compare(*(tmp_path / f for f in files), paired=False).comparisons
        assert [list(delta.base_values), list(delta.candidate_values)] == bare
        assert (delta.verdict, delta.p_value) == (expected.verdict, expected.p_value)


def test_a_real_run_at_a_fixed_rate_is_marked(server, read):
    output = run_sysbench(server, "--time=2", "--rate=50", "--report-interval=1", "--histogram")
    (run,) = read(output).runs
    assert (run.is_rate_limited, run.clients, run.tool[:10]) == (True, 2, "sysbench 1")
    assert run.latency_ms == pytest.approx(float(re.search(r"avg: +(\S+)", output)[1]), abs=0.006)
    assert run.progress_tps


def test_an_old_sysbench_amid_its_commands(read):
    command = "$ sysbench --pgsql-password=hunter2 oltp_read_write {}\n"
    prepare = command.format("prepare") + OLD_SYSBENCH.partition("\n")[0] + "\n"
    runs = read(prepare + command.format("run") + OLD_SYSBENCH * 2)
    assert [(run.tps, run.latency_ms, run.script, run.progress_tps) for run in runs.runs] == [
        (400, 9.99, "oltp_read_write", (410.2, 389.8))
    ] * 2
    assert "ignored 80 errors" in runs.warnings[0]


def test_only_the_lines_that_grep_leaves(read):
    lines = "".join(f"    transactions:   9000 ({tps} per sec.)\n" for tps in (300.5, 310.5))
    assert [run.tps for run in read(lines).runs] == [300.5, 310.5]


def test_a_broken_run_is_set_aside(read):
    start = OLD_SYSBENCH.partition("OLTP")[0]
    runs = read(f"{start}FATAL: the server closed the connection\n{OLD_SYSBENCH}{start}").runs
    assert [run.usable for run in runs] == [False, True, False]
    assert read(start).runs[0].tps == 400


def test_benchbase_summaries(read):
    failed = {**SUMMARY, "Final State": "ERROR"}
    runs = read(f"first:\n{json.dumps(SUMMARY, indent=1)}\nsecond:\n{json.dumps(failed)}")
    run = runs.runs[0]
    assert (run.tps, run.goodput_tps, run.latency_ms) == (640.5, 600.25, 2.5)
    assert (run.script, run.clients, run.scale, run.server_version) == ("tpcc", 16, 10, "17.2")
    assert "6.3% of its requests" in runs.warnings[0]
    assert not runs.runs[1].usable


def test_benchbases_log_and_series(read):
    logged = (
        "[INFO ] Rate limited reqs/s: Results(state=EXIT, nanoSeconds=60000000000, "
        "measuredRequests=38430) = 640.5 requests/sec (throughput), 640.0 requests/sec (goodput)\n"
    )
    assert [(run.tps, run.goodput_tps) for run in read(logged).runs] == [(640.5, 640)]
    assert [(run.tps, run.progress_tps) for run in read(SERIES).runs] == [(650, (600, 700))]


def test_benchbases_folder_counts_each_run_once(tmp_path):
    for stem in ("tpcc_2026-01-01_10-00-00", "tpcc_2026-01-01_11-00-00"):
        (tmp_path / f"{stem}.summary.json").write_text(json.dumps(SUMMARY))
        (tmp_path / f"{stem}.results.NewOrder.csv").write_text(SERIES)
        (tmp_path / f"{stem}.config.xml").write_text("<parameters/>")
    assert [run.tps for run in read_runs(tmp_path).runs] == [640.5, 640.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sysbench 1.0.20\nNumber of threads: 1\nevents per second: 9.5\n", "no transactions"),
        ("sysbench 1.0.20\nNumber of threads: 1\nFATAL: no such table\n", "a fatal error"),
        (OLD_SYSBENCH + summary(), "both pgbench and sysbench"),
        (json.dumps(SUMMARY)[:-3], "line 1: BenchBase's summary is cut short"),
        (SERIES * 2, "holds several runs"),
        (
            "Transaction Type Index,Transaction Name,Latency (microseconds)\n1,A,5\n",
            "single requests",
        ),
    ],
    ids=range(6),
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
