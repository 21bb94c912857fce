"""A cohort from another platform, standardised on its own. This assumes the training mix of classes."""

import math

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matching import gathered
from genesieve.data.matrices import Matrix, dense
from genesieve.data.scale import is_unlogged, on_log_scale, refuse_mixed_scales
from genesieve.data.steps import OPERATIONS
from genesieve.errors import InputError
from genesieve.prediction.classifiers import Stored
from genesieve.prediction.platform import (
    CLEAR_Z,
    DISTANCE,
    FEW_GENES,
    SMALLEST_COHORT,
    TOLERATED,
    likeness,
    mean_profile,
    vary_together,
    z_scores,
)

MANY_GENES = 300
"""Enough to show the depth of a sample, whichever genes they are."""
STRONG_LIKENESS = 0.7
"""Where a cohort correlates this well with the training profile, each of its samples must correlate."""


def standardised(content: Stored, samples: Dataset, found: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    """The panel, with the training samples' means and deviations; and which samples are strange.

    `found` has the samples' columns for each of the model's genes.
    """
    if len(samples.samples) < SMALLEST_COHORT:
        raise InputError(
            f"Standardising a cohort on its own takes {SMALLEST_COHORT} or more samples, of all classes, and "
            f"the data have {len(samples.samples)}. Add samples, or measure these as the training ones were."
        )
    refuse_mixed_scales(samples, "The new samples")
    logs, kept = _logged(samples, len(content["panel"])), content["kept"]
    landmarks = [found[kept[column]] for column in content["platform"]["columns"]]
    is_measured = np.array(list(map(bool, landmarks)))
    is_strange = _strangers(
        content["platform"], dense(gathered(logs, landmarks))[:, is_measured], is_measured
    )

    panel = dense(gathered(logs, [found[kept[column]] for column in content["panel"]]))
    panel[~is_strange] = z_scores(panel[~is_strange]) * content["deviations"] + content["means"]
    return panel, is_strange


def _logged(samples: Dataset, panel_size: int) -> Matrix:
    if len(samples.genes) >= min(2 * panel_size, MANY_GENES) or not is_unlogged(samples.matrix):
        return on_log_scale(samples)
    # A panel's genes differ between the classes, so they say nothing of a sample's depth.
    logs = np.log2(dense(samples.matrix).clip(0) + 1)
    return OPERATIONS["impute"].apply(logs, **OPERATIONS["impute"].learn(logs, None))


def _strangers(platform: Stored, landmarks: np.ndarray, is_measured: np.ndarray) -> np.ndarray:
    """Standardising makes anything look like the training samples, so this goes by what it leaves alone."""
    n_genes = landmarks.shape[1]
    if n_genes < FEW_GENES:
        return np.zeros(len(landmarks), dtype=bool)
    correlations, by_chance = likeness(landmarks, mean_profile(platform)[is_measured]), 1 / math.sqrt(n_genes)
    usual = np.quantile(correlations, 0.75)
    # Log ratios and z-scores have no strong and weak genes, but their genes still vary together.
    if usual < CLEAR_Z * by_chance and not vary_together(platform, z_scores(landmarks), is_measured):
        raise InputError(
            "No call was made: the samples are unlike any training sample. They have other strong and weak "
            "genes, and their genes do not vary together in the same way. Check the file and its gene ids."
        )
    is_unrelated = (correlations < min(CLEAR_Z * by_chance, usual / 2)) & (usual > STRONG_LIKENESS)
    return is_unrelated | _outliers(landmarks, platform["reach"][DISTANCE])


def _outliers(landmarks: np.ndarray, reach: float) -> np.ndarray:
    """The samples that lie further from the rest than the training samples did from each other."""
    departures = np.abs(landmarks - np.median(landmarks, axis=0))
    scales = departures.mean(axis=0)
    distances = np.log((departures / np.maximum(scales, np.median(scales) / 2 or 1)).mean(axis=1) + 0.1)
    # A small class lies far from the median sample too.
    return distances > np.quantile(distances, 0.75) + 2 * TOLERATED[DISTANCE] + reach
