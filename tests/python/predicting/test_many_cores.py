"""One answer on many cores. benchmarks/seed_grid.py has the larger grid."""

import random
import runpy
from pathlib import Path

import pytest

import pgstatsim

GRID = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "seed_grid.py"))
HOT = pgstatsim.Scenario(machine="c7i.48xlarge", workload="select-only")


def test_the_seed_hardly_matters():
    rng = random.Random(2)
    for scenario in (HOT, HOT.replace(clients=96), *(GRID["draw_scenario"](rng) for _ in range(4))):
        assert GRID["spread_points"](scenario) <= 4, scenario


@pytest.mark.parametrize("machine", ["c7i.24xlarge", "c7i.48xlarge", "c3d-standard-180"])
def test_more_clients_do_not_relieve_a_hot_entry(machine):
    losses = GRID["hot_entry_losses_pct"](machine, "prepared")
    assert losses[-1] > losses[0]
    assert GRID["largest_fall_points"](losses) <= 4


def test_one_version_against_the_last_is_no_collapse():
    assert abs(pgstatsim.predict(HOT, against="pg_version=17").loss_pct) < 10


def test_the_risk_of_a_collapse_rises_with_the_cores():
    answers = [pgstatsim.predict(HOT, cores=n, model="analytic") for n in range(16, 193, 8)]
    risks = [answer.collapse_risk_pct for answer in answers]
    assert risks == sorted(risks)
    assert risks[0] < 1
    assert risks[-1] > 75
    for answer in answers:
        is_warned = any("near the edge" in warning for warning in answer.warnings)
        assert is_warned == (5 <= answer.collapse_risk_pct <= 95)


def test_the_analytic_model_warns_of_a_convoy_that_it_misses():
    crowded = {"machine": "c7i.2xlarge", "clients": 400, "distinct_ratio": 0.3, "max": 100}
    answer = pgstatsim.predict(**crowded, model="analytic")
    assert any("analytic model" in warning for warning in answer.warnings)
