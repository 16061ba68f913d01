import json

import pytest

import pgstatsim
from pgstatsim.calibration.host_probes import probe_host
from pgstatsim.calibration.priors import freed_for_fit, probed_priors
from pgstatsim.live.host import usable_cpus
from pgstatsim.measuring.losses import MeasuredLoss
from pgstatsim.storage.user_folders import local_profile_path
from pgstatsim.validation.fitting import fit_profile, prior_profile
from pgstatsim.validation.loss_rows import baseline_row, loss_row
from real_postgres import find_bindir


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


def test_a_short_calibration_and_a_live_check(cli):
    calibration = pgstatsim.calibrate(seconds=12, cores=1, bindir=find_bindir())
    assert len(calibration.runs) == 5
    assert {cost.method for cost in calibration.costs} == {"probed", "fitted"}
    assert all(cost.low <= cost.value <= cost.high for cost in calibration.costs)
    assert "cross-validated" in str(calibration)
    profile = json.loads(local_profile_path().read_text())
    assert (profile["format_version"], profile["evidence"]) == (1, "calibrated")

    live = ("--live", "--scenarios", 1, "--seconds", 2, "--seed", 3, "--bindir", find_bindir())
    answer = cli("validate", *live, "--json").json
    (case,) = answer["cases"]
    assert (case["source"], case["role"]) == ("live", "unfitted")
    assert "seed 3, predicted for machine local" in answer["credits"]["live"]


def test_the_fit_finds_costs_that_it_was_not_told(tmp_path):
    """Runs of a simulated machine whose text file is slow stand in for real ones."""
    priors = probed_priors(probe_host(usable_cpus()[:1]))
    truth = prior_profile(priors)
    for name in ("file_open_ns", "file_write_ns"):
        truth["costs"][name]["value"] *= 2.5
    (tmp_path / "truth.json").write_text(json.dumps(truth))

    rows = []
    for fold, ratio in enumerate((0, 0.1, 0.3, 0.6, 1)):
        scenario = pgstatsim.Scenario(machine="local", clients=2, distinct_ratio=ratio, max=2000)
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
