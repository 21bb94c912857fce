import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from genesieve.evaluation.metrics import (
    METRICS,
    chance,
    confusion,
    positives,
    sample_weights,
    sensitivity,
    specificity,
)
from genesieve.evaluation.predictors.clustering import match_clusters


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
            "mcc": reference.matthews_corrcoef(y, predicted),
        },
        abs=1e-12,
    )


@given(st.integers(0, 999), st.integers(2, 4))
def test_matching_is_the_best_permutation(seed, k):
    y, clusters = labellings(seed, k)
    clusters = (clusters + 1) % k
    best = max((np.array(order)[clusters] == y).sum() for order in itertools.permutations(range(k)))
    assert (match_clusters(y, clusters, k)[clusters] == y).sum() == best


@given(st.integers(0, 999), st.sampled_from(["accuracy", "balanced_accuracy"]))
def test_sample_weights_give_scikit_learns_weighted_score(seed, metric):
    rng = np.random.default_rng(seed)
    y, predicted, draws = np.arange(30) % 3, rng.integers(0, 3, 30), rng.integers(1, 4, 30)
    expected = getattr(reference, f"{metric}_score")(y, predicted, sample_weight=draws)
    assert sample_weights(metric, y, draws) @ (predicted == y) == pytest.approx(expected)


def test_chance_is_the_score_of_naming_the_largest_class():
    y = np.repeat([0, 1, 2], [2, 6, 2])
    assert [chance(metric, y) for metric in ("accuracy", "balanced_accuracy")] == pytest.approx([0.6, 1 / 3])


@given(st.integers(0, 999), st.integers(2, 4))
def test_sensitivity_and_specificity_are_recalls_of_a_class_and_of_the_rest(seed, k):
    y, predicted = labellings(seed, k)
    counts, sought = confusion(y, predicted, k), [1] if k == 2 else list(range(k))
    found = [reference.recall_score(y == label, predicted == label) for label in sought]
    spared = [reference.recall_score(y != label, predicted != label) for label in sought]
    assert (sensitivity(counts, sought), specificity(counts, sought)) == pytest.approx(
        (np.mean(found), np.mean(spared))
    )


@pytest.mark.parametrize(
    "pair",
    ["tumour normal", "ER+ ER-", "1 0", "case control", "poor good", "Positive Negative", "MSI not_MSI",
     "responder non-responder", "treated untreated", "AD Healthy_Control", "mutant WT", "yes no"],
)  # fmt: skip
def test_the_positive_class_goes_by_name_before_size(pair):
    names = pair.split()
    assert (positives(names, [30, 10]), positives(names[::-1], [10, 30])) == ([0], [1])


def test_else_the_positive_class_is_the_smaller():
    assert [positives(["ALL", "AML"], sizes) for sizes in ([47, 25], [25, 47])] == [[1], [0]]
    assert positives(["nodular", "diffuse"], [5, 9]) == [0]
