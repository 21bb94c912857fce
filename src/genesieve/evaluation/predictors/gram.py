"""Clustering on the samples' inner products. A resample is a slice of them, and the genes cost nothing."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from genesieve.data.matrices import Matrix, dense
from genesieve.methods.compiling import compiler

N_STARTS = 5
MOST_SWEEPS = 100
compiled = compiler()


def gram_of(X: Matrix) -> np.ndarray:
    """Samples × samples inner products, about the mean sample."""
    if not sparse.issparse(X):
        X = X - X.mean(axis=0)  # products about the origin would cancel in a nearly constant embedding
    return centred(dense(X @ X.T))


def centred(gram: np.ndarray) -> np.ndarray:
    means = gram.mean(axis=0, dtype=float)
    return gram - means - means[:, None] + means.mean()


def distances_of(gram: np.ndarray) -> np.ndarray:
    lengths = gram.diagonal()
    return np.sqrt(np.maximum(lengths + lengths[:, None] - 2 * gram, 0))


def gram_ward(gram: np.ndarray, ks: Sequence[int]) -> list[np.ndarray]:
    """Each sample's cluster at each k, from one tree."""
    tree = linkage(squareform(distances_of(gram), checks=False), "ward")
    tree[:, 2] = np.arange(len(tree))  # merges of equal height could not be cut apart
    return [fcluster(tree, k, "maxclust") - 1 for k in ks]


def gram_kmeans(gram: np.ndarray, k: int, seed: int, n_starts: int = N_STARTS) -> tuple[np.ndarray, float]:
    """Each sample's cluster and the within-cluster sum of squares, from the best of `n_starts`."""
    draws = np.random.default_rng([seed, k]).random((n_starts, k))
    return _best_start(np.ascontiguousarray(gram, dtype=float), draws)


@compiled
def _best_start(gram: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, float]:
    best, least = np.zeros(len(gram), dtype=np.int64), np.inf
    for start in draws:
        clusters = _seeded(gram, start)
        within = _hartigan(gram, clusters, len(start))
        if within < least:
            best, least = clusters, within
    return best, least


@compiled
def _seeded(gram: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Each sample's nearest k-means++ seed. `draws` has a uniform number for each seed."""
    n = len(gram)
    clusters, nearest = np.zeros(n, dtype=np.int64), np.full(n, np.inf)
    seed = int(draws[0] * n)
    for cluster in range(len(draws)):
        if cluster:
            mark, seed = draws[cluster] * nearest.sum(), 0
            while seed < n - 1 and mark >= nearest[seed]:
                mark -= nearest[seed]
                seed += 1
        for i in range(n):
            distance = max(gram[i, i] + gram[seed, seed] - 2 * gram[seed, i], 0.0)
            if distance < nearest[i]:
                clusters[i], nearest[i] = cluster, distance
    return clusters


@compiled
def _hartigan(gram: np.ndarray, clusters: np.ndarray, k: int) -> float:
    """Moves single samples, in place, while that lowers the sum of squares, which it returns.

    Lloyd's iteration stalls where genes outnumber samples, as each sample pulls its own centre to itself.
    """
    n = len(gram)
    # Inner products of each cluster's sum with each sample, and with itself.
    products, squares, sizes = np.zeros((k, n)), np.zeros(k), np.zeros(k)
    total = 0.0
    for i in range(n):
        current = clusters[i]
        sizes[current] += 1
        total += gram[i, i]
        for j in range(n):
            products[current, j] += gram[i, j]
    for i in range(n):
        squares[clusters[i]] += products[clusters[i], i]

    for _ in range(MOST_SWEEPS):
        moved = False
        for i in range(n):
            current, length = clusters[i], gram[i, i]
            size = sizes[current]
            if size == 1:
                continue
            saving = (size * length - 2 * products[current, i] + squares[current] / size) / (size - 1)
            target, least = current, saving - 1e-12 * total
            for other in range(k):
                size = sizes[other]
                cost = (size * length - 2 * products[other, i] + squares[other] / max(size, 1)) / (size + 1)
                if other != current and cost < least:
                    target, least = other, cost
            if target == current:
                continue
            squares[current] += length - 2 * products[current, i]
            squares[target] += length + 2 * products[target, i]
            sizes[current] -= 1
            sizes[target] += 1
            for j in range(n):
                products[current, j] -= gram[i, j]
                products[target, j] += gram[i, j]
            clusters[i], moved = target, True
        if not moved:
            break
    for cluster in range(k):
        total -= squares[cluster] / max(sizes[cluster], 1)
    return total
