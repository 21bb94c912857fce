"""Selectors that set the floor which a real method has to beat."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.utils import Tags, check_random_state, check_scalar
from sklearn.utils.sparsefuncs import mean_variance_axis, min_max_axis
from sklearn.utils.validation import check_is_fitted, validate_data

from genesieve.methods.selector import GeneSelector, labels_by_id, top_genes, varying_genes


class _Baseline(GeneSelector):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class TopVariance(_Baseline):
    """Keeps the `n_genes` most variable genes. `scores_` holds the variances."""

    def __init__(self, n_genes: int = 100) -> None:
        self.n_genes = n_genes

    def fit(self, X: Any, y: Any = None) -> Self:
        check_scalar(self.n_genes, "n_genes", Integral, min_val=1)
        X = validate_data(self, X, accept_sparse=("csr", "csc"), dtype=np.float64)
        variances = mean_variance_axis(X, axis=0)[1] if sparse.issparse(X) else X.var(axis=0)
        varying = _varying(X)
        self.scores_ = np.where(varying, variances, 0)
        self.support_ = top_genes(self.scores_, self.n_genes, varying)
        return self


class RandomGenes(_Baseline):
    """Keeps `n_genes` genes at random. With one `random_state`, a larger set holds every smaller one."""

    def __init__(self, n_genes: int = 100, random_state: Any = None) -> None:
        self.n_genes = n_genes
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        check_scalar(self.n_genes, "n_genes", Integral, min_val=1)
        X = validate_data(self, X, accept_sparse=("csr", "csc"), dtype=np.float64)
        self.scores_ = check_random_state(self.random_state).random_sample(X.shape[1])
        self.support_ = top_genes(self.scores_, self.n_genes, _varying(X))
        return self


def _varying(X: Any) -> np.ndarray:
    return np.less(*min_max_axis(X, axis=0)) if sparse.issparse(X) else varying_genes(X)


class NoGenes(_Baseline):
    """Keeps no gene, which leaves a classifier nothing to go by but the sizes of the classes."""

    def fit(self, X: Any, y: Any = None) -> Self:
        validate_data(self, X, accept_sparse="csr")
        self.scores_ = np.zeros(self.n_features_in_)
        self.support_ = np.zeros(self.n_features_in_, dtype=bool)
        return self

    def transform(self, X: Any) -> np.ndarray:
        # The inherited method warns of an empty selection, which is the purpose here.
        check_is_fitted(self)
        return np.empty((validate_data(self, X, accept_sparse="csr", reset=False).shape[0], 0))


class BatchOnly(ClassifierMixin, NoGenes):
    """A logistic regression on columns that are not genes, such as batches, so it selects none."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.regression_ = LogisticRegression(
            alpha=0.1, class_weight="balanced", solver="lbfgs", max_iter=1000
        )
        self.regression_.fit(X, labels_by_id(X, y))
        super().fit(X)
        self.classes_ = self.regression_.classes_
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.regression_.predict(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.regression_.predict_proba(X)
