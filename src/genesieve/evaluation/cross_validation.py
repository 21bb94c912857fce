"""Out-of-fold predictions for a batch of (grid point, fold) pairs."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context

from genesieve.config.settings import RESTARTS_IN_FOLDS, Experiment, Point
from genesieve.data.archive import read_archive, write_archive
from genesieve.data.dataset import Dataset, Matrix
from genesieve.data.preprocess import Preprocessor, stored
from genesieve.evaluation.estimators import (
    NUMERICAL_ERRORS,
    NotApplicable,
    classifies_itself,
    fit_points,
    ranked_genes,
    realise,
    selection,
    suited_input,
)
from genesieve.evaluation.folds import Design, derive_seed
from genesieve.evaluation.tasks import LINEAR_SVM, predict_by_classifier, predict_by_clusters


@dataclass(frozen=True)
class Fit:
    predicted: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    """The class of each test sample of the fold."""
    genes: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    """The gene list, as sorted indices into the dataset's genes."""
    n_used: int = 0
    """How many genes the prediction needs."""
    error: str = ""


@dataclass
class Fits:
    by_number: dict[int, Fit] = field(default_factory=dict)
    """Numbered as in `Experiment.n_fits`."""
    not_applicable: str = ""

    def save(self, path: str | os.PathLike[str]) -> None:
        fits = self.by_number.values()
        records = [
            (number, len(fit.predicted), len(fit.genes), fit.n_used, fit.error)
            for number, fit in self.by_number.items()
        ]
        values = np.concatenate([[], *(part for fit in fits for part in (fit.predicted, fit.genes))])
        write_archive(path, [self.not_applicable, records], {"values": values.astype(np.int32)})

    @classmethod
    def load(cls, paths: Iterable[str | os.PathLike[str]]) -> "Fits":
        merged = cls()
        for path in paths:
            (not_applicable, records), arrays = read_archive(path)
            merged.not_applicable = merged.not_applicable or not_applicable
            values = arrays["values"]
            for number, n_test, n_listed, n_used, error in records:
                predicted, genes, values = np.split(values, [n_test, n_test + n_listed])
                merged.by_number[number] = Fit(predicted, genes, n_used, error)
        return merged


def cross_validate(dataset: Dataset, experiment: Experiment, batch: range | None = None) -> Fits:
    """The fits numbered in `batch`, or all. Whatever learns sees a fold's training samples only."""
    design = Design.of(dataset, experiment.folds, experiment.seed)
    points, batch = experiment.points(), batch or range(experiment.n_fits)
    fits = Fits()
    try:
        for fold in range(batch[0] // len(points), batch[-1] // len(points) + 1):
            numbers = range(max(batch.start, fold * len(points)), min(batch.stop, (fold + 1) * len(points)))
            in_fold = _Fold(dataset, design, experiment, fold).fits(
                [points[n % len(points)] for n in numbers]
            )
            fits.by_number.update(zip(numbers, in_fold, strict=True))
    except NotApplicable as reason:
        return Fits(not_applicable=str(reason))
    return fits


class _Fold:
    def __init__(self, dataset: Dataset, design: Design, experiment: Experiment, fold: int) -> None:
        train, test = design.split(fold)
        self.experiment, self.k, self.y = experiment, design.n_classes, design.y[train]
        self.seed = derive_seed(experiment.seed, "fold", fold)
        self.shown_labels = self.y if experiment.task == "classification" else None
        self.estimator = self._realise(experiment.estimator)
        self.classifier = self._realise(experiment.classifier or LINEAR_SVM)
        preprocessor = Preprocessor(experiment.steps)
        self.train = suited_input(
            self.estimator, preprocessor.fit_transform(dataset.matrix[train]), self.shown_labels
        )
        self.test = suited_input(
            self.estimator, preprocessor.transform(dataset.matrix[test]), self.shown_labels
        )
        self.kept = preprocessor.kept
        # Most points of a large grid select the same genes.
        self.by_selection: dict[bytes, Fit] = {}

    def fits(self, points: list[Point]) -> Iterator[Fit]:
        if self.shown_labels is not None and np.ptp(self.y) == 0:
            # The only other class is wholly in the test fold, so there is nothing to learn.
            yield from [Fit(np.full(self.test.shape[0], self.y[0]))] * len(points)
            return
        for fitted in fit_points(self.estimator, self.train, self.shown_labels, self._realise(points)):
            try:
                if isinstance(fitted, Exception):
                    raise fitted
                yield self._score(fitted)
            except NUMERICAL_ERRORS as error:
                yield Fit(error=f"{type(error).__name__}: {str(error).partition(chr(10))[0]}")

    def _score(self, fitted: Any) -> Fit:
        selected, own_classifier = (
            selection(fitted),
            self.shown_labels is not None and classifies_itself(fitted),
        )
        if selected is not None and not own_classifier:
            key = selected.tobytes()
            if key not in self.by_selection:
                predicted = self._predict(self.train[:, selected], self.test[:, selected])
                self.by_selection[key] = Fit(predicted, self.kept[selected], len(selected))
            return self.by_selection[key]
        if own_classifier:
            predicted = fitted.predict(self.test)
        else:
            predicted = self._predict(fitted.transform(self.train), fitted.transform(self.test))
        genes, _ = ranked_genes(fitted, len(self.kept), self.experiment.n_listed)
        return Fit(predicted, np.sort(self.kept[genes]), len(self.kept if selected is None else selected))

    def _predict(self, train: Matrix, test: Matrix) -> np.ndarray:
        train, test = as_columns(train), as_columns(test)
        if self.shown_labels is not None:
            return predict_by_classifier(train, self.y, test, self.classifier)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return predict_by_clusters(train, self.y, test, self.k, self.seed)

    def _realise(self, value: Any) -> Any:
        return realise(value, self.k, RESTARTS_IN_FOLDS, self.seed)


def as_columns(transformed: Any) -> Matrix:
    """A method's output as a matrix, refused if it is not finite."""
    columns = (
        sparse.csr_array(transformed)
        if sparse.issparse(transformed)
        else np.asarray(transformed, dtype=float)
    )
    if not np.isfinite(stored(columns)).all():
        raise FloatingPointError("the method's output is not finite")
    return columns
