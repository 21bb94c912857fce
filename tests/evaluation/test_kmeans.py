import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from genesieve.evaluation.predictors.kmeans import kmeans


def inertia(X, clusters):
    return sum(((X[clusters == own] - X[clusters == own].mean(axis=0)) ** 2).sum() for own in set(clusters))


@given(st.integers(0, 999), st.integers(2, 6), st.integers(1, 10))
def test_scikit_learn_moves_no_sample_from_the_result(seed, k, n_starts):
    X = np.random.default_rng(seed).normal(size=(40, 5))
    clusters = kmeans(X, k, n_starts, seed)
    centres = np.array([X[clusters == own].mean(axis=0) for own in range(k)])
    assert np.array_equal(KMeans(k, init=centres, n_init=1, tol=0).fit(X).labels_, clusters)
    assert np.array_equal(kmeans(sparse.csr_array(X), k, n_starts, seed), clusters)


@pytest.mark.parametrize("n_starts", [1, 10])
def test_its_starts_are_as_good_as_scikit_learns(n_starts):
    ratios = []
    for seed in range(60):
        X = make_blobs(60, 8, centers=5, cluster_std=4, random_state=seed)[0]
        theirs = KMeans(5, n_init=n_starts, tol=0, random_state=seed).fit(X).inertia_
        ratios.append(inertia(X, kmeans(X, 5, n_starts, seed)) / theirs)
    assert np.mean(ratios) == pytest.approx(1, abs=0.025)


def test_a_nearly_constant_embedding_and_too_few_distinct_samples():
    y = np.tile([0, 1], 10)
    clusters = kmeans(1e6 + 1e-6 * y[:, None], 2, 10, 0)
    assert len(set(zip(y, clusters, strict=True))) == len(set(clusters)) == 2
    assert set(kmeans(np.ones((5, 2)), 3, 10, 0)) == {0}
