"""Bringing new samples onto a final model's scale: as its training samples were, or on their own."""

from typing import Any, Literal

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matching import gathered
from genesieve.data.matrices import Matrix, dense, stored, stored_rows
from genesieve.data.scale import LARGEST_LOG, is_unlogged, on_log_scale, refuse_mixed_scales
from genesieve.data.steps import OPERATIONS
from genesieve.errors import InputError
from genesieve.prediction.classifiers import Stored
from genesieve.prediction.platform import FEW_GENES, strangeness

SMALLEST_COHORT = 20
"""Fewer samples do not fix a gene's mean well enough to be standardised on their own."""
WHOLE_SAMPLE_STEPS = ("cpm", "median_ratio", "standardize_samples")
MANY_GENES = 300
"""Enough to show the scale and the depth of a sample, whichever genes they are."""
Scale = Literal["auto", "same", "own"]


class Unlike(Exception):
    """Why the training samples' preprocessing does not suit the new ones."""


def like_training(
    content: Stored, raw: Matrix, measured: np.ndarray, blank: np.ndarray, scale: Scale
) -> tuple[np.ndarray, np.ndarray]:
    """The panel's preprocessed values, and which samples are strange. Raises `Unlike` if most are."""
    if scale == "own":
        raise Unlike("that was asked for")
    kept, rows = content["kept"], np.flatnonzero(~blank)
    values, strange = np.zeros((len(blank), len(content["panel"]))), np.zeros(len(blank), dtype=bool)
    if scale == "auto":
        strange = _off_scale(content, raw) & ~blank
        if strange.sum() > len(rows) / 2:
            raise Unlike("the values look logged or centred, and the training samples' were not")
        rows = np.flatnonzero(~blank & ~strange)
    if len(rows):
        X = as_trained(content, raw[rows], measured)
        values[rows] = dense(X[:, content["panel"]])
    if len(rows) and scale == "auto":
        known = measured[kept]
        if np.isnan(stored(raw)).any():
            known = known & ~np.isnan(dense(raw[rows][:, kept]))
        together, strange[rows] = strangeness(content["platform"], X, known)
        if together:
            raise Unlike("the values are on another platform or scale than the training samples'")
    return values, strange


def _off_scale(content: Stored, raw: Matrix) -> np.ndarray:
    """The samples that cannot be the unlogged values which the steps expect.

    This goes by the values as given, since a correction for depth hides their scale.
    """
    (_, imputed), *steps = content["steps"]
    names = [name for name, _ in steps if name != "take_genes"]
    refuses_negatives = bool(names) and names[0] in ("log2", "cpm", "median_ratio")
    were_large = "log2" in names and max(imputed["means"]) > LARGEST_LOG

    def is_off(row: np.ndarray) -> bool:
        row = row[np.abs(row) > 0]
        if refuses_negatives and (row < 0).any():
            return True
        # Shallow counts are small too, but whole; shares of a total are smaller still.
        is_judged = were_large and len(row) >= MANY_GENES
        return is_judged and 2 < row.max() <= LARGEST_LOG and np.mean(row == row.round()) < 0.5

    return np.array(list(map(is_off, stored_rows(raw))), dtype=bool)


def as_trained(content: Stored, raw: Matrix, measured: np.ndarray) -> Matrix:
    """Each sample preprocessed as the training ones were. Raises `Unlike` if that cannot be."""
    steps = [(name, {key: _array(value) for key, value in own.items()}) for name, own in content["steps"]]
    X, means = raw.copy(), steps[0][1]["means"]
    whole = next((name for name, _ in steps if name in WHOLE_SAMPLE_STEPS), None)
    if whole and not measured.all():
        if np.abs(means[measured]).sum() < np.abs(means).sum() / 2:
            raise Unlike(f"they have too few of the training genes for its step {whole}")
        # The absent genes are as in the mean training sample, at this one's depth.
        X = dense(X)
        depths = np.nansum(X, axis=1) / ((measured & ~np.isnan(X)) @ means)
        X[:, ~measured] = np.outer(1 if whole == "standardize_samples" else depths, means[~measured])
        for learnt in (learnt for name, learnt in steps if name == "median_ratio"):
            used = measured[learnt["columns"].astype(int)]  # made-up values would sway the median
            learnt.update(columns=learnt["columns"][used], reference=learnt["reference"][used])
    try:
        for name, learnt in steps:
            X = OPERATIONS[name].apply(X, **learnt)
    except InputError:
        raise Unlike("they have negative values, unlike the training samples") from None
    return X


def on_their_own(
    content: Stored, samples: Dataset, columns: list[list[int]], blank: np.ndarray, reason: str
) -> np.ndarray:
    """The panel, with each gene's mean and deviation over these samples made the training ones.

    `columns` has the samples' columns for each gene of the panel.
    """
    samples = samples.take_samples(np.flatnonzero(~blank))
    if len(samples.samples) < SMALLEST_COHORT:
        raise InputError(
            f"The samples must be standardised on their own, {reason}. That takes {SMALLEST_COHORT} or "
            f"more, of all classes, and the data have {len(samples.samples)}. Add samples, or put these "
            "on the training scale with all their genes. If they are on it after all, give --scale same."
        )
    refuse_mixed_scales(samples, "The new samples")
    if len(samples.genes) < min(2 * len(columns), MANY_GENES) and is_unlogged(samples.matrix):
        # A panel's genes differ between the classes, so they say nothing of a sample's depth.
        values = np.log2(dense(gathered(samples.matrix, columns)).clip(0) + 1)
        values = OPERATIONS["impute"].apply(values, **OPERATIONS["impute"].learn(values, None))
    else:
        values = dense(gathered(on_log_scale(samples), columns))
    spreads = np.where(np.ptp(values, axis=0) > 1e-9, values.std(axis=0), np.inf)
    standard = np.zeros((len(blank), len(columns)))
    standard[~blank] = (values - values.mean(axis=0)) / spreads
    return standard * content["deviations"] + content["means"]


def blank_samples(X: Matrix) -> np.ndarray:
    """The samples in which nothing was detected. In a few genes, that can be a true result."""
    return np.array([X.shape[1] >= FEW_GENES and not (np.abs(row) > 0).any() for row in stored_rows(X)])


def _array(value: Any) -> Any:
    return np.array(value) if isinstance(value, list) else value
