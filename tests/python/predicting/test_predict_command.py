import signal
import subprocess
import sys

import pytest

import pgstatsim

FIXED_KEYS = {
    *("baseline_tps", "tps", "loss_pct", "loss_pct_low", "loss_pct_high", "miss_ratio"),
    *("deallocs", "deallocs_per_s", "text_file_peak_bytes", "eviction_pause_ms"),
    *("compaction_pause_ms", "evidence", "warnings"),
}


def test_without_arguments_it_runs_an_example(cli):
    run = cli("predict")
    assert run.status == 0
    assert run.out.startswith("Loss of TPS: ")


@pytest.mark.parametrize("flags", [(), ("--preload", "off"), ("--model", "analytic")])
def test_json_always_has_the_fixed_keys(cli, flags):
    assert cli("predict", "--json", *flags).json.keys() >= FIXED_KEYS


def test_flags_keywords_and_a_file_give_the_same_answer(cli, tmp_path):
    path = tmp_path / "scenario.toml"
    path.write_text(
        "cores = 4\ndistinct-ratio = 0.2\npg_version = 15\nno_constants = true\n"
        "pg_stat_statements.max = 1_000\n[against]\ntrack = 'none'\n"
    )
    flags = "--cores 4 --distinct-ratio 0.2 --pg-version 15.4 --no-constants --max 1e3"
    from_flags = cli("predict", "--json", *flags.split(), "--against", "track=none").json
    from_keywords = pgstatsim.predict(
        cores=4,
        distinct_ratio=0.2,
        pg_version=15,
        no_constants=True,
        max=1000,
        against={"track": "none"},
    )
    assert from_flags == from_keywords.to_dict() == cli("predict", "--json", path).json
    assert cli("predict", "--json", path, "--max", 200).json["entries"] == 200


def test_a_scenario_finds_its_files_beside_it(tmp_path):
    (tmp_path / "export.csv").write_text("query,calls\nSELECT $1,90\nBEGIN,10\n")
    (tmp_path / "scenario.toml").write_text("workload = 'export.csv'")
    assert pgstatsim.predict(tmp_path / "scenario.toml", model="analytic").entries == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--clints 4", "did you mean --clients?"),
        ("--distinctratio 0.1", "did you mean --distinct-ratio?"),
        ("--machine c7i.4xlarg", "did you mean c7i.4xlarge?"),
        ("--machine lab", "did you mean lab-zen4?"),
        ("--workload select_only", "did you mean select-only?"),
        ("--against mx=100", "did you mean max?"),
        ("--against 100", "against must be KEY=VALUE"),
        ("--against seed=2", "seed holds for the whole prediction"),
        ("--cores 1025", "cores must be a whole number from 1 to 1,024, not '1025'"),
        ("--clients 20001", "from 1 to 20,000"),
        ("--clients 2.5", "a whole number"),
        ("--clients -3", "from 1 to 20,000"),
        ("--max 5000001", "from 100 to 5,000,000"),
        ("--max 99", "from 100 to 5,000,000"),
        ("--shapes 1000000001", "from 1 to 1,000,000,000"),
        ("--distinct-ratio nan", "from 0 to 1, not 'nan'"),
        ("--baseline-tps inf", "not 'inf'"),
        ("--track everything", "none, top or all"),
        ("--pg-version 9.2", "9.3, 9.4"),
        ("--pg-version 12 --track-planning on", "needs pg_version 13"),
        ("--pg-version 12 --track-planning on --preload off", "needs pg_version 13"),
        ("--pg-version 13 --compute-query-id on", "needs pg_version 14"),
        ("--baseline-tps 10 --observed-tps 9", "contradict each other"),
        ("--workload tpcb-like --shapes 5", "contradict each other"),
        ("--anchor cores=2", "give baseline_tps or observed_tps"),
        ("--distinct-pool 5", "without distinct_ratio"),
        ("--statements 10 --model analytic", "needs model sim"),
        ("--baseline-tps 1e9", "ceiling is about"),
        ("--observed-cpu-pct 50", "needs rate or observed_tps"),
        ("--rate 9 --observed-lwlock-pct 60 --observed-spin-delay-pct 60", "more than 100"),
        ("--wait-ms 1 --observed-waiting-pct 50", "each says how long statements wait"),
        ("--workload select-only --columns 10", "each says what the statements are like"),
        ("--list-length 5 --no-constants", "a list is made of constants"),
        ("--export-version 15", "belongs to an export"),
        ("--workload missing.csv", "missing.csv"),
        ("missing.toml", "missing.toml"),
        ("--max", "expected one argument"),
    ],
)
def test_bad_flags_get_one_line(cli, flags, message):
    assert message in cli("predict", *flags.split()).refusal


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("clints = 4", "did you mean clients?"),
        ("clients = [1, 2]", "clients must be one value"),
        ("clients = true", "clients must be a whole number"),
        ("max = 100\nmax = 200\n", "line 2"),
        ("max = 100\npg_stat_statements.max = 200", "max is given twice"),
        ("distinct_ratio = 0.1\ndistinct-ratio = 0.2", "distinct_ratio is given twice"),
        pytest.param("max = " + "1" * 5000, "is too long", id="endless number"),
        ("format_version = 2", "upgrade pgstatsim"),
    ],
)
def test_a_bad_scenario_file_is_named(cli, tmp_path, content, message):
    path = tmp_path / "bad.toml"
    path.write_text(content)
    refusal = cli("predict", path).refusal
    assert str(path) in refusal
    assert message in refusal


def test_an_unknown_command_names_the_nearest(cli):
    assert "did you mean predict?" in cli("predcit").refusal


@pytest.mark.parametrize(
    "call",
    ["predict(statements=10**9)", "predict(max=5_000_000, distinct_ratio=1)", "validate()"],
)
def test_ctrl_c_reaches_python(call):
    program = f"""
import pgstatsim, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.3)
while True:
    pgstatsim.{call}
"""
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=120, check=False
    )
    assert run.returncode == -signal.SIGINT
    assert run.stderr.endswith("KeyboardInterrupt\n")
