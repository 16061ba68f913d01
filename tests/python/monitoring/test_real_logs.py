"""What a real server logs, against what is predicted from its own settings, view and plan."""

import time

import pytest

import pgstatsim
from real_postgres import throwaway_server

TRANSACTIONS = 400
LOOKUP = "SELECT name, region FROM customers WHERE id = :id"
JOIN = "SELECT c.name, o.cents FROM customers c JOIN orders o ON o.customer = c.id WHERE c.id = :id"
EXPLAIN = {"auto_explain.log_min_duration": "0"}
ANALYZE = {**EXPLAIN, "auto_explain.log_analyze": "on", "auto_explain.log_buffers": "on"}
DURATIONS = {"log_min_duration_statement": "0"}
LIBRARIES = (
    "pg_stat_statements,auto_explain,pg_stat_kcache,pg_qualstats,pg_wait_sampling,pg_prewarm"
)


@pytest.fixture(scope="module")
def server():
    settings = {"shared_preload_libraries": LIBRARIES, "logging_collector": "on"}
    with throwaway_server(settings) as started:
        started.sql(
            """
            CREATE TABLE customers (id int PRIMARY KEY, name text, region int);
            CREATE TABLE orders (id int PRIMARY KEY, customer int, cents int);
            INSERT INTO customers SELECT i, md5(i::text), i % 9 FROM generate_series(1, 9000) i;
            INSERT INTO orders SELECT i, i / 4, i % 99 FROM generate_series(1, 36000) i;
            CREATE INDEX ON orders (customer);
            CREATE ROLE watcher LOGIN IN ROLE pg_read_all_stats;
            ANALYZE;
            """
        )
        yield started


def configure(server, settings):
    changes = "".join(f"ALTER SYSTEM SET {name} = '{value}';" for name, value in settings.items())
    loaded_at = server.sql("SELECT pg_conf_load_time()")
    server.sql(f"ALTER SYSTEM RESET ALL; {changes} SELECT pg_reload_conf();")
    while server.sql("SELECT pg_conf_load_time()") == loaded_at:
        time.sleep(0.02)


def logged_bytes(server):
    """Once the collector has written a mark, it has written all that came before."""
    mark = f"mark {time.monotonic_ns()}"
    server.sql(f"DO $$ BEGIN RAISE LOG '{mark}'; END $$")
    while True:
        logs = [path.read_bytes() for path in (server.data_dir / "log").iterdir()]
        if any(mark.encode() in log for log in logs):
            return sum(map(len, logs))
        time.sleep(0.02)


def saved_view(server, folder):
    view = "SELECT * FROM pg_stat_statements WHERE calls > 10"
    (folder / "view.csv").write_text(server.sql(f"COPY ({view}) TO STDOUT CSV HEADER"))
    rows = server.sql("COPY (SELECT name, setting FROM pg_settings) TO STDOUT CSV HEADER")
    (folder / "settings.csv").write_text(rows)
    return {"workload": folder / "view.csv", "settings": folder / "settings.csv"}


def real_and_predicted_bytes(server, folder, script, protocol, **more):
    server.sql("SELECT pg_stat_statements_reset()")
    before = logged_bytes(server)
    server.pgbench(f"\\set id random(1000, 8000)\n{script};", f"-t{TRANSACTIONS}", f"-M{protocol}")
    real = (logged_bytes(server) - before) / TRANSACTIONS
    answer = pgstatsim.predict(
        **saved_view(server, folder), **more, protocol=protocol, rate=1, model="analytic"
    )
    return real, answer.log_bytes_per_day / 86_400


@pytest.mark.parametrize(
    ("statement", "protocol", "settings"),
    [
        (LOOKUP, "simple", {"log_statement": "all"}),
        (LOOKUP, "extended", DURATIONS),
        (JOIN, "prepared", {**DURATIONS, "log_line_prefix": "%t [%p]: user=%u,db=%d,app=%a "}),
        (LOOKUP, "prepared", {"log_statement": "all", "log_duration": "on"}),
        (LOOKUP, "extended", {**DURATIONS, "log_parameter_max_length": "0"}),
        (LOOKUP, "prepared", {**DURATIONS, "log_destination": "csvlog"}),
        (JOIN, "simple", {**DURATIONS, "log_destination": "stderr,jsonlog"}),
        (LOOKUP, "simple", EXPLAIN),
        (JOIN, "extended", ANALYZE),
        (JOIN, "simple", {**EXPLAIN, "auto_explain.log_format": "json"}),
        (JOIN, "simple", {**ANALYZE, "auto_explain.log_format": "json"}),
    ],
)
def test_log_bytes_are_within_a_tenth(server, tmp_path, statement, protocol, settings):
    plan = tmp_path / "plan.json"
    plan.write_text(server.sql(f"\\set id 2345\nEXPLAIN (ANALYZE, FORMAT JSON) {statement}"))
    configure(server, settings)
    real, predicted = real_and_predicted_bytes(server, tmp_path, statement, protocol, plan=plan)
    assert predicted == pytest.approx(real, rel=0.1)


def test_a_threshold_picks_the_slow_statements_of_an_export(server, tmp_path):
    configure(server, {"log_min_duration_statement": "100ms"})
    server.sql("SELECT pg_stat_statements_reset()")
    before = logged_bytes(server)
    server.pgbench(f"\\set id random(1, 8000)\n{LOOKUP};", "-t288")
    server.pgbench("SELECT pg_sleep(0.15), count(*) FROM customers WHERE region = 3;", "-t12")
    after = logged_bytes(server)
    mark_bytes = logged_bytes(server) - after
    real = after - before - mark_bytes
    answer = pgstatsim.predict(**saved_view(server, tmp_path), rate=1, model="analytic")
    assert answer.log_messages_per_s == pytest.approx(12 / 300, rel=0.05)
    assert 300 * answer.log_bytes_per_day / 86_400 == pytest.approx(real, rel=0.1)


def test_capture_finds_the_stack_and_the_first_remedy_ends_the_flood(server, tmp_path):
    configure(server, {**DURATIONS, "track_io_timing": "on"})
    before, _ = real_and_predicted_bytes(server, tmp_path, LOOKUP, "prepared")
    address = f"host={server.data_dir.parent} dbname=postgres user="
    saved = pgstatsim.capture(f"{address}postgres", output=tmp_path / "all", sample_s=0)
    advice = pgstatsim.advise(saved.scenario_file, machine="lab-zen4", rate=9000, model="analytic")
    stack = {*LIBRARIES.split(","), "statement_logging", "io_timing"} - {"pg_prewarm"}
    assert {line.feature for line in advice.prediction.bill} == stack
    assert any("loads pg_prewarm" in warning for warning in advice.warnings)
    assert advice.diagnosis == "statement_logging"
    settings = pgstatsim.read(tmp_path / "all" / "settings.csv").contents["monitoring"]
    assert settings["pg_stat_kcache_version"].startswith("2.")

    # Such a role may not see the preload lists.
    saved = pgstatsim.capture(f"{address}watcher", output=tmp_path / "some", sample_s=0)
    answer = pgstatsim.predict(saved.scenario_file, model="analytic")
    assert {line.feature for line in answer.bill} == stack

    server.sql("\n".join(advice.remedies[0].steps))
    while server.sql("SHOW log_min_duration_statement") == "0":
        time.sleep(0.02)
    after, _ = real_and_predicted_bytes(server, tmp_path, LOOKUP, "prepared")
    assert after < before / 10


@pytest.mark.parametrize(
    "stack",
    [
        {"pg_wait_sampling_profile_period": 1, "max_connections": 20_000},
        {"pg_qualstats_sample_rate": 1, "pg_stat_kcache_track_planning": True},
        {"auto_explain_log_min_duration": 0, "auto_explain_log_analyze": True},
        {"log_statement": "all", "log_duration": True, "log_transaction_sample_rate": 0.5},
    ],
)
def test_the_server_takes_the_steps_of_every_remedy(server, stack):
    advice = pgstatsim.advise(**stack, shapes=100, pg_version=15, budget_pct=1, model="analytic")
    steps = [step for remedy in advice.remedies for step in remedy.steps if "ALTER SYSTEM" in step]
    assert steps
    server.sql("\n".join([*steps, "ALTER SYSTEM RESET ALL;"]))


@pytest.mark.parametrize(
    "form",
    [
        "",
        "\\pset linestyle unicode\n\\pset border 2",
        "\\pset border 2",
        "\\x",
        "\\pset format csv",
    ],
)
def test_a_plan_as_psql_prints_it(server, tmp_path, form):
    """The join makes 4 rows, from one customer and 4 orders. Each node is called once more."""
    path = tmp_path / "plan"
    path.write_text(
        server.sql(
            f"\\set id 2345\n\\pset format aligned\n\\t off\n{form}\n\\timing\n"
            f"SET enable_bitmapscan = off; EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {JOIN}"
        )
    )
    plan = pgstatsim.read(path).contents
    assert (plan["nodes"], plan["node_calls"], plan["predicates"]) == (3, 5 + 2 + 5, 2)
