"""Filters: selectors that rank genes against the classes without fitting a classifier."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtrc, digamma, fdtrc, polygamma

from genesieve.methods.selector import standardised
from genesieve.methods.supervised import Ranker, class_moments

# As a share of a gene's whole scatter. Keeps the statistic of a noiseless marker finite, and the highest.
NOISE_FLOOR = 1e-12
# Or one gene that happens to be uncorrelated would win whatever its relevance.
LEAST_REDUNDANCY = 1e-3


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
    def of(cls, X: np.ndarray, classes: np.ndarray) -> Anova:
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

    `scores_` holds the moderated F, which for two classes is the square of the moderated t. `freedom_`
    holds its denominator's degrees of freedom, with the prior's.
    """

    n_genes: int = 50

    @property
    def pvalues_(self) -> np.ndarray:
        """Each gene's p-value, not adjusted for the number of genes. A constant gene has 1."""
        between = len(self.classes_) - 1
        if not self.scores_.any():
            return np.ones(len(self.scores_))
        if np.isinf(self.freedom_):
            return chdtrc(between, between * self.scores_)
        return fdtrc(between, self.freedom_, self.scores_)

    def _learn(self, X: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, float]:
        anova = Anova.of(X, classes)
        variances, freedom = moderated(anova.within, anova.freedom)
        return anova.between / variances, freedom

    def _scores_from(self, learnt: tuple[np.ndarray, float], varying: np.ndarray) -> np.ndarray:
        scores, self.freedom_ = learnt
        return scores


def moderated(variances: np.ndarray, freedom: int) -> tuple[np.ndarray, float]:
    """The posterior variances and their degrees of freedom.

    The prior is fitted to the moments of the log variances (Smyth 2004).
    """
    if len(variances) < 2:
        return variances, freedom
    floored = np.maximum(variances, 1e-5 * np.median(variances))
    logs = np.log(floored) - digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - polygamma(1, freedom / 2)
    if excess <= 1e-8:  # they differ no more than sampling explains
        return np.full(len(variances), floored.mean()), np.inf
    half = brentq(lambda x: polygamma(1, x) - excess, 1e-8, 1e9)
    prior = np.exp(logs.mean() + digamma(half) - np.log(half))
    return (2 * half * prior + freedom * variances) / (2 * half + freedom), 2 * half + freedom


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
class MRMR(Ranker):
    """Adds `n_genes` genes in turn, each with the highest F over its mean absolute correlation with those
    before it. `scores_` holds 1 over the turn, and 0 for the rest.
    """

    n_genes: int = 50

    def _learn(self, X: np.ndarray, classes: np.ndarray) -> _Turns:
        return _Turns(X, classes)

    def _scores_from(self, learnt: _Turns, varying: np.ndarray) -> np.ndarray:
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
