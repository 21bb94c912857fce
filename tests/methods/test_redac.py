import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA

from genesieve.methods.spectral.redac import ReDaC
from tests.literal import ljelsr as literal
from tests.methods.test_jelsr import expression

SHAPES = [(20, 60), (40, 12)]


@pytest.mark.parametrize("shape", SHAPES)
def test_agrees_with_the_literal_form(shape):
    X = expression(*shape)
    V, trace = literal.redac(X.T, 3, 6, 20)
    fit = ReDaC(n_nonzero=6, max_iter=20, tol=0).fit(X)
    assert_allclose(fit.scores_, np.abs(V).sum(axis=1), atol=1e-9)
    assert_allclose(fit.objective_, trace, rtol=1e-10)


@pytest.mark.parametrize("shape", SHAPES)
def test_without_sparsity_it_is_pca(shape):
    X = expression(*shape)
    fit, pca = ReDaC(n_nonzero=1000).fit(X), PCA(3).fit(X)
    assert_allclose(np.abs(fit.coef_), np.abs(pca.components_), atol=1e-9)
    assert_allclose(fit.embedding_ @ fit.coef_, pca.transform(X) @ pca.components_, atol=1e-9)
    assert fit.n_iter_ == 2


@given(st.integers(0, 1000), st.integers(1, 5), st.integers(1, 60))
def test_sweeps_descend_and_keep_the_constraints(seed, k, n_nonzero):
    X = expression(seed=seed)
    fit = ReDaC(k, n_nonzero=n_nonzero).fit(X)
    assert (np.diff(fit.objective_) <= 1e-9).all()
    assert fit.objective_[-1] == pytest.approx(np.sum((X - X.mean(axis=0) - fit.embedding_ @ fit.coef_) ** 2))
    assert_allclose(np.linalg.norm(fit.coef_, axis=1), 1)
    assert_array_equal(np.count_nonzero(fit.coef_, axis=1), n_nonzero)
    assert_array_equal(fit.support_, fit.coef_.any(axis=0))


def test_by_default_the_components_hold_enough_genes():
    assert ReDaC(1, n_genes=25).fit(expression()).support_.sum() == 25


def test_components_beyond_the_rank_are_zero():
    fit = ReDaC(5, n_nonzero=10).fit(expression(3))
    assert_allclose(np.linalg.norm(fit.coef_, axis=1), [1, 1, 0, 0, 0])


def test_n_nonzero_must_be_positive():
    with pytest.raises(ValueError, match="n_nonzero"):
        ReDaC(n_nonzero=0).fit(expression())
