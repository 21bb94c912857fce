"""What is known of a sample apart from its genes: its batches, and its overall level."""

from dataclasses import replace

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, stored

# A log2 value above this would stand for more than a billion.
LARGEST_LOG = 30
MOST_GENES, FEWEST_GENES = 5000, 10
EQUAL_TOTALS = 0.01


def covariates(dataset: Dataset) -> Dataset:
    """The same samples, with a column for each batch and one for the level in place of their genes."""
    columns = {"level": sample_levels(dataset.matrix)}
    for name, cells in dataset.batches.items():
        columns |= {f"{name}: {batch}": np.equal(cells, batch) for batch in sorted(set(cells))}
    return replace(dataset, matrix=np.column_stack(list(columns.values())), genes=list(columns), probes=None)


def sample_levels(matrix: Matrix) -> np.ndarray:
    """Each sample's total on a log scale, standardised; 0 where the totals were made equal.

    A plain sum would also rise with a few strong markers, and so blame a real effect on depth. So this is the
    sample's median departure from the mean, over the steadier half of the genes that all samples express.
    """
    values = stored(matrix)
    is_logged = np.nanmin(values) < 0 or np.nanquantile(values, 0.999) <= LARGEST_LOG
    totals = np.nansum(matrix, axis=1) if isinstance(matrix, np.ndarray) else matrix.sum(axis=1)
    if _are_equal(totals):
        return np.zeros(len(totals))
    expressed = np.flatnonzero((matrix != 0).sum(axis=0) == len(totals))
    if len(expressed) < FEWEST_GENES:
        return _standardised(totals if is_logged else np.log2(totals + 1))
    logs = dense(matrix[:, expressed[:: len(expressed) // MOST_GENES + 1]])
    logs = logs if is_logged else np.log2(logs)
    departures = logs - np.nanmean(logs, axis=0)
    spreads = np.nanvar(departures - np.nanmedian(departures, axis=1, keepdims=True), axis=0)
    steady = (spreads > 0) & (spreads <= np.median(spreads))
    return _standardised(np.nanmedian(departures[:, steady] if steady.any() else departures, axis=1))


def _are_equal(totals: np.ndarray) -> bool:
    """As in counts per million, or after each sample was centred."""
    return bool(np.ptp(totals) <= 1e-6 or np.allclose(totals, 1e6, rtol=EQUAL_TOTALS))


def _standardised(values: np.ndarray) -> np.ndarray:
    values = np.nan_to_num(values - np.nanmean(values))
    return values / (values.std() or 1)
