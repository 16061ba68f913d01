"""Statements that wait, and connections that idle. The truth is from the laws of queueing."""

import csv

import pytest

import pgstatsim
from exports import write_info

BOTH_MODELS = pytest.mark.parametrize("model", ["sim", "analytic"])
SMALL = {"machine": "lab-zen4", "client_host": "remote"}
SECONDS = 600


def exported(folder, *rows):
    """A row is a text, its calls, and for each call: ms, blocks hit and ms of reading."""
    view = folder / "view.csv"
    with view.open("w", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(
            ("queryid", "query", "calls", "total_exec_time", "shared_blks_hit", "blk_read_time")
        )
        for index, (query, calls, *of_a_call) in enumerate([*rows, ("VACUUM", 1, 1, 1, 0)]):
            writer.writerow((index + 1, query, calls, *(calls * value for value in of_a_call)))
    return {"workload": view, "info": write_info(folder / "info.csv", 0, SECONDS), **SMALL}


QUICK = ("SELECT a FROM t WHERE id = $1", 870 * SECONDS, 0.02, 3, 0)
#: Four sessions are in it at any time.
LOCKED = ("SELECT a FROM t WHERE id = $1 FOR UPDATE", 10 * SECONDS, 400, 5, 0)


@BOTH_MODELS
def test_few_connections_that_wait_obey_the_response_time_law(model):
    given = {"machine": "lab-zen4", "model": model}
    own_s = 1 / pgstatsim.predict(**given, cores=1, clients=1).baseline_tps
    answer = pgstatsim.predict(**given, clients=8, wait_ms=10)
    assert answer.baseline_tps == pytest.approx(8 / (0.01 + own_s), rel=0.02)
    assert answer.cpu_pct < 10
    assert abs(answer.loss_pct) < 0.2


@BOTH_MODELS
def test_waiting_backends_obey_littles_law(model):
    answer = pgstatsim.predict(**SMALL, clients=200, rate=2000, wait_ms=5, model=model)
    assert answer.waiting_backends == pytest.approx(2000 * 0.005, rel=0.05)


@BOTH_MODELS
def test_the_queue_for_a_vcpu_is_no_part_of_a_wait(model):
    answer = pgstatsim.predict(wait_ms=5, model=model)
    assert answer.waiting_backends == pytest.approx(answer.tps * 0.005, rel=0.02)


@BOTH_MODELS
def test_a_share_of_waiting_sessions_comes_back(model):
    answer = pgstatsim.predict(observed_tps=20_000, observed_waiting_pct=80, model=model)
    sessions = answer.waiting_backends + answer.active_backends
    assert answer.waiting_backends / sessions == pytest.approx(0.8, abs=0.03)


def test_a_sweep_over_that_share_agrees_with_predict():
    server = {"rate": 5000, "model": "analytic"}
    rows = pgstatsim.sweep(**server, observed_waiting_pct=[10, 90])
    alone = [pgstatsim.predict(**server, observed_waiting_pct=pct) for pct in (10, 90)]
    assert rows["waiting_backends"].tolist() == [one.waiting_backends for one in alone]


def test_idle_connections_do_not_queue_behind_an_eviction():
    server = {"rate": 20_000, "clients": 10_000, "distinct_ratio": 0.2}
    simulated, analytic = (
        pgstatsim.predict(**server, model=model).time_us["lwlock_waits"]
        for model in ("sim", "analytic")
    )
    assert 0.5 < analytic / simulated < 2


@BOTH_MODELS
def test_sessions_in_row_locks_leave_the_processor_free(tmp_path, model):
    server = {**exported(tmp_path, QUICK, LOCKED), "clients": 154, "model": model}
    answer = pgstatsim.advise(**server).prediction
    assert answer.waiting_backends == pytest.approx(4, rel=0.1)
    assert answer.cpu_pct < 15
    assert answer.capacity_tps > 8 * answer.tps
    assert any("does not tell CPU time from waiting" in warning for warning in answer.warnings)


def test_the_observed_cpu_splits_the_exports_time(tmp_path):
    server = {**exported(tmp_path, QUICK, LOCKED), "clients": 154, "rate": 880}
    answer = pgstatsim.predict(**server, observed_cpu_pct=50)
    assert answer.cpu_pct == pytest.approx(50, rel=0.1)
    assert answer.capacity_tps == pytest.approx(880 / 0.5, rel=0.15)
    assert answer.waiting_backends == pytest.approx(4 - 1, abs=0.3)


@BOTH_MODELS
def test_sampled_sessions_split_it_too(tmp_path, model):
    server = {**exported(tmp_path, QUICK, LOCKED), "clients": 154, "rate": 880}
    answer = pgstatsim.predict(**server, observed_waiting_pct=75, model=model)
    assert answer.cpu_pct == pytest.approx(100 * 0.25 * 4 / answer.cores, rel=0.1)
    assert answer.waiting_backends == pytest.approx(0.75 * 4, rel=0.1)


def test_io_time_is_waiting_however_many_blocks_were_hit(tmp_path):
    def waiting_backends(io_ms):
        scan = ("SELECT sum(a) FROM t", 10 * SECONDS, 100, 10_000, io_ms)
        server = exported(tmp_path, QUICK, scan)
        return pgstatsim.predict(**server, rate=880, model="analytic").waiting_backends

    assert waiting_backends(0) == pytest.approx(0, abs=1e-4)
    assert waiting_backends(90) == pytest.approx(10 * 0.09, rel=0.02)


def test_where_nothing_splits_the_time_the_interval_covers_both_ends(tmp_path):
    server = exported(tmp_path, ("SELECT a FROM t WHERE id = $1", 10**6, 0.25, 3, 0))
    server |= {"clients": 64, "model": "analytic"}
    answer = pgstatsim.predict(**server)
    all_cpu, mostly_waiting = (pgstatsim.predict(**server, wait_ms=ms) for ms in (0, 0.22))
    assert 2 * all_cpu.loss_pct < mostly_waiting.loss_pct
    assert answer.loss_pct_low < all_cpu.loss_pct
    assert mostly_waiting.loss_pct < answer.loss_pct_high


def test_a_long_statement_makes_no_other_one_longer(tmp_path):
    report = ("SELECT sum(a) FROM t", 60, 2000, 100_000, 0)
    alone, mixed = (
        pgstatsim.predict(**exported(tmp_path, *rows), cores=8, clients=50, rate=870)
        for rows in ([QUICK], [QUICK, report])
    )
    assert mixed.latency_p50_ms == pytest.approx(alone.latency_p50_ms, rel=0.2)
    assert mixed.cpu_pct - alone.cpu_pct == pytest.approx(100 * 60 * 2 / SECONDS / 8, rel=0.15)


@BOTH_MODELS
@pytest.mark.parametrize("distinct_ratio", [0, 0.3])
def test_idle_connections_change_no_capacity(model, distinct_ratio):
    server = {**SMALL, "rate": 1000, "distinct_ratio": distinct_ratio, "model": model}
    few, many = (pgstatsim.predict(**server, clients=clients) for clients in (40, 600))
    assert many.capacity_loss_pct > 0
    assert many.capacity_tps == pytest.approx(few.capacity_tps, rel=0.02)
    assert many.capacity_clients <= 40
