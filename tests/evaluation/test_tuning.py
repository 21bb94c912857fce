import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from genesieve.data.dataset import Dataset
from genesieve.evaluation.protocols import held_out_scores


def labelled(y, groups=None):
    ids = [f"s{row}" for row in range(len(y))]
    return Dataset(np.empty((len(y), 0)), ids, [], y.tolist(), None if groups is None else groups.tolist())


def noisy(y, error_rates, seed=0):
    flips = np.random.default_rng(seed).random((len(error_rates), len(y))) < np.array(error_rates)[:, None]
    return y ^ flips


def test_one_point_gets_its_plain_score():
    y = np.tile([0, 1, 1], 20)
    predicted = noisy(y, [0.2])
    scores, right = held_out_scores(predicted, labelled(y), 0)
    assert scores["accuracy"].value == pytest.approx((predicted == y).mean())
    assert scores["nmi"].value == pytest.approx(
        normalized_mutual_info_score(y, predicted[0], average_method="max")
    )
    assert np.array_equal(right, predicted[0] == y)


def test_equals_the_published_algorithm():
    y = np.tile([0, 1], 40)
    predicted = noisy(y, np.linspace(0.2, 0.4, 30))
    rng, outcomes = np.random.default_rng(1), []
    for _ in range(3000):
        drawn = rng.integers(0, 80, 80)
        rest = np.setdiff1d(np.arange(80), drawn)
        chosen = (predicted[:, drawn] == y[drawn]).mean(axis=1).argmax()
        outcomes.append((predicted[chosen, rest] == y[rest]).mean())
    score = held_out_scores(predicted, labelled(y), 0)[0]["accuracy"]
    assert score.value == pytest.approx(np.mean(outcomes), abs=0.01)
    assert [score.low, score.high] == pytest.approx(np.percentile(outcomes, [2.5, 97.5]), abs=0.03)
    assert score.value < (predicted == y).mean(axis=1).max() - 0.02


def test_copies_of_a_sample_in_one_group_add_no_certainty():
    y = np.tile([0, 1], 15)
    predicted = noisy(y, [0.5] * 200)
    alone = held_out_scores(predicted, labelled(y), 0)[0]["accuracy"]
    copied = np.repeat(predicted, 4, axis=1), labelled(np.repeat(y, 4), np.repeat(np.arange(30), 4))
    assert held_out_scores(*copied, 0)[0]["accuracy"].value == pytest.approx(alone.value)


def test_majority_has_chance_balanced_accuracy_with_a_tiny_class():
    y = np.repeat([0, 1, 2], [30, 8, 2])
    score = held_out_scores(np.zeros((1, 40), dtype=int), labelled(y), 0)[0]["balanced_accuracy"]
    assert score.value == pytest.approx(1 / 3)


def test_all_right_does_not_collapse():
    y = np.tile([0, 1], 20)
    for score in held_out_scores(y[None], labelled(y), 0)[0].values():
        assert score.low < 0.95
        assert score.value == pytest.approx(1)
