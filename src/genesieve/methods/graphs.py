"""Graphs over samples. X is samples × genes, dense or sparse; graphs are sparse and float64."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np
from scipy import sparse
from sklearn.utils import check_scalar, gen_batches

type Matrix = np.ndarray | sparse.sparray | sparse.spmatrix

WEIGHTS = ("binary", "heat", "dot")
BLOCK_ENTRIES = 2**20
"""The size of a temporary array, which bounds memory whatever the number of samples."""
ROUNDING, ROUNDING_IN_FLOAT32 = 1e-12, 2e-6
"""Squared distances that agree to this share of the squared lengths are tied."""


def check_neighbours(n_neighbors: int, n_samples: int) -> None:
    check_scalar(n_neighbors, "n_neighbors", Integral, min_val=1)
    if n_neighbors >= n_samples:
        raise ValueError(
            f"n_neighbors={n_neighbors} needs at least {n_neighbors + 1} samples, but "
            f"n_samples={n_samples}. Lower n_neighbors or add samples."
        )


def squared_lengths(X: Matrix) -> np.ndarray:
    """Each sample's squared length, summed in float64."""
    if isinstance(X, np.ndarray):
        return np.einsum("ij,ij->i", X, X, dtype=np.float64)
    return sparse.csr_array(X, dtype=np.float64).power(2).sum(axis=1)


def inner_products(
    queries: Matrix, X: Matrix, origin: np.ndarray | None = None
) -> Iterator[tuple[slice, np.ndarray]]:
    """`queries @ X.T` in float64, by blocks of rows.

    Dense samples may be measured from an `origin`. Each block of genes is then multiplied in its type.
    """
    n_samples, n_genes = X.shape
    blocks = gen_batches(queries.shape[0], max(256, BLOCK_ENTRIES // n_samples))
    if isinstance(X, np.ndarray):
        origin = np.zeros(n_genes) if origin is None else origin
        for rows in blocks:
            products = np.zeros((rows.stop - rows.start, n_samples))
            for genes in gen_batches(n_genes, max(256, BLOCK_ENTRIES // 4 // n_samples)):
                right = X[:, genes] - origin[genes]
                left = right[rows] if queries is X else dense(queries[rows, genes]) - origin[genes]
                products += left @ right.T
            yield rows, products
        return
    # A gene costs the square of its count in a sparse product, so the common ones go to BLAS.
    X, queries = (sparse.csr_array(A, dtype=np.float64) for A in (X, queries))
    common = np.bincount(X.indices, minlength=n_genes) > n_samples / 12
    common_part, rare_part = X[:, common].toarray().T, X[:, ~common].T.tocsr()
    for rows in blocks:
        block = queries[rows]
        yield rows, block[:, common].toarray() @ common_part + (block[:, ~common] @ rare_part).toarray()


def dense(X: Matrix) -> np.ndarray:
    return X if isinstance(X, np.ndarray) else X.toarray()


def canonical(X: Matrix) -> Matrix:
    """An array as it is, or a sparse matrix as a CSR array with no entry listed twice."""
    if isinstance(X, np.ndarray):
        return X
    X = sparse.csr_array(X)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def nearest(X: Matrix, n_neighbors: int, queries: Matrix | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The rows of X nearest to each query, in the order of X, and their squared distances.

    Without `queries`, each sample's nearest other samples. Ties go to the earlier sample.
    """
    check_neighbours(n_neighbors, X.shape[0])
    points = X if queries is None else queries
    # Centring keeps a large common offset from swamping the differences.
    origin = X.mean(axis=0, dtype=np.float64) if isinstance(X, np.ndarray) else None
    rounding = ROUNDING
    if origin is not None and X.dtype == np.float32:  # whose products take half the time
        origin, rounding = origin.astype(np.float32), ROUNDING_IN_FLOAT32
    lengths = _squared_distances_from(origin, X)
    own_lengths = lengths if queries is None else _squared_distances_from(origin, queries)
    indices = np.empty((points.shape[0], n_neighbors), dtype=np.intp)
    distances = np.empty(indices.shape)
    for rows, products in inner_products(points, X, origin):
        squared = own_lengths[rows, None] + lengths - 2 * products
        if queries is None:
            np.fill_diagonal(squared[:, rows], np.inf)
        cut = np.partition(squared, n_neighbors - 1, axis=1)[:, [n_neighbors - 1]]
        slack = rounding * (own_lengths[rows, None] + np.abs(cut))
        chosen = squared <= cut + slack
        for row in np.flatnonzero(chosen.sum(axis=1) > n_neighbors):
            tied = np.flatnonzero(chosen[row] & (squared[row] >= cut[row] - slack[row]))
            chosen[row, tied[n_neighbors - chosen[row].sum() :]] = False
        indices[rows] = np.nonzero(chosen)[1].reshape(-1, n_neighbors)
        found = np.take_along_axis(squared, indices[rows], axis=1)
        distances[rows] = np.where(found > rounding * own_lengths[rows, None], found, 0)
    return indices, distances


def _squared_distances_from(origin: np.ndarray | None, X: Matrix) -> np.ndarray:
    if origin is None:
        return squared_lengths(X)
    blocks = gen_batches(X.shape[0], max(1, BLOCK_ENTRIES // 16 // X.shape[1]))
    return np.concatenate([squared_lengths(dense(X[rows]) - origin) for rows in blocks])


def links(indices: np.ndarray, weights: np.ndarray | float, n_samples: int) -> sparse.csr_array:
    """The matrix whose row i holds `weights[i]` in the columns `indices[i]`."""
    rows = np.repeat(np.arange(len(indices)), indices.shape[1])
    values = np.broadcast_to(weights, indices.shape).ravel()
    return sparse.csr_array((values, (rows, indices.ravel())), shape=(len(indices), n_samples))


def heat(distances: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """exp(−distance/width), which is 1 between identical samples even where the width is 0."""
    return np.exp(-distances / np.where(np.greater(width, 0), width, 1))


def neighbour_weights(
    queries: Matrix, X: Matrix, indices: np.ndarray, distances: np.ndarray, weight: str, sigma: float
) -> np.ndarray:
    """The weight between each query and the neighbours that `nearest` found for it."""
    if weight == "dot":
        blocks = inner_products(queries, X)
        return np.vstack([np.take_along_axis(products, indices[rows], axis=1) for rows, products in blocks])
    return heat(distances, sigma) if weight == "heat" else np.ones(indices.shape)


def neighbour_graph(
    X: Matrix, n_neighbors: int, weight: str = "binary", sigma: float | None = None
) -> sparse.csr_array:
    """The symmetric weights W that join two samples if either is among the other's nearest.

    `weight` is "binary", "dot" (the inner product) or "heat": exp(−‖xᵢ − xⱼ‖²/sigma), where `sigma`
    defaults to the mean squared distance to a neighbour.
    """
    if weight not in WEIGHTS:
        raise ValueError(f"weight must be one of {', '.join(WEIGHTS)}, not {weight!r}.")
    if sigma is not None and not sigma > 0:
        raise ValueError(f"sigma must be positive, not {sigma!r}.")
    indices, distances = nearest(X, n_neighbors)
    weights = neighbour_weights(X, X, indices, distances, weight, sigma or distances.mean())
    pairs = links(indices, 1.0, len(indices))
    directed = links(indices, weights, len(indices))
    # A mutual pair is listed twice, so average over the listings.
    return sparse.csr_array((directed + directed.T).multiply((pairs + pairs.T).power(-1)))
