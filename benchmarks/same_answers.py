"""Shows whether a change of the code has changed any answer.

Usage: python benchmarks/same_answers.py store BEFORE.json     (with the build before the change)
       python benchmarks/same_answers.py store AFTER.json      (with the build after it)
       python benchmarks/same_answers.py compare BEFORE.json AFTER.json

It draws 200 seeded scenarios over the features of the first release. Each is solved by the analytic
model, and simulated with several seeds, whose spread is the sampling error.
"""

import json
import math
import random
import sys
from pathlib import Path
from statistics import fmean, variance

import pgstatsim

SCENARIOS = 200
SEEDS = (1, 2, 3, 4)
EXPORT = "notebooks/shop/workload.csv"

#: With four seeds a side, chance alone passes this in one scenario of 140.
STANDARD_ERRORS = 4
#: Formulas have no sampling error. A single simulation has about this much.
LEAST_POINTS = 0.3
LEAST_SHARE = 0.02

MACHINES = (
    *("lab-zen4", "c7i.large", "c7i.2xlarge", "c7i.4xlarge", "c7i.4xlarge", "c7i.8xlarge"),
    *("c7i.24xlarge", "c7i.48xlarge", "c6a.8xlarge", "c7g.4xlarge"),
)
DESIGNS = (
    *("sampling", "partitions", "entry_lwlock", "atomics", "skip_when_busy", "local_counters"),
    *("text_limit", "partitions+atomics", "partitions+skip_when_busy", "sampling+local_counters"),
)


def some_of(draw, share, **choices):
    return {name: draw.choice(values) for name, values in choices.items() if draw.random() < share}


def queries(draw):
    return {
        "shapes": draw.choice((1, 100, 4000, 50_000)),
        "distinct_ratio": draw.choice((0, 0.001, 0.02, 0.1, 0.5)),
        **some_of(
            draw,
            0.3,
            zipf=(0.8, 1.2),
            max=(1000, 20_000),
            text_bytes=(40, 600, 3000),
            protocol=("extended", "prepared"),
        ),
    }


def module(draw):
    version = draw.choice(("9.3", "9.6", "13", "15", "18", "18"))
    planning = {} if version.startswith("9") else some_of(draw, 0.3, track_planning=(True,))
    return {
        "pg_version": version,
        **queries(draw),
        **planning,
        **some_of(draw, 0.2, track=("all", "none"), nested_statements=(2,), no_constants=(True,)),
        **some_of(draw, 0.15, clock_read_ns=(1000,), text_storage=("inline",)),
    }


def exported(draw):
    return {"workload": EXPORT, **some_of(draw, 0.5, max=(500, 20_000), track_utility=(False,))}


def scraped(draw):
    agents = some_of(draw, 0.4, scrape_agents=(3,), showtext=(False,), work_mem_kb=(64,))
    return {**queries(draw), "scrape_interval_s": draw.choice((0.2, 1, 15)), **agents}


def designed(draw):
    return {**queries(draw), "design": draw.choice(DESIGNS)}


def plans(draw):
    details = some_of(draw, 0.6, plan_bytes=(300, 4000), plan_capture_ratio=(0.001, 0.1, 1))
    return {**queries(draw), "stored_plans": draw.choice((1, 2)), **details}


def counters(draw):
    return {
        "pg_version": draw.choice(("13", "18")),
        "network_stats": draw.choice(("off", "socket", "transaction", "batched")),
        **some_of(draw, 0.4, preload=(False,), tables=(10_000,), stats_read_interval_s=(1,)),
        **some_of(draw, 0.3, workload=("bulk-copy", "tpcb-like"), extra_counters=(2,)),
    }


def writes(draw):
    return {
        "workload": draw.choice(("tpcb-like", "tpcb-like", "createtable", "altertable")),
        **some_of(draw, 0.5, wal_level=("logical",), fsync=(True,), scale=(1, 20, 1000)),
        **some_of(draw, 0.25, preload=(False,), pg_version=("9.6",), distinct_ratio=(0.05,)),
    }


def custom(draw):
    return {
        **(queries(draw) if draw.random() < 0.6 else {"preload": False}),
        "custom_fires": draw.choice(("statement", "transaction", "socket")),
        "custom_lock": draw.choice(("none", "spinlock", "shared", "exclusive")),
        **some_of(draw, 0.4, custom_hold_ns=(300, 2000), custom_cpu_ns=(800,), custom_ratio=(0.2,)),
        **some_of(draw, 0.3, custom_write_bytes=(120, 5000), custom_send_bytes=(100,)),
    }


def scenarios():
    draw = random.Random(1)
    topics = (module, designed, module, plans, counters, designed, writes, custom, scraped)
    for index in range(SCENARIOS):
        topic = exported if index % 25 == 24 else topics[index % len(topics)]
        load = draw.choice(({}, {}, {}, {}, {"rate": 2000}, {"baseline_tps": 5000}))
        clients = some_of(draw, 0.3, clients=(1, 16, 100), client_host=("remote",))
        yield {"machine": draw.choice(MACHINES), **topic(draw), **clients, **load}


def answer(scenario, **changes):
    try:
        return pgstatsim.predict(**scenario, **changes, progress=False).to_dict()
    except pgstatsim.InputError as error:
        return {"refusal": str(error)}


def store(path):
    answers = [
        {
            "scenario": scenario,
            "analytic": [answer(scenario, model="analytic")],
            "sim": [answer(scenario, seed=seed) for seed in SEEDS],
        }
        for scenario in scenarios()
    ]
    Path(path).write_text(json.dumps(answers))


def numbers_of(one):
    causes = {f"{cause} points": points for cause, points in one.get("loss_points", {}).items()}
    numbers = {name: value for name, value in one.items() if isinstance(value, float | int)}
    return {**numbers, **causes, "refused": float("refusal" in one)}


def differences(before, after):
    """Each figure of the earlier answers whose mean has moved by more than chance explains."""
    before, after = ([numbers_of(one) for one in side] for side in (before, after))
    for name in before[0]:
        sides = [[one.get(name, 0) for one in side] for side in (before, after)]
        old, new = map(fmean, sides)
        error = math.sqrt(sum(variance(side) / len(side) for side in sides if len(side) > 1))
        is_points = "_pct" in name or name.endswith("points")
        least = LEAST_POINTS if is_points else LEAST_SHARE * max(abs(old), abs(new))
        if abs(new - old) > max(least, STANDARD_ERRORS * error):
            yield name, f"{name} {old:.4g} to {new:.4g}"


def compare(before_path, after_path):
    before, after = (json.loads(Path(path).read_text()) for path in (before_path, after_path))
    for model in ("sim", "analytic"):
        same = agreeing = 0
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            moved = dict(differences(old[model], new[model]))
            losses = [[one.get("capacity_loss_pct", 0) for one in s[model]] for s in (old, new)]
            same += all(math.isclose(a, b, abs_tol=1e-6) for a, b in zip(*losses, strict=True))
            agreeing += "capacity_loss_pct" not in moved
            if moved:
                print(f"{model} {index}: {old['scenario']}\n    {'; '.join(moved.values())}")
        print(f"{model}: the loss agrees in {agreeing} of {len(before)}, to the digit in {same}.\n")


if __name__ == "__main__":
    {"store": store, "compare": compare}[sys.argv[1]](*sys.argv[2:])
