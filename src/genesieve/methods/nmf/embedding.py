"""Embedding new samples in a fitted factorisation."""

import numpy as np
from scipy import sparse

from genesieve.methods.graphs import Matrix, squared_lengths

MAX_REWEIGHTINGS = 200


def embed(
    X: Matrix, U: np.ndarray, V: np.ndarray, affinity: sparse.csr_array | None, smoothing: float | None
) -> np.ndarray:
    """For each row x, the v ≥ 0 that minimises the fit's objective with U and the training V fixed.

    U is k × genes and V is samples × k. `affinity` joins the rows of X to those of V and includes α.
    `smoothing` is that of the L2,1 loss, or None for the squared loss.
    """
    U = U.astype(np.float64)
    gram, projections = U @ U.T, X @ U.T
    free = np.ones(projections.shape, dtype=bool)
    if affinity is None:
        return _nonnegative_solve(gram, np.zeros(len(free)), projections, free)
    degrees, pull = affinity.sum(axis=1), affinity @ V
    if smoothing is None:
        return _nonnegative_solve(gram, degrees, projections + pull, free)
    # Under the L2,1 loss the graph weighs more by the residual's length, which depends on v in turn.
    lengths = squared_lengths(X)
    distances = np.sqrt(lengths + smoothing)
    embedding = np.empty(projections.shape)
    rows = np.arange(len(embedding))
    for _ in range(MAX_REWEIGHTINGS):
        before, targets = distances[rows], projections[rows]
        v = _nonnegative_solve(
            gram, before * degrees[rows], targets + before[:, None] * pull[rows], free[rows]
        )
        embedding[rows], free[rows] = v, v > 0
        residuals = lengths[rows] + ((v @ gram - 2 * targets) * v).sum(axis=1)
        distances[rows] = np.sqrt(np.maximum(residuals, 0) + smoothing)
        rows = rows[np.abs(before - distances[rows]) > 1e-9 * before]
        if not len(rows):
            break
    return embedding


def _nonnegative_solve(
    gram: np.ndarray, ridges: np.ndarray, targets: np.ndarray, free: np.ndarray
) -> np.ndarray:
    """Minimise ½vᵀ(gram + ridge·I)v − targetᵀv over v ≥ 0 for each row, by block principal pivoting.

    `free` is a first guess at the positive entries.
    """
    k = len(gram)
    identity = np.eye(k)
    # A trace of ridge makes the solution unique where components coincide or vanish.
    gram = gram + np.diag(np.where(gram.diagonal() > 0, 1e-12 * gram.diagonal(), 1))
    solution = np.zeros(targets.shape)
    rows = np.arange(len(targets))
    for step in range(10 + 20 * k):
        systems, wanted = gram + ridges[rows, None, None] * identity, targets[rows]
        reduced = np.where(free[:, :, None] & free[:, None], systems, identity)
        v = np.linalg.solve(reduced, (wanted * free)[..., None])
        solution[rows] = v[..., 0]
        wrong = np.where(free, v[..., 0] < 0, (systems @ v)[..., 0] < wanted * (1 - 1e-12))
        if step >= 10:
            # Exchanging all at once can cycle; exchanging only the first cannot.
            wrong &= wrong.cumsum(axis=1) == 1
        unsolved = wrong.any(axis=1)
        rows, free = rows[unsolved], (free ^ wrong)[unsolved]
        if not len(rows):
            break
    return np.maximum(solution, 0)
