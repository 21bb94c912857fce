"""The graphs that regularise NMF: each has an affinity E, and a rule that joins new samples to it."""

import hashlib

import numpy as np
from scipy import linalg, optimize, sparse

from genesieve.methods.graphs import (
    Matrix,
    check_neighbours,
    heat,
    inner_products,
    links,
    nearest,
    neighbour_graph,
    neighbour_weights,
    squared_lengths,
)


class SampleGraph:
    """A graph over the training samples X, whose Laplacian is diag(row sums of `affinity`) − `affinity`."""

    affinity: sparse.csr_array

    def __init__(self, X: Matrix, n_neighbors: int) -> None:
        check_neighbours(n_neighbors, X.shape[0])
        self.X, self.n_neighbors = X, n_neighbors
        self._recent: dict[bytes, sparse.csr_array] = {}

    def join(self, samples: Matrix) -> sparse.csr_array:
        """The affinity of new samples (rows) to their nearest training samples (columns)."""
        # A grid's estimators share a graph, and each is asked for the same training and test samples.
        key = _digest(samples)
        joined = self._recent.get(key)
        if joined is None:
            indices, distances = nearest(self.X, self.n_neighbors, samples)
            joined = links(indices, self._weights(samples, indices, distances), self.X.shape[0])
            self._recent = dict([*self._recent.items(), (key, joined)][-2:])
        return joined

    def _weights(self, samples: Matrix, indices: np.ndarray, distances: np.ndarray) -> np.ndarray | float:
        raise NotImplementedError


def _digest(X: Matrix) -> bytes:
    digest = hashlib.sha256(repr((X.shape, X.dtype)).encode())
    for part in [X] if isinstance(X, np.ndarray) else [X.data, X.indices, X.indptr]:
        digest.update(np.ascontiguousarray(part).data)
    return digest.digest()


class NeighbourGraph(SampleGraph):
    def __init__(self, X: Matrix, n_neighbors: int, weight: str, sigma: float | None) -> None:
        super().__init__(X, n_neighbors)
        if weight == "heat" and sigma is None:
            sigma = float(nearest(X, n_neighbors)[1].mean()) or None
        self.weight, self.sigma = weight, sigma
        self.affinity = neighbour_graph(X, n_neighbors, weight, sigma)

    def _weights(self, samples: Matrix, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
        return neighbour_weights(samples, self.X, indices, distances, self.weight, self.sigma or 0)


class Hypergraph(SampleGraph):
    """One edge for each sample, which holds it and its nearest neighbours."""

    def __init__(self, X: Matrix, n_neighbors: int) -> None:
        super().__init__(X, n_neighbors)
        indices, distances = nearest(X, n_neighbors)
        self.affinity = _hyperedges(links(indices, 1.0, len(indices)), self._edge_weights(distances))

    @staticmethod
    def _edge_weights(distances: np.ndarray) -> np.ndarray:
        return 1 + heat(distances, distances.mean(axis=1, keepdims=True)).sum(axis=1)

    def _weights(self, samples: Matrix, indices: np.ndarray, distances: np.ndarray) -> np.ndarray:
        return self._edge_weights(distances)[:, None] / (self.n_neighbors + 1)


class SparseHypergraph(SampleGraph):
    """One edge for each sample, which holds it and the samples that weigh most in its lasso code."""

    def __init__(self, X: Matrix, n_neighbors: int, lasso_penalty: float) -> None:
        super().__init__(X, n_neighbors)
        lengths = np.sqrt(squared_lengths(X))
        lengths[lengths == 0] = 1
        gram = np.empty((len(lengths), len(lengths)))
        for rows, products in inner_products(X, X):
            gram[rows] = products / lengths[rows, None] / lengths
        indices = np.empty((len(gram), n_neighbors), dtype=np.intp)
        coefficients = np.empty(indices.shape)
        for sample in range(len(gram)):
            code = lasso_code(gram, sample, lasso_penalty)
            indices[sample] = np.argsort(-code, kind="stable")[:n_neighbors]
            coefficients[sample] = code[indices[sample]]
        weights = coefficients.sum(axis=1)
        self.affinity = _hyperedges(links(indices, (coefficients > 0) * 1.0, len(gram)), weights)
        self.mean_weight = float(weights.mean())

    def _weights(self, samples: Matrix, indices: np.ndarray, distances: np.ndarray) -> float:
        return self.mean_weight / (self.n_neighbors + 1)


def _hyperedges(others: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """E = H W Dₑ⁻¹ Hᵀ, where edge i holds sample i and the samples marked in row i of `others`."""
    members = others + sparse.eye_array(len(weights))
    return sparse.csr_array(members.T @ sparse.diags_array(weights / members.sum(axis=1)) @ members)


def lasso_code(gram: np.ndarray, sample: int, penalty: float) -> np.ndarray:
    """The c ≥ 0 that minimises ½‖x − Σcⱼxⱼ‖² + penalty·‖c‖₁ over the other samples, from their Gram matrix.

    Solved exactly on a growing working set: expression profiles are too alike for coordinate descent.
    """
    target = gram[sample] - penalty
    code = np.zeros(len(gram))
    support = np.empty(0, dtype=np.intp)
    for _ in range(len(gram)):
        gain = target - code[support] @ gram[support]
        gain[support] = gain[sample] = 0
        wanted = np.flatnonzero(gain > 1e-8)
        if not len(wanted):
            break
        working = np.union1d(support, wanted[np.argsort(-gain[wanted], kind="stable")[:32]])
        # The ridge lets identical samples through the factorisation.
        root = linalg.cholesky(gram[np.ix_(working, working)] + 1e-9 * np.eye(len(working)))
        scaled = linalg.solve_triangular(root, target[working], trans="T")
        code[working] = optimize.nnls(root, scaled, maxiter=30 * len(working))[0]
        support = working[code[working] > 0]
    return code
