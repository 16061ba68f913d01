"""What fuzzing the parsers has found, and a short run of it."""

import importlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pgstatsim
from pgbench_samples import START_S, aggregate_log, progress, summary, transaction_log
from pgstatsim import InputError

PROFILE = {
    "format": "pgstatsim-machine",
    "format_version": 1,
    "name": "mine",
    "evidence": "published",
    "hardware": {
        **dict.fromkeys(("vcpus", "threads_per_core", "vcpus_per_complex", "vcpus_per_socket"), 1),
        **dict.fromkeys(("l2_bytes", "l3_bytes"), 1 << 20),
    },
}


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        return pgstatsim.read(tmp_path / "file").to_dict()

    return read_text


@pytest.fixture
def refusal(read, tmp_path):
    def message(text):
        with pytest.raises(InputError) as error:
            read(text)
        return str(error.value).removeprefix(str(tmp_path / "file"))

    return message


def test_damaged_samples_are_read_or_refused_in_one_line(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "fuzz")
    contract, samples = map(importlib.import_module, ("contract", "samples"))
    cases = [(target, text.encode()) for target, own in samples.SAMPLES.items() for text in own]
    assert all(contract.check(target, data, tmp_path) for target, data in cases)

    @settings(derandomize=True, database=None, deadline=None, max_examples=500)
    @given(st.sampled_from(cases), st.integers(1, 3), st.randoms(use_true_random=True))
    def check_damaged(case, changes, random):
        target, data = case
        for _ in range(changes):
            data = samples.damage(data, random)
        contract.check(target, data, tmp_path)

    check_damaged()


@pytest.mark.parametrize("rate", ["1e308", "5e-324"])
def test_absurd_rates_are_no_results(read, rate):
    lines = f"progress: 20.0 s, {rate} tps, lat 2 ms\nprogress: 25.0 s, {rate} tps, lat 2 ms\n"
    (run,) = read(progress(10, 20, 30) + lines)["runs"]
    assert (run["tps"], run["latency_ms"]) == (20, 2.5)
    assert [run["usable"] for run in read(summary() + summary(rate))["runs"]] == [True, False]


def test_a_vanishing_result_is_set_aside_like_zero():
    answer = pgstatsim.compare({"time": [1.5, 5e-324, 1.6]}, {"time": [1.5, 1.6]})
    assert answer.comparisons[0].delta_pct == 0
    assert "base has 1 run set aside; make up the number with new runs" in answer.warnings


@pytest.mark.parametrize("row", ["0 4 5skipped 0", f"0 4 {'9' * 200} 0"])
def test_a_damaged_cell_of_a_log_is_refused_with_its_line(refusal, row):
    log = transaction_log([3]) + f"{row} {START_S} 900000\n"
    assert refusal(log).startswith(", line 4: this is not a row of 6 whole numbers")


@pytest.mark.parametrize("row", ["0 failed 500 0", "failed 4 500 0"])
def test_a_word_in_another_column_than_the_latency_makes_no_row(read, row):
    found = read(transaction_log([3]) + f"{row} {START_S} 900000\n")
    assert (found["runs"][0]["rows"], found["runs"][0]["clients"]) == (3, 1)
    assert "1 of its lines are not rows of the log" in found["warnings"][0]


def test_an_absurd_count_of_an_aggregate_log_is_refused_with_its_line(refusal):
    assert refusal(aggregate_log([4, 10**40, 4])).startswith(", line 2: this is not a row")


@pytest.mark.parametrize(
    ("setting", "parameter"), [("work_mem", "work_mem_kb"), ("server_version", "pg_version")]
)
def test_a_setting_of_endless_digits_is_refused(refusal, setting, parameter):
    message = refusal(f"name,setting\n{setting},{'9' * 1_000_000}x\n")
    assert message.startswith(f", line 2: {parameter} must be")
    assert refusal(f"name,setting\n{setting},{'9' * 400}\n") == message


@pytest.mark.parametrize(
    "name", ["", "work_mém", "work mem", '"work_\nmem"', "pg_stat_statements.mx"]
)
def test_a_setting_with_an_odd_name_gets_a_warning(read, name):
    found = read(f"name,setting\npg_stat_statements.track,all\n{name},100\n")
    assert found["parameters"] == {"track": "all"}
    (warning,) = found["warnings"]
    assert ", line 3: the name is not that of a setting" in warning


def test_settings_that_are_merely_not_kept_get_no_warning(read):
    names = ("DateStyle", "pg_stat_statements.save", "auto_explain.log_min_duration")
    assert read("name,setting\n" + "".join(f"{name},1\n" for name in names))["warnings"] == []


def test_half_a_character_in_lscpus_json_is_replaced(read):
    fields = [{"field": "CPU(s):", "data": "4"}, {"field": "Model name:", "data": "a\ud800"}]
    assert read(json.dumps({"lscpu": fields}))["model_name"] == "a?"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"run,tps {'a' * 5000}\n1,2\n2,3x\n", "found text where a finite number"),
        (f'ERROR:  column "{"a" * 5000}time" does not exist\n', "psql's error message"),
        (json.dumps({**PROFILE, "sizes": {"a" * 5000: 0}}), "must be a whole number"),
        (json.dumps({**PROFILE, "sizes": {"a\nb": 0}}), "sizes.a b must be a whole number"),
    ],
    ids=["heading", "psql", "long key", "key of two lines"],
)
def test_a_message_stays_one_short_line(refusal, text, cause):
    message = refusal(text)
    assert cause in message
    assert len(message) < 300


@pytest.mark.parametrize("rows", [[[1, 0, 0, 1]], [[1], [0, 0, 1]]])
def test_a_covariance_must_be_square(refusal, rows):
    errors = {"model_error_floor": 0, "model_error_slope": 0}
    uncertainty = {**errors, "costs": ["pause_ns", "lookup_ns"], "log_covariance": rows}
    message = refusal(json.dumps({**PROFILE, "uncertainty": uncertainty}))
    assert message.endswith("must have a row and a column for each cost")


@pytest.mark.parametrize(
    ("name", "value"), [("track", "all.5"), ("pg_version", "15.nan"), ("pg_version", "15.-1e9")]
)
def test_only_a_version_has_a_minor_release_and_that_is_digits(name, value):
    with pytest.raises(InputError, match=f"{name} must be .*, not '{value}'"):
        pgstatsim.Scenario(**{name: value})


def test_a_vanishing_parameter_is_zero():
    tiny, none = (pgstatsim.predict(model="analytic", distinct_ratio=r) for r in (5e-324, 0))
    assert tiny.loss_pct == none.loss_pct


# Each of these would take minutes if the time grew with the square of the length.
@pytest.mark.parametrize(
    ("before", "piece", "after"),
    [
        ("", "\n", ""),
        ("name", ",", "\n"),
        ("-", " ", "x\n"),
        ("name 1", " ", "x\n"),
        ("", "connection to database ", "\n"),
    ],
)
def test_a_long_repetition_does_not_stall_the_search_for_a_kind(refusal, before, piece, after):
    text = f"a\n{before}{piece * 200_000}{after}b\n"
    assert refusal(text).startswith(": it holds no runs")


@pytest.mark.parametrize("filler", ["\n" * 500_000, "name" + "," * 500_000], ids=["lines", "row"])
def test_a_long_repetition_does_not_stall_the_settings(refusal, filler):
    text = f"work_mem = 64\n{filler}\nx\n"
    assert "this is not NAME = VALUE" in refusal(text)


def test_a_long_gap_does_not_stall_a_list_or_an_export(read, refusal):
    assert "line 2: this line of the list is not a number" in refusal(f"1\n2{' ' * 500_000}x\n3\n")
    assert read("\t" * 60_000 + 'x\n{"calls": 7}\n')["calls"] == 7


def test_empty_headings_do_not_widen_every_row(read):
    runs = read("run,tps" + "," * 9000 + "\n" + "1,2\n" * 20_000)["runs"]
    assert (len(runs), runs[-1]["tps"]) == (20_000, 2)


@pytest.mark.parametrize("piece", ["1\n", "1,"])
def test_millions_of_runs_are_refused_before_they_fill_the_memory(refusal, piece):
    assert "too many for a table or a list of runs" in refusal(piece * 2_100_000)


def test_an_export_wider_than_any_result_is_refused(refusal):
    row = {"calls": 1, **{f"c{index}": 0 for index in range(2000)}}
    assert refusal(json.dumps(row)).startswith(": the table has over 1,664 columns")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("against=" + "[" * 400 + "]" * 400, "against must be one value"),
        ('against="' + "against=" * 2000 + '1"', "against holds for the whole prediction"),
        ("clients=0x" + "f" * 5000, "a key or a number is too long"),
        ("a." * 8000 + "a=1", "a key or a number is too long"),
        ("self=1", "unknown parameter 'self'"),
    ],
    ids=lambda text: text[:12],
)
def test_an_endless_scenario_is_refused(tmp_path, text, message):
    (tmp_path / "scenario.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        pgstatsim.Scenario.load(tmp_path / "scenario.toml")


def test_a_long_label_is_cut_in_a_message(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(f"build,tps\n{name * 3000},100\n")
    with pytest.raises(InputError, match=r"label is [^ ]*=?.{150,200} in one"):
        pgstatsim.compare(tmp_path / "a", tmp_path / "b")
