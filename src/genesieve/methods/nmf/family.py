"""The NMF family of the RHNMF paper: two losses by four kinds of graph, over one solver."""

from dataclasses import dataclass

from genesieve.methods.nmf.base import Factorisation
from genesieve.methods.nmf.sample_graphs import Hypergraph, NeighbourGraph, SparseHypergraph


class NMF(Factorisation):
    """Non-negative matrix factorisation, X ≈ `embedding_ @ components_`, as the best of `n_init` restarts.

    `solver` is "mu", the published multiplicative rule, or "hals", which needs fewer iterations. A restart
    stops once an iteration lowers its objective by no more than the share `tol`; `tol=0` never stops early.
    A gene's entry in `scores_` is the standard deviation of its fitted values, or with `gene_score="row_sum"`
    the sum of its loadings, which the RHNMF paper uses and which is little more than the gene's mean.
    Fitting also sets `objective_` (after each of the best restart's `n_iter_` iterations) and
    `embeddings_` (restarts × samples × components).
    """


class L21NMF(Factorisation):
    """NMF under the L2,1 loss, the sum of the samples' residual lengths, which resists outlying samples."""

    _robust = True


@dataclass(repr=False, eq=False, kw_only=True)
class _Regularised(Factorisation):
    alpha: float = 1.0
    relative: bool = False
    n_neighbors: int = 5


class HNMF(_Regularised):
    """`NMF` with a hypergraph penalty of weight `alpha`; an edge joins a sample and its `n_neighbors`.

    With `relative`, `alpha` is a multiple of the data's own scale. `alpha_` is the weight that was used.
    """

    _graph_type = Hypergraph
    _graph_parameters = ("n_neighbors",)


class RHNMF(HNMF):
    """Robust hypergraph-regularised NMF: `HNMF` under the L2,1 loss."""

    _robust = True


@dataclass(repr=False, eq=False, kw_only=True)
class SHNMF(_Regularised):
    """`HNMF` whose edges come from each sample's lasso code over the others, with `lasso_penalty`."""

    lasso_penalty: float = 0.1

    _graph_type = SparseHypergraph
    _graph_parameters = ("n_neighbors", "lasso_penalty")


@dataclass(repr=False, eq=False, kw_only=True)
class GNMF(_Regularised):
    """`HNMF` with a neighbour graph, whose `weight` and `sigma` are those of `neighbour_graph`."""

    weight: str = "binary"
    sigma: float | None = None

    _graph_type = NeighbourGraph
    _graph_parameters = ("n_neighbors", "weight", "sigma")


class RGNMF(GNMF):
    """`GNMF` under the L2,1 loss."""

    _robust = True
