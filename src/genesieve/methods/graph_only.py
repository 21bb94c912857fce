"""A baseline that shows how far the neighbour graph goes with no factorisation."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import linalg
from scipy.sparse import csgraph
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from genesieve.methods.graphs import canonical, nearest, neighbour_graph


class GraphOnly(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Embeds the samples by the lowest eigenvectors of the neighbour graph's Laplacian. It scores no genes."""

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
            rest = linalg.eigh(csgraph.laplacian(graph).toarray(), subset_by_index=(len(sizes), k - 1))[1]
            rest *= np.sign(rest[np.abs(rest).argmax(axis=0), np.arange(rest.shape[1])])
            vectors = np.hstack([vectors, rest])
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
