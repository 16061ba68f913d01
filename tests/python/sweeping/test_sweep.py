import csv
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import distributed
import pytest
from pandas.testing import assert_frame_equal

import pgstatsim
from exports import flooded

GRID = {"machine": "lab-zen4", "max": [500, 2000, 8000], "clients": [1, 2, 4, 8], "shapes": 3000}


def test_rows_are_predictions_in_order():
    frame = pgstatsim.sweep(**GRID, model="analytic")
    assert frame[["max", "clients"]].to_numpy()[:5].tolist() == [
        *([500, clients] for clients in GRID["clients"]),
        [2000, 1],
    ]
    one = pgstatsim.predict(**{**GRID, "max": 2000, "clients": 4}, model="analytic")
    assert frame.loc[6, ["tps", "miss_ratio"]].tolist() == [one.tps, one.miss_ratio]


def test_the_anchor_is_found_once_at_the_first_values():
    frame = pgstatsim.sweep(cores=[4, 8, 16], baseline_tps=10_000, model="analytic")
    assert frame["baseline_tps"].tolist() == pytest.approx([10_000, 20_000, 40_000], rel=0.05)
    assert "measured at cores=4" in frame.attrs["warnings"][0]
    frame = pgstatsim.sweep(
        cores=[4, 8], baseline_tps=[1e3, 2e3], anchor="cores=8", model="analytic"
    )
    assert frame["tps"].tolist() == pytest.approx([500, 1000, 1000, 2000], rel=0.05)
    assert frame.attrs["warnings"] == []


@pytest.mark.parametrize(
    ("figure", "values", "others"),
    [
        ("baseline_tps", [1000, 4000], {}),
        ("baseline_elapsed_s", [100, 400], {"workload": "bulk-copy"}),
        ("observed_tps", [1000, 4000], {}),
        ("observed_cpu_pct", [10, 40], {"rate": 1000}),
        ("observed_cpu_ms", [0.5, 2], {}),
        ("observed_waiting_pct", [50, 90], {"clients": 8}),
        ("observed_deallocs_per_s", [1, 20], {"rate": 10_000}),
    ],
)
def test_each_value_of_a_measured_figure_gives_what_predict_does(figure, values, others):
    scenario = pgstatsim.Scenario(model="analytic", **others)
    alone = [pgstatsim.predict(scenario, **{figure: value}).capacity_tps for value in values]
    assert alone[0] != pytest.approx(alone[1])
    assert pgstatsim.sweep(scenario, **{figure: values})["capacity_tps"].tolist() == alone


def test_the_same_rows_wherever_they_run(tmp_path):
    grid = {**GRID, "shapes": None, "clients": [2, 4], **flooded(tmp_path)}
    alone = pgstatsim.sweep(**grid, threads=1)
    assert_frame_equal(pgstatsim.sweep(**grid, threads=2), alone, check_exact=True)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        written = pgstatsim.sweep(**grid, executor=pool, output=tmp_path / "rows.csv")
    assert_frame_equal(written, alone, check_exact=True)


def test_dask_gives_the_same_rows_though_a_worker_is_killed(tmp_path):
    grid, output = {**GRID, "seed": [1, 2, 3]}, tmp_path / "rows.csv"
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    rows_at_kill = []

    def kill_in_mid_run():
        journal, deadline = tmp_path / "rows.csv.unfinished", time.monotonic() + 120
        while time.monotonic() < deadline and not rows_at_kill:
            if journal.exists() and (rows := journal.read_text().count("\n") - 2) > 2:
                os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)
                rows_at_kill.append(rows)
            time.sleep(0.005)

    with cluster:
        killer = threading.Thread(target=kill_in_mid_run)
        killer.start()
        remote = pgstatsim.sweep(**grid, scheduler=cluster.scheduler_address, output=output)
        killer.join()
    assert rows_at_kill[0] < len(remote)
    assert_frame_equal(remote, pgstatsim.sweep(**grid), check_exact=True)


def test_an_interrupted_sweep_goes_on(cli, tmp_path):
    output, journal = tmp_path / "rows.csv", tmp_path / "rows.csv.unfinished"
    flags = [
        "sweep",
        "--distinct-ratio=0.1",
        "--seed=1,2,3,4,5,6,7,8,9,10",
        "--threads=1",
        "--output",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "pgstatsim", *flags, output],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as command:
        while command.poll() is None and not (
            journal.exists() and journal.read_text().count("\n") > 3
        ):
            time.sleep(0.005)
        command.send_signal(signal.SIGINT)
        assert "run it again to go on" in command.stderr.read()
    assert not output.exists()
    with journal.open("a") as stream:
        stream.write("9,half a ro")

    assert "before." in cli(*flags, output).out
    cli(*flags, tmp_path / "whole.csv")
    assert output.read_text() == (tmp_path / "whole.csv").read_text()
    assert not journal.exists()


def test_a_failed_point_is_a_row_and_texts_are_no_formulas(cli, tmp_path):
    output = tmp_path / "rows.csv"
    run = cli("sweep", "--machine", "lab-zen4,=1+1", "--model", "analytic", "--output", output)
    assert "1 point failed" in run.out
    good, bad = csv.DictReader(output.read_text().splitlines())
    assert (good["error"], bad["tps"], bad["machine"]) == ("", "", "'=1+1")
    assert "unknown machine" in bad["error"]


@pytest.mark.parametrize("kind", ["lines", "heat"])
def test_plots(cli, tmp_path, kind):
    flags = ("--max", "100,1000,10000", "--track", "none,top", "--model", "analytic")
    run = cli("sweep", *flags, "--plot", tmp_path / "plot.png", "--plot-kind", kind, "--json")
    assert len(run.json["rows"]) == 6
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_lines_hold_the_rows():
    frame = pgstatsim.sweep(**GRID, model="analytic")
    first, *others = pgstatsim.plot_sweep(frame, value="tps").lines
    assert len(others) == 2
    assert list(first.get_ydata()) == frame.query("max == 500")["tps"].tolist()


def test_refusals(cli):
    assert "max must be" in cli("sweep", "--max", "1000,many").refusal
    assert (
        "two lists" in cli("sweep", "--max", "100,200", "--plot=a.png", "--plot-kind=heat").refusal
    )
    assert "out of reach" in cli("sweep", "--max", "100,200", "--baseline-tps", 1e9).refusal
    assert "cannot be swept" in cli("sweep", "--snapshot-interval-s", "10,60").refusal
    with pytest.raises(pgstatsim.InputError, match="limit is 10,000,000"):
        pgstatsim.sweep(max=range(100, 5000), clients=range(1, 5000))


def test_a_plot_finds_its_axes_wherever_their_columns_are():
    frame = pgstatsim.sweep(cores=[2, 8, 16], max=[1000, 5000], model="analytic")
    lines = pgstatsim.plot_sweep(frame[sorted(frame)].reset_index()).lines
    assert [list(line.get_xdata()) for line in lines] == [[2, 8, 16]] * 2
    for broken, message in (
        (frame.drop(columns="cores"), "same parameters"),
        (frame[["cores", "max", "tps"]], "lack the column loss_pct"),
    ):
        with pytest.raises(pgstatsim.InputError, match=message):
            pgstatsim.plot_sweep(broken)


def test_at_a_rate_the_plot_shows_the_capacity_that_is_lost():
    frame = pgstatsim.sweep(distinct_ratio=[0.1, 0.5], rate=1000, model="analytic")
    (line,) = pgstatsim.plot_sweep(frame).lines
    assert list(line.get_ydata()) == frame["capacity_loss_pct"].tolist()


def test_a_given_baseline_is_kept_apart_from_the_predicted_one():
    question = pgstatsim.Scenario(anchor="cores=2", cores=16, model="analytic")
    swept = pgstatsim.sweep(question, baseline_tps=[1e4, 2e4])
    for frame in (swept, pgstatsim.predict(question, baseline_tps=1e4).to_frame()):
        assert frame["given_baseline_tps"][0] == 1e4
        assert frame["baseline_tps"][0] == pytest.approx(8e4, rel=0.05)


def test_no_second_base_is_dropped_in_silence(cli):
    assert "max is given twice" in cli("sweep", "--against", "max=100,max=200").refusal
    with pytest.raises(pgstatsim.InputError, match="cannot be swept"):
        pgstatsim.sweep(against=["max=100", "track=none"])
