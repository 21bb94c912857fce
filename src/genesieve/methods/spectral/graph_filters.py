"""Selectors that rank genes by how well they follow the samples' neighbour graph."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import clone
from sklearn.utils import Tags, check_scalar, gen_batches
from sklearn.utils.validation import validate_data

from genesieve.methods.compiling import compiler
from genesieve.methods.graphs import dense, neighbour_graph
from genesieve.methods.selector import GeneSelector, top_genes, varying_genes

compiled = compiler(fastmath={"reassoc", "contract"}, error_model="numpy")

LAST_PENALTY = float(np.finfo(np.float32).eps)
"""A lasso's path ends below this share of its first penalty, as in scikit-learn's LARS."""
ROUNDING = 1e-10


class _GraphFilter(GeneSelector):
    """Fits in two stages. A grid runs `_learn` once for all its sizes, and `_select` for each."""

    n_genes: int

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_size()
        self._select(self._learn(self._read(X), self.n_genes))
        return self

    def fit_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> Iterator[Self]:
        """Yield `clone(self).set_params(**point).fit(X, y)` for each point, in order."""
        template, learnt = clone(self), {}
        X = template._read(X)
        estimators = [copy(template).set_params(**point) for point in points]
        largest = max((estimator._check_size() for estimator in estimators), default=0)
        for estimator in estimators:
            if (key := estimator._problem()) not in learnt:
                learnt[key] = estimator._learn(X, largest)
            estimator._select(learnt[key])
            yield estimator

    def _learn(self, X: np.ndarray, largest: int) -> Any:
        raise NotImplementedError

    def _select(self, learnt: Any) -> None:
        raise NotImplementedError

    def _problem(self) -> str:
        return repr(self.get_params() | {"n_genes": None})

    def _check_size(self) -> int:
        return check_scalar(self.n_genes, "n_genes", Integral, min_val=1)

    def _read(self, X: Any) -> np.ndarray:
        return dense(validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass(repr=False, eq=False)
class LaplacianScore(_GraphFilter):
    """Keeps the `n_genes` genes that differ least between neighbours, for their variance.

    `scores_` holds 1 less the Laplacian score, so that higher is better. `n_neighbors` and `weight` are
    those of `neighbour_graph`.
    """

    n_genes: int = 100
    n_neighbors: int = 5
    weight: str = "heat"

    def _learn(self, X: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
        graph, varying = neighbour_graph(X, self.n_neighbors, self.weight), varying_genes(X)
        degrees = graph.sum(axis=1)
        spreads, shared = np.empty((2, X.shape[1]))
        for genes in gen_batches(X.shape[1], 256):  # to stay in the cache
            centred = X[:, genes] - degrees @ X[:, genes] / degrees.sum()
            spreads[genes] = degrees @ centred**2
            shared[genes] = np.einsum("ij,ij->j", centred, graph @ centred)
        return shared / np.where(varying, spreads, np.inf), varying

    def _select(self, learnt: tuple[np.ndarray, np.ndarray]) -> None:
        self.scores_, varying = learnt
        self.support_ = top_genes(self.scores_, self.n_genes, varying)


@dataclass(repr=False, eq=False)
class MCFS(_GraphFilter):
    """Multi-cluster feature selection: a lasso with up to `n_genes` genes for each of the neighbour graph's
    `n_components` lowest eigenvectors, the constant one aside.

    A gene's entry in `scores_` is its largest absolute coefficient in `coef_`. A lasso takes fewer genes
    than there are samples, so small data may give fewer than `n_genes`.
    """

    n_components: int = 3
    n_genes: int = 100
    n_neighbors: int = 5
    weight: str = "binary"

    def _learn(self, X: np.ndarray, largest: int) -> tuple[np.ndarray, list[tuple], int]:
        graph = neighbour_graph(X, self.n_neighbors, self.weight).toarray()
        k = check_scalar(self.n_components, "n_components", Integral, min_val=1, max_val=len(X) - 1)
        degrees = graph.sum(axis=1)
        # The last term lifts the constant vector above the spectrum, which ends at 2.
        lifted = np.diag(degrees) - graph + 3 * np.outer(degrees, degrees) / degrees.sum()
        embedding = eigh(lifted, np.diag(degrees), subset_by_index=(0, k - 1))[1]
        genes = np.array(X.T, order="C")
        genes -= genes.mean(axis=1, keepdims=True)
        genes[~varying_genes(X)] = 0
        steps = 2 * min(largest, len(X))
        return embedding, [_lasso_path(genes, own - own.mean(), steps) for own in embedding.T], len(genes)

    def _select(self, learnt: tuple[np.ndarray, list[tuple], int]) -> None:
        self.embedding_, paths, n_features = learnt
        self.coef_ = np.zeros((len(paths), n_features))
        for coef, (genes, values) in zip(self.coef_, paths, strict=True):
            sizes = np.count_nonzero(values[: 2 * self.n_genes + 1], axis=1)
            knot = np.flatnonzero(sizes <= self.n_genes)[-1]
            used = values[knot] != 0
            coef[genes[knot, used]] = values[knot, used]
        self.scores_ = np.abs(self.coef_).max(axis=0)
        self.support_ = top_genes(self.scores_, self.n_genes, self.scores_ > 0)


@compiled
def _dot(a: np.ndarray, b: np.ndarray) -> float:
    """On short vectors, a call to BLAS costs more than the sum."""
    total = 0.0
    for at in range(len(a)):
        total += a[at] * b[at]
    return total


@compiled
def _extend(factor: np.ndarray, genes: np.ndarray, active: np.ndarray, row: int) -> bool:
    """Fills in a row of the Cholesky factor of the active genes' Gram matrix. False if that is singular."""
    gene = genes[active[row]]
    for at in range(row):
        factor[row, at] = (_dot(gene, genes[active[at]]) - _dot(factor[at, :at], factor[row])) / factor[
            at, at
        ]
    left = _dot(gene, gene) - _dot(factor[row, :row], factor[row])
    factor[row, row] = np.sqrt(left)
    return left > 1e-14 * _dot(gene, gene)


@compiled
def _solve(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    """x such that L Lᵀ x = `right`, where L is the top left corner of `factor`."""
    x = right.copy()
    for row in range(len(x)):
        x[row] = (x[row] - _dot(factor[row, :row], x)) / factor[row, row]
    for row in range(len(x) - 1, -1, -1):
        x[row] = known = x[row] / factor[row, row]
        for at in range(row):
            x[at] -= known * factor[row, at]
    return x


@compiled
def _lasso_path(genes: np.ndarray, target: np.ndarray, n_steps: int) -> tuple[np.ndarray, np.ndarray]:
    """The genes and their coefficients at each knot of LARS (Efron et al. 2004), padded with zeros.

    A gene enters when its product with residual / penalty reaches ±1. That point moves little in a step, so
    a gene is looked at again only once the point has travelled as far as it then was from the gene's limit.
    """
    room = min(len(target), n_steps) + 1
    members, values = np.zeros((n_steps + 1, room), np.int64), np.zeros((n_steps + 1, room))
    active, signs, coef = np.zeros(room, np.int64), np.zeros(room), np.zeros(room)
    factor, residual = np.zeros((room, room)), target.copy()
    lengths = np.array([np.sqrt(_dot(genes[gene], genes[gene])) for gene in range(len(genes))])
    pulls = np.array([_dot(genes[gene], target) for gene in range(len(genes))])
    entering = np.abs(pulls).argmax()
    first = penalty = abs(pulls[entering])
    due, travelled, size = np.zeros(len(genes)), 0.0, 0
    for knot in range(1, n_steps + 1):
        if entering >= 0:
            active[size], signs[size], coef[size] = entering, np.sign(_dot(genes[entering], residual)), 0
            if not (penalty and size < len(target) and _extend(factor, genes, active, size)):
                return members[:knot], values[:knot]
            due[entering], size = np.inf, size + 1
        slopes, direction = _solve(factor, signs[:size]), np.zeros(len(target))
        for at in range(size):
            for sample in range(len(target)):
                direction[sample] += slopes[at] * genes[active[at], sample]

        # The penalty falls by `step`, until the path ends, a coefficient reaches 0 or a gene enters.
        step, leaving, entering = penalty - ROUNDING * first, -1, -1
        for at in range(size):
            if 0 < -coef[at] / slopes[at] < step:
                step, leaving = -coef[at] / slopes[at], at
        speed = np.sqrt(np.square(residual / penalty - direction).sum())
        reach = travelled + speed * step / (penalty - step)
        for gene in range(len(genes)):
            if due[gene] > reach:
                continue
            pull, change = _dot(genes[gene], residual), _dot(genes[gene], direction)
            due[gene] = travelled + (1 - ROUNDING - abs(pull) / penalty) / lengths[gene]
            for sign in (1.0, -1.0):
                # A copy of an active gene stays at its limit without closing in.
                gap, closing = max(penalty - sign * pull, 0.0), 1 - sign * change
                if closing > ROUNDING and gap / closing < step:
                    step, leaving, entering = gap / closing, -1, gene
                    reach = travelled + speed * step / (penalty - step)

        coef[:size] += step * slopes
        residual -= step * direction
        penalty, travelled = penalty - step, reach
        if leaving >= 0:
            due[active[leaving]], size = 0, size - 1
            for at in range(leaving, size):
                active[at], signs[at], coef[at] = active[at + 1], signs[at + 1], coef[at + 1]
                _extend(factor, genes, active, at)
        members[knot, :size], values[knot, :size] = active[:size], coef[:size]
        if penalty <= LAST_PENALTY * first:
            return members[: knot + 1], values[: knot + 1]
    return members, values
