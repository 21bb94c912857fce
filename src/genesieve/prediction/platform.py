"""Whether new samples are on the training platform and scale, judged from a few hundred genes.

A sample's residuals are its departures from the nearest class's mean, in within-class deviations. Their mean
is its *level*, and the log of their mean size is its *distance*.
"""

import math

import numpy as np

from genesieve.data.matrices import Matrix, dense
from genesieve.prediction.classifiers import Stored

N_LANDMARKS = 300
# The mean of fewer samples would give their values away.
SMALLEST_CLASS = 3
LARGEST_RESIDUAL = 20
# How far the level and the distance may be off in any number of samples, and move next to no call.
HARMLESS = np.array([0.35, 0.35])


def platform_of_training(X: Matrix, y: np.ndarray, panel: np.ndarray) -> Stored:
    spread_out = [own[:: math.ceil(len(own) / N_LANDMARKS) or 1] for own in (np.arange(X.shape[1]), panel)]
    columns = np.union1d(*spread_out)
    values = dense(X[:, columns])
    classes = [y == label for label in np.flatnonzero(np.bincount(y) >= SMALLEST_CLASS)] or [y >= 0]
    centres = np.array([values[rows].mean(axis=0) for rows in classes])
    scatter = sum(rows.sum() * values[rows].var(axis=0) for rows in classes)
    deviations = np.sqrt(scatter / max(sum(rows.sum() - 1 for rows in classes), 1))
    # Genes at the floor in most samples would otherwise count for far too much in the rest.
    deviations = np.maximum(deviations, np.median(values.std(axis=0)) / 2)
    measures = _measures(values, centres, deviations)
    typical = np.median(measures, axis=0)
    reach = np.maximum(4 * measures.std(axis=0), 1.25 * np.abs(measures - typical).max(axis=0))
    # A training sample helped to place its class's mean, and so lies nearer to it than a new one.
    typical[1] += np.log1p(len(classes) / len(y))
    stored = {
        "columns": columns,
        "centres": centres,
        "deviations": deviations,
        "typical": typical,
        "reach": reach,
    }
    return {name: value.tolist() for name, value in stored.items()}


def strangeness(platform: Stored, X: Matrix, measured: np.ndarray) -> tuple[bool, np.ndarray]:
    """Whether these preprocessed samples are unlike the training ones together, and whether each is alone."""
    used = measured[platform["columns"]]
    if not used.any():
        return False, np.zeros(X.shape[0], dtype=bool)
    columns, centres, deviations = (
        np.array(platform[key])[..., used] for key in ("columns", "centres", "deviations")
    )
    gaps = _measures(dense(X[:, columns]), centres, deviations) - platform["typical"]
    reach = np.hypot(platform["reach"], 4 / math.sqrt(len(columns)))
    together = np.abs(np.median(gaps, axis=0)) > HARMLESS + reach / math.sqrt(len(gaps))
    return bool(together.any()), (np.abs(gaps) > HARMLESS + reach).any(axis=1)


def _measures(values: np.ndarray, centres: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Samples × (level, distance)."""
    residuals = np.clip((values - centres[:, None]) / deviations, -LARGEST_RESIDUAL, LARGEST_RESIDUAL)
    sizes = np.abs(residuals).mean(axis=2)
    nearest = sizes.argmin(axis=0), np.arange(len(values))
    return np.column_stack([residuals.mean(axis=2)[nearest], np.log(sizes[nearest] + 0.1)])
