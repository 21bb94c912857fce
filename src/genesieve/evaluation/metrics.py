"""Scores of confusion matrices (… × true class × predicted class), so that thousands are one call."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from genesieve.data.dataset import Dataset
from genesieve.data.design import positive_class


class Score(NamedTuple):
    value: float
    low: float
    high: float
    sd: float | None = None
    """Over the passes of the in-sample protocol, where there are several."""

    @classmethod
    def within(cls, value: float, ends: Sequence[float]) -> Score:
        """With an interval that reaches these ends, and holds the value."""
        return cls(value, min(*ends, value), max(*ends, value))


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


def mcc(counts: np.ndarray) -> np.ndarray:
    """Matthews' correlation, in Gorodkin's form for any number of classes."""
    true, called, total = counts.sum(axis=-1), counts.sum(axis=-2), counts.sum(axis=(-2, -1))
    agreement = np.trace(counts, axis1=-2, axis2=-1) * total - (true * called).sum(axis=-1)
    spreads = [np.maximum(total**2 - (sizes**2).sum(axis=-1), 0) for sizes in (true, called)]
    return np.clip(_ratio(agreement, np.sqrt(spreads[0] * spreads[1])), -1, 1)


def sensitivity(counts: np.ndarray, positives: list[int]) -> np.ndarray:
    return recalls(counts)[..., positives].mean(axis=-1)


def specificity(counts: np.ndarray, positives: list[int]) -> np.ndarray:
    alarms = counts.sum(axis=-2) - np.diagonal(counts, axis1=-2, axis2=-1)
    others = counts.sum(axis=(-2, -1))[..., None] - counts.sum(axis=-1)
    return 1 - (alarms / others)[..., positives].mean(axis=-1)


Metric = Callable[[np.ndarray], np.ndarray]
METRICS: dict[str, Metric] = {
    "accuracy": accuracy,
    "balanced_accuracy": balanced_accuracy,
    "nmi": nmi,
    "ari": ari,
    "mcc": mcc,
}


def positives(names: Sequence[str], sizes: Sequence[int]) -> list[int]:
    """Of two classes, the one that is looked for. More are each looked for in turn."""
    return [positive_class(names, sizes)] if len(names) == 2 else list(range(len(names)))


def positives_of(dataset: Dataset) -> list[int]:
    return positives(dataset.class_names.tolist(), np.bincount(dataset.y).tolist())


def metrics_on(dataset: Dataset, sought: list[int] | None = None) -> dict[str, Metric]:
    """`sought` takes the place of the dataset's own positive classes."""
    one_sided, sought = (
        {"sensitivity": sensitivity, "specificity": specificity},
        sought or positives_of(dataset),
    )
    return METRICS | {name: partial(metric, positives=sought) for name, metric in one_sided.items()}


def sample_weights(metric: str, y: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """What being right adds to the metric, for samples that are each counted `draws` times (… × samples)."""
    if metric not in ("balanced_accuracy", "auc"):
        return draws / draws.sum(axis=-1, keepdims=True)
    sizes = draws @ np.eye(y.max() + 1)[y]
    return draws / np.maximum(sizes, 1)[..., y] / sizes.shape[-1]


def chance(metric: str, y: np.ndarray) -> float:
    """The best that can be done without looking at a sample."""
    if metric == "auc":
        return 0.5
    return float(np.bincount(y, sample_weights(metric, y, np.ones(len(y)))).max())


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Zero where there is nothing to divide by, as for samples of a single class."""
    return np.where(below > 1e-12, above / np.maximum(below, 1e-12), 0.0)
