import numpy as np
import pytest
from sklearn.metrics import accuracy_score, brier_score_loss, matthews_corrcoef

from learners.tasks.member_vote import metrics


def test_scores_agree_with_scikit_learn():
    random = np.random.default_rng(1)
    p_yes = random.random(2000)
    yes = random.random(2000) < p_yes**2
    found = metrics.summary(metrics.vote_sums(random.integers(0, 30, 2000), yes, p_yes, 30))
    assert found["accuracy"] == pytest.approx(accuracy_score(yes, p_yes >= 0.5))
    assert found["mcc"] == pytest.approx(matthews_corrcoef(yes, p_yes >= 0.5))
    assert found["brier"] == pytest.approx(brier_score_loss(yes, p_yes))
    assert (found["votes"], found["roll_calls"], found["coverage"]) == (2000, 30, None)


def test_calibration_error_weighs_each_bin_by_its_votes():
    p_yes = np.array([0.25] * 4 + [1.0] * 6)
    yes = np.array([1, 1, 0, 0, 1, 1, 1, 1, 1, 0], bool)
    sums = metrics.vote_sums(np.arange(10) % 2, yes, p_yes, 2)
    assert metrics.summary(sums)["ece"] == pytest.approx(0.4 * 0.25 + 0.6 / 6)
    assert [(b["low"], b["votes"], b["predicted"]) for b in metrics.calibration(sums)] == [
        (0.2, 4, 0.25),
        (0.9, 6, 1.0),
    ]


def test_intervals_resample_roll_calls_not_votes():
    roll_call = np.repeat(np.arange(100), 400)
    sums = metrics.vote_sums(roll_call, roll_call % 2 == 0, np.ones(len(roll_call)), 100)
    low, high = metrics.interval(metrics.resampled(sums, metrics.resampling(100))["accuracy"])
    assert (low, high) == pytest.approx((0.40, 0.60), abs=0.02)
