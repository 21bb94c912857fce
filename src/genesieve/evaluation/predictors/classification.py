"""Classification: a classifier on the method's standardised columns, or the method's own predictions."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from genesieve.data.matrices import Matrix, dense
from genesieve.evaluation.estimators import as_fitted_on, classifies_itself, needs_gene_names
from genesieve.evaluation.predictors.predictor import (
    Calls,
    InSample,
    Predictor,
    Run,
    log_shares,
    weakest_wins,
)
from genesieve.evaluation.splits import Splits


@dataclass
class Classifier(Predictor):
    """Gives the largest training class where it has nothing to go by."""

    n_classes: int
    classifier: Any
    sees_labels = True

    def fit(self, columns: Matrix, y: np.ndarray) -> Self:
        self.largest_class_, self.fitted_ = int(np.bincount(y).argmax()), None
        if columns.shape[1] and np.ptp(y):
            self._learn_scale(columns)
            self.fitted_ = clone(self.classifier).fit(self._scaled(columns), y)
        return self

    def classify(self, columns: Matrix) -> Calls:
        if self.fitted_ is None:
            return self.always(self.largest_class_, columns.shape[0])
        scaled = self._scaled(columns)
        if hasattr(self.fitted_, "decision_function_shape"):  # an SVM, whose votes would be coarse scores
            svm, known = copy(self.fitted_), self.fitted_.classes_
            svm.decision_function_shape, svm.break_ties = "ovo", False
            scores = self._spread(weakest_wins(svm.decision_function(scaled), len(known)), known)
            return Calls(scores.argmax(axis=1), scores)
        classes = np.asarray(self.fitted_.predict(scaled))
        if classes.shape != columns.shape[:1] or not np.isin(classes, np.arange(self.n_classes)).all():
            raise ValueError("predict must give each sample one of the classes that fit was given")
        classes = classes.astype(int)
        return Calls(classes, self._scores(self.fitted_, scaled, classes))

    def within(self, method: Any, X: Matrix, y: np.ndarray) -> Predictor | None:
        if not classifies_itself(method):
            return None
        predictor = OwnClassifier(self.n_classes, method)
        predictor.fitted_ = method
        return predictor

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        """Cross-validates the classifier alone, once for each repeat."""
        repeats = sorted({run.repeat for run in runs})
        classes = np.empty((len(repeats), len(y)), dtype=int)
        scores = np.empty((*classes.shape, self.n_classes), dtype=np.float32)
        for row, repeat in enumerate(repeats):
            for split in splits.of_repeat(repeat):
                fitted = copy(self).fit(columns[split.train], y[split.train])
                classes[row, split.test], scores[row, split.test] = fitted.classify(columns[split.test])
        return InSample(repeats, classes, scores=scores)

    def _learn_scale(self, columns: Matrix) -> None:
        columns = dense(columns)
        self.means_ = columns.mean(axis=0)
        self.deviations_ = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), 1)

    def _scaled(self, columns: Matrix) -> Matrix:
        return (dense(columns) - self.means_) / self.deviations_

    def _scores(self, fitted: Any, columns: Matrix, classes: np.ndarray) -> np.ndarray:
        known = getattr(fitted, "classes_", None)
        for name in ("decision_function", "predict_proba"):
            if known is not None and hasattr(fitted, name):
                scores = np.asarray(getattr(fitted, name)(columns))
                if name == "predict_proba":
                    scores = log_shares(scores)
                elif scores.ndim == 1:
                    scores = weakest_wins(scores, 2)
                if scores.shape[1] == len(known):
                    return self._spread(scores, known)
        return np.eye(self.n_classes, dtype=np.float32)[classes]


class OwnClassifier(Classifier):
    """A method that is itself a classifier. It takes the values as they are."""

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        if not hasattr(method, "get_support") or not columns.shape[1] or needs_gene_names(method):
            # All samples chose nothing but the grid point, whose folds have been fitted already.
            return InSample([], np.empty((0, len(y)), dtype=int))
        return super().in_sample(method, columns, y, splits, runs)

    def _learn_scale(self, columns: Matrix) -> None:
        pass

    def _scaled(self, columns: Matrix) -> Matrix:
        return as_fitted_on(self.classifier, columns)
