"""SMART: sparse multi-task regression of fixed targets on the genes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from genesieve.methods.spectral.eigenvectors import lowest_eigenvectors
from genesieve.methods.spectral.expression import Expression
from genesieve.methods.spectral.loadings import LoadingSelector, Solution
from genesieve.methods.spectral.reweighting import Penalty, check_penalties, ridge, settled


def regress(data: Expression, targets: np.ndarray, penalty: Penalty, max_iter: int, tol: float) -> Solution:
    """Reweighted ridge regressions, each target with weights of its own."""
    weights = np.full((targets.shape[1], data.n_genes), penalty.start)
    objective = []
    for _ in range(max_iter):
        fits = [ridge(data, row).solve(targets[:, [i]]) for i, row in enumerate(weights)]
        coef = np.vstack([row for row, _ in fits])
        previous = weights
        cost, weights = penalty.reweigh(coef, pooled=False)
        objective.append(sum(np.vdot(residuals, residuals) for _, residuals in fits) + cost)
        if settled(previous, weights, tol):
            break
    return Solution(coef, targets, objective)


def graph_targets(data: Expression, laplacian: np.ndarray, k: int) -> np.ndarray:
    """The k lowest eigenvectors orthogonal to the constant one; among tied ones, by variance of X."""
    if k >= data.n_samples:
        raise ValueError(f"n_components={k} must be less than the {data.n_samples} samples.")
    ceiling = 2 * np.linalg.norm(laplacian, 1) or 1.0
    # Adding to every entry lifts the constant vector above the rest of the spectrum. The second
    # term is far below rounding, so it does nothing but break ties.
    tie_break = -1e-30 * ceiling / data.scale**2 * data.sample_gram
    return lowest_eigenvectors(laplacian + ceiling / data.n_samples, tie_break, k)


def class_targets(data: Expression, y: ArrayLike | None) -> np.ndarray:
    """One indicator per class, of unit length like the graph's targets."""
    if y is None:
        raise ValueError("SMART with targets='classes' requires y to be passed, but the target y is None.")
    labels = column_or_1d(y, warn=True)
    check_consistent_length(data.genes.T, labels)
    check_classification_targets(labels)
    indicators = labels[:, None] == np.unique(labels)
    return indicators / np.sqrt(indicators.sum(axis=0))


@dataclass(repr=False, eq=False)
class SMART(LoadingSelector):
    """Minimises ‖PᵀX − Y‖² + r₁‖P‖₁ + r₂‖P‖₂,₁ for fixed targets Y.

    `r1` and `r2` are the L1 and L2,1 penalties. With `targets="graph"`, Y holds `n_components`
    eigenvectors of the neighbour graph and labels are ignored; with `"classes"`, it holds the
    indicators of the labels. The other parameters and the attributes are those of `LJELSR`.
    """

    n_components: int = 3
    n_genes: int = 100
    r1: float = 1.0
    r2: float = 1.0
    targets: str = "graph"
    n_neighbors: int = 5
    weight: str = "binary"
    sigma: float | None = None
    max_iter: int = 30
    tol: float = 1e-6
    relative: bool = False

    def _solve(self, data: Expression, y: ArrayLike | None) -> Solution:
        check_penalties(r1=self.r1, r2=self.r2)
        penalty = Penalty.checked(data, self.r1, self.r2, self.relative)
        if self.targets == "graph":
            laplacian = data.laplacian(self.n_neighbors, self.weight, self.sigma)
            targets = graph_targets(data, laplacian, self.n_components)
        elif self.targets == "classes":
            targets = class_targets(data, y)
        else:
            raise ValueError(f"targets must be 'graph' or 'classes', not {self.targets!r}.")
        return regress(data, targets, penalty, self.max_iter, self.tol)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.targets == "classes"
        return tags
