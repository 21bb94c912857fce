"""Tests of many methods at once, and the agreement of gene lists."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, in the order given."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def independent_blocks(origins: Sequence[Collection[str]]) -> np.ndarray:
    """A block number per dataset. Datasets that share an origin, even through others, share a block."""
    linked = [[not set(one).isdisjoint(other) for other in origins] for one in origins]
    return connected_components(np.array(linked), directed=False)[1]


def stability(lists: Sequence[Collection[int]], n_genes: int) -> float | None:
    """The index of Nogueira et al. (2018): 1 for equal lists, 0 for random ones. Sizes may differ.

    None where the lists hold no gene or every gene, since chance then agrees as well.
    """
    mean_size = sum(map(len, lists)) / len(lists)
    if not 0 < mean_size < n_genes:
        return None
    shared = np.mean([len(set(one) & set(other)) for one, other in combinations(lists, 2)])
    by_chance = mean_size**2 / n_genes
    return float((shared - by_chance) / (mean_size - by_chance))
