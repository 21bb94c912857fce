"""Tests of many methods at once, and the agreement of gene lists."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from genesieve.evaluation.differences import LEVEL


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


@dataclass(frozen=True)
class Ranking:
    mean_ranks: np.ndarray
    """Per method; 1 is best."""
    chi_square: float
    p_value: float
    critical_difference: float
    """Nemenyi's: two mean ranks that are further apart differ at the 5% level."""


def friedman(scores: np.ndarray, blocks: np.ndarray) -> Ranking:
    """Ranks methods from datasets × methods scores. A block counts once, by its datasets' mean ranks."""
    from scipy import stats  # slow to load, and only studies of several datasets need it

    by_dataset = stats.rankdata(-scores.round(9), axis=1)
    ranks = stats.rankdata([by_dataset[blocks == block].mean(axis=0) for block in np.unique(blocks)], axis=1)
    n, k = ranks.shape
    centred = ranks - (k + 1) / 2
    # This form corrects for ties. SciPy's own refuses two methods.
    spread = (centred**2).sum()
    chi_square = float((k - 1) * (centred.sum(axis=0) ** 2).sum() / spread) if spread else 0.0
    reach = stats.studentized_range.ppf(1 - LEVEL, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n))
    return Ranking(ranks.mean(axis=0), chi_square, float(stats.chi2.sf(chi_square, k - 1)), float(reach))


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
