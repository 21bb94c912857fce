"""The scale that values are on, judged from their bulk, and the preprocessing that suits it."""

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, stored, stored_rows
from genesieve.data.step_names import MISSING_AS_LOW, Step, name_and_value
from genesieve.data.steps import OPERATIONS
from genesieve.errors import InputError, counted, first_few

# A log2 value above this would stand for more than a billion.
LARGEST_LOG = 30
LARGEST_INTENSITY_LOG = 45
"""Mass spectrometers give such logs, whose bulk lies far closer to the top than that of unlogged values."""
MISSING_LEVEL = 0.01
FEWEST_GENES = 10
"""Fewer cannot tell a sample's depth from its biology."""
MANY_SAMPLES = 200
MANY_GENES = 5000


def suggest_preprocessing(dataset: Dataset) -> tuple[list[Step], str]:
    """The steps that suit the values, and one sentence that says why."""
    steps, reason = _for_scale(dataset.matrix)
    if genes := _missing_by_class(dataset):
        steps.insert(0, MISSING_AS_LOW)
        reason += (
            f"; whether {first_few(genes, 5)} was measured goes with the class, so a value that is often "
            "missing counts as low"
        )
    n_samples, n_genes = dataset.matrix.shape
    if n_samples > MANY_SAMPLES and n_genes > MANY_GENES:
        steps.append({"top_variance": MANY_GENES})
        reason += f"; with {n_samples:,} samples, keeping the {MANY_GENES:,} most variable genes saves time"
    return steps, f"{reason}."


def on_log_scale(dataset: Dataset) -> Matrix:
    """All genes after the suggested steps, with no missing value."""
    X = dataset.matrix.copy()
    impute: Step = {"impute": bool(_missing_by_class(dataset))}
    for name, value in map(name_and_value, [impute, *_for_scale(X)[0]]):
        X = OPERATIONS[name].apply(X, **OPERATIONS[name].learn(X, value))
    return X


def format_steps(steps: list[Step]) -> str:
    """The steps as they are written in a config."""
    return str(steps).replace("'", "")


def is_unlogged(matrix: Matrix) -> bool:
    values, tops = _bulk(matrix), _tops(matrix)
    if not values.size:
        return False
    shallow, typical, deep = np.nanquantile(tops, [0.1, 0.5, 0.9], method="nearest")
    largest_log = LARGEST_INTENSITY_LOG if np.median(values) > typical / 2 else LARGEST_LOG
    if typical > largest_log or _are_counts(values):
        return True
    # Small fractional counts have a long tail, or vary by a factor between samples. Logs do neither.
    spread_out = deep > 8 * np.median(values) or deep > 1.5 * shallow
    return bool(deep > 12 and spread_out and not _has_negatives(values))


def refuse_mixed_scales(dataset: Dataset, place: str) -> None:
    """No step suits logged and unlogged samples alike, and any method would tell them apart."""
    tops = _tops(dataset.matrix)
    logged, unlogged = np.flatnonzero(tops <= LARGEST_LOG), np.flatnonzero(tops > LARGEST_LOG)
    if len(dataset.genes) < FEWEST_GENES or not (logged.size and unlogged.size):
        return
    if tops[unlogged].min() < 4 * tops[logged].max() or is_unlogged(dataset.matrix[logged]):
        return
    few, scale = (logged, "logged") if len(logged) < len(unlogged) else (unlogged, "unlogged")
    raise InputError(
        f"{place}: the values of {counted(len(few), 'sample')} look {scale}, unlike the rest: "
        f"{first_few([dataset.samples[row] for row in few], 20)}. Put all on one scale, or remove these."
    )


def _missing_by_class(dataset: Dataset) -> list[str]:
    """The genes that one class lacks far more often than the rest, as a knockout lacks its protein."""
    if not dataset.classes or not np.isnan(stored(dataset.matrix)).any():
        return []
    from scipy.stats import hypergeom  # slow to load, and most data have no missing value

    genes = np.flatnonzero(np.isnan(dataset.matrix.sum(axis=0)))
    missing, members = np.isnan(dense(dataset.matrix[:, genes])), np.eye(dataset.n_classes)[dataset.y]
    p = hypergeom.sf(members.T @ missing - 1, len(members), members.sum(axis=0)[:, None], missing.sum(axis=0))
    return [dataset.genes[gene] for gene in genes[p.min(axis=0) < MISSING_LEVEL / p.size]]


def _for_scale(matrix: Matrix) -> tuple[list[Step], str]:
    values = _bulk(matrix)
    if _has_negatives(values) and _is_standardised(matrix):
        return [], "The values are already standardised, so they are used as they are"
    if not is_unlogged(matrix):
        reason = "The values look logged or scaled already, so they are used as they are"
        if strays := int(np.count_nonzero(np.abs(stored(matrix)) > 2 * LARGEST_LOG)):
            reason += f"; check the {counted(strays, 'stray value')} beyond ±{2 * LARGEST_LOG}"
        return [], reason
    if not _has_negatives(values):
        steps: list[Step] = [{"floor": 0}] if (stored(matrix) < 0).any() else []
        reason = "The values look like counts" if _are_counts(values) else "The values look unlogged"
        if matrix.shape[1] < FEWEST_GENES:
            return [*steps, "log2"], f"{reason}, so they are logged; too few genes to correct for depth"
        return [*steps, "median_ratio", "log2"], f"{reason}, so they are corrected for depth and logged"
    if np.quantile(values, 0.98) <= -2 * np.quantile(values, 0.02):
        return [], "The values lie evenly around zero, so they are used as they are"
    # Negative intensities are background noise, and 20 is the customary floor for such arrays.
    floor = 20 if np.quantile(values, 0.999) > 2000 else 0
    reason = "The values look like unlogged intensities with background noise"
    return [{"floor": floor}, "log2"], f"{reason}, so they are floored at {floor} and logged"


def _measured(values: np.ndarray) -> np.ndarray:
    return values[np.abs(values) > 0]


def _bulk(matrix: Matrix) -> np.ndarray:
    """Up to about a million of the values that are neither zero nor missing."""
    values = stored(matrix).ravel()
    return _measured(values[:: len(values) // 1_000_000 | 1])


def _tops(matrix: Matrix) -> np.ndarray:
    """Each sample's 99th percentile, zeros aside. It is never the one largest value, which may be a stray."""
    rows = stored_rows(matrix)
    tops = np.full(len(rows), np.nan)
    for row, values in enumerate(map(_measured, rows)):
        if values.size:
            rank = int(0.99 * (len(values) - 1))
            tops[row] = np.partition(values, rank)[rank]
    return tops


def _has_negatives(values: np.ndarray) -> bool:
    """More than a stray few."""
    return bool(np.count_nonzero(values < 0) > max(1, len(values) / 1000))


def _are_counts(values: np.ndarray) -> bool:
    return bool(np.mean(values == values.round()) > 0.99 and values.max() > 2 and not _has_negatives(values))


def _is_standardised(matrix: Matrix) -> bool:
    for lines in (dense(matrix[:50]), dense(matrix[:, :200]).T):
        lines = np.nan_to_num(lines)
        spreads = lines.std(axis=1)
        if np.median(np.abs(lines.mean(axis=1))) < 0.05 and abs(np.median(spreads) - 1) < 0.15:
            return True
    return False
