"""measure, on real servers. The runs are short, so only large effects are asserted."""

import json
import subprocess
from contextlib import contextmanager

import pytest

import pgstatsim
from real_postgres import find_bindir, throwaway_server

ONE_CLIENT = ("--cores", 1, "--clients", 1)


@pytest.fixture
def measure(cli):
    return lambda *arguments: cli("measure", "--bindir", find_bindir(), *ONE_CLIENT, *arguments)


def test_churn_is_slower_than_no_module(measure, tmp_path):
    churn = ("--distinct-ratio", 1, "--text-bytes", 2000, "--max", 200)
    answer = measure(*churn, "--seconds", 5, "--output", tmp_path / "rounds", "--json").json
    (delta,) = answer["comparisons"]
    assert answer["method"] == "slices"
    assert delta["delta_pct_low"] < delta["delta_pct"] < -5
    assert delta["predicted_delta_pct"] < -5

    saved = json.loads((tmp_path / "rounds" / "rounds.json").read_text())
    assert saved["format_version"] == 1
    assert [len(arm["rounds"]) for arm in saved["arms"]] == [answer["rounds"]] * 2
    files = [tmp_path / "rounds" / f"{arm}.csv" for arm in ("base", "candidate")]
    (again,) = pgstatsim.compare(*files, paired=True).comparisons
    assert again.delta_pct == pytest.approx(delta["delta_pct"], abs=0.01)


def test_settings_reach_their_own_arm_and_a_clear_verdict_ends_the_run(tmp_path):
    (tmp_path / "init.sql").write_text("CREATE TABLE one AS SELECT 1 AS n;")
    (tmp_path / "script.sql").write_text(
        "SELECT count(*) FROM one, generate_series(n, current_setting('test.rows')::int);"
    )
    measurement = pgstatsim.measure(
        base={"test.rows": 2000},
        candidate=["test.rows=20", f"test.rows=8000,bindir={find_bindir()}"],
        script=tmp_path / "script.sql",
        init=tmp_path / "init.sql",
        bindir=find_bindir(),
        cores=1,
        clients=1,
    )
    assert [delta.verdict for delta in measurement.comparisons] == ["faster", "slower"]
    assert measurement.rounds <= 10
    assert "candidate1 (test.rows=20)" in str(measurement)
    assert any("no prediction" in warning for warning in measurement.warnings)
    mail = " ".join(measurement.to_mail().split())
    for words in ("PostgreSQL 1", "GiB of memory", "fsync = 'off'", "for base, test.rows = '2000'"):
        assert words in mail
    assert f"{measurement.comparisons[1].candidate_values[-1]:.7g}" in mail
    assert str(find_bindir()) not in mail


def test_the_reports_have_the_whole_workload_and_no_password(tmp_path):
    measurement = pgstatsim.measure(
        candidate="primary_conninfo='host=db password=hunter2'",
        aggregated_rows=5,
        bindir=find_bindir(),
        cores=1,
        clients=1,
        seconds=1,
        output=tmp_path,
    )
    assert "aggregated_rows = 5" in measurement.setup.workload
    assert measurement.arms["candidate"] == {"primary_conninfo": "(not shown)"}
    assert "hunter2" not in measurement.to_mail() + (tmp_path / "rounds.json").read_text()


def test_slow_selects_are_not_taken_for_writes(measure):
    answer = measure("--joins", 6, "--seconds", 1, "--json").json
    assert not any("writes" in warning for warning in answer["warnings"])


def test_a_workload_that_writes_gets_whole_runs(measure):
    answer = measure("--workload", "tpcb-like", "--seconds", 1, "--json").json
    assert answer["method"] == "runs"
    assert any("writes" in warning for warning in answer["warnings"])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--candidate", "pg_stat_statements.trak=top"), "did you mean pg_stat_statements.track?"),
        (("--candidate", "track=sometimes"), "sometimes"),
        (("--candidate", "work_mem=lots"), "does not start"),
        (("--base", "none"), "must be SETTING=VALUE"),
        (("--shared", "listen_addresses=*"), "private folder"),
        (("--seconds", "nan"), "seconds must be"),
        (("--cores", 1024), "may use only"),
        (("--workload", "select_only_"), "did you mean select-only"),
        (("--protocol", "prepared", "--distinct-ratio", 0.1), "cannot send a distinct_ratio"),
        (("--bindir", "/nonexistent"), "name PostgreSQL's bin folder"),
    ],
)
def test_refusals(measure, arguments, complaint):
    assert complaint in measure(*arguments).refusal


def test_a_script_with_an_error_is_named_in_one_line(measure, tmp_path):
    (tmp_path / "script.sql").write_text("SELECT * FROM absent;")
    assert '"absent" does not exist' in measure("--script", tmp_path / "script.sql").refusal


@pytest.fixture
def server_after(cli, tmp_path, monkeypatch):
    """A server that has run so many transactions of the scripts that the flags write."""

    @contextmanager
    def running(transactions, *flags):
        folder = tmp_path / "scripts"
        assert cli("measure", *flags, *ONE_CLIENT, "--write-scripts", folder).status == 0
        with throwaway_server({}) as server:
            variables = {"PGHOST": server.data_dir.parent, "PGUSER": "postgres", "PGPORT": 5432}
            for name, value in {**variables, "PGDATABASE": "postgres"}.items():
                monkeypatch.setenv(name, str(value))
            monkeypatch.setenv("PATH", str(find_bindir()), prepend=":")
            subprocess.run([folder / "setup.sh"], check=True)
            subprocess.run([folder / "run.sh", f"-t{transactions}", "--random-seed=1"], check=True)
            yield server

    return running


def test_written_scripts_have_the_stated_shape_and_pipeline(server_after):
    shape = ("--shapes", 1, "--columns", 30, "--joins", 2, "--list-length", 7)
    with server_after(10, *shape, "--protocol", "prepared", "--pipeline", 5) as server:
        row = server.sql(
            "SELECT calls, rows, query FROM pg_stat_statements ORDER BY 1 DESC LIMIT 1"
        )
    calls, rows, query = row.split("|")
    assert (calls, rows) == ("50", "50")
    assert query.partition(" FROM ")[0].count(",") + 1 == 30
    assert (query.count(" JOIN "), " IN ($" in query) == (2, True)


@pytest.mark.parametrize(("protocol", "zipf"), [("simple", 0), ("simple", 1), ("extended", 1.5)])
def test_written_scripts_send_the_workload(server_after, protocol, zipf):
    shapes, calls, ratio = 20, 4000, 0.25
    workload = ("--shapes", shapes, "--zipf", zipf, "--distinct-ratio", ratio, "--text-bytes", 150)
    with server_after(calls, *workload, "--protocol", protocol) as server:
        rows = server.sql(
            "SELECT calls, length(query) FROM pg_stat_statements "
            "WHERE query LIKE 'SELECT /*x%' ORDER BY 1 DESC"
        )
    counts, lengths = zip(*(map(int, row.split("|")) for row in rows.splitlines()), strict=True)
    assert set(lengths) == {150}
    assert counts[shapes - 1] > 5 > counts[shapes]
    assert sum(counts[shapes:]) == pytest.approx(calls * ratio, rel=0.1)
    weights = [rank**-zipf for rank in range(1, shapes + 1)]
    expected = calls * (1 - ratio) * sum(weights[:10]) / sum(weights)
    assert sum(counts[:10]) == pytest.approx(expected, rel=0.1)


def test_writing_scripts_takes_no_flag_of_a_run(cli, tmp_path):
    run = cli("measure", "--write-scripts", tmp_path / "new", "--script", "own.sql")
    assert "takes no --script" in run.refusal
