"""What the selectors that learn from class labels share."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from genesieve.methods.selector import GeneSelector, labels_by_id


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


def class_moments(X: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's size (as a column), gene means, and summed squared deviations from those means."""
    sizes = np.bincount(classes)
    means, scatters = np.empty((2, len(sizes), X.shape[1]))
    for label in range(len(sizes)):
        members = X[classes == label]
        means[label] = members.mean(axis=0)
        members -= means[label]
        scatters[label] = np.einsum("ij,ij->j", members, members)
    return sizes[:, None], means, scatters
