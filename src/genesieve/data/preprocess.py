"""Preprocessing steps, learnt from training samples and then applied to any samples."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from genesieve.config.settings import Step
from genesieve.data.dataset import Matrix, dense
from genesieve.errors import InputError, unknown

Transform: TypeAlias = Callable[[Matrix], Matrix]
"""May overwrite its argument."""

ROUNDING = 1e-12


class Preprocessor:
    """Imputes missing values, applies `steps` in order, and drops the genes that do not vary."""

    kept: np.ndarray
    """For each output column, the index of its gene in the input."""

    def __init__(self, steps: Sequence[Step] = ()) -> None:
        self.steps = [(step, 0.0) if isinstance(step, str) else next(iter(step.items())) for step in steps]
        for name, _ in self.steps:
            if name not in STEP_NAMES:
                raise unknown("preprocess step", name, STEP_NAMES)

    def fit_transform(self, X: Matrix) -> Matrix:
        X = _working_copy(X)
        self._n_genes = X.shape[1]
        self._transforms: list[Transform] = []
        self.kept = np.arange(X.shape[1])

        X = self._apply(_imputer(X), X)
        wanted = varying_genes(X)
        names = [name for name, _ in self.steps]
        for position, (name, value) in enumerate(self.steps):
            # Unwanted genes stay for as long as cpm needs them for the samples' totals.
            if "cpm" not in names[position:]:
                X, wanted = self._keep(wanted, X), wanted[wanted]
            if name == "top_variance":
                ranked = np.argsort(np.where(wanted, -_variances(X), np.inf), kind="stable")
                wanted[ranked[int(value) :]] = False
            else:
                X = self._apply(LEARNERS[name](X, value), X)
                wanted &= varying_genes(X)
        return self._keep(wanted, X)

    def transform(self, X: Matrix) -> Matrix:
        X = _working_copy(X)
        if X.shape[1] != self._n_genes:
            raise ValueError(f"X has {X.shape[1]} genes, but the steps were learnt on {self._n_genes}.")
        for transform in self._transforms:
            X = transform(X)
        return X

    def _apply(self, transform: Transform, X: Matrix) -> Matrix:
        self._transforms.append(transform)
        return transform(X)

    def _keep(self, wanted: np.ndarray, X: Matrix) -> Matrix:
        if not wanted.any():
            raise InputError(
                f"No gene varies among the {X.shape[0]} training samples. "
                "Check the values, and any floor or ceiling in `preprocess`."
            )
        if wanted.all():
            return X
        columns = np.flatnonzero(wanted)
        self.kept = self.kept[columns]
        return self._apply(lambda Z: Z[:, columns] if sparse.issparse(Z) else Z.take(columns, axis=1), X)


def stored(X: Matrix) -> np.ndarray:
    """The values that a matrix holds in memory, as a view: a sparse one's zeros are left out."""
    return X if isinstance(X, np.ndarray) else X.data


def varying_genes(X: Matrix) -> np.ndarray:
    """Which genes take more than one value, missing ones and rounding aside."""
    low, high = _extremes(X)
    return high - low > ROUNDING * np.abs(high)


def _working_copy(X: Matrix) -> Matrix:
    if not sparse.issparse(X):
        return np.array(X, dtype=np.float64, order="C")
    copy = sparse.csr_array(X, dtype=np.float64, copy=True)
    copy.sum_duplicates()
    return copy


def _per_gene(values: np.ndarray, X: Matrix) -> np.ndarray:
    """One value per gene, lined up with `stored(X)`."""
    return values if isinstance(X, np.ndarray) else values[X.indices]


def _extremes(X: Matrix) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(X, np.ndarray):
        return np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    has_zero = np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]
    low, high = np.where(has_zero, 0.0, np.nan), np.where(has_zero, 0.0, np.nan)
    np.fmin.at(low, X.indices, X.data)
    np.fmax.at(high, X.indices, X.data)
    return low, high


def _variances(X: Matrix) -> np.ndarray:
    if isinstance(X, np.ndarray):
        return X.var(axis=0)
    return X.multiply(X).mean(axis=0) - X.mean(axis=0) ** 2


def _imputer(training: Matrix) -> Transform:
    missing = np.isnan(stored(training))
    if not missing.any():
        means = training.mean(axis=0)
    else:
        zeroed, gaps = training.copy(), training.copy()
        stored(zeroed)[missing] = 0
        stored(gaps)[...] = missing
        means = zeroed.sum(axis=0) / np.maximum(training.shape[0] - gaps.sum(axis=0), 1)

    def impute(X: Matrix) -> Matrix:
        np.copyto(stored(X), _per_gene(means, X), where=np.isnan(stored(X)))
        return X

    return impute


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
    scales = 1e6 / np.where(totals > 0, totals, 1)
    values = stored(X)
    values *= scales[:, None] if isinstance(X, np.ndarray) else np.repeat(scales, np.diff(X.indptr))
    return X


def _clipper(low: float, high: float) -> Transform:
    def clip(X: Matrix) -> Matrix:
        X = X if low <= 0 <= high else dense(X)
        np.clip(stored(X), low, high, out=stored(X))
        return X

    return clip


def _shift_and_scale(values: np.ndarray, shift: np.ndarray, scale: np.ndarray) -> np.ndarray:
    values -= shift
    values /= np.where(scale > 0, scale, 1)
    return values


def _standardize_samples(X: Matrix) -> Matrix:
    X = dense(X)
    return _shift_and_scale(X, X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True))


def _gene_standardizer(training: Matrix) -> Transform:
    means, deviations = training.mean(axis=0), dense(training).std(axis=0)
    return lambda X: _shift_and_scale(dense(X), means, deviations)


def _minmax_scaler(training: Matrix) -> Transform:
    low, high = _extremes(training)

    def scale(X: Matrix) -> Matrix:
        # Without negative minima a zero maps to zero, so sparse input can stay sparse.
        X = X if low.min() >= 0 else dense(X)
        _shift_and_scale(stored(X), _per_gene(low, X), _per_gene(high - low, X))
        return _clipper(0, 1)(X)

    return scale


# Each takes the training samples and the step's value.
LEARNERS: dict[str, Callable[[Matrix, float], Transform]] = {
    "log2": lambda training, value: _log2,
    "cpm": lambda training, value: _cpm,
    "floor": lambda training, value: _clipper(value, np.inf),
    "ceiling": lambda training, value: _clipper(-np.inf, value),
    "standardize_genes": lambda training, value: _gene_standardizer(training),
    "standardize_samples": lambda training, value: _standardize_samples,
    "minmax": lambda training, value: _minmax_scaler(training),
}
STEP_NAMES = (*LEARNERS, "top_variance")
