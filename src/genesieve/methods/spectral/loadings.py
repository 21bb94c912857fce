"""The estimator that LJELSR, JELSR, SMART and ReDaC have in common: genes ranked by a sparse matrix."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import validate_data

from genesieve.methods.selector import GeneSelector, labels_by_id, top_genes
from genesieve.methods.spectral.expression import Expression

TIED_SCORES = 1e-9
MOST_RECENT = 32
"""How many solutions a grid keeps for its other sizes."""


class Solution(NamedTuple):
    coef: np.ndarray
    """Components × genes."""
    embedding: np.ndarray
    """Samples × components."""
    objective: list[float]


class LoadingSelector(GeneSelector):
    """Scores each gene by its summed absolute loadings. Subclasses supply `_solve`."""

    n_components: int
    n_genes: int
    max_iter: int
    tol: float

    def _solve(self, data: Expression, y: ArrayLike | None) -> Solution:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Fit to a samples × genes matrix."""
        return self._fit(self._read(X), labels_by_id(X, y), {})

    def fit_grid(self, X: ArrayLike, y: ArrayLike | None, points: Iterable[Mapping]) -> Iterator[Self]:
        """Yield `clone(self).set_params(**point).fit(X, y)` for each point, sharing what depends on X."""
        template = clone(self)
        data, y = template._read(X), labels_by_id(X, y)
        recent: dict[str, Solution] = {}
        for point in points:
            yield copy(template).set_params(**point)._fit(data, y, recent)

    def _problem(self) -> dict[str, Any]:
        """The parameters that decide the solution, which serves every `n_genes`."""
        return {name: value for name, value in vars(self).items() if name != "n_genes" and name[-1] != "_"}

    def _read(self, X: Any) -> Expression:
        X = validate_data(self, X, accept_sparse="csc", dtype=np.float64, ensure_min_samples=2)
        return Expression(X.toarray() if issparse(X) else X)

    def _fit(self, data: Expression, y: ArrayLike | None, recent: dict[str, Solution]) -> Self:
        for name in ("n_components", "n_genes", "max_iter"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        check_scalar(self.tol, "tol", Real, min_val=0)
        if (key := repr(self._problem())) not in recent:
            if len(recent) == MOST_RECENT:
                recent.clear()
            recent[key] = self._solve(data, y)
        coef, embedding, objective = recent[key]

        signs = np.copysign(1, embedding[np.abs(embedding).argmax(axis=0), np.arange(len(coef))])
        self.coef_ = coef * signs[:, None]
        self.embedding_ = embedding * signs
        self.objective_ = np.array(objective)
        self.n_iter_ = len(objective)

        scores = np.abs(coef).sum(axis=0)
        eligible = data.varying & (scores > 0)
        # Copies of a gene differ by rounding alone, which must not decide who makes the cut.
        rank = min(self.n_genes, data.n_genes)
        cut = np.partition(scores * eligible, -rank)[-rank]
        scores[np.abs(scores - cut) <= TIED_SCORES * cut] = cut
        self.scores_ = scores
        self.support_ = top_genes(scores, self.n_genes, eligible)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
