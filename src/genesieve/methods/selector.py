"""What the gene selectors share."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted


class GeneSelector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` sets `scores_` and `support_`, one entry per gene."""

    scores_: np.ndarray
    support_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return self.support_


def labels_by_id(X: Any, y: Any) -> Any:
    """A Series of labels in the order of a frame's samples, where both have the same ids as text."""
    if not (hasattr(X, "reindex") and hasattr(y, "reindex")) or X.index.equals(y.index):
        return y
    same_ids = y.index.is_unique and set(X.index) == set(y.index)
    return y.reindex(X.index) if same_ids and X.index.inferred_type == "string" else y


def varying_genes(X: np.ndarray) -> np.ndarray:
    """A mask of the genes that are not constant, the only ones that may be selected."""
    varying = np.ptp(X[:8], axis=0) > 0  # true of most, which saves a pass over the other samples
    varying[~varying] = np.ptp(X[:, ~varying], axis=0) > 0
    return varying


def standardised(X: np.ndarray) -> np.ndarray:
    """With mean 0 and variance 1 in each gene, or 0 in a constant one. Each gene lies together in memory."""
    scaled = np.array(X, order="F")
    scaled -= scaled.mean(axis=0)
    scaled /= np.where(varying_genes(X), np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(X)), np.inf)
    return scaled


def fitted_spread(embedding: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Each gene's standard deviation over the samples of `embedding @ components`, which is not formed."""
    centred = embedding - embedding.mean(axis=0, dtype=np.float64)
    covariance = centred.T @ centred / len(centred)
    return np.sqrt(np.maximum((components * (covariance @ components)).sum(axis=0), 0))


def top_genes(scores: np.ndarray, n_genes: int, eligible: np.ndarray) -> np.ndarray:
    """A mask of the `n_genes` eligible genes that score highest; ties go to the earlier gene."""
    n_genes = min(n_genes, int(np.count_nonzero(eligible)))
    if n_genes == 0:
        return np.zeros(len(scores), dtype=bool)
    scores = np.where(eligible, scores, -np.inf)
    cut = np.partition(scores, -n_genes)[-n_genes]
    support = scores > cut
    support[np.flatnonzero(eligible & (scores == cut))[: n_genes - np.count_nonzero(support)]] = True
    return support
