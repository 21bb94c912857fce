"""ReliefF, a filter that compares each sample with its nearest neighbours."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from genesieve.methods.compiling import compiler
from genesieve.methods.supervised import Ranker

compiled = compiler(fastmath={"reassoc", "contract"})

# So many genes of all samples stay in the cache.
BLOCK = 512


@dataclass(repr=False, eq=False)
class ReliefF(Ranker):
    """Keeps the `n_genes` genes that differ most between a sample and its nearest of other classes, and
    least between it and its nearest of the same. Each class gives up to `n_nearest`, by Manhattan distance.
    """

    n_genes: int = 50
    n_nearest: int = 10

    def _score(self, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
        check_scalar(self.n_nearest, "n_nearest", Integral, min_val=1)
        blocks = _scaled_blocks(X)
        distances, weights = _manhattan(blocks), np.zeros((len(X), len(X)))
        np.fill_diagonal(distances, np.inf)
        shares = np.bincount(classes) / len(X)
        for label, share in enumerate(shares):
            members, is_own = np.flatnonzero(classes == label), classes == label
            near = members[np.argsort(distances[:, members], kind="stable")[:, : self.n_nearest]]
            counts = np.clip(len(members) - is_own, 1, self.n_nearest)
            factors = np.where(is_own, -1, share / (1 - shares[classes])) / counts
            np.put_along_axis(weights, near, factors[:, None], axis=1)
        return _weighted_gaps(blocks, weights + weights.T).ravel()[: X.shape[1]] / len(X)


def _scaled_blocks(X: np.ndarray) -> np.ndarray:
    """Blocks × samples × genes, each in units of its range. Zeros fill up the last block."""
    starts = range(0, X.shape[1], BLOCK)
    # The loops over these are half as fast again if they start on a cache line, of 8 values.
    memory = np.zeros(len(starts) * len(X) * BLOCK + 8)
    skip = -memory.ctypes.data // 8 % 8
    blocks = memory[skip : skip - 8].reshape(len(starts), len(X), BLOCK)
    for start, block in zip(starts, blocks, strict=True):
        genes = block[:, : X.shape[1] - start]
        genes[:] = X[:, start : start + BLOCK]
        genes /= np.ptp(genes, axis=0)
    return blocks


@compiled
def _manhattan(blocks: np.ndarray) -> np.ndarray:
    """The distances between all samples."""
    n_samples = blocks.shape[1]
    distances = np.zeros((n_samples, n_samples))
    for at in range(len(blocks)):  # Numba vectorises nothing in `for block in blocks`
        block = blocks[at]
        for i in range(n_samples):
            for j in range(i):
                total = 0.0
                for gene in range(block.shape[1]):
                    total += abs(block[i, gene] - block[j, gene])
                distances[i, j] += total
    return distances + distances.T


@compiled
def _weighted_gaps(blocks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each gene, the weighted sum of its absolute differences over the pairs of samples."""
    sums = np.zeros((len(blocks), BLOCK))
    rows, columns = np.nonzero(np.tril(weights, -1))
    for at in range(len(blocks)):
        block, total = blocks[at], sums[at]
        for pair in range(len(rows)):
            i, j = rows[pair], columns[pair]
            weight = weights[i, j]
            for gene in range(block.shape[1]):
                total[gene] += weight * abs(block[i, gene] - block[j, gene])
    return sums
