import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

from genesieve.methods import graphs
from genesieve.methods.graphs import nearest, neighbour_graph
from genesieve.methods.nmf.sample_graphs import Hypergraph, NeighbourGraph, SparseHypergraph, lasso_code
from tests.literal import rhnmf as literal

STORAGES = [np.asarray, sparse.csr_array]


def expression(n_samples=24, n_genes=60, seed=0):
    """Genes range from rarely to always expressed."""
    rng = np.random.default_rng(seed)
    shape = n_samples, n_genes
    return rng.gamma(2, size=shape) * (rng.random(shape) < np.linspace(0, 1, n_genes) ** 2)


def assert_same_graph(affinity, expected, atol=1e-12):
    E, Dv = expected
    assert sparse.issparse(affinity)
    assert_allclose(affinity.toarray(), E, atol=atol)
    assert_allclose(affinity.sum(axis=1), Dv.diagonal(), atol=atol)


@pytest.mark.parametrize("storage", STORAGES)
@pytest.mark.parametrize(("weight", "sigma"), [("binary", None), ("heat", None), ("heat", 50), ("dot", None)])
def test_neighbour_graph_is_the_literal_one(storage, weight, sigma):
    X = expression()
    W = neighbour_graph(storage(X), 5, weight, sigma)
    assert_same_graph(W, literal.neighbour_graph(X.T, 5, weight, sigma))
    assert (W != W.T).nnz == 0
    assert (NeighbourGraph(storage(X), 5, weight, sigma).affinity != W).nnz == 0


@pytest.mark.parametrize("storage", STORAGES)
def test_hypergraphs_are_the_literal_ones(storage):
    X = expression()
    assert_same_graph(Hypergraph(storage(X), 4).affinity, literal.hypergraph(X.T, 4))
    assert_same_graph(SparseHypergraph(storage(X), 4, 0.1).affinity, literal.sparse_hypergraph(X.T, 4), 1e-7)


@pytest.mark.parametrize("query_storage", STORAGES)
@pytest.mark.parametrize("storage", STORAGES)
def test_search_over_many_blocks_agrees_with_scikit_learn(monkeypatch, storage, query_storage):
    monkeypatch.setattr(graphs, "BLOCK_ENTRIES", 1)
    X, new = np.split(expression(570, 300), [300])
    search = NearestNeighbors(n_neighbors=3).fit(X)
    for queries in (None, new):
        indices, squared = nearest(storage(X), 3, None if queries is None else query_storage(queries))
        distances, expected = search.kneighbors(queries)
        assert_array_equal(indices, np.sort(expected))
        assert_allclose(np.sort(squared), distances**2)


@given(
    arrays(np.int64, (9, 3), elements=st.integers(0, 2)), st.integers(1, 8), st.sampled_from([1, 0.1, 7e8])
)
def test_ties_go_to_the_earlier_sample_whatever_the_rounding(counts, q, scale):
    expected = np.sort(literal.neighbours(counts.T, q)[1])
    for storage in STORAGES:
        assert_array_equal(nearest(storage(counts * float(scale)), q)[0], expected)


def test_a_large_offset_changes_no_neighbour():
    X = expression()
    assert_array_equal(nearest(X + 1e8, 5)[0], nearest(X, 5)[0])


def test_identical_samples_have_full_weight():
    X = np.tile(expression(1), (7, 1))
    assert_array_equal(neighbour_graph(X, 2, "heat").toarray(), neighbour_graph(X, 2).toarray())
    edges = [[0, 1, 2]] * 3 + [[0, 1, i] for i in range(3, 7)]
    assert_same_graph(Hypergraph(X, 2).affinity, literal.from_edges(edges, np.full(7, 3)))
    assert_allclose(SparseHypergraph(X, 6, 0.1).mean_weight, 0.9, rtol=1e-6)


def test_distant_groups_stay_disconnected():
    X = np.vstack([expression(8), expression(8, seed=1) + 100])
    for affinity in (neighbour_graph(X, 5), Hypergraph(X, 5).affinity):
        assert_array_equal(connected_components(affinity)[1], np.repeat([0, 1], 8))


def test_samples_that_nothing_explains_have_empty_edges():
    assert SparseHypergraph(np.diag([1.0, 2, 3, 0]), 2, 0.1).affinity.count_nonzero() == 0


@pytest.mark.parametrize("shape", [(90, 400), (90, 6)])
def test_lasso_code_of_very_similar_samples_is_optimal(shape):
    X = 10 + np.random.default_rng(0).normal(size=shape)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    code = lasso_code(X @ X.T, 0, 0.01)
    gain = X[1:] @ (X[0] - code @ X) - 0.01
    assert code[0] == 0 and code.min() >= 0 and gain.max() < 1e-7
    assert_allclose(gain[code[1:] > 0], 0, atol=1e-7)


def test_joining_does_not_confuse_one_set_of_samples_with_another():
    graph, new = Hypergraph(expression(), 3), expression(5, seed=1)
    first = graph.join(new).toarray()
    new[:] = new[::-1]
    assert_allclose(graph.join(new).toarray(), first[::-1])


@pytest.mark.parametrize("build", [neighbour_graph, Hypergraph, lambda X, q: SparseHypergraph(X, q, 0.1)])
def test_too_few_samples_are_refused(build):
    with pytest.raises(ValueError, match=r"n_neighbors=5 .* n_samples=5"):
        build(expression(5), 5)


@pytest.mark.parametrize("arguments", [{"weight": "cosine"}, {"sigma": 0}, {"n_neighbors": 0}])
def test_bad_settings_are_named(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments))):
        neighbour_graph(expression(), **{"n_neighbors": 5} | arguments)
