"""The refit job: the chosen grid points on all samples, for the gene lists and the papers' protocol."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from genesieve.config.experiment import Experiment, Point
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, narrowed, variances
from genesieve.evaluation.estimators import NUMERICAL_ERRORS, NotApplicable, error_text, realise
from genesieve.evaluation.model import Model, Training, as_seen, checked_columns, fit_models
from genesieve.evaluation.predictors.predictor import Run
from genesieve.evaluation.records import N_MOST_VARIABLE, Choice, Refit
from genesieve.evaluation.splits import Splits, derive_seed
from genesieve.prediction.export import Fit, exported

# A fit quicker than this is timed twice, since the first call also pays for loading code.
QUICK_FIT_SECONDS = 0.7
N_GENES_SHOWN = 30


def refit_and_store(dataset: Dataset, batch: Sequence[tuple[Experiment, Choice, Path]]) -> None:
    """Make whichever of these files are not there."""
    trainings: dict[str, Training] = {}
    for experiment, choice, path in batch:
        if not path.exists():
            refit(dataset, experiment, choice, trainings).save(path)


def refit(
    dataset: Dataset, experiment: Experiment, choice: Choice, trainings: dict[str, Training] | None = None
) -> Refit:
    """`trainings` keeps the preprocessed samples, by their steps, from one call to the next."""
    trainings, steps = {} if trainings is None else trainings, repr((experiment.inputs, experiment.steps))
    try:
        if steps not in trainings:
            trainings[steps] = Training.of(as_seen(dataset, experiment), experiment.steps)
        if choice.whole_grid:
            return _best_of_grid(dataset, experiment, trainings[steps])
        return _refit(dataset, experiment, choice, trainings[steps])
    except NotApplicable as reason:
        return Refit(not_applicable=str(reason))
    except NUMERICAL_ERRORS as error:
        return Refit(not_applicable=f"its fit on all samples failed with {error_text(error)}")


def _refit(dataset: Dataset, experiment: Experiment, choice: Choice, training: Training) -> Refit:
    """Each repeat scores the point that it chose, with its share of the runs."""
    splits, points = Splits.of(dataset, experiment), experiment.points()
    runs = [
        Run(number % splits.n_repeats, derive_seed(experiment.seed, "run", number))
        for number in range(max(experiment.runs, splits.n_repeats))
    ]
    chosen = choice.by_repeat or [choice.best] * splits.n_repeats
    models, passes = {}, []
    for point in dict.fromkeys([*chosen, choice.best]):
        own_runs = [run for run in runs if chosen[run.repeat] == point]
        restarts = len(own_runs) or len(runs) // splits.n_repeats
        seed = derive_seed(experiment.seed, "refit", own_runs[0].repeat if own_runs else 0)
        model = models[point] = _fit(experiment, training, points[point], restarts, seed)
        if point == choice.best:
            seconds, how = model.fit_seconds, Fit(points[point], restarts, seed)
            if seconds < QUICK_FIT_SECONDS:
                seconds = min(seconds, _fit(experiment, training, points[point], restarts, seed).fit_seconds)
        if own_runs:
            columns = _own_columns(model, training)
            passes.append(model.predictor.in_sample(model.method, columns, dataset.y, splits, own_runs))

    best = _trimmed(models[choice.best], experiment, training, choice.max_genes or math.inf)
    genes, gene_scores = best.ranked_genes(experiment.n_listed)
    listed = np.searchsorted(training.preprocessor.kept, genes)
    return Refit(
        in_sample_classes=np.vstack([each.classes for each in passes]),
        in_sample_scores=np.concatenate([each.scores for each in passes]),
        in_sample_repeats=[repeat for each in passes for repeat in each.repeats],
        clusters=passes[0].clusters,
        n_used=[models[point].n_used for point in chosen],
        genes=genes,
        gene_scores=gene_scores,
        n_final=best.n_used,
        selects=len(genes) == best.n_used,
        fit_seconds=seconds / len(getattr(best.method, "embeddings_", [None])),
        embedding=_plane(_own_columns(best, training)),
        objective=np.ravel(getattr(best.method, "objective_", [])).astype(float),
        coef=dense(getattr(best.method, "coef_", np.empty(0))),
        candidates=training.preprocessor.kept,
        top_values=dense(training.X[:, listed[:N_GENES_SHOWN]]),
        n_most_variable=_among_the_top(listed, variances(training.X), N_MOST_VARIABLE),
        n_most_expressed=_among_the_top(listed, np.ravel(training.X.mean(axis=0)), len(listed)),
        model=exported(best, experiment, how, dataset, training)
        if choice.export and not experiment.inputs
        else {},
    )


def _trimmed(model: Model, experiment: Experiment, training: Training, max_genes: float) -> Model:
    """A model that needs too many genes gives way to the study's predictor on the best of them."""
    if model.n_used <= max_genes:
        return model
    ranked = np.searchsorted(training.preprocessor.kept, model.ranked_genes(model.n_used)[0])
    kept = np.sort((ranked if len(ranked) else model.needed)[: int(max_genes)])
    predictor = realise(experiment.predictor, len(training.class_names), 1, experiment.seed)
    predictor.fit(training.X[:, kept], training.y)
    return replace(
        model, predictor=predictor, selected=kept, needed=kept, embedding=None, classifies_itself=False
    )


def _best_of_grid(dataset: Dataset, experiment: Experiment, training: Training) -> Refit:
    """For each repeat, one pass at every grid point, of which the most accurate is kept."""
    splits, seed = Splits.of(dataset, experiment), derive_seed(experiment.seed, "refit")
    best = np.full((splits.n_repeats, len(dataset.y)), -1)
    for point, model in enumerate(fit_models(experiment, training, experiment.points(), 1, seed)):
        if isinstance(model, Exception):
            continue
        seeds = np.random.default_rng([seed, point]).integers(2**31, size=splits.n_repeats).tolist()
        runs = [Run(repeat, run_seed) for repeat, run_seed in enumerate(seeds)]
        columns = _own_columns(model, training)
        classes = model.predictor.in_sample(model.method, columns, dataset.y, splits, runs).classes
        if len(classes):
            better = (classes == dataset.y).sum(axis=1) > (best == dataset.y).sum(axis=1)
            best[better] = classes[better]
    if best.min() < 0:
        raise NotApplicable("no grid point could be fitted on all samples")
    return Refit(in_sample_classes=best, in_sample_repeats=list(range(splits.n_repeats)))


def _fit(experiment: Experiment, training: Training, point: Point, restarts: int, seed: int) -> Model:
    (model,) = fit_models(experiment, training, [point], restarts, seed)
    if isinstance(model, Exception):
        raise model
    return model


def _own_columns(model: Model, training: Training) -> Matrix:
    """The training samples' columns. Clustering takes the embedding that the fit itself arrived at."""
    if not model.predictor.sees_labels and hasattr(model.method, "embeddings_"):
        return checked_columns(model.method.embedding_, len(training.y))
    return model.columns(training.X) if model.embedding is None else model.embedding


def _among_the_top(columns: np.ndarray, scores: np.ndarray, size: int) -> int:
    return int(np.isin(columns, np.argsort(-scores, kind="stable")[:size]).sum())


def _plane(columns: Matrix) -> np.ndarray:
    if min(columns.shape) <= 2:
        return np.pad(dense(columns)[:, :2], ((0, 0), (0, max(2 - columns.shape[1], 0))))
    with np.errstate(invalid="ignore"):  # columns with no variance to explain
        return PCA(2, random_state=0).fit_transform(narrowed(columns))
