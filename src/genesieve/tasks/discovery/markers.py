"""The genes that mark each subtype. The same data made the subtypes, so a p-value would mean nothing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, stored, variances
from genesieve.data.preprocess import Preprocessor
from genesieve.data.scale import is_unlogged
from genesieve.data.step_names import Step, name_and_value
from genesieve.tasks.discovery.result import Discovery

# Any gene may be a marker, and a rescaled one has no fold change.
SKIPPED_STEPS = ("top_variance", "standardize_genes", "standardize_samples", "minmax", "shift")


class Marker(NamedTuple):
    subtype: int
    rank: int
    gene: int
    """An index into the dataset's genes."""
    log_fold_change: float
    """Against all other samples. To base 2, unless the values came logged to another."""
    effect_size: float
    """Cohen's d."""


def markers(dataset: Dataset, steps: Sequence[Step], found: Discovery, n_genes: int = 100) -> list[Marker]:
    """For each subtype, the genes that are most clearly higher in it. Outliers take no part."""
    if found.k == 1:
        return []
    X, genes = logged(dataset, steps)
    listed = []
    for subtype in np.unique(found.subtypes).tolist():
        inside, outside = (
            X[((found.subtypes == subtype) == side) & ~found.is_outlier] for side in (True, False)
        )
        change = inside.mean(axis=0) - outside.mean(axis=0)
        squares = inside.shape[0] * variances(inside) + outside.shape[0] * variances(outside)
        sd = np.sqrt(np.maximum(squares / (inside.shape[0] + outside.shape[0] - 2), 1e-12))
        # As in SAM, the added constant keeps a tiny change in a nearly constant gene from the top.
        order = np.argsort(-change / (sd + np.median(sd)), kind="stable")[:n_genes]
        for rank, at in enumerate(order[change[order] > 0], 1):
            listed.append(
                Marker(subtype, rank, int(genes[at]), float(change[at]), float(change[at] / sd[at]))
            )
    return listed


def logged(dataset: Dataset, steps: Sequence[Step]) -> tuple[Matrix, np.ndarray]:
    """Every gene that varies, on a log scale, and their indices into the dataset's genes."""
    kept = [step for step in dataset.spelt_out(steps) if name_and_value(step)[0] not in SKIPPED_STEPS]
    preprocessor = Preprocessor(kept)
    X = preprocessor.fit_transform(dataset.matrix, genes=dataset.genes)
    if "log2" not in kept and is_unlogged(X):
        stored(X)[...] = np.log2(np.maximum(stored(X), 0) + 1)
    return X, preprocessor.kept
