"""Whether new samples are on the training platform and scale, judged from a few hundred genes.

A sample's residuals are its departures from the nearest class's mean, in within-class deviations. Their mean
is its *level*, and the log of their mean size is its *distance*. Its *spread* is the log of how much its
genes differ from each other. A cohort's *bias* is the size of the residuals that its samples share.
"""

import math

import numpy as np

from genesieve.data.matrices import Matrix, dense
from genesieve.prediction.classifiers import Stored

N_LANDMARKS = 300
# The mean of fewer samples would give their values away.
SMALLEST_CLASS = 3
LARGEST_RESIDUAL = 20
# How far the level, distance and spread may be off in any number of samples. docs/panels.md has the rates
# that these tolerances give on real data.
TOLERATED = np.array([0.35, 0.25, 0.2])
TOLERATED_BIAS = 0.5
# What chance adds with one gene. It shrinks with the root of their number.
BY_CHANCE = 1.5
FEW_GENES = 30


def platform_of_training(X: Matrix, y: np.ndarray, panel: np.ndarray) -> Stored:
    spread_out = [own[:: math.ceil(len(own) / N_LANDMARKS) or 1] for own in (np.arange(X.shape[1]), panel)]
    columns = np.union1d(*spread_out)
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
    typical[1] += np.log1p(len(classes) / len(y))
    stored = {
        "columns": columns,
        "centres": centres,
        "sizes": np.sum(classes, axis=1),
        "deviations": deviations,
        "typical": typical,
        "reach": reach,
    }
    return {name: value.tolist() for name, value in stored.items()}


def strangeness(platform: Stored, X: Matrix, measured: np.ndarray) -> tuple[bool, np.ndarray]:
    """Whether these preprocessed samples are unlike the training ones together, and whether each is alone.

    `measured` says which columns of X were not made up: one row for all samples, or one for each.
    """
    columns = platform["columns"]
    values = np.where(measured[..., columns], dense(X[:, columns]), np.nan)
    n_genes = np.count_nonzero(~np.isnan(values), axis=1)
    judged, alone = n_genes > 0, np.zeros(len(values), dtype=bool)
    if not judged.any():
        return False, alone
    centres, deviations = np.array(platform["centres"]), np.array(platform["deviations"])
    if n_genes.max() < FEW_GENES:  # just a panel, on which a sample may well lie between the classes
        deviations = np.hypot(deviations, centres.std(axis=0))
    measures, residuals, nearest = _measures(values[judged], centres, deviations)
    gaps, chance = measures - platform["typical"], BY_CHANCE / np.sqrt(n_genes[judged, None])
    # Of few genes, only too great a distance and the level mean anything.
    few = n_genes[judged] < FEW_GENES
    gaps[few, 1], gaps[few, 2] = np.maximum(gaps[few, 1], 0), 0
    reach = np.hypot(platform["reach"], 2 * chance)
    alone[judged] = (np.abs(gaps) > TOLERATED + np.hypot(reach, chance)).any(axis=1)

    # More samples average out their own luck, but not that of the genes.
    allowed = TOLERATED + np.median(np.hypot(reach / math.sqrt(len(gaps)), chance), axis=0)
    together = (np.abs(np.median(gaps, axis=0)) > allowed).any()
    usual = ~alone[judged]
    if not together and (n_usual := usual.sum()) > 1:
        bias = _bias(residuals[usual], nearest[usual], np.array(platform["sizes"]))
        together = bias > TOLERATED_BIAS + math.hypot(0.5 / math.sqrt(n_usual), 2 * np.median(chance))
    return bool(together or alone[judged].mean() > 0.5), alone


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
