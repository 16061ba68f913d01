"""Forty drawn servers through `fleet`, against `advise` on each: the time, and the diagnoses.

Usage: python benchmarks/fleet.py [SEED [SERVERS]]
"""

from __future__ import annotations

import csv
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pgstatsim

VCPUS = {
    **{f"db.r6g.{size}": vcpus for size, vcpus in (("large", 2), ("xlarge", 4), ("4xlarge", 16))},
    "db.m6i.2xlarge": 8,
    "db.r7i.8xlarge": 32,
    "db.r7i.16xlarge": 64,
    "c7i.24xlarge": 96,
}
BUDGET_PCT = 10


def draw_server(chance: random.Random) -> dict[str, object]:
    """A third do not evict, and the others miss from one statement in 10,000 to one in three."""
    machine = chance.choice(list(VCPUS))
    cpu_pct, table_size = chance.randint(10, 75), chance.choice([5000, 5000, 10_000, 20_000])
    statement_s = 10 ** chance.uniform(-4, -2.5)
    rate = round(VCPUS[machine] * cpu_pct / 100 / statement_s)
    miss_ratio = 0 if chance.random() < 1 / 3 else 10 ** chance.uniform(-4, -0.5)
    return {
        "machine": machine,
        "clients": VCPUS[machine] * chance.choice([4, 8]),
        "client_host": "remote",
        "rate": rate,
        "observed_cpu_pct": cpu_pct,
        "max": table_size,
        "text_bytes": chance.choice([100, 300, 1000]),
        "observed_deallocs_per_s": round(rate * miss_ratio / (table_size / 20), 5),
    }


def timed(*arguments: object) -> tuple[Any, float]:
    started_s = time.perf_counter()
    command = [sys.executable, "-m", "pgstatsim", *map(str, arguments), "--json"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return json.loads(output), time.perf_counter() - started_s


def loss_at_alert_pct(row: dict[str, object], deallocs_per_s: float) -> float:
    """By the simulator."""
    return pgstatsim.predict(row, observed_deallocs_per_s=deallocs_per_s).capacity_loss_pct


def main(seed: int = 1, size: int = 40) -> None:
    chance = random.Random(seed)
    rows = {f"db{number}": draw_server(chance) for number in range(size)}
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "fleet.csv").open("w", newline="") as stream:
            writer = csv.DictWriter(stream, ["server", *rows["db0"]])
            writer.writeheader()
            writer.writerows({"server": name, **row} for name, row in rows.items())
        answer, fleet_s = timed("fleet", path, "--budget-pct", BUDGET_PCT)
    times_s, gaps, losses_pct, same, same_remedies, harmed = [], [], [], 0, 0, 0
    for server in answer["servers"]:
        row = rows[server["server"]]
        flags = (f"--{name.replace('_', '-')}={value}" for name, value in row.items())
        advice, advise_s = timed("advise", *flags)
        times_s.append(advise_s)
        same += advice["diagnosis"] == server["diagnosis"]
        gaps.append(abs(advice["now"]["capacity_loss_pct"] - server["capacity_loss_pct"]))
        if advice["remedies"]:
            harmed += 1
            same_remedies += advice["remedies"][0]["action"] == server["first_remedy"]
        if server["alert_deallocs_per_s"]:
            losses_pct.append(loss_at_alert_pct(row, server["alert_deallocs_per_s"]))
    simulated = sum(server["is_simulated"] for server in answer["servers"])
    print(f"fleet: {fleet_s:.1f} s for {size} servers, of which {simulated} were simulated")
    print(f"That is the time of {fleet_s / statistics.fmean(times_s):.1f} runs of advise")
    print(
        f"The same diagnosis: {same} of {size}. The same first remedy: {same_remedies} of {harmed}"
    )
    print(
        f"The losses differ by {statistics.median(gaps):.2f} points, and by {max(gaps):.1f} at most"
    )
    low, high = min(losses_pct, default=math.nan), max(losses_pct, default=math.nan)
    print(f"At the alert for {BUDGET_PCT}%, the simulator has a loss of {low:.1f} to {high:.1f}%")
    print(f"Its median is {statistics.median(losses_pct or [math.nan]):.1f}%")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
