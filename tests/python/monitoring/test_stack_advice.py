"""advise on the whole stack, and the stack on many cores."""

import runpy
from pathlib import Path

import pytest

import pgstatsim

ROOT = Path(__file__).parents[3]
REPORTS = {
    "machine": "c7i.2xlarge",
    "shapes": 100,
    "aggregated_rows": 1000,
    "rate": 5000,
    "track_io_timing": True,
    "pg_stat_kcache": True,
    "auto_explain_log_min_duration": "1s",
    "auto_explain_log_analyze": True,
}
LARGE = {"machine": "c3-standard-176", "clients": 200, "pg_version": 16, "shapes": 1000}


def test_the_sample_rate_is_the_highest_that_fits_the_budget(tmp_path):
    advice = pgstatsim.advise(**REPORTS, budget_pct=10)
    assert advice.diagnosis == "auto_explain"
    (rate,) = (
        one.changes["auto_explain_sample_rate"]
        for one in advice.remedies
        if "auto_explain_sample_rate" in one.changes
    )
    at = [pgstatsim.predict(**REPORTS, auto_explain_sample_rate=one) for one in (rate, 1.6 * rate)]
    assert at[0].capacity_loss_pct <= 10 < at[1].capacity_loss_pct
    assert advice.remedies[0].capacity_loss_pct <= 10
    assert "within your budget" in str(advice)
    advice.save_html(tmp_path / "report.html")
    assert "<td>pg_stat_kcache</td>" in (tmp_path / "report.html").read_text()


def test_the_threshold_is_the_lowest_that_fits_the_budget(tmp_path):
    view = tmp_path / "view.csv"
    view.write_text(
        "query,calls,total_exec_time,stddev_exec_time,rows,shared_blks_hit\n"
        "SELECT a FROM t WHERE id = $1,1000000,3000000,0.2,1000000,3000000\n"
    )
    server = {"workload": view, "rate": 20_000, "model": "analytic", "wait_ms": 2.98}
    advice = pgstatsim.advise(**server, log_min_duration_statement=1, budget_pct=8)
    assert advice.diagnosis == "statement_logging"
    assert advice.remedies[0].changes == {"log_min_duration_statement": 5}
    assert advice.remedies[0].steps[0] == "ALTER SYSTEM SET log_min_duration_statement = '5ms';"


def test_a_stack_within_its_budget_needs_no_change():
    advice = pgstatsim.advise(
        **REPORTS, auto_explain_sample_rate=0.01, budget_pct=10, model="analytic"
    )
    assert (advice.diagnosis, advice.remedies) == ("not_this_module", ())


def test_log_statement_is_turned_down_whatever_the_threshold():
    advice = pgstatsim.advise(
        shapes=100, log_statement="all", log_min_duration_statement="5min", model="analytic"
    )
    assert advice.remedies[0].changes == {"log_statement": "ddl", "log_min_duration_statement": 3e5}


def test_the_old_kcache_collapses_on_176_vcpus_and_the_new_one_adds_little():
    module = pgstatsim.predict(**LARGE)
    new = pgstatsim.predict(**LARGE, pg_stat_kcache_version="2.2.3")
    old = pgstatsim.predict(**LARGE, pg_stat_kcache_version="2.2.2")
    assert new.tps > 0.95 * module.tps
    assert old.tps < 0.5 * module.tps
    assert old.wait_lwlock_pct > 80
    assert old.waits[0].resource == "kcache_query_id_lwlock"


@pytest.mark.parametrize(("version", "diagnosis"), [("2.2.1", "pg_stat_kcache"), (None, "unknown")])
def test_advice_blames_that_lock_or_asks_for_the_version(version, diagnosis):
    advice = pgstatsim.advise(
        **LARGE, pg_stat_kcache=True, pg_stat_kcache_version=version, model="analytic"
    )
    assert advice.diagnosis == diagnosis
    if version:
        assert advice.remedies[0].action == "upgrade pg_stat_kcache to 2.2.3 or later"
    else:
        assert advice.fetch.name == "kcache_version"


def test_a_row_of_the_manual_s_table():
    script = runpy.run_path(str(ROOT / "benchmarks" / "monitoring_table.py"))
    label = "auto_explain, `log_analyze`"
    (row,) = (
        line
        for line in (ROOT / "docs" / "monitoring.md").read_text().splitlines()
        if label + " |" in line
    )
    shown = [float(cell) for pair in row.split("|")[2:-1] for cell in pair.split("/")]
    losses = [loss for pair in script["losses_pct"](script["FEATURES"][label]) for loss in pair]
    assert shown == pytest.approx(losses, abs=1)
