"""Another load and another machine, with the observed figures left where they were seen."""

import pytest

import pgstatsim
from exports import flooded, recurring

SMALL, LARGE = "db.r6g.4xlarge", "db.r7i.16xlarge"
SEEN = pgstatsim.Scenario(
    machine=SMALL,
    rate=12_000,
    client_host="remote",
    observed_cpu_pct=35,
    observed_deallocs_per_s=2,
    model="analytic",
)


def test_the_anchors_rate_gives_what_the_equal_sweep_gives(cli):
    flags = ("--clients", 600, "--client-host", "remote", "--observed-cpu-pct", 35, "--json")
    asked = ("--machine", LARGE, "--rate", 144_000, "--anchor", f"machine={SMALL},rate=12000")
    answer = cli("predict", *asked, *flags).json
    row = cli("sweep", "--machine", f"{SMALL},{LARGE}", "--rate", "12000,144000", *flags).json
    for name in ("cpu_pct", "latency_p99_ms", "capacity_loss_pct", "load_factor_limit"):
        assert answer[name] == row["rows"][-1][name]
    # Twelve times the load on four times the vCPUs, which are somewhat faster.
    assert 70 < answer["cpu_pct"] < 35 * 12 / 4


def test_twice_the_load_takes_twice_the_cpu_and_evicts_twice_as_often():
    doubled = pgstatsim.predict(SEEN, load_factor=2)
    assert doubled.tps == doubled.load_tps == 24_000
    assert (doubled.cpu_pct, doubled.deallocs_per_s) == pytest.approx((70, 4), rel=0.06)


@pytest.mark.parametrize("machine", ["c7i.xlarge", "c7i.4xlarge", "c7i.16xlarge"])
@pytest.mark.parametrize("cpu_pct", [35, 45, 55, 70])
def test_the_observed_cpu_comes_back_where_cores_begin_to_be_shared(machine, cpu_pct):
    """The formulas solve the anchor, and the simulator answers."""
    seen = {"machine": machine, "rate": 4000, "clients": 200, "client_host": "remote"}
    answer = pgstatsim.predict(seen, observed_cpu_pct=cpu_pct)
    assert answer.cpu_pct == pytest.approx(cpu_pct, abs=2)


def test_a_cpu_figure_without_a_machine_gets_one_warning():
    for ask in (pgstatsim.predict, pgstatsim.advise):
        for scenario, expected in ((SEEN, 0), (SEEN.replace(machine=None), 1)):
            assert sum("give --machine" in one for one in ask(scenario).warnings) == expected


def test_a_sweep_does_not_doubt_the_machine_that_the_scenario_states():
    for scenario, is_doubted in ((SEEN, False), (SEEN.replace(machine=None), True)):
        warnings = pgstatsim.sweep(scenario, machine=[SMALL, LARGE]).attrs["warnings"]
        assert any("the first of each list" in one for one in warnings) == is_doubted


def test_every_way_to_ask_gives_one_answer(cli, tmp_path):
    SEEN.save(tmp_path / "seen.toml")
    expected = pgstatsim.predict(SEEN, machine=LARGE, load_factor=3).cpu_pct
    moved = SEEN.replace(machine=LARGE, anchor={"machine": SMALL, "rate": 12_000})
    frame = pgstatsim.sweep(SEEN, machine=[SMALL, LARGE], load_factor=[1, 3])
    assert [
        pgstatsim.predict(moved.replace(rate=36_000)).cpu_pct,
        pgstatsim.predict(moved.replace(rate=None, load_factor=3)).cpu_pct,
        pgstatsim.advise(SEEN, machine=LARGE, load_factor=3).prediction.cpu_pct,
        frame["cpu_pct"].iloc[-1],
        cli("predict", tmp_path / "seen.toml", "--machine", LARGE, "--rate", 36_000, "--json").json[
            "cpu_pct"
        ],
    ] == pytest.approx([expected] * 5, rel=1e-9)
    assert expected < 35 * 3 / 4


def test_other_cores_or_another_max_leave_the_figures_where_they_were():
    seen = SEEN.replace(cores=16, max=5000)
    assert pgstatsim.predict(seen, cores=8).cpu_pct == pytest.approx(70, rel=0.05)
    assert pgstatsim.predict(seen, max=10_000).deallocs_per_s == pytest.approx(1, rel=0.02)


def test_the_server_runs_out_where_it_says():
    limit = pgstatsim.predict(SEEN).load_factor_limit
    below, above = (pgstatsim.predict(SEEN, load_factor=limit * f) for f in (0.97, 1.03))
    assert (below.tps == below.load_tps, above.tps < above.load_tps) == (True, True)
    assert below.load_factor_limit == pytest.approx(limit)


def test_a_load_that_takes_a_pool_says_so():
    crowded = SEEN.replace(clients=400)
    answers = [pgstatsim.predict(crowded, load_factor=factor) for factor in (2, 3.3)]
    assert ["for a pool" in " ".join(answer.warnings) for answer in answers] == [False, True]
    assert "if a pool allows" in " ".join(str(answers[0]).split())


def test_a_measured_throughput_or_an_export_is_a_load_too(tmp_path):
    half = pgstatsim.predict(observed_tps=40_000, load_factor=0.5, model="analytic")
    assert half.tps == 20_000
    files = {**flooded(tmp_path), "model": "analytic"}
    today = pgstatsim.advise(files).rate_tps
    assert pgstatsim.advise(files, load_factor=2).rate_tps == pytest.approx(2 * today)
    assert pgstatsim.predict(files, load_factor=2).load_tps == pytest.approx(2 * today)


def test_an_exports_load_is_that_of_its_observed_cpu(tmp_path):
    files = {**flooded(tmp_path), "machine": SMALL, "model": "analytic", "observed_cpu_pct": 30}
    assert pgstatsim.predict(files, load_factor=1.5).cpu_pct == pytest.approx(45, rel=0.02)


def test_an_exports_times_follow_the_processor(tmp_path):
    rows = [(query, calls, calls * 0.5) for query, calls in recurring(50, 1000)]
    path = tmp_path / "view.csv"
    path.write_text("query,calls,total_exec_time\n" + "".join(f"{q},{c},{t}\n" for q, c, t in rows))
    asked = {"machine": "c7a.4xlarge", "wait_ms": 0, "model": "analytic"}
    here = pgstatsim.predict(asked, workload=path).time_us["own_work"]
    moved = pgstatsim.predict(asked, workload=path, anchor={"machine": "c5.4xlarge"})
    slow, quick = (
        pgstatsim.predict(machine=name, cores=1, clients=1, model="analytic").time_us["own_work"]
        for name in ("c5.4xlarge", "c7a.4xlarge")
    )
    assert moved.time_us["own_work"] / here == pytest.approx(quick / slow, abs=0.12)
    assert moved.time_us["own_work"] < 0.9 * here


def test_a_symptom_is_judged_at_the_load_at_which_it_was_seen():
    seen = SEEN.replace(observed_lwlock_pct=40, observed_deallocs_per_s=20)
    today, grown = (pgstatsim.advise(seen, load_factor=factor) for factor in (None, 2.5))
    assert grown.symptoms[0].explained == pytest.approx(today.symptoms[0].explained)
    assert "2.5 times the one observed" in " ".join(str(grown).split())


def test_a_choice_of_machines(cli):
    flags = "--rate 12000 --observed-cpu-pct 35 --load-factor 6 --model analytic"
    out = " ".join(
        cli("sweep", "--machine", f"{SMALL},db.r7i.12xlarge,{LARGE}", *flags.split()).out.split()
    )
    assert (
        "2 of these 3 machines can carry 72,000 TPS. The weakest of those is db.r7i.12xlarge" in out
    )
    assert "capacity lost, % CPU, % p99 latency, ms runs out at" in out
    assert f"Warning: at machine={SMALL}, the server manages" in out


def test_no_line_joins_named_things():
    frame = pgstatsim.sweep(SEEN, machine=[SMALL, LARGE, "c7i.8xlarge"], load_factor=[1, 2])
    axes = pgstatsim.plot_sweep(frame)
    assert [line.get_linestyle() for line in axes.lines] == ["None"] * 2
    assert [label.get_text() for label in axes.get_xticklabels()] == [SMALL, LARGE, "c7i.8xlarge"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--load-factor 2", "load_factor needs a load"),
        ("--rate 9 --anchor rate=3 --load-factor 2", "contradict"),
        ("--rate 9 --against rate=3", "holds for the whole prediction"),
        ("--rate 1e9 --load-factor 2", "load of over"),
    ],
)
def test_refusals(cli, flags, message):
    assert message in cli("predict", *flags.split()).refusal
