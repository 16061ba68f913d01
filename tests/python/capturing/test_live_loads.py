"""Plain capture and then advise, on real servers under load."""

import os
import shutil
import subprocess
import threading
import time
import tomllib
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

import pgstatsim
from real_postgres import find_bindir, throwaway_server

MAX = 1000
SAMPLE_S = 2


@pytest.fixture(scope="module")
def started():
    with throwaway_server({"pg_stat_statements.max": str(MAX)}) as server:
        server.sql(
            'CREATE SCHEMA "Our tools"; ALTER EXTENSION pg_stat_statements SET SCHEMA "Our tools";'
            'GRANT USAGE ON SCHEMA "Our tools" TO PUBLIC;'
            'ALTER ROLE postgres SET search_path = public, "Our tools";'
            "CREATE ROLE watcher LOGIN IN ROLE pg_read_all_stats;"
            "CREATE ROLE agent LOGIN IN ROLE pg_read_all_stats;"
            "ALTER ROLE agent SET work_mem = '1MB'; CREATE TABLE t AS SELECT 1 AS a;"
        )
        yield server


@pytest.fixture
def server(started):
    started.sql("ALTER SYSTEM RESET ALL; SELECT pg_reload_conf(), pg_stat_statements_reset()")
    return started


def address(server, user="watcher", port=5432):
    return f"host={server.data_dir.parent} port={port} user={user} dbname=postgres"


@contextmanager
def repeating(conninfo, statement_of, pause_s, *, reconnects=False):
    stop = threading.Event()

    def work():
        rounds = count()
        while not stop.is_set():
            with psycopg.connect(conninfo, autocommit=True, prepare_threshold=None) as session:
                while not stop.wait(pause_s):
                    session.execute(statement_of(next(rounds)))
                    if reconnects:
                        break

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def send_blocks(server, blocks, text_bytes=0):
    server.sql(
        f"SELECT format('DO $$ /* %s %s */ BEGIN END $$', n, repeat('x', {text_bytes})) "
        f"FROM generate_series(1, {blocks}) n \\gexec"
    )


def with_savepoint(index):
    return f"BEGIN; SAVEPOINT s{index}; SELECT a FROM t; RELEASE s{index}; COMMIT"


def deallocs(server):
    return int(server.sql("SELECT dealloc FROM pg_stat_statements_info"))


def captured(conninfo, folder, **options):
    saved = pgstatsim.capture(conninfo, output=folder / "saved", sample_s=SAMPLE_S, **options)
    return saved, tomllib.loads(Path(saved.scenario_file).read_text())


def test_savepoints_among_idle_and_sleeping_sessions(server, tmp_path):
    with ExitStack() as load:
        for _ in range(30):
            load.enter_context(psycopg.connect(address(server, "postgres")))
        for _ in range(3):
            load.enter_context(repeating(address(server), lambda _: "SELECT pg_sleep(0.2)", 0))
        load.enter_context(repeating(address(server, "postgres"), with_savepoint, 0.005))
        while deallocs(server) < 5:
            time.sleep(0.1)
        saved, scenario = captured(address(server), tmp_path)
        advice = pgstatsim.advise(saved.scenario_file)
        assert scenario["clients"] == 34
        assert scenario["observed_waiting_pct"] > 80
        assert advice.diagnosis == "eviction"
        assert advice.prediction.cores == os.cpu_count()
        assert advice.prediction.miss_ratio == pytest.approx(2 / 5, rel=0.2)
        busy_pct = 100 * saved.observed["busy_vcpus"] / os.cpu_count()
        assert advice.prediction.cpu_pct == pytest.approx(busy_pct, abs=15)

        first = advice.remedies[0]
        assert (first.changes, first.deallocs_per_s) == ({"track_utility": False}, 0)
        server.sql("\n".join(["SET search_path = public;", *first.steps, first.check_sql]))
        time.sleep(0.3)
        server.sql("SELECT pg_stat_statements_reset()")
        time.sleep(1)
        assert int(server.sql("SELECT count(*) FROM pg_stat_statements")) < 20


@pytest.mark.parametrize("options", [{"texts": True}, {"interval_s": SAMPLE_S}])
def test_a_burst_before_a_calm_capture(server, tmp_path, options):
    with repeating(address(server, "postgres"), lambda _: "SELECT a FROM t", 0.002):
        send_blocks(server, 10 * MAX)
        saved, _ = captured(address(server), tmp_path, **options)
    advice = pgstatsim.advise(saved.scenario_file)
    kind = "DO blocks" if "texts" in options else "new statements"
    assert str(advice).startswith(f"Eviction: a burst of {kind} has pushed")
    totals, interval = advice.periods
    assert (advice.periods_disagree, totals.is_judged) == (True, True)
    assert totals.deallocs > 150 > 1 >= interval.deallocs
    assert advice.remedies[0].changes == {"track_utility": False}


def test_an_agent_that_connects_anew_is_found_by_its_spill(server, tmp_path):
    send_blocks(server, 300, 100_000)
    top = 'SELECT query FROM "Our tools".pg_stat_statements ORDER BY calls DESC LIMIT 1'
    with repeating(address(server, "agent"), lambda _: top, 0.3, reconnects=True):
        time.sleep(1)
        saved, scenario = captured(address(server), tmp_path)
    assert (scenario["showtext"], scenario["work_mem_kb"]) == (True, 1024)
    assert 0.3 <= scenario["scrape_interval_s"] < SAMPLE_S
    advice = pgstatsim.advise(saved.scenario_file)
    assert (advice.diagnosis, advice.remedies[0].changes) == ("readers", {"showtext": False})
    assert advice.prediction.text_file_peak_bytes == pytest.approx(30e6, rel=0.05)


@pytest.mark.parametrize(
    ("user", "reconnects", "source", "shows_text"),
    [
        ("watcher", False, "pg_stat_statements(false)", False),
        ("postgres", True, "pg_stat_statements LIMIT 1", True),
    ],
)
def test_a_harmless_agent_is_found_and_changes_nothing(
    server, tmp_path, user, reconnects, source, shows_text
):
    scrape = f'SELECT calls FROM "Our tools".{source}'
    with repeating(address(server, "agent"), lambda _: scrape, 0.4, reconnects=reconnects):
        saved, scenario = captured(address(server, user), tmp_path)
    assert (scenario["scrape_agents"], scenario["showtext"]) == (1, shows_text)
    assert scenario["scrape_interval_s"] == pytest.approx(0.45, rel=0.5)
    assert "SELECT calls" not in "".join(path.read_text() for path in Path(saved.output).iterdir())
    quiet = pgstatsim.advise(saved.scenario_file, scrape_interval_s=15)
    assert quiet.diagnosis == "not_this_module"


def test_a_reset_during_the_capture_is_said(server, tmp_path):
    send_blocks(server, 2 * MAX)
    reset = threading.Timer(SAMPLE_S / 2, server.sql, ["SELECT pg_stat_statements_reset()"])
    reset.start()
    saved, scenario = captured(address(server), tmp_path, interval_s=SAMPLE_S)
    reset.join()
    assert any("reset during the capture" in warning for warning in saved.warnings)
    assert "earlier_workload" not in scenario


@contextmanager
def pooler(server):
    """PgBouncer in transaction mode, on a socket beside the server's."""
    folder = server.data_dir.parent
    (folder / "users.txt").write_text('"watcher" ""\n')
    (folder / "pooler.ini").write_text(
        f"[databases]\npostgres = host={folder} port=5432\n[pgbouncer]\nlisten_port = 6432\n"
        f"unix_socket_dir = {folder}\nauth_type = trust\nauth_file = {folder}/users.txt\n"
        "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3\n"
    )
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    command = [program, "--quiet", folder / "pooler.ini"]
    with subprocess.Popen(command, user=folder.stat().st_uid) as process:
        try:
            while process.poll() is None and not (folder / ".s.PGSQL.6432").exists():
                time.sleep(0.02)
            yield address(server, port=6432)
        finally:
            process.terminate()


def test_a_pooler_in_transaction_mode_is_left_as_it_was(cli, server, tmp_path):
    with pooler(server) as conninfo:
        saved, _ = captured(conninfo, tmp_path)
        psql = [find_bindir() / "psql", "-Xq", "--set=ON_ERROR_STOP=1", conninfo]
        script = cli("capture", "--print-sql").out
        subprocess.run(psql, input=script, text=True, cwd=tmp_path, check=True)
        left = (
            "SELECT count(*) FROM pg_settings WHERE source = 'session' "
            "AND name IN ('search_path', 'statement_timeout', 'default_transaction_read_only') "
            "UNION ALL SELECT count(*) FROM pg_prepared_statements;"
        )
        counts = subprocess.check_output([*psql, "-At"], input=6 * left, text=True)
    assert set(counts.split()) == {"0"}
    for scenario_file in (saved.scenario_file, tmp_path / "scenario.toml"):
        advice = pgstatsim.advise(scenario_file)
        assert (advice.diagnosis, advice.now.max) == ("not_this_module", MAX)


def test_a_periodic_reset_leaves_what_one_period_brings(server):
    send_blocks(server, 600, 5000)
    file_bytes = int(
        server.sql("SELECT size FROM pg_stat_file('pg_stat_tmp/pgss_query_texts.stat')")
    )
    entries = int(server.sql("SELECT count(*) FROM pg_stat_statements"))
    flood = {"flooded_by": "do_blocks", "text_bytes": 5025, "shapes": 1, "distinct_ratio": 0.1}
    answer = pgstatsim.predict(**flood, max=MAX, rate=100, reset_interval_s=60, model="analytic")
    assert answer.deallocs_per_s == deallocs(server) == 0
    assert (answer.entries, answer.text_file_peak_bytes) == pytest.approx(
        (entries, file_bytes), rel=0.02
    )

    server.sql("SELECT pg_stat_statements_reset()")
    send_blocks(server, 3000, 5000)
    answer = pgstatsim.predict(**flood, max=MAX, rate=100, reset_interval_s=300, model="analytic")
    assert 300 * answer.deallocs_per_s == pytest.approx(deallocs(server), abs=2)
