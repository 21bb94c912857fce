"""Recursive feature elimination with a linear support vector machine."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from sklearn.svm import SVC
from sklearn.utils import check_scalar

from genesieve.methods.selector import standardised
from genesieve.methods.supervised import Ranker


@dataclass(repr=False, eq=False)
class SVMRFE(Ranker):
    """Keeps the last `n_genes` genes of an elimination by the weights of an SVM on standardised genes.

    Each round drops the share `step` of the genes that are left, and at least one. `C` is the SVM's.
    `scores_` holds 1 over each gene's rank.
    """

    n_genes: int = 50
    step: float = 0.2
    C: float = 1.0

    def _score(self, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
        check_scalar(self.step, "step", Real, min_val=0, max_val=1, include_boundaries="left")
        genes, order = standardised(X).T, np.arange(X.shape[1])
        svm, n_left = SVC(C=self.C, kernel="precomputed", decision_function_shape="ovo"), len(order)
        while n_left > 1:
            left = genes[order[:n_left]]
            svm.fit(left.T @ left, classes)
            # A gene's values are its unit vector's inner products with the samples, so this gives its weight.
            weights = svm.decision_function(left).reshape(n_left, -1) - svm.intercept_
            order[:n_left] = order[np.argsort(-np.square(weights).sum(axis=1), kind="stable")]
            n_left -= max(int(self.step * n_left), 1)
        return 1 / (1 + np.argsort(order))
