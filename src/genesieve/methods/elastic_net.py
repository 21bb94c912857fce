"""Gene selection by logistic regression under the elastic net's penalty."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
from sklearn.utils import check_scalar

from genesieve.methods.compiling import compiler
from genesieve.methods.selector import standardised
from genesieve.methods.supervised import Ranker

compiled = compiler(fastmath={"reassoc", "contract"}, error_model="numpy")

# Each penalty on the path is this share of the one before, down to a hundredth of the first.
STEP, N_STEPS = 0.9, 44
MOST_ROUNDS, SWEEPS_PER_ROUND = 2000, 4


class Solution(NamedTuple):
    penalty: float
    genes: np.ndarray
    """Those with a non-zero coefficient."""
    coef: np.ndarray
    """Regressions × `genes`."""


class Path:
    """The solutions at falling penalties, computed as far as they are asked for."""

    def __init__(self, X: np.ndarray, classes: np.ndarray, l1_ratio: float, tol: float) -> None:
        self.genes, self.l1_ratio, self.tol = standardised(X).T, l1_ratio, tol
        labels = np.arange(classes.max() + 1) if classes.max() > 1 else np.array([1])
        self.targets = (labels[:, None] == classes).astype(float)
        shares = self.targets.mean(axis=1)
        self.coef = np.zeros((len(labels), X.shape[1]))
        self.intercepts = np.log(shares if len(labels) > 1 else shares / (1 - shares))
        self.pull = self._pull(self.targets - shares[:, None])
        self.solutions = [Solution(self.pull.max() / l1_ratio, np.empty(0, dtype=int), self.coef[:, :0])]

    def first_with(self, n_genes: int) -> Solution:
        """The first solution with so many genes or, if there is none, the last."""
        for step in range(N_STEPS + 1):
            if step == len(self.solutions):
                self.solutions.append(self._next())
            if len(self.solutions[step].genes) >= n_genes:
                break
        return self.solutions[step]

    def _next(self) -> Solution:
        """Solves on a working set, which takes in every gene that violates the optimality condition."""
        penalty, taken = STEP * self.solutions[-1].penalty, np.zeros(len(self.genes), dtype=bool)
        taken[self.solutions[-1].genes] = True
        l1, l2 = penalty * self.l1_ratio, penalty * (1 - self.l1_ratio)
        while True:
            taken |= self.pull > 0.95 * l1
            working = np.flatnonzero(taken)
            coef = self.coef.take(working, axis=1)
            residuals = _descend(self.genes[working], self.targets, coef, self.intercepts, l1, l2, self.tol)
            self.coef[:, working], self.pull = coef, self._pull(residuals)
            if taken[self.pull > l1].all():
                used = coef.any(axis=0)
                return Solution(penalty, working[used], coef[:, used])

    def _pull(self, residuals: np.ndarray) -> np.ndarray:
        return np.abs(residuals @ self.genes.T).max(axis=0) / residuals.shape[1]


@compiled
def _residuals(targets: np.ndarray, logits: np.ndarray, k: int) -> np.ndarray:
    """One regression's targets less its probabilities. A lone regression is against a logit of 0."""
    residuals = targets[k].copy()
    for sample in range(len(residuals)):
        odds = math.exp(-logits[k, sample]) if len(logits) == 1 else 0.0
        for other in range(len(logits)):
            odds += math.exp(logits[other, sample] - logits[k, sample])
        residuals[sample] -= 1 / odds
    return residuals


@compiled
def _sweep(
    X: np.ndarray, coef: np.ndarray, residuals: np.ndarray, weights: np.ndarray, l1: float, l2: float
) -> float:
    """One pass of coordinate descent on a weighted regression. Returns the largest gain."""
    gain, n_samples = 0.0, len(weights)
    for gene in range(len(X)):
        slope = curvature = 0.0
        for sample in range(n_samples):
            slope += X[gene, sample] * residuals[sample]
            curvature += X[gene, sample] * X[gene, sample] * weights[sample]
        pull = (slope + curvature * coef[gene]) / n_samples
        step = math.copysign(max(abs(pull) - l1, 0.0), pull) / (curvature / n_samples + l2) - coef[gene]
        if step:
            coef[gene] += step
            for sample in range(n_samples):
                residuals[sample] -= step * weights[sample] * X[gene, sample]
            gain = max(gain, step * step * curvature / n_samples)
    return gain


@compiled
def _descend(
    X: np.ndarray,
    targets: np.ndarray,
    coef: np.ndarray,
    intercepts: np.ndarray,
    l1: float,
    l2: float,
    tol: float,
) -> np.ndarray:
    """Newton steps for one class at a time (Friedman et al. 2010), in place. Returns the residuals."""
    logits = coef @ X + intercepts.reshape(-1, 1)
    for _ in range(MOST_ROUNDS):
        gain = 0.0
        for k in range(len(targets)):
            before = _residuals(targets, logits, k)
            residuals, weights = before.copy(), np.maximum(np.abs(before) * (1 - np.abs(before)), 1e-5)
            for _ in range(SWEEPS_PER_ROUND):
                step = residuals.sum() / weights.sum()
                intercepts[k] += step
                residuals -= step * weights
                gain = max(gain, step * step * weights.mean(), _sweep(X, coef[k], residuals, weights, l1, l2))
            logits[k] += (before - residuals) / weights
        if gain < tol:
            break
    residuals_by_class = np.empty(targets.shape)
    for k in range(len(targets)):
        residuals_by_class[k] = _residuals(targets, logits, k)
    return residuals_by_class


@dataclass(repr=False, eq=False)
class ElasticNetSelector(Ranker):
    """Keeps genes that have a non-zero coefficient in glmnet's binomial or multinomial regression.

    The penalty falls until `n_genes` have one, and any beyond the `n_genes` largest are dropped. Where the
    path ends first, fewer are kept.

    Parameters
    ----------
    l1_ratio : the lasso's share of the penalty, glmnet's `alpha`.
    tol : stop once no coefficient's update lowers the objective by about this much.

    Attributes
    ----------
    penalty_ : glmnet's `lambda`.
    coef_ : regressions × standardised genes, at that penalty.
    scores_ : each gene's summed absolute coefficients.
    """

    n_genes: int = 50
    l1_ratio: float = 0.5
    tol: float = 1e-7

    _fills_up = False

    def _learn(self, X: np.ndarray, classes: np.ndarray) -> Path:
        check_scalar(self.l1_ratio, "l1_ratio", Real, min_val=0, max_val=1, include_boundaries="right")
        return Path(X, classes, self.l1_ratio, self.tol)

    def _scores_from(self, learnt: Path, varying: np.ndarray) -> np.ndarray:
        self.penalty_, genes, coef = learnt.first_with(self.n_genes)
        self.coef_ = np.zeros((len(coef), len(varying)))
        self.coef_[:, np.flatnonzero(varying)[genes]] = coef
        return np.abs(self.coef_[:, varying]).sum(axis=0)
