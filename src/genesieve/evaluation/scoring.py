"""The score job: from a dataset's out-of-fold predictions to each method's grid point and held-out scores."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.evaluation.predictions import Fits, Predictions
from genesieve.evaluation.protocols import held_out_scores
from genesieve.evaluation.result import Score, Scores, Tuning
from genesieve.evaluation.splits import Splits


def score(
    dataset: Dataset,
    experiments: Mapping[str, Experiment],
    fits: Mapping[str, list[Fits]],
    metrics: Sequence[str],
) -> Scores:
    """`experiments` and `fits` are by method."""
    splits = Splits.of(dataset, next(iter(experiments.values())))
    tunings = {}
    for method, experiment in experiments.items():
        predictions = Predictions.of(fits[method], splits, experiment.n_points, dataset.n_classes)
        tunings[method] = tune(dataset, experiment, predictions, metrics)
    return Scores(tunings, np.array([splits.fold_of(repeat) for repeat in range(splits.n_repeats)]))


def tune(
    dataset: Dataset, experiment: Experiment, predictions: Predictions, metrics: Sequence[str]
) -> Tuning:
    if predictions.not_applicable:
        return Tuning(not_applicable=predictions.not_applicable)
    sound = np.flatnonzero([not error for error in predictions.errors])
    if not len(sound):
        return Tuning(not_applicable=f"every grid point failed, the first with {predictions.errors[0]}")
    classes = predictions.classes[sound, 0]
    grid_accuracy = np.full(experiment.n_points, np.nan)
    grid_accuracy[sound] = (classes == dataset.y).mean(axis=1)
    best = int(np.nanargmax(grid_accuracy))
    held_out, right = held_out_scores(classes, dataset, experiment.seed)
    n_used = predictions.n_used[best]
    return Tuning(
        held_out={name: held_out[name] for name in metrics}
        | {"n_genes": Score(float(n_used.mean()), int(n_used.min()), int(n_used.max()))},
        points=experiment.points(),
        best=best,
        best_by_repeat=[best],
        failures=dict(Counter(filter(None, predictions.errors))),
        distinct_lists=_distinct_lists(predictions.genes[sound]),
        grid_accuracy=grid_accuracy,
        fold_genes=predictions.gene_lists(best),
        predicted=predictions.classes[best],
        held_out_right=right,
    )


def _distinct_lists(genes: np.ndarray) -> float | None:
    if not genes.size:
        return None
    by_split = np.sort(genes, axis=2).swapaxes(0, 1)
    return float(np.mean([len({listed.tobytes() for listed in lists}) for lists in by_split]))
