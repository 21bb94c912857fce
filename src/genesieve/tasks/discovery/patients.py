"""One sample for each patient, so that no test counts a patient twice."""

import numpy as np

from genesieve.data.barcodes import donors, normal_tissue
from genesieve.data.dataset import Dataset


def one_per_patient(dataset: Dataset, is_known: np.ndarray, within: np.ndarray | None = None) -> np.ndarray:
    """The row of each patient's first known sample, or their first at each value of `within`.

    Barcodes are taken in order, which puts the primary tumour first.
    """
    rows = np.flatnonzero(is_known)
    if any(donors(dataset.samples)):
        rows = rows[np.argsort(np.take(dataset.samples, rows), kind="stable")]
    keys = np.column_stack([dataset.group_codes] if within is None else [dataset.group_codes, within])
    return np.sort(rows[np.unique(keys[rows], axis=0, return_index=True)[1]])


def is_tumour(dataset: Dataset) -> np.ndarray:
    """All but the samples whose barcodes say normal tissue."""
    return ~np.array(normal_tissue(dataset.samples))
