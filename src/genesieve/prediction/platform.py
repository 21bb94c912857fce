"""Whether new samples are on the training platform and scale, judged from a few hundred landmark genes.

A sample's residuals are its departures from the nearest class's mean, in within-class deviations. Their mean
is its *level*, and the log of their mean size is its *distance*. Its *spread* is the log of how much its
genes differ from each other. A cohort's *bias* is the size of the residuals that its samples share.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from genesieve.data.matrices import Matrix, dense
from genesieve.prediction.classifiers import Stored

N_LANDMARKS = 300
# The mean of fewer samples would give their values away.
SMALLEST_CLASS = 3
LARGEST_RESIDUAL = 20
LEVEL, DISTANCE, SPREAD = range(3)
# How far each of those may be off in any number of samples. The limits are empirical, and docs/panels.md has
# the rates that they give on real data.
TOLERATED = np.array([0.35, 0.25, 0.2])
TOLERATED_BIAS = 0.5
# What chance adds with one gene. It shrinks with the root of their number.
BY_CHANCE = 1.5
FEW_GENES = 30
SMALLEST_COHORT = 20
"""Fewer samples do not fix a gene's mean, or show which genes vary together."""
CLEAR_Z = 4
SIGNIFICANCE = 0.005
ONE_CLASS = 0.8
"""A cohort is of one class if it lies within this share of its distance to the training mean."""


class Comparison(NamedTuple):
    is_other_platform: bool
    """Whether the samples are unlike the training ones as a cohort."""
    is_strange: np.ndarray
    """Whether each is so alone."""


def platform_of_training(X: Matrix, y: np.ndarray, panel: np.ndarray, references: np.ndarray) -> Stored:
    """`panel` and `references` are columns of X, which the landmarks include."""
    lists = np.arange(X.shape[1]), panel, references
    columns = np.unique(
        np.concatenate([genes[:: math.ceil(len(genes) / N_LANDMARKS) or 1] for genes in lists])
    )
    values = dense(X[:, columns])
    classes = [y == label for label in np.flatnonzero(np.bincount(y) >= SMALLEST_CLASS)] or [y >= 0]
    centres = np.array([values[rows].mean(axis=0) for rows in classes])
    scatter = sum(rows.sum() * values[rows].var(axis=0) for rows in classes)
    deviations = np.sqrt(scatter / max(sum(rows.sum() - 1 for rows in classes), 1))
    # Genes at the floor in most samples would otherwise count for far too much in the rest.
    deviations = np.maximum(deviations, np.median(values.std(axis=0)) / 2 or 1)
    measures = _measures(values, centres, deviations)[0]
    typical = np.median(measures, axis=0)
    reach = np.maximum(3.5 * measures.std(axis=0), np.abs(measures - typical).max(axis=0))
    # A training sample helped to place its class's mean, and so lies nearer to it than a new one.
    typical[DISTANCE] += np.log1p(len(classes) / len(y))
    scores = z_scores(values)
    _, lengths, axes = np.linalg.svd(scores - scores.mean(axis=1, keepdims=True), full_matrices=False)
    stored = {
        "columns": columns,
        "centres": centres,
        "sizes": np.sum(classes, axis=1),
        "deviations": deviations,
        "typical": typical,
        "reach": reach,
        "main_axis": axes[0],
        # Independent genes reach up to the sum of these roots (Marchenko and Pastur 1967).
        "has_coexpression": lengths[0] > 1.25 * np.sqrt(scores.shape).sum(),
    }
    return {name: value.tolist() for name, value in stored.items()}


def z_scores(values: np.ndarray) -> np.ndarray:
    """Of each gene; 0 for a constant one."""
    deviations = np.where(np.ptp(values, axis=0) > 1e-9, values.std(axis=0), np.inf)
    return (values - values.mean(axis=0)) / deviations


def compare_with_training(platform: Stored, landmarks: np.ndarray) -> Comparison:
    """`landmarks` has preprocessed values: NaN where not measured, and infinite in an impossible sample."""
    is_strange = np.isinf(landmarks).any(axis=1)
    n_genes = np.count_nonzero(~np.isnan(landmarks), axis=1)
    judged = (n_genes > 0) & ~is_strange
    if not judged.any():
        return Comparison(bool(is_strange.any()), is_strange)
    centres, deviations = np.array(platform["centres"]), np.array(platform["deviations"])
    if n_genes[judged].max() < FEW_GENES:  # just a panel, on which a sample may well lie between the classes
        deviations = np.hypot(deviations, centres.std(axis=0))
    measures, residuals, nearest = _measures(landmarks[judged], centres, deviations)
    gaps, chance = measures - platform["typical"], BY_CHANCE / np.sqrt(n_genes[judged, None])
    # Of few genes, only too great a distance and the level mean anything.
    few = n_genes[judged] < FEW_GENES
    gaps[few, DISTANCE], gaps[few, SPREAD] = np.maximum(gaps[few, DISTANCE], 0), 0
    reach = np.hypot(platform["reach"], 2 * chance)
    is_strange[judged] = (np.abs(gaps) > TOLERATED + np.hypot(reach, chance)).any(axis=1)
    is_strange[judged] |= _lack_the_profile(platform, landmarks[judged])

    # More samples average out their own noise, but not that of the genes.
    allowed = TOLERATED + np.median(np.hypot(reach / math.sqrt(len(gaps)), chance), axis=0)
    together = (np.abs(np.median(gaps, axis=0)) > allowed).any()
    usual = ~is_strange[judged]
    if not together and (n_usual := usual.sum()) > 1:
        bias = _bias(residuals[usual], nearest[usual], np.array(platform["sizes"]))
        together = bias > TOLERATED_BIAS + math.hypot(0.5 / math.sqrt(n_usual), 2 * np.median(chance))
    return Comparison(
        bool(together or is_strange.mean() > 0.5 or _is_noise(platform, landmarks[~is_strange])), is_strange
    )


def _lack_the_profile(platform: Stored, landmarks: np.ndarray) -> np.ndarray:
    """Which samples do not have the strong and weak genes of any class, where the training samples did."""
    is_measured = ~np.isnan(landmarks).all(axis=0)
    if is_measured.sum() < FEW_GENES:
        return np.zeros(len(landmarks), dtype=bool)
    centres, deviations = (
        np.array(platform["centres"])[:, is_measured],
        np.array(platform["deviations"])[is_measured],
    )
    between_genes = centres.var(axis=1).min()
    expected = math.sqrt(between_genes / (between_genes + np.mean(deviations**2)))
    found = np.max([likeness(landmarks[:, is_measured], centre) for centre in centres], axis=0)
    return found < min(expected / 2, expected - 2 * CLEAR_Z / math.sqrt(is_measured.sum()))


def _is_noise(platform: Stored, landmarks: np.ndarray) -> bool:
    """Among log ratios no gene is stronger than another, so noise of the right size passes the other checks.

    It shows in a cohort whose genes are independent, where those of the training samples were far from it.
    """
    is_measured = ~np.isnan(landmarks).all(axis=0)
    if (
        len(landmarks) < SMALLEST_COHORT
        or is_measured.sum() < FEW_GENES
        or not platform.get("has_coexpression")
    ):
        return False
    values, profile = landmarks[:, is_measured], mean_profile(platform)[is_measured]
    if np.median(likeness(values, profile)) > CLEAR_Z / math.sqrt(len(profile)):
        return False
    # A cohort of one class may not vary along any axis, but it lies near that class.
    means = np.nanmean(values, axis=0)
    to_classes = np.linalg.norm(means - np.array(platform["centres"])[:, is_measured], axis=1)
    if to_classes.min() < ONE_CLASS * np.linalg.norm(means - profile):
        return False
    return not vary_together(platform, z_scores(np.where(np.isnan(values), means, values)), is_measured)


def mean_profile(platform: Stored) -> np.ndarray:
    return np.average(platform["centres"], axis=0, weights=platform["sizes"])


def likeness(landmarks: np.ndarray, profile: np.ndarray) -> np.ndarray:
    """Each sample's correlation with a profile: whether the same genes are strong and weak."""
    rows = np.nan_to_num(landmarks - np.nanmean(landmarks, axis=1, keepdims=True))
    profile = profile - profile.mean()
    return rows @ profile / np.maximum(np.linalg.norm(rows, axis=1) * np.linalg.norm(profile), 1e-9)


def vary_together(platform: Stored, scores: np.ndarray, is_measured: np.ndarray) -> bool:
    """Whether z-scores spread further along the training samples' axes than independent genes would."""
    contrasts = (platform["centres"] - mean_profile(platform)) / platform["deviations"]
    axes = contrasts**3  # the cube leaves the markers, and next to nothing of the other genes
    if "main_axis" in platform:
        axes = np.vstack([axes, platform["main_axis"]])
    axes, scores = axes[:, is_measured], scores - scores.mean(axis=1, keepdims=True)
    if_independent = np.maximum(np.square(axes) @ np.square(scores).mean(axis=0), 1e-30)
    chi_squares = np.square(scores @ axes.T).sum(axis=0) / if_independent
    return bool(chdtrc(len(scores) - 1, chi_squares.max()) < SIGNIFICANCE / len(axes))


def _measures(
    values: np.ndarray, centres: np.ndarray, deviations: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Samples × (level, distance, spread); the residuals; and each sample's nearest class."""
    by_class = np.clip((values - centres[:, None]) / deviations, -LARGEST_RESIDUAL, LARGEST_RESIDUAL)
    nearest = np.nanmean(np.abs(by_class), axis=2).argmin(axis=0)
    residuals = by_class[nearest, np.arange(len(values))]
    as_measured = np.where(np.isnan(values), np.nan, 0)
    expected = np.nanvar(centres[nearest] + as_measured, axis=1)
    expected += np.nanmean(deviations**2 + as_measured, axis=1)
    level, distance = np.nanmean(residuals, axis=1), np.log(np.nanmean(np.abs(residuals), axis=1) + 0.1)
    spread = np.log(np.sqrt(np.nanvar(values, axis=1) / expected) + 0.1)
    return np.column_stack([level, distance, spread]), residuals, nearest


def _bias(residuals: np.ndarray, nearest: np.ndarray, sizes: np.ndarray) -> float:
    """The root mean square of the genes' mean residuals, less what sampling either cohort explains."""
    residuals = np.nan_to_num(residuals[:, ~np.isnan(residuals).all(axis=0)])
    shares = np.bincount(nearest, minlength=len(sizes)) / len(nearest)
    by_sampling = residuals.var(axis=0, ddof=1).mean() * (1 / len(nearest) + (shares**2 / sizes).sum())
    return math.sqrt(max((residuals.mean(axis=0) ** 2).mean() - by_sampling, 0))
