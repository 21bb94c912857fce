"""LJELSR and JELSR: a graph embedding of the samples, learnt jointly with a sparse regression onto it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from genesieve.methods.spectral.eigenvectors import lowest_eigenvectors
from genesieve.methods.spectral.expression import Expression
from genesieve.methods.spectral.loadings import LoadingSelector, Solution
from genesieve.methods.spectral.reweighting import Penalty, check_penalties, ridge, settled


def embed_and_regress(
    data: Expression, laplacian: np.ndarray, k: int, penalty: Penalty, beta: float, max_iter: int, tol: float
) -> Solution:
    """Algorithm 1 of the LJELSR paper."""
    weights = np.full(data.n_genes, penalty.start)
    objective = []
    for _ in range(max_iter):
        regression = ridge(data, weights)
        embedding = lowest_eigenvectors(laplacian, beta * regression.loss_matrix(), k)
        coef, residuals = regression.solve(embedding)
        previous = weights
        cost, weights = penalty.reweigh(coef, pooled=True)
        roughness = np.vdot(embedding, laplacian @ embedding)
        objective.append(roughness + beta * (np.vdot(residuals, residuals) + cost))
        if settled(previous, weights, tol):
            break
    return Solution(coef, embedding, objective)


class _JointSelector(LoadingSelector):
    beta: float
    n_neighbors: int
    weight: str
    sigma: float | None
    relative: bool

    def _solve_with(self, data: Expression, l1: float, l21: float) -> Solution:
        check_penalties(beta=self.beta)
        if self.beta == 0:
            raise ValueError("beta must be positive, or the regression has no part in the objective.")
        if self.n_components > data.n_samples:
            raise ValueError(f"n_components={self.n_components} exceeds the {data.n_samples} samples.")
        penalty = Penalty.checked(data, l1, l21, self.relative)
        laplacian = data.laplacian(self.n_neighbors, self.weight, self.sigma)
        unit = (np.abs(laplacian.diagonal()).mean() or 1.0) if self.relative else 1.0
        beta = self.beta * unit
        return embed_and_regress(data, laplacian, self.n_components, penalty, beta, self.max_iter, self.tol)


@dataclass(repr=False, eq=False)
class LJELSR(_JointSelector):
    """Joint embedding learning and sparse regression, under both an L1 and an L2,1 penalty.

    Works on tr(YLYᵀ) + β(‖PᵀX − Y‖² + α₁‖P‖₁ + α₂‖P‖₂,₁) with YYᵀ = I, for genes × samples X and
    the Laplacian L of the samples' neighbour graph. `fit` takes samples × genes and ignores labels.

    Parameters
    ----------
    n_components : the embedding's dimension, usually the number of classes.
    n_genes : how many genes to select.
    alpha1, alpha2 : the L1 and L2,1 penalties. One of them may be 0.
    beta : the weight of the regression against the graph.
    n_neighbors, weight, sigma : the graph, as in `neighbour_graph`.
    max_iter, tol : stop once no gene's weight changes by `tol`, relatively; 0 runs every iteration.
    relative : measure the penalties in lengths of the most variable gene, and `beta` in mean
        degrees of the graph, so that the data's unit does not matter.

    Attributes
    ----------
    coef_ : Pᵀ, components × genes.
    embedding_ : Yᵀ, samples × components.
    scores_, support_ : each gene's summed |P|, and the mask of the selected genes.
    objective_, n_iter_ : the objective after each iteration, and their number. The published
        iteration can raise it when `alpha1` is positive.
    """

    n_components: int = 3
    n_genes: int = 100
    alpha1: float = 1.0
    alpha2: float = 1.0
    beta: float = 1.0
    n_neighbors: int = 5
    weight: str = "binary"
    sigma: float | None = None
    max_iter: int = 30
    tol: float = 1e-6
    relative: bool = False

    def _solve(self, data: Expression, y: ArrayLike | None) -> Solution:
        check_penalties(alpha1=self.alpha1, alpha2=self.alpha2)
        return self._solve_with(data, self.alpha1, self.alpha2)


@dataclass(repr=False, eq=False)
class JELSR(_JointSelector):
    """`LJELSR` without its L1 penalty; `alpha` is the L2,1 penalty."""

    n_components: int = 3
    n_genes: int = 100
    alpha: float = 1.0
    beta: float = 1.0
    n_neighbors: int = 5
    weight: str = "binary"
    sigma: float | None = None
    max_iter: int = 30
    tol: float = 1e-6
    relative: bool = False

    def _solve(self, data: Expression, y: ArrayLike | None) -> Solution:
        check_penalties(alpha=self.alpha)
        return self._solve_with(data, 0.0, self.alpha)
