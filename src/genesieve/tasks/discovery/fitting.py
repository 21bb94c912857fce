"""The fit job of a discovery study: a batch of methods and grid points on some resamples, at each k."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.utils import get_tags

from genesieve.config.discovery import QUICK_METHODS
from genesieve.config.experiment import N_CLASSES, RESTARTS_IN_FOLDS, Experiment, Point
from genesieve.data.dataset import Dataset
from genesieve.evaluation.cluster_limits import ks_of
from genesieve.evaluation.estimators import NotApplicable, error_text, realise
from genesieve.evaluation.model import Model, Training, fit_models
from genesieve.evaluation.predictors.clustering import ClusterMatcher
from genesieve.evaluation.predictors.discovery import Clusterer
from genesieve.evaluation.predictors.gram import gram_kmeans, gram_ward
from genesieve.evaluation.splits import Splits, derive_seed
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.stored import LEFT_OUT, ClusterFits, ClusterFolder


def fit_and_store(dataset: Dataset, batch: Sequence[tuple[Experiment, range, ClusterFolder]]) -> None:
    """Fit whatever the folders lack of these fit numbers."""
    lacking = [(experiment, folder.lacking(numbers), folder) for experiment, numbers, folder in batch]
    lacking = [(experiment, numbers, folder) for experiment, numbers, folder in lacking if numbers]
    fitted = fit_batch(dataset, [(experiment, numbers) for experiment, numbers, _ in lacking])
    for (_, numbers, folder), parts in zip(lacking, fitted, strict=True):
        folder.save(numbers, parts)


def fit_batch(dataset: Dataset, batch: Sequence[tuple[Experiment, range]]) -> list[list[ClusterFits]]:
    """Each experiment's fits of these numbers. One fit is a grid point on a resample, at every k."""
    cohorts: dict[str, Cohort] = {}
    fitted = []
    for experiment, numbers in batch:
        ks, splits = ks_of(dataset, experiment), Splits.of(dataset, experiment)
        if (key := repr(experiment.steps)) not in cohorts:
            cohorts[key] = Cohort.of(dataset, experiment.steps)
        fitted.append(list(_fits(cohorts[key], experiment, ks, splits, numbers)))
    return fitted


def _fits(
    cohort: Cohort, experiment: Experiment, ks: list[int], splits: Splits, numbers: range
) -> Iterator[ClusterFits]:
    grid = experiment.points()
    for number, split in enumerate(splits.rows):
        first, stop = (max(end - number * len(grid), 0) for end in (numbers.start, numbers.stop))
        if not (points := grid[first:stop]):
            continue
        rows = split.train[~cohort.is_outlier[split.train]]
        seed = derive_seed(experiment.seed, "fold", number)
        clusters = np.full((len(points), len(ks), len(cohort.groups)), LEFT_OUT, dtype=np.int16)
        fits = ClusterFits(number, first, clusters, [""] * len(points))
        try:
            for point, k, outcome in _outcomes(cohort, rows, experiment, points, ks, seed):
                if isinstance(outcome, Exception):
                    fits.errors[point] = fits.errors[point] or f"k = {k}: {error_text(outcome)}"
                else:
                    clusters[point, ks.index(k), rows] = outcome
        except NotApplicable as reason:
            fits = fits._replace(not_applicable=str(reason))
        yield fits


def _outcomes(
    cohort: Cohort, rows: np.ndarray, experiment: Experiment, points: list[Point], ks: list[int], seed: int
) -> Iterator[tuple[int, int, np.ndarray | Exception]]:
    """For each point and k, the clusters of these rows, or the error that the fit ended in."""
    if experiment.inputs:
        raise NotApplicable("it sees no genes, so it can find no subtypes")
    if _is_plain(experiment, "Ward"):
        cuts = gram_ward(cohort.gram[np.ix_(rows, rows)], ks)
        yield from ((0, k, clusters) for k, clusters in zip(ks, cuts, strict=True))
        return
    if _is_plain(experiment, "kmeans"):
        gram = cohort.gram[np.ix_(rows, rows)]
        yield from ((0, k, gram_kmeans(gram, k, seed)[0]) for k in ks)
        return

    estimator = Clusterer(ks[0]).with_defaults(experiment.estimator)
    needs_shift = get_tags(realise(estimator, ks[0], RESTARTS_IN_FOLDS, seed)).input_tags.positive_only
    X = (cohort.non_negative if needs_shift else cohort.X)[rows]
    uses_k = np.array([_uses_k(estimator, point) for point in points])
    # Each round is one fit of some points, and the values of k that it serves.
    rounds = [(np.flatnonzero(~uses_k), ks), *((np.flatnonzero(uses_k), [k]) for k in ks)]
    for positions, served in rounds:
        if not len(positions):
            continue
        predictor = experiment.predictor | {"params": experiment.predictor["params"] | {"ks": served}}
        training = Training(cohort.preprocessor, X, np.zeros(len(rows), dtype=int), np.arange(served[0]), 0)
        own_points = [points[at] for at in positions]
        models = fit_models(
            replace(experiment, predictor=predictor), training, own_points, RESTARTS_IN_FOLDS, seed
        )
        for at, model in zip(positions.tolist(), models, strict=True):
            yield from ((at, k, _clusters(model, k)) for k in served)


def _is_plain(experiment: Experiment, method: str) -> bool:
    """Whether it is this default method, with nothing changed."""
    return {"params": {}} | experiment.estimator == QUICK_METHODS[method] and not experiment.grid


def _uses_k(estimator: dict, point: Point) -> bool:
    values = [*(estimator.get("params", {}) | point).values()]
    return json.dumps(N_CLASSES) in json.dumps(values)


def _clusters(model: Model | Exception, k: int) -> np.ndarray | Exception:
    if isinstance(model, Exception):
        return model
    if isinstance(model.predictor, Clusterer):
        return model.predictor.by_k_[k]
    if isinstance(model.predictor, ClusterMatcher):
        return model.predictor.clusters_
    return ValueError("it selects no gene")
