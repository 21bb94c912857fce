"""95% intervals of the metrics. They stay open when every prediction is right, and when a class is tiny."""

import numpy as np
from scipy.special import betaincinv

from genesieve.data.dataset import Dataset
from genesieve.evaluation.metrics import METRICS, accuracy, metrics_on, recalls

Z_95 = 1.959963984540054
# ARI is lower on few samples, and the truth is that of many.
MANY = 1e4
SMALL_CLASS = 10


def intervals(
    counts: np.ndarray,
    dataset: Dataset,
    resampled: np.ndarray | None = None,
    luck: float = 0.0,
    sought: list[int] | None = None,
) -> dict[str, tuple[float, float]]:
    """For a confusion matrix: binomial, or as much wider as the `resampled` matrices vary.

    The percentiles of those would not do. Of four samples in a class, a resample often scores just one.
    `luck` is the standard deviation of one fit's true score about the mean of all fits.
    """
    k, resampled = dataset.n_classes, counts[None] if resampled is None else resampled
    trials, by_class = _trials(dataset), recalls(counts)
    (lowest, highest), alone = _class_limits(by_class, recalls(resampled), trials, luck)
    ends = {"balanced_accuracy": [float(lowest.mean()), float(highest.mean())]}
    right = float(accuracy(counts))
    lower, higher = np.hypot(_reaches(np.array(right), trials.sum(), accuracy(resampled).var()), Z_95 * luck)
    ends["accuracy"] = [max(right - float(lower), 0), min(right + float(higher), 1)]
    # With unequal classes, NMI and ARI can be least where only one class is at its lowest.
    corners = [lowest, highest, *np.where(np.eye(k), lowest, highest), *np.where(np.eye(k), highest, lowest)]
    tables = np.array([counts, *(MANY * _with_recalls(counts, corner) for corner in corners)])
    ends |= {name: METRICS[name](tables).tolist() for name in ("nmi", "ari", "mcc")}
    # Of two classes, these each rest on one, which may be at its limit whatever the other does.
    # Rounded outwards, since a final model may never call one of them.
    alone = np.array([np.floor(100 * alone[0]), np.ceil(100 * alone[1])]) / 100
    tables = np.array([_with_recalls(counts, corner) for corner in (alone if k == 2 else (lowest, highest))])
    metrics = metrics_on(dataset, sought)
    ends |= {name: metrics[name](tables).tolist() for name in ("sensitivity", "specificity")}

    sizes = counts.sum(axis=1)
    # Cross-validation can fall below guessing, as when the matching of clusters flips. New samples do not.
    if min(ends["balanced_accuracy"]) <= 1 / k:
        for name in ("balanced_accuracy", "nmi", "ari", "mcc"):
            ends[name].append(float(METRICS[name](np.outer(sizes, sizes / sizes.sum()))))
    # A single error does not rule out that the final model, which trains on more samples, makes none.
    if sizes.sum() - np.trace(counts) <= 1 + 1e-9:
        ends = {name: [*limits, 1.0] for name, limits in ends.items()}
    return {name: (min(limits), max(limits)) for name, limits in ends.items()}


def auc_interval(
    auc: float, dataset: Dataset, variance: float = 0.0, luck: float = 0.0
) -> tuple[float, float]:
    """Binomial, or as much wider as the `variance` over resamples. `luck` is as for the other metrics.

    The trials are the harmonic mean of two classes' sizes. For equal classes that is the most that an AUC can
    vary (Birnbaum and Klose 1957).
    """
    trials = dataset.n_classes**2 / (2 * (1 / _trials(dataset)).sum())
    below, above = np.hypot(_reaches(np.array(auc), trials, np.array(variance)), Z_95 * luck).tolist()
    # As with accuracy, one sample out of place does not rule out a perfect model, nor a low figure guessing.
    high = 1.0 if (1 - auc) * trials <= 1 else min(max(auc + above, 0.5), 1.0)
    return max(auc - below, 0.0), high


def _trials(dataset: Dataset) -> np.ndarray:
    """For each class. A group's samples of one class count as one."""
    return np.bincount(np.unique(dataset.group_codes * dataset.n_classes + dataset.y) % dataset.n_classes)


def _class_limits(
    by_class: np.ndarray, resampled: np.ndarray, trials: np.ndarray, luck: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each class's low and high limit: when all classes move together, and on its own."""
    varied = np.ma.masked_invalid(resampled)
    alone = np.array(_reaches(by_class, trials, varied.var(axis=0).filled(0)))
    # Cross-validation underrates a small class, since the final model learns from one sample more of it.
    alone[1] += (trials < SMALL_CLASS) / trials / 2
    departures = (varied - varied.mean(axis=0)).filled(0)
    lengths = np.maximum(np.linalg.norm(departures, axis=0), 1e-6)
    correlations = np.maximum(departures.T @ departures / np.outer(lengths, lengths), np.eye(len(by_class)))
    # The classes are not all at their limits at once (Zou and Donner 2008).
    joint = np.array([reach * np.sqrt(reach @ correlations @ reach) / (reach.sum() or 1) for reach in alone])
    signs = np.array([[-1], [1]])
    limits = (np.clip(by_class + signs * np.hypot(reach, Z_95 * luck), 0, 1) for reach in (joint, alone))
    return next(limits), next(limits)


def wilson(share: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = share + Z_95**2 / (2 * n)
    reach = Z_95 * np.sqrt(share * (1 - share) / n + Z_95**2 / (4 * n**2))
    return (centre - reach) / (1 + Z_95**2 / n), (centre + reach) / (1 + Z_95**2 / n)


def clopper_pearson(share: np.ndarray, n: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hits, misses = np.maximum(share * n, 1e-9), np.maximum((1 - share) * n, 1e-9)
    return betaincinv(hits, misses + 1, 0.025), betaincinv(hits + 1, misses, 0.975)


def _reaches(share: np.ndarray, trials: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far the truth may lie below and above a share, which varies as one of fewer trials would."""
    share = np.clip(share, 0, 1)
    off_the_edge = (share * trials + 0.5) / (trials + 1)
    as_few = np.clip(off_the_edge * (1 - off_the_edge) / (variance + 1e-12), 1, trials)
    lows, highs = zip(clopper_pearson(share, trials), wilson(share, as_few), strict=True)
    return np.clip(share - np.minimum(*lows), 0, share), np.clip(np.maximum(*highs) - share, 0, 1 - share)


def _with_recalls(counts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """New errors go evenly to the other classes, and errors that are mended come from all alike."""
    k, sizes, present = len(counts), counts.sum(axis=1), recalls(counts)
    errors = counts * (1 - np.eye(k)) * np.minimum((1 - wanted) / np.maximum(1 - present, 1e-12), 1)[:, None]
    errors += (np.maximum(present - wanted, 0) * sizes)[:, None] * (1 - np.eye(k)) / (k - 1)
    return np.maximum(errors + np.diag(wanted * sizes), 0)
