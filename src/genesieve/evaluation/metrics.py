"""Scores of confusion matrices (… × true class × predicted class), so that thousands are one call."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import entr


class Score(NamedTuple):
    value: float
    low: float
    high: float
    sd: float | None = None
    """Over the passes of the in-sample protocol, where there are several."""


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


def sample_weights(metric: str, y: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """What being right adds to the metric, for samples that are each counted `draws` times (… × samples)."""
    if metric != "balanced_accuracy":
        return draws / draws.sum(axis=-1, keepdims=True)
    sizes = draws @ np.eye(y.max() + 1)[y]
    return draws / np.maximum(sizes, 1)[..., y] / sizes.shape[-1]


def chance(metric: str, y: np.ndarray) -> float:
    """The best that can be done without looking at a sample."""
    return float(np.bincount(y, sample_weights(metric, y, np.ones(len(y)))).max())


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Zero where there is nothing to divide by, as for samples of a single class."""
    return np.where(below > 1e-12, above / np.maximum(below, 1e-12), 0.0)
