"""Selectors that rank genes by how well they follow the samples' neighbour graph."""

import warnings
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import lars_path
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import validate_data

from genesieve.methods.graphs import dense, neighbour_graph
from genesieve.methods.selector import GeneSelector, top_genes, varying_genes


class _GraphFilter(GeneSelector):
    n_genes: int

    def _read(self, X: Any) -> np.ndarray:
        check_scalar(self.n_genes, "n_genes", Integral, min_val=1)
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

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._read(X)
        graph, varying = neighbour_graph(X, self.n_neighbors, self.weight), varying_genes(X)
        degrees = graph.sum(axis=1)
        centred = X - degrees @ X / degrees.sum()
        spreads = np.where(varying, degrees @ centred**2, np.inf)
        self.scores_ = np.einsum("ij,ij->j", centred, graph @ centred) / spreads
        self.support_ = top_genes(self.scores_, self.n_genes, varying)
        return self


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

    def fit(self, X: Any, y: Any = None) -> Self:
        X = self._read(X)
        graph = neighbour_graph(X, self.n_neighbors, self.weight).toarray()
        k = check_scalar(self.n_components, "n_components", Integral, min_val=1, max_val=len(X) - 1)
        degrees = graph.sum(axis=1)
        # The last term lifts the constant vector above the spectrum, which ends at 2.
        lifted = np.diag(degrees) - graph + 3 * np.outer(degrees, degrees) / degrees.sum()
        self.embedding_ = eigh(lifted, np.diag(degrees), subset_by_index=(0, k - 1))[1]
        centred = (X - X.mean(axis=0)) * varying_genes(X)
        self.coef_ = np.array(
            [self._regress(centred, target - target.mean()) for target in self.embedding_.T]
        )
        self.scores_ = np.abs(self.coef_).max(axis=0)
        self.support_ = top_genes(self.scores_, self.n_genes, self.scores_ > 0)
        return self

    def _regress(self, X: np.ndarray, target: np.ndarray) -> np.ndarray:
        # LARS has absolute tolerances, so the data's unit must not reach it.
        unit = np.abs(X).max() or 1
        scale = np.abs(target @ X).max() / unit / len(X) or 1
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the path's end
            path = lars_path(
                X / unit, target / scale, method="lasso", max_iter=2 * min(self.n_genes, len(X))
            )[2]
        return scale / unit * path[:, np.count_nonzero(path, axis=0) <= self.n_genes][:, -1]
