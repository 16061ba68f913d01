"""Show that an answer on many cores depends neither on the seed nor, by jumps, on the clients.

python benchmarks/seed_grid.py [SCENARIOS [SEED]]
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import pgstatsim

VCPUS = {
    "c7i.16xlarge": 64,
    "c7i.24xlarge": 96,
    "c7i.48xlarge": 192,
    "c6i.32xlarge": 128,
    "c7a.48xlarge": 192,
    "c8g.24xlarge": 96,
    "c3-standard-176": 176,
    "c3d-standard-180": 180,
}
CLIENTS_PER_VCPU = (0.25, 0.375, 0.5, 0.75, 1, 1.5, 2, 3, 4)


def draw_scenario(rng):
    machine = rng.choice(list(VCPUS))
    workloads = (
        {"workload": "select-only"},
        {"workload": "select-only", "track_planning": True},
        {"shapes": rng.choice([1, 2, 3, 5])},
        {"shapes": 1000, "zipf": rng.uniform(1, 2)},
        {"shapes": 4000, "distinct_ratio": 10 ** rng.uniform(-3, -0.5)},
    )
    return pgstatsim.Scenario(
        machine=machine,
        clients=round(VCPUS[machine] * rng.choice(CLIENTS_PER_VCPU)),
        protocol=rng.choice(["simple", "extended", "prepared"]),
        pg_version=rng.choice(["15", "17", "18"]),
        **rng.choice(workloads),
    )


def losses_pct(scenarios):
    with ThreadPoolExecutor() as pool:
        return [answer.loss_pct for answer in pool.map(pgstatsim.predict, scenarios)]


def spread_points(scenario, seeds=10):
    losses = losses_pct(scenario.replace(seed=seed) for seed in range(1, seeds + 1))
    return max(losses) - min(losses)


def hot_entry_losses_pct(machine, protocol):
    hot = pgstatsim.Scenario(machine=machine, workload="select-only", protocol=protocol)
    return losses_pct(hot.replace(clients=round(VCPUS[machine] * n)) for n in CLIENTS_PER_VCPU)


def largest_fall_points(losses):
    return max(peak - loss for peak, loss in zip(accumulate(losses, max), losses, strict=True))


def main(count=60, seed=1):
    rng = random.Random(seed)
    scenarios = [draw_scenario(rng) for _ in range(count)]
    spreads = sorted(((spread_points(one), one) for one in scenarios), key=lambda pair: pair[0])
    print(f"The largest spreads over ten seeds, in points, of {count} scenarios:")
    for spread, scenario in spreads[-5:]:
        print(f"{spread:5.1f}  {scenario}")
    print(f"The loss on one hot entry, with {CLIENTS_PER_VCPU} clients a vCPU:")
    for machine in VCPUS:
        for protocol in ("simple", "prepared"):
            losses = hot_entry_losses_pct(machine, protocol)
            print(
                f"{machine:17} {protocol:9}",
                *(f"{loss:3.0f}" for loss in losses),
                f" largest fall {largest_fall_points(losses):.1f}",
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
