"""Selectors that rank genes by how well they follow the samples' neighbour graph."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import clone
from sklearn.utils import Tags, check_scalar, gen_batches
from sklearn.utils.validation import validate_data

from genesieve.methods.graphs import dense, neighbour_graph
from genesieve.methods.selector import GeneSelector, top_genes, varying_genes
from genesieve.methods.spectral.lars import lasso_path


class _GraphFilter(GeneSelector):
    """Fits in two stages. A grid runs `_learn` once for all its sizes, and `_select` for each."""

    n_genes: int

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_size()
        self._select(self._learn(self._read(X), self.n_genes))
        return self

    def fit_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield `clone(self).set_params(**point).fit(X, y)` for each point, in order."""
        template, learnt = clone(self), {}
        X = template._read(X)
        estimators = [copy(template).set_params(**point) for point in points]
        largest = max((estimator._check_size() for estimator in estimators), default=0)
        for estimator in estimators:
            if (key := estimator._problem()) not in learnt:
                learnt[key] = estimator._learn(X, largest)
            estimator._select(learnt[key])
            yield estimator

    def _learn(self, X: np.ndarray, largest: int) -> Any:
        raise NotImplementedError

    def _select(self, learnt: Any) -> None:
        raise NotImplementedError

    def _problem(self) -> str:
        return repr(self.get_params() | {"n_genes": None})

    def _check_size(self) -> int:
        return check_scalar(self.n_genes, "n_genes", Integral, min_val=1)

    def _read(self, X: Any) -> np.ndarray:
        return dense(validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass(repr=False, eq=False)
class LaplacianScore(_GraphFilter):
    """Keeps the `n_genes` genes that differ least between neighbours, for their variance.

    `scores_` holds 1 less the Laplacian score, so that higher is better. `n_neighbors` and `weight` are
    those of `neighbour_graph`.
    """

    n_genes: int = 100
    n_neighbors: int = 5
    weight: str = "heat"

    def _learn(self, X: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
        graph, varying = neighbour_graph(X, self.n_neighbors, self.weight), varying_genes(X)
        degrees = graph.sum(axis=1)
        spreads, shared = np.empty((2, X.shape[1]))
        for genes in gen_batches(X.shape[1], 256):  # to stay in the cache
            centred = X[:, genes] - degrees @ X[:, genes] / degrees.sum()
            spreads[genes] = degrees @ centred**2
            shared[genes] = np.einsum("ij,ij->j", centred, graph @ centred)
        return shared / np.where(varying, spreads, np.inf), varying

    def _select(self, learnt: tuple[np.ndarray, np.ndarray]) -> None:
        self.scores_, varying = learnt
        self.support_ = top_genes(self.scores_, self.n_genes, varying)


@dataclass(repr=False, eq=False)
class MCFS(_GraphFilter):
    """Multi-cluster feature selection: a lasso with up to `n_genes` genes for each of the neighbour graph's
    `n_components` lowest eigenvectors, the constant one aside.

    A gene's entry in `scores_` is its largest absolute coefficient in `coef_`. A lasso takes fewer genes
    than there are samples, so small data may give fewer than `n_genes`.
    """

    n_components: int = 3
    n_genes: int = 100
    n_neighbors: int = 5
    weight: str = "binary"

    def _learn(self, X: np.ndarray, largest: int) -> tuple[np.ndarray, list[tuple], int]:
        graph = neighbour_graph(X, self.n_neighbors, self.weight).toarray()
        k = check_scalar(self.n_components, "n_components", Integral, min_val=1, max_val=len(X) - 1)
        degrees = graph.sum(axis=1)
        # The last term lifts the constant vector above the spectrum, which ends at 2.
        lifted = np.diag(degrees) - graph + 3 * np.outer(degrees, degrees) / degrees.sum()
        embedding = eigh(lifted, np.diag(degrees), subset_by_index=(0, k - 1))[1]
        genes = np.array(X.T, order="C")
        genes -= genes.mean(axis=1, keepdims=True)
        genes[~varying_genes(X)] = 0
        steps = 2 * min(largest, len(X))
        return (
            embedding,
            [lasso_path(genes, target - target.mean(), steps) for target in embedding.T],
            len(genes),
        )

    def _select(self, learnt: tuple[np.ndarray, list[tuple], int]) -> None:
        self.embedding_, paths, n_features = learnt
        self.coef_ = np.zeros((len(paths), n_features))
        for coef, (genes, values) in zip(self.coef_, paths, strict=True):
            sizes = np.count_nonzero(values[: 2 * self.n_genes + 1], axis=1)
            knot = np.flatnonzero(sizes <= self.n_genes)[-1]
            used = values[knot] != 0
            coef[genes[knot, used]] = values[knot, used]
        self.scores_ = np.abs(self.coef_).max(axis=0)
        self.support_ = top_genes(self.scores_, self.n_genes, self.scores_ > 0)
