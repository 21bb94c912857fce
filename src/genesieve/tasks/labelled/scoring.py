"""The score job: from a dataset's out-of-fold predictions to each method's grid point and held-out scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from genesieve.config.experiment import Experiment
from genesieve.config.settings import MethodSpec
from genesieve.data.dataset import Dataset
from genesieve.evaluation.answers import Grid, answer, ranked
from genesieve.evaluation.calibration import fitted_sharpness
from genesieve.evaluation.comparisons import comparisons
from genesieve.evaluation.held_out import Estimate, Judge
from genesieve.evaluation.metrics import Score
from genesieve.evaluation.predictions import Fits, Predictions
from genesieve.evaluation.result import AtSize, Scores, Tuning
from genesieve.evaluation.splits import Splits

SIZES = np.array([1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000])
"""A method that settles its own size is shown at the nearest of these."""


def score(
    dataset: Dataset,
    experiments: Mapping[str, Experiment],
    fits: Mapping[str, list[Fits]],
    methods: Mapping[str, MethodSpec],
    metrics: Sequence[str],
    metric: str,
    max_genes: float | None = None,
) -> Scores:
    """The mappings are by method. All `metrics` are reported, and `metric` tunes and ranks."""
    shared = next(iter(experiments.values()))
    splits, tunings, grids = Splits.of(dataset, shared), {}, {}
    fold_of = np.array([splits.fold_of(repeat) for repeat in range(splits.n_repeats)])
    judge = Judge(dataset, fold_of, metric, shared.seed)
    for method, experiment in experiments.items():
        predictions = Predictions.of(fits[method], splits, experiment.n_points, dataset.n_classes)
        if reason := _why_not(experiment, predictions):
            tunings[method] = Tuning(not_applicable=reason)
        else:
            grids[method] = Grid.of(predictions, judge, with_auc="auc" in metrics)
            tunings[method] = _tune(judge, experiment, splits, grids[method], metrics)
    scores = Scores(tunings, fold_of, ranked(tunings, methods, metric))
    scores = replace(scores, answer=answer(judge, scores, grids, methods, max_genes))
    for method, grid in grids.items() if "auc" in metrics else ():
        out_of_fold = grid.predictions.class_scores[scores.final_point(method)]
        tunings[method] = replace(tunings[method], sharpness=fitted_sharpness(out_of_fold, dataset.y))
    return replace(scores, comparisons=comparisons(dataset, scores, methods, metric))


def _why_not(experiment: Experiment, predictions: Predictions) -> str:
    if predictions.not_applicable and experiment.inputs:
        return "the samples hardly differ in their batches or totals"
    if all(predictions.errors):
        return f"every grid point failed, the first with {predictions.errors[0]}"
    return predictions.not_applicable


def _tune(judge: Judge, experiment: Experiment, splits: Splits, grid: Grid, metrics: Sequence[str]) -> Tuning:
    predictions, estimate = grid.predictions, judge.estimate(grid.candidates)
    by_repeat = np.full(predictions.classes.shape[:2], np.nan)
    by_repeat[grid.points] = judge.by_repeat(grid.candidates)
    # Rounded, so that equal scores tie and the earliest point wins.
    grid_scores, best_by_repeat = by_repeat.mean(axis=1).round(9), np.nanargmax(by_repeat.round(9), axis=0)
    chosen = [(best_by_repeat[split.repeat], number) for number, split in enumerate(splits.rows)]
    n_used = [int(predictions.n_used[fit]) for fit in chosen]
    scores = {name: estimate.scores[name] for name in metrics}
    return Tuning(
        held_out=scores | {"n_genes": Score(float(np.mean(n_used)), min(n_used), max(n_used))},
        held_out_shares=estimate.shares,
        metric_inputs=estimate.metric_inputs,
        lower_limits=estimate.lower_limits,
        above_chance=judge.is_above_chance(estimate),
        by_size=_by_size(judge, experiment, grid, estimate),
        points=experiment.points(),
        best=int(np.nanargmax(grid_scores)),
        best_by_repeat=best_by_repeat.tolist(),
        failures=dict(Counter(filter(None, predictions.errors))),
        distinct_lists=_distinct_lists(predictions.genes[grid.points]),
        grid_scores=grid_scores,
        grid_classes=predictions.classes,
        predicted_scores=predictions.class_scores[best_by_repeat, range(splits.n_repeats)],
        n_nonzero=predictions.n_nonzero,
        n_rises=predictions.n_rises,
        fold_genes=[predictions.gene_list(*fit) for fit in chosen],
        fold_n_used=n_used,
    )


def _by_size(judge: Judge, experiment: Experiment, grid: Grid, of_all: Estimate) -> list[AtSize]:
    """A selector's scores at each size, each corrected for the choice of its other parameters."""
    settings, used = experiment.points(), grid.candidates.sizes
    nearest = SIZES[np.abs(np.log(np.maximum(used, 1)[:, None] / SIZES)).argmin(axis=1)]
    asked = [
        (experiment.estimator.get("params", {}) | settings[point]).get("n_genes") for point in grid.points
    ]
    sizes = np.array(
        [size if isinstance(size, int) else near for size, near in zip(asked, nearest, strict=True)]
    )
    results, selects = [], grid.selects()
    for size in np.unique(sizes[selects]).tolist():
        rows = np.flatnonzero((sizes == size) & selects)
        candidates = grid.candidates.take(rows)
        estimate = of_all if len(rows) == len(sizes) else judge.estimate(candidates)
        best = rows[judge.choice(candidates)]
        value, low, high, _ = estimate.scores[judge.metric]
        results.append(AtSize(size, float(used[best]), value, low, high, judge.is_above_chance(estimate)))
    return results


def _distinct_lists(genes: np.ndarray) -> float | None:
    if not genes.size:
        return None
    by_split = np.sort(genes, axis=2).swapaxes(0, 1)
    return float(np.mean([len({listed.tobytes() for listed in lists}) for lists in by_split]))
