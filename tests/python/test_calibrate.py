import json
import math
import re

import pytest

import pgstatsim
from pgstatsim.calibration.host_probes import Probed, ProbeTime
from pgstatsim.calibration.priors import freed_for_fit, probed_priors
from pgstatsim.live.host import usable_cpus
from pgstatsim.measuring.losses import MeasuredLoss
from pgstatsim.storage.user_folders import local_profile_path
from pgstatsim.validation.fitting import fit_profile, prior_profile
from pgstatsim.validation.loss_rows import baseline_row, loss_row
from real_postgres import find_bindir

OWN_WORK = ("client_ns", "socket_ns", "parse_ns", "plan_ns", "execute_ns")
HOOKS = ("jumble_ns", "instrument_ns")
# A text is stored with one open and two writes.
TEXT_WRITE = ("file_open_ns", "file_write_ns", "file_write_ns")


def total_ns(profile, names):
    return sum(profile["costs"][name]["value"] for name in names)


def prior_of(profile, name):
    return float(re.search(r"prior ([\d.e+-]+)", profile["costs"][name]["source"])[1])


def quiet_host():
    """Readings like the lab machine's, so that no test of the fit depends on this host's load."""
    readings_ns = {
        "sort_comparison_ns": 14,
        "open_and_close_ns": 2500,
        "short_append_ns": 1100,
        "long_append_ns": 4000,
        "hand_over_on_one_vcpu_ns": 4000,
    }
    counts = ("vcpus", "threads_per_core", "vcpus_per_complex", "vcpus_per_socket")
    caches = {"l2_bytes": 1 << 20, "l3_bytes": 1 << 25}
    return Probed(
        {**dict.fromkeys(counts, 1), **caches, "source": "made up"},
        {name: ProbeTime(ns, ns, ns) for name, ns in readings_ns.items()},
    )


def test_quick_needs_no_server_and_becomes_machine_local(cli, monkeypatch):
    assert "run pgstatsim calibrate" in cli("predict", "--machine", "local").refusal
    monkeypatch.setattr("pgstatsim.calibration.calibrate.find_installation", None)
    answer = cli("calibrate", "--quick", "--json").json
    probed = {cost["name"]: cost["value"] for cost in answer["costs"]}
    assert probed["atomic_ns"] < probed["memory_latency_ns"] < probed["hand_over_on_one_vcpu_ns"]
    assert probed["short_append_ns"] < probed["long_append_ns"]
    prediction = pgstatsim.predict(machine="local", distinct_ratio=0.5)
    assert (prediction.evidence, prediction.cores) == ("extrapolated", len(usable_cpus()))
    assert prediction.loss_pct > 1


def test_a_short_calibration_and_a_live_check(cli, monkeypatch):
    # The simulator would take a minute to fit these runs. A refit in test_validation.py uses it.
    monkeypatch.setattr(
        "pgstatsim.calibration.calibrate._to_fit",
        lambda scenario: scenario.replace(machine="local", model="analytic"),
    )
    calibration = pgstatsim.calibrate(seconds=12, cores=1, bindir=find_bindir())
    assert len(calibration.runs) == 5
    assert {cost.method for cost in calibration.costs} - {"prior"} == {"probed", "fitted"}
    assert all(cost.low <= cost.value <= cost.high for cost in calibration.costs)
    assert "cross-validated" in str(calibration)
    profile = json.loads(local_profile_path().read_text())
    assert (profile["format_version"], profile["evidence"]) == (1, "calibrated")

    fitted = {cost.name: cost.value for cost in calibration.costs if cost.method != "probed"}
    assert fitted.keys() >= {*OWN_WORK, *HOOKS, *TEXT_WRITE}
    assert fitted == {name: profile["costs"][name]["value"] for name in fitted}
    assert all(0 < value < math.inf for value in fitted.values())
    # Load changes how far the runs move a cost, but not which costs they bear on.
    moved = {name for name in fitted if fitted[name] != prior_of(profile, name)}
    assert moved & set(OWN_WORK)
    # These runs have one core and the simple protocol.
    unseen = {"extended_protocol_ns", "smt_slowdown"}
    assert not moved & unseen
    assert {cost.method for cost in calibration.costs if cost.name in unseen} == {"prior"}

    live = ("--live", "--scenarios", 1, "--seconds", 2, "--seed", 3, "--bindir", find_bindir())
    answer = cli("validate", *live, "--json").json
    (case,) = answer["cases"]
    assert (case["source"], case["role"]) == ("live", "unfitted")
    assert "seed 3, predicted for machine local" in answer["credits"]["live"]


def test_the_fit_finds_costs_that_it_was_not_told(tmp_path):
    """Runs of a simulated machine with a slow text file and planner stand in for real ones."""
    priors = probed_priors(quiet_host())
    truth = prior_profile(priors)
    slower = {"file_open_ns": 2.5, "file_write_ns": 2.5, "plan_ns": 2}
    for name, factor in slower.items():
        truth["costs"][name]["value"] *= factor
    (tmp_path / "truth.json").write_text(json.dumps(truth))

    rows = []
    for fold, ratio in enumerate((0, 0.1, 0.3, 0.6, 1)):
        scenario = pgstatsim.Scenario(
            machine="local", clients=2, distinct_ratio=ratio, max=2000, model="analytic"
        )
        true = pgstatsim.predict(scenario, machine=tmp_path / "truth.json")
        loss = MeasuredLoss(
            scenario=scenario,
            baseline_tps=true.baseline_tps,
            loss_pct=true.loss_pct,
            noise_points=0.3,
        )
        rows += [baseline_row(scenario, loss), loss_row(scenario, loss, str(fold))]
    context = pgstatsim._core.Context()  # noqa: SLF001
    fit = fit_profile(freed_for_fit(priors, 1), rows, lambda _: None, context)

    # The runs fix these sums, and say little of how each divides into its parts.
    for names in (TEXT_WRITE, OWN_WORK):
        assert total_ns(fit.profile, names) == pytest.approx(total_ns(truth, names), rel=0.1)
    assert fit.log_errors.keys() > slower.keys()
    for name, log_error in fit.log_errors.items():
        ratio = fit.profile["costs"][name]["value"] / truth["costs"][name]["value"]
        assert abs(math.log(ratio)) < log_error, name
    assert len(fit.left_out) == 5
    for row, predicted in fit.left_out.items():
        assert predicted == pytest.approx(row.measured, rel=0.1, abs=1)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("calibrate", "--quick", "--seconds", 5), "takes no seconds"),
        (("calibrate", "--cores", 0), "cores"),
        (("calibrate", "--quick", "--output", "/nonexistent/profile.json"), "no such folder"),
        (("validate", "--seed", 1), "go with live"),
        (("validate", "--live", "--scenarios", 0), "scenarios must be"),
    ],
)
def test_refusals(cli, arguments, complaint):
    assert complaint in cli(*arguments).refusal


def test_without_a_server_the_message_says_what_to_install(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("pgstatsim.live.installation._PACKAGE_FOLDERS", ())
    assert "install postgresql" in cli("calibrate").refusal
