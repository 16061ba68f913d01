"""pgbench's transaction logs and aggregate logs."""

import pytest
import runs_from_text

from pgbench_samples import START_S, aggregate_log, transaction_log
from pgstatsim.errors import InputError
from pgstatsim.readers.runs.sources import read_runs

read = runs_from_text.read


def test_partial_seconds_are_left_out_of_the_rate(read):
    runs = read(transaction_log([7, 3000, 0, 6000, 9]))
    (run,) = runs.runs
    assert (runs.kind, runs.warnings) == ("pgbench_log", ())
    assert (run.tps, run.progress_tps, run.latency_ms) == (3000, (3000, 0, 6000), 0.5)
    assert (run.rows, run.transactions, run.clients) == (9016, 9016, 1)


def test_a_log_without_a_whole_second_is_timed_exactly(read):
    assert read(transaction_log([2000])).runs[0].tps == pytest.approx(2000, rel=1e-4)


def test_a_sample_has_only_latency(read):
    runs = read(transaction_log([50, 50, 50], every=10))
    assert (runs.runs[0].tps, runs.runs[0].latency_ms, runs.runs[0].rows) == (None, 0.5, 150)
    assert "sample of about 10%" in runs.warnings[0]


def test_skipped_and_failed_rows_are_not_transactions(read):
    text = transaction_log([5, 10, 5], tail=" 80")
    text = text.replace("0 7 500", "0 7 skipped").replace("0 8 500", "0 8 serialization")
    (run,) = read(text).runs
    assert (run.tps, run.transactions, run.failed_transactions, run.rows) == (8, 18, 1, 20)
    assert (run.latency_ms, run.is_rate_limited, len(run.notes)) == (0.5, True, 2)


@pytest.mark.parametrize(("tail", "is_limited"), [(" 0", False), (" 75", True), (" 75 0", True)])
def test_lag_is_told_from_retries(read, tail, is_limited):
    assert read(transaction_log([5], tail=tail)).runs[0].is_rate_limited == is_limited


def test_the_threads_of_a_process_are_one_run(tmp_path):
    for name, client in {"900": 0, "900.1": 1, "1000": 0}.items():
        (tmp_path / f"pgbench_log.{name}").write_text(transaction_log([1, 10, 1], client=client))
    assert [(run.tps, run.clients) for run in read_runs(tmp_path).runs] == [(20, 2), (10, 1)]
    assert read_runs(tmp_path).warnings == ()
    for name in ("900", "900.1"):
        assert "some of its threads" in read_runs(tmp_path / f"pgbench_log.{name}").warnings[0]


@pytest.mark.parametrize("tail", ["", " 0 0 0 0", " 0 0 0 0 0 0 0 0 0"])
def test_aggregate_logs_of_each_width(read, tail):
    runs = read(aggregate_log([3, 1000, 2000, 4], interval_s=10, tail=tail))
    (run,) = runs.runs
    assert (runs.kind, runs.warnings) == ("pgbench_aggregate_log", ())
    assert (run.tps, run.latency_ms, run.intervals, run.transactions) == (150, 0.25, 4, 3007)


def test_aggregate_lag_and_failures(read):
    (run,) = read(aggregate_log([5, 5, 5], tail=" 90 900 1 30 0 0 0 2 1")).runs
    assert (run.is_rate_limited, run.failed_transactions) == (True, 9)


def test_aggregate_threads_that_start_a_second_apart(tmp_path):
    (tmp_path / "log.5").write_text(aggregate_log([1, 100, 200, 1], interval_s=10))
    (tmp_path / "log.5.1").write_text(aggregate_log([1, 300, 400, 1], interval_s=10, offset_s=-1))
    assert read_runs(tmp_path).runs[0].progress_tps == (40, 60)


def test_a_long_log_keeps_a_bounded_series(read):
    (run,) = read(aggregate_log([7] * 25_000)).runs
    assert (run.tps, run.intervals, set(run.progress_tps)) == (7, 25_000, {7})
    assert len(run.progress_tps) <= 10_000


def test_a_last_line_that_is_cut_short_is_left_out(read):
    runs = read(transaction_log([5, 5, 5]) + "0 16 500 0 18")
    assert runs.runs[0].rows == 15
    assert "line 16: the log is truncated" in runs.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (transaction_log([5]) + f"0 6 -3 0 {START_S} 1\n", "line 6: this is not a row"),
        (transaction_log([5]) + f"0 6 nan 0 {START_S} 1\n", "line 6: this is not a row"),
        (transaction_log([5]) + "0 6 500 0 17 1\n", "line 6: this is not a row"),
        (transaction_log([5]) + f"0 6 {'9' * 400} 0 {START_S} 1\n", "line 6: this is not a row"),
        (transaction_log([5]) * 2, "several runs"),
        (aggregate_log([5, 5]) * 2, "several runs"),
        (aggregate_log([5, 5]) + aggregate_log([5, 5], offset_s=60), "uneven"),
    ],
)
def test_damaged_logs_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_other_failures_of_version_19(read):
    (run,) = read(aggregate_log([3, 1000, 2000, 4], tail=" 0 0 0 0 0 0 0 1 2 4")).runs
    assert (run.transactions, run.failed_transactions, run.is_rate_limited) == (3007, 28, False)
    (run,) = read(transaction_log([5, 10, 5]).replace("0 7 500", "0 7 other")).runs
    assert (run.transactions, run.failed_transactions) == (19, 1)
