"""Gene selection by the lasso."""

from numbers import Real
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import lasso_path
from sklearn.utils import check_scalar

from genesieve.methods.selector import standardised
from genesieve.methods.supervised import SupervisedSelector

TOLERANCE = 1e-10
MAX_SWEEPS = 100_000
MIN_BATCH = 32


def solve_lasso(X: np.ndarray, target: np.ndarray, alpha: float) -> np.ndarray:
    """The w that minimises ‖target − Xw‖²/2n + α‖w‖₁.

    scikit-learn solves it on a working set, which takes in the genes that most violate the optimality
    condition |xᵀr|/n ≤ α until none does. So a tight tolerance costs sweeps over few genes only.
    """
    weights = np.zeros(X.shape[1])
    working = np.empty(0, dtype=np.intp)
    residual = target
    while True:
        pull = np.abs(residual @ X) / len(X)
        pull[working] = 0
        violators = np.flatnonzero(pull > alpha)
        if not len(violators):
            return weights
        worst = violators[np.argsort(-pull[violators], kind="stable")[: max(MIN_BATCH, len(working) // 2)]]
        working = np.concatenate([working, worst])
        genes = X[:, working]
        weights[working] = lasso_path(
            genes, target, alphas=[alpha], coef_init=weights[working], tol=TOLERANCE, max_iter=MAX_SWEEPS
        )[1][:, 0]
        residual = target - genes @ weights[working]


class _Regression(NamedTuple):
    standardised: np.ndarray
    targets: np.ndarray
    """Regressions × samples, centred."""


class LassoSelector(SupervisedSelector):
    """Keeps the genes that have a non-zero coefficient in a lasso regression on a class indicator.

    Genes are standardised. An indicator is 1 in its class and 0 elsewhere. Each class has a regression of
    its own, except that two classes need only the second's. A large penalty selects nothing.

    Parameters
    ----------
    alpha : the positive L1 penalty, on the scale of scikit-learn's `Lasso`.

    Attributes
    ----------
    coef_ : regressions × genes.
    scores_ : each gene's summed absolute coefficients.
    """

    def __init__(self, alpha: float = 0.1) -> None:
        self.alpha = alpha

    def _prepare(self, X: np.ndarray, classes: np.ndarray) -> _Regression:
        regressed = np.arange(len(self.classes_)) if len(self.classes_) > 2 else np.array([1])
        indicators = regressed[:, None] == classes
        return _Regression(standardised(X), indicators - indicators.mean(axis=1, keepdims=True))

    def _select(self, prepared: _Regression) -> None:
        if not check_scalar(self.alpha, "alpha", Real) > 0:
            raise ValueError(f"alpha must be positive, not {self.alpha}.")
        self.coef_ = np.array([solve_lasso(prepared.standardised, t, self.alpha) for t in prepared.targets])
        self.scores_ = np.abs(self.coef_).sum(axis=0)
        self.support_ = self.scores_ > 0
