import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as reference

from genesieve.evaluation.metrics import METRICS, binomial_intervals, confusion, wilson
from genesieve.evaluation.tasks.clustering import match_clusters


def labellings(seed, k):
    rng = np.random.default_rng(seed)
    y = np.concatenate([np.arange(k), rng.integers(0, k, 25)])
    return y, np.where(rng.random(len(y)) < 0.5, y, rng.integers(0, k, len(y)))


@given(st.integers(0, 999), st.integers(2, 5), st.booleans())
def test_metrics_equal_scikit_learn(seed, k, one_cluster):
    y, predicted = labellings(seed, k)
    predicted *= not one_cluster
    found = {name: metric(confusion(y, predicted, k)) for name, metric in METRICS.items()}
    assert found == pytest.approx(
        {
            "accuracy": reference.accuracy_score(y, predicted),
            "balanced_accuracy": reference.balanced_accuracy_score(y, predicted),
            "nmi": reference.normalized_mutual_info_score(y, predicted, average_method="max"),
            "ari": reference.adjusted_rand_score(y, predicted),
        },
        abs=1e-12,
    )


@given(st.integers(0, 999), st.integers(2, 4))
def test_matching_is_the_best_permutation(seed, k):
    y, clusters = labellings(seed, k)
    clusters = (clusters + 1) % k
    best = max((np.array(order)[clusters] == y).sum() for order in itertools.permutations(range(k)))
    assert (match_clusters(y, clusters, k)[clusters] == y).sum() == best


@pytest.mark.parametrize("right", [0, 7, 38])
def test_wilson_equals_scipy(right):
    assert wilson(right / 38, 38) == pytest.approx(tuple(binomtest(right, 38).proportion_ci(method="wilson")))


def test_perfect_predictions_leave_every_interval_open():
    for low, high in binomial_intervals(np.diag([19.0, 8, 11])).values():
        assert 0.3 < low < 0.95
        assert high == pytest.approx(1)
