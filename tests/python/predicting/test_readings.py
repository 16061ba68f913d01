"""A prediction's own throughput, given back as what was observed, must lead back to its loss."""

import random

import pytest

import pgstatsim

HOT = {"workload": "select-only", "protocol": "prepared"}
HOT_COLLAPSE = {**HOT, "machine": "c7i.48xlarge", "clients": 384}
CHURN_COLLAPSE = {"machine": "c7i.24xlarge", "clients": 192, "distinct_ratio": 1}
SIZES = {"c7i.2xlarge": 8, "c7i.8xlarge": 32, "c7i.16xlarge": 64, "c7i.48xlarge": 192}


def drawn(seed):
    """A scenario, and the share of the profile's speed that its statements have."""
    draw = random.Random(seed)
    machine = draw.choice(list(SIZES))
    churn = {
        "distinct_ratio": draw.choice([0.01, 0.1, 1]),
        "text_bytes": draw.choice([100, 2000]),
    }
    scenario = {"machine": machine, "clients": int(SIZES[machine] * draw.choice([0.5, 1, 2]))}
    return {**scenario, **draw.choice([HOT, churn])}, draw.choice([1, 0.5, 0.2])


def shares_of(prediction):
    return {
        "observed_cpu_pct": prediction.cpu_pct,
        "observed_lwlock_pct": prediction.wait_lwlock_pct,
        "observed_spin_delay_pct": prediction.wait_spin_delay_pct,
    }


@pytest.mark.parametrize(
    ("scenario", "speed"),
    [(HOT_COLLAPSE, 1), (HOT_COLLAPSE, 0.3), (CHURN_COLLAPSE, 1), *map(drawn, range(10))],
)
def test_a_throughput_leads_back_to_its_loss(scenario, speed):
    true = pgstatsim.predict(**scenario)
    if speed < 1:
        true = pgstatsim.predict(**scenario, baseline_tps=speed * true.baseline_tps)
    observed = {**scenario, "observed_tps": true.tps, "seed": 2}
    alone = pgstatsim.predict(**observed)
    assert alone.loss_pct_low <= true.loss_pct <= alone.loss_pct_high
    decided = pgstatsim.predict(**observed, **shares_of(true))
    assert decided.loss_pct == pytest.approx(true.loss_pct, abs=8)
    assert decided.unknown is None


def test_both_readings_are_said_and_the_shares_decide(cli):
    """Tantor's report on habr.com: 484,338 TPS with the module, and 1,015,425 without."""
    flags = ["--machine", "c7i.48xlarge", "--workload", "select-only", "--observed-tps", 484_338]
    text = " ".join(cli("predict", *flags).out.split())
    assert text.startswith("The loss of TPS is unknown, because")
    assert "two readings" in text
    assert "give observed_spin_delay_pct" in text
    both = cli("predict", *flags, "--json").json
    assert both["loss_pct_low"] < 1 < 100 * (1 - 484_338 / 1_015_425) < both["loss_pct_high"]
    assert cli("advise", *flags, "--json").json["diagnosis"] == "unknown"

    calm, spinning = (
        cli("predict", *flags, "--observed-spin-delay-pct", share, "--json").json
        for share in (0, 60)
    )
    assert calm["loss_pct"] < 2
    assert spinning["loss_pct_low"] > 20


def test_a_share_that_both_readings_have_decides_nothing():
    answer = pgstatsim.predict(**HOT_COLLAPSE, observed_tps=370_000, observed_lwlock_pct=0)
    assert answer.unknown is not None


def test_sweeps_and_advice_read_the_figure_as_predict_does():
    server = {**HOT_COLLAPSE, "observed_tps": 370_000}
    (row,) = pgstatsim.sweep(**{**server, "observed_tps": [370_000]}).itertuples()
    assert row.loss_pct_low < 1 < 70 < row.loss_pct_high
    calm, spinning = pgstatsim.sweep(**server, observed_spin_delay_pct=[0, 70]).itertuples()
    assert calm.loss_pct_high < 2 < 50 < spinning.loss_pct
    advised = pgstatsim.advise(**server, observed_spin_delay_pct=70).prediction
    predicted = pgstatsim.predict(**server, observed_spin_delay_pct=70)
    assert spinning.loss_pct_low == predicted.loss_pct_low
    assert advised.loss_pct_low == pytest.approx(predicted.loss_pct_low, abs=8)


def test_a_small_server_has_one_reading():
    answer = pgstatsim.predict(machine="c7i.2xlarge", **HOT, observed_tps=20_000)
    assert (answer.unknown, answer.warnings) == (None, ())
    assert answer.loss_pct_high < 2
