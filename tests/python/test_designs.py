"""The proposed designs: their limiting cases, and what each gains and loses."""

import pytest

import pgstatsim

BIG = pgstatsim.Scenario(machine="c7i.48xlarge", clients=384)
CHURN = BIG.replace(shapes=4000, distinct_ratio=0.1)
HOT = BIG.replace(shapes=1, protocol="prepared")
SMALL = pgstatsim.Scenario(machine="c7i.2xlarge", distinct_ratio=0.2, max=1000, text_bytes=300)
MODELS = pytest.mark.parametrize("model", ["sim", "analytic"])


@MODELS
@pytest.mark.parametrize(
    "limit",
    [
        {"sample_rate": 1},
        {"lock_partitions": 1},
        {"counter_flush_interval_ms": 0},
        {"text_limit_bytes": 300},
    ],
)
def test_at_its_limit_a_design_is_the_stock_module(model, limit):
    stock, designed = (pgstatsim.predict(SMALL, model=model, **own) for own in ({}, limit))
    assert (designed.tps, designed.miss_ratio) == (stock.tps, stock.miss_ratio)
    assert (designed.lost_calls_pct, designed.lost_text_pct) == (0, 0)


@MODELS
@pytest.mark.parametrize("design", ["entry_lwlock", "atomics", "skip_when_busy", "partitions"])
def test_one_client_never_meets_a_busy_lock(model, design):
    stock = pgstatsim.predict(SMALL, clients=1, model=model)
    designed = pgstatsim.predict(SMALL, clients=1, model=model, design=design)
    assert designed.tps == pytest.approx(stock.tps, rel=0.01)
    assert designed.lost_calls_pct == 0
    assert "unvalidated" in designed.warnings[0]


@MODELS
def test_sampling_almost_nothing_costs_what_track_none_does(model):
    sampled = pgstatsim.predict(
        SMALL, sample_rate=1e-6, model=model, against="track=none,sample_rate=1"
    )
    assert sampled.loss_pct == pytest.approx(0, abs=0.3)
    assert sampled.lost_calls_pct == pytest.approx(100, abs=0.001)


def test_local_counters_change_nothing_for_queries_that_never_repeat():
    answer = pgstatsim.predict(
        SMALL, distinct_ratio=1, design="local_counters", against="design=stock"
    )
    assert answer.loss_pct == pytest.approx(0, abs=1)
    assert answer.stats_delay_ms == 1000


def test_a_text_limit_loses_the_rest_of_each_text():
    answer = pgstatsim.predict(SMALL, text_bytes=4096, design="text_limit", model="analytic")
    assert answer.lost_text_pct == pytest.approx(75)
    assert answer.text_file_peak_bytes == pytest.approx(2 * 1025 * 1000, rel=0.01)


def test_each_collapse_has_its_own_cure():
    designs = ["stock", "partitions", "atomics", "skip_when_busy", "sampling+partitions+atomics"]
    churn, hot = (
        pgstatsim.sweep(base, design=designs).set_index("design") for base in (CHURN, HOT)
    )
    assert churn.tps["partitions"] > 1.2 * churn.tps["stock"]
    assert churn.tps["atomics"] == pytest.approx(churn.tps["stock"], rel=0.15)
    assert hot.tps["atomics"] > 2 * hot.tps["stock"]
    assert hot.tps["partitions"] < hot.tps["atomics"] / 1.5
    assert churn.lost_calls_pct["skip_when_busy"] > 5
    assert churn.tps.idxmax() in designs[-2:]


@MODELS
def test_the_redesign_has_no_hot_entry(model):
    assert pgstatsim.predict(HOT, design="pg20", model=model).loss_pct < 10


def test_the_redesign_gains_most_with_texts_in_memory():
    in_memory, in_file, stock = (
        pgstatsim.predict(CHURN, **own)
        for own in ({"design": "pg20"}, {"design": "pg20", "text_storage": "file"}, {})
    )
    assert in_memory.loss_pct_high < in_file.loss_pct_low
    assert in_file.tps > stock.tps
    assert (in_memory.text_file_peak_bytes, in_memory.stats_delay_ms) == (0, 1000)
    assert in_memory.miss_ratio == pytest.approx(stock.miss_ratio, rel=0.05)


def test_the_redesign_warns_of_texts_beyond_its_memory():
    answer = pgstatsim.predict(SMALL, design="pg20", text_bytes=100_000, model="analytic")
    assert any("query_text_memory" in warning for warning in answer.warnings)


def test_refusals(cli):
    assert "give one" in cli("predict", "--design", "pg20+atomics").refusal
    assert "pg20" in cli("predict", "--text-storage", "memory").refusal
    assert "did you mean partitions?" in cli("predict", "--design", "partitons").refusal
    assert "give one" in cli("predict", "--design", "atomics+entry-lwlock").refusal
