"""Preprocessing new samples as a final model's training samples were."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genesieve.data.matrices import Matrix, dense, per_gene, stored
from genesieve.data.steps import OPERATIONS
from genesieve.prediction.classifiers import Stored

DEPTH_STEPS = ("cpm", "median_ratio", "reference_genes")


def mean_sample(content: Stored) -> np.ndarray:
    """One row with the training samples' mean values, before preprocessing."""
    _, imputed = content["steps"][0]
    return np.array([imputed["means"]], dtype=float)


def with_undetected_as_low(content: Stored, raw: Matrix) -> Matrix:
    """Where a blank meant "not detected" in training, it is a measurement, and no gap."""
    _, imputed = content["steps"][0]
    if "low" not in imputed:
        return raw
    return filled(raw, imputed["columns"], imputed["low"])


def filled(raw: Matrix, genes: ArrayLike, value: float) -> Matrix:
    """A copy, with this value in place of these genes' missing ones."""
    is_listed = np.isin(np.arange(raw.shape[1]), genes)
    raw = raw.copy()
    stored(raw)[np.isnan(stored(raw)) & per_gene(is_listed, raw)] = value
    return raw


def reference_genes(content: Stored) -> np.ndarray:
    """No gene is dropped before that step, so its columns are indices into the model's genes."""
    lists = (learnt["columns"] for name, learnt in content["steps"] if name == "reference_genes")
    return np.array(next(lists, []), dtype=int)


def step_of_all_genes(content: Stored) -> str | None:
    """The name of a step that makes each gene's value depend on all the others."""
    for name, learnt in content["steps"]:
        # In single cells no gene is steady enough, and `reference_genes` goes by the totals.
        if name in (*DEPTH_STEPS, "standardize_samples") and not (
            name == "reference_genes" and learnt["columns"]
        ):
            return name
    return None


def refuses_negatives(content: Stored) -> bool:
    names = [name for name, _ in content["steps"] if name not in ("impute", "take_genes")]
    return bool(names) and names[0] in ("log2", *DEPTH_STEPS)


def as_trained(content: Stored, raw: Matrix, measured: np.ndarray) -> Matrix:
    """`raw` has a column for each of the model's genes, and `measured` says which of those hold values."""
    X = raw.copy()
    if not measured.all() and (step := step_of_all_genes(content)):
        # The absent genes are as in the mean training sample, at this one's depth.
        X, means = dense(X), mean_sample(content)[0]
        depths = np.nansum(X, axis=1) / ((measured & ~np.isnan(X)) @ means)
        X[:, ~measured] = np.outer(1 if step == "standardize_samples" else depths, means[~measured])
    for name, saved in content["steps"]:
        learnt = {key: _array(value) for key, value in saved.items()}
        if name == "median_ratio":
            used = measured[learnt["columns"].astype(int)]  # absent genes would sway the median
            learnt.update(columns=learnt["columns"][used], reference=learnt["reference"][used])
        X = OPERATIONS[name].apply(X, **learnt)
    return X


def _array(value: Any) -> Any:
    return np.array(value) if isinstance(value, list) else value
