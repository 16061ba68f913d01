"""An all-clear needs evidence, and every answer reads well."""

import random
import re

import pytest

import pgstatsim
from exports import flooded, recurring, write_export, write_info

QUICK = {"model": "analytic", "progress": False}


def drawn_server(seed, *, is_healthy):
    draw = random.Random(seed)
    server = {
        "machine": draw.choice(
            ["lab-zen4", "m6i.xlarge", "c7i.4xlarge", "r7g.8xlarge", "m7a.16xlarge"]
        ),
        "pg_version": draw.choice([12, 14, 15, 16, 17, 18]),
        "protocol": draw.choice(["simple", "extended", "prepared"]),
        "shapes": draw.choice([50, 400, 3000]),
        "zipf": draw.choice([0, 1]),
        "text_bytes": draw.choice([100, 400, 1500]),
        "rate": draw.choice([20, 800, 6000]),
        "clients": draw.choice([10, 100, 500]),
        "distinct_ratio": draw.choice([0, 1e-5, 1e-4]),
        "scrape_interval_s": draw.choice([None, 15, 60]),
    }
    if not is_healthy:
        server["distinct_ratio"] = draw.choice([0, 0.001, 0.03, 0.5, 1])
        server["text_bytes"] = draw.choice([100, 5000, 100_000])
        server["rate"] = draw.choice([None, 20, 6000, 300_000])
        server["nested_statements"] = draw.choice([0, 5])
        server["track"] = draw.choice(["top", "all"])
    return server


@pytest.mark.parametrize("seed", range(24))
def test_healthy_servers_are_to_change_nothing(seed):
    advice = pgstatsim.advise(**drawn_server(seed, is_healthy=True), **QUICK)
    assert str(advice).splitlines()[0].endswith("Change nothing.")
    assert (advice.harms, advice.remedies, advice.fetch) == ((), (), None)


@pytest.mark.parametrize("seed", range(24))
def test_any_answer_leads_with_what_matters(seed):
    advice = pgstatsim.advise(**drawn_server(seed, is_healthy=False), **QUICK)
    lead = str(advice).split("\n\n")[0]
    assert f"Confidence: {advice.confidence}, because" in lead
    assert ("First step:" in lead) == (advice.diagnosis != "not_this_module")
    assert (advice.diagnosis == "unknown") <= (advice.fetch is not None)
    for remedy in advice.remedies:
        assert all((remedy.steps, remedy.effort, remedy.check, remedy.check_sql))
        assert remedy.reliefs or remedy.unknown
        assert bool(remedy.longest_pause_ms) == bool(remedy.longest_pause_every_s)
    text = " ".join(str(advice).split())
    assert not re.search(r"about 0(?![.\d])|: ([\d.]+) to \1\)|\b(nan|inf|None)\b|\bTPS\b", text)
    assert all(float(share) <= 100 for share in re.findall(r"([\d.]+)% of the statements", text))


def test_an_interval_that_reaches_far_is_no_all_clear():
    server = {"machine": "c7i.24xlarge", "workload": "select-only", "clients": 256, **QUICK}
    advice = pgstatsim.advise(**server, protocol="extended")
    assert advice.prediction.capacity_loss_pct < 10 < 30 < advice.prediction.capacity_loss_pct_high
    assert advice.diagnosis != "not_this_module"


def test_long_texts_are_harmless_only_if_nobody_reads_them():
    server = {"shapes": 3000, "text_bytes": 20_000, "rate": 100, **QUICK}
    assert pgstatsim.advise(**server).fetch.name == "readers"
    assert pgstatsim.advise(**server, scrape_agents=0).diagnosis == "not_this_module"
    agent = {"scrape_agents": 0, "scrape_interval_s": 30}
    assert pgstatsim.advise(**server, **agent).diagnosis == "readers"


def test_a_table_that_is_still_filling_is_no_all_clear(tmp_path):
    rows = [*recurring(100, 5000), *((f"SELECT r{index} FROM u", 1) for index in range(2401))]
    files = {
        "workload": write_export(tmp_path / "view.csv", rows),
        "info": write_info(tmp_path / "info.csv", 0),
    }
    advice = pgstatsim.advise(**files, **QUICK)
    assert (advice.diagnosis, advice.fetch.name) == ("unknown", "later_capture")


def test_without_texts_a_remedy_is_never_ruled_out(tmp_path):
    files = flooded(tmp_path)
    view = files["workload"]
    view.write_text(re.sub(r"(?m)^(\d+),[^,]+,", r"\1,,", view.read_text()))
    advice = pgstatsim.advise(**files, machine="lab-zen4", **QUICK)
    assert (advice.diagnosis, advice.fetch.name) == ("eviction", "texts")
    (guess,) = (remedy for remedy in advice.remedies if remedy.changes == {"track_utility": False})
    assert guess.unknown
    assert "no setting" not in str(advice).lower()


def test_what_track_all_would_cost_is_unknown_from_track_top(tmp_path):
    view = write_export(tmp_path / "view.csv", [*recurring(20, 5000), ("SELECT report($1)", 900)])
    files = {"workload": view, "info": write_info(tmp_path / "info.csv", 0)}
    advice = pgstatsim.advise(**files, track="all", **QUICK)
    assert (advice.diagnosis, advice.fetch.name) == ("unknown", "nested_statements")


def test_lists_of_rows_are_not_sent_to_version_18(tmp_path):
    def query(index):
        pairs = ", ".join(f"(${2 * at + 1}, ${2 * at + 2})" for at in range(2 + index % 130))
        return f"SELECT c{index // 130} FROM lines WHERE (order_id, number) IN ({pairs})"

    rows = [*recurring(200, 4500), *((query(index), 1 + index % 2) for index in range(780))]
    files = {**flooded(tmp_path), "workload": write_export(tmp_path / "lists.csv", rows)}
    advice = pgstatsim.advise(**files, export_version=15, machine="lab-zen4", **QUICK)
    assert advice.families[0].name == "in_lists"
    assert {"rewritten": "in_lists"} in [remedy.changes for remedy in advice.remedies]
    assert "upgrade" not in [remedy.requires for remedy in advice.remedies]


def test_a_symptom_that_the_sizes_rule_out_names_other_suspects():
    server = {"shapes": 300, "text_bytes": 200, "rate": 500, "scrape_interval_s": 60, **QUICK}
    advice = pgstatsim.advise(**server, observed_temp_bytes=900e6)
    assert (advice.diagnosis, advice.symptoms[0].verdict) == ("unknown", "not_accounted")
    assert "agent's own query" in advice.suspects[0]


@pytest.mark.parametrize("share_of_capacity", [0.5, 0.9, 0.99, 1.01, 1.1, 3])
def test_a_verdict_agrees_with_its_warning(share_of_capacity):
    server = {"machine": "c7i.8xlarge", "distinct_ratio": 0.1, **QUICK}
    capacity_tps = pgstatsim.predict(**server, rate=1000).capacity_tps
    answer = pgstatsim.predict(**server, rate=share_of_capacity * capacity_tps)
    is_warned = any("backlog" in text or "catch up" in text for text in answer.warnings)
    assert is_warned == (share_of_capacity > 0.98)
    assert ("keeps up" in str(answer)) != is_warned


def test_an_agent_is_found_in_an_export_by_its_text_or_its_spill(tmp_path):
    view = tmp_path / "view.csv"
    heading = "query,calls,total_exec_time,shared_blks_hit,temp_blks_read,temp_blks_written"
    for text, shared_blocks, diagnosis in (
        ("", 0, "readers"),
        ("", 10**7, "not_this_module"),
        ("SELECT g FROM generate_series(1) g", 0, "not_this_module"),
    ):
        rows = [f",{calls},{calls % 7},{4 * calls},0,0" for calls in range(900, 2903)]
        view.write_text("\n".join([heading, *rows, f"{text},20,9,{shared_blocks},200000,200000"]))
        advice = pgstatsim.advise(workload=view, info=write_info(tmp_path / "i.csv", 0), **QUICK)
        assert advice.diagnosis == diagnosis

    rows = [*recurring(300, 5000), ("SELECT * FROM ext.pg_stat_statements", 20), ("VACUUM", 1)]
    advice = pgstatsim.advise(workload=write_export(view, rows), info=tmp_path / "i.csv", **QUICK)
    assert advice.prediction.scenario["scrape_interval_s"] == 600 / 20


def test_junk_that_no_longer_comes_or_comes_over_years_is_no_harm(tmp_path):
    files = {**flooded(tmp_path, "SET LOCAL a.b = '{}'"), "export_version": 15, **QUICK}
    assert "junk" in [harm.name for harm in pgstatsim.advise(**files).harms]
    for cure in ({"track_utility": False}, {"pg_version": 18}):
        assert pgstatsim.advise(**files, **cure).diagnosis == "not_this_module"
    files["info"].write_text("dealloc,stats_reset,now\n2,2024-01-01 00:00+00,2026-01-01 00:00+00\n")
    assert pgstatsim.advise(**files).diagnosis == "not_this_module"


def test_texts_that_are_left_over_take_one_reset():
    advice = pgstatsim.advise(observed_entries=300, observed_text_file_bytes=1.5e9, rate=2000)
    assert [harm.name for harm in advice.harms] == ["leftover_texts"]
    assert [remedy.steps for remedy in advice.remedies] == [("SELECT pg_stat_statements_reset();",)]


def test_a_module_that_is_not_loaded_is_no_suspect():
    advice = pgstatsim.advise(preload=False, observed_lwlock_pct=50, **QUICK)
    assert advice.diagnosis == "not_this_module"
    assert "eviction" not in advice.suspects
    assert "Change nothing" not in str(advice)


def test_a_long_sorted_export_is_whole(tmp_path):
    rows = [(f"SELECT c{rank} FROM t", 10**7 // rank) for rank in range(1, 1301)]
    files = {
        "workload": write_export(tmp_path / "view.csv", rows),
        "info": write_info(tmp_path / "info.csv", 0, 3500),
    }
    assert pgstatsim.advise(**files, **QUICK).diagnosis == "not_this_module"


def test_a_server_that_tips_over_has_its_headroom_only_behind_a_pool():
    hot = {"machine": "c7i.48xlarge", "shapes": 1, "protocol": "prepared", "clients": 2000}
    advice = pgstatsim.advise(**hot, rate=900_000, **QUICK)
    assert any("does not catch up" in warning for warning in advice.warnings)
    assert advice.diagnosis == "hot_entry"
    pool = f"if a pool allows {advice.prediction.capacity_clients} active connections"
    assert pool in " ".join(str(advice).split())


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"observed_entries": 9000}, "more than max"),
        ({"flood_pct": 50}, "flooded_by"),
        ({"workload": "select-only", "table_full": True}, "what the table holds"),
        ({"recent_workload": "view.csv"}, "needs two exports"),
    ],
)
def test_descriptions_that_do_not_fit_are_refused(given, complaint):
    with pytest.raises(pgstatsim.InputError, match=complaint):
        pgstatsim.advise(**given)
