"""Dense and sparse samples × genes matrices, handled alike."""

import numpy as np
from scipy import sparse

type Matrix = np.ndarray | sparse.csr_array
ROUNDING = 1e-12
FIRST_SAMPLES = 8
"""Most genes vary within so few, which saves a pass over the rest."""


def dense(matrix: Matrix) -> np.ndarray:
    return matrix.toarray() if isinstance(matrix, sparse.sparray | sparse.spmatrix) else np.asarray(matrix)


def stored(X: Matrix) -> np.ndarray:
    """The values that a matrix holds in memory, as a view: a sparse one's zeros are left out."""
    return X if isinstance(X, np.ndarray) else X.data


def per_gene(values: np.ndarray, X: Matrix) -> np.ndarray:
    """One value per gene, lined up with `stored(X)`."""
    return values if isinstance(X, np.ndarray) else values[X.indices]


def per_sample(values: np.ndarray, X: Matrix) -> np.ndarray:
    """One value per sample, lined up with `stored(X)`."""
    return values[:, None] if isinstance(X, np.ndarray) else np.repeat(values, np.diff(X.indptr))


def extremes(X: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's lowest and highest value, missing ones aside."""
    if isinstance(X, np.ndarray):
        return np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    has_zero = np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]
    low, high = np.where(has_zero, 0.0, np.nan), np.where(has_zero, 0.0, np.nan)
    np.fmin.at(low, X.indices, X.data)
    np.fmax.at(high, X.indices, X.data)
    return low, high


def stored_rows(X: Matrix) -> np.ndarray | list[np.ndarray]:
    """Each sample's values, without the zeros that a sparse matrix leaves out."""
    return X if isinstance(X, np.ndarray) else np.split(X.data, X.indptr[1:-1])


def varying_genes(X: Matrix) -> np.ndarray:
    """Which genes take more than one value, missing ones and rounding aside."""
    if not isinstance(X, np.ndarray):
        return _varying(X)
    varying = _varying(X[:FIRST_SAMPLES])
    varying[~varying] = _varying(X.compress(~varying, axis=1))
    return varying


def _varying(X: Matrix) -> np.ndarray:
    low, high = extremes(X)
    return high - low > ROUNDING * np.abs(high)


def variances(X: Matrix) -> np.ndarray:
    if isinstance(X, np.ndarray):
        means, scatter = X.mean(axis=0), np.zeros(X.shape[1])
        for sample in X:  # NumPy's `var` would make a second matrix
            scatter += np.square(sample - means)
        return scatter / len(X)
    return X.multiply(X).mean(axis=0) - X.mean(axis=0) ** 2


def narrowed(columns: Matrix) -> Matrix:
    """The same distances between samples, in no more columns than samples where that saves time."""
    if sparse.issparse(columns) or columns.shape[1] <= 4 * columns.shape[0]:
        return columns
    centred = columns - columns.mean(axis=0)
    spreads, directions = np.linalg.eigh(centred @ centred.T)
    return directions * np.sqrt(np.maximum(spreads, 0))
