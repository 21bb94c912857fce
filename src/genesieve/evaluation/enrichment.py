"""Over-representation of gene sets in a list of genes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, hypergeom

from genesieve.data.gene_sets import GeneSets


def enrich(
    symbols: Iterable[str], gene_sets: GeneSets, measured: Iterable[str] | None = None
) -> pd.DataFrame:
    """Test every set: term, name, branch, overlap, size, p and p_adjusted, the smallest p first.

    p is the upper tail of the hypergeometric distribution. The background is `measured` or, without it, the
    genes annotated in the term's branch, as in ToppFun. Only genes in the background count, each once, and a
    term with none has no row. p_adjusted is Benjamini and Hochberg's, within each branch.
    """
    chosen = set(symbols) - {""}
    background = None if measured is None else set(measured) - {""}
    if background is None:
        sizes = np.diff(gene_sets.members.indptr)
    else:
        chosen &= background
        sizes = gene_sets.members @ gene_sets.indicator(background)
    is_chosen = gene_sets.indicator(chosen)
    overlaps = gene_sets.members @ is_chosen

    p, adjusted = np.ones((2, len(sizes)))
    for in_branch, annotated in gene_sets.by_branch.values():
        if background is None:
            total, drawn = annotated.sum(), is_chosen[annotated].sum()
        else:
            total, drawn = len(background), len(chosen)
        hit, tested = in_branch & (overlaps > 0), in_branch & (sizes > 0)
        # Thousands of terms share a few hundred pairs of overlap and size.
        (overlap, size), pair = np.unique([overlaps[hit], sizes[hit]], axis=1, return_inverse=True)
        p[hit] = hypergeom.sf(overlap - 1, total, size, drawn)[pair.ravel()]
        adjusted[tested] = false_discovery_control(p[tested])

    labels = {"term": gene_sets.terms, "name": gene_sets.names, "branch": gene_sets.branches}
    table = pd.DataFrame({**labels, "overlap": overlaps, "size": sizes, "p": p, "p_adjusted": adjusted})
    return table[sizes > 0].sort_values("p", kind="stable", ignore_index=True)
