import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso, MultiTaskLasso

from genesieve.methods.spectral.smart import SMART
from tests.literal import ljelsr as literal
from tests.methods.test_jelsr import expression, islands


@pytest.mark.parametrize("shape", [(20, 60), (40, 12)])
@pytest.mark.parametrize(("r1", "r2"), [(0.1, 0.2), (0, 0.5), (0.5, 0)])
def test_agrees_with_the_literal_form(shape, r1, r2):
    X = expression(*shape)
    Y = np.linalg.eigh(literal.laplacian(X.T))[1][:, 1:4].T
    P, trace = literal.smart(X.T, Y, r1, r2, 30)
    fit = SMART(r1=r1, r2=r2, tol=0).fit(X)
    assert_allclose(fit.scores_, np.abs(P).sum(axis=1), rtol=1e-6)
    assert_allclose(fit.objective_, trace, rtol=1e-9)


@pytest.mark.parametrize(("r1", "r2", "peer"), [(0.5, 0, Lasso), (0, 0.5, MultiTaskLasso)])
def test_one_penalty_alone_converges_to_scikit_learns_answer(r1, r2, peer):
    X = expression(20, 25)
    fit = SMART(2, r1=r1, r2=r2, max_iter=1500).fit(X)
    expected = peer(alpha=0.5 / (2 * len(X)), fit_intercept=False, tol=1e-12, max_iter=100_000)
    assert_allclose(fit.coef_, expected.fit(X, fit.embedding_).coef_, atol=1e-4)


@given(st.integers(0, 1000), st.floats(0.01, 3), st.floats(0.01, 3))
def test_the_objective_never_rises(seed, r1, r2):
    assert (np.diff(SMART(r1=r1, r2=r2).fit(expression(seed=seed)).objective_) <= 1e-9).all()


@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_disconnected_graph_gives_the_same_targets_in_any_sample_order(k):
    X = islands(4)
    order = np.random.default_rng(0).permutation(len(X))
    fit, shuffled = (SMART(k, n_neighbors=3).fit(samples) for samples in (X, X[order]))
    assert_allclose(fit.embedding_.sum(axis=0), 0, atol=1e-12)
    assert_allclose(literal.laplacian(X.T, 3) @ fit.embedding_, 0, atol=1e-12)
    assert_allclose(shuffled.scores_, fit.scores_, rtol=1e-6)


def test_class_targets_find_the_marker_genes():
    X, y = expression(30), np.repeat(["a", "b", "c"], 10)
    X[:, [5, 17, 40]] = 10 * (y[:, None] == ["a", "b", "c"])
    assert_array_equal(SMART(n_genes=3, targets="classes").fit(X, y).get_support(indices=True), [5, 17, 40])


def test_graph_targets_ignore_labels():
    X = expression()
    assert_array_equal(SMART().fit(X, np.arange(20) % 2).coef_, SMART().fit(X).coef_)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"targets": "classes"}, "requires y"),
        ({"targets": "y"}, "'graph' or"),
        ({"n_components": 20}, "less"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        SMART(**settings).fit(expression())
