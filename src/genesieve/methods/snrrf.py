"""A random forest on the genes with the highest signal-to-noise ratio."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from genesieve.methods.selector import top_genes, varying_genes
from genesieve.methods.supervised import SupervisedSelector, class_moments

# As a share of a gene's range. Keeps the ratio of a noiseless marker finite, and the highest.
NOISE_FLOOR = 1e-9


def signal_to_noise(X: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each gene's largest |μ₁ − μ₂|/(σ₁ + σ₂) of one class against the rest; 0 for a constant gene."""
    sizes, means, scatters = class_moments(X, classes)
    floor = NOISE_FLOOR * np.ptp(X, axis=0)
    floor[floor == 0] = np.inf
    best = np.zeros(X.shape[1])
    for label in range(len(sizes)):
        rest = np.arange(len(sizes)) != label
        rest_size = sizes[rest].sum()
        rest_mean = (sizes[rest] * means[rest]).sum(axis=0) / rest_size
        rest_scatter = (scatters[rest] + sizes[rest] * (means[rest] - rest_mean) ** 2).sum(axis=0)
        noise = np.sqrt(scatters[label] / sizes[label]) + np.sqrt(rest_scatter / rest_size)
        best = np.maximum(best, np.abs(means[label] - rest_mean) / np.maximum(noise, floor))
    return best


class _Scored(NamedTuple):
    X: np.ndarray
    classes: np.ndarray
    ratios: np.ndarray
    varying: np.ndarray


class SNRRF(ClassifierMixin, SupervisedSelector):
    """A random forest of `n_estimators` trees on the `n_genes` genes of highest signal-to-noise ratio.

    It is both a classifier and a selector.

    Attributes
    ----------
    scores_ : every gene's signal-to-noise ratio.
    forest_ : the fitted forest, over the selected columns and the indices of `classes_`.
    """

    def __init__(self, n_genes: int = 50, n_estimators: int = 100, random_state: Any = None) -> None:
        self.n_genes = n_genes
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _prepare(self, X: np.ndarray, classes: np.ndarray) -> _Scored:
        return _Scored(X, classes, signal_to_noise(X, classes), varying_genes(X))

    def _select(self, prepared: _Scored) -> None:
        check_scalar(self.n_genes, "n_genes", Integral, min_val=1)
        self.scores_ = prepared.ratios.copy()
        self.support_ = top_genes(self.scores_, self.n_genes, prepared.varying)
        self.forest_ = RandomForestClassifier(self.n_estimators, random_state=self.random_state)
        self.forest_.fit(self._forest_input(prepared.X), prepared.classes)

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "forest_")
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return self.forest_.predict_proba(self._forest_input(X))

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _forest_input(self, X: Any) -> np.ndarray:
        if not self.support_.any():  # A forest needs a column. On a constant one it learns the class shares.
            return np.zeros((X.shape[0], 1))
        selected = X[:, self.support_]
        return selected.toarray() if sparse.issparse(selected) else selected
