"""A program that was written against release 0.1. It must never be changed to suit a later one."""

import dataclasses
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib.pyplot as plt

import pgstatsim

STORED = Path(__file__).resolve().parents[2] / "stored" / "0.1"


def command(*arguments, status=0):
    run = subprocess.run(
        [sys.executable, "-m", "pgstatsim", *map(str, arguments)],
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == status, run.stderr
    return run.stdout


def predict_and_draw():
    today = pgstatsim.Scenario(machine="c7i.2xlarge", distinct_ratio=0.1)
    today.save("today.toml")
    assert pgstatsim.Scenario.load("today.toml") == pickle.loads(pickle.dumps(today)) == today

    answer = pgstatsim.predict(today.replace(max=2000), against={"track": "none"})
    assert 0 < answer.loss_pct_low < answer.loss_pct < answer.loss_pct_high < 100
    assert answer.time_us["eviction"] > 0
    assert answer.to_frame().loc[0, "eviction_pause_ms"] == answer.eviction_pause_ms
    assert dataclasses.replace(answer, loss_pct=1.0).to_dict()["loss_pct"] == 1
    answer.save("answer.json")
    assert pgstatsim.load("answer.json") == answer

    figure, (causes, lanes) = plt.subplots(2)
    assert answer.plot(causes) is causes
    assert pgstatsim.timeline(today, backends=8).plot(ax=lanes) is lanes
    figure.savefig("why.png")


def sweep():
    with ThreadPoolExecutor(2) as pool:
        frame = pgstatsim.sweep(
            clients=[16, 64], distinct_ratio=[0, 0.1], model="analytic", executor=pool
        )
    assert frame.groupby("distinct_ratio")["loss_pct"].mean().is_monotonic_increasing
    assert pgstatsim.plot_sweep(frame, value="tps").get_xlabel()


def advise():
    advice = pgstatsim.advise(
        machine="db.r7i.8xlarge",
        rate=30_000,
        observed_cpu_pct=40,
        observed_deallocs_per_s=40,
        text_bytes=6000,
        model="analytic",
    )
    assert advice.diagnosis in ("eviction", "compaction")
    assert list(advice.to_frame()["action"]) == [remedy.action for remedy in advice.remedies] != []
    assert advice.findings[0].time_pct > 0
    advice.save_html("report.html")


def compare():
    comparison = pgstatsim.compare([1012, 998, 1005, 1001], [951, 940, 957, 948], margin=1)
    (delta,) = comparison.comparisons
    assert (delta.verdict, round(delta.delta_pct, 1)) == ("slower", -5.5)
    assert pgstatsim.read(STORED / "rounds" / "base.csv").kind == "table"


def validate_and_list():
    assert {case.role for case in pgstatsim.validate(sources="jaguar").cases} == {"unfitted"}
    assert {one.name: one.vcpus for one in pgstatsim.machines()}["c7i.8xlarge"] == 32


def use_the_command_line():
    answer = json.loads(command("predict", "today.toml", "--model", "analytic", "--json"))
    assert (answer["format"], answer["cores"]) == ("pgstatsim-prediction", 8)
    command("sweep", "--max", "1000,5000", "--model", "analytic", "--output", "rows.csv")
    assert list(pgstatsim.load("rows.csv")["max"]) == [1000, 5000]
    Path("fast.txt").write_text("1012\n998\n1005\n")
    Path("slow.txt").write_text("951\n940\n957\n")
    command("compare", "fast.txt", "slow.txt", "--fail-on", "slower", status=1)
    assert "slower" in command("compare", "fast.txt", "slow.txt", "--mail").lower()
    command("predict", "--max", "1", status=2)
    assert "--distinct-ratio" in command("predict", "--help")
    assert command("--version").startswith("pgstatsim ")


if __name__ == "__main__":
    predict_and_draw()
    sweep()
    advise()
    compare()
    validate_and_list()
    use_the_command_line()
