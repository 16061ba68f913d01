"""Statements that are larger than a select by key, or come many to a round trip."""

from pathlib import Path

import pytest

import pgstatsim
from exports import write_export

ONE_CLIENT = {"cores": 1, "clients": 1, "model": "analytic"}
FIRST_PROFILE = Path(__file__).parents[2] / "stored" / "0.1" / "machine.json"


@pytest.mark.parametrize("machine", ["lab-zen4", "c7i.large", "lab-skylake", FIRST_PROFILE])
@pytest.mark.parametrize("shape", [{"columns": 100}, {"joins": 4}, {"list_length": 500}])
def test_a_larger_statement_takes_longer_and_still_loses_little(machine, shape):
    plain, larger = (pgstatsim.predict(machine=machine, **ONE_CLIENT, **one) for one in ({}, shape))
    assert 1.5 < plain.baseline_tps / larger.baseline_tps < 20
    assert larger.time_us["jumbling"] > plain.time_us["jumbling"]
    # No such statement lost more than 7.4% in the runs of skylake_applications.
    assert 0 < larger.loss_pct < 7.4


def test_a_squashed_list_is_no_lost_text():
    assert pgstatsim.predict(list_length=1000, **ONE_CLIENT).lost_text_pct == 0


def test_a_comment_is_no_work_and_a_column_is(tmp_path):
    def predicted(targets):
        rows = [(f"SELECT {targets} FROM t WHERE id = $1", 10**6), ("VACUUM", 1)]
        return pgstatsim.predict(workload=write_export(tmp_path / "view.csv", rows), **ONE_CLIENT)

    columns = ", ".join(f"c{at}" for at in range(100))
    plain, wide, padded = map(predicted, ("a", columns, f"a /*{'x' * len(columns)}*/"))
    assert padded.time_us["jumbling"] == plain.time_us["jumbling"] < wide.time_us["jumbling"] / 5
    assert padded.baseline_tps > 1.5 * wide.baseline_tps


def test_planning_time_comes_from_an_export_that_has_it(tmp_path):
    def own_work_us(plan_ms):
        view = tmp_path / "view.csv"
        view.write_text(f"query,calls,total_exec_time,total_plan_time\nTABLE t,1,0.02,{plan_ms}\n")
        return pgstatsim.predict(workload=view, **ONE_CLIENT).time_us["own_work"]

    assert own_work_us(3) - own_work_us(1) == pytest.approx(2000, rel=0.01)


@pytest.mark.parametrize("model", ["sim", "analytic"])
def test_a_pipeline_shares_its_round_trip_and_runs_warm(model):
    server = {**ONE_CLIENT, "protocol": "prepared", "client_host": "remote", "model": model}
    single, piped = (pgstatsim.predict(**server, pipeline=length) for length in (1, 10))
    assert piped.baseline_tps > 5 * single.baseline_tps
    assert piped.time_us["jumbling"] == 0
    assert piped.time_us["hits"] < single.time_us["hits"]
