"""Wrong arguments get an InputError, which blames only what was given."""

import inspect
import random
import re

import numpy as np
import pandas as pd
import pytest

import pgstatsim
from exports import recurring, write_export
from pgstatsim import _core

WRONG = (
    object(),
    b"bytes",
    [object()],
    {object(): 1},
    1j,
    np.ones((2, 2)),
    pd.DataFrame({1: [2]}),
    print,
)
QUICK = {"model": "analytic"}
RUNS = [5.0, 5.1], [4.0, 4.1]
#: What each function needs besides, so that it would otherwise start its work.
CALLS = {
    "advise": ((), QUICK),
    "calibrate": ((), {}),
    "capture": (("host=/nowhere",), {}),
    "compare": (RUNS, {}),
    "fleet": (("servers.csv",), QUICK),
    "load": (("answer.json",), {}),
    "measure": ((), {}),
    "plot_sweep": ((pd.DataFrame({"max": [100, 200], "tps": [1, 2], "loss_pct": [1, 2]}),), {}),
    "predict": ((), QUICK),
    "read": (("runs.txt",), {}),
    "sweep": ((), QUICK),
    "timeline": ((), {}),
    "validate": ((), {"live": True}),
}


def calls_with(name, wrong):
    arguments, keywords = CALLS[name]
    for at, parameter in enumerate(inspect.signature(getattr(pgstatsim, name)).parameters.values()):
        if parameter.kind is parameter.VAR_KEYWORD:
            yield "max", arguments, {**keywords, "max": wrong}
            yield "machine", arguments, {**keywords, "machine": wrong}
        elif parameter.kind is parameter.KEYWORD_ONLY:
            yield parameter.name, arguments, {**keywords, parameter.name: wrong}
        else:
            yield parameter.name, (*arguments[:at], wrong, *arguments[at + 1 :]), keywords


def test_every_function_is_tried():
    functions = {name for name in pgstatsim.__all__ if name.islower()}
    assert functions - set(CALLS) == {"machines"}


@pytest.mark.parametrize("name", CALLS)
def test_a_wrong_type_is_an_input_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs.txt").write_text("tps\n5\n6\n")
    escaped = []
    for wrong in WRONG:
        for parameter, arguments, keywords in calls_with(name, wrong):
            if isinstance(wrong, pd.DataFrame) and name == "compare":
                continue
            try:
                getattr(pgstatsim, name)(*arguments, **keywords)
                escaped.append((parameter, type(wrong), "accepted"))
            except pgstatsim.InputError:
                pass
            except (TypeError, ValueError, AttributeError, LookupError) as error:
                escaped.append((parameter, type(wrong), repr(error)))
    assert escaped == []
    assert [path.name for path in tmp_path.iterdir()] == ["runs.txt"]


def test_so_it_is_in_the_methods():
    advice, scenario = pgstatsim.advise(QUICK, shapes=100, rate=10), pgstatsim.Scenario()
    methods = (
        advice.save,
        advice.save_html,
        advice.plot,
        advice.to_frame,
        scenario.save,
        scenario.load,
    )
    for wrong in WRONG:
        for method in (*methods, lambda part: advice.plot(part=part)):
            with pytest.raises(pgstatsim.InputError):
                method(wrong)


def test_a_text_is_no_switch():
    with pytest.raises(pgstatsim.InputError, match="paired must be True or False, not 'no'"):
        pgstatsim.compare(*RUNS, paired="no")
    assert pgstatsim.compare(*RUNS, paired=np.True_).comparisons[0].is_paired


@pytest.mark.parametrize(
    ("flags", "message", "not_given"),
    [
        ("validate --seed 1", "seed go with live", "bindir"),
        ("calibrate --quick --cores 1", "takes no cores", "seconds"),
        ("sweep --max 100,200 --threads 1 --scheduler x", "threads and scheduler", "executor"),
        (
            "predict --workload view.csv --settings small.conf",
            "max of small.conf is 100",
            "export_max",
        ),
        (
            "predict --settings old.conf --track-planning on",
            "version of old.conf is 12",
            "pg_version",
        ),
        ("compare fast.csv fast.csv --machine lab-zen4", "the base's mean TPS", "baseline_tps"),
    ],
)
def test_what_a_file_said_is_not_blamed_on_a_flag(
    cli, flags, message, not_given, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_export(tmp_path / "view.csv", recurring(150, 5))
    (tmp_path / "small.conf").write_text("pg_stat_statements.max = 100\n")
    (tmp_path / "old.conf").write_text("server_version = 12.3\n")
    (tmp_path / "fast.csv").write_text("tps\n9000000\n9100000\n")
    refusal = cli(*flags.split()).refusal
    assert message in refusal
    assert not_given not in refusal


def some_value(parameter, chance):
    if parameter.kind in ("integer", "number"):
        return chance.choice([parameter.min, min(max(50, parameter.min), parameter.max)])
    return chance.choice(parameter.choices or ["on"])


@pytest.mark.parametrize("ask", [pgstatsim.predict, pgstatsim.advise])
def test_no_refusal_blames_a_parameter_that_was_not_given(ask):
    chance = random.Random(1)
    plain = [
        one
        for one in _core.all_parameters()
        if one.kind not in ("name", "overrides") and one.name != "model"
    ]
    names = "|".join(one.name for one in _core.all_parameters() if "_" in one.name)
    refusals, blamed = 0, []
    for _ in range(150 if ask is pgstatsim.predict else 40):
        given = {one.name: some_value(one, chance) for one in chance.sample(plain, 4)}
        try:
            ask(QUICK, **given)
        except pgstatsim.InputError as error:
            refusals += 1
            # What follows says what to do, or what is missing.
            cause = re.split(r"; |: | needs? | without ", str(error))[0]
            blamed += [
                (str(error), given)
                for name in re.findall(rf"\b(?:{names})\b", cause)
                if name not in given
            ]
    assert refusals > 20
    assert blamed == []
