"""Made-up files of every kind, and the ways in which they are damaged."""

import json
import re
from pathlib import Path

from pgbench_samples import aggregate_log, old_summary, progress, summary, transaction_log

_STORED = Path(__file__).resolve().parents[1] / "tests" / "stored" / "0.1"
_STORED_JSON = sorted(path for path in _STORED.rglob("*.json") if path.stem != "machine")
_FAILURES = "number of failed transactions: 3 (0.1%)\nnumber of transactions skipped: 2\n"
_TUPLES = "{} of 200000 tuples (50%) done (elapsed 0.25 s, remaining 0.25 s)\n"
_RESET, _NOW = "2026-01-01 00:00:00.5+00", "2026-01-02 00:10:00+01:30"
_EXPORT = """\
userid,dbid,toplevel,queryid,query,calls,total_exec_time,local_blks_hit
10,5,t,-71,"SELECT a, 'b' FROM s.t /* c */ WHERE id IN ($1, $2)",5000,12.5,0
10,5,f,72,"INSERT INTO t VALUES ($1, now()),
 ($2, E'\\'')",40,0.25,0
10,5,t,73,CREATE TEMP TABLE t_1 (a int) -- d,1,3,2
11,5,t,74,DO $a$ BEGIN END $a$,1,1,0
12,5,t,,<insufficient privilege>,9,1,0
"""
_ALIGNED = """\
shop=# SELECT query, calls, total_time FROM pg_stat_statements;
     query      | calls | total_time
----------------+-------+------------
 SELECT a || $1+|  5000 |        1.5
   FROM t       |       |
 SAVEPOINT s1   |     7 |       0.25
(2 rows)
"""
_RECORD = "-[ RECORD {} ]--+---\nquery | SELECT ?+\n      | FROM t\ncalls | 7\nmean_time | 1.5\n"
_LSCPU = {
    "Architecture": "x86_64",
    "CPU(s)": "48",
    "Off-line CPU(s) list": "44,45-47",
    "Vendor ID": "GenuineIntel",
    "Model name": "Xeon",
    "CPU family": "6",
    "Model": "85",
    "Thread(s) per core": "2",
    "Core(s) per socket": "12",
    "Socket(s)": "2",
    "L2 cache": "1024K",
    "L3": "33.5 MiB (2 instances)",
}
PROFILE = {
    "format": "pgstatsim-machine",
    "format_version": 1,
    "name": "mine",
    "description": "A server",
    "evidence": "calibrated",
    "based_on": "c7i",
    "cpu_time_scale": {"value": 1.5},
    "measured_up_to_vcpus": 4,
    "hardware": {
        "vcpus": 8,
        "threads_per_core": 2,
        "vcpus_per_complex": 4,
        "vcpus_per_socket": 8,
        "l2_bytes": 1048576,
        "l3_bytes": 33554432,
    },
    "costs": {
        "pause_ns": {"value": 40, "unit": "ns"},
        "time_slice_ns": {"value": 3000000, "unit": "ns"},
        "smt_slowdown": {"value": 0.4, "unit": "share"},
    },
    "uncertainty": {
        "model_error_floor": 0.04,
        "model_error_slope": 0.2,
        "costs": ["pause_ns", "lookup_ns"],
        "log_covariance": [[0.1, 0.01], [0.01, 0.2]],
    },
}

_SCAN = {"Node Type": "Seq Scan", "Actual Rows": 9, "Actual Loops": 2, "Filter": "(a = 1)"}
_PLAN = [{"Plan": {**_SCAN, "Shared Hit Blocks": 3, "Plans": [_SCAN]}, "Execution Time": 0.9}]

SAMPLES = {
    "summary": [
        summary() + summary("1,900.5", processed="90/90", extra=_FAILURES),
        "$ pgbench -C -R 50 -T 60\n" + old_summary("300.100000") + "tps = 1800\n",
        summary() + "SQL script 1: a\n - 9 transactions (tps = 1.5)\nclient 1 aborted\n",
    ],
    "progress": [progress(10, 0, 12.5), progress(9, 8, tail=", 1 failed, lag 1 ms") + summary()],
    "log": [
        transaction_log([2, 3, 2]),
        transaction_log([2], every=9, tail=" 40 0") + "0 19 failed 0 1800000001 5 7 0\n",
        aggregate_log([4, 5, 0, 6], interval_s=5),
        aggregate_log([4, 5, 6], tail=" 1 1 0 1 2 0 0 1 1"),
    ],
    "timings": [
        "$ pgbench -i -s 2\n" + _TUPLES.format(100000) + _TUPLES.format(200000),
        "done in 1.50 s (drop tables 0.01 s, vacuum 0.40 s).\n",
        "real\t1m2.500s\nuser\t0m0.100s\nreal 3.25\n",
    ],
    "numbers": ["tps\n1200.5\n1 300,25 # warm\nn/a\n", "[1.5, 2e3, 1700]", "12 ms\n13.5 ms\n"],
    "table": [
        'run,clients,mode,note,tps,latency_us\n1,8,simple,"a\nb",100.5,2\n2,8,simple,,99,3\n',
        "Title\nscript;try1;try2\n-;ms;ms\ntpcb;1.234,5;1.200\nAverage;1;2\n",
        "| build | scale | time |\n|---|---|---|\n| a | 10 | 1.5 s |\n| b | 10 | 2.5 s |\n",
        "clients  tps\n4  100\n8  190\n",
    ],
    "csv": [
        _EXPORT,
        "Query;Calls;Mean Time (ms);Length;\nSET a = 1;5.000;1,5;9;\n",
        "query|calls|total_time\nSELECT a || $1\n  FROM t|50|1.5\nBEGIN|7|0.25\n(2 rows)\n",
        "calls\ttotal_time\tquery\n50\t1.5\tSELECT $1\n  FROM t\n7\t0.25\tFETCH c\n",
    ],
    "aligned": [
        _ALIGNED,
        "┌──┬──┐\n│ calls │ query │\n├───────┼───────┤\n│     7 │ BEGIN │\n└──┘\n",
    ],
    "expanded": [
        _RECORD.format(1) + _RECORD.format(2),
        "+-[ RECORD 1 ]--+\n| calls | 7     |\n| query | BEGIN |\n+-------+-------+\n",
    ],
    "json": [
        '[{"query": "SELECT \\"a\\" {", "calls": 5, "length": 15},\n{"calls": 7}]',
        '{"rows": [{"queryid": 1, "query": null, "calls": 5, "toplevel": true}]}\n',
    ],
    "info": [
        f"dealloc,stats_reset,now\n20,{_RESET},{_NOW}\n",
        " dealloc | stats_reset\n---------+---\n       3 |\n(1 row)\n",
        "dealloc|stats_reset|now\n1|Thu Jan 01 10:00:00 2026 CET|Fri Jan 02 10:00:00 2026 CET\n",
        "dealloc;stats_reset;now\n1 000;1/13/2026 1:00 PM;1/14/2026 2:00 AM\n",
    ],
    "settings": [
        (
            "# a\nshared_preload_libraries = 'a,b'\npg_stat_statements.max = 1000 # b\n"
            "work_mem = 4.5MB\npg_stat_statements.track_utility of\ninclude 'c'\n"
        ),
        "name,setting\nserver_version,16.2\ncompute_query_id,regress\nwork_mem,4096\n",
        " name | setting\n------+--------\n pg_stat_statements.track | all\n(1 row)\n",
        '[{"name": "server_version", "setting": "9.6.1"}]',
        (
            "shared_preload_libraries = 'pg_stat_statements,auto_explain,pg_stat_kcache'\n"
            "auto_explain.log_min_duration = 2ms\nlog_line_prefix = '%m %-10u '\n"
            "log_destination = 'csvlog'\nlogging_collector = on\nlog_statement = mod\n"
        ),
    ],
    "plan": [json.dumps(_PLAN), json.dumps(_PLAN, indent=2).replace("\n", " +\n")],
    "lscpu": [
        "".join(f"{label}:  {value}\n" for label, value in _LSCPU.items()),
        json.dumps({"lscpu": [{"field": key, "data": value} for key, value in _LSCPU.items()]}),
    ],
    "profile": [json.dumps(PROFILE), json.dumps({**PROFILE, "sizes": {"a": 2}, "twins": ["b"]})],
    "result": [path.read_text() for path in _STORED_JSON],
    "sweep": [(_STORED / "sweep.csv").read_text()],
    "scenario": [
        (
            'format_version = 1\nmachine = "c7i.large"\nclients = 8\ndistinct_ratio = 0.1\n'
            'pg_version = 15.4\nagainst = { track = "none" }\n[pg_stat_statements]\nmax = 1000\n'
        ),
        'observed_tps = 900\nanchor = ["clients=4", "max=200"]\ntrack_planning = true\n',
    ],
}

_NUMBER = re.compile(rb"\d+(?:\.\d+)?")
_WORD = re.compile(rb"\w+|\W")
_ODD_NUMBERS = (
    *("0", "1", "-1", "0.5", "1,234", "1024", "65536", "999999", "4294967296", "9e18", "9" * 18),
    *("1e308", "1e999", "1e-300", "5e-324", "nan", "inf", "9" * 400, "9" * 5000, "²", "٣", ""),
)
_ODD_TEXTS = (
    *"\n\r\t\f\x1c\x85\u2028 \"'\\,;|#=+-.[]{}()İ\u017f",
    *("", "\\n", "\\ud800", "\\u0000", "\x1b[", "null", "a" * 300),
)


def damage(data, random):
    """One change that a mutator of single bytes would hardly make."""
    pattern, odd = random.choice(((_NUMBER, _ODD_NUMBERS), (_WORD, _ODD_TEXTS)))
    found = list(pattern.finditer(data))
    if not found:
        return data
    old, new = random.choice(found), random.choice(odd).encode()
    if random.random() < 0.1:
        return data.replace(old[0], new, 20)
    return data[: old.start()] + new + data[random.choice((old.start(), old.end(), old.end())) :]
