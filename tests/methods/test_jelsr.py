import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.base import clone

from benchmarks.harness import peak_bytes
from genesieve.data import recipes
from genesieve.methods.spectral.jelsr import JELSR, LJELSR
from genesieve.methods.spectral.redac import ReDaC
from genesieve.methods.spectral.smart import SMART
from tests.literal import ljelsr as literal


def expression(samples=20, genes=60, seed=0):
    return np.random.default_rng(seed).gamma(2, size=(samples, genes))


def islands(count, size=4, genes=30):
    """Groups of samples so far apart that no neighbour joins them."""
    X = expression(count * size, genes) + 20 * np.repeat(expression(count, genes, seed=1), size, axis=0)
    assert connected_components(literal.laplacian(X.T, size - 1))[0] == count
    return X


def exact_scores(X, L, k, alpha1, alpha2, beta, iterations):
    """The iteration in 80 digits, with no care taken over cancellation."""
    with mpmath.workdps(80):
        A = np.vectorize(mpmath.mpf)(X)
        D = np.full(X.shape[1], mpmath.mpf(alpha1) + alpha2)
        for _ in range(iterations):
            inverse = (mpmath.eye(len(X)) + mpmath.matrix((A / D) @ A.T)) ** -1
            Y = mpmath.eigsy(mpmath.matrix(L) + beta * inverse)[1][:, :k]
            P = (A / D).T @ np.array((inverse * Y).tolist())
            lengths = (P**2).sum(axis=1) ** 0.5
            D = (alpha1 / (2 * np.maximum(abs(P), literal.EPSILON))).sum(axis=1)
            D += alpha2 / (2 * np.maximum(lengths, literal.EPSILON))
        return abs(P).sum(axis=1).astype(float)


@pytest.mark.parametrize("shape", [(20, 60), (40, 12), (15, 15)])
@pytest.mark.parametrize(("alpha1", "alpha2"), [(0.1, 0.2), (0, 0.5), (0.2, 0), (2, 2)])
@pytest.mark.parametrize(("k", "iterations"), [(2, 30), (4, 10)])
def test_agrees_with_the_printed_algorithm(shape, alpha1, alpha2, k, iterations):
    # With alpha1 > 0 each step amplifies rounding, in the literal form too, and faster for larger k.
    X = expression(*shape)
    P, Y, trace = literal.ljelsr(X.T, literal.laplacian(X.T), k, alpha1, alpha2, 2, iterations)
    fit = LJELSR(k, 5, alpha1, alpha2, beta=2, max_iter=iterations, tol=0).fit(X)
    signs = np.sign(np.sum(fit.embedding_ * Y.T, axis=0))
    assert_allclose(fit.scores_, np.abs(P).sum(axis=1), rtol=1e-6)
    assert_allclose(fit.coef_.T, P * signs, atol=1e-8)
    assert_allclose(fit.embedding_, Y.T * signs, atol=1e-7)
    assert_allclose(fit.objective_, trace, rtol=1e-8)
    assert set(fit.get_support(indices=True)) == set(np.argsort(-np.abs(P).sum(axis=1))[:5])


def test_agrees_on_real_data_that_fills_several_blocks(monkeypatch):
    monkeypatch.setattr("genesieve.methods.spectral.reweighting.BLOCK_VALUES", 1)
    X = recipes.all_aml().matrix[:, :300]
    P, _, _ = literal.ljelsr(X.T, literal.laplacian(X.T), 3, 0, 1e3, 1, 30)
    fit = JELSR(alpha=1e3, tol=0).fit(X)
    assert_allclose(fit.scores_, np.abs(P).sum(axis=1), rtol=1e-6)


@pytest.mark.parametrize("alpha", [1e3, 1e5, 1e15, 1e25])
@pytest.mark.parametrize("beta", [1e5, 1e17, 1e25])
def test_the_published_range_agrees_with_extended_precision(alpha, beta):
    X = recipes.all_aml().matrix[::4, :40]
    fit = LJELSR(alpha1=alpha, alpha2=alpha, beta=beta, n_neighbors=3, max_iter=3).fit(X)
    exact = exact_scores(X, literal.laplacian(X.T, 3), 3, alpha, alpha, beta, 3)
    assert_allclose(fit.scores_, exact, rtol=1e-6)


@pytest.mark.parametrize(("count", "genes"), [(2, 30), (3, 30), (3, 8)])
@pytest.mark.parametrize("alpha", [1, 1e12, 1e25])
def test_the_regression_picks_among_a_disconnected_graphs_eigenvectors(count, genes, alpha):
    X = islands(count, genes=genes)
    fit = LJELSR(2, alpha1=alpha, alpha2=alpha, n_neighbors=3, max_iter=2).fit(X)
    assert_allclose(fit.scores_, exact_scores(X, literal.laplacian(X.T, 3), 2, alpha, alpha, 1, 2), rtol=1e-6)


def test_the_graph_picks_where_there_are_fewer_genes_than_components():
    X = expression(10, 2)
    fit = LJELSR(3, beta=1e20, n_neighbors=3, max_iter=1).fit(X)
    L = literal.laplacian(X.T, 3)
    unreachable = np.linalg.svd(X)[0][:, 2:]
    smoothest = unreachable @ np.linalg.eigh(unreachable.T @ L @ unreachable)[1][:, 0]
    assert abs(smoothest @ fit.embedding_[:, 2]) == pytest.approx(1)


@given(st.integers(0, 1000), st.floats(0.01, 3), st.floats(0.01, 100))
def test_jelsr_is_ljelsr_without_l1_and_descends(seed, alpha, beta):
    X = expression(seed=seed)
    fit = JELSR(alpha=alpha, beta=beta).fit(X)
    assert_array_equal(fit.coef_, LJELSR(alpha1=0, alpha2=alpha, beta=beta).fit(X).coef_)
    assert (np.diff(fit.objective_) <= 1e-9 * fit.objective_[0]).all()
    assert_allclose(fit.embedding_.T @ fit.embedding_, np.eye(3), atol=1e-12)


def test_stopping_early_does_not_change_the_answer():
    X = recipes.all_aml().matrix
    early = LJELSR(alpha1=1e7, alpha2=1e7, beta=1e9).fit(X)
    full = clone(early).set_params(tol=0).fit(X)
    assert early.n_iter_ < 10
    assert full.n_iter_ == len(full.objective_) == 30
    assert_allclose(early.scores_, full.scores_, rtol=1e-6)


@pytest.mark.parametrize("weight", ["binary", "heat", "dot"])
@pytest.mark.parametrize("factor", [1e-9, 7, 1e12])
@pytest.mark.parametrize("method", [LJELSR(alpha1=0.01, alpha2=0.1), JELSR(alpha=0.1), SMART(r1=0.1, r2=0.1)])
def test_relative_penalties_ignore_the_unit_of_the_data(method, factor, weight):
    X = expression()
    method = clone(method).set_params(relative=True, weight=weight, n_genes=30)
    fit, scaled = clone(method).fit(X), clone(method).fit(X * factor)
    assert_allclose(scaled.scores_ * factor, fit.scores_, rtol=1e-6)
    assert_array_equal(scaled.support_, fit.support_)


def test_relative_penalties_are_the_printed_ones_on_rescaled_data():
    X = expression()
    scale = np.linalg.norm(X - X.mean(axis=0), axis=0).max()
    L = literal.laplacian(X.T)
    P, _, _ = literal.ljelsr(X.T / scale, L, 3, 0.01, 0.1, 2 * L.diagonal().mean(), 30)
    fit = LJELSR(alpha1=0.01, alpha2=0.1, beta=2, tol=0, relative=True).fit(X)
    assert_allclose(fit.scores_ * scale, np.abs(P).sum(axis=1), rtol=1e-6)


GRAPHS = [{"n_neighbors": 3}, {"weight": "heat"}, {"weight": "heat", "sigma": 50.0}, {"relative": True}]


@pytest.mark.parametrize(
    ("method", "points"),
    [
        (LJELSR(), [{"alpha1": 1e9}, {"alpha2": 0, "beta": 9}, *GRAPHS]),
        (JELSR(), [{"alpha": 0.1}, *GRAPHS]),
        (SMART(), [{"r1": 0.1}, {"targets": "classes"}, *GRAPHS]),
        (ReDaC(), [{"n_nonzero": 5}, {"n_nonzero": 20}]),
    ],
)
def test_a_grid_equals_single_fits(method, points):
    X, y = expression(), np.arange(20) % 2
    points = [*points, {"n_components": 2, "n_genes": 7}, {}]
    for point, fit in zip(points, list(method.fit_grid(X, y, points)), strict=True):
        single = clone(method).set_params(**point).fit(X, y)
        assert fit.get_params() == single.get_params()
        for name in ("coef_", "support_", "objective_", "embedding_"):
            assert_array_equal(getattr(fit, name), getattr(single, name))
        assert_array_equal(fit.transform(X), single.transform(X))
    assert not hasattr(method, "n_features_in_")


@pytest.mark.parametrize("method", [LJELSR(), JELSR(relative=True), SMART(), ReDaC()])
class TestAwkwardInput:
    def test_constant_genes_are_never_selected(self, method):
        X = expression()
        X[:, 0], X[:, 1] = 0, 1e3 / 3
        fit = clone(method).fit(X)
        assert_array_equal(fit.get_support(indices=True), np.arange(2, 60))
        assert np.isfinite(fit.scores_).all()

    @pytest.mark.parametrize("value", [0, 0.1])
    def test_a_constant_matrix_selects_nothing(self, method, value):
        fit = clone(method).fit(np.full((8, 12), value))
        assert not fit.support_.any()
        assert np.isfinite(fit.coef_).all()

    def test_storage_does_not_matter(self, method):
        X = np.floor(expression())
        expected = clone(method).fit(X).scores_
        for stored in (sparse.csr_array(X), X.astype(np.float32), X.astype(int), np.asfortranarray(X)):
            assert_array_equal(clone(method).fit(stored).scores_, expected)

    def test_the_earlier_copy_of_a_gene_makes_the_cut(self, method):
        X = expression(genes=31)
        fit = clone(method).set_params(n_genes=1)
        if isinstance(fit, ReDaC):
            fit.set_params(n_nonzero=62)
        assert fit.fit(np.hstack([X, X * (1 + 1e-14)])).get_support(indices=True)[0] < 31

    def test_memory_stays_under_four_more_matrices(self, method):
        X = expression(60, 6000)
        assert peak_bytes(lambda: clone(method).set_params(max_iter=3).fit(X)) < 4 * X.nbytes


@pytest.mark.parametrize(
    "X",
    [np.repeat(expression(6), 2, axis=0), np.repeat(expression(12, 4), 2, axis=1)],
    ids=["repeated samples", "repeated genes"],
)
@pytest.mark.parametrize("alpha", [1, 1e-9])
def test_a_huge_singular_kernel_agrees_with_extended_precision(X, alpha):
    X = X * 1e6
    fit = LJELSR(alpha1=alpha, alpha2=alpha, n_neighbors=4, max_iter=1).fit(X)
    assert_allclose(fit.scores_, exact_scores(X, literal.laplacian(X.T, 4), 3, alpha, alpha, 1, 1), rtol=1e-6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha1": 0, "alpha2": 0}, "at least one"),
        ({"alpha1": -1}, "alpha1"),
        ({"alpha2": np.nan}, "alpha2"),
        ({"beta": 0}, "beta"),
        ({"n_components": 21}, "20 samples"),
        ({"n_neighbors": 20}, "n_neighbors"),
        ({"n_genes": 0}, "n_genes"),
        ({"max_iter": 0}, "max_iter"),
        ({"weight": "cosine"}, "weight"),
        ({"alpah1": 1}, "alpah1"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        next(LJELSR().fit_grid(expression(), None, [settings]))
