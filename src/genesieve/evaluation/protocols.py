"""The two protocols: held out, corrected for tuning (BBC-CV, Tsamardinos et al. 2018), and in sample."""

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.evaluation.metrics import METRICS, binomial_intervals, confusion, recalls
from genesieve.evaluation.records import Refit
from genesieve.evaluation.result import Result, Score, Tuning
from genesieve.evaluation.splits import derive_seed

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 100


def held_out_scores(
    predictions: np.ndarray, dataset: Dataset, seed: int
) -> tuple[dict[str, Score], np.ndarray]:
    """Scores from every grid point's out-of-fold predictions (points × samples).

    Each resample of the groups chooses a point, which is scored on the samples that it left out.
    Also returns, per sample, the share of those choices that got it right.
    """
    y, k = dataset.y, dataset.n_classes
    weights = _resamples(dataset.group_codes, seed)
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


def with_refit(dataset: Dataset, tuning: Tuning, refit: Refit) -> Result:
    """A method's whole result. Its in-sample scores have the same metrics as its held-out ones."""
    classes = refit.in_sample_classes if refit.in_sample_repeats else tuning.predicted
    counts = confusion(dataset.y, classes, dataset.n_classes)
    scores = {}
    for name in tuning.held_out.keys() - {"n_genes"}:
        mean, sd = float(METRICS[name](counts).mean()), float(METRICS[name](counts).std())
        if len(refit.clusters):
            scores[name] = Score(mean, mean - sd, min(mean + sd, 1), sd)
        else:
            scores[name] = Score(mean, *binomial_intervals(counts[0])[name])
    scores["n_genes"] = Score(float(np.mean(refit.n_used)), min(refit.n_used), max(refit.n_used))
    return Result(
        **vars(tuning) | vars(refit),
        in_sample={name: scores[name] for name in tuning.held_out},
        in_sample_right=(classes == dataset.y).mean(axis=0),
    )
