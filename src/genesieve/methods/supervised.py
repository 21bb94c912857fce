"""What the selectors that learn from class labels share."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import Tags, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from genesieve.methods.selector import GeneSelector, labels_by_id, top_genes, varying_genes


class SupervisedSelector(GeneSelector):
    """A selector that fits in two stages: `_prepare` ignores the parameters, so a grid runs it once."""

    classes_: np.ndarray

    def fit(self, X: Any, y: Any) -> Self:
        self._select(self._prepare(*self._read(X, y)))
        return self

    def fit_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield `clone(self).set_params(**point).fit(X, y)` for each point, in order."""
        reader = clone(self)
        prepared = reader._prepare(*reader._read(X, y))
        learnt = {name: value for name, value in vars(reader).items() if name.endswith("_")}
        for point in points:
            estimator = clone(self).set_params(**point)
            vars(estimator).update(learnt)
            estimator._select(prepared)
            yield estimator

    def _prepare(self, X: np.ndarray, classes: np.ndarray) -> Any:
        raise NotImplementedError

    def _select(self, prepared: Any) -> None:
        raise NotImplementedError

    def _read(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """X as a dense float64 array, and each sample's index into `classes_`."""
        X, y = validate_data(self, X, labels_by_id(X, y), accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"{type(self).__name__} needs two classes or more, but y has only one class.")
        return (X.toarray() if sparse.issparse(X) else X), classes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags


class _Candidates(NamedTuple):
    X: np.ndarray
    """The genes that vary."""
    classes: np.ndarray
    varying: np.ndarray
    learnt: dict[str, Any]
    """By the parameters other than `n_genes`."""


class Ranker(SupervisedSelector):
    """Keeps the `n_genes` genes that score highest. A grid ranks once for all its sizes.

    A subclass supplies `_score`. If its scores depend on the size, it supplies `_learn` and `_scores_from`.
    All three see only the genes that vary.
    """

    n_genes: int
    _fills_up = True
    """Whether a gene that scores 0 may be kept."""

    def _score(self, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _learn(self, X: np.ndarray, classes: np.ndarray) -> Any:
        return self._score(X, classes)

    def _scores_from(self, learnt: Any, varying: np.ndarray) -> np.ndarray:
        return learnt

    def _prepare(self, X: np.ndarray, classes: np.ndarray) -> _Candidates:
        varying = varying_genes(X)
        return _Candidates(X if varying.all() else X.compress(varying, axis=1), classes, varying, {})

    def _select(self, prepared: _Candidates) -> None:
        check_scalar(self.n_genes, "n_genes", Integral, min_val=1)
        X, classes, varying, learnt = prepared
        self.scores_, key = np.zeros(len(varying)), repr(self.get_params() | {"n_genes": None})
        if varying.any():
            if key not in learnt:
                learnt[key] = self._learn(X, classes)
            self.scores_[varying] = self._scores_from(learnt[key], varying)
        self.support_ = top_genes(self.scores_, self.n_genes, varying if self._fills_up else self.scores_ > 0)


def class_moments(X: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's size (as a column), gene means, and summed squared deviations from those means."""
    sizes = np.bincount(classes)[:, None]
    means, scatters = np.zeros((2, len(sizes), X.shape[1]))
    # A sample stays in the cache, where a copy of a whole class would not.
    for sample, label in zip(X, classes, strict=True):
        means[label] += sample
    means /= sizes
    for sample, label in zip(X, classes, strict=True):
        scatters[label] += (sample - means[label]) ** 2
    return sizes, means, scatters
