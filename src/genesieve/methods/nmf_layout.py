"""How X and the factors lie in memory for the compiled loops."""

from typing import Any

import numpy as np
from scipy import sparse

from genesieve.methods.graphs import Matrix, dense, squared_lengths
from genesieve.methods.nmf_kernels import new_stack

DENSE_BLOCKS = (96, 160, 224)
SPARSE_BLOCK = 992
"""Genes in a block. Rows whose length is a power of two would compete for the same cache lines."""
SPARSE_BELOW = 0.3
"""A gene expressed in less than this share of the samples is faster in a sparse product."""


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
        self.operands: list[tuple[Any, Any, int]] = []
        for start in range(0, len(common), size):
            self.genes.append(genes := common[start : start + size])
            by_gene = np.ascontiguousarray(dense(columns[:, genes]).T)
            self.operands.append((by_gene, by_gene.T, len(genes)))
        for start in range(0, len(rare), SPARSE_BLOCK):
            self.genes.append(genes := rare[start : start + SPARSE_BLOCK])
            block = sparse.csr_array(columns[:, genes])
            self.operands.append((csr_parts(block.T), csr_parts(block), len(genes)))
        self.order = np.concatenate(self.genes)


def csr_parts(matrix: Matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = sparse.csr_array(matrix)
    return rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.intp)


def padded(factors: np.ndarray) -> np.ndarray:
    """A copy of runs × k × rows factors whose last axis is padded like a stack's."""
    runs, k, rows = factors.shape
    copy = new_stack(runs * k, rows, factors.dtype).reshape(runs, k, -1)
    copy[..., :rows] = factors
    return copy


def stacked(factors: np.ndarray, dtype: Any) -> np.ndarray:
    """The stack of runs × k × rows factors."""
    runs, k, rows = factors.shape
    stack = new_stack(rows, runs * k, dtype)
    stack[:, : runs * k] = factors.reshape(-1, rows).T
    return stack


def unstacked(stack: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.ascontiguousarray(stack[:, : shape[0] * shape[1]].T, dtype=np.float64).reshape(shape)
