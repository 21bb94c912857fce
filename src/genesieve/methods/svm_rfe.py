"""Recursive feature elimination with a linear support vector machine."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
from sklearn import config_context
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
        svm, n_left = SVC(C=self.C, kernel="precomputed"), len(order)
        while n_left > 1:
            # On few genes the checks take longer than the fit, and the first round's hold for all.
            with config_context(assume_finite=True, skip_parameter_validation=n_left < len(order)):
                svm.fit(genes.T @ genes, classes)
            ranking = np.argsort(-np.square(_duals(svm, classes) @ genes.T).sum(axis=0), kind="stable")
            order[:n_left] = order[ranking]
            n_left -= max(int(self.step * n_left), 1)
            genes = genes[ranking[:n_left]]
        return 1 / (1 + np.argsort(order))


def _duals(svm: SVC, classes: np.ndarray) -> np.ndarray:
    """Pairs of classes × samples: each sample's coefficient in the SVM between those two."""
    support_classes, rows = classes[svm.support_], np.arange(len(svm.dual_coef_))[:, None]
    other = rows + (rows >= support_classes)  # libsvm gives a sample one row for each class but its own
    low, high = np.minimum(support_classes, other), np.maximum(support_classes, other)
    duals = np.zeros((len(rows) * (len(rows) + 1) // 2, len(classes)))
    duals[high * (high - 1) // 2 + low, svm.support_] = svm.dual_coef_
    return duals
