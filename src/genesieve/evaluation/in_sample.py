"""In-sample scores: the papers' protocol, from what the refit predicted."""

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.evaluation.auc import credits
from genesieve.evaluation.differences import Tally
from genesieve.evaluation.intervals import auc_interval, intervals
from genesieve.evaluation.metrics import Score, confusion, metrics_on
from genesieve.evaluation.records import Refit
from genesieve.evaluation.result import Result, Tuning


def with_refit(dataset: Dataset, tuning: Tuning, refit: Refit, fold_of: np.ndarray) -> Result:
    """A method's whole result. Its in-sample scores have the same metrics as its held-out ones."""
    passes = vars(refit).copy()
    if not refit.in_sample_repeats:
        passes |= {
            "in_sample_classes": tuning.predicted,
            "in_sample_scores": tuning.predicted_scores,
            "in_sample_repeats": [*range(len(tuning.predicted))],
        }
    counts = confusion(dataset.y, passes["in_sample_classes"], dataset.n_classes)
    binomial, scores = intervals(counts.mean(axis=0), dataset), {}
    by_pass = {
        name: metric(counts) for name, metric in metrics_on(dataset).items() if name in tuning.held_out
    }
    if "auc" in tuning.held_out:
        earned = credits(passes["in_sample_scores"], dataset.y, fold_of[passes["in_sample_repeats"]])
        by_class = np.array(
            [earned[:, dataset.y == label].mean(axis=1, dtype=float) for label in range(dataset.n_classes)]
        )
        by_pass["auc"], binomial["auc"] = (
            by_class.mean(axis=0).clip(0, 1),
            auc_interval(float(by_class.mean().clip(0, 1)), dataset),
        )
    for name in (name for name in tuning.held_out if name in by_pass):
        values = by_pass[name]
        mean, sd = float(values.mean()), float(values.std())
        if len(refit.clusters):
            scores[name] = Score(mean, mean - sd, min(mean + sd, 1), sd)
        else:
            ends = [*binomial[name], *values.tolist()]
            scores[name] = Score(mean, min(ends), max(ends), sd if len(values) > 1 else None)
    scores["n_genes"] = Score(float(np.mean(refit.n_used)), min(refit.n_used), max(refit.n_used))
    return Result(**vars(tuning) | passes, in_sample=scores)


def in_sample_tally(refit: Refit, n_classes: int) -> Tally:
    """Each repeat's passes as one block, since they share the luck of its grid point."""
    calls, repeats = np.eye(n_classes)[refit.in_sample_classes], np.array(refit.in_sample_repeats)
    shares = np.array([calls[repeats == repeat].mean(axis=0) for repeat in np.unique(repeats)])
    return Tally(shares, np.zeros(shares.shape[:2], dtype=int))
