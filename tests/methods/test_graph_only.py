import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from genesieve.methods import graph_only
from genesieve.methods.graph_only import GraphOnly
from tests.literal import rhnmf as literal


def islands(*sizes):
    X = np.random.default_rng(0).normal(size=(sum(sizes), 4))
    return X + 100 * np.repeat(np.arange(len(sizes)), sizes)[:, None]


@pytest.mark.parametrize("dense_up_to", [1000, 0], ids=["dense", "lanczos"])
@pytest.mark.parametrize("sizes", [(40,), (15, 25)])
def test_embedding_is_the_lowest_eigenvectors(monkeypatch, dense_up_to, sizes):
    monkeypatch.setattr(graph_only, "DENSE_UP_TO", dense_up_to)
    X = islands(*sizes)
    E, D = literal.neighbour_graph(X.T, 5)
    model = GraphOnly(4).fit(X)
    Y = model.embedding_
    assert_allclose((D - E) @ Y, Y * np.linalg.eigvalsh(D - E)[:4], atol=1e-8)
    assert_allclose(Y.T @ Y, np.eye(4), atol=1e-8)
    assert_allclose(model.embeddings_, [Y])
    assert not hasattr(model, "scores_") and not hasattr(model, "components_")


def test_the_largest_parts_of_a_disconnected_graph_get_a_column_each():
    Y = GraphOnly(2).fit(islands(8, 16, 9)).embedding_
    assert_allclose(Y, np.repeat([[0, 0], [1 / 4, 0], [0, 1 / 3]], [8, 16, 9], axis=0))


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_matrix])
def test_a_new_sample_gets_its_neighbours_mean(storage):
    X, new = np.split(islands(40), [35])
    model = GraphOnly(3, n_neighbors=4).fit(storage(X))
    near = np.argsort(((new[:, None] - X) ** 2).sum(axis=2))[:, :4]
    assert_allclose(model.transform(new), model.embedding_[near].mean(axis=1))


def test_more_components_than_samples_are_refused():
    with pytest.raises(ValueError, match="n_components == 9, must be <= 8"):
        GraphOnly(9).fit(islands(8))
