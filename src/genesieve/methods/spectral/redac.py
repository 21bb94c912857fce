"""ReDaC: sparse principal components by recursive divide and conquer."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from sklearn.utils import check_scalar

from genesieve.methods.selector import top_genes
from genesieve.methods.spectral.expression import Expression
from genesieve.methods.spectral.loadings import LoadingSelector, Solution

# A component with less than this share of the first one's variance is rounding noise.
NEGLIGIBLE_VARIANCE = 1e-13


def principal_axes(centred: np.ndarray, k: int) -> np.ndarray:
    """Up to k leading right singular vectors, as rows, from the smaller Gram matrix."""
    wide = centred.shape[1] > len(centred)
    gram = centred @ centred.T if wide else centred.T @ centred
    values, vectors = eigh(gram, subset_by_index=(max(len(gram) - k, 0), len(gram) - 1))
    axes = vectors.T[values > NEGLIGIBLE_VARIANCE * values[-1]][::-1]
    if wide:
        axes = axes @ centred
    return axes / np.linalg.norm(axes, axis=1, keepdims=True)


def sparse_components(data: Expression, k: int, n_nonzero: int, max_iter: int, tol: float) -> Solution:
    """Minimise ‖A − UVᵀ‖² one component at a time, without forming any residual matrix."""
    centred = (data.genes - data.genes.mean(axis=1, keepdims=True)).T
    centred[:, ~data.varying] = 0
    total = np.vdot(centred.T, centred.T)
    axes = principal_axes(centred, k)
    loadings = np.zeros((k, data.n_genes))
    loadings[: len(axes)] = axes
    projections = centred @ loadings.T
    embedding = projections.copy()
    objective: list[float] = []
    for _ in range(max_iter):
        for i in range(len(axes)):
            # With column i at zero, UVᵀ is the fit of the other components.
            direction = embedding[:, i].copy()
            embedding[:, i] = 0
            pull = direction @ centred - (direction @ embedding) @ loadings
            kept = np.flatnonzero(top_genes(np.abs(pull), n_nonzero, pull != 0))
            loadings[i] = 0
            loadings[i, kept] = pull[kept] / np.linalg.norm(pull[kept])
            projections[:, i] = centred[:, kept] @ loadings[i, kept]
            embedding[:, i] = projections[:, i] - embedding @ (loadings[:, kept] @ loadings[i, kept])
        fitted = np.vdot(embedding.T @ embedding, loadings @ loadings.T)
        objective.append(max(total - 2 * np.vdot(embedding, projections) + fitted, 0.0))
        if tol and len(objective) > 1 and objective[-2] - objective[-1] <= tol * objective[-2]:
            break
    return Solution(loadings, embedding, objective)


@dataclass(repr=False, eq=False)
class ReDaC(LoadingSelector):
    """Sparse PCA: minimises ‖A − UVᵀ‖² for the centred samples × genes matrix A.

    Each column of V has unit length and at most `n_nonzero` genes (by default `n_genes`). Sweeps
    stop when the objective falls by no more than `tol`, relatively. `coef_` is Vᵀ and `embedding_`
    is U; components beyond the rank of A are zero. A gene that no component uses is not selected.
    """

    n_components: int = 3
    n_genes: int = 100
    n_nonzero: int | None = None
    max_iter: int = 300
    tol: float = 1e-6

    def _problem(self) -> dict[str, Any]:
        return super()._problem() | {"n_nonzero": self.n_genes if self.n_nonzero is None else self.n_nonzero}

    def _solve(self, data: Expression, y: ArrayLike | None) -> Solution:
        n_nonzero = check_scalar(self._problem()["n_nonzero"], "n_nonzero", Integral, min_val=1)
        return sparse_components(data, self.n_components, n_nonzero, self.max_iter, self.tol)
