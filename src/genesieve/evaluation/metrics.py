"""Scores of confusion matrices (… × true class × predicted class), so that thousands are one call."""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

Z_95 = 1.959963984540054


def confusion(y: np.ndarray, predicted: np.ndarray, k: int, counted: np.ndarray | None = None) -> np.ndarray:
    """One matrix per row of `predicted`, over the samples that `counted` marks."""
    rows = np.atleast_2d(predicted)
    cells = (np.arange(len(rows))[:, None] * k + y) * k + rows
    kept = cells.ravel() if counted is None else cells[counted]
    return np.bincount(kept, minlength=len(rows) * k * k).reshape(*predicted.shape[:-1], k, k).astype(float)


def accuracy(counts: np.ndarray) -> np.ndarray:
    return np.trace(counts, axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1))


def recalls(counts: np.ndarray) -> np.ndarray:
    """NaN for a class with no sample."""
    with np.errstate(invalid="ignore"):
        return np.diagonal(counts, axis1=-2, axis2=-1) / counts.sum(axis=-1)


def balanced_accuracy(counts: np.ndarray) -> np.ndarray:
    return np.nanmean(recalls(counts), axis=-1)


def nmi(counts: np.ndarray) -> np.ndarray:
    """Mutual information over the larger entropy, as the papers define it."""
    joint = counts / counts.sum(axis=(-2, -1), keepdims=True)
    of_classes, of_clusters = entr(joint.sum(axis=-1)).sum(axis=-1), entr(joint.sum(axis=-2)).sum(axis=-1)
    shared = of_classes + of_clusters - entr(joint).sum(axis=(-2, -1))
    return np.clip(_ratio(shared, np.maximum(of_classes, of_clusters)), 0, 1)


def ari(counts: np.ndarray) -> np.ndarray:
    def pairs(sizes: np.ndarray) -> np.ndarray:
        return sizes * (sizes - 1) / 2

    in_classes, in_clusters = pairs(counts.sum(axis=-1)).sum(axis=-1), pairs(counts.sum(axis=-2)).sum(axis=-1)
    expected = _ratio(in_classes * in_clusters, pairs(counts.sum(axis=(-2, -1))))
    return _ratio(pairs(counts).sum(axis=(-2, -1)) - expected, (in_classes + in_clusters) / 2 - expected)


METRICS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "accuracy": accuracy,
    "balanced_accuracy": balanced_accuracy,
    "nmi": nmi,
    "ari": ari,
}


def wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's 95% interval for a share of n trials."""
    centre = share + Z_95**2 / (2 * n)
    reach = Z_95 * np.sqrt(share * (1 - share) / n + Z_95**2 / (4 * n**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + Z_95**2 / n), 0, 1)
    return min(float(low), share), max(float(high), share)


def binomial_intervals(counts: np.ndarray) -> dict[str, tuple[float, float]]:
    """The least uncertainty that so few samples leave. It stays open when every prediction is right."""
    sizes, k = counts.sum(axis=1), len(counts)
    right = float(accuracy(counts))
    low, high = wilson(right, sizes.sum())
    # A mean of k recalls varies as a share of this many trials does, at most.
    effective_n = k**2 / (1 / sizes).sum()
    # NMI and ARI have no binomial form: spoil the predictions until their accuracy is at its lower limit.
    kept = low / right if right > 1 / k else 1
    spoilt = kept * counts + (1 - kept) * sizes[:, None] * (1 - np.eye(k)) / (k - 1)
    agreement = {
        name: (float(METRICS[name](spoilt)), float(METRICS[name](counts))) for name in ("nmi", "ari")
    }
    return {
        "accuracy": (low, high),
        "balanced_accuracy": wilson(float(balanced_accuracy(counts)), effective_n),
        **{name: (min(ends), ends[1]) for name, ends in agreement.items()},
    }


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Zero where there is nothing to divide by, as for samples of a single class."""
    return np.where(below > 1e-12, above / np.maximum(below, 1e-12), 0.0)
