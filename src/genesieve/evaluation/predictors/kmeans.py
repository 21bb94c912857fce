"""k-means with all its starts in one matrix product. A study runs it on many thousands of small matrices."""

import math

import numpy as np
from scipy import sparse

from genesieve.data.matrices import Matrix, dense

MOST_ITERATIONS = 300


def kmeans(X: Matrix, k: int, n_starts: int, seed: int) -> np.ndarray:
    """Each sample's cluster: the best of `n_starts` runs of Lloyd's iteration from k-means++ seeds."""
    if not sparse.issparse(X):
        X = X - X.mean(axis=0)  # distances from the origin would cancel in a nearly constant embedding
    lengths = (X * X).sum(axis=1)
    clusters = _starts(X, lengths, k, n_starts, np.random.default_rng(seed))
    inertia, moving = np.zeros(n_starts), np.arange(n_starts)
    for _ in range(MOST_ITERATIONS):
        members = (clusters[moving, None] == np.arange(k)[:, None]).reshape(-1, X.shape[0])
        sizes = members.sum(axis=1)
        distances = squared_distances(X, lengths, (members / np.maximum(sizes, 1)[:, None]) @ X)
        distances[sizes == 0] = np.inf
        distances = distances.reshape(len(moving), k, -1)
        nearest, inertia[moving] = distances.argmin(axis=1), distances.min(axis=1).sum(axis=1)
        moved = (nearest != clusters[moving]).any(axis=1)
        clusters[moving], moving = nearest, moving[moved]
        if not len(moving):
            break
    return clusters[inertia.argmin()]


def _starts(X: Matrix, lengths: np.ndarray, k: int, n_starts: int, random: np.random.Generator) -> np.ndarray:
    """Starts × samples: the nearest of k seeds. Each seed is the best of a few draws, as in scikit-learn."""
    n_samples, n_draws = X.shape[0], 2 + int(math.log(k))
    nearest = squared_distances(X, lengths, dense(X[random.integers(n_samples, size=n_starts)]))
    to_seeds = [nearest]
    for _ in range(k - 1):
        totals = nearest.cumsum(axis=1)
        marks = random.random((n_starts, n_draws, 1)) * totals[:, None, -1:]
        drawn = (totals[:, None] < marks).sum(axis=2)
        to_drawn = squared_distances(X, lengths, dense(X[drawn.ravel()])).reshape(n_starts, n_draws, -1)
        best = np.minimum(to_drawn, nearest[:, None]).sum(axis=2).argmin(axis=1)
        to_seeds.append(to_drawn[np.arange(n_starts), best])
        nearest = np.minimum(nearest, to_seeds[-1])
    return np.argmin(to_seeds, axis=0)


def squared_distances(X: Matrix, lengths: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Centres × samples. `lengths` are the samples' own, squared."""
    return np.maximum(lengths + (centres * centres).sum(axis=1)[:, None] - 2 * (X @ centres.T).T, 0)
