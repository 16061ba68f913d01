import pytest

import pgstatsim

STEADY = (1000, 1004, 997, 1002, 998)


def summary(tps, clients=8, extra="", latency_ms=None):
    return f"""\
transaction type: <builtin: select only>
scaling factor: 10
query mode: prepared
number of clients: {clients}
number of threads: 2
duration: 10 s
number of transactions actually processed: {round(10 * tps)}
latency average = {latency_ms or 1000 * clients / tps:.3f} ms
{extra}initial connection time = 5.100 ms
tps = {tps:.6f} (without initial connection time)
"""


@pytest.fixture
def side(tmp_path):
    def write(name, *runs):
        path = tmp_path / name
        path.write_text("\n".join(run if isinstance(run, str) else summary(run) for run in runs))
        return path

    return write


def scaled(factor, clients=8):
    return [summary(tps * factor, clients) for tps in STEADY]


@pytest.mark.parametrize(
    ("candidate", "verdict"),
    [
        (scaled(0.9), "slower"),
        (scaled(1.1), "faster"),
        (scaled(0.99), "equivalent"),
        ((900, 1100, 1000), "inconclusive"),
    ],
)
def test_the_four_verdicts(cli, side, candidate, verdict):
    files = side("base", *STEADY), side("candidate", *candidate)
    (item,) = cli("compare", *files, "--json").json["comparisons"]
    assert item["verdict"] == verdict
    assert item["delta_pct_low"] < item["delta_pct"] < item["delta_pct_high"]
    assert item["runs_needed"] >= 3
    run = cli("compare", *files, "--fail-on", "slower")
    assert run.out.lower().startswith(verdict)
    assert run.status == (verdict == "slower")


def test_an_equivalent_change_still_says_that_it_excludes_zero(cli, side):
    out = cli("compare", side("base", *STEADY), side("candidate", *scaled(0.99))).out
    assert "excludes zero" in " ".join(out.split())


def test_like_is_compared_with_like(side):
    base = side("base", *scaled(1, 8), *scaled(3, 64), summary(50, 1))
    answer = pgstatsim.compare(base, side("candidate", *scaled(2.4, 64), *scaled(1, 8)))
    assert [(one.group, one.verdict) for one in answer.comparisons] == [
        ("clients 8", "equivalent"),
        ("clients 64", "slower"),
    ]
    assert any("clients 1" in warning for warning in answer.warnings)


def test_sides_without_like_runs_are_refused_unless_told_otherwise(cli, side):
    files = side("base", *scaled(1, 8)), side("candidate", *scaled(2, 16))
    assert "clients is 8 in one and 16 in the other" in cli("compare", *files).refusal
    assert cli("compare", *files, "--ignore", "clients").out.startswith("Faster")


def test_single_runs_of_many_configurations_are_pooled(cli, side):
    base = side("base", *(summary(100 * clients, clients) for clients in (1, 2, 4, 8, 16)))
    changes = zip((1, 2, 4, 8, 16), (93, 95, 94, 92, 96), strict=True)
    candidate = side("candidate", *(summary(kept * clients, clients) for clients, kept in changes))
    answer = pgstatsim.compare(base, candidate)
    assert {(one.verdict, one.delta_pct_low) for one in answer.comparisons} == {
        ("inconclusive", None)
    }
    assert (answer.pooled[0].verdict, round(answer.pooled[0].delta_pct)) == ("slower", -6)
    assert cli("compare", base, candidate, "--fail-on", "slower").status == 1


def test_unlabelled_configurations_in_the_same_order_are_paired():
    base = [320, 1500, 140, 2900, 20_000, 51]
    candidate = [305, 1410, 134, 2740, 19_100, 48]
    answer = pgstatsim.compare(base, candidate)
    assert (answer.comparisons[0].is_paired, answer.comparisons[0].verdict) == (True, "slower")
    assert "as pairs" in answer.warnings[0]
    assert pgstatsim.compare(base, candidate, paired=False).comparisons[0].verdict == "inconclusive"


def test_several_candidates_share_one_base():
    answer = pgstatsim.compare(STEADY, [0.9 * tps for tps in STEADY], STEADY)
    assert [(one.candidate, one.verdict) for one in answer.comparisons] == [
        ("candidate 1", "slower"),
        ("candidate 2", "equivalent"),
    ]


def test_rate_limited_runs_are_compared_by_latency(side):
    lag = "rate limit schedule lag: avg 0.100 (max 2.000) ms\n"
    base, candidate = (
        side(name, *(summary(200, extra=lag, latency_ms=factor * ms / 1000) for ms in STEADY))
        for name, factor in (("base", 1), ("candidate", 1.25))
    )
    (delta,) = pgstatsim.compare(base, candidate).comparisons
    assert (delta.measure, delta.verdict, round(delta.delta_pct)) == ("latency_ms", "slower", -20)
    with pytest.raises(pgstatsim.InputError, match="only one of them is rate-limited"):
        pgstatsim.compare(base, side("flat out", *STEADY))


def test_an_aborted_run_is_set_aside_with_its_partner(side):
    aborted = summary(10) + "pgbench: error: Run was aborted; the above results are incomplete.\n"
    files = side("base", *STEADY), side("candidate", 1001, aborted, 999, 1003, 996)
    answer = pgstatsim.compare(*files)
    assert answer.comparisons[0].candidate_values == (1001, 999, 1003, 996)
    assert any("set aside" in warning for warning in answer.warnings)
    assert pgstatsim.compare(*files, paired=True).comparisons[0].base_values == (
        1000,
        997,
        1002,
        998,
    )


@pytest.mark.parametrize(
    ("candidate", "remark"),
    [
        ((600, 1000, 1010), "a cold first run"),
        ((1000, 1003, 998, 1300, 1001, 996), "run 4 of candidate is 30.1% faster"),
        ((1000, 981, 958, 941, 920, 899), "drift"),
    ],
)
def test_odd_runs_are_pointed_out_and_kept(candidate, remark):
    answer = pgstatsim.compare(STEADY, candidate)
    assert answer.comparisons[0].candidate_values == candidate
    assert remark in answer.warnings[0]


def test_steady_runs_get_no_warning():
    assert pgstatsim.compare(STEADY, STEADY[::-1]).warnings == ()


def test_progress_lines_only_bound_the_noise(cli, side):
    def with_progress(factor):
        lines = (
            f"progress: {2 * second}.0 s, {factor * tps:.1f} tps, lat 8.000 ms stddev 1.000\n"
            for second, tps in enumerate(STEADY, start=1)
        )
        return "".join(lines) + summary(factor * 1000)

    files = side("base", with_progress(1)), side("candidate", with_progress(0.9))
    (item,) = cli("compare", *files, "--json").json["comparisons"]
    assert (item["verdict"], item["delta_pct_low"]) == ("inconclusive", None)
    assert 0 < item["noise_pct"] < 0.3
    assert cli("compare", *files, "--noise", 1).out.startswith("Slower")
    assert cli("compare", *files, "--noise", 10).out.startswith("Inconclusive")
    assert cli("compare", *files, "--control", side("repeat", 1002, 995)).out.startswith("Slower")
    pair = side("one", 1000), side("other", 900)
    assert cli("compare", *files, "--control", *pair).out.startswith("Inconclusive")


@pytest.mark.parametrize(
    ("base", "candidate", "verdict"),
    [([5, 5, 5], [5, 5, 5], "equivalent"), ([5, 5], [4, 4], "slower"), ([5], [5], "inconclusive")],
)
def test_identical_values_and_single_runs_get_an_answer(base, candidate, verdict):
    answer = pgstatsim.compare(base, candidate)
    assert answer.comparisons[0].verdict == verdict
    assert answer.warnings
    assert "nan" not in str(answer).lower()


def test_a_scenario_is_held_against_the_runs(cli, side):
    base = side("base", *scaled(27))
    predicted = pgstatsim.predict(
        machine="lab-zen4",
        workload="select-only",
        protocol="prepared",
        scale=10,
        clients=8,
        baseline_tps=27_000,
    )
    for loss_pct, agrees in ((predicted.loss_pct, True), (30, False)):
        candidate = side("candidate", *scaled(27 * (1 - loss_pct / 100)))
        (item,) = cli("compare", base, candidate, "--machine", "lab-zen4", "--json").json[
            "comparisons"
        ]
        assert item["predicted_delta_pct"] == pytest.approx(-predicted.loss_pct, abs=0.05)
        assert item["agrees_with_prediction"] is agrees
        assert item["runs_to_see_prediction"] == 3


def test_mail_and_plot(cli, side, tmp_path):
    files = side("base $x^$", *STEADY), side("candidate $y^$", *scaled(0.9))
    out = cli("compare", *files, "--mail", "--plot", tmp_path / "plot.svg").out
    assert "slower" in out
    assert out.isascii()
    assert max(len(line) for line in out.splitlines() if " " in line.strip()) <= 72
    assert (tmp_path / "plot.svg").read_text().startswith("<?xml")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--margin", "nan"), "margin must be"),
        (("--noise", "-1"), "noise must be"),
        (("--paired",), "cannot be paired"),
        (("--plot", "no/such/folder.png"), "no such folder"),
        (("--pared",), "did you mean --paired?"),
    ],
)
def test_bad_options_get_one_line(cli, side, flags, message):
    assert message in cli("compare", side("base", *STEADY), side("other", 1, 2), *flags).refusal


@pytest.mark.parametrize("content", [b"", b"\x00\x01\x02" * 50, b"nothing to see\n"])
def test_a_file_without_runs_is_named(cli, side, tmp_path, content):
    (tmp_path / "bad").write_bytes(content)
    assert str(tmp_path / "bad") in cli("compare", side("base", *STEADY), tmp_path / "bad").refusal
