"""The statistics of compare against SciPy, and against trials with a known truth."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pgstatsim import _core, compare

NOISES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "skewed": lambda rng, size: 1 - rng.exponential(size=size),
    "heavy-tailed": lambda rng, size: rng.standard_t(3, size=size) / np.sqrt(3),
}


def runs(rng, size, sd=0.03, change=0.0, noise="normal"):
    return 1000 * np.exp(change + sd * NOISES[noise](rng, size))


def delta_of(base, candidate, **options):
    (delta,) = compare(base, candidate, **options).comparisons
    return delta


def judge(*sides, paired=False, margin=0.0):
    """The core alone, which thousands of trials need."""
    samples = [_core.Samples(base, other, False, paired, (), ()) for base, other in sides]
    return _core.judge(samples, margin, None, 1)


def assert_matches(delta, expected):
    low, high = 100 * np.expm1(expected.confidence_interval())
    assert delta.p_value == pytest.approx(expected.pvalue, rel=1e-8)
    assert (delta.delta_pct_low, delta.delta_pct_high) == pytest.approx((low, high), rel=1e-8)


@pytest.mark.parametrize("size", [2, 3, 8, 30, 200])
def test_intervals_and_p_values_agree_with_scipy(size):
    rng = np.random.default_rng(size)
    base, candidate = runs(rng, size), runs(rng, size, sd=0.06, change=-0.03)
    logs = np.log(candidate), np.log(base)
    assert_matches(delta_of(base, candidate), stats.ttest_ind(*logs, equal_var=False))
    assert_matches(delta_of(base, candidate, paired=True), stats.ttest_rel(*logs))
    times = delta_of(1 / base, 1 / candidate, lower_is_better=True)
    assert_matches(times, stats.ttest_ind(*logs, equal_var=False))


@pytest.mark.parametrize("sds", [(0.01, 0.1), (0.1, 0.01)])
def test_unequal_sizes_get_the_wider_of_two_intervals(sds):
    rng = np.random.default_rng(1)
    base, candidate = runs(rng, 4, sds[0]), runs(rng, 20, sds[1])
    both = [stats.ttest_ind(np.log(candidate), np.log(base), equal_var=on) for on in (True, False)]
    widest = max(both, key=lambda result: np.ptp(result.confidence_interval()))
    assert_matches(delta_of(base, candidate), widest)


@pytest.mark.parametrize(("size", "method"), [(4, "exact"), (25, "exact"), (90, "asymptotic")])
def test_rank_tests_agree_with_scipy(size, method):
    rng = np.random.default_rng(size)
    base, candidate = runs(rng, size), runs(rng, size, change=0.01)
    if method == "asymptotic":
        base, candidate = base.round(), candidate.round()
    unpaired = stats.mannwhitneyu(base, candidate, method=method)
    assert delta_of(base, candidate).rank_p_value == pytest.approx(unpaired.pvalue)
    paired = stats.wilcoxon(np.log(candidate / base), method=method, correction=True)
    assert delta_of(base, candidate, paired=True).rank_p_value == pytest.approx(
        paired.pvalue, rel=1e-2
    )


def test_the_exact_rank_test_allows_for_ties():
    base, candidate = [10, 10, 11, 12, 12], [11, 12, 13, 13, 14]
    expected = stats.mannwhitneyu(base, candidate, method=stats.PermutationMethod())
    assert delta_of(base, candidate).rank_p_value == pytest.approx(expected.pvalue)


def test_holms_correction():
    rng = np.random.default_rng(5)
    sides = [(runs(rng, 6), runs(rng, 6, change=change)) for change in (0, 0.03, 0.05, 0.1)]
    judged = sorted(judge(*sides), key=lambda one: one.p_value)
    expected = np.maximum.accumulate([(4 - rank) * one.p_value for rank, one in enumerate(judged)])
    assert [one.p_value_holm for one in judged] == pytest.approx(expected.clip(max=1))
    assert [one.verdict != "inconclusive" for one in judged] == list(expected < 0.05)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    ("sizes", "paired"),
    [
        ((3, 3), False),
        ((5, 5), False),
        ((30, 30), False),
        ((3, 30), False),
        ((3, 3), True),
        ((12, 12), True),
    ],
)
def test_false_alarms_stay_under_six_percent(noise, sizes, paired):
    rng = np.random.default_rng(1)
    trials = 3000
    alarms = sum(
        judge([runs(rng, size, noise=noise) for size in sizes], paired=paired)[0].verdict
        != "inconclusive"
        for _ in range(trials)
    )
    assert alarms / trials <= 0.06


def test_ten_groups_together_raise_no_more_false_alarms():
    rng = np.random.default_rng(2)
    alarms = sum(
        any(
            one.verdict != "inconclusive"
            for one in judge(*[(runs(rng, 6), runs(rng, 6)) for _ in range(10)])
        )
        for _ in range(1000)
    )
    assert alarms <= 60


def exactly(size, sd, change):
    """Runs whose mean and standard deviation are just these."""
    return 1000 * np.exp(change + sd * stats.zscore(np.arange(size), ddof=1))


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("sd", "change"), [(0.02, -0.05), (0.04, -0.03), (0.02, 0), (0.03, 0.01)])
def test_the_runs_needed_give_the_stated_power(noise, sd, change):
    needed = delta_of(exactly(5, sd, 0), exactly(5, sd, change)).runs_needed
    rng = np.random.default_rng(3)
    trials = 800
    decided = sum(
        judge((runs(rng, needed, sd, 0, noise), runs(rng, needed, sd, change, noise)), margin=2)[
            0
        ].verdict
        != "inconclusive"
        for _ in range(trials)
    )
    assert 0.77 <= decided / trials <= 0.95


def test_the_detectable_change_has_the_power_of_the_noncentral_t():
    delta = delta_of(exactly(6, 0.03, 0), exactly(6, 0.03, 0.01))
    shift = np.log1p(delta.detectable_pct / 100) / (0.03 * np.sqrt(2 / 6))
    assert stats.nct.sf(stats.t.ppf(0.975, 10), 10, shift) == pytest.approx(0.8, abs=0.002)


def test_given_noise_makes_an_interval_from_single_runs():
    delta = delta_of([1000], [900], noise=2)
    expected = np.log(0.9) + np.array([-1, 1]) * stats.norm.ppf(0.975) * 0.02 * np.sqrt(2)
    assert (delta.delta_pct_low, delta.delta_pct_high) == pytest.approx(100 * np.expm1(expected))
    assert delta.verdict == "slower"


SIDE = st.lists(st.floats(1e-6, 1e12), min_size=1, max_size=8)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(SIDE, SIDE)
def test_any_runs_get_a_finite_answer_that_mirrors(base, candidate):
    forth, back = delta_of(base, candidate, margin=0), delta_of(candidate, base, margin=0)
    numbers = [value for value in vars(forth).values() if isinstance(value, float)]
    assert np.isfinite(numbers).all()
    mirror = {"slower": "faster", "faster": "slower"}
    assert back.verdict == mirror.get(forth.verdict, forth.verdict)
