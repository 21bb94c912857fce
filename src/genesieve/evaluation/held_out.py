"""Held-out scores, corrected for the choice among candidates (BBC-CV, Tsamardinos et al. 2018).

A candidate is a grid point, of one method or of any.
"""

from typing import NamedTuple

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.evaluation.differences import luck_of_a_fit
from genesieve.evaluation.intervals import intervals
from genesieve.evaluation.metrics import (
    METRICS,
    Score,
    confusion,
    sample_weights,
)
from genesieve.evaluation.splits import derive_seed

RESAMPLES = 1000
# Enough to average out which resample a sample's prediction came from.
ROWS_PER_REPEAT = 100


class Estimate(NamedTuple):
    scores: dict[str, Score]
    """By metric."""
    shares: np.ndarray
    """Repeats × samples × classes: how often the chosen candidate gave the sample that class."""
    least: dict[str, float]
    """By metric, the lower limit for the mean over splits and fits. A score's interval is for one fit."""


def held_out(classes: np.ndarray, fold_of: np.ndarray, dataset: Dataset, metric: str, seed: int) -> Estimate:
    """From out-of-fold predictions, candidates × repeats × samples, and the folds of each repeat.

    Each resample of the groups chooses the best candidate by `metric`. That is scored on the samples that
    the resample left out, and in a repeat that took no part in the choice.
    """
    y, k, n_repeats = dataset.y, dataset.n_classes, classes.shape[1]
    classes = np.array(list({candidate.tobytes(): candidate for candidate in classes}.values()))
    draws = _resamples(dataset.group_codes, seed)
    weights, left_out = sample_weights(metric, y, draws), draws == 0
    right = classes == y
    times_right = right.sum(axis=1)
    # Row r has each sample's r-th resample that left it out. Scoring whole rows avoids NMI's bias on few
    # samples, and gives a single candidate its plain cross-validated score.
    rows = np.argsort(~left_out, axis=0, kind="stable")[: left_out.sum(axis=0).min()]

    shares, whole, partial = [], [], []
    for repeat in range(n_repeats):
        elsewhere = times_right - right[:, repeat] if n_repeats > 1 else times_right
        chosen = classes[(weights @ elsewhere.T).round(9).argmax(axis=1), repeat]
        stitched = np.take_along_axis(
            chosen, np.roll(rows, -repeat * ROWS_PER_REPEAT, 0)[:ROWS_PER_REPEAT], 0
        )
        shares.append([(stitched == label).mean(axis=0) for label in range(k)])
        whole.append(confusion(y, stitched, k))
        partial.append(confusion(y, chosen, k, left_out))
    counts, resampled, calls = np.concatenate(whole), np.array(partial), np.array(shares).swapaxes(1, 2)

    # One luck serves all metrics, and either class may bear it.
    hits = calls[:, np.arange(len(y)), y]
    luck = max(luck_of_a_fit(hits, fold_of, dataset, name)[0] for name in ("accuracy", "balanced_accuracy"))
    # One repeat for each resample, so that their spread includes the luck of a split.
    each = np.arange(len(draws))
    ends = intervals(counts.mean(axis=0), dataset, resampled[each % n_repeats, each], luck**0.5)
    scores = {}
    for name, score in METRICS.items():
        value = float(score(counts).mean())
        scores[name] = Score(value, min(ends[name][0], value), max(ends[name][1], value))
    of_the_mean = intervals(counts.mean(axis=0), dataset, resampled.mean(axis=0))
    return Estimate(scores, calls, {name: low for name, (low, _) in of_the_mean.items()})


def _resamples(groups: np.ndarray, seed: int) -> np.ndarray:
    """How often each resample draws each sample. Every resample leaves some group out."""
    n_groups = groups.max() + 1
    random = np.random.default_rng(derive_seed(seed, "bootstrap"))
    draws = random.multinomial(n_groups, np.full(n_groups, 1 / n_groups), size=RESAMPLES)
    return draws[(draws == 0).any(axis=1)][:, groups]
