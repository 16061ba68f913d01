"""Many servers from a table or a folder."""

import csv
import gzip
import random
import runpy
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import pytest

import pgstatsim
from capped import run_command
from exports import flooded, recurring, write_export, write_info
from pgstatsim.fleets import history

HEADING = "server,machine,rate,observed_cpu_pct,observed_deallocs_per_s\n"
TABLE = HEADING + "calm,db.r6g.xlarge,800,20,0\nflood,db.r6g.4xlarge,40000,50,30\nblind,,2000,,\n"
ODD_NAMES = ["=1+1", '<script>alert("x")</script>', "a{{ 7 * 7 }}$x^$", "_größe\\"]


@pytest.fixture
def save(tmp_path):
    def save(text, name="fleet.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def by_name(answer):
    return {server.server: server for server in answer.servers}


def test_the_worst_comes_first(cli, save):
    servers = cli("fleet", save(TABLE), "--json").json["servers"]
    assert [(one["server"], one["diagnosis"]) for one in servers] == [
        *(("flood", "eviction"), ("blind", "unknown"), ("calm", "not_this_module"))
    ]
    assert "never recur" in servers[0]["first_remedy"]
    assert "dealloc" in servers[1]["first_remedy"]
    assert cli("fleet", save(TABLE)).out.startswith(
        "pg_stat_statements harms 1 of 3 servers: flood."
    )


def test_each_gets_the_diagnosis_of_advise():
    draw = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "fleet.py"))["draw_server"]
    chance = random.Random(7)
    rows = [{"server": f"db{number}", **draw(chance)} for number in range(12)]
    servers = pgstatsim.fleet(pd.DataFrame(rows)).servers
    assert [one.diagnosis for one in servers] == [
        pgstatsim.advise(one.scenario).diagnosis for one in servers
    ]
    assert len({one.diagnosis for one in servers}) > 1
    assert sum(one.is_simulated for one in servers) < len(servers) / 2


@pytest.mark.parametrize("budget_pct", [3, 10])
def test_at_the_alerts_rate_the_loss_is_the_budget(save, budget_pct):
    server = pgstatsim.fleet(save(TABLE), budget_pct=budget_pct).servers[0]
    at_alert = pgstatsim.predict(
        server.scenario, observed_deallocs_per_s=server.alert_deallocs_per_s
    )
    assert at_alert.capacity_loss_pct == pytest.approx(budget_pct, rel=0.2)


@pytest.mark.xfail(strict=True, reason="near the lock's saturation the analytic model is too mild")
def test_so_it_is_for_slow_statements_on_many_cores(save):
    (server,) = pgstatsim.fleet(
        save(HEADING + "a,db.r7i.16xlarge,20000,15,0\n"), clients=512, client_host="remote"
    ).servers
    at_alert = pgstatsim.predict(
        server.scenario, observed_deallocs_per_s=server.alert_deallocs_per_s
    )
    assert at_alert.capacity_loss_pct == pytest.approx(10, rel=0.2)


def test_a_budget_may_be_out_of_reach_or_passed_already(save):
    alerts = (by_name(pgstatsim.fleet(save(TABLE), budget_pct=pct))["calm"] for pct in (60, 0.01))
    assert [server.alert_deallocs_per_s for server in alerts] == [None, 0]


def test_flags_fill_in_what_a_row_leaves_open(save):
    servers = by_name(pgstatsim.fleet(save(TABLE), machine="c7i.large", load_factor=8))
    assert [servers[name].scenario["machine"] for name in ("blind", "calm")] == [
        "c7i.large",
        "db.r6g.xlarge",
    ]
    assert servers["calm"].keeps_up is False


def test_a_bad_row_is_a_row_with_its_error(save):
    bad = "a,,many,,\nb,,10,150,\nc,no.such,10,,\nd,,10\ncalm,,10,,\n,,10,,\ne,,10,,1e6\n"
    servers = pgstatsim.fleet(save(TABLE + bad)).servers
    assert [server.error is None for server in servers] == [True] * 3 + [False] * 7
    causes = (
        "column rate",
        "100, not",
        "unknown machine",
        "3 fields",
        "line 2 has",
        "no server",
        "reach",
    )
    for line, (server, cause) in enumerate(zip(servers[3:], causes, strict=True), start=5):
        assert f"line {line}" in server.error
        assert cause in server.error


@pytest.mark.parametrize(
    "text",
    [
        (
            "Our fleet;;\n;;\nServer;Rate;Observed CPU pct;pg_stat_statements.max\n"
            "a;12.000,0;35,5%;900\n"
        ),
        "| server | rate | observed_cpu_pct | max |\n|-|-|-|-|\n| `a` | 12,000 | 35.5 | 900 |\n",
        '[{"server": "a", "rate": 12000, "observed_cpu_pct": 35.5, "max": 900, "cores": null}]',
    ],
)
def test_a_table_as_people_save_it(save, text):
    (server,) = pgstatsim.fleet(save(text)).servers
    assert (server.server, server.scenario) == (
        "a",
        {"rate": 12_000, "observed_cpu_pct": 35.5, "max": 900},
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("host,rate\na,5\n", "no heading names a server column"),
        (HEADING, "no rows"),
        ("server,cpu_pct\na,5\n", "did you mean observed_cpu_pct?"),
        ("server,rate,rate\na,5,6\n", "two columns"),
        ("server,max,pg_stat_statements.max\na,500,6000\n", "column max: two columns"),
        ("server;rate\na;40.000\n", 'line 2, column rate: "." in 40.000 could mark either'),
        ("server\n" + "".join(f"db{n}\n" for n in range(10_001)), "more than 10,000 servers"),
    ],
    ids=range(7),
)
def test_refusals(cli, save, text, cause):
    assert cause in cli("fleet", save(text)).refusal


def test_an_idle_server_and_one_that_is_named_twice(save):
    twice, idle, _ = pgstatsim.fleet(save(HEADING + "a,,9,9,0\na,,9,9,0\nidle,,0,0,0\n")).servers
    assert (idle.diagnosis, idle.alert_deallocs_per_s) == ("not_this_module", None)
    assert twice.diagnosis == "unknown"


def test_an_alert_is_for_todays_load(save):
    today, grown = (pgstatsim.fleet(save(TABLE), load_factor=f).servers[0] for f in (None, 1.5))
    assert grown.alert_deallocs_per_s == today.alert_deallocs_per_s
    assert grown.deallocs_per_s == pytest.approx(1.5 * today.deallocs_per_s, rel=0.01)


def test_empty_cells_of_a_history_follow_the_other_hours(save):
    text = "server,timestamp,machine,rate,observed_cpu_pct,distinct_ratio\n"
    text += "a,1,c5.large,300,10,0\na,2,,2400,,0\n"
    (server,) = pgstatsim.fleet(save(text)).servers
    assert (server.scenario["machine"], server.scenario["observed_cpu_pct"]) == ("c5.large", 80)


def test_too_many_rows_are_refused_unread(tmp_path):
    block = gzip.compress(b"a,1,5\n" * 100_000)
    (tmp_path / "big").write_bytes(gzip.compress(b"server,time,rate\n") + block * 101)
    assert "more than 10,000,000 rows" in run_command("fleet", "big", folder=tmp_path).refusal


def test_a_folder_of_captures(tmp_path):
    for name in ("busy", "quiet", "broken"):
        (tmp_path / name).mkdir()
    pgstatsim.Scenario(**flooded(tmp_path / "busy")).save(tmp_path / "busy" / "scenario.toml")
    pgstatsim.Scenario(
        workload=write_export(tmp_path / "quiet" / "view.csv", recurring(203, 50)),
        info=write_info(tmp_path / "quiet" / "info.csv", 0),
    ).save(tmp_path / "quiet" / "scenario.toml")
    answer = pgstatsim.fleet(tmp_path)
    assert [(one.server, one.diagnosis) for one in answer.servers] == [
        *(("busy", "eviction"), ("quiet", "not_this_module"), ("broken", None))
    ]
    assert (
        answer.servers[0].first_remedy
        == pgstatsim.advise(answer.servers[0].scenario).remedies[0].action
    )
    with pytest.raises(pgstatsim.InputError, match="would be lost"):
        answer.save_csv(tmp_path / "busy" / "view.csv")


def with_times(hours, spell, flood_hour=9):
    start = datetime(2026, 3, 1, tzinfo=UTC)
    rows = [
        f"{name},{spell(start + timedelta(hours=hour, minutes=minute))},{rate},{rate / 1000},"
        f"{60 if (name, hour, minute) == ('spiky', flood_hour, 0) else 0}\n"
        for hour in range(hours)
        for minute in (0, 30)
        for name, rate in (("steady", 1000 * (hour % 24)), ("spiky", 30_000))
    ]
    return "server,time,rate,observed_cpu_pct,observed_deallocs_per_s\n" + "".join(rows)


@pytest.mark.parametrize(
    "spell",
    [
        datetime.isoformat,
        datetime.timestamp,
        lambda time: round(25_569 + time.timestamp() / 86_400, 8),
        "{:%d/%m/%Y %H:%M}".format,
        "{:%m/%d/%Y %H:%M}".format,
    ],
    ids=range(5),
)
def test_a_server_is_judged_at_its_worst_hour(save, spell):
    spiky, steady = pgstatsim.fleet(save(with_times(26, spell))).servers
    assert (spiky.diagnosis, spiky.time[:16]) == ("eviction", "2026-03-01T09:00")
    assert spiky.deallocs_per_s == pytest.approx(30, rel=0.02)
    assert (steady.diagnosis, steady.time[:16]) == ("not_this_module", "2026-03-01T23:00")
    worst = max(spiky.history, key=lambda hour: hour.capacity_loss_pct)
    assert (len(spiky.history), worst.time) == (26, spiky.time)


def test_in_a_long_history_the_suspects_hold_the_worst_hour(monkeypatch):
    chance = random.Random(3)
    rows = [
        (name, hour, rate, rate / chance.uniform(800, 1200), rate * 10 ** chance.uniform(-5, -3))
        for name in "abc"
        for hour in range(100)
        for rate in [chance.uniform(2000, 50_000)]
    ]
    table = pd.DataFrame(rows, columns=["server", "time", *HEADING.strip().split(",")[2:]])
    quick = by_name(pgstatsim.fleet(table, model="analytic"))
    monkeypatch.setattr(history, "_MOST_HOURS_TO_TRY_ALL", 100)
    for server in pgstatsim.fleet(table, model="analytic").servers:
        assert quick[server.server].risk == pytest.approx(server.risk, rel=0.02)
        assert quick[server.server].history == server.history


@pytest.mark.parametrize("row", ["a,2,10,,lots", "a,soon,10,,0", "a,2,10,150,0", "a,2,10,,1e6"])
def test_an_hour_that_is_lost_forbids_an_all_clear(save, row):
    text = "server,time,rate,observed_cpu_pct,observed_deallocs_per_s\na,1,10,,0\n"
    assert pgstatsim.fleet(save(text)).servers[0].diagnosis == "not_this_module"
    (server,) = pgstatsim.fleet(save(f"{text}{row}\n")).servers
    assert (server.diagnosis, server.warnings[0][:8]) == ("unknown", "1 of its")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, _attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_names_stay_text_and_passwords_stay_out(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [*ODD_NAMES, "postgres://me:hunter2@db/app"]
    rows = [(name, hour, 5000, 0) for name in names for hour in (1, 2)]
    pd.DataFrame(rows, columns=["server", "time", "rate", "observed_deallocs_per_s"]).to_csv(
        "in.csv"
    )
    outputs = "--html out.html --output out.csv --rules out.yml --plot out.svg"
    run = cli("fleet", "in.csv", *outputs.split(), "--json")
    page = Page(Path("out.html"))
    assert set(ODD_NAMES) <= set(page.texts)
    assert ("script" in page.tags, page.tags.count("img")) == (False, 2)
    with Path("out.csv").open(encoding="utf-8") as stream:
        assert [row["server"] for row in csv.DictReader(stream)][:4] == ["'=1+1", *ODD_NAMES[1:]]
    assert not any(
        "hunter2" in text for text in (run.out, *map(Path.read_text, Path().glob("out.*")))
    )
    Path("answer.json").write_text(run.out)
    assert pgstatsim.load("answer.json") == pgstatsim.fleet("in.csv")
    assert "would be lost" in cli("fleet", "in.csv", "--rules", "in.csv").refusal


def test_other_processes_give_the_same_answer(save):
    from distributed import LocalCluster

    expected = pgstatsim.fleet(save(TABLE), threads=1)
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert pgstatsim.fleet(save(TABLE), executor=executor) == expected
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert pgstatsim.fleet(save(TABLE), scheduler=cluster.scheduler_address) == expected


def test_a_spreadsheets_total_is_no_server(tmp_path):
    path = tmp_path / "servers.csv"
    path.write_text("server,rate\ntotal,100\norders,200\nTotal,300\n")
    answer = pgstatsim.fleet(path, model="analytic")
    assert {server.server for server in answer.servers} == {"total", "orders"}
    assert [one for one in answer.warnings if "line 4" in one and "Total" in one] != []
