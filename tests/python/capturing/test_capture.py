"""capture and advise against real servers."""

import csv
import subprocess
import sys
import time
from pathlib import Path

import pytest

import pgstatsim
from real_postgres import find_bindir, throwaway_server

MAX = 300
MIX = r"""
\set kind random(1, 100)
\set n random(1, 1000000000)
\set a random(0, 7)
\set b random(0, 7)
\if :kind <= 15
  DO $$ BEGIN PERFORM :n ; END $$;
\elif :kind <= 20
  \set c random(0, 99)
  \set d random(0, 99)
  SELECT c:a , c:b , c:c , c:d FROM wide;
\else
  SELECT c:a , c:b FROM wide;
\endif
"""


@pytest.fixture(scope="module")
def server():
    with throwaway_server({"pg_stat_statements.max": str(MAX)}) as started:
        columns = ", ".join(f"0 AS c{index}" for index in range(100))
        started.sql(f"CREATE TABLE wide AS SELECT {columns}; CREATE DATABASE bare;")
        started.sql("CREATE ROLE plain LOGIN; CREATE ROLE watcher LOGIN IN ROLE pg_read_all_stats")
        yield started


def address(server, user="watcher", database="postgres"):
    return f"host={server.data_dir.parent} port=5432 user={user} dbname={database}"


def deallocs_in(server, statements):
    count = "SELECT dealloc FROM pg_stat_statements_info"
    before = int(server.sql(count))
    server.pgbench(MIX, f"-t{statements}")
    return int(server.sql(count)) - before


def test_following_the_first_advice_cuts_the_deallocs_as_predicted(server, tmp_path):
    server.sql("SELECT pg_stat_statements_reset()")
    statements = 20_000
    before = deallocs_in(server, statements)
    saved = pgstatsim.capture(address(server), output=tmp_path / "saved", texts=True, sample_s=0.2)
    advice = pgstatsim.advise(saved.scenario_file, machine="lab-zen4", clients=2)
    assert (advice.diagnosis, advice.now.max) == ("eviction", MAX)
    assert advice.inference.statements == pytest.approx(statements, rel=0.03)

    first = advice.remedies[0]
    if first.changes == {"track_utility": False}:
        server.sql("ALTER ROLE postgres SET pg_stat_statements.track_utility = off")
        after = deallocs_in(server, statements)
        server.sql("ALTER ROLE postgres RESET ALL")
    else:
        assert first.changes == {"rewritten": "do_blocks"}
        server.sql("SELECT pg_stat_statements_reset()")
        server.pgbench(MIX.replace("DO $$ BEGIN PERFORM :n ; END $$", "SELECT abs(:n)"), "-t25000")
        after = int(server.sql("SELECT dealloc FROM pg_stat_statements_info")) * statements / 25_000
    assert after < before / 2
    assert first.miss_ratio * statements / (MAX // 20) == pytest.approx(after, rel=0.25)


def test_two_snapshots_count_only_what_lies_between(server, tmp_path):
    deallocs_in(server, 5000)
    earlier = tmp_path / "earlier"
    pgstatsim.capture(address(server), output=earlier, sample_s=0)
    passes = deallocs_in(server, 10_000)
    later = pgstatsim.capture(address(server), output=tmp_path / "later", texts=True, sample_s=0.2)
    files = {"earlier_workload": earlier / "workload.csv", "earlier_info": earlier / "info.csv"}
    advice = pgstatsim.advise(later.scenario_file, **files, machine="lab-zen4")
    assert advice.inference.statements == pytest.approx(10_000, rel=0.05)
    assert advice.now.miss_ratio == pytest.approx(passes * (MAX // 20) / 10_000, rel=0.1)

    swapped = {name: tmp_path / "later" / path.name for name, path in files.items()}
    with pytest.raises(pgstatsim.InputError, match="swapped"):
        pgstatsim.predict(earlier / "scenario.toml", **swapped)


def test_texts_are_read_only_when_asked_and_ids_stay_whole(cli, server, tmp_path):
    server.sql("SELECT pg_stat_statements_reset()")
    server.pgbench("/* first */ SELECT 'secret' AS hidden_name;", "-t2")
    query_id = server.sql("SELECT queryid FROM pg_stat_statements WHERE query ~ 'hidden_nam[e]'")
    run = cli("capture", address(server), "--output", tmp_path / "plain", "--interval-s", 0.1)
    assert run.status == 0
    saved = "".join(path.read_text() for path in (tmp_path / "plain").iterdir())
    assert "hidden_name" not in saved
    assert f",{query_id}," in saved
    assert "earlier_workload" in saved


def test_a_text_like_a_formula_is_saved_as_text(server, tmp_path):
    psql = [find_bindir() / "psql", "-X", address(server, "postgres")]
    subprocess.run([*psql, "-c", "--=1+1\nSAVEPOINT a", "-c", "--=1+1\nSHOW port"], check=False)
    pgstatsim.capture(address(server), output=tmp_path / "saved", texts=True, sample_s=0.2)
    with (tmp_path / "saved" / "workload.csv").open() as stream:
        texts = [row["query"] for row in csv.DictReader(stream)]
    assert any("SHOW port" in text for text in texts)
    assert not any(text.startswith(("-", "=")) for text in texts)


def test_hidden_rows_get_a_warning(server, tmp_path):
    saved = pgstatsim.capture(
        address(server, "plain"), output=tmp_path / "saved", texts=True, sample_s=0.2
    )
    assert "GRANT pg_read_all_stats" in saved.warnings[0]
    assert "<insufficient privilege>" in pgstatsim.predict(saved.scenario_file).warnings[0]


def test_the_printed_sql_makes_the_same_files(cli, server, tmp_path):
    script = cli("capture", "--print-sql").out
    psql = [find_bindir() / "psql", "-X", "--set=ON_ERROR_STOP=1", address(server)]
    subprocess.run(psql, input=script, text=True, cwd=tmp_path, check=True)
    files = {name: tmp_path / f"{name}.csv" for name in ("workload", "info", "settings")}
    assert pgstatsim.advise(**files).now.max == MAX


def test_failures_say_what_to_do_and_leave_nothing(cli, server, tmp_path):
    def refusal(conninfo):
        return cli("capture", conninfo, "--output", tmp_path / "saved").refusal

    assert "CREATE EXTENSION" in refusal(address(server, database="bare"))
    assert "does not exist" in refusal(address(server, user="absent"))
    assert "no server listens" in refusal(f"host={tmp_path} password=hunter2")
    assert "hunter2" not in refusal(f"host={tmp_path} password='hunter2")
    assert "hunter2" not in refusal(f"host={tmp_path} password=two hunter2")
    assert list(Path(tmp_path).iterdir()) == []


def test_sigterm_between_two_snapshots_leaves_nothing(server, tmp_path):
    flags = ["capture", address(server), "--interval-s", "600"]
    with subprocess.Popen([sys.executable, "-m", "pgstatsim", *flags], cwd=tmp_path) as command:
        while command.poll() is None and not any(tmp_path.glob("*/earlier_info.csv")):
            time.sleep(0.01)
        command.terminate()
    assert (command.returncode, list(tmp_path.iterdir())) == (143, [])
