"""Checks that need the data or a method's class, made before any fit starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sklearn.base import clone

from genesieve.config.settings import DatasetSpec, Experiment, StudyInputs
from genesieve.data.dataset import Dataset
from genesieve.data.disease_pools import read_user_pool
from genesieve.data.gene_sets import gene_sets_for
from genesieve.data.prepare import prepare
from genesieve.data.preprocess import Preprocessor
from genesieve.errors import InputError, unknown
from genesieve.evaluation.estimators import realise
from genesieve.evaluation.folds import Design
from genesieve.planning.job_logs import use_code_dir
from genesieve.planning.plan import Plan


def preflight(plan: Plan) -> None:
    """Raise an InputError for the first fault that would fail one of the pending evaluations."""
    use_code_dir(plan.code_dir)
    training_sizes: dict[tuple[str, int], int] = {}
    for job in plan.pending:
        dataset, experiment = job.workload.dataset, job.workload.experiment
        key = repr(dataset), experiment.folds
        if key not in training_sizes:
            with _blaming(f"Dataset '{dataset.name}'"):
                training_sizes[key] = _check_dataset(plan, job.dataset, dataset, experiment)
        with _blaming(f"Method '{job.workload.method.name}' on '{dataset.name}'"):
            _check_method(experiment, dataset.n_classes, training_sizes[key])
    for inputs in plan.studies.values():
        with _blaming(f"Study '{inputs.study.name}'"):
            _check_annotation(plan, inputs)


@contextmanager
def _blaming(subject: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"{subject}: {error}") from error


def _check_dataset(plan: Plan, path: Path, spec: DatasetSpec, experiment: Experiment) -> int:
    """The number of samples in the smallest training set."""
    if not (spec.custom and _stored(plan, path)):
        return spec.shape[0] * (experiment.folds - 1) // experiment.folds
    dataset = Dataset.load(path)
    design = Design.of(dataset, experiment.folds, experiment.seed)
    if design.n_classes < 2:
        raise InputError(f"all samples are of one class, '{design.class_names[0]}'. At least two are needed.")
    Preprocessor(spec.steps).fit_transform(dataset.matrix)
    return design.fewest_training_samples


def _stored(plan: Plan, path: Path) -> bool:
    """Store a matrix now, unless it waits for a download."""
    job = plan.preparations[path.stem]
    if (
        not path.exists()
        and all(map(Path.exists, job.files))
        and all(_stored(plan, part) for part in job.parts)
    ):
        prepare(job.recipe, job.files, job.parts).save(path)
    return path.exists()


def _check_annotation(plan: Plan, inputs: StudyInputs) -> None:
    """Read the user's own annotation files, which no job needs until the tables."""
    study = inputs.study
    if study.disease_pool:
        read_user_pool(study.disease_pool)
    for name, path in inputs.datasets.items():
        source = study.datasets[name].probe_map
        probe_map = inputs.annotation.get(source) if source else None
        if (study.gene_sets or isinstance(source, Path)) and _stored(plan, path):
            gene_sets_for(
                Dataset.load(path), probe_map if probe_map and probe_map.exists() else None, study.gene_sets
            )


def _check_method(experiment: Experiment, n_classes: int, n_training: int) -> None:
    estimator, grid, classifier = realise(
        [experiment.estimator, experiment.grid, experiment.classifier], n_classes, 1, 0
    )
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
