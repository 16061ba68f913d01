"""The accuracy that the manual claims. The whole validation runs once.

A target that the model misses is a strict expected failure, and is listed in docs/accuracy.md.
"""

import json
import runpy
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import pytest

import pgstatsim
import stated_figures
from pgstatsim.validation.cases import predict_cases
from pgstatsim.validation.measurements import load_sources

ROOT = Path(__file__).parents[2]
COLD = {"shapes": 4000, "distinct_ratio": 0.1, "text_bytes": 85}
MANY_CORES = ("c7i", "gcp")
HOT = {"machine": "c7i.48xlarge", "workload": "select-only", "protocol": "prepared"}


@pytest.fixture(scope="module")
def validation():
    return pgstatsim.validate()


@pytest.fixture(scope="module")
def cases_of(validation):
    def select(source, quantity, label_start=""):
        found = [
            case
            for case in validation.cases
            if (case.source, case.quantity) == (source, quantity) and case.is_scored
            if case.label.startswith(label_start)
        ]
        if not found:
            # An expected failure would swallow an AssertionError.
            raise LookupError(f"no scored {quantity} of {source} starts with {label_start!r}")
        return found

    return select


def mean_error(cases):
    return fmean(abs(case.error) for case in cases)


def median_width(cases):
    return median(case.predicted_loss_pct_high - case.predicted_loss_pct_low for case in cases)


def predicted_again(case, seed):
    """`validate` itself takes no seed for a measured case."""
    (source,) = (source for source in load_sources() if source.name == case.source)
    (row,) = (
        replace(row, scenarios=tuple(scenario.replace(seed=seed) for scenario in row.scenarios))
        for row in source.measurements
        if (row.quantity, row.label) == (case.quantity, case.label)
    )
    (again,) = predict_cases([replace(source, measurements=(row,))], progress=False)
    return again


def missed(reason):
    return pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason)


@pytest.fixture(scope="module")
def figures(validation):
    return stated_figures.Figures(validation)


def test_every_figure_of_the_accuracy_page_is_that_of_validate(figures):
    page = (ROOT / "docs" / "accuracy.md").read_text()
    phrases = stated_figures.of_the_accuracy_page(figures)
    assert stated_figures.check(page, phrases) == ([], [])


def test_every_figure_of_the_readme_is_that_of_validate(figures, validation):
    page = (ROOT / "README.md").read_text()
    assert stated_figures.check(page, stated_figures.of_the_readme(figures)) == ([], [])
    assert f"holds {figures.held()} measured" in str(validation)


def test_a_wrong_or_a_stray_figure_would_be_found(figures):
    page = (ROOT / "README.md").read_text()
    phrases = stated_figures.of_the_readme(figures)
    wrong, _ = stated_figures.check(page.replace("% too many", "1% too many"), phrases)
    _, stray = stated_figures.check(f"{page}\nDeallocs are within 4%.", phrases)
    assert (len(wrong), stray) == (1, [" Deallocs are within 4%"])


def test_the_accuracy_page_leaves_out_only_fitted_rows(figures):
    tables = (stated_figures.LOSSES, stated_figures.THROUGHPUTS, stated_figures.OTHERS)
    assert {key for table in tables for key in table.values()} == {
        key for key, score in figures.scores.items() if score.role != "fitted"
    }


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
    [
        pytest.param("lab_throughput", 2, marks=missed("64 clients on two cores lose too much")),
        ("lab_protocols", 1.5),
        pytest.param(
            "track-planning-benchmark", 1, marks=missed("track=none costs the model too little")
        ),
    ],
)
def test_cross_validated_losses(cases_of, source, points):
    cases = cases_of(source, "loss_pct")
    assert {case.role for case in cases} == {"cross-validated"}
    assert mean_error(cases) <= points


def test_statements_as_applications_send_them(cases_of):
    cases = cases_of("skylake_applications", "loss_pct")
    assert {case.role for case in cases} == {"cross-validated"}
    assert mean_error(cases) <= 2
    assert fmean(case.is_in_interval for case in cases) >= 0.8


@pytest.mark.parametrize(
    ("source", "rows"), [("monitoring_icelake", 20), ("monitoring_skylake", 14)]
)
def test_the_other_monitoring_is_met_within_2_points(cases_of, source, rows):
    cases = cases_of(source, "loss_pct")
    assert [case.role for case in cases] == ["unfitted"] * rows
    assert mean_error(cases) <= 2


def test_the_bytes_of_a_log_are_met_within_a_tenth(cases_of):
    assert max(abs(case.error) for case in cases_of("monitoring_icelake", "log_bytes")) <= 10


def test_the_published_collapse_of_the_old_kcache_is_in_the_interval(cases_of):
    cases = cases_of("monitoring_kcache_2024", "tps")
    collapsed = [case for case in cases if case.measured_loss_pct > 40]
    assert [(case.role, case.is_in_interval) for case in collapsed] == [("unfitted", True)] * 4
    assert all(case.predicted_loss_pct > 40 for case in collapsed)


@missed("the model's throughput stays level, and the real one rises further and then falls")
def test_the_published_curve_of_the_old_kcache(cases_of):
    assert mean_error(cases_of("monitoring_kcache_2024", "tps")) <= 25


def test_their_throughput_without_an_anchor(cases_of):
    for case in cases_of("skylake_own_work", "unanchored_baseline_tps"):
        assert case.role == "cross-validated"
        assert 1 / 1.5 < case.predicted / case.measured < 1.5


@missed("version 18 does not show how long a list is")
@pytest.mark.parametrize("workload", ["in_list_200_churn", "in_list_500"])
def test_the_throughput_of_long_lists_from_an_export_of_18(validation, workload):
    (case,) = (
        case
        for case in validation.cases
        if case.source == "skylake_own_work" and workload in case.label and not case.is_scored
    )
    assert case.predicted / case.measured < 1.5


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


def test_logical_wal_costs_throughput_where_no_flush_hides_it(cases_of):
    cases = cases_of("logical-wal-benchmark", "loss_pct")
    assert min(case.predicted for case in cases if "fsync=off" in case.label) > 0


def test_text_storage(cases_of):
    for case in cases_of("lab_text_storage", "loss_pct"):
        assert abs(case.error) <= 3
        # Some losses are under 3 points, so that bound alone would let a prediction of zero pass.
        assert abs(case.error) < case.measured


def test_the_text_file_is_slower_than_inline_texts(cases_of):
    inline_larger, file_small, file_larger = cases_of("external-texts-benchmark", "loss_pct")
    assert 0 < inline_larger.predicted < min(file_small.predicted, file_larger.predicted)


@missed("the model makes the larger table slightly faster")
def test_a_larger_max_is_no_faster_with_the_text_file(cases_of):
    _, file_small, file_larger = cases_of("external-texts-benchmark", "loss_pct")
    assert file_larger.predicted >= file_small.predicted


@pytest.mark.parametrize(
    "row",
    [
        "peter 1",
        pytest.param("method 5", marks=missed("a larger max costs almost nothing in the model")),
        pytest.param("peter 2", marks=missed("a larger max costs almost nothing in the model")),
    ],
)
def test_the_losses_of_the_external_texts_mail(cases_of, row):
    """The order alone lets a larger max cost nearly nothing, so the sizes are held too.

    The bound is that of the 2021 blog, which no fit has seen either.
    """
    (case,) = cases_of("external-texts-benchmark", "loss_pct", row)
    assert abs(case.error) <= 8


def test_the_loss_of_clients_with_statements_of_their_own(cases_of):
    for case in cases_of("slow_commits_2021", "loss_pct"):
        assert case.role == "unfitted"
        assert abs(case.error) <= 8


@pytest.mark.parametrize(
    "model",
    ["analytic", pytest.param("sim", marks=missed("the simulator evicts too often"))],
)
def test_the_deallocs_of_clients_with_statements_of_their_own(cases_of, model):
    (case,) = cases_of("slow_commits_2021", "deallocs_per_commit", f"model={model}")
    assert case.predicted == pytest.approx(case.measured, rel=0.15)


@pytest.mark.parametrize("source", ["lab_throughput", "track-planning-benchmark"])
def test_those_that_miss_still_halve_the_error_of_a_constant_cost(cases_of, source):
    cases = cases_of(source, "loss_pct")
    assert mean_error(cases) < fmean(abs(c.rivals["constant"] - c.measured) for c in cases) / 2


@pytest.mark.parametrize(
    "percent", [7, pytest.param(5, marks=missed("the ceiling under heavy churn is too low"))]
)
def test_one_socket(cases_of, percent):
    cases = [case for case in cases_of("c7i_throughput", "tps") if "48xlarge" not in case.label]
    assert mean_error(cases) <= percent


def test_two_sockets(cases_of):
    assert mean_error(cases_of("c7i_throughput", "tps", "c7i.48xlarge")) <= 12


def test_core_complexes(cases_of):
    cases = cases_of("gcp_throughput", "tps")
    assert {case.role for case in cases} == {"cross-validated"}
    assert mean_error(cases) <= 12


def test_the_redesign_under_churn(cases_of):
    for case in cases_of("c7i_redesign", "tps_texts_in_memory"):
        assert case.role == "unfitted"
        assert abs(case.error) <= 25


@pytest.mark.parametrize(
    "rows",
    [
        "c7i.24xlarge cold_100m",
        pytest.param("c7i.24xlarge cold_1500", marks=missed("no convoy forms at the file")),
        "c7i.24xlarge select_only",
        "c7i.48xlarge",
    ],
)
def test_what_the_text_file_costs_the_redesign(cases_of, rows):
    for case in cases_of("c7i_redesign", "loss_pct", rows):
        assert abs(case.error) <= 15


def test_the_typical_row_of_two_sockets(cases_of):
    cases = cases_of("c7i_throughput", "tps", "c7i.48xlarge")
    assert median(abs(case.error) for case in cases) <= 10


@pytest.fixture(scope="module")
def collapses(cases_of):
    """The runs in which a hot entry cost over a fifth of the throughput, whatever we predict."""
    cases = [case for case in cases_of("c7i_throughput", "tps") if "select_only" in case.label]
    return [case for case in cases if case.measured_loss_pct > 20]


def test_a_measured_collapse_lies_in_its_interval(collapses):
    assert {case.is_in_interval for case in collapses} == {True}


@missed("near a collapse the interval reaches from no loss to the whole collapse")
def test_the_interval_of_a_collapse_is_narrow_enough_to_use(collapses):
    assert median_width(collapses) < 20


@pytest.mark.parametrize(
    "rows", ["c7i.large select_only", "c7i.large cold_100m", "c7i.4xlarge", "c7i.24xlarge"]
)
def test_lwlock_shares(cases_of, rows):
    assert max(abs(case.error) for case in cases_of("c7i_waits", "wait_lwlock_pct", rows)) <= 15


def test_the_lwlock_share_of_a_finite_pool_on_two_vcpus(cases_of):
    (case,) = cases_of("c7i_waits", "wait_lwlock_pct", "c7i.large cold_1500")
    assert abs(case.error) <= 15
    # This share jumps by tens of points with the seed, so one seed can meet the target by luck.
    for seed in (2, 3):
        assert abs(predicted_again(case, seed).error) <= 15


def test_deallocs_per_transaction_up_to_64_clients(validation):
    errors = [
        abs(case.error)
        for case in validation.cases
        if case.quantity == "deallocs_per_1000_transactions"
        and int(case.label.rpartition("=")[2]) <= 64
    ]
    assert max(errors) <= 5


def with_intervals(validation, prefix):
    return [
        case
        for case in validation.cases
        if case.source.startswith(prefix) and case.role == "cross-validated"
        if case.is_scored and case.is_in_interval is not None
    ]


@pytest.mark.parametrize("prefix", ["lab", MANY_CORES])
def test_intervals_hold_most_measurements(validation, prefix):
    assert fmean(case.is_in_interval for case in with_intervals(validation, prefix)) >= 0.8


@pytest.mark.parametrize(
    ("prefix", "widest_points"),
    [
        ("lab", 6),
        (MANY_CORES, 20),
        pytest.param(MANY_CORES, 15, marks=missed("the misses at a lock's ceiling widen them")),
    ],
)
def test_intervals_are_narrow(validation, prefix, widest_points):
    assert median_width(with_intervals(validation, prefix)) < widest_points


def test_the_five_mails_get_their_verdicts(validation):
    assert len({verdict.source for verdict in validation.verdicts}) == 5
    assert [verdict for verdict in validation.verdicts if not verdict.is_as_expected] == []


@pytest.fixture(scope="module")
def under_churn():
    return [
        pgstatsim.predict(machine="c7i.24xlarge", clients=clients, baseline_tps=tps, **COLD)
        for clients, tps in ((32, 954_000), (64, 1_688_000), (128, 1_638_000))
    ]


def test_eviction_flattens_on_the_lwlock(under_churn):
    assert [answer.tps for answer in under_churn] == pytest.approx(
        [under_churn[1].tps] * 3, rel=0.1
    )
    assert all(answer.bottleneck.startswith("The LWLock") for answer in under_churn)
    assert under_churn[-1].wait_lwlock_pct > 75


@missed("the ceiling under heavy churn is too low")
def test_it_flattens_at_the_measured_height(under_churn):
    tps = [answer.tps for answer in under_churn]
    assert tps == pytest.approx([584_941, 590_781, 559_154], rel=0.1)
    assert tps[:2] == pytest.approx([590_000] * 2, rel=0.1)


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
