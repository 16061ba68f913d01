import runpy
from pathlib import Path
from statistics import median, quantiles

GRID = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "analytic_grid.py"))


def test_both_models_agree_and_stay_sane_over_random_scenarios():
    pairs = GRID["run_grid"](count=80, seed=2)
    gaps = [GRID["gap_points"](pair) for pair in pairs]
    assert median(gaps) < 2
    assert quantiles(gaps, n=10)[-1] < 8
    for answer in (answer for pair in pairs for answer in pair):
        assert answer.loss_pct_low <= answer.loss_pct <= answer.loss_pct_high < 100
        assert abs(sum(answer.loss_points.values()) - answer.loss_pct) < 1e-6
        shares = (answer.wait_cpu_pct, answer.wait_lwlock_pct, answer.wait_spin_delay_pct)
        assert abs(sum(shares) - 100) < 1e-6
        # A tiny table can evict an entry between parsing, planning and execution.
        assert 0 <= answer.miss_ratio <= 3
