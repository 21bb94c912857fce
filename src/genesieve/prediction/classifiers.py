"""The stored forms of a classifier, from a panel's preprocessed values to class scores.

Model files hold these, so a form's meaning must never change. docs/panels.md describes them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import softmax

from genesieve.evaluation.predictors.predictor import NEVER, log_shares, weakest_wins

Stored = dict[str, Any]


def class_scores(stages: list[Stored], X: np.ndarray) -> np.ndarray:
    """Each stage takes the columns of the one before. The last gives a score for each class."""
    for stage in stages:
        X = STAGES[stage["kind"]](X, **{key: value for key, value in stage.items() if key != "kind"})
    return X


def _scale(X: np.ndarray, factors: list[float], offsets: list[float]) -> np.ndarray:
    return X * factors + offsets


def _linear(X: np.ndarray, weights: list[list[float]], offsets: list[float]) -> np.ndarray:
    return X @ np.array(weights).T + offsets


def _pairs(X: np.ndarray, n_classes: int) -> np.ndarray:
    return weakest_wins(X, n_classes)


def _nonnegative(X: np.ndarray, components: list[list[float]]) -> np.ndarray:
    from genesieve.methods.nmf.embedding import embed  # loads scikit-learn, which most models do without

    return embed(np.maximum(X, 0), np.array(components), np.empty(0), None, None)


def _centres(X: np.ndarray, centres: list[list[float]], classes: list[int], n_classes: int) -> np.ndarray:
    scores = np.full((len(X), n_classes), NEVER)
    for centre, label in zip(centres, classes, strict=True):
        scores[:, label] = np.maximum(scores[:, label], -np.linalg.norm(X - centre, axis=1))
    return scores


def _gaussian(
    X: np.ndarray, means: list[list[float]], variances: list[list[float]], priors: list[float]
) -> np.ndarray:
    costs = [
        ((X - mean) ** 2 / variance + np.log(variance)).sum(axis=1)
        for mean, variance in zip(means, variances, strict=True)
    ]
    return log_shares(softmax(np.log(priors) - np.transpose(costs) / 2, axis=1))


def _forest(X: np.ndarray, trees: list[Stored]) -> np.ndarray:
    X, rows, shares = X.astype(np.float32), np.arange(len(X)), []  # as scikit-learn's trees compare them
    for tree in trees:
        left, right, column, cut = (np.array(tree[key]) for key in ("left", "right", "column", "cut"))
        node = np.zeros(len(X), dtype=int)
        while (left[node] > node).any():
            onward = np.where(X[rows, column[node]] <= cut[node], left[node], right[node])
            node = np.where(left[node] > node, np.maximum(onward, left[node]), node)
        shares.append(np.array(tree["shares"])[node])
    return log_shares(np.mean(shares, axis=0))


STAGES: dict[str, Callable[..., np.ndarray]] = {
    "scale": _scale,
    "linear": _linear,
    "pairs": _pairs,
    "nonnegative": _nonnegative,
    "centres": _centres,
    "gaussian": _gaussian,
    "forest": _forest,
}
