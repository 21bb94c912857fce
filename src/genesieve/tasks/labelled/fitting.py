"""The fit job: a batch of methods and grid points on some splits."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from genesieve.config.experiment import RESTARTS_IN_FOLDS, Experiment, Point
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix
from genesieve.errors import InputError
from genesieve.evaluation.estimators import NUMERICAL_ERRORS, NotApplicable, error_text, realise
from genesieve.evaluation.model import Model, Training, as_seen, fit_models
from genesieve.evaluation.predictions import NO_GENE, FitFolder, Fits, Predictions
from genesieve.evaluation.predictors.predictor import Calls
from genesieve.evaluation.splits import Split, Splits, derive_seed
from genesieve.evaluation.traces import non_zero, rises


def fit_and_store(dataset: Dataset, batch: Sequence[tuple[Experiment, range, FitFolder]]) -> None:
    """Fit whatever the folders lack of these fit numbers."""
    lacking = [(experiment, folder.lacking(numbers), folder) for experiment, numbers, folder in batch]
    lacking = [(experiment, numbers, folder) for experiment, numbers, folder in lacking if numbers]
    fitted = fit_batch(dataset, [(experiment, numbers) for experiment, numbers, _ in lacking])
    for (experiment, numbers, folder), parts in zip(lacking, fitted, strict=True):
        # A dataset may turn out to need fewer repeats than were planned for it.
        if parts:
            stop = min(numbers.stop, (parts[-1].split + 1) * experiment.n_points)
            folder.save(range(numbers.start, stop), parts)


def cross_validate(dataset: Dataset, experiment: Experiment) -> Predictions:
    """All of an experiment's fits, in this process."""
    (parts,) = fit_batch(dataset, [(experiment, range(experiment.n_fits))])
    return Predictions.of(parts, Splits.of(dataset, experiment), experiment.n_points, dataset.n_classes)


def fit_batch(dataset: Dataset, batch: Sequence[tuple[Experiment, range]]) -> list[list[Fits]]:
    """Each experiment's fits of these numbers. The experiments must have the same splits."""
    fitted: list[list[Fits]] = [[] for _ in batch]
    if not batch:
        return fitted
    grids = [experiment.points() for experiment, _ in batch]
    seen = [as_seen(dataset, experiment) for experiment, _ in batch]
    # Experiments that differ in their predictor alone may share the method's fits.
    methods = [
        repr((experiment.estimator, experiment.axes, experiment.inputs, experiment.steps, numbers))
        for experiment, numbers in batch
    ]
    for number, split in enumerate(Splits.of(dataset, batch[0][0]).rows):
        shared: dict[str, tuple[Training, Matrix]] = {}
        twins: dict[str, list[Any]] = {method: [] for method in methods if methods.count(method) > 1}
        for (experiment, numbers), data, grid, method, parts in zip(
            batch, seen, grids, methods, fitted, strict=True
        ):
            if not (points := _points_on(number, experiment, numbers)):
                continue
            fits = _blank(number, points, len(split.test), dataset.n_classes)
            key = repr((experiment.inputs, experiment.steps))
            try:
                if key not in shared:
                    shared[key] = _preprocessed(data, experiment, split)
                own_points = grid[points.start : points.stop]
                parts.append(_filled(fits, experiment, *shared[key], own_points, twins.get(method)))
            except NotApplicable as reason:
                parts.append(fits._replace(not_applicable=str(reason)))
    return fitted


def _points_on(split: int, experiment: Experiment, numbers: range) -> range:
    first = split * experiment.n_points
    return range(max(numbers.start - first, 0), min(numbers.stop - first, experiment.n_points))


def _preprocessed(dataset: Dataset, experiment: Experiment, split: Split) -> tuple[Training, Matrix]:
    try:
        training = Training.of(dataset, experiment.steps, split.train)
        return training, training.preprocessor.transform(dataset.matrix[split.test])
    except InputError as error:
        raise NotApplicable(f"a fold could not be preprocessed: {error}") from error


def _blank(split: int, points: range, n_test: int, n_classes: int) -> Fits:
    return Fits(
        split,
        points.start,
        classes=np.zeros((len(points), n_test), dtype=np.int16),
        class_scores=np.zeros((len(points), n_test, n_classes), dtype=np.float32),
        genes=np.empty((len(points), 0), dtype=np.int32),
        n_used=np.zeros(len(points), dtype=int),
        n_nonzero=np.full(len(points), -1),
        n_rises=np.full(len(points), -1),
        errors=[""] * len(points),
    )


def _filled(
    fits: Fits,
    experiment: Experiment,
    training: Training,
    test: Matrix,
    points: list[Point],
    shared: list[Any] | None,
) -> Fits:
    seed = derive_seed(experiment.seed, "fold", fits.split)
    predictor = realise(experiment.predictor, len(training.class_names), RESTARTS_IN_FOLDS, seed)
    if predictor.sees_labels and np.ptp(training.y) == 0:
        # The only other class is wholly among the test samples, so there is nothing to learn.
        fits.classes[:], fits.class_scores[:] = predictor.always(training.y[0], test.shape[0])
        return fits

    lists = {}
    models = fit_models(experiment, training, points, RESTARTS_IN_FOLDS, seed, shared)
    for point, outcome in enumerate(_tested(models, test)):
        if isinstance(outcome, Exception):
            fits.errors[point] = error_text(outcome)
            continue
        model, calls = outcome
        fits.classes[point], fits.class_scores[point] = calls
        fits.n_used[point] = model.n_used
        lists[point], _ = model.ranked_genes(experiment.n_listed)
        if isinstance(coef := getattr(model.method, "coef_", None), np.ndarray):
            fits.n_nonzero[point] = np.count_nonzero(non_zero(coef))
        if len(objective := np.ravel(getattr(model.method, "objective_", []))):
            fits.n_rises[point] = np.count_nonzero(rises(objective))
    genes = np.full((len(points), max(map(len, lists.values()), default=0)), NO_GENE, dtype=np.int32)
    for point, listed in lists.items():
        genes[point, : len(listed)] = listed
    return fits._replace(genes=genes)


def _tested(models: Iterator[Model | Exception], test: Matrix) -> Iterator[tuple[Model, Calls] | Exception]:
    by_selection: dict[bytes, Calls] = {}
    for model in models:
        try:
            if isinstance(model, Exception):
                raise model
            if model.selected is None or model.classifies_itself:
                yield model, model.classify(test)
                continue
            key = model.selected.tobytes()
            if key not in by_selection:
                by_selection[key] = model.classify(test)
            yield model, by_selection[key]
        except NUMERICAL_ERRORS as error:
            yield error
