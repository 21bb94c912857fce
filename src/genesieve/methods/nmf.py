"""The NMF family of the RHNMF paper: two losses by four kinds of graph, over one solver."""

from typing import Any

from genesieve.methods.nmf_base import Factorisation
from genesieve.methods.sample_graphs import Hypergraph, NeighbourGraph, SparseHypergraph


class NMF(Factorisation):
    """Non-negative matrix factorisation, X ≈ `embedding_ @ components_`, as the best of `n_init` restarts.

    `solver` is "mu", the published multiplicative rule, or "hals", which needs fewer iterations. A restart
    stops once an iteration lowers its objective by no more than the share `tol`; `tol=0` never stops early.
    Fitting also sets `scores_` (one for each gene), `objective_` (after each of the best restart's `n_iter_`
    iterations) and `embeddings_` (restarts × samples × components).
    """


class L21NMF(Factorisation):
    """NMF under the L2,1 loss, the sum of the samples' residual lengths, which resists outlying samples."""

    _robust = True


class HNMF(Factorisation):
    """NMF with a hypergraph penalty of weight `alpha`; an edge holds a sample and its `n_neighbors` nearest.

    With `relative`, `alpha` is a multiple of the data's own scale. `alpha_` is the weight that was used.
    """

    _graph_type = Hypergraph
    _graph_parameters = ("n_neighbors",)

    def __init__(
        self,
        n_components: int = 3,
        *,
        alpha: float = 1.0,
        relative: bool = False,
        n_neighbors: int = 5,
        n_init: int = 50,
        max_iter: int = 300,
        tol: float = 1e-5,
        solver: str = "mu",
        random_state: Any = 0,
    ) -> None:
        _store(self, locals())


class RHNMF(HNMF):
    """Robust hypergraph-regularised NMF: `HNMF` under the L2,1 loss."""

    _robust = True


class SHNMF(Factorisation):
    """`HNMF` whose edges come from each sample's lasso code over the others, with `lasso_penalty`."""

    _graph_type = SparseHypergraph
    _graph_parameters = ("n_neighbors", "lasso_penalty")

    def __init__(
        self,
        n_components: int = 3,
        *,
        alpha: float = 1.0,
        relative: bool = False,
        n_neighbors: int = 5,
        lasso_penalty: float = 0.1,
        n_init: int = 50,
        max_iter: int = 300,
        tol: float = 1e-5,
        solver: str = "mu",
        random_state: Any = 0,
    ) -> None:
        _store(self, locals())


class GNMF(Factorisation):
    """`HNMF` with a neighbour graph, whose `weight` and `sigma` are those of `neighbour_graph`."""

    _graph_type = NeighbourGraph
    _graph_parameters = ("n_neighbors", "weight", "sigma")

    def __init__(
        self,
        n_components: int = 3,
        *,
        alpha: float = 1.0,
        relative: bool = False,
        n_neighbors: int = 5,
        weight: str = "binary",
        sigma: float | None = None,
        n_init: int = 50,
        max_iter: int = 300,
        tol: float = 1e-5,
        solver: str = "mu",
        random_state: Any = 0,
    ) -> None:
        _store(self, locals())


class RGNMF(GNMF):
    """`GNMF` under the L2,1 loss."""

    _robust = True


def _store(model: Factorisation, arguments: dict[str, Any]) -> None:
    for name in arguments.keys() - {"self"}:
        setattr(model, name, arguments[name])
