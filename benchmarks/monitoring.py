"""Measures fresh combinations of monitoring, statement and protocol, as cases for `validate`.

    pgstatsim calibrate --bindir BINDIR --output validation/cases/monitoring/icelake.json
    python benchmarks/monitoring.py BINDIR SEED

None of the statements is among those of `calibrate`. Each is exported and explained as a DBA would.
The server needs pg_stat_kcache, pg_qualstats and pg_wait_sampling. It takes about ten minutes.
"""

import csv
import random
import sys
from pathlib import Path

from servers import restart, running_server, with_module

from pgstatsim.live.arms import make_arm, parse_changes
from pgstatsim.live.experiment import Experiment
from pgstatsim.live.installation import find_installation
from pgstatsim.live.load import Load, Script
from pgstatsim.live.rounds import plan_rounds, run_rounds
from pgstatsim.live.workspace import private_workspace
from pgstatsim.measuring.losses import loss_between
from pgstatsim.scenarios.scenario import Scenario, as_words

CASES = Path(__file__).parents[1] / "validation" / "cases"
SECONDS_EACH = 24
LOGGED_TRANSACTIONS = 5000

SETUP_SQL = """
CREATE TABLE customers AS SELECT id, md5(id::text) AS name, id % 40 AS region
  FROM generate_series(1, 5000) id;
CREATE TABLE orders AS SELECT id, 1 + (id - 1) / 8 AS customer, id % 977 AS cents, id % 5 AS state
  FROM generate_series(1, 40000) id;
CREATE TABLE notes AS SELECT id, repeat(md5(id::text), 20) AS body
  FROM generate_series(1, 40000) id;
ALTER TABLE customers ADD PRIMARY KEY (id);
ALTER TABLE orders ADD PRIMARY KEY (id);
ALTER TABLE notes ADD PRIMARY KEY (id);
CREATE INDEX ON orders (customer);
VACUUM ANALYZE;
"""
# The notes do not fit into it.
SHARED = {"shared_buffers": "12MB"}
VARIABLES = {"a": 2345, "b": 2394, "c": 2644, "d": 3844}
DRAW = "\\set a random(1000, 4900)\n\\set b :a + 49\n\\set c :a + 299\n\\set d :a + 1499\n"
STATEMENTS = {
    "lookup": "SELECT name, region FROM customers WHERE id = :a",
    "page": "SELECT id, cents, state FROM orders WHERE id BETWEEN :a AND :b",
    "join": (
        "SELECT c.name, o.id, o.cents FROM customers c JOIN orders o ON o.customer = c.id "
        "WHERE c.id = :a"
    ),
    "top": "SELECT id FROM orders WHERE id BETWEEN :a AND :c ORDER BY cents DESC LIMIT 5",
    "totals": "SELECT state, sum(cents) FROM orders WHERE id BETWEEN :a AND :d GROUP BY state",
    "cold": "SELECT count(body) FROM notes WHERE id BETWEEN :a * 8 AND :a * 8 + 199",
}
PROTOCOLS = ("simple", "extended", "prepared")

EXPLAIN = "preload=off,auto_explain=on,auto_explain.log_min_duration="
ANALYZE = f"{EXPLAIN}1s,auto_explain.log_analyze=on"
DURATIONS = "preload=off,log_min_duration_statement=0"
FEATURES = (
    "preload=off,track_io_timing=on",
    f"{EXPLAIN}1s",
    f"{EXPLAIN}0",
    f"{EXPLAIN}0,auto_explain.sample_rate=0.1,auto_explain.log_analyze=on",
    ANALYZE,
    f"{ANALYZE},auto_explain.log_buffers=on",
    f"{ANALYZE},auto_explain.log_timing=off",
    f"{ANALYZE},auto_explain.sample_rate=0.3".removeprefix("preload=off,"),
    "preload=off,log_statement=all",
    DURATIONS,
    f"{DURATIONS},logging_collector=on",
    f"{DURATIONS},logging_collector=on,log_destination=jsonlog",
    "preload=off,log_min_duration_sample=0,log_statement_sample_rate=0.2",
    "preload=off,log_duration=on",
    "pg_stat_kcache=on",
    "pg_stat_kcache=on,pg_stat_kcache.track_planning=on",
    "preload=off,pg_qualstats=on",
    "preload=off,pg_qualstats=on,pg_qualstats.sample_rate=0.5",
    "preload=off,pg_wait_sampling=on",
    "pg_stat_kcache=on,pg_qualstats=on,pg_wait_sampling=on,track_io_timing=on",
)


def script_of(statement):
    return f"{DRAW}{STATEMENTS[statement]};"


def send(server, statement, protocol, transactions):
    script = server.workspace.write("script.sql", script_of(statement))
    server.run_client("pgbench", "-n", f"-M{protocol}", f"-t{transactions}", "-f", script)


def describe(server, statement, protocol):
    """Saves its row of the view and its plan, and returns their names."""
    restart(server, {**SHARED, **with_module()})
    server.sql("SELECT pg_stat_statements_reset()")
    send(server, statement, protocol, 5000)
    view = "SELECT * FROM pg_stat_statements WHERE calls = 5000"
    variables = "".join(f"\\set {name} {value}\n" for name, value in VARIABLES.items())
    explain = f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {STATEMENTS[statement]};"
    outputs = {
        "workload": (f"{statement}_{protocol}.csv", f"COPY ({view}) TO STDOUT WITH CSV HEADER"),
        "plan": (f"{statement}.json", variables + explain),
    }
    for name, sql in outputs.values():
        (CASES / "monitoring" / name).write_text(f"{server.sql(sql)}\n")
    return {key: f"monitoring/{name}" for key, (name, _) in outputs.items()}


def log_bytes(server, arm, statement, protocol):
    """Of a transaction. Stopping the server lets its collector finish."""
    sizes = []
    for transactions in (1, 1 + LOGGED_TRANSACTIONS):
        restart(server, arm.settings)
        send(server, statement, protocol, transactions)
        server.stop()
        sizes.append(server.logged_bytes())
    each = (sizes[1] - sizes[0]) / LOGGED_TRANSACTIONS
    return round(each, 1) if each >= 1 else ""


def measured_loss(arms, statement, protocol):
    scripts = (Script("script", script_of(statement)),)
    load = Load(scenario=None, protocol=protocol, scripts=scripts, setup_sql=SETUP_SQL)
    with private_workspace() as workspace:
        experiment = Experiment(workspace, arms, load, 1, 1)
        experiment.set_up()
        plan = plan_rounds(experiment, len(arms), SECONDS_EACH, "slices", 0)
        rounds = [tallies for tallies, _ in run_rounds(experiment, plan, SECONDS_EACH)]
    base, own = ([tally.tps for tally in arm] for arm in zip(*rounds, strict=True))
    return loss_between(Scenario(), base, own)


def main(bindir, seed):
    installation = find_installation(bindir)
    draw = random.Random(int(seed))
    rows = []
    with running_server(bindir, with_module()) as server:
        server.sql(f"CREATE EXTENSION pg_stat_statements; {SETUP_SQL}")
        for feature in FEATURES:
            statement, protocol = draw.choice(list(STATEMENTS)), draw.choice(PROTOCOLS)
            arms = [
                make_arm(name, {**SHARED, **parse_changes(changes)}, installation)
                for name, changes in (("base", "preload=off"), ("own", feature))
            ]
            files = describe(server, statement, protocol)
            logged = log_bytes(server, arms[1], statement, protocol)
            server.stop()
            loss = measured_loss(arms, statement, protocol)
            settings = Scenario(**arms[1].parameters()).replace(pg_version=None)
            rows.append(
                {
                    "note": statement,
                    "protocol": protocol,
                    "baseline_tps": round(loss.baseline_tps),
                    "loss_pct": round(loss.loss_pct, 2),
                    "loss_se": round(loss.noise_points, 2),
                    "log_bytes": logged,
                    **files,
                    **{name: as_words(value) for name, value in settings.items()},
                }
            )
            print(statement, protocol, feature, rows[-1]["loss_pct"], logged, flush=True)
    with (CASES / "monitoring_icelake.csv").open("w", newline="") as stream:
        columns = list(dict.fromkeys(key for row in rows for key in row))
        writer = csv.DictWriter(stream, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
