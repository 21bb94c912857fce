"""What is known of a sample apart from its genes: its batches, and its overall level."""

import math
from dataclasses import replace

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, stored, stored_rows
from genesieve.data.scale import FEWEST_GENES, is_unlogged

MOST_GENES = 5000
STEADIEST = 0.15
NEGLIGIBLE = 0.03
"""In log2 units: totals that differ by less were made equal, as in counts per million."""


def covariates(dataset: Dataset) -> Dataset:
    """The same samples, with a column for each batch and two for the depth in place of their genes."""
    columns = depths(dataset.matrix)
    for name, cells in dataset.batches.items():
        columns |= {f"{name}: {batch}": np.equal(cells, batch) for batch in sorted(set(cells))}
    return replace(dataset, matrix=np.column_stack(list(columns.values())), genes=list(columns), probes=None)


def depths(matrix: Matrix) -> dict[str, np.ndarray]:
    """Two measures of each sample's depth, standardised."""
    is_logged = bool(np.nanmin(stored(matrix)) < 0 or not is_unlogged(matrix))
    measures = {"level": _levels(matrix, is_logged), "one read": _worth_of_one_read(matrix, is_logged)}
    return {name: _standardised(logs) for name, logs in measures.items()}


def _levels(matrix: Matrix, is_logged: bool) -> np.ndarray:
    """Each sample's depth on a log scale.

    Depth moves every gene alike. A few strong markers move only the total, and in a targeted panel most genes
    may be induced, but not the steadiest. So this is as much of the three as they agree on.
    """
    measures = np.array([_log_totals(matrix, is_logged), *_gene_levels(matrix, is_logged)])
    measures -= measures.mean(axis=1, keepdims=True)
    return np.clip(0, measures.min(axis=0), measures.max(axis=0))


def _worth_of_one_read(matrix: Matrix, is_logged: bool) -> np.ndarray:
    """Where the totals were made equal, the depth still shows in each sample's least value above 0."""
    if np.nanmin(stored(matrix)) >= 0 and (matrix != 0).sum() < np.prod(matrix.shape):
        for base in (2, np.e, 10) if is_logged else (None,):
            rows = (row[row > 0] if (row > 0).any() else np.ones(1) for row in stored_rows(matrix))
            unlogged = (base**row - 1 if base else row for row in rows)
            totals, least = np.log2([(row.sum(), row.min()) for row in unlogged]).T
            if totals.std() < 2 * NEGLIGIBLE:
                return least - np.median(least)
    return np.zeros(matrix.shape[0])


def _standardised(logs: np.ndarray) -> np.ndarray:
    logs = np.nan_to_num(logs) * (np.abs(logs) > NEGLIGIBLE)
    return (logs - logs.mean()) / (logs.std() or 1)


def _log_totals(matrix: Matrix, is_logged: bool) -> np.ndarray:
    rows = stored_rows(matrix)
    if is_logged:
        return np.array([np.logaddexp2.reduce(row[~np.isnan(row)], initial=-1e3) for row in rows])
    return np.log2([np.nansum(row) + 1e-9 for row in rows])


def _gene_levels(matrix: Matrix, is_logged: bool) -> list[np.ndarray]:
    """Each sample's median departure from the mean, in the typical genes and in the steadiest."""
    expressed = np.flatnonzero((matrix != 0).sum(axis=0) == matrix.shape[0])
    if len(expressed) < FEWEST_GENES:
        return []
    logs = dense(matrix[:, expressed[:: len(expressed) // MOST_GENES + 1]])
    logs = logs if is_logged else np.log2(logs)
    departures = logs - np.nanmean(logs, axis=0)
    about_the_level = np.nanvar(departures - np.nanmedian(departures, axis=1, keepdims=True), axis=0)
    # A gene at an array's floor is steady only because it measures nothing.
    is_floored = (logs == np.nanmin(logs, axis=0)).mean(axis=0) > 0.25
    overall = np.where(is_floored, np.inf, np.nanvar(departures, axis=0))
    typical = (about_the_level > 0) & (about_the_level <= np.median(about_the_level))
    steadiest = np.argsort(overall)[: math.ceil(STEADIEST * np.count_nonzero(~is_floored))]
    chosen = (departures[:, genes] for genes in (typical, steadiest))
    return [np.nan_to_num(np.nanmedian(each if each.size else departures, axis=1)) for each in chosen]
