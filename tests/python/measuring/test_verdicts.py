"""Looking at the rounds again and again must not find more differences that are not there."""

from types import SimpleNamespace

import numpy as np

from pgstatsim.measuring.verdicts import LOOKS, Referee


def verdict_after_stopping(rng, change):
    base, candidate = 1000 * rng.lognormal(0, 0.03, (2, LOOKS[-1])) * [[1], [1 + change]]
    saved = SimpleNamespace(rounds=[])
    saved.tps = lambda arm: list((base, candidate)[arm][: len(saved.rounds)])
    # Without a margin nothing is equivalent, so every look is taken.
    referee = Referee(saved, ["base", "candidate"], 0, is_sequential=True)
    while not referee.may_stop():
        saved.rounds.append(None)
    return referee.deltas([None], [])[0].verdict


def test_false_alarms_stay_at_5_percent():
    rng = np.random.default_rng(1)
    verdicts = [verdict_after_stopping(rng, 0) for _ in range(1500)]
    assert verdicts.count("inconclusive") >= 0.95 * len(verdicts)


def test_a_real_change_is_found():
    rng = np.random.default_rng(2)
    assert {verdict_after_stopping(rng, -0.03) for _ in range(100)} == {"slower"}
