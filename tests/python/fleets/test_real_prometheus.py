"""Debian's Prometheus, promtool and postgres_exporter, on loopback beside real servers."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx
import pandas as pd
import pytest
import yaml

import pgstatsim
from real_postgres import throwaway_server

# Each choice of four columns out of a hundred is another query.
TABLE = "CREATE TABLE wide ({})".format(", ".join(f"c{index} int" for index in range(100)))
ONE_OFFS = (
    "".join(f"\\set {name} random(0, 99)\n" for name in "wxyz")
    + "SELECT c:w, c:x, c:y, c:z FROM wide;"
)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def running(*command, log, env=None):
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=env) as process,
    ):
        try:
            yield
        finally:
            process.kill()


def exporter(server, address, folder):
    return running(
        "/usr/bin/prometheus-postgres-exporter",
        f"--web.listen-address={address}",
        f"--extend.query-path={folder / 'shipped' / 'exporter.yaml'}",
        *("--disable-default-metrics", "--disable-settings-metrics"),
        log=folder / f"{address}.log",
        env={"DATA_SOURCE_NAME": f"host={server.data_dir.parent} user=postgres sslmode=disable"},
    )


def prometheus(address, folder, *flags):
    return running(
        "prometheus",
        f"--config.file={folder / 'prometheus.yml'}",
        f"--storage.tsdb.path={folder / 'data'}",
        f"--web.listen-address={address}",
        *flags,
        log=folder / "prometheus.log",
    )


def wait_for(address, query, series):
    for _ in range(600):
        try:
            answer = httpx.get(f"http://{address}/api/v1/query", params={"query": query})
            if answer.is_success and len(answer.json()["data"]["result"]) == series:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.1)
    pytest.fail(f"Prometheus has no {query}")


def test_fleet_finds_a_real_flood(cli, tmp_path):
    cli("fleet", "--write-queries", tmp_path / "shipped")
    targets, address = {"calm": free_address(), "flooded": free_address()}, free_address()
    scraped = [
        {"targets": [target], "labels": {"instance": name}} for name, target in targets.items()
    ]
    job = {"job_name": "postgres", "scrape_interval": "500ms", "static_configs": scraped}
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump({"scrape_configs": [job]}))
    with ExitStack() as stack:
        stack.enter_context(prometheus(address, tmp_path))
        servers = {
            name: stack.enter_context(throwaway_server({"pg_stat_statements.max": "500"}))
            for name in targets
        }
        for name, server in servers.items():
            server.sql(TABLE)
            stack.enter_context(exporter(server, targets[name], tmp_path))
        wait_for(address, "pgstatsim_deallocs_total", 2)
        started_s = time.time()
        servers["calm"].pgbench("SELECT c1 FROM wide;", "--transactions=200")
        servers["flooded"].pgbench(ONE_OFFS, "--time=5")
        fleet = pgstatsim.fleet(
            prometheus=f"http://{address}", queries=tmp_path / "shipped" / "queries.toml"
        )
        elapsed_s = time.time() - started_s
        deallocs = int(servers["flooded"].sql("SELECT dealloc FROM pg_stat_statements_info"))
    flooded, calm = fleet.servers
    assert (flooded.server, flooded.diagnosis, calm.diagnosis) == (
        "flooded",
        "eviction",
        "not_this_module",
    )
    assert flooded.deallocs_per_s == pytest.approx(deallocs / elapsed_s, rel=0.5)
    assert flooded.scenario["max"] == 500
    assert flooded.alert_deallocs_per_s < flooded.deallocs_per_s


def test_a_counters_reset_and_a_gap_in_real_history(tmp_path):
    """Three hours at 20 deallocs and 30,000 statements a second; the second has a reset."""
    now_s = int(time.time())
    times_s = [t for t in range(now_s - 3 * 3600, now_s, 60) if not 600 < now_s - t < 2400]
    reset_s = now_s - 5400
    series = {
        "deallocs_total": lambda t: 20 * (t - reset_s if t >= reset_s else t - reset_s + 10**6),
        "calls": lambda t: 25_000 * (t - reset_s if t >= reset_s else t - reset_s + 10**6),
        "transactions_total": lambda t: 10_000 * t,
        "clock_seconds_total": lambda t: t,
        **{
            name: lambda _, value=value: value
            for name, value in (("max", 5000), ("entries", 4900), ("version", 16))
        },
    }
    lines = (
        f'pgstatsim_{name}{{instance="db"}} {value(t)} {t}\n'
        for name, value in series.items()
        for t in times_s
    )
    (tmp_path / "history").write_text("".join(lines) + "# EOF\n")
    (tmp_path / "prometheus.yml").write_text("{}")
    promtool("tsdb", "create-blocks-from", "openmetrics", tmp_path / "history", tmp_path / "data")
    with prometheus(address := free_address(), tmp_path):
        wait_for(address, "last_over_time(pgstatsim_max[1h])", 1)
        (server,) = pgstatsim.fleet(
            prometheus=f"http://{address}", days=3 / 24, model="analytic"
        ).servers
    assert server.deallocs_per_s == pytest.approx(20, rel=0.03)
    assert server.scenario["pg_version"] == "16"
    first, with_reset, with_gap = (hour.capacity_loss_pct for hour in server.history)
    assert (with_reset, with_gap) == pytest.approx((first, first), rel=0.03)


def promtool(*arguments):
    run = subprocess.run(["promtool", *arguments], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_rules_fire_above_the_threshold_and_not_below(tmp_path):
    names = ["db1:9187", 'a"} or vector(1) #{{ .Value }}\\ größe']
    table = pd.DataFrame({"server": names, "rate": [20_000, 5000], "observed_deallocs_per_s": 0})
    fleet = pgstatsim.fleet(table, budget_pct=8)
    fleet.save_rules(tmp_path / "rules.yml")
    promtool("check", "rules", "--lint-fatal", tmp_path / "rules.yml")

    def trial(server, factor):
        label = server.server.replace("\\", "\\\\").replace('"', '\\"')
        counter = f"0+{60 * factor * server.alert_deallocs_per_s}x40"
        firing = [{"labels": f'{{instance="{label}"}}', "value": 1}] if factor > 1 else []
        return {
            "interval": "1m",
            "input_series": [
                {"series": f'pgstatsim_deallocs_total{{instance="{label}"}}', "values": counter}
            ],
            "promql_expr_test": [
                {
                    "expr": 'count by (instance) (ALERTS{alertstate="firing"})',
                    "eval_time": "35m",
                    "exp_samples": firing,
                }
            ],
        }

    trials = [trial(server, factor) for server in fleet.servers for factor in (0.97, 1.03)]
    (tmp_path / "test.yml").write_text(
        yaml.safe_dump({"rule_files": ["rules.yml"], "tests": trials})
    )
    promtool("test", "rules", tmp_path / "test.yml")
