"""Scenarios and results as a notebook uses them."""

import copy
import dataclasses
import io
import pickle
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot

import pgstatsim
from exports import flooded
from pgstatsim import InputError, Scenario, _core
from pgstatsim.display import progress

STORED = Path(__file__).parents[2] / "stored" / "0.1"
KINDS = "advice calibration comparison measurement prediction timeline validation".split()  # noqa: SIM905
MARKUP = "<script>alert('$a$ & $\\\\b{$')</script>"


def html_text(thing):
    return " ".join(ElementTree.fromstring(thing._repr_html_()).itertext())


def values_of(parameter):
    if parameter.kind == "integer":
        return st.integers(int(parameter.min), int(parameter.max))
    if parameter.kind == "number":
        # Anything smaller is read as zero.
        return st.just(parameter.min) | st.floats(max(parameter.min, 1e-30), parameter.max)
    return st.sampled_from(parameter.choices) if parameter.choices else st.booleans()


PLAIN = {
    p.name: values_of(p) for p in _core.all_parameters() if p.kind not in ("name", "overrides")
}
AGAINST = st.fixed_dictionaries({"max": PLAIN["max"]}, optional={"zipf": PLAIN["zipf"]})


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(parameters=st.fixed_dictionaries({}, optional={**PLAIN, "against": AGAINST}))
def test_any_scenario_survives_pickling_and_saving(parameters, tmp_path_factory):
    scenario, path = Scenario(**parameters), tmp_path_factory.getbasetemp() / "scenario.toml"
    scenario.save(path)
    assert dict(scenario) == parameters
    for again in (pickle.loads(pickle.dumps(scenario)), copy.copy(scenario), Scenario.load(path)):
        assert (again, hash(again)) == (scenario, hash(scenario))


def test_a_scenario_cannot_be_changed():
    scenario = Scenario(max=100, against="track=none")
    with pytest.raises(AttributeError, match="replace"):
        scenario.max = 200
    for mapping in (scenario, scenario["against"]):
        with pytest.raises(TypeError):
            mapping["max"] = 200
    assert scenario.replace(max=None, cores=np.int64(2)) == {
        "cores": 2,
        "against": {"track": "none"},
    }
    assert scenario["max"] == 100
    assert "track=none" in html_text(scenario)


def test_a_saved_scenario_finds_its_files_from_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plans").mkdir()
    scenario = Scenario(**flooded(Path()), model="analytic")
    scenario.save("plans/today.toml")
    tps = pgstatsim.predict(scenario).tps
    assert Scenario.load("plans/today.toml") == scenario
    monkeypatch.chdir("plans")
    assert pgstatsim.predict("today.toml").tps == tps


@pytest.mark.parametrize("kind", KINDS)
def test_every_result_shows_tabulates_plots_and_pickles(kind):
    result = pgstatsim.load(STORED / f"{kind}.json")
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.warnings = ()
    assert sorted(html_text(result).split()) == sorted(str(result).replace("==", "").split())
    assert len(result.to_frame()) > 0

    _, (untouched, given_axes) = pyplot.subplots(2)
    assert result.plot(ax=given_axes) is given_axes
    assert (given_axes.has_data(), untouched.has_data()) == (True, False)
    assert result.plot().figure is pyplot.gcf() is not given_axes.figure


def test_a_predictions_frame_and_plot_hold_its_figures():
    answer = pgstatsim.predict(distinct_ratio=0.2, model="analytic")
    (row,) = answer.to_frame().to_dict("records")
    (swept,) = pgstatsim.sweep(answer.scenario, seed=[1]).to_dict("records")
    shared = (row.keys() & swept.keys()) - {"evidence"}
    assert len(shared) > 50
    assert [row[key] for key in shared] == pytest.approx(
        [swept[key] for key in shared], nan_ok=True
    )
    bars = sum(bar.get_width() for bar in answer.plot().patches)
    assert bars == pytest.approx(answer.loss_pct, abs=0.02)
    assert pgstatsim.predict(answer.to_dict()["scenario"]) == answer


def test_users_texts_stay_text(tmp_path):
    base = tmp_path / MARKUP.replace("/", "")
    base.write_text("100\n101\n99\n")
    comparison = pgstatsim.compare(base, [90, 91, 89])
    assert base.name in html_text(comparison)
    comparison.plot().figure.savefig(io.BytesIO())

    files = flooded(tmp_path, f"DO {MARKUP.replace('{', '')} {{}}")
    advice = pgstatsim.advise(**files, model="analytic", show_queries=True)
    assert "<script>alert" in html_text(advice)
    advice.save(tmp_path / "advice.json")
    assert "alert" not in str(pgstatsim.read(tmp_path / "advice.json").to_dict())


def test_the_timeline_command(cli, tmp_path):
    flags = ("--cores", 4, "--distinct-ratio", 0.1, "--backends", 5)
    answer = cli("timeline", *flags, "--plot", tmp_path / "lanes.png", "--json").json
    assert len({span["backend"] for span in answer["spans"]}) == 5
    pause_ms = pgstatsim.predict(cores=4, distinct_ratio=0.1).eviction_pause_ms
    assert answer["pause_ms"] == pytest.approx(pause_ms, rel=0.1)
    assert (tmp_path / "lanes.png").read_bytes().startswith(b"\x89PNG")
    assert "early" in cli("timeline", "--distinct-ratio", 1e-7, "--max", 2000).out
    assert pgstatsim.timeline(cores=2, rate=0.01).duration_ms == 10_000
    assert "steady state" in cli("timeline", "--statements", 10).refusal


@pytest.mark.parametrize(
    "call",
    [
        "predict(5)",
        "predict({1: 2})",
        "advise(budget_pct='5')",
        "advise(max_pause_ms=[1])",
        "sweep(max=[100, 200], threads='2')",
        "sweep(max=[100, 200], output=7)",
        "sweep(model='analytic', statements=[100, 200])",
        "timeline(around='lunch')",
        "timeline(backends=2.5)",
        "compare([1, 2], [3, 4], margin=10**400)",
        "compare([1, 2], [3, 4]).plot(ax=[])",
        "measure(seconds='long')",
        "read(None)",
        "load(__file__)",
        "plot_sweep([])",
    ],
)
def test_a_wrong_argument_is_bad_input(call):
    with pytest.raises(InputError):
        eval(f"pgstatsim.{call}")


def test_progress_shows_only_to_somebody_who_watches(monkeypatch, capsys):
    def slow_work():
        with progress.clock_if_slow("Thinking", shown=True):
            time.sleep(0.3)
        pgstatsim.sweep(seed=[1, 2], model="analytic")
        return capsys.readouterr().err

    monkeypatch.setattr(progress, "_CLOCK_DELAY_S", 0)
    monkeypatch.setattr(progress, "_BAR_DELAY_S", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    assert slow_work() == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = slow_work()
    assert "Thinking" in shown
    assert "Sweeping" in shown
