"""A baseline that shows how far the neighbour graph goes with no factorisation."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import aslinearoperator, eigsh
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from genesieve.methods.graphs import canonical, nearest, neighbour_graph

DENSE_UP_TO = 1000
"""The most samples for which a full eigensolver, cubic in their number, is used."""


class GraphOnly(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Embeds the samples by the lowest eigenvectors of the neighbour graph's Laplacian."""

    def __init__(self, n_components: int = 3, n_neighbors: int = 5) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any = None) -> Self:
        self._samples = X = self._validated(X, reset=True)
        graph = neighbour_graph(X, self.n_neighbors)
        k = check_scalar(self.n_components, "n_components", Integral, min_val=1, max_val=X.shape[0])
        # Eigenvalue 0 repeats once for each connected part. Its basis is fixed here, largest part first,
        # where an eigensolver would return any.
        parts = csgraph.connected_components(graph, directed=False)[1]
        sizes = np.bincount(parts)
        largest = np.argsort(-sizes, kind="stable")[:k]
        vectors = (parts[:, None] == largest) / np.sqrt(sizes[largest])
        if len(sizes) < k:
            vectors = np.hstack([vectors, _next_eigenvectors(graph, vectors, k - len(sizes))])
        self.embedding_ = vectors.astype(X.dtype)
        self.embeddings_ = self.embedding_[None]
        self._n_features_out = k
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The mean embedding of each sample's nearest training samples."""
        check_is_fitted(self)
        X = self._validated(X, reset=False)
        return self.embedding_[nearest(self._samples, self.n_neighbors, X)[0]].mean(axis=1).astype(X.dtype)

    def _validated(self, X: Any, reset: bool) -> Any:
        return canonical(
            validate_data(self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32])
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _next_eigenvectors(graph: sparse.csr_array, null: np.ndarray, count: int) -> np.ndarray:
    """The Laplacian's lowest eigenvectors beyond its null space, each with its largest entry positive."""
    laplacian = csgraph.laplacian(graph).tocsr()
    n_samples, known = null.shape
    if n_samples <= DENSE_UP_TO:
        vectors = linalg.eigh(laplacian.toarray(), subset_by_index=(known, known + count - 1))[1]
    else:
        # Lanczos can miss copies of a repeated eigenvalue, so move the null space to the top.
        lift = aslinearoperator(2 * laplacian.max() * null) @ aslinearoperator(null.T)
        start = np.random.default_rng(0).normal(size=n_samples)
        vectors = eigsh(aslinearoperator(laplacian) + lift, count, which="SA", v0=start, tol=1e-10)[1]
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(count)])
