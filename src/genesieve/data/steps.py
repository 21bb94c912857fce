"""What each preprocessing step learns from the training samples, and what it then does to any samples.

A step may overwrite the matrix that it is given.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from genesieve.data.matrices import Matrix, dense, extremes, per_gene, per_sample, stored
from genesieve.errors import InputError

N_REFERENCE_GENES = 10
OFTEN_MISSING = 0.1

Learnt = dict[str, Any]
"""Numbers and arrays only, so that a fitted step can be stored as data."""


class Operation(NamedTuple):
    apply: Callable[..., Matrix]
    """Takes a matrix, and what was learnt as keyword arguments."""
    learn: Callable[[Matrix, Any], Learnt] = lambda training, value: {}
    """Takes the training samples, and the step's value in the config."""
    needs_all_genes: bool = False
    """Whether genes that are otherwise dropped must stay until this step has run."""


def _learn_means(training: Matrix, missing_as_low: bool | None) -> Learnt:
    if not np.isnan(means := training.mean(axis=0)).any():
        return {"means": means}
    missing = np.isnan(stored(training))
    zeroed, gaps = training.copy(), training.copy()
    stored(zeroed)[missing] = 0
    stored(gaps)[...] = missing
    n_missing = gaps.sum(axis=0)
    learnt = {"means": zeroed.sum(axis=0) / np.maximum(training.shape[0] - n_missing, 1)}
    if missing_as_low:
        often_missing = n_missing >= max(OFTEN_MISSING * training.shape[0], 2)
        learnt |= {"columns": np.flatnonzero(often_missing), "low": np.nanmin(stored(training))}
    return learnt


def _impute(X: Matrix, means: np.ndarray, columns: Sequence[int] = (), low: float = 0) -> Matrix:
    """In `columns`, a missing value was too low to be detected."""
    if (missing := np.isnan(stored(X))).any():
        fills = np.where(np.isin(np.arange(len(means)), columns), low, means)
        np.copyto(stored(X), per_gene(fills, X), where=missing)
    return X


def _take_genes(X: Matrix, columns: np.ndarray) -> Matrix:
    return X.take(columns, axis=1) if isinstance(X, np.ndarray) else X[:, columns]


def _refuse_negatives(X: Matrix, step: str) -> None:
    if (minimum := stored(X).min(initial=0)) < 0:
        raise InputError(
            f"preprocess: {step} cannot take negative values, and the minimum is {minimum:g}. If the values "
            f"are already logged or standardised, remove {step}; otherwise put {{floor: 0}} before it."
        )


def _log2(X: Matrix) -> Matrix:
    _refuse_negatives(X, "log2")
    values = stored(X)
    values += 1
    np.log2(values, out=values)
    return X


def _cpm(X: Matrix) -> Matrix:
    _refuse_negatives(X, "cpm")
    totals = X.sum(axis=1)
    values = stored(X)
    values *= per_sample(1e6 / np.where(totals > 0, totals, 1), X)
    return X


def _row_medians(values: np.ndarray) -> np.ndarray:
    """A vectorised sort is three times as fast as the selection that `np.median` uses."""
    ordered, n = np.sort(values, axis=1), values.shape[1]
    return (ordered[:, (n - 1) // 2] + ordered[:, n // 2]) / 2


def _learn_typical_sample(training: Matrix, _: Any) -> Learnt:
    """The genes to take a median over, and their values in a typical sample whose total is `target`."""
    _refuse_negatives(training, "median_ratio")
    totals = training.sum(axis=1)
    # Scaling a shallow sample up would widen the gap between 0 and 1, and log2 would show its depth.
    target = float(min(np.quantile(totals[totals > 0], 0.1), 1e6)) if totals.any() else 1.0
    detected = (training > 0).sum(axis=0)
    columns = np.flatnonzero(detected > 0.9 * np.count_nonzero(totals))
    # In single cells only a few genes are seen everywhere, and they do not speak for the rest.
    if len(columns) < max(10, 0.1 * np.count_nonzero(detected)):
        return {"columns": columns[:0], "reference": np.empty(0), "target": target}

    # A few thousand genes, from all levels of expression, fix a median well enough.
    by_level = columns[np.argsort(training.sum(axis=0)[columns], kind="stable")]
    columns = np.sort(by_level[:: math.ceil(len(columns) / 3000)])
    counts = dense(_take_genes(training, columns))
    reference = np.exp(np.log(np.where(counts > 0, counts, 1)).sum(axis=0) / detected[columns])
    # The median of small counts is biased, by an amount that depends on depth.
    reliable = reference >= min(10, np.median(reference))
    sizes = _row_medians(counts.compress(reliable, axis=1) / reference[reliable])
    total = np.median(totals[sizes > 0] / sizes[sizes > 0])
    return {"columns": columns[reliable], "reference": reference[reliable] * target / total, "target": target}


def _learn_reference_genes(training: Matrix, preferred: np.ndarray) -> Learnt:
    """As for `median_ratio`, but only the steadiest gene at each of a few levels of expression.

    Genes of one level could not show that new samples are in another unit. `preferred` marks the genes to
    choose from, if enough of them will do.
    """
    typical = _learn_typical_sample(training, None)
    columns, reference = typical["columns"], typical["reference"]
    if len(columns) <= N_REFERENCE_GENES:
        return typical
    ratios = dense(_take_genes(training, columns)) / reference
    logs = np.log(np.maximum(ratios, 1e-3))
    departures = logs - _row_medians(logs)[:, None]
    spreads = departures.std(axis=0)

    # A gene at an array's floor or ceiling is steady only because it measures nothing.
    n_extreme = np.count_nonzero((ratios == ratios.min(axis=0)) | (ratios == ratios.max(axis=0)), axis=0)
    is_measured = n_extreme <= 2 + 0.1 * len(ratios)
    choices = (is_measured & preferred[columns], is_measured)
    candidates = next(
        (np.flatnonzero(fit) for fit in choices if fit.sum() >= 3 * N_REFERENCE_GENES),
        np.arange(len(columns)),
    )
    by_level = candidates[np.argsort(-reference[candidates], kind="stable")]
    # The weaker half is noisy in a shallow sample.
    strong = by_level[: max(len(by_level) // 2, 3 * N_REFERENCE_GENES)]
    chosen = np.sort([level[spreads[level].argmin()] for level in np.array_split(strong, N_REFERENCE_GENES)])
    usual_values = reference[chosen] * np.exp(np.median(departures[:, chosen], axis=0))
    return typical | {"columns": columns[chosen], "reference": usual_values}


def _median_ratio(X: Matrix, columns: np.ndarray, reference: np.ndarray, target: float) -> Matrix:
    """Divides by Anders and Huber's size factors, or by totals for samples with too many zeros."""
    _refuse_negatives(X, "median_ratio")
    sizes = X.sum(axis=1) / target
    if len(columns):
        ratios = dense(_take_genes(X, columns)) / reference
        sizes = np.where(np.mean(ratios > 0, axis=1) > 0.75, _row_medians(ratios), sizes)
    values = stored(X)
    values /= per_sample(np.where(sizes > 0, sizes, 1), X)
    return X


def _by_reference_genes(X: Matrix, columns: np.ndarray, reference: np.ndarray, target: float) -> Matrix:
    """As `_median_ratio`, but no other gene has a say. A reference gene at 0 was not measured."""
    if not len(columns):
        return _median_ratio(X, columns, reference, target)
    _refuse_negatives(X, "reference_genes")
    ratios = dense(_take_genes(X, columns)) / reference
    sizes = np.ma.median(np.ma.masked_equal(ratios, 0), axis=1).filled(1)
    values = stored(X)
    values /= per_sample(sizes, X)
    return X


def _clip(X: Matrix, low: float = -np.inf, high: float = np.inf) -> Matrix:
    X = X if low <= 0 <= high else dense(X)
    np.clip(stored(X), low, high, out=stored(X))
    return X


def _shift_and_scale(values: np.ndarray, shift: np.ndarray, scale: np.ndarray) -> np.ndarray:
    values -= shift
    values /= np.where(scale > 0, scale, 1)
    return values


def _standardize_samples(X: Matrix) -> Matrix:
    X = dense(X)
    return _shift_and_scale(X, X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True))


def _learn_moments(training: Matrix, _: Any) -> Learnt:
    return {"means": training.mean(axis=0), "deviations": dense(training).std(axis=0)}


def _standardize_genes(X: Matrix, means: np.ndarray, deviations: np.ndarray) -> Matrix:
    return _shift_and_scale(dense(X), means, deviations)


def _learn_range(training: Matrix, _: Any) -> Learnt:
    low, high = extremes(training)
    return {"low": low, "high": high}


def _minmax(X: Matrix, low: np.ndarray, high: np.ndarray) -> Matrix:
    # Without negative minima a zero maps to zero, so sparse input can stay sparse.
    X = X if low.min() >= 0 else dense(X)
    _shift_and_scale(stored(X), per_gene(low, X), per_gene(high - low, X))
    return _clip(X, 0, 1)


def _shift(X: Matrix, low: np.ndarray) -> Matrix:
    return _clip(dense(X) - low, 0)


STEPS = {
    "log2": Operation(_log2),
    "cpm": Operation(_cpm, needs_all_genes=True),
    "median_ratio": Operation(_median_ratio, _learn_typical_sample, needs_all_genes=True),
    "reference_genes": Operation(_by_reference_genes, _learn_reference_genes, needs_all_genes=True),
    "floor": Operation(_clip, lambda training, value: {"low": value}),
    "ceiling": Operation(_clip, lambda training, value: {"high": value}),
    "standardize_genes": Operation(_standardize_genes, _learn_moments),
    "standardize_samples": Operation(_standardize_samples),
    "minmax": Operation(_minmax, _learn_range),
    "shift": Operation(_shift, lambda training, value: {"low": extremes(training)[0]}),
}
"""Those that a config can name, and that change values."""
OPERATIONS = STEPS | {
    "impute": Operation(_impute, _learn_means),
    "take_genes": Operation(_take_genes, lambda training, columns: {"columns": columns}),
}
