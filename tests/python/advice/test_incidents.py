"""Publicly reported incidents, each put to advise with what its reporter knew."""

import pytest

import pgstatsim
from exports import recurring, write_export, write_info


def words(advice):
    return " ".join(str(advice).split())


def harms(advice):
    return {harm.name: harm for harm in advice.harms}


def changes(advice):
    return [remedy.changes for remedy in advice.remedies]


@pytest.mark.parametrize(
    "known",
    [
        {"table_full": True, "observed_text_file_bytes": 700e6, "observed_scrape_ms": 80_000},
        {"shapes": 5000, "text_bytes": 140_000},
    ],
)
def test_an_exporter_that_loads_700_mb_a_minute(known):
    """nbari/pg_exporter, issue 31."""
    advice = pgstatsim.advise(**known, scrape_interval_s=60)
    assert (advice.diagnosis, changes(advice)[0]) == ("readers", {"showtext": False})
    assert harms(advice)["scrape_memory"].value == pytest.approx(700e6, rel=0.02)
    assert harms(advice)["scrape_spill"].value == pytest.approx(1e12, rel=0.02)
    assert max(relief.after / relief.value for relief in advice.remedies[0].reliefs) < 0.01


@pytest.mark.parametrize("load", [{}, {"rate": 2000}])
def test_an_exporter_that_just_outgrows_its_work_mem(load):
    """nbari/pg_exporter, issue 33. Leaving the texts out was the fix."""
    advice = pgstatsim.advise(
        **load,
        pg_version=17,
        max=10_000,
        observed_entries=9860,
        observed_text_file_bytes=35e6,
        observed_scrape_ms=310,
        work_mem_kb=24 * 1024,
        scrape_interval_s=60,
    )
    assert (advice.diagnosis, changes(advice)[0]) == ("readers", {"showtext": False})
    assert harms(advice)["scrape_spill"].value == pytest.approx(1440 * 43e6, rel=0.1)
    assert advice.suspects == ()
    more_memory = advice.remedies[1]
    assert more_memory.requires == "reconnect"
    assert more_memory.changes["work_mem_kb"] * 1024 > 43e6


def test_a_connector_that_sends_huge_do_blocks(tmp_path):
    """estuary/connectors, issue 4841: in words, and as an export with the texts' lengths."""
    view = tmp_path / "view.csv"
    rows = [f"DO $$ {index} $$,1,170000" for index in range(7000)]
    rows += [f"SELECT c{index} FROM t,{900 + index % 7},200" for index in range(3000)]
    view.write_text("\n".join(["query,calls,text_bytes", *rows]))
    for known in (
        {"flooded_by": "do_blocks", "flood_pct": 70, "text_bytes": 170_000},
        {"workload": view},
    ):
        advice = pgstatsim.advise(**known, max=10_000, observed_lwlock_pct=50, model="analytic")
        assert harms(advice)["text_file"].value == pytest.approx(1.19e9, rel=0.01)
        assert harms(advice)["junk"].value == 70
        assert changes(advice)[:2] == [{"track_utility": False}, {"rewritten": "do_blocks"}]
        assert advice.symptoms[0].verdict == "accounted"


def test_a_collector_that_times_out():
    """pganalyze/collector, issue 164."""
    advice = pgstatsim.advise(observed_scrape_ms=30_000)
    assert (advice.diagnosis, advice.fetch.name) == ("readers", "text_size")
    (reset,) = (remedy for remedy in advice.remedies if remedy.requires == "job")
    assert "pg_stat_statements_reset()" in reset.steps[0]
    assert reset.unknown
    assert not reset.reliefs


@pytest.mark.parametrize("full", [True, False])
def test_a_slow_select_1_on_version_10(full):
    """yhuelf.github.io, 30 September 2021."""
    advice = pgstatsim.advise(
        pg_version=10,
        max=1000,
        rate=30_000,
        clients=1200,
        observed_statement_ms=406,
        table_full=full,
    )
    assert (advice.diagnosis, advice.suspects[0]) == ("unknown", "eviction")
    assert "two snapshots" in advice.fetch.action
    assert "info" not in words(advice)
    (symptom,) = advice.symptoms
    assert symptom.assumes_evictions
    # With all its backends busy, Little's law gives a mean of at most 40 ms.
    assert 10 < symptom.explained < 406


@pytest.mark.parametrize("load", [{}, {"rate": 20_000}])
def test_waits_that_only_a_fork_explains(load):
    """pganalyze/pganalyze-docs, issue 394."""
    advice = pgstatsim.advise(
        **load, max=50_000, observed_deallocs_per_s=1 / 1800, observed_lwlock_pct=60
    )
    assert (advice.diagnosis, advice.symptoms[0].verdict) == ("unknown", "not_accounted")
    assert "fork" in advice.suspects[0]
    assert "cannot account" in str(advice).splitlines()[0]


def test_a_larger_max_has_a_rare_long_pause():
    """powa-team/powa-archivist, issue 59."""
    server = {"rate": 5000, "distinct_ratio": 0.01, "text_bytes": 1000}
    advice = pgstatsim.advise(**server, max=50_000)
    (larger,) = (size for size in advice.by_max if size.max == 200_000)
    assert larger.longest_pause_ms > 400
    # The file is compacted after about max misses, of which 50 come a second.
    assert larger.longest_pause_every_s == pytest.approx(200_000 / 50, rel=0.05)
    assert all(change.get("max", 0) < 50_000 for change in changes(advice))

    raised = pgstatsim.advise(**server, max=200_000, model="analytic")
    assert raised.diagnosis == "compaction"
    assert " ms, about once an hour" in words(raised)


@pytest.mark.parametrize("known", [{"table_full": True}, {"shapes": 20_000}])
def test_rare_queries_that_vanish(known):
    """powa-team/powa-web, issue 124."""
    advice = pgstatsim.advise(**known, max=20_000, scrape_interval_s=60)
    assert (advice.diagnosis, advice.fetch.name) == ("unknown", "evictions")
    assert "statistics are lost" in words(advice)
    assert advice.prediction.rare_query_seen_pct is None

    known_rate = pgstatsim.advise(
        table_full=True, max=20_000, scrape_interval_s=60, observed_deallocs_per_s=1, rate=20_000
    )
    # Nineteen passes clear the 19,000 entries that 1,000 recurring queries leave.
    assert harms(known_rate)["lost_queries"].value == pytest.approx(100 * (1 - 19 / 60), abs=3)


def test_a_fresh_id_in_each_set_local(tmp_path):
    """AmbitionEng/django-pghistory, issue 81. The server is quiet: a dealloc each half hour."""
    junk = [(f"SET LOCAL history.context = '{index}'", 1) for index in range(920)]
    export = {
        "workload": write_export(tmp_path / "view.csv", [*recurring(80, 900), *junk]),
        "info": write_info(tmp_path / "info.csv", 2, 3599),
        "export_version": 15,
    }
    for known in (export, {"flooded_by": "set", "flood_pct": 92, "rate": 20}):
        advice = pgstatsim.advise(**known, max=1000)
        assert (advice.diagnosis, harms(advice)["junk"].value) == ("eviction", 92)
        assert [remedy.requires for remedy in advice.remedies].count("restart") == 0
        assert changes(advice)[0] == {"track_utility": False}
        assert {"rewritten": "set"} in changes(advice)
        assert any(change.get("pg_version") == "18" for change in changes(advice))
        assert "No max s" in words(advice)


def test_a_throughput_that_may_be_a_collapse():
    """Tantor on habr.com, article 928588."""
    advice = pgstatsim.advise(
        machine="c7i.48xlarge", workload="select-only", observed_tps=484_338, model="analytic"
    )
    assert (advice.diagnosis, advice.fetch.name) == ("unknown", "wait_events")
    assert "both slow statements and a collapse" in words(advice)
