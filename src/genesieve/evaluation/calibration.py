"""From class scores to probabilities, by one factor that leaves every call as it is."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

# A class that cannot be given is this far behind, which a small factor can still bring near.
FURTHEST = 50


def log_probabilities(scores: np.ndarray, sharpness: float) -> np.ndarray:
    behind = np.maximum(scores - scores.max(axis=-1, keepdims=True), -FURTHEST)
    return log_softmax(sharpness * behind.astype(float), axis=-1)


def fitted_sharpness(scores: np.ndarray, y: np.ndarray) -> float:
    """The factor under which out-of-fold scores, … × samples × classes, are likeliest.

    As in Platt's (1999) method, each class is given one more error, so that no probability is 0 or 1.
    """
    k, doubt = scores.shape[-1], 1 / (np.bincount(y)[y, None] + 2)
    targets = np.where(np.eye(k, dtype=bool)[y], 1 - doubt, doubt / (k - 1))
    best = minimize_scalar(lambda log: -(targets * log_probabilities(scores, 10**log)).sum(), bounds=(-3, 3))
    return round(10 ** float(best.x), 6)
