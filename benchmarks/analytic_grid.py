"""Compare the analytic model with the simulator over a seeded grid of scenarios.

python benchmarks/analytic_grid.py [SCENARIOS [SEED]]
"""

import math
import random
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor

import pgstatsim

MACHINES = (
    *("lab-zen4", "c7i.large", "c7i.2xlarge", "c7i.4xlarge", "c7i.8xlarge", "c7i.16xlarge"),
    *("c7i.24xlarge", "c7i.48xlarge", "c6a.16xlarge", "c7g.8xlarge"),
)


def log_uniform(rng, low, high):
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def draw_scenario(rng):
    machine = rng.choice([machine for machine in pgstatsim.machines() if machine.name in MACHINES])
    parameters = {
        "machine": machine.name,
        "clients": max(1, round(machine.vcpus * log_uniform(rng, 0.25, 8))),
        "client_host": rng.choice(["local", "local", "remote"]),
        "pg_version": rng.choice(["9.4", "13", "15", "18", "18"]),
        "protocol": rng.choice(["simple", "simple", "extended", "prepared"]),
        "max": rng.choice([100, 1000, 5000, 5000, 20_000, 50_000]),
        "distinct_ratio": rng.choice([0, 0, log_uniform(rng, 0.001, 1), log_uniform(rng, 0.01, 1)]),
        "text_bytes": round(log_uniform(rng, 30, 4000)),
    }
    if rng.random() < 0.25:
        parameters["workload"] = rng.choice(["select-only", "tpcb-like"])
    else:
        parameters["shapes"] = round(log_uniform(rng, 1, 1e6))
        parameters["zipf"] = rng.choice([0, rng.uniform(0.7, 1.4)])
    if parameters["pg_version"] != "9.4":
        parameters["track_planning"] = rng.random() < 0.2
    return pgstatsim.Scenario(**parameters)


def compare(scenario):
    return pgstatsim.predict(scenario), pgstatsim.predict(scenario, model="analytic")


def run_grid(count, seed):
    rng = random.Random(seed)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(compare, [draw_scenario(rng) for _ in range(count)]))


def gap_points(pair):
    return abs(pair[0].loss_pct - pair[1].loss_pct)


def main(count=500, seed=1):
    pairs = sorted(run_grid(count, seed), key=gap_points)
    gaps = [gap_points(pair) for pair in pairs]
    far = [analytic for sim, analytic in pairs if gap_points((sim, analytic)) > 8]
    warned = sum(any("analytic model" in text for text in one.warnings) for one in far)
    print(
        f"{count} scenarios, median loss {statistics.median(p[0].loss_pct for p in pairs):.1f}%. "
        f"Gap in points: median {statistics.median(gaps):.2f}, "
        f"95th percentile {statistics.quantiles(gaps, n=20)[-1]:.2f}, worst {gaps[-1]:.1f}. "
        f"Of {len(far)} gaps above 8, {warned} came with a warning."
    )
    for sim, analytic in pairs[-10:]:
        print(f"sim {sim.loss_pct:5.1f}  analytic {analytic.loss_pct:5.1f}  {sim.scenario}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
