"""What a release wrote opens, whole, in every later one. No file of tests/stored may change."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pgstatsim
from pgstatsim.fleets.prometheus.queries import read_queries
from pgstatsim.storage.formats import VERSIONS

STORED = Path(__file__).parents[2] / "stored"
FIRST = STORED / "0.1"
VERSIONED = sorted(
    path for path in STORED.rglob("*.*") if path.is_file() and "format_version" in path.read_text()
)
OPENED_OTHERWISE = ("machine", "sweep", "rounds")
RESULTS = [p for p in VERSIONED if p.suffix == ".json" and p.stem not in OPENED_OTHERWISE]


def short(path):
    return str(path.relative_to(STORED))


def assert_holds(today, stored):
    """Later releases may add keys."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"format_version"}:
            assert_holds(today[key], stored[key])
    elif isinstance(stored, list):
        for pair in zip(today, stored, strict=True):
            assert_holds(*pair)
    else:
        assert today == stored


def test_each_format_has_a_sample_of_its_newest_version():
    documents = [json.loads(path.read_text()) for path in VERSIONED if path.suffix == ".json"]
    documents += (
        {"format": f"pgstatsim-{path.stem}", **tomllib.loads(path.read_text())}
        for path in STORED.rglob("*.toml")
    )
    samples = {(one["format"], one["format_version"]) for one in documents}
    # These three are printed, and nothing opens them again.
    wanted = {kind: VERSIONS[kind] for kind in VERSIONS.keys() - {"machines", "scripts", "sql"}}
    assert {(f"pgstatsim-{kind}", version) for kind, version in wanted.items()} <= samples


@pytest.mark.parametrize("path", RESULTS, ids=short)
def test_results(cli, path):
    result = pgstatsim.load(path)
    assert type(result).__name__.lower() == path.stem
    assert_holds(result.to_dict(), json.loads(path.read_text()))
    assert str(result) in cli("inspect", path).out


def test_the_queries_of_a_fleet():
    queries = read_queries(STORED / "0.2" / "queries.toml")
    assert (queries.server_label, len(queries.by_parameter["rate"])) == ("instance", 2)


def test_a_sweep(cli):
    frame = pgstatsim.load(FIRST / "sweep.csv")
    assert_frame_equal(frame, pgstatsim.load(FIRST / "sweep.json"))
    plain = pd.read_csv(FIRST / "sweep.csv")
    numbers = plain.select_dtypes("float").columns.drop(["pg_version", "warnings"], errors="ignore")
    assert_frame_equal(frame[numbers], plain[numbers])
    assert frame["pg_version"].tolist() == ["9.3", "9.3", "18", "18"]
    assert frame["track_planning"].tolist() == [False, True, False, True]
    assert "needs pg_version 13" in frame["error"][1]
    assert len(pgstatsim.plot_sweep(frame).lines) == 2
    assert cli("inspect", FIRST / "sweep.csv", "--json").json["points"] == 4


def test_a_sweep_that_a_spreadsheet_has_saved(tmp_path):
    path = tmp_path / "rows.csv"
    plain = pd.read_csv(FIRST / "sweep.csv", dtype={"pg_version": str})
    plain.to_csv(path, sep=";", decimal=",", index=False, encoding="utf-16", lineterminator="\r\n")
    assert_frame_equal(pgstatsim.load(path), pgstatsim.load(FIRST / "sweep.csv"))


def test_a_sweep_whose_columns_were_moved_and_added_to(tmp_path):
    plain = pd.read_csv(FIRST / "sweep.csv", dtype=str).assign(remark="checked")
    plain[plain.columns[::-1]].rename(columns=str.title).to_csv(tmp_path / "rows.csv", index=False)
    frame = pgstatsim.load(tmp_path / "rows.csv")
    kept = ["pg_version", "track_planning", "tps", "loss_pct", "error"]
    assert_frame_equal(frame[kept], pgstatsim.load(FIRST / "sweep.csv")[kept])
    assert set(frame["remark"]) == {"checked"}


def test_a_result_on_one_line_is_no_sweep(tmp_path):
    (tmp_path / "one").write_text(json.dumps(json.loads((FIRST / "prediction.json").read_text())))
    assert pgstatsim.load(tmp_path / "one") == pgstatsim.load(FIRST / "prediction.json")


def test_rounds():
    measured = pgstatsim.load(FIRST / "measurement.json").comparisons[0]
    arms = (FIRST / "rounds" / f"{arm}.csv" for arm in ("base", "candidate"))
    for again in (
        pgstatsim.load(FIRST / "rounds" / "rounds.json"),
        pgstatsim.compare(*arms, paired=True),
    ):
        assert again.comparisons[0].delta_pct_low == pytest.approx(measured.delta_pct_low, abs=1e-3)


def test_a_scenario_with_its_profile_and_export():
    scenario = pgstatsim.Scenario.load(FIRST / "scenario.toml")
    assert scenario == pgstatsim.Scenario(
        machine=FIRST / "machine.json",
        workload=FIRST / "capture" / "workload.csv",
        max=2000,
        track_planning=True,
        pg_version=15,
        baseline_tps=5000,
        anchor="cores=1",
        against="track=none",
        custom_fires="transaction",
        custom_cpu_ns=800.5,
    )
    answer = pgstatsim.predict(scenario, cores=1, anchor=None)
    assert (answer.evidence, answer.baseline_tps) == ("calibrated", pytest.approx(5000))


def test_a_profile_keeps_its_costs():
    clock_ns = json.loads((FIRST / "machine.json").read_text())["costs"]["clock_read_ns"]["value"]
    answer = pgstatsim.predict(machine=FIRST / "machine.json", clients=1, model="analytic")
    assert answer.time_us["clocks"] == pytest.approx(4 * clock_ns / 1000)


def test_a_capture():
    advice = pgstatsim.advise(FIRST / "capture" / "scenario.toml", model="analytic")
    assert (advice.inference.entries, advice.now.max) == (
        pgstatsim.load(FIRST / "capture.json").entries,
        100,
    )


@pytest.mark.parametrize("path", VERSIONED, ids=short)
def test_a_newer_version_is_refused(cli, path, tmp_path):
    newer = Path(shutil.copy(path, tmp_path))
    pattern = r"(?m)(,)\d+$" if path.suffix == ".csv" else r"(format_version\W+)\d+"
    newer.write_text(re.sub(pattern, r"\g<1>99", path.read_text()))
    refusal = cli("inspect", newer).refusal
    assert re.search(rf"{newer.name}.*version 99.*upgrade pgstatsim", refusal)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"tps": ', '"tps": "many", "was": ', r"got `str` - at `\$.tps`"),
        ('"tps": ', '"tps": NaN, "was": ', "no finite number"),
        ('"loss_pct":', '"lost":', "missing required field `loss_pct`"),
        ('"max":', '"mx":', "did you mean max"),
        ('"evidence": "', '"evidence": "half ', "edited or damaged"),
        ("pgstatsim-prediction", "pgstatsim-forecast", "a newer release"),
        ('"warnings"', "", r"not valid JSON.*line \d+"),
    ],
)
def test_a_damaged_result_is_refused(old, new, message, tmp_path):
    path = tmp_path / "damaged.json"
    path.write_text((FIRST / "prediction.json").read_text().replace(old, new))
    with pytest.raises(pgstatsim.InputError, match=f"damaged.json: .*{message}"):
        pgstatsim.load(path)
