import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, optimize, sparse
from sklearn import decomposition
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from genesieve.methods.nmf import kernels as nmf_kernels
from genesieve.methods.nmf import solver as nmf_solver
from genesieve.methods.nmf.family import GNMF, HNMF, L21NMF, NMF, RGNMF, RHNMF, SHNMF
from genesieve.methods.nmf.layout import csr_in_fours, padded, padded_zeros
from tests.literal import rhnmf as literal

GRAPH_OF = {
    GNMF: literal.neighbour_graph,
    HNMF: literal.hypergraph,
    SHNMF: literal.sparse_hypergraph,
    RGNMF: literal.neighbour_graph,
    RHNMF: literal.hypergraph,
}
FAMILY = [NMF, L21NMF, *GRAPH_OF]
ROBUST = (L21NMF, RGNMF, RHNMF)


def expression(n_samples=25, n_genes=130, seed=0):
    """Three programmes and noise. Genes range from never to always expressed."""
    rng = np.random.default_rng(seed)
    X = rng.gamma(1, size=(n_samples, 3)) @ rng.gamma(1, size=(3, n_genes))
    return X * rng.gamma(10, 0.1, X.shape) * (rng.random(X.shape) < np.linspace(0, 1.5, n_genes))


def start(X, k=3):
    rng = np.random.default_rng(1)
    return {"W": rng.random((X.shape[0], k)), "H": rng.random((k, X.shape[1]))}


def quick(method, **params):
    """A short fit, without the parameters that the method lacks."""
    params = {"n_init": 2, "max_iter": 25, "tol": 0} | params
    return method(**{name: value for name, value in params.items() if name in method().get_params()})


def assert_same_fit(model, expected, rtol=1e-8):
    for name in ("objective_", "embeddings_", "embedding_", "components_", "scores_"):
        wanted = getattr(expected, name)
        assert_allclose(getattr(model, name), wanted, rtol=rtol, atol=rtol * wanted.max(), err_msg=name)


@pytest.mark.parametrize("k", [1, 3, 11])
@pytest.mark.parametrize("method", FAMILY)
def test_each_method_equals_the_literal_equations(method, k):
    X = expression(n_genes=700)
    given_start = start(X, k)
    model = quick(method, n_components=k, alpha=2.5).fit(X, **given_start)
    graph = GRAPH_OF[method](X.T, 5) if method in GRAPH_OF else None
    U, V, trace = literal.factorise(
        X.T, given_start["H"].T, given_start["W"].T, 25, method in ROBUST, 2.5, graph
    )
    lengths = np.linalg.norm(U, axis=0)
    assert_allclose(model.objective_, trace, rtol=1e-8)
    assert_allclose(model.components_, (U / lengths).T, atol=1e-8)
    assert_allclose(model.embedding_, V.T * lengths, atol=1e-6)
    assert_allclose(model.scores_, (U @ V).std(axis=1), atol=1e-7)
    assert model.embeddings_.shape == (1, 25, k) and model.n_iter_ == 25


@pytest.mark.parametrize(("solver", "theirs"), [("mu", "mu"), ("hals", "cd")])
def test_nmf_equals_scikit_learn_from_the_same_start(monkeypatch, solver, theirs):
    monkeypatch.setitem(nmf_solver.SWEEPS, "hals", 1)
    X = expression()
    W, H = start(X).values()
    model = quick(NMF, solver=solver).fit(X, W=W, H=H)
    # scikit-learn updates its left factor first, and the paper the genes' factor.
    U, V, _ = decomposition.non_negative_factorization(
        X.T, H.T.copy(), W.T.copy(), 3, init="custom", solver=theirs, max_iter=25, tol=0
    )
    assert_allclose(model.embedding_ @ model.components_, (U @ V).T, atol=1e-9)


@pytest.mark.parametrize("solver", ["mu", "hals"])
@pytest.mark.parametrize("method", FAMILY)
@given(seed=st.integers(0, 999), alpha=st.sampled_from([1e-3, 1, 1e2, 1e5]), k=st.integers(1, 5))
def test_the_objective_never_rises(method, solver, seed, alpha, k):
    model = quick(method, n_components=k, alpha=alpha, solver=solver, n_init=1)
    trace = model.fit(expression(12, 40, seed)).objective_
    assert (np.diff(trace) <= 1e-8 * trace[1:]).all()


@pytest.mark.parametrize("method", [NMF, RHNMF])
def test_hals_gets_further_in_as_many_iterations(method):
    mu, hals = (quick(method, solver=s, alpha=0.1).fit(expression()).objective_[-1] for s in ("mu", "hals"))
    assert hals < mu


@pytest.mark.parametrize("method", GRAPH_OF)
def test_alpha_zero_is_the_plain_method(method):
    X = expression()
    model, plain = quick(method, alpha=0).fit(X), quick(L21NMF if method in ROBUST else NMF).fit(X)
    assert_same_fit(model, plain)
    assert_allclose(model.transform(X), plain.transform(X))


def test_only_the_l21_loss_resists_outlying_samples():
    rng = np.random.default_rng(0)
    programmes = rng.gamma(0.5, size=(2, 60))
    X = rng.random((60, 2)) @ programmes + 0.01 * rng.random((60, 60))
    X[:2] = 10 * rng.gamma(0.2, size=(2, 60))
    squared, robust = (
        linalg.subspace_angles(method(2, n_init=5).fit(X).components_.T, programmes.T).max()
        for method in (NMF, L21NMF)
    )
    assert robust < 0.1 and squared > 0.8


@pytest.mark.parametrize("solver", ["mu", "hals"])
def test_a_restart_does_not_depend_on_its_batch(monkeypatch, solver):
    X, model = expression(), RHNMF(alpha=0.01, n_init=13, tol=1e-3, solver=solver)
    together = clone(model).fit(X)
    assert 1 < together.n_iter_ < 300
    assert_allclose(clone(model).set_params(n_init=2).fit(X).embeddings_, together.embeddings_[:2], atol=1e-8)
    monkeypatch.setattr(nmf_solver, "BATCH_COLUMNS", 1)
    assert_same_fit(model.fit(X), together)


def test_the_best_restart_is_kept_and_stops_at_tol():
    X = expression()
    model = NMF(5, n_init=6, tol=1e-3).fit(X)
    fewer = [NMF(5, n_init=n, tol=1e-3).fit(X).objective_[-1] for n in range(1, 7)]
    assert_allclose(fewer, np.minimum.accumulate(fewer))
    assert fewer[-1] < fewer[0]
    assert_allclose(model.objective_[-1], ((X - model.embedding_ @ model.components_) ** 2).sum())
    falls = -np.diff(model.objective_) / model.objective_[:-1]
    assert falls[-1] <= 1e-3 < falls[:-1].min()


def test_threads_change_only_rounding():
    X = expression(n_genes=1500)
    fits = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            fits.append(quick(RHNMF).fit(X))
    assert_same_fit(*fits)


@pytest.mark.parametrize("method", FAMILY)
def test_sparse_equals_dense_and_float32_is_close(method):
    X = expression()
    expected = quick(method).fit(X)
    for storage, rtol in ((sparse.csc_matrix, 1e-8), (np.asfortranarray, 1e-8), (np.float32, 1e-4)):
        model = quick(method).fit(storage(X))
        assert_same_fit(model, expected, rtol)
        assert_allclose(model.transform(storage(X)), expected.transform(X), atol=100 * rtol)
        assert model.components_.dtype == model.embedding_.dtype == storage(X).dtype


def test_repeated_sparse_entries_add_up():
    X = sparse.csr_array(expression())
    halves = sparse.csr_array((X.data.repeat(2) / 2, X.indices.repeat(2), 2 * X.indptr), shape=X.shape)
    assert_same_fit(quick(RHNMF).fit(halves), quick(RHNMF).fit(X))
    assert halves.nnz == 2 * X.nnz


@pytest.mark.parametrize("method", FAMILY)
def test_fit_grid_equals_separate_fits(method):
    X = pd.DataFrame(expression()).add_prefix("gene")
    model = quick(method, tol=1e-3)
    points = [{"alpha": 0.1}, {"n_components": 2}, {"alpha": 30}, {"n_neighbors": 3}, {}, {"random_state": 5}]
    points += [{"relative": True}, {"relative": True, "alpha": 0}, {"weight": "heat"}, {"lasso_penalty": 0.5}]
    points = [point for point in points if point.keys() <= model.get_params().keys()]
    for point, fitted in zip(points, model.fit_grid(X, None, points), strict=True):
        expected = clone(model).set_params(**point).fit(X)
        assert fitted.get_params() == expected.get_params()
        assert_same_fit(fitted, expected)
        assert_allclose(fitted.transform(X[:4]), expected.transform(X[:4]), atol=1e-7)


@pytest.mark.parametrize("factor", [1e-9, 3e7])
@pytest.mark.parametrize(
    "model", [*(quick(m, relative=True) for m in GRAPH_OF), quick(GNMF, relative=True, weight="dot")], ids=str
)
def test_relative_alpha_ignores_the_units_of_the_data(model, factor):
    X = expression()
    plain, scaled = clone(model).fit(X), clone(model).fit(factor * X)
    assert_allclose(scaled.scores_ / factor, plain.scores_, atol=1e-7)
    assert_allclose(scaled.embeddings_ / factor, plain.embeddings_, atol=1e-6)
    assert_allclose(scaled.transform(factor * X) / factor, plain.transform(X), atol=1e-6)


@pytest.mark.parametrize("method", GRAPH_OF)
def test_the_relative_grid_spans_the_effect_of_the_graph(method):
    grid = quick(method, relative=True, max_iter=100).fit_grid(
        expression(), None, [{"alpha": alpha} for alpha in (0, 1e-3, 1e3)]
    )
    free, weak, strong = (np.mean(fit.embedding_.std(axis=0) / fit.embedding_.mean(axis=0)) for fit in grid)
    assert weak > 0.9 * free and strong < 0.1 * free


@pytest.mark.parametrize("method", [NMF, L21NMF])
def test_without_a_graph_transform_is_nonnegative_least_squares(method):
    model, new = quick(method, n_components=8).fit(expression()), expression(seed=1)
    expected = np.array([optimize.nnls(model.components_.T, x)[0] for x in new])
    assert (expected == 0).any()
    assert_allclose(model.transform(new), expected, atol=1e-7)


@pytest.mark.parametrize("alpha", [0.3, 30])
@pytest.mark.parametrize("method", [GNMF, RGNMF, HNMF, RHNMF])
def test_transform_minimises_the_objective_over_the_new_sample(method, alpha):
    X, new = np.split(expression(28), [25])
    new[0] /= 100
    W, H = start(X).values()
    model = quick(method, alpha=alpha).fit(X, W=W, H=H)
    U, V, _ = literal.factorise(X.T, H.T, W.T, 25, method in ROBUST, alpha, GRAPH_OF[method](X.T, 5))

    def objective(v, x):
        distances = ((X - x) ** 2).sum(axis=1)
        near = np.argsort(distances)[:5]
        weight = (1 + np.exp(-distances[near] / distances[near].mean()).sum()) / 6
        penalty = alpha * (weight if method in (HNMF, RHNMF) else 1) * ((V[:, near].T - v) ** 2).sum()
        residual = np.linalg.norm(x - U @ v)
        return residual + penalty / 2 if method in ROBUST else residual**2 + penalty

    for x, v in zip(new, model.transform(new) / np.linalg.norm(U, axis=0), strict=True):
        best = optimize.minimize(objective, np.ones(3), (x,), bounds=[(0, None)] * 3, tol=1e-14)
        assert_allclose(v, best.x, atol=1e-5)


@pytest.mark.parametrize("method", GRAPH_OF)
def test_at_large_alpha_a_new_sample_gets_its_neighbours_mean(method):
    X, new = np.split(expression(28), [25])
    model = quick(method, alpha=1e10, max_iter=2).fit(X)
    near = np.argsort(((new[:, None] - X) ** 2).sum(axis=2))[:, :5]
    assert_allclose(model.transform(new), model.embedding_[near].mean(axis=1), rtol=1e-5)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_nearly_exact_fit_keeps_an_accurate_objective(dtype):
    W, H = start(expression()).values()
    noise = np.finfo(dtype).eps ** 0.6 * np.random.default_rng(0).random((len(W), H.shape[1]))
    X = (W @ H + noise).astype(dtype)
    model = quick(NMF).fit(X, W=W, H=H)
    residual = X - model.embedding_.astype(float) @ model.components_
    assert_allclose(model.objective_[-1], (residual**2).sum(), rtol=1e-2)


def test_decaying_entries_never_become_subnormal():
    X = linalg.block_diag(*[expression(8, 30, seed) for seed in range(3)]).astype(np.float32)
    loadings = quick(NMF, max_iter=300).fit(X).components_
    assert np.finfo(np.float32).tiny < loadings[loadings > 0].min() < 1e-12


@pytest.mark.parametrize("solver", ["mu", "hals"])
@pytest.mark.parametrize("method", FAMILY)
def test_degenerate_data_stays_finite_and_constant_genes_score_zero(method, solver):
    X = expression()
    X[3], X[5] = 0, X[4]
    constant = X.copy()
    constant[:, -1] = 50
    for data in (X, constant, sparse.csr_array(constant), np.ones((8, 3)), np.zeros((8, 3))):
        model = quick(method, solver=solver, relative=True, n_components=4).fit(data)
        for values in (model.embeddings_, model.components_, model.objective_, model.transform(data)):
            assert np.isfinite(values).all() and values.min() >= 0
        assert_array_equal(model.scores_[np.ptp(sparse.csr_array(data).toarray(), axis=0) == 0], 0)


@pytest.mark.parametrize(
    "params", [{"alpha": -1}, {"alpha": "1e-5"}, {"tol": np.nan}, {"n_init": 0}, {"solver": "cd"}], ids=str
)
def test_bad_parameters_are_named(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        RHNMF(**params).fit(expression())


def test_bad_data_and_starts_are_refused():
    X = expression()
    W, H = start(X).values()
    with pytest.raises(ValueError, match="Negative values"):
        NMF().fit(X - 1)
    for factor in (1e-25, 1e25):
        with pytest.raises(ValueError, match="cannot be fitted in float32"):
            NMF().fit(np.float32(factor * X))
    with pytest.raises(ValueError, match="overflowed"), np.errstate(all="ignore"):
        RHNMF(alpha=1e308).fit(X)
    with pytest.raises(ValueError, match=r"both W, of shape \(25, 3\)"):
        NMF().fit(X, W=W)
    with pytest.raises(ValueError, match="Negative values in data passed to H"):
        NMF().fit(X, W=W, H=-H)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@given(components=st.integers(1, 20), genes=st.integers(1, 40), samples=st.integers(1, 150))
def test_the_compiled_products_are_numpys(dtype, components, genes, samples):
    rng = np.random.default_rng(0)
    X = padded(rng.integers(3, size=(genes, samples)).astype(dtype), nmf_kernels.GENES_AT_ONCE)
    U, V = (
        padded(rng.integers(9, size=(components, size)).astype(dtype), nmf_kernels.COMPONENTS_AT_ONCE)
        for size in (genes, samples)
    )
    out = np.zeros_like(U)
    nmf_kernels.sum_over_samples(out, V, X)
    assert_array_equal(out, np.pad(V @ X.T, [(0, 0), (0, U.shape[1] - len(X))]))
    out = np.ones_like(V)
    nmf_kernels.sum_over_genes(out, U, X)
    assert_array_equal(out, 1 + U[:, : len(X)] @ X)
    right = padded(V.T)
    out = padded_zeros((len(X), len(V)), X.dtype) + 1
    nmf_kernels.add_sparse_product(out, *csr_in_fours(X), right)
    assert_array_equal(out, 1 + X @ right)


def test_the_papers_gene_score_is_the_sum_of_the_loadings():
    model = NMF(2, n_init=1, gene_score="row_sum").fit(np.random.default_rng(0).gamma(2, size=(9, 7)))
    assert_allclose(model.scores_, model.components_.sum(axis=0))
