"""The lowest eigenvectors of a sum of matrices whose sizes may lie many orders of magnitude apart."""

import numpy as np
from scipy.linalg import LinAlgError, eigh, lapack

# Relative to the matrix's norm. Across a smaller gap, eigenvectors keep under half their digits.
NARROW_GAP = 1e-8
ROUNDING = 1e-14


def lowest_eigenvectors(first: np.ndarray, second: np.ndarray, k: int) -> np.ndarray:
    """The k lowest eigenvectors of `first + second`, both symmetric, as columns.

    Where one term has a repeated eigenvalue, as the Laplacian of a disconnected graph does, the
    other term picks the vectors, as in exact arithmetic, even if it is too small to survive the sum.
    """
    total = first + second
    narrow = NARROW_GAP * np.linalg.norm(total)
    count = min(k + 1, len(total))
    values, vectors, _, _, failed = lapack.dsyevr(total.T, range="I", iu=count, lower=True)
    if failed or not np.isfinite(narrow):
        raise LinAlgError("The eigenvectors cannot be computed. Rescale the data or the penalties.")
    if (values[1:count] - values[: count - 1] > narrow).all():
        return vectors[:, :k]

    values, vectors = eigh(total, driver="evd")
    for tied in np.split(np.arange(len(total)), np.flatnonzero(np.diff(values) > narrow) + 1):
        if tied[0] >= k:
            break
        if len(tied) > 1:
            basis = vectors[:, tied]
            vectors[:, tied] = basis @ eigh(_variation(first, basis) + _variation(second, basis))[1]
    return vectors[:, :k].copy()


def _variation(term: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """The term within a subspace, less its constant part; zero if only rounding is left."""
    part = basis.T @ term @ basis
    part -= np.trace(part) / len(part) * np.eye(len(part))
    return part * (np.abs(part).max() > ROUNDING * np.linalg.norm(term))
