"""How X and the factors lie in memory for the compiled loops."""

import numpy as np
from scipy import sparse

from genesieve.methods.graphs import Matrix, dense, squared_lengths
from genesieve.methods.nmf.kernels import GENES_AT_ONCE

DENSE_BLOCKS = (96, 160, 224)
SPARSE_BLOCK = 992
"""Genes in a block. Rows whose length is a power of two would compete for the same cache lines."""
SPARSE_BELOW = 0.3
"""A gene expressed in less than this share of the samples is faster in a sparse product."""
CACHE_LINE = 64

Csr = tuple[np.ndarray, np.ndarray, np.ndarray]


class Blocks:
    """X cut into blocks of genes that stay in cache for both products of an iteration.

    Rarely expressed genes go into sparse blocks and the rest into dense ones, however X is stored. Genes
    that are zero throughout are left out, since the first update zeroes their loadings.
    """

    def __init__(self, X: Matrix) -> None:
        self.X = X
        self.lengths = squared_lengths(X)
        n_samples = X.shape[0]
        totals = X.sum(axis=0, dtype=np.float64) if isinstance(X, np.ndarray) else np.ones(n_samples) @ X
        self.gene_means = totals / n_samples
        self.mean = float(self.gene_means.mean())
        smallest = np.finfo(X.dtype).tiny ** 0.35
        if self.mean and not smallest < self.mean < 1 / smallest:
            raise ValueError(
                f"Values that average {self.mean:.1e} cannot be fitted in {X.dtype}. Rescale them."
            )
        counts = np.asarray((X != 0).sum(axis=0)).ravel()
        common = np.flatnonzero(counts >= min(SPARSE_BELOW * n_samples, counts.max()))
        # Rows of like length keep the processor's branch prediction right.
        rare = np.argsort(-counts, kind="stable")[len(common) : np.count_nonzero(counts)]
        size = min(DENSE_BLOCKS, key=lambda genes: abs(genes * n_samples * X.dtype.itemsize - 2**19))
        columns = X if isinstance(X, np.ndarray) else X.tocsc()
        self.genes: list[np.ndarray] = []
        self.parts: list[np.ndarray | tuple[Csr, Csr]] = []
        """For each block, a genes × samples array, or its sparse rows by gene and by sample."""
        for start in range(0, len(common), size):
            self.genes.append(genes := common[start : start + size])
            self.parts.append(padded(dense(columns[:, genes]).T, GENES_AT_ONCE))
        for start in range(0, len(rare), SPARSE_BLOCK):
            self.genes.append(genes := rare[start : start + SPARSE_BLOCK])
            block = sparse.csr_array(columns[:, genes])
            self.parts.append((csr_in_fours(block.T), csr_in_fours(block)))
        self.order = np.concatenate(self.genes)


def csr_in_fours(matrix: Matrix) -> Csr:
    """Values, columns and row starts, with zeros that bring each row to a multiple of four entries."""
    rows = sparse.csr_array(matrix)
    missing = -np.diff(rows.indptr) % 4
    ends = np.repeat(rows.indptr[1:], missing)
    starts = rows.indptr + np.r_[0, missing.cumsum()]
    # Unsigned indices spare the compiled loop its test for negative ones.
    columns = np.insert(rows.indices, ends, 0).astype(np.uint32)
    return np.insert(rows.data, ends, 0), columns, starts.astype(np.uint64)


def padded_zeros(shape: tuple[int, ...], dtype: np.dtype, row_multiple: int = 1) -> np.ndarray:
    """A matrix of at least `shape` whose rows fill whole cache lines, which speeds the loops by a quarter."""
    line = CACHE_LINE // dtype.itemsize
    rows, columns = shape[0] + -shape[0] % row_multiple, shape[1] + -shape[1] % line
    memory = np.zeros(rows * columns + line, dtype)
    start = -memory.ctypes.data % CACHE_LINE // dtype.itemsize
    return memory[start : start + rows * columns].reshape(rows, columns)


def padded(matrix: np.ndarray, row_multiple: int = 1) -> np.ndarray:
    copy = padded_zeros(matrix.shape, matrix.dtype, row_multiple)
    copy[: len(matrix), : matrix.shape[1]] = matrix
    return copy
