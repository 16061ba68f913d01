"""pgbench's summaries, progress lines and timings."""

import textwrap

import pytest
import runs_from_text

from pgbench_samples import old_summary, progress, summary
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.sources import read_runs
from real_postgres import throwaway_server

read = runs_from_text.read


def prefixed(prefix):
    return lambda text: textwrap.indent(text, prefix)


@pytest.mark.parametrize(
    "restyle",
    [
        prefixed(""),
        prefixed("    "),
        prefixed("> > "),
        prefixed("- "),
        prefixed("bench-1  | "),
        prefixed("2025-01-02T03:04:05.678Z "),
        lambda text: " ".join(text.split()),
        lambda text: textwrap.indent(textwrap.fill(text, 61), "> "),
        lambda text: text.replace(".", ","),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("\n", "\r\n"),
    ],
    ids=[
        *("plain", "indented", "quoted", "bulleted", "compose", "timestamps"),
        *("one line", "wrapped", "decimal commas", "hard spaces", "CRLF"),
    ],
)
def test_summaries_however_they_were_pasted(read, restyle):
    runs = read(restyle(f"Before:\n{old_summary()}\nand after:\n{summary()}"))
    assert (runs.kind, runs.warnings) == ("pgbench_summary", ())
    assert [
        (run.tps, run.latency_ms, run.script, run.scale, run.protocol, run.clients, run.usable)
        for run in runs.runs
    ] == [
        (500.7, 7.998, "tpcb-like", 5, "simple", 4, True),
        (2000.123456, 3.999, "select-only", 10, "prepared", 8, True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "tps = 10.5\ntps = 11.5",
        "a.log:tps = 10.5 (including connections establishing)\nb.log:tps = 11.5 (including c",
        (
            "tps = 10.4 (including connections establishing) tps = 10.5 (excluding connections "
            "establishing) 42 tps = 11.4 (including connections establishing) tps = 11.5 (excluding"
        ),
    ],
)
def test_bare_tps_lines(read, text):
    assert [(run.tps, run.usable) for run in read(text).runs] == [(10.5, True), (11.5, True)]


def test_lines_about_one_script_are_not_runs(read):
    scripts = (
        "SQL script 1: a.sql\n - 10 transactions (50.0% of total, tps = 1.000000)\n"
        " - number of transactions actually processed: 10 (tps = 1.000000)\n"
        " - number of failed transactions: 3 (0.000%)\n - latency average = 9.000 ms\n"
    )
    runs = read(summary() + scripts + summary("2100.5") + scripts)
    assert [(run.tps, run.latency_ms) for run in runs.runs] == [
        (2000.123456, 3.999),
        (2100.5, 3.999),
    ]
    assert runs.warnings == ()


@pytest.mark.parametrize(
    ("text", "tps", "is_guessed"),
    [
        ("$ pgbench -nC -T 60\n" + old_summary(excluding="560.0"), 500.1, False),
        (old_summary(excluding="9000.0"), 500.1, True),
        ("tps = 500.1 (including reconnection times)\n", 500.1, False),
    ],
)
def test_reconnecting_runs_include_their_connections(read, text, tps, is_guessed):
    runs = read(text)
    assert (runs.runs[0].tps, runs.runs[0].reconnects) == (tps, True)
    assert bool(runs.warnings) == is_guessed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (summary("7.5") + "pgbench: error: Run was aborted; the above results are", "aborted"),
        ("client 3 aborted in command 4\n" + old_summary(), "aborted"),
        (summary("7.5", processed="70/80"), "70 of 80"),
        (summary("0.000000", processed="0"), "no transaction"),
        (summary("-nan"), "above zero"),
        (summary("-5.0"), "above zero"),
        (summary().partition("latency")[0], "cut short"),
        (summary().partition("0.123")[0], "cut short"),
        (old_summary().rpartition("tps")[0], "cut short"),
        (progress(10, 20), "cut short"),
    ],
)
def test_broken_runs_are_kept_but_not_usable(read, text, cause):
    runs = read(summary() + text)
    assert [run.usable for run in runs.runs] == [True, False]
    assert cause in runs.runs[1].notes[0]
    assert cause in runs.warnings[0]


def test_failed_transactions_count_towards_those_planned(read):
    failed = "number of failed transactions: 10000 (33.333%)\n"
    runs = read(summary(processed="20000/30000", extra=failed))
    assert (runs.runs[0].usable, runs.runs[0].failed_transactions) == (True, 10000)
    assert "(33.3%) failed" in runs.warnings[0]


def test_rate_limited_runs_are_marked(read):
    lag = "rate limit schedule lag: avg 0.100 (max 2.000) ms\n"
    runs = read(summary(extra=lag) + summary("2001.5")).runs
    assert [run.is_rate_limited for run in runs] == [True, False]
    assert read(progress(5, 6, tail=", 0 failed, lag 0.1 ms")).runs[0].is_rate_limited


def test_a_quoted_run_is_pointed_out(read):
    assert "occurs 2 times" in read(summary() + prefixed("> ")(summary())).warnings[0]


def test_a_figure_in_a_note_is_not_a_run(read):
    runs = read(progress(10, 20) + "Yesterday I had tps = 1800.\n" + old_summary())
    assert [(run.tps, run.progress_tps) for run in runs.runs] == [(500.7, (10, 20))]
    assert "line 3: tps = 1800" in runs.warnings[0]


@pytest.mark.parametrize("figure", ["1,234.5", "1.234,5", "1 234,5"])
def test_grouped_digits(read, figure):
    assert read(f"tps = {figure}\n").runs[0].tps == 1234.5


def test_progress_lines_belong_to_the_summary_after_them(read):
    runs = read(progress(10, 20) + old_summary() + progress(30, 0, 50) + old_summary()).runs
    assert [run.progress_tps for run in runs] == [(10, 20), (30, 0, 50)]
    assert runs[1].progress_latency_ms == (2.5, 2.5)
    assert "no transaction finished in 1" in runs[1].notes[0]


def test_progress_lines_alone(read):
    runs = read(progress(10, 20) + progress(30, 50))
    assert runs.kind == "pgbench_progress"
    assert [(run.tps, run.usable) for run in runs.runs] == [(15, True), (40, True)]


LOADED = "300000 of 300000 tuples (100%) done (elapsed {} s, remaining 0.00 s).\n"
LOADING = "100000 of 300000 tuples (33%) done (elapsed 0.10 s, remaining 0.20 s).\n"
DONE = (
    "done in 1.75 s (drop tables 0.00 s, create tables 0.01 s, client-side generate 1.00 s, "
    "vacuum 0.24 s, primary keys 0.50 s).\n"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"$ time pgbench -i -s 7\n{DONE}\nreal\t0m1.801s\n", [(1.75, 7, None)]),
        (LOADING + LOADED.format(0.3) + DONE, [(1.75, 3, None)]),
        (
            LOADING + LOADED.format(0.3) + LOADED.format(0.4),
            [(0.3, 3, "load only"), (0.4, 3, "load only")],
        ),
        (DONE + "done in 0.45 s (vacuum 0.45 s).\n", [(1.75, None, None), (0.45, None, "vacuum")]),
        ("real 0m12.7s\nuser 0m1.0s\nreal 2m1,5s\n", [(12.7, None, None), (121.5, None, None)]),
        ("real 3.25\nuser 1.00\n", [(3.25, None, None)]),
    ],
)
def test_timings(read, text, expected):
    runs = read(text)
    assert runs.kind == "timings"
    assert [(run.seconds, run.scale, run.label) for run in runs.runs] == expected


def test_initialization_before_a_run_is_not_a_run(read):
    assert [run.tps for run in read(DONE + summary()).runs] == [2000.123456]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\0\1\2\3" * 9, "binary"),
        ("Nothing was measured, in 2 days.\n", "no runs"),
        (summary().partition("latency")[0], "truncated"),
        (summary().partition("0.123")[0], "truncated"),
        (LOADING, "truncated"),
        ("tps = 1,234\n", "decimals or thousands"),
        ("baseline-tps = 5000\n", "no runs"),
        ("pgbench: error: connection to server failed\n", "error message"),
        ("query,calls\nSELECT 1,5\n", "export of pg_stat_statements"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, cause):
    with pytest.raises(InputError, match=rf"^[^\n]*results[^\n]*: [^\n]*{cause}[^\n]*$"):
        read(text)


def test_a_real_pgbench_agrees_with_its_logs(read):
    with throwaway_server({}) as server:
        logs = server.data_dir.parent
        options = ("--client=2", "--jobs=2", "--transactions=200", "--log")
        plain = server.pgbench("SELECT 1", *options, "--log-prefix=plain")
        limited = server.pgbench("SELECT 1", *options, "--log-prefix=limited", "--rate=4000")
        logged = [read_runs(sorted(logs.glob(f"{name}.*"))).runs for name in ("plain", "limited")]
    runs = read(plain + limited).runs
    for run, (log,), is_limited in zip(runs, logged, (False, True), strict=True):
        assert (run.transactions, run.clients, run.is_rate_limited) == (400, 2, is_limited)
        assert (log.transactions, log.clients, log.is_rate_limited) == (400, 2, is_limited)
    assert logged[1][0].latency_ms == pytest.approx(runs[1].latency_ms, abs=0.001)
