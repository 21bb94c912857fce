"""The check job: what needs the data or a method's class, looked at before any fit starts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sklearn.base import clone

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.errors import InputError, unknown
from genesieve.evaluation.estimators import realise
from genesieve.evaluation.model import Training
from genesieve.evaluation.splits import Splits
from genesieve.planning.jobs import Sources


def check_study(sources: Sources, prepared: Mapping[str, Path]) -> None:
    """Raise an InputError for the first fault. `prepared` has the datasets that are worth opening."""
    study = sources.study
    for name in sources.datasets:
        spec, experiments = study.datasets[name], study.experiments_on(name)
        n_training = spec.shape[0] * (study.folds - 1) // study.folds
        if name in prepared and experiments:
            with _blaming(f"Dataset '{name}'"):
                dataset = Dataset.load(prepared[name])
                n_training = _check_dataset(dataset, next(iter(experiments.values())))
                _check_gene_sets(dataset, sources, name)
        for method, experiment in experiments.items():
            with _blaming(f"Method '{method}' on '{name}'"):
                _check_method(experiment, spec.n_classes, n_training)
    if study.disease_pool:
        from genesieve.data.disease_pools import read_user_pool  # loads the readers, which few studies need

        with _blaming(f"Study '{study.name}'"):
            read_user_pool(study.disease_pool)


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{subject}: {error}") from error


def _check_dataset(dataset: Dataset, experiment: Experiment) -> int:
    """The number of samples in the smallest training set."""
    if dataset.n_classes < 2:
        raise InputError(
            f"all samples are of one class, '{dataset.class_names[0]}'. At least two are needed."
        )
    splits = Splits.of(dataset, experiment)
    Training.of(dataset, experiment.steps)
    return min(len(split.train) for split in splits.rows)


def _check_gene_sets(dataset: Dataset, sources: Sources, name: str) -> None:
    """Read the user's own annotation files, which no other job needs until the tables."""
    study, probe_map = sources.study, sources.probe_map(name)
    if study.gene_sets or isinstance(study.datasets[name].probe_map, Path):
        from genesieve.data.gene_sets import gene_sets_for

        gene_sets_for(dataset, probe_map if probe_map and probe_map.exists() else None, study.gene_sets)


def _check_method(experiment: Experiment, n_classes: int, n_training: int) -> None:
    parts = [experiment.estimator, experiment.grid, experiment.classifier]
    estimator, grid, classifier = realise(parts, n_classes, restarts=1, seed=0)
    if not (hasattr(estimator, "get_params") and hasattr(estimator, "__sklearn_tags__")):
        raise InputError("its class must inherit from sklearn.base.BaseEstimator.")
    if not any(hasattr(estimator, name) for name in ("get_support", "transform", "predict")):
        raise InputError("its class must be a selector, a transformer or a classifier.")
    for name in grid:
        if name not in estimator.get_params():
            raise unknown("parameter", name, estimator.get_params())
    first = {name: values[0] for name, values in grid.items()}
    for point in [first, *(first | {name: value} for name, values in grid.items() for value in values[1:])]:
        _check_parameters(clone(estimator).set_params(**point), n_training)
    if classifier is not None:
        _check_parameters(classifier, n_training)


def _check_parameters(estimator: Any, n_training: int) -> None:
    if hasattr(estimator, "_parameter_constraints"):
        estimator._validate_params()
    params = estimator.get_params()
    for name, most in (("n_neighbors", n_training - 1), ("n_components", n_training)):
        if isinstance(params.get(name), int) and params[name] > most:
            raise InputError(
                f"{name} is {params[name]}, but a fold trains on only {n_training} samples. "
                f"Set it to {most} or less under the method's 'params'."
            )
