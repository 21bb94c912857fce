"""Held-out scores, corrected for the choice among grid points (BBC-CV, Tsamardinos et al. 2018)."""

import numpy as np

from genesieve.evaluation.folds import Design, derive_seed
from genesieve.evaluation.metrics import METRICS, binomial_intervals, confusion, recalls
from genesieve.evaluation.result import Score

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 100


def held_out_scores(
    predictions: np.ndarray, design: Design, seed: int
) -> tuple[dict[str, Score], np.ndarray]:
    """Scores from every grid point's out-of-fold predictions (points × samples).

    Each resample of the groups chooses a point, which is scored on the samples that it left out.
    Also returns, per sample, the share of those choices that got it right.
    """
    y, k = design.y, design.n_classes
    weights = _resamples(design.groups, seed)
    correct = (predictions == y).astype(np.float32)
    blocks = np.array_split(weights, RESAMPLES // RESAMPLES_AT_ONCE)
    chosen = predictions[np.concatenate([(block @ correct.T).argmax(axis=1) for block in blocks])]
    left_out = weights == 0

    # Row r holds each sample's prediction from the r-th resample that left it out. Scoring whole rows
    # avoids NMI's bias on few samples, and gives a grid of one point its plain cross-validated score.
    order = np.argsort(~left_out, axis=0, kind="stable")[: left_out.sum(axis=0).min()]
    stitched = np.take_along_axis(chosen, order, axis=0)
    whole = confusion(y, stitched, k)

    partial = confusion(y, chosen, k, left_out)
    spread = {name: metric(partial) for name, metric in METRICS.items()}
    # A resample may leave out no sample of a small class. That class then counts at its mean recall.
    by_class = recalls(partial)
    spread["balanced_accuracy"] = np.where(np.isnan(by_class), recalls(whole.mean(axis=0)), by_class).mean(
        axis=1
    )

    scores, narrowest = {}, binomial_intervals(whole.mean(axis=0))
    for name, metric in METRICS.items():
        value = float(metric(whole).mean())
        ends = [*np.percentile(spread[name], [2.5, 97.5]), *narrowest[name], value]
        scores[name] = Score(value, float(min(ends)), float(max(ends)))
    return scores, (stitched == y).mean(axis=0)


def _resamples(groups: np.ndarray, seed: int) -> np.ndarray:
    """How often each resample draws each sample. Every resample leaves some group out."""
    n_groups = groups.max() + 1
    random = np.random.default_rng(derive_seed(seed, "bootstrap"))
    draws = random.multinomial(n_groups, np.full(n_groups, 1 / n_groups), size=RESAMPLES)
    return draws[(draws == 0).any(axis=1)].astype(np.float32)[:, groups]
