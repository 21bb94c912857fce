"""From a grid's out-of-fold predictions to a result: choose the best point and refit on all samples."""

import time
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.decomposition import PCA

from genesieve.config.settings import Experiment
from genesieve.data.dataset import Dataset, Matrix, dense
from genesieve.data.preprocess import Preprocessor
from genesieve.errors import InputError
from genesieve.evaluation.cross_validation import Fits, as_columns, cross_validate
from genesieve.evaluation.estimators import (
    NotApplicable,
    classifies_itself,
    fit_point,
    ranked_genes,
    realise,
    selection,
    suited_input,
)
from genesieve.evaluation.folds import Design, derive_seed
from genesieve.evaluation.metrics import METRICS, binomial_intervals, confusion, match_clusters
from genesieve.evaluation.result import Result, Score
from genesieve.evaluation.tasks import LINEAR_SVM, cluster, cross_validate_columns, narrowed
from genesieve.evaluation.tuning import held_out_scores

# A fit quicker than this is timed twice, since the first call also pays for loading code.
QUICK_FIT_SECONDS = 0.7


def evaluate(dataset: Dataset, experiment: Experiment, fits: Fits | None = None) -> Result:
    """Both protocols' scores. The grid is cross-validated here unless `fits` has it already."""
    fits = fits or cross_validate(dataset, experiment)
    if fits.not_applicable:
        return Result(fits.not_applicable)
    design = Design.of(dataset, experiment.folds, experiment.seed)
    try:
        return _refit(dataset, design, experiment, _tune(design, experiment, fits))
    except NotApplicable as reason:
        return Result(str(reason))


def _tune(design: Design, experiment: Experiment, fits: Fits) -> Result:
    points = experiment.points()
    by_point = [
        [fits.by_number[n] for n in range(p, experiment.n_fits, len(points))] for p in range(len(points))
    ]
    errors = [next((fit.error for fit in folds if fit.error), "") for folds in by_point]
    sound = np.flatnonzero([not error for error in errors])
    if not len(sound):
        raise InputError(f"Every grid point failed. The first: {errors[0]}")

    in_fold_order = np.array([np.concatenate([fit.predicted for fit in by_point[p]]) for p in sound])
    predictions = np.empty_like(in_fold_order)
    predictions[:, np.argsort(design.fold_of, kind="stable")] = in_fold_order
    grid_accuracy = np.full(len(points), np.nan)
    grid_accuracy[sound] = (predictions == design.y).mean(axis=1)
    winner = int(grid_accuracy[sound].argmax())
    best_folds = by_point[sound[winner]]

    scores, right = held_out_scores(predictions, design, experiment.seed)
    n_used = [fit.n_used for fit in best_folds]
    scores["n_genes"] = Score(float(np.mean(n_used)), min(n_used), max(n_used))
    lists = [{by_point[p][fold].genes.tobytes() for p in sound} for fold in range(experiment.folds)]
    return Result(
        scores={"held_out": scores},
        points=points,
        best=int(sound[winner]),
        failures=dict(Counter(filter(None, errors))),
        distinct_lists=float(np.mean([len(seen) for seen in lists])) if any(map(any, lists)) else None,
        grid_accuracy=grid_accuracy,
        fold_genes=[fit.genes.tolist() for fit in best_folds],
        predicted=predictions[winner],
        held_out_right=right,
    )


def _refit(dataset: Dataset, design: Design, experiment: Experiment, tuned: Result) -> Result:
    clustering = experiment.task == "clustering"
    seed = derive_seed(experiment.seed, "refit")
    estimator, point, classifier = realise(
        [experiment.estimator, tuned.points[tuned.best], experiment.classifier or LINEAR_SVM],
        design.n_classes,
        experiment.runs,
        seed,
    )
    labels = None if clustering else design.y
    preprocessor = Preprocessor(experiment.steps)
    X = suited_input(estimator, preprocessor.fit_transform(dataset.matrix), labels)
    fitted, seconds = _timed_fit(estimator, X, labels, point)

    selected = selection(fitted)
    own_classifier = not clustering and classifies_itself(fitted)
    if clustering and hasattr(fitted, "embeddings_"):
        columns = as_columns(fitted.embedding_)
    elif selected is not None:
        columns = X[:, selected]
    else:
        columns = X if own_classifier else as_columns(fitted.transform(X))
    restarts = list(getattr(fitted, "embeddings_", [columns]))
    clusters = np.empty((1, 0), dtype=int)
    if clustering:
        clusters = _cluster_runs(restarts, design.n_classes, experiment)
        predicted = np.array([match_clusters(design.y, run, design.n_classes)[run] for run in clusters])
    elif own_classifier and selected is None:
        # Nothing was chosen from all samples but the grid point, whose folds are there already.
        predicted = tuned.predicted[None]
    else:
        predicted = cross_validate_columns(
            columns, design, fitted if own_classifier else classifier, own_classifier
        )[None]

    n_used = X.shape[1] if selected is None else len(selected)
    scores = _in_sample_scores(design, predicted, clustering) | {"n_genes": Score(n_used, n_used, n_used)}
    genes, gene_scores = ranked_genes(fitted, X.shape[1], experiment.n_listed)
    return replace(
        tuned,
        scores={"in_sample": scores, **tuned.scores},
        fit_seconds=seconds / len(restarts),
        selects=selected is not None,
        genes=preprocessor.kept[genes],
        gene_scores=gene_scores,
        in_sample_predicted=predicted[0],
        clusters=clusters[0],
        in_sample_right=(predicted == design.y).mean(axis=0),
        embedding=_plane(columns),
        objective=np.ravel(getattr(fitted, "objective_", [])).astype(float),
        coef=dense(getattr(fitted, "coef_", np.empty(0))),
    )


def _timed_fit(estimator: Any, X: Matrix, y: np.ndarray | None, point: dict[str, Any]) -> tuple[Any, float]:
    times: list[float] = []
    while not times or (len(times) == 1 and times[0] < QUICK_FIT_SECONDS):
        start = time.process_time()
        fitted = fit_point(estimator, X, y, point)
        times.append(time.process_time() - start)
    return fitted, min(times)


def _cluster_runs(restarts: list[Matrix], k: int, experiment: Experiment) -> np.ndarray:
    """Runs × samples: k-means on each restart's columns in turn, from that run's own starts."""
    restarts = [narrowed(columns) for columns in restarts]
    seeds = (derive_seed(experiment.seed, "run", run) for run in range(experiment.runs))
    return np.array([cluster(restarts[run % len(restarts)], k, seed) for run, seed in enumerate(seeds)])


def _in_sample_scores(design: Design, predicted: np.ndarray, clustering: bool) -> dict[str, Score]:
    counts = confusion(design.y, predicted, design.n_classes)
    if not clustering:
        intervals = binomial_intervals(counts[0])
        return {name: Score(float(metric(counts[0])), *intervals[name]) for name, metric in METRICS.items()}
    spreads = {
        name: (float(metric(counts).mean()), float(metric(counts).std())) for name, metric in METRICS.items()
    }
    return {name: Score(mean, mean - sd, min(mean + sd, 1), sd) for name, (mean, sd) in spreads.items()}


def _plane(columns: Matrix) -> np.ndarray:
    if min(columns.shape) <= 2:
        return np.pad(dense(columns)[:, :2], ((0, 0), (0, max(2 - columns.shape[1], 0))))
    with np.errstate(invalid="ignore"):  # columns with no variance to explain
        return PCA(2, random_state=0).fit_transform(narrowed(columns))
