"""From class scores to probabilities, by one factor that leaves every call as it is."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

# A class that cannot be given is this far behind, which a small factor can still bring near.
FURTHEST = 50
# How much of its lead a call keeps, however rare its class.
LEAST_LEAD = 0.1
SHARPNESSES = np.logspace(-3, 3, 121)


def log_probabilities(scores: np.ndarray, sharpness: float, class_sizes: ArrayLike) -> np.ndarray:
    """A sharpness under 1 draws them towards the classes' shares, but never so far as to overturn a call."""
    behind = sharpness * np.maximum(scores - scores.max(axis=-1, keepdims=True), -FURTHEST).astype(float)
    priors = max(1 - sharpness, 0) * np.log(np.maximum(class_sizes, 1))
    drawn = behind + priors - priors[scores.argmax(axis=-1)][..., None]
    return log_softmax(np.minimum(drawn, LEAST_LEAD * behind), axis=-1)


def fitted_sharpness(scores: np.ndarray, y: np.ndarray) -> float:
    """The factor under which out-of-fold scores, … × samples × classes, are likeliest.

    As in Platt's (1999) method, each class is given one more error, so that no probability is 0 or 1.
    """
    k = scores.shape[-1]
    sizes = np.bincount(y, minlength=k)
    doubt = 1 / (sizes[y, None] + 2)
    targets = np.where(np.eye(k, dtype=bool)[y], 1 - doubt, doubt / (k - 1))
    best = max(
        SHARPNESSES, key=lambda sharpness: (targets * log_probabilities(scores, sharpness, sizes)).sum()
    )
    return round(float(best), 6)
