"""Regression under L1 and L2,1 penalties, as a sequence of ridge regressions with one weight per gene.

X is genes × samples, D the diagonal matrix of ridge penalties, and K = XᵀD⁻¹X. A gene's *weight* is
its entry of D⁻¹.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
from scipy.linalg import eigh, lapack
from sklearn.utils import check_scalar

from genesieve.methods.spectral.expression import Expression

EPSILON = 1e-12
BLOCK_VALUES = 2**16
# A matrix product first copies X into panels, which costs more than this many passes over it.
FEW_TARGETS = 3
# A Cholesky pivot below this share of its diagonal entry is mostly rounding.
LOST_PIVOT = 1e-10


@dataclass(frozen=True)
class Penalty:
    """l1‖P‖₁ + l21‖P‖₂,₁, with its weights at the start and its floor under |P|."""

    l1: float
    l21: float
    start: float
    floor: float

    @classmethod
    def checked(cls, data: Expression, l1: float, l21: float, relative: bool) -> Self:
        """With `relative`, the penalty that acts on X as the printed one acts on X / scale."""
        if l1 + l21 == 0:
            raise ValueError("The sparsity penalties are all 0. Make at least one of them positive.")
        unit = data.scale if check_scalar(relative, "relative", (bool, np.bool_)) else 1.0
        return cls(l1 * unit, l21 * unit, start=1 / ((l1 + l21) * unit**2), floor=EPSILON / unit)

    def reweigh(self, coef: np.ndarray, pooled: bool) -> tuple[float, np.ndarray]:
        """The penalty's value, and the next weights: one per gene if `pooled`, else one per entry."""
        sizes = np.abs(coef)
        lengths = np.sqrt(np.einsum("ij,ij->j", coef, coef))
        value = self.l1 * sizes.sum() + self.l21 * lengths.sum()
        ridge = self.l21 / np.maximum(lengths, self.floor, out=lengths)
        if self.l1 or not pooled:
            entries = np.divide(self.l1, np.maximum(sizes, self.floor, out=sizes), out=sizes)
            ridge = ridge + (entries.sum(axis=0) if pooled else entries)
        return value, np.divide(2, ridge, out=ridge)


def check_penalties(**penalties: float) -> None:
    for name, value in penalties.items():
        if not np.isfinite(float(check_scalar(value, name, Real, min_val=0))):
            raise ValueError(f"{name} must be finite, not {value}.")


def settled(old: np.ndarray, new: np.ndarray, tol: float) -> bool:
    """Whether no weight moved by `tol`, relatively. The weights are the iteration's whole state.

    The objective would be a poor guide: under a large penalty it is constant to many digits
    while the genes are still changing places.
    """
    return bool((np.abs(new - old) < tol * old).all())


class SampleRidge:
    """The ridge regression in samples × samples form: (XXᵀ + D)⁻¹X = D⁻¹X(I + K)⁻¹."""

    def __init__(self, data: Expression, weights: np.ndarray) -> None:
        self.genes, self.weights = data.genes, weights
        self.kernel = _kernel(data, weights)
        self.root, self.range_root = _inverse_root(self.kernel)

    def loss_matrix(self) -> np.ndarray:
        """M, up to a multiple of I, such that yᵀMy is the least penalised loss for the target y."""
        inverse = self.root.T @ self.root
        # A small K is lost in (I + K)⁻¹ ≈ I, but not in (I + K)⁻¹ − I = −(I + K)⁻¹K.
        return inverse if np.trace(self.kernel) > 1 else -inverse @ self.kernel

    def solve(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pᵀ and the residuals, for samples × components targets."""
        residuals = self.root.T @ (self.root @ targets)
        duals = (self.range_root @ targets).T @ self.range_root
        if targets.shape[1] <= FEW_TARGETS:
            coef = np.array([self.genes @ dual for dual in duals])
        else:
            coef = duals @ self.genes.T
        coef *= self.weights
        return coef, residuals


class GeneRidge:
    """The same regression in genes × genes form, for data with more samples than genes."""

    def __init__(self, data: Expression, weights: np.ndarray) -> None:
        self.genes = data.genes
        scales = np.sqrt(weights)
        self.root = _inverse_root(data.gene_gram * np.outer(scales, scales))[1] * scales

    def loss_matrix(self) -> np.ndarray:
        whitened = self.root @ self.genes
        return -(whitened.T @ whitened)

    def solve(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        coef = (self.genes @ targets).T @ self.root.T @ self.root
        return coef, targets - (coef @ self.genes).T


def ridge(data: Expression, weights: np.ndarray) -> SampleRidge | GeneRidge:
    return (SampleRidge if data.wide else GeneRidge)(data, weights)


def _kernel(data: Expression, weights: np.ndarray) -> np.ndarray:
    """K. Genes at the floor share the least weight, so the Gram matrix stands in for all of them."""
    least = weights.min()
    kernel = least * data.sample_gram
    active = np.flatnonzero(weights > least)
    step = max(BLOCK_VALUES // data.n_samples, 2 * data.n_samples)
    for start in range(0, len(active), step):
        block = active[start : start + step]
        scaled = data.genes.take(block, axis=0)
        scaled *= np.sqrt(weights[block] - least)[:, None]
        kernel += scaled.T @ scaled
    return kernel


def _inverse_root(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """R with RᵀR = (I + kernel)⁻¹, and R without any rows that would only amplify rounding."""
    factor, failed = lapack.dpotrf((kernel + np.eye(len(kernel))).T, lower=True, overwrite_a=True)
    if not failed and (factor.diagonal() ** 2 > LOST_PIVOT * kernel.diagonal()).all():
        root = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
        return root, root
    # The kernel is singular, as with repeated or centred samples, and so large that I is lost in it.
    values, vectors = eigh(kernel)
    positive = values > len(kernel) * np.finfo(float).eps * values[-1]
    root = (vectors / np.sqrt(1 + values * positive)).T
    return root, root[positive]
