from html.parser import HTMLParser

import pytest

import pgstatsim
from exports import flooded, recurring, write_export, write_info

SMALL = {"machine": "lab-zen4", "clients": 4}


def test_a_captures_folder_stands_for_its_scenario(cli, tmp_path):
    pgstatsim.Scenario(**flooded(tmp_path), **SMALL, model="analytic").save(
        tmp_path / "scenario.toml"
    )
    assert cli("advise", tmp_path).out == cli("advise", tmp_path / "scenario.toml").out != ""
    assert "give an export with --workload" in cli("advise", flooded(tmp_path)["workload"]).refusal


def test_a_flood_of_do_blocks(tmp_path):
    advice = pgstatsim.advise(**flooded(tmp_path), **SMALL)
    assert advice.diagnosis == "eviction"
    assert advice.now.miss_ratio == pytest.approx(0.1, rel=0.05)
    assert advice.rate_tps == pytest.approx(1e6 / 60, rel=0.05)
    worst = advice.families[0]
    assert (worst.name, worst.entries, worst.is_endless) == ("do_blocks", 780, True)
    assert advice.max_without_evictions is None
    assert "No max stops the evictions" in str(advice)
    best = {(remedy.requires, *remedy.changes.items()) for remedy in advice.remedies[:2]}
    assert best == {
        ("reload", ("track_utility", False)),
        ("application_change", ("rewritten", "do_blocks")),
    }
    assert advice.remedies[0].deallocs_per_s == 0
    assert "PERFORM" not in str(advice) + str(advice.to_dict())


def test_the_queue_behind_a_compaction_is_not_blamed_on_eviction():
    """Longer texts leave the evictions as they are, so the waits that they add are compaction's."""
    server = {"machine": "db.r6g.4xlarge", "clients": 400, "rate": 20_000, "observed_cpu_pct": 45}
    short, long = (
        pgstatsim.advise(server, observed_deallocs_per_s=12, text_bytes=size)
        for size in (150, 1500)
    )
    times_us = long.prediction.time_us
    added_us = times_us["lwlock_waits"] - short.prediction.time_us["lwlock_waits"]
    shares_pct = {finding.cause: finding.time_pct for finding in long.findings}
    assert shares_pct["compaction"] == pytest.approx(100 * added_us / sum(times_us.values()), 0.2)
    assert shares_pct["compaction"] > 3 * shares_pct["eviction"]


def test_an_upgrade_is_offered_only_to_older_versions(tmp_path):
    server = {**flooded(tmp_path, "SAVEPOINT s{}"), **SMALL}
    for version, upgrades in (("15", ["17"]), ("17", [])):
        remedies = pgstatsim.advise(**server, pg_version=version).remedies
        assert [r.changes["pg_version"] for r in remedies if r.requires == "upgrade"] == upgrades


def test_a_healthy_server_is_to_change_nothing(cli, tmp_path):
    view = write_export(tmp_path / "view.csv", [*recurring(300, 5000), ("VACUUM", 1)])
    run = cli("advise", "--workload", view, "--info", write_info(tmp_path / "info.csv", 0))
    assert run.out.startswith("Not this module")
    assert "Change nothing." in run.out
    assert "Remedies" not in run.out


def test_deallocs_and_waits_alone_are_no_diagnosis():
    advice = pgstatsim.advise(
        machine="c7i.4xlarge", rate=2000, observed_cpu_pct=50, observed_deallocs_per_s=1
    )
    assert advice.now.deallocs_per_s == pytest.approx(1, rel=0.05)
    assert advice.prediction.cpu_pct == pytest.approx(50, rel=0.1)
    assert (advice.diagnosis, advice.remedies) == ("not_this_module", ())
    assert "Change nothing" not in str(advice)


def test_nothing_is_concluded_from_what_was_not_given():
    dashboard = {"rate": 30_000, "observed_cpu_pct": 40, "model": "analytic"}
    assert pgstatsim.advise(**dashboard).diagnosis == "unknown"
    advice = pgstatsim.advise(**dashboard, observed_deallocs_per_s=4, max=100_000)
    assert "cannot be told from their rate" in str(advice)
    assert any(remedy.action.startswith("lower") for remedy in advice.remedies)


def test_a_pool_is_no_remedy_where_it_helps_without_the_module_too(tmp_path):
    advice = pgstatsim.advise(**flooded(tmp_path), machine="c7i.4xlarge", rate=150_000)
    assert "clients" not in advice.remedies[0].changes


def test_a_slow_clock():
    advice = pgstatsim.advise(shapes=100, clock_read_ns=2000, model="analytic")
    assert (advice.diagnosis, advice.remedies[0].changes) == ("bookkeeping", {"clock_read_ns": 30})


@pytest.mark.parametrize("secret", [[{"query": "hunter2"}], "postgres://me:hunter2@db/app"])
def test_a_wrong_kind_of_workload_is_not_repeated(secret):
    with pytest.raises(pgstatsim.InputError) as refusal:
        pgstatsim.advise(workload=secret)
    assert "hunter2" not in str(refusal.value)


def test_no_output_replaces_an_input(cli, tmp_path):
    view = flooded(tmp_path)["workload"]
    assert "is an input" in cli("advise", "--workload", view, "--html", view).refusal
    assert "is an input" in cli("sweep", "--workload", view, "--output", view).refusal


def test_snapshots_whose_ids_were_rounded_are_refused(tmp_path):
    later = write_export(tmp_path / "later.csv", recurring(300, 9000))
    earlier = write_export(tmp_path / "earlier.csv", recurring(300, 5000))
    earlier.write_text(earlier.read_text().replace("92233720368547757", "92233720368547700"))
    files = {
        "info": write_info(tmp_path / "later_info.csv", 5, 600),
        "earlier_info": write_info(tmp_path / "earlier_info.csv", 5, 300),
    }
    with pytest.raises(pgstatsim.InputError, match="all its digits"):
        pgstatsim.advise(workload=later, earlier_workload=earlier, **files)


@pytest.mark.parametrize("ask", [pgstatsim.predict, pgstatsim.advise])
def test_a_second_pair_of_snapshots_is_refused(tmp_path, ask):
    later, earlier, other = (
        write_export(tmp_path / f"{calls}.csv", recurring(300, calls)) for calls in (90, 50, 70)
    )
    with pytest.raises(pgstatsim.InputError, match="only one pair"):
        ask(workload=later, earlier_workload=earlier, anchor=f"workload={other}", baseline_tps=900)


def test_a_top_list_is_never_the_whole_workload(tmp_path):
    rows = [(f"SELECT c{rank} FROM t", 1_000_000 // rank) for rank in range(1, 21)]
    view = write_export(tmp_path / "top.csv", rows)
    advice = pgstatsim.advise(workload=view, **SMALL)
    assert advice.diagnosis == "unknown"
    assert any("selection of 20 rows" in warning for warning in advice.warnings)

    advice = pgstatsim.advise(workload=view, info=write_info(tmp_path / "info.csv", 3000), **SMALL)
    assert advice.inference.is_partial
    assert advice.now.deallocs_per_s == pytest.approx(3000 / 600, rel=0.1)


@pytest.mark.parametrize(
    ("diagnosis", "first_change", "scenario"),
    [
        ("compaction", "distinct_ratio", {**SMALL, "distinct_ratio": 0.01, "text_bytes": 20_000}),
        (
            "readers",
            "showtext",
            {**SMALL, "distinct_ratio": 1e-4, "text_bytes": 20_000, "rate": 500}
            | {"scrape_interval_s": 10},
        ),
        ("hot_entry", "clients", {"machine": "c7i.48xlarge", "shapes": 1, "protocol": "prepared"}),
    ],
)
def test_the_other_diagnoses(diagnosis, first_change, scenario):
    advice = pgstatsim.advise(**scenario)
    assert advice.diagnosis == diagnosis
    assert first_change in [name for remedy in advice.remedies[:2] for name in remedy.changes]


def test_the_smallest_max_within_a_budget():
    server = {**SMALL, "shapes": 12_000}
    found = pgstatsim.advise(**server, budget_pct=10).smallest_max
    assert pgstatsim.predict(**server, max=found.max).loss_pct <= 10
    assert pgstatsim.predict(**server, max=found.max * 9 // 10).loss_pct > 10
    advice = pgstatsim.advise(**SMALL, distinct_ratio=0.5, budget_pct=10)
    assert advice.smallest_max is None
    assert "No max stays within a loss of 10%" in str(advice)


def test_the_knee_is_where_the_simulator_flattens():
    server = {"machine": "c7i.24xlarge", "distinct_ratio": 0.1}
    knee = pgstatsim.advise(**server, cores=4).knee
    before, at, beyond = (
        pgstatsim.predict(**server, cores=round(knee.cores * factor)).tps for factor in (0.5, 1, 2)
    )
    assert at / before > 1.4 > beyond / at


def test_the_report_keeps_texts_as_text_and_shows_them_only_when_asked(cli, tmp_path):
    files = flooded(tmp_path, "DO $$ </td><script>alert({})</script> $$")
    flags = [
        word for name, value in files.items() for word in (f"--{name}".replace("_", "-"), value)
    ]
    report = tmp_path / "report.html"
    assert cli("advise", *flags, "--html", report).status == 0
    assert "alert" not in report.read_text()

    cli("advise", *flags, "--html", report, "--show-queries")
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(report.read_text())
    assert "DO $$ </td><script>alert(0)</script> $$" in texts
    assert "script" not in dict(tags)
    assert [found["src"][:5] for _, found in tags if "src" in found] == ["data:"] * 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--budget-pct", "nan"), "budget_pct must be"),
        (("--against", "max=100"), "leave against out"),
        (("--network-stats", "socket"), "use predict"),
        (("--observed-cpu-pct", 50), "needs rate"),
        (("--observed-deallocs-per-s", 50, "--rate", 100), "out of reach"),
        (("--rewritten", "in_lists"), "belongs to an export"),
        (("--html", "/nonexistent/report.html"), "no such folder"),
    ],
)
def test_refusals(cli, arguments, complaint):
    assert complaint in cli("advise", *arguments).refusal


@pytest.mark.parametrize("flag", ["--stats-read-interval-s=5", "--plan-bytes=9", "--tables=9"])
def test_no_parameter_of_another_feature_is_taken(cli, flag):
    assert "use predict for" in cli("advise", flag).refusal
