"""Stored plans, the collector, the commit path, and a feature of the user's own."""

import pytest

import pgstatsim
from real_postgres import throwaway_server

BARE = pgstatsim.Scenario(machine="c7i.4xlarge", preload=False)
MODELS = pytest.mark.parametrize("model", ["sim", "analytic"])


def test_the_dump_is_as_large_as_a_real_servers(tmp_path):
    with throwaway_server({}) as server:
        server.sql(
            "SELECT format('DO $$ /*%s*/ BEGIN END $$', repeat('x', n)) "
            "FROM generate_series(1, 600) n \\gexec"
        )
        export = server.sql("COPY (SELECT * FROM pg_stat_statements) TO STDOUT CSV HEADER")
        server.stop("fast")
        real_bytes = (server.data_dir / "pg_stat" / "pg_stat_statements.stat").stat().st_size
    (tmp_path / "view.csv").write_text(export)
    predicted = pgstatsim.predict(workload=tmp_path / "view.csv", model="analytic")
    assert predicted.dump_file_bytes == pytest.approx(real_bytes, rel=0.02)


@MODELS
def test_stored_plans_fill_the_text_file_though_nothing_misses(model):
    plain = pgstatsim.predict(shapes=100, model=model)
    plans = pgstatsim.predict(shapes=100, stored_plans=2, plan_capture_ratio=0.1, model=model)
    assert (plain.text_file_growth_bytes_per_s, plans.miss_ratio) == (0, 0)
    assert plans.text_file_growth_bytes_per_s == pytest.approx(0.1 * plans.tps * 1001, rel=0.02)
    assert plans.dump_file_bytes - plain.dump_file_bytes == 100 * 2 * (1001 + 32)
    garbage_bytes = plans.text_file_peak_bytes - 100 * (101 + 2002)
    assert plans.compactions_per_s == pytest.approx(
        plans.text_file_growth_bytes_per_s / garbage_bytes, rel=0.1
    )
    assert plans.loss_pct > plain.loss_pct + 5


@MODELS
def test_the_fewer_messages_the_less_is_lost(model):
    socket, transaction, batched = (
        pgstatsim.predict(BARE, pg_version=13, network_stats=when, model=model)
        for when in ("socket", "transaction", "batched")
    )
    assert socket.collector_messages_per_s == pytest.approx(2 * socket.tps, rel=0.01)
    assert transaction.collector_messages_per_s == pytest.approx(transaction.tps, rel=0.01)
    assert socket.loss_pct > 1.3 * transaction.loss_pct > 5 > 0.5 > batched.loss_pct
    assert pgstatsim.predict(BARE, network_stats="transaction", model=model).loss_pct < 2


@MODELS
def test_one_collector_cannot_keep_up_with_many_cores(model):
    def dropped_pct(cores):
        many = BARE.replace(machine="c7i.24xlarge", cores=cores, clients=cores - 1, pg_version=13)
        return pgstatsim.predict(many, network_stats="socket", model=model).collector_dropped_pct

    assert dropped_pct(4) < 1
    assert dropped_pct(96) > 50


def test_the_statsfile_grows_with_tables_and_counters():
    frame = pgstatsim.sweep(
        BARE, pg_version=13, tables=10_000, extra_counters=[0, 4], model="analytic"
    )
    assert frame["statsfile_bytes"][1] / frame["statsfile_bytes"][0] == pytest.approx(209 / 177)
    often = pgstatsim.predict(BARE, pg_version=13, tables=10_000, stats_read_interval_s=0.01)
    assert often.statsfile_written_bytes_per_s == pytest.approx(
        2 * often.statsfile_bytes, rel=0.001
    )


def test_a_bulk_load_is_told_in_seconds():
    load = BARE.replace(workload="bulk-copy", scale=10, clients=4, pg_version=9.6)
    answer = pgstatsim.predict(load, baseline_elapsed_s=2, network_stats="socket")
    assert answer.baseline_elapsed_s == pytest.approx(2)
    assert answer.collector_messages_per_s * answer.elapsed_s == pytest.approx(4 * 2295, rel=0.02)
    assert "Elapsed, s" in str(answer)


@MODELS
def test_group_commit(model):
    """Alone, each commit has its own flush. Many fall into two groups that take turns."""
    disk = BARE.replace(workload="createfunction", fsync=True, wal_flush_ms=10, model=model)
    assert pgstatsim.predict(disk, clients=1).tps == pytest.approx(100 / 2, rel=0.03)
    assert pgstatsim.predict(disk, clients=40).tps == pytest.approx(20 * 100 / 2, rel=0.05)


@MODELS
def test_one_branch_lets_one_transaction_commit_at_a_time(model):
    disk = BARE.replace(workload="tpcb-like", fsync=True, wal_flush_ms=10, clients=20, model=model)
    assert 40 < pgstatsim.predict(disk, scale=1).tps <= 100
    assert pgstatsim.predict(disk, scale=10_000).tps > 900


@MODELS
def test_only_what_logical_adds_is_a_loss(model):
    loop = BARE.replace(workload="createtable", model=model)
    assert pgstatsim.predict(loop).loss_pct == 0
    logical = pgstatsim.predict(loop, wal_level="logical")
    assert logical.loss_points["logical_wal"] == pytest.approx(logical.loss_pct)
    assert 0.5 < logical.loss_pct < 10


@MODELS
def test_a_custom_feature_costs_its_cpu_time(model):
    alone = BARE.replace(machine="lab-zen4", cores=1, clients=1, model=model, workload="tpcb-like")
    for fires, times in (("transaction", 1), ("statement", 7), ("socket", 14)):
        answer = pgstatsim.predict(alone, custom={"fires": fires, "cpu_ns": 10_000})
        assert 1 / answer.tps - 1 / answer.baseline_tps == pytest.approx(times * 1e-5, rel=0.05)


@MODELS
@pytest.mark.parametrize("lock", ["spinlock", "exclusive"])
def test_a_custom_lock_caps_the_throughput(model, lock):
    feature = {"fires": "statement", "hold_ns": 20_000}
    assert (
        15_000
        < pgstatsim.predict(BARE, custom={**feature, "lock": lock}, model=model).tps
        <= 50_000
    )
    assert pgstatsim.predict(BARE, custom={**feature, "lock": "shared"}, model=model).tps > 100_000


def test_a_custom_feature_from_toml(tmp_path):
    path = tmp_path / "scenario.toml"
    path.write_text('[custom]\nfires = "statement"\nratio = 0.5\nwrite_bytes = 200\nsend_bytes = 9')
    answer = pgstatsim.predict(path)
    assert answer.custom_written_bytes_per_s == pytest.approx(100 * answer.tps)
    assert answer.custom_messages_per_s == pytest.approx(answer.tps / 2, rel=0.03)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--wal-level", "logical"), "writes are known"),
        (("--workload", "createtable", "--wal-level", "logical", "--pg-version", 9.3), "9.4"),
        (("--stored-plans", 2, "--preload", "off"), "needs the module"),
        (("--plan-bytes", 10), "without stored_plans"),
        (("--custom-cpu-ns", 10), "without custom_fires"),
        (("--baseline-elapsed-s", 10), "bulk-copy"),
        (("--network-stats", "socket", "--track-counts", "off"), "needs track_counts"),
    ],
)
def test_refusals(cli, arguments, complaint):
    assert complaint in cli("predict", *arguments).refusal


@pytest.mark.parametrize("model", ["sim", "analytic"])
def test_a_custom_lock_is_not_charged_to_the_module(model):
    custom = {"fires": "statement", "lock": "shared"}
    time_us = pgstatsim.predict(preload=False, custom=custom, model=model).time_us
    assert time_us["hits"] == 0 < time_us["custom"]
