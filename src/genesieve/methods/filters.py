"""Filters: selectors that rank genes against the classes without fitting a classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma
from sklearn.utils import check_scalar

from genesieve.methods.selector import standardised
from genesieve.methods.supervised import Ranker, class_moments

# As a share of a gene's whole scatter. Keeps the statistic of a noiseless marker finite, and the highest.
NOISE_FLOOR = 1e-12
# Or one gene that happens to be uncorrelated would win whatever its relevance.
LEAST_REDUNDANCY = 1e-3
# So many genes of all samples stay in the cache.
BLOCK = 512


class Anova(NamedTuple):
    """Each gene's one-way analysis of variance."""

    sizes: np.ndarray
    """Of the classes, as a column."""
    offsets: np.ndarray
    """Classes × genes: the class's mean less the overall one."""
    between: np.ndarray
    """The mean square."""
    within: np.ndarray
    """The pooled variance."""
    freedom: int
    """Of `within`."""

    @classmethod
    def of(cls, X: np.ndarray, classes: np.ndarray) -> "Anova":
        sizes, means, scatters = class_moments(X, classes)
        offsets = means - (sizes * means).sum(axis=0) / len(X)
        between, freedom = (sizes * offsets**2).sum(axis=0), max(len(X) - len(sizes), 1)
        within = np.maximum(scatters.sum(axis=0), np.maximum(NOISE_FLOOR * between, np.finfo(float).tiny))
        return cls(sizes, offsets, between / (len(sizes) - 1), within / freedom, freedom)


@dataclass(repr=False, eq=False)
class FTest(Ranker):
    """Keeps the `n_genes` genes with the highest ANOVA F statistic, which `scores_` holds."""

    n_genes: int = 50

    def _score(self, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
        anova = Anova.of(X, classes)
        return anova.between / anova.within


@dataclass(repr=False, eq=False)
class ModeratedT(Ranker):
    """`FTest` with each gene's variance shrunk towards a common one, as in limma's `eBayes`.

    `scores_` holds the moderated F, which for two classes is the square of the moderated t.
    """

    n_genes: int = 50

    def _score(self, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
        anova = Anova.of(X, classes)
        return anova.between / moderated(anova.within, anova.freedom)


def moderated(variances: np.ndarray, freedom: int) -> np.ndarray:
    """The posterior variances under a prior that is fitted to the moments of their logs (Smyth 2004)."""
    if len(variances) < 2:
        return variances
    floored = np.maximum(variances, 1e-5 * np.median(variances))
    logs = np.log(floored) - digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - polygamma(1, freedom / 2)
    if excess <= 1e-8:  # they differ no more than sampling explains
        return np.full(len(variances), floored.mean())
    half = brentq(lambda x: polygamma(1, x) - excess, 1e-8, 1e9)
    prior = np.exp(logs.mean() + digamma(half) - np.log(half))
    return (2 * half * prior + freedom * variances) / (2 * half + freedom)


@dataclass(repr=False, eq=False)
class PAM(Ranker):
    """Keeps the last `n_genes` genes to survive the shrinking of the class centroids.

    `scores_` holds the threshold at which each gene drops out.
    """

    n_genes: int = 50

    def _score(self, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
        anova = Anova.of(X, classes)
        deviations = np.sqrt(anova.within)
        errors = np.sqrt(1 / anova.sizes - 1 / len(X)) * (deviations + np.median(deviations))
        return np.abs(anova.offsets / errors).max(axis=0)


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
        distances, weights = _compiled(_manhattan)(blocks), np.zeros((len(X), len(X)))
        np.fill_diagonal(distances, np.inf)
        shares = np.bincount(classes) / len(X)
        for label, share in enumerate(shares):
            members, is_own = np.flatnonzero(classes == label), classes == label
            near = members[np.argsort(distances[:, members], kind="stable")[:, : self.n_nearest]]
            counts = np.clip(len(members) - is_own, 1, self.n_nearest)
            factors = np.where(is_own, -1, share / (1 - shares[classes])) / counts
            np.put_along_axis(weights, near, factors[:, None], axis=1)
        return _compiled(_weighted_gaps)(blocks, weights + weights.T).ravel()[: X.shape[1]] / len(X)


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


@cache
def _compiled(kernel: Callable[..., np.ndarray]) -> Any:
    """Importing Numba takes longer than many fits of the other filters, so it waits for ReliefF."""
    from genesieve.methods.compiling import compiler

    return compiler(fastmath={"reassoc", "contract"})(kernel)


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


@dataclass(repr=False, eq=False)
class MRMR(Ranker):
    """Adds `n_genes` genes in turn, each with the highest F over its mean absolute correlation with those
    before it. `scores_` holds 1 over the turn, and 0 for the rest.
    """

    n_genes: int = 50

    def _learn(self, X: np.ndarray, classes: np.ndarray) -> "_Turns":
        return _Turns(X, classes)

    def _scores_from(self, learnt: "_Turns", varying: np.ndarray) -> np.ndarray:
        picks, scores = learnt.first(self.n_genes), np.zeros(np.count_nonzero(varying))
        scores[picks] = 1 / np.arange(1, len(picks) + 1)
        return scores


class _Turns:
    """mRMR's picks, made as far as they are asked for."""

    def __init__(self, X: np.ndarray, classes: np.ndarray) -> None:
        anova, self.units = Anova.of(X, classes), standardised(X)
        self.relevance, self.redundancy = anova.between / anova.within, np.zeros(X.shape[1])
        self.picks = [int(self.relevance.argmax())]

    def first(self, n_genes: int) -> list[int]:
        while len(self.picks) < min(n_genes, len(self.relevance)):
            self.relevance[self.picks[-1]] = -1
            correlations = self.units[:, self.picks[-1]] @ self.units / len(self.units)
            self.redundancy += np.maximum(np.abs(correlations), LEAST_REDUNDANCY)
            self.picks.append(int((self.relevance / self.redundancy).argmax()))
        return self.picks[:n_genes]
