"""The check job: what needs the data or a method's class, looked at before any fit starts."""

import inspect
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sklearn.base import clone

from genesieve.config.experiment import Experiment
from genesieve.config.settings import Faults, Study
from genesieve.config.sources import Sources
from genesieve.data.dataset import Dataset
from genesieve.errors import InputError, unknown
from genesieve.evaluation.estimators import error_text, realise
from genesieve.evaluation.model import Training
from genesieve.evaluation.splits import Splits

type DatasetCheck = Callable[[Dataset, Experiment], int]


def check_studies(studies: Iterable[tuple[Sources, Mapping[str, Path], DatasetCheck]]) -> None:
    """Raise one InputError for all faults. Each study comes with its datasets and its task's check."""
    faults: Faults = {}
    for sources, prepared, check in studies:
        study = sources.study
        for name in sources.datasets:
            n_training, experiments = _training_size(study, name), study.experiments_on(name)
            if name in prepared and experiments:
                with _noting(faults, study, f"Dataset '{name}'"):
                    dataset = Dataset.load(prepared[name])
                    n_training = check(dataset, next(iter(experiments.values())))
                    _check_gene_sets(dataset, sources, name)
            _check_methods(study, name, n_training, faults)
        if study.disease_pool:
            from genesieve.data.disease_pools import read_user_pool  # loads the readers, which few need

            with _noting(faults, study, f"Study '{study.name}'"):
                read_user_pool(study.disease_pool)
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults.values())))


def faults_without_data(studies: Iterable[Study], code_dir: Path) -> Faults:
    sys.path.append(str(code_dir))
    faults: Faults = {}
    for study in studies:
        for name in study.datasets:
            _check_methods(study, name, _training_size(study, name), faults)
    return faults


def _training_size(study: Study, name: str) -> int:
    """No limit where the shape is a guess."""
    spec = study.datasets[name]
    return sys.maxsize if spec.custom or not spec.recipe else spec.shape[0] * (study.folds - 1) // study.folds


def _check_methods(study: Study, dataset: str, n_training: int, faults: Faults) -> None:
    for method, experiment in study.experiments_on(dataset).items():
        with _noting(faults, study, f"Method '{method}' on '{dataset}'", method):
            _check_method(experiment, study.datasets[dataset].n_classes, n_training)


@contextmanager
def _noting(faults: Faults, study: Study, subject: str, method: str = "") -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a user's module may raise anything
        if not (method or isinstance(error, ValueError)):
            raise
        cause = str(error) if isinstance(error, ValueError) else error_text(error)
        faults.setdefault((study.name, method or subject), f"{subject}: {cause}")


def check_labelled(dataset: Dataset, experiment: Experiment) -> int:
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
    if not any(hasattr(estimator, name) for name in ("get_support", "transform", "predict", "fit_predict")):
        raise InputError("its class must be a selector, a transformer, a classifier or a clusterer.")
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
    if type(estimator).__module__.startswith("genesieve."):
        _check_own_parameters(estimator)
    for name, most in (("n_neighbors", n_training - 1), ("n_components", n_training)):
        if isinstance(params.get(name), int) and params[name] > most:
            raise InputError(
                f"{name} is {params[name]}, but a fold trains on only {n_training} samples. "
                f"Set it to {most} or less under the method's 'params'."
            )


def _check_own_parameters(estimator: Any) -> None:
    """The package's methods would say so only in a fit. Their defaults show what kind each parameter is."""
    for name, parameter in inspect.signature(type(estimator)).parameters.items():
        value, kind = getattr(estimator, name, None), type(parameter.default)
        if value is None or kind not in (int, float):
            continue
        if kind is int and name.startswith(("n_", "max_")) and not (isinstance(value, int) and value > 0):
            raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")
        if not (isinstance(value, int | float) and 0 <= value < math.inf):
            raise InputError(f"{name} must be a finite number that is not negative, not {value!r}.")
    if hasattr(estimator, "_check_parameters"):
        estimator._check_parameters()
