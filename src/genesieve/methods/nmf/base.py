"""What the estimators of the NMF family share: restarts, grids, scaling and scikit-learn's conventions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, clone
from sklearn.utils import Tags, check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from genesieve.methods.graphs import Matrix, canonical, dense
from genesieve.methods.nmf.embedding import embed
from genesieve.methods.nmf.layout import Blocks
from genesieve.methods.nmf.sample_graphs import SampleGraph
from genesieve.methods.nmf.solver import SWEEPS, Problem, Solution, Start, solve
from genesieve.methods.selector import fitted_spread

SMOOTHING = 1e-10
"""Added to a squared residual in the L2,1 loss, so that an exact fit has a finite weight."""


@dataclass(repr=False, eq=False)
class Factorisation(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A subclass chooses the loss, and the graph with the parameters that build it."""

    _robust: ClassVar[bool] = False
    _graph_type: ClassVar[Any] = None
    _graph_parameters: ClassVar[tuple[str, ...]] = ()
    # The methods with a graph make these two into parameters.
    alpha = 0.0
    relative = False

    n_components: int = 3
    _: KW_ONLY
    n_init: int = 50
    max_iter: int = 300
    tol: float = 1e-5
    solver: str = "mu"
    gene_score: str = "spread"
    random_state: Any = 0

    def fit(self, X: Any, y: Any = None, W: Any = None, H: Any = None) -> Self:
        """Fit to samples × genes. W (samples × k) and H (k × genes) ask for one run from that start."""
        self._check_parameters()
        blocks = Blocks(self._validated(X, reset=True))
        given = None if W is None and H is None else self._given_start(W, H, blocks.X)
        _fit_together([self], blocks, self._build_graph(blocks.X), given)
        return self

    def fit_grid(self, X: Any, y: Any, points: Iterable[dict[str, Any]]) -> Iterator[Self]:
        """A fitted copy for each point of a grid. Those that differ in `alpha` alone run together."""
        models = [clone(self).set_params(**point) for point in points]
        for model in models:
            model._check_parameters()
            validate_data(model, X, skip_check_array=True)
        blocks = Blocks(clone(self)._validated(X, reset=True))
        settings = [model.get_params() | {"alpha": None} for model in models]
        graphs: dict[tuple[Any, ...], SampleGraph | None] = {}
        for model, setting in zip(models, settings, strict=True):
            if not hasattr(model, "components_"):
                key = tuple(setting[name] for name in self._graph_parameters)
                if key not in graphs:
                    graphs[key] = model._build_graph(blocks.X)
                alike = [other for other, its in zip(models, settings, strict=True) if its == setting]
                _fit_together(alike, blocks, graphs[key])
            yield model

    def transform(self, X: Any) -> np.ndarray:
        """Embed each sample under the fitted objective, joined to its nearest training samples."""
        check_is_fitted(self)
        X = self._validated(X, reset=False)
        affinity = self.alpha_ * self._graph.join(X) if self._graph and self.alpha_ else None
        # The graph term is not invariant to the scaling of the components, so undo that first.
        U, V = self.components_ * self._lengths[:, None], self.embedding_ / self._lengths
        return (embed(X, U, V, affinity, self._smoothing) * self._lengths).astype(X.dtype)

    def _validated(self, X: Any, reset: bool) -> Matrix:
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=[np.float64, np.float32])
        check_non_negative(X, f"{type(self).__name__}, which needs uncentred values such as counts")
        return canonical(X)

    def _check_parameters(self) -> None:
        for name in ("n_components", "n_init", "max_iter"):
            check_scalar(getattr(self, name), name, Integral, min_val=1)
        for name in ("alpha", "tol", "lasso_penalty"):
            value = getattr(self, name, 0)
            if not (isinstance(value, Real) and 0 <= float(value) < np.inf):
                raise ValueError(f"{name} must be a finite number that is not negative, not {value!r}.")
        if self.solver not in SWEEPS:
            raise ValueError(f"solver must be one of {', '.join(SWEEPS)}, not {self.solver!r}.")
        if self.gene_score not in ("spread", "row_sum"):
            raise ValueError(f"gene_score must be 'spread' or 'row_sum', not {self.gene_score!r}.")

    def _build_graph(self, X: Matrix) -> SampleGraph | None:
        return self._graph_type and self._graph_type(X, *(getattr(self, p) for p in self._graph_parameters))

    def _given_start(self, W: Any, H: Any, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        shapes = (X.shape[0], self.n_components), (self.n_components, X.shape[1])
        if (np.shape(W), np.shape(H)) != shapes:
            raise ValueError(f"A start needs both W, of shape {shapes[0]}, and H, of shape {shapes[1]}.")
        W, H = (check_array(A, ensure_non_negative=True, input_name=n) for A, n in ((W, "W"), (H, "H")))
        return H, W.T

    def _keep_best(self, solutions: Iterable[Solution], varying: np.ndarray) -> None:
        embeddings: list[np.ndarray] = []
        for U, V, objective in solutions:
            lengths = np.linalg.norm(U.astype(np.float64), axis=1)
            lengths[lengths == 0] = 1
            embeddings.append((V.T * lengths).astype(U.dtype))
            if len(embeddings) == 1 or objective[-1] < self.objective_[-1]:
                self.objective_: np.ndarray = objective
                self.components_ = (U / lengths[:, None]).astype(U.dtype)
                self.embedding_, self._lengths = embeddings[-1], lengths
        self.embeddings_ = np.array(embeddings)
        if self.gene_score == "row_sum":
            self.scores_ = self.components_.sum(axis=0) * varying
        else:
            self.scores_ = fitted_spread(self.embedding_, self.components_) * varying
        self.n_iter_ = len(self.objective_)
        self._n_features_out = self.n_components

    def _set_objective(self, blocks: Blocks, graph: SampleGraph | None) -> None:
        self._graph = graph
        self.alpha_ = float(self.alpha)
        self._smoothing = SMOOTHING if self._robust else None
        if self.relative and graph and blocks.mean:
            self.alpha_ *= _natural_alpha(blocks, graph, self.n_components, self._robust)
            self._smoothing = self._smoothing and self._smoothing * blocks.mean**2

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _fit_together(
    models: Sequence[Factorisation],
    blocks: Blocks,
    graph: SampleGraph | None,
    given: tuple[np.ndarray, np.ndarray] | None = None,
) -> None:
    """Fit models that differ in `alpha` alone."""
    for model in models:
        model._set_objective(blocks, graph)
    first, X = models[0], blocks.X
    k, n_init, seed = first.n_components, 1 if given else first.n_init, first.random_state
    if not isinstance(seed, Integral):
        seed = check_random_state(seed).randint(2**31)
    starts = (
        Start(*(given or random_start(blocks, k, int(seed), restart)), model.alpha_)
        for model in models
        for restart in range(n_init)
    )
    affinity = graph.affinity if graph else None
    problem = Problem(blocks, affinity, first._smoothing, first.solver, first.max_iter, first.tol)
    solutions = solve(problem, starts, len(models) * n_init, k)
    varying = dense(X.max(axis=0)) > dense(X.min(axis=0))
    for model in models:
        model._keep_best(islice(solutions, n_init), varying)


def random_start(blocks: Blocks, k: int, seed: int, restart: int) -> tuple[np.ndarray, np.ndarray]:
    """U (k × genes) and V (k × samples), uniform and such that their product has the data's mean."""
    random = np.random.default_rng([seed, restart])
    top = 2 * np.sqrt(blocks.mean / k)
    U, V = (top * random.random((k, size)) for size in reversed(blocks.X.shape))
    return U.astype(blocks.X.dtype, copy=False), V


def _natural_alpha(blocks: Blocks, graph: SampleGraph, k: int, robust: bool) -> float:
    """The α at which the graph holds a typical sample ten times as firmly as the loss does at the start.

    The graph's effect spans about three orders of magnitude on either side of that.
    """
    degree = (graph.affinity.sum() - graph.affinity.trace()) / len(blocks.lengths)
    length = blocks.lengths.mean()
    # The start's V is about √(mean/k), so a column of U that fits it has this squared length.
    curvature = length / (k * blocks.mean)
    if robust:
        spread = length - np.square(blocks.gene_means).sum()
        curvature /= np.sqrt(max(spread, 1e-6 * length))
    return float(10 * curvature / degree) if degree > 0 else 0.0
