"""The accuracy that the manual claims. The whole validation runs once."""

import json
import runpy
import shutil
import tomllib
from pathlib import Path
from statistics import fmean, median

import pytest

import pgstatsim

ROOT = Path(__file__).parents[2]
COLD = {"shapes": 4000, "distinct_ratio": 0.1, "text_bytes": 85}
HOT = {"machine": "c7i.48xlarge", "workload": "select-only", "protocol": "prepared"}


@pytest.fixture(scope="module")
def validation():
    return pgstatsim.validate()


@pytest.fixture(scope="module")
def cases_of(validation):
    def select(source, quantity):
        found = [
            case
            for case in validation.cases
            if (case.source, case.quantity) == (source, quantity) and case.is_scored
        ]
        assert found
        return found

    return select


def mean_error(cases):
    return fmean(abs(case.error) for case in cases)


def test_dealloc_counts_need_no_fit(cases_of):
    for case in cases_of("lab_evictions", "deallocs"):
        assert case.role == "unfitted"
        assert case.predicted == pytest.approx(case.measured, rel=0.04, abs=2)


def test_text_file_and_pauses(cases_of):
    for case in cases_of("lab_text_file", "text_file_peak_mb"):
        assert case.predicted == pytest.approx(case.measured, rel=0.05)
    for quantity in ("eviction_pause_ms", "compaction_pause_ms"):
        for case in cases_of("lab_text_file", quantity):
            assert 1 / 1.5 < case.predicted / case.measured < 1.5


@pytest.mark.parametrize(
    ("source", "points"),
    [("lab_throughput", 2), ("lab_protocols", 1.5), ("track-planning-benchmark", 1)],
)
def test_cross_validated_losses(cases_of, source, points):
    cases = cases_of(source, "loss_pct")
    assert {case.role for case in cases} == {"cross-validated"}
    assert mean_error(cases) <= points


def test_scrapes_are_met_within_a_factor_of_2(cases_of):
    for quantity in ("scrape_ms", "scrape_stall_ms"):
        for case in cases_of("lab_readers", quantity):
            assert case.role == "unfitted"
            assert 0.5 < case.predicted / case.measured < 2


def test_the_other_statistics(cases_of):
    assert max(abs(case.error) for case in cases_of("lab_wal", "wal_extra_pct")) <= 5
    assert max(abs(case.error) for case in cases_of("lab_statsfile", "statsfile_bytes")) <= 5
    # The mail's own noise is 8 points.
    assert all(abs(case.predicted) < 8 for case in cases_of("logical-wal-benchmark", "loss_pct"))


def test_text_storage(cases_of):
    assert max(abs(case.error) for case in cases_of("lab_text_storage", "loss_pct")) <= 3
    inline_larger, file_small, file_larger = cases_of("external-texts-benchmark", "loss_pct")
    assert -0.3 <= inline_larger.predicted < file_small.predicted
    # No faster, but for the sampling error.
    assert file_larger.predicted > file_small.predicted - 0.3


def test_one_socket(cases_of):
    cases = [case for case in cases_of("c7i_throughput", "tps") if "48xlarge" not in case.label]
    assert mean_error(cases) <= 7


def test_two_sockets_are_no_worse_than_the_manual_says(cases_of):
    cases = [case for case in cases_of("c7i_throughput", "tps") if "48xlarge" in case.label]
    assert mean_error(cases) <= 27
    assert median(abs(case.error) for case in cases) <= 10


def test_a_collapse_that_is_missed_lies_in_the_interval(cases_of):
    cases = [case for case in cases_of("c7i_throughput", "tps") if "select_only" in case.label]
    missed = [case for case in cases if case.error > 20]
    assert all(case.is_in_interval for case in missed)


def test_lwlock_shares_but_for_the_one_known_miss(cases_of):
    far = [case.label for case in cases_of("c7i_waits", "wait_lwlock_pct") if abs(case.error) > 15]
    assert far in ([], ["c7i.large cold_1500"])


def test_deallocs_per_transaction_up_to_64_clients(validation):
    errors = [
        abs(case.error)
        for case in validation.cases
        if case.quantity == "deallocs_per_1000_transactions"
        and int(case.label.rpartition("=")[2]) <= 64
    ]
    assert max(errors) <= 5


@pytest.mark.parametrize(("prefix", "widest_points"), [("lab", 6), ("c7i", 20)])
def test_intervals_hold_most_measurements(validation, prefix, widest_points):
    cases = [
        case
        for case in validation.cases
        if case.source.startswith(prefix) and case.role == "cross-validated"
        if case.is_scored and case.is_in_interval is not None
    ]
    assert fmean(case.is_in_interval for case in cases) >= 0.8
    assert (
        median(case.predicted_loss_pct_high - case.predicted_loss_pct_low for case in cases)
        < widest_points
    )


def test_the_five_mails_get_their_verdicts(validation):
    assert len({verdict.source for verdict in validation.verdicts}) == 5
    assert [verdict for verdict in validation.verdicts if not verdict.is_as_expected] == []


def test_eviction_flattens_on_the_lwlock():
    answers = [
        pgstatsim.predict(machine="c7i.24xlarge", clients=clients, baseline_tps=tps, **COLD)
        for clients, tps in ((32, 954_000), (64, 1_688_000), (128, 1_638_000))
    ]
    for answer, measured_tps in zip(answers, (584_941, 590_781, 559_154), strict=True):
        assert answer.tps == pytest.approx(measured_tps, rel=0.1)
        assert answer.bottleneck.startswith("The LWLock")
    assert answers[-1].wait_lwlock_pct > 75


def test_a_hot_entry_collapses_on_its_spinlock():
    by_clients = {
        clients: pgstatsim.predict(**HOT, clients=clients) for clients in (16, 48, 64, 512)
    }
    peak_tps = max(by_clients[48].tps, by_clients[64].tps)
    assert by_clients[16].tps < peak_tps
    assert by_clients[512].tps < peak_tps / 2
    assert by_clients[512].wait_spin_delay_pct > 50


def test_track_planning_deepens_that_collapse():
    deeper = pgstatsim.predict(
        **{**HOT, "protocol": "simple"},
        clients=512,
        track_planning=True,
        against="track_planning=off",
    )
    assert deeper.loss_pct > 30


def test_the_command_prints_and_plots(cli, tmp_path):
    plot = tmp_path / "validation.png"
    run = cli("validate", "--source", "lab_protocols", "--plot", plot)
    assert "cross-validated" in run.out
    assert plot.read_bytes().startswith(b"\x89PNG")
    (case, *_) = cli("validate", "--source", "jaguar", "--json").json["cases"]
    assert case.keys() >= {"source", "quantity", "measured", "predicted", "role"}
    assert "did you mean lab_protocols?" in cli("validate", "--source", "lab_protocls").refusal
    assert "must end in" in cli("validate", "--plot", tmp_path / "plot.txt").refusal


def test_a_refit_reproduces_the_shipped_profile(tmp_path):
    """The smallest of the fits, from the same priors and cases."""
    for folder in ("validation", "models/machine/profiles"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = Path("models/machine/profiles/core2duo-e6550.json")
    (tmp_path / path).unlink()
    runpy.run_path(str(ROOT / "scripts" / "refit.py"))["refit"]("core2duo-e6550", tmp_path)
    shipped, fitted = (json.loads((root / path).read_text()) for root in (ROOT, tmp_path))
    assert fitted["cpu_time_scale"]["value"] == pytest.approx(
        shipped["cpu_time_scale"]["value"], rel=0.02
    )


def test_every_source_has_credit_and_method():
    for path in (ROOT / "validation" / "cases").glob("*.toml"):
        assert tomllib.loads(path.read_text()).keys() >= {"credit", "method"}
