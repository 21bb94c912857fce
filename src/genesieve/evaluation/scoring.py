"""The score job: from a dataset's out-of-fold predictions to each method's grid point and held-out scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from genesieve.config.experiment import Experiment
from genesieve.config.settings import MethodSpec
from genesieve.data.dataset import Dataset
from genesieve.evaluation.answers import answer, comparisons, ranked
from genesieve.evaluation.held_out import held_out
from genesieve.evaluation.metrics import Score, sample_weights
from genesieve.evaluation.predictions import Fits, Predictions
from genesieve.evaluation.result import Scores, Tuning
from genesieve.evaluation.splits import Splits


def score(
    dataset: Dataset,
    experiments: Mapping[str, Experiment],
    fits: Mapping[str, list[Fits]],
    methods: Mapping[str, MethodSpec],
    metrics: Sequence[str],
    metric: str,
) -> Scores:
    """The mappings are by method. All `metrics` are reported, and `metric` tunes and ranks."""
    shared = next(iter(experiments.values()))
    splits, tunings = Splits.of(dataset, shared), {}
    for method, experiment in experiments.items():
        predictions = Predictions.of(fits[method], splits, experiment.n_points, dataset.n_classes)
        tunings[method] = tune(dataset, experiment, splits, predictions, metrics, metric)
    scores = Scores(tunings, _folds(splits), ranked(tunings, methods, metric))
    if not scores.order:
        return scores
    scores = replace(scores, answer=answer(dataset, scores, methods, metric, shared.seed))
    return replace(scores, comparisons=comparisons(dataset, scores, methods, metric))


def tune(
    dataset: Dataset,
    experiment: Experiment,
    splits: Splits,
    predictions: Predictions,
    metrics: Sequence[str],
    metric: str,
) -> Tuning:
    if predictions.not_applicable and experiment.inputs:
        return Tuning(not_applicable="the samples hardly differ in their batches or totals")
    if predictions.not_applicable:
        return Tuning(not_applicable=predictions.not_applicable)
    failed = np.array([bool(error) for error in predictions.errors])
    if failed.all():
        return Tuning(not_applicable=f"every grid point failed, the first with {predictions.errors[0]}")
    weights = sample_weights(metric, dataset.y, np.ones(len(dataset.y)))
    by_repeat = (predictions.classes == dataset.y) @ weights
    by_repeat[failed] = np.nan
    # Rounded, so that equal scores tie and the earliest point wins.
    grid_scores, best_by_repeat = by_repeat.mean(axis=1).round(9), np.nanargmax(by_repeat.round(9), axis=0)
    chosen = [(best_by_repeat[split.repeat], number) for number, split in enumerate(splits.rows)]
    n_used = [int(predictions.n_used[fit]) for fit in chosen]
    estimate = held_out(predictions.classes[~failed], _folds(splits), dataset, metric, experiment.seed)
    scores = {name: estimate.scores[name] for name in metrics}
    return Tuning(
        held_out=scores | {"n_genes": Score(float(np.mean(n_used)), min(n_used), max(n_used))},
        held_out_shares=estimate.shares,
        least=estimate.least,
        above_chance=estimate.least["balanced_accuracy"] > 1 / dataset.n_classes + 1e-9,
        points=experiment.points(),
        best=int(np.nanargmax(grid_scores)),
        best_by_repeat=best_by_repeat.tolist(),
        failures=dict(Counter(filter(None, predictions.errors))),
        distinct_lists=_distinct_lists(predictions.genes[~failed]),
        grid_scores=grid_scores,
        grid_classes=predictions.classes,
        n_nonzero=predictions.n_nonzero,
        n_rises=predictions.n_rises,
        fold_genes=[predictions.gene_list(*fit) for fit in chosen],
        fold_n_used=n_used,
    )


def _folds(splits: Splits) -> np.ndarray:
    return np.array([splits.fold_of(repeat) for repeat in range(splits.n_repeats)])


def _distinct_lists(genes: np.ndarray) -> float | None:
    if not genes.size:
        return None
    by_split = np.sort(genes, axis=2).swapaxes(0, 1)
    return float(np.mean([len({listed.tobytes() for listed in lists}) for lists in by_split]))
