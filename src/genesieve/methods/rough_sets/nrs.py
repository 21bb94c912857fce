"""Gene selection by neighbourhood rough sets, alone (NRS) and after Fisher's discriminant (FLD-NRS)."""

from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from genesieve.methods.rough_sets.fld import Discriminant
from genesieve.methods.rough_sets.reduct import DEPENDENCIES, DecisionSystem
from genesieve.methods.selector import varying_genes
from genesieve.methods.supervised import SupervisedSelector


class _Table(NamedTuple):
    """The training data, in an order that depends on their values alone."""

    profiles: np.ndarray
    """The varying genes × samples, each gene scaled to [0, 1]."""
    classes: np.ndarray
    columns: np.ndarray
    """Each gene's column in the input."""
    discriminant: Discriminant

    def by_fisher_score(self, genes: np.ndarray) -> np.ndarray:
        return genes[np.argsort(-self.discriminant.scores()[genes], kind="stable")]


def _byte_order(rows: np.ndarray) -> np.ndarray:
    rows = np.ascontiguousarray(rows)
    return np.argsort(rows.view(f"V{rows[0].nbytes}").ravel(), kind="stable")


def _sample_order(X: np.ndarray) -> np.ndarray:
    """An order of the samples that no permutation of genes or samples changes."""
    bits = X.view(np.uint64)
    # Each value carries its gene's checksum, since quantile-normalised samples all hold the same values.
    marked = bits ^ bits.sum(axis=0)
    marked.sort(axis=1)
    return _byte_order(marked)


class NRS(SupervisedSelector):
    """Greedy gene selection by neighbourhood rough sets.

    Adds the gene that leaves most samples without a neighbour of another class, until none helps.

    Parameters
    ----------
    radius : the Euclidean radius of a neighbourhood, over genes scaled to [0, 1].
    ties : which of equally good genes is added: "fisher", the one of highest Fisher score, or "random".
    random_state : seeds the draw for "random".

    Attributes
    ----------
    reduct_ : the selected columns, in the order of selection.
    scores_ : k for the first of k selected genes, down to 1 for the last; 0 for all others.
    """

    ties = "fisher"

    def __init__(self, radius: float = 0.15, ties: str = "fisher", random_state: Any = None) -> None:
        self.radius = radius
        self.ties = ties
        self.random_state = random_state

    def _prepare(self, X: np.ndarray, classes: np.ndarray) -> _Table:
        # Sorting both axes by content makes ties and rounding independent of the input's order.
        samples = _sample_order(X)
        profiles = np.ascontiguousarray(X[samples].T)
        columns = _byte_order(profiles)
        columns = columns[varying_genes(X)[columns]]
        profiles = profiles[columns]
        profiles -= profiles.min(axis=1, keepdims=True)
        profiles /= profiles.max(axis=1, keepdims=True)
        return _Table(profiles, classes[samples], columns, Discriminant(profiles.T, classes[samples]))

    def _select(self, prepared: _Table) -> None:
        self._check_parameters()
        self.reduct_ = prepared.columns[self._search(prepared) if len(prepared.columns) else []]
        self.scores_ = np.zeros(self.n_features_in_)
        self.scores_[self.reduct_] = np.arange(len(self.reduct_), 0, -1)
        self.support_ = self.scores_ > 0

    def _check_parameters(self) -> None:
        check_scalar(self.radius, "radius", Real)
        if not 0 <= self.radius < np.inf:
            raise ValueError(f"radius must be finite and not negative, not {self.radius}.")
        if self.ties not in ("fisher", "random"):
            raise ValueError(f"ties must be 'fisher' or 'random', not {self.ties!r}.")

    def _search(self, table: _Table) -> np.ndarray:
        if self.ties == "random":
            genes = check_random_state(self.random_state).permutation(len(table.profiles))
        else:
            genes = table.by_fisher_score(np.arange(len(table.profiles)))
        return genes[DecisionSystem(table.profiles[genes], table.classes, self.radius).grow([])]


class FLDNRS(NRS):
    """A neighbourhood rough set reduct of the genes that weigh most in Fisher's linear discriminant.

    Starts from the indispensable candidates, adds genes as `NRS` does, then drops the redundant ones.
    The attributes are those of `NRS`.

    Parameters
    ----------
    radius : the Euclidean radius of a neighbourhood, over genes scaled to [0, 1].
    n_candidates : how many genes the discriminant passes on.
    shrinkage : in (0, 1]; how far the within-class scatter moves to its diagonal. 1 gives the Fisher score.
    dependency : "gamma", the share γ of positive samples, or "printed", the paper's γ(1 − γ).
    """

    def __init__(
        self, radius: float = 0.15, n_candidates: int = 50, shrinkage: float = 0.99, dependency: str = "gamma"
    ) -> None:
        self.radius = radius
        self.n_candidates = n_candidates
        self.shrinkage = shrinkage
        self.dependency = dependency

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_scalar(self.n_candidates, "n_candidates", Integral, min_val=1)
        check_scalar(self.shrinkage, "shrinkage", Real, min_val=0, max_val=1, include_boundaries="right")
        if self.dependency not in DEPENDENCIES:
            raise ValueError(f"dependency must be one of {list(DEPENDENCIES)}, not {self.dependency!r}.")

    def _search(self, table: _Table) -> np.ndarray:
        ranked = np.argsort(-table.discriminant.scores(self.shrinkage), kind="stable")
        genes = table.by_fisher_score(ranked[: self.n_candidates])
        system = DecisionSystem(
            table.profiles[genes], table.classes, self.radius, DEPENDENCIES[self.dependency]
        )
        return genes[system.prune(system.grow(system.core()))]
