"""Settings and plans, and how they turn features on."""

import json

import pytest

import pgstatsim

QUICK = {"model": "analytic", "machine": "lab-zen4"}
SCAN = {"Node Type": "Seq Scan", "Actual Rows": 999, "Actual Loops": 1}
PLAN = {"Node Type": "Aggregate", "Actual Rows": 1, "Actual Loops": 1, "Plans": [SCAN]}
ANALYZE = {"auto_explain_log_min_duration": "1min", "auto_explain_log_analyze": True}
HEADING = "query,calls,total_exec_time,rows,shared_blks_hit,shared_blks_read\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="file"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def features(answer):
    return {line.feature for line in answer.bill} - {"pg_stat_statements"}


@pytest.mark.parametrize(
    "text",
    [
        (
            "session_preload_libraries = '\"$libdir/auto_explain.so\"'\ntrack_io_timing = yes\n"
            "auto_explain.log_min_duration = '1.5 s'\nlog_destination = 'stderr, csvlog'\n"
        ),
        (
            "name,setting\nauto_explain.log_min_duration,1500\ntrack_io_timing,on\n"
            'log_destination,"stderr,csvlog"\nlog_statement,\n'
        ),
        (
            "postgresql:\n  parameters:\n    shared_preload_libraries: [auto_explain]\n"
            "    auto_explain:\n      log_min_duration: 1500ms\n    track_io_timing: true\n"
            "    log_destination: stderr,csvlog\n"
        ),
    ],
)
def test_each_form_gives_the_same_stack(file, text):
    assert pgstatsim.read(file(text)).contents["monitoring"] == {
        "auto_explain": True,
        "auto_explain_log_min_duration": 1500,
        "log_destination": "stderr+csvlog",
        "track_io_timing": True,
    }


@pytest.mark.parametrize(
    "text",
    [
        "pg_stat_statements.max = 700\nmax_connections = 'LEAST({Memory/9531392},5000)'\n",
        "pg_stat_statements.max: 700\na:\n  log_statement: all\nb:\n  log_statement: ddl\n",
        "pg_stat_statements.max: 700\nlog_statement: {{ level }}\n",
    ],
)
def test_an_unclear_setting_of_the_monitoring_is_left_out_with_a_warning(file, text):
    answer = pgstatsim.predict(settings=file(text), **QUICK)
    warning = answer.warnings[0]
    assert (answer.entries, features(answer)) == (700, set())
    assert "so it is left out" in warning


@pytest.mark.parametrize(
    ("found", "read"), [("2.1.3", "2.1"), ("2.2.2", "2.2.2"), ("2.10.1", "2.3")]
)
def test_versions_of_kcache(file, found, read):
    path = file(f"name,setting\npgstatsim.pg_stat_kcache_version,{found}\n")
    assert pgstatsim.read(path).contents["monitoring"] == {"pg_stat_kcache_version": read}


def test_a_setting_does_not_load_its_library_but_a_flag_does(file):
    conf = file("auto_explain.log_min_duration = 0\n")
    unloaded = pgstatsim.predict(settings=conf, **QUICK)
    assert not features(unloaded)
    assert "does not load it" in unloaded.warnings[0]
    assert pgstatsim.predict(settings=conf, auto_explain=True, **QUICK).log_bytes_per_day > 0


def test_preload_remains_the_switch_of_the_module_alone(file):
    conf = file("shared_preload_libraries = 'pg_qualstats, pg_cron'\n")
    with_module = pgstatsim.predict(settings=conf, **QUICK)
    without = pgstatsim.predict(settings=conf, preload=False, **QUICK)
    assert [line.feature for line in without.bill] == ["pg_qualstats"]
    assert len(with_module.bill) == 2
    assert [warning for warning in without.warnings if "pg_cron" not in warning] == []
    assert len(with_module.warnings) == 2


def test_against_prices_one_more_feature(file):
    conf = file("log_min_duration_statement = 0\n")
    both = pgstatsim.predict(settings=conf, **QUICK)
    step = pgstatsim.predict(settings=conf, against="log_min_duration_statement=-1", **QUICK)
    assert step.baseline_tps == pgstatsim.predict(**QUICK).tps
    assert step.tps == both.tps


def test_a_scenario_takes_postgresql_s_dotted_names(file):
    path = file('auto_explain.log_min_duration = "2s"\n', "scenario.toml")
    assert dict(pgstatsim.Scenario.load(path)) == {"auto_explain_log_min_duration": 2000}


def test_an_export_alone_gives_a_wide_interval_that_holds_its_plan(file):
    view = file(f"{HEADING}SELECT sum(a) FROM t,1000,150,1000,12000,0\n", "view.csv")
    guessed = pgstatsim.predict(workload=view, **ANALYZE, **QUICK)
    plan = file(json.dumps([{"Plan": PLAN}]))
    known = pgstatsim.predict(workload=view, plan=plan, **ANALYZE, **QUICK)
    assert guessed.loss_pct_low < known.loss_pct < guessed.loss_pct_high
    assert (
        guessed.loss_pct_high / guessed.loss_pct_low > 2 * known.loss_pct_high / known.loss_pct_low
    )
    assert [any("give plan" in one for one in p.warnings) for p in (guessed, known)] == [
        True,
        False,
    ]


def test_a_plan_stands_for_the_statements_that_are_like_it(file):
    rows = "SELECT sum(a) FROM t,100,15,100,1200,0\nSELECT a FROM t WHERE id=$1,900,9,900,2700,0\n"
    plan = file(json.dumps({"Plan": {**PLAN, "Shared Hit Blocks": 11}}))
    answers = [
        pgstatsim.predict(
            workload=file(HEADING + rows, "view.csv"),
            plan=plan,
            **{**ANALYZE, **QUICK, "cores": 1, "clock_read_ns": clock_ns},
        )
        for clock_ns in (0, 500)
    ]
    added_us = answers[1].time_us["plan_nodes"] - answers[0].time_us["plan_nodes"]
    assert added_us == pytest.approx(0.1 * 1002 + 0.9 * 2)


@pytest.mark.parametrize("sort_keys", [False, True])
def test_the_order_of_a_plan_s_keys_does_not_matter(file, sort_keys):
    path = file(json.dumps([{"Plan": PLAN, "Execution Time": 0.2}], sort_keys=sort_keys))
    assert pgstatsim.read(path).contents["node_calls"] == 1002


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Seq Scan on t  (cost=0.00..1.01 rows=1 width=4)\n", "holds no plan in JSON"),
        ('[{"Plan": {"Node Type": "Result"}}]', "only estimates"),
        ('\n[{"Plan": {"Node Type": "Result",\n', "line 3: the plan is cut short"),
        (json.dumps({"Plan": {**SCAN, "Actual Rows": "many"}}), '"Actual Rows" must be a number'),
        (json.dumps({"Plan": {**SCAN, "Actual Rows": float("nan")}}), "must be a number"),
        ('{"Plan": 3}', "not a plan from PostgreSQL"),
        ('{"Plan": ' + "[" * 100_000, "not valid JSON"),
        ('ERROR:  syntax error at or near "secret"\n', "syntax error"),
    ],
    ids=range(8),
)
def test_a_bad_plan_is_refused(cli, file, text, complaint):
    refusal = cli("predict", "--plan", file(text)).refusal
    assert complaint in refusal
    assert "secret" not in refusal


def test_a_loaded_result_does_not_replace_a_file_of_its_base(file, tmp_path):
    conf = file("log_statement = all\n")
    pgstatsim.predict(against={"settings": conf}, **QUICK).save(tmp_path / "answer.json")
    with pytest.raises(pgstatsim.InputError):
        pgstatsim.load(tmp_path / "answer.json").save(conf)
    assert conf.read_text() == "log_statement = all\n"
