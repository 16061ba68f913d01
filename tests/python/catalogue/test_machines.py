import json

import pytest

import pgstatsim
from pgstatsim import _core

LSCPU = """\
Architecture:        {architecture}
CPU(s):              64
Thread(s) per core:  {threads}
Socket(s):           2
Vendor ID:           {vendor}
CPU family:          {family}
Model:               {model}
Model name:          {name}
"""
PROFILE = {
    "format": "pgstatsim-machine",
    "format_version": 1,
    "name": "mine",
    "evidence": "calibrated",
    "hardware": {
        "vcpus": 2,
        "threads_per_core": 1,
        "vcpus_per_complex": 2,
        "vcpus_per_socket": 2,
        "l2_bytes": 1 << 20,
        "l3_bytes": 32 << 20,
    },
}


def test_every_listed_machine_predicts_with_its_own_size_and_evidence(cli):
    listed = cli("machines", "--json").json["machines"]
    families = {machine["name"].partition(".")[0] for machine in listed}
    assert families >= {f"{kind}{generation}" for kind in "cmr" for generation in ("5", "7i", "8g")}
    for machine in listed:
        answer = pgstatsim.predict(machine=machine["name"], distinct_ratio=0.1, model="analytic")
        assert (answer.cores, answer.evidence) == (machine["vcpus"], machine["evidence"])
        assert 0 < answer.loss_pct_low < answer.loss_pct < answer.loss_pct_high < 100


def test_the_sizes_of_a_family_differ_only_in_topology():
    large = pgstatsim.predict(machine="c7i.48xlarge", cores=16, distinct_ratio=0.1)
    assert large.tps == pgstatsim.predict(machine="db.r7i.4xlarge", distinct_ratio=0.1).tps


def test_more_cores_than_were_measured_are_marked():
    answer = pgstatsim.predict(machine="lab-zen4", cores=64, model="analytic")
    assert answer.evidence == "extrapolated"
    assert "measured on up to 2 vCPUs" in answer.warnings[0]


@pytest.mark.parametrize(
    ("architecture", "threads", "vendor", "family", "model", "name", "nearest"),
    [
        ("x86_64", 2, "GenuineIntel", 6, 85, "Xeon Gold 6130", "c5"),
        ("x86_64", 2, "GenuineIntel", 6, 106, "Xeon Gold 6338", "c6i"),
        ("x86_64", 2, "GenuineIntel", 6, 207, "Xeon 8580", "c7i"),
        ("x86_64", 2, "AuthenticAMD", 25, 1, "AMD EPYC 7763", "c6a"),
        ("x86_64", 1, "AuthenticAMD", 25, 17, "AMD EPYC 9654", "c7a"),
        ("aarch64", 1, "ARM", "-", 1, "Neoverse-V1", "c7g"),
    ],
)
def test_lscpu_picks_the_nearest_profile_and_says_so(
    tmp_path, architecture, threads, vendor, family, model, name, nearest
):
    path = tmp_path / "lscpu"
    path.write_text(LSCPU.format(**locals()))
    answer = pgstatsim.predict(machine=path, model="analytic")
    assert (answer.cores, answer.evidence) == (64, "extrapolated")
    assert f"nearest profile, {nearest} " in answer.warnings[0]


def test_a_profile_file_sets_its_costs_and_borrows_the_rest(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(
        json.dumps({**PROFILE, "costs": {"clock_read_ns": {"value": 900, "unit": "ns"}}})
    )
    answer = pgstatsim.predict(machine=path, model="analytic")
    assert (answer.machine, answer.evidence) == ("mine", "calibrated")
    assert answer.time_us["clocks"] == pytest.approx(4 * 0.9)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "upgrade pgstatsim"),
        ({"format": "other"}, "no machine profile"),
        ({"hardware": {}}, "hardware.vcpus is missing"),
        ({"cost": {}}, "did you mean costs?"),
        ({"based_on": "c7"}, "unknown machine 'c7'"),
        ({"costs": {"jumbel_ns": {}}}, "did you mean jumble_ns?"),
        ({"costs": {"jumble_ns": {"value": 1, "unit": "us"}}}, "unit must be ns"),
        ({"costs": {"jumble_ns": {"value": -1, "unit": "ns"}}}, "costs.jumble_ns.value must be"),
        ({"name": json.loads("[" * 50 + "]" * 50)}, "nested too deeply"),
    ],
)
def test_a_bad_profile_is_refused_with_its_place(cli, tmp_path, change, message):
    path = tmp_path / "bad.json"
    path.write_text(json.dumps({**PROFILE, **change}))
    refusal = cli("predict", "--machine", path).refusal
    assert str(path) in refusal
    assert message in refusal


@pytest.mark.parametrize("base", ["m7i.large", "db.r7i.large"])
def test_a_profile_may_be_based_on_a_twin(tmp_path, base):
    def tps_on(based_on):
        profile = json.loads(_core.shipped_machine_files()["c6i"])
        (tmp_path / "own.json").write_text(json.dumps({**profile, "based_on": based_on}))
        return pgstatsim.predict(machine=tmp_path / "own.json", model="analytic").tps

    assert tps_on(base) == tps_on("c7i") != tps_on("lab-zen4")
