"""A model: preprocessing, a method and a predictor. A fold and the fit on all samples make it alike."""

import pkgutil
import time
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from genesieve.config.experiment import Experiment, Point
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, stored
from genesieve.data.preprocess import Preprocessor
from genesieve.data.step_names import Step
from genesieve.evaluation.estimators import (
    NUMERICAL_ERRORS,
    as_fitted_on,
    fit_points,
    ignores_labels,
    named_frame,
    needs_gene_names,
    realise,
    suited_input,
)
from genesieve.evaluation.genes import copied_genes, needed_genes, ranked_genes, selection
from genesieve.evaluation.predictors.predictor import Calls, Constant, Predictor


@dataclass(frozen=True)
class Training:
    """Preprocessed training samples, which every method and grid point on a split shares."""

    preprocessor: Preprocessor
    X: Matrix
    y: np.ndarray
    class_names: np.ndarray
    largest_class: int
    """Of the whole dataset. A stratified fold's own would score below chance on small, balanced data."""
    genes: Sequence[str] | None = None
    """The ids of the columns of X, where they are not those that the preprocessor gives."""

    @property
    def gene_ids(self) -> np.ndarray:
        if self.genes is None:
            return self.preprocessor.get_feature_names_out()
        return np.array(self.genes, dtype=object)

    @classmethod
    def of(cls, dataset: Dataset, steps: Sequence[Step], rows: np.ndarray | None = None) -> Training:
        """Of these rows of the dataset, or of all."""
        matrix, y = (dataset.matrix, dataset.y) if rows is None else (dataset.matrix[rows], dataset.y[rows])
        preprocessor = Preprocessor(dataset.spelt_out(steps))
        X = preprocessor.fit_transform(matrix, genes=dataset.genes, copy=rows is None)
        return cls(preprocessor, X, y, dataset.class_names, int(np.bincount(dataset.y).argmax()))


def as_seen(dataset: Dataset, experiment: Experiment) -> Dataset:
    """The dataset as the method is to see it."""
    return pkgutil.resolve_name(experiment.inputs)(dataset) if experiment.inputs else dataset


@dataclass(frozen=True)
class Model:
    preprocessor: Preprocessor
    method: Any
    predictor: Predictor
    class_names: np.ndarray
    selected: np.ndarray | None
    """The preprocessed columns that a selector keeps; None for any other method."""
    needed: np.ndarray
    """The preprocessed columns that a prediction can depend on."""
    embedding: Matrix | None
    """The training samples' columns, for a method that makes new ones."""
    classifies_itself: bool
    takes_sparse: bool
    fit_seconds: float
    """Processor time of the method's fit alone."""

    @property
    def genes(self) -> list[str]:
        """The ids of the genes that reach the predictor, as they are or through an embedding."""
        return self.preprocessor.get_feature_names_out()[self.needed].tolist()

    @property
    def n_used(self) -> int:
        return len(self.needed)

    def predict(self, X: Any) -> np.ndarray:
        """The class of each sample of a frame, whose genes go by id, or of a matrix like the training one."""
        return self.class_names[self.classify(self.preprocessor.transform(X)).classes]

    def classify(self, preprocessed: Matrix) -> Calls:
        X = preprocessed if self.takes_sparse else dense(preprocessed)
        return self.predictor.classify(X if self.classifies_itself else self.columns(X))

    def columns(self, preprocessed: Matrix) -> Matrix:
        """What the method makes of some samples: its genes' values, or an embedding."""
        X = preprocessed if self.takes_sparse else dense(preprocessed)
        if self.selected is not None:
            return X[:, self.selected]
        return X if self.classifies_itself else transformed(self.method, X)

    def ranked_genes(self, n_listed: int) -> tuple[np.ndarray, np.ndarray]:
        """The gene list, best first, as indices into the dataset's genes; and the genes' scores."""
        kept = self.preprocessor.kept
        is_short = self.selected is not None or len(self.needed) <= min(n_listed, len(kept) - 1)
        genes = self.needed if is_short else None
        columns, scores = ranked_genes(self.method, genes, self.embedding, len(kept), n_listed)
        return kept[columns], scores


def fit_models(
    experiment: Experiment,
    training: Training,
    points: Sequence[Point],
    restarts: int,
    seed: int,
    shared: list[Any] | None = None,
) -> Iterator[Model | Exception]:
    """For each grid point, its model or the numerical error that it ended in. May raise `NotApplicable`.

    `shared` passes the fits of a method that ignores labels from one task's call to the next.
    """
    predictor = realise(experiment.predictor, len(training.class_names), restarts, seed)
    estimator, points = realise(
        [predictor.with_defaults(experiment.estimator), list(points)], predictor.n_classes, restarts, seed
    )
    labels = training.y if predictor.sees_labels else None
    X = suited_input(estimator, training.X, labels)
    given = named_frame(X, training.gene_ids) if needs_gene_names(estimator) else X
    methods: Iterable[Any] = fit_points(estimator, given, labels, points)
    if shared is not None and ignores_labels(estimator, points):
        if not shared:
            shared.extend(list(methods))  # all or nothing, should a fit raise
        methods = shared
    # Most points of a large grid select the same genes, and can share one predictor.
    by_selection: dict[bytes, Predictor] = {}

    def assemble(method: Any, seconds: float) -> Model:
        if needs_gene_names(method):
            method.feature_names_in_ = training.gene_ids
        selected = selection(method, X.shape[1])
        built_in = predictor.within(method, X, training.y)
        embedding = None if built_in or selected is not None else transformed(method, X)
        if embedding is not None and (selected := copied_genes(X, embedding)) is not None:
            embedding = None
        if built_in:
            fitted = built_in
        elif selected is None:
            fitted = copy(predictor).fit(embedding, training.y)
        elif not len(selected):
            fitted = Constant(predictor.n_classes, training.largest_class)
        else:
            if selected.tobytes() not in by_selection:
                by_selection[selected.tobytes()] = copy(predictor).fit(X[:, selected], training.y)
            fitted = by_selection[selected.tobytes()]
        needed = needed_genes(method, X) if selected is None else selected
        return Model(
            preprocessor=training.preprocessor,
            method=method,
            predictor=fitted,
            class_names=training.class_names,
            selected=selected,
            needed=needed,
            embedding=embedding,
            classifies_itself=bool(built_in),
            takes_sparse=sparse.issparse(X),
            fit_seconds=seconds,
        )

    start = time.process_time()
    for method in methods:
        try:
            yield method if isinstance(method, Exception) else assemble(method, time.process_time() - start)
        except NUMERICAL_ERRORS as error:
            yield error
        start = time.process_time()


def transformed(method: Any, X: Matrix) -> Matrix:
    return checked_columns(method.transform(as_fitted_on(method, X)), X.shape[0])


def checked_columns(output: Any, n_samples: int) -> Matrix:
    """A method's output as a matrix of samples × columns."""
    columns = sparse.csr_array(output) if sparse.issparse(output) else np.asarray(output, dtype=float)
    if columns.ndim != 2 or columns.shape[0] != n_samples:
        raise ValueError(
            f"transform must give a row for each of {n_samples} samples, not shape {columns.shape}"
        )
    if not np.isfinite(stored(columns)).all():
        raise FloatingPointError("the method's output is not finite")
    return columns
