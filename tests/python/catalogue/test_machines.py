import json
from itertools import combinations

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


@pytest.mark.parametrize(
    ("name", "vcpus", "profile"),
    [
        ("db.r6gd.4xlarge", 16, "c6g"),
        ("db.t4g.medium", 2, "c6g"),
        ("t3.2xlarge", 8, "c5"),
        ("db.x2iedn.8xlarge", 32, "c6i"),
        ("db.m5d.large", 2, "c5"),
        ("m7i.metal-24xl", 96, "c7i"),
        ("n2-highmem-32", 32, "c5"),
        ("n2d-standard-48", 48, "c6a"),
        ("c3-standard-176", 176, "c7i"),
        ("c3d-standard-180", 180, "c7a"),
        ("db-custom-8-32768", 8, "c5"),
        ("Standard_E16ds_v5", 16, "c6i"),
        ("GP_Standard_D8ads_v5", 8, "c6a"),
        ("Standard_E32-8ds_v4", 8, "c5"),
        ("Standard_D4ps_v5", 4, "c6g"),
        ("Standard_B2ms", 2, "c5"),
    ],
)
def test_a_cloud_name_gives_its_size_and_processor(name, vcpus, profile):
    answer = pgstatsim.predict(machine=name, model="analytic")
    assert (answer.cores, answer.evidence) == (vcpus, "extrapolated")
    alone, as_profile = (
        pgstatsim.predict(machine=machine, cores=1, clients=1, model="analytic").tps
        for machine in (name, f"{profile}.large")
    )
    assert alone == pytest.approx(as_profile, rel=0.01)


@pytest.mark.parametrize(
    "name", ["p5.48xlarge", "t3.48xlarge", "n2-standard-999", "Standard_NC6s_v3", "our-server"]
)
def test_an_unknown_name_is_told_how_to_describe_the_machine(cli, name):
    refusal = cli("predict", "--machine", name).refusal
    assert "save the output of lscpu" in refusal
    assert "did you mean" not in refusal


def test_a_slip_in_a_name_gets_its_neighbour(cli):
    assert "did you mean c7i.4xlarge?" in cli("predict", "--machine", "c7i.4xlarg").refusal


@pytest.mark.parametrize("numa_nodes", [1, 2])
def test_a_guest_with_a_socket_for_each_vcpu_has_one_for_each_numa_node(tmp_path, numa_nodes):
    def predict(sockets):
        host = {"vendor": "GenuineIntel", "family": 6, "model": 143, "name": "Xeon"}
        text = LSCPU.format(architecture="x86_64", threads=1, **host)
        text = text.replace("Socket(s):           2", f"Socket(s):           {sockets}")
        (tmp_path / "lscpu").write_text(f"{text}NUMA node(s):        {numa_nodes}\n")
        return pgstatsim.predict(machine=tmp_path / "lscpu", distinct_ratio=0.1, model="analytic")

    guest, honest = predict(64), predict(numa_nodes)
    assert guest.tps == honest.tps
    assert "one for each NUMA node" in guest.warnings[0]


def test_the_default_machine_charges_a_hit_what_was_measured():
    """The lab found 3 to 4%, and the mail of 2019 about as much."""
    assert 2.5 <= pgstatsim.predict(workload="select-only").loss_pct <= 5


def test_what_one_core_can_measure_follows_the_speed_of_the_processor():
    context = _core.Context()
    cpu_times = [cost.name for cost in _core.all_costs() if cost.is_cpu_time]
    machines = [_core.find_profile(context, name) for name in _core.shipped_machine_files()]

    def select_ns(machine):
        steps = ("client_ns", "socket_ns", "parse_ns", "plan_ns", "execute_ns")
        return sum(map(machine.cost, steps))

    for one, other in combinations(machines, 2):
        slower = select_ns(one) / select_ns(other)
        bound = 3 * max(slower, 1 / slower)
        for cost in cpu_times:
            assert 1 / bound <= one.cost(cost) / other.cost(cost) <= bound, (
                one.name,
                other.name,
                cost,
            )
