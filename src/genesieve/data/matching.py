"""Finding one dataset's genes in another, by id or else by symbol, and never by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix

COPY_NUMBER = re.compile(r"#\d+$")
ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]*G\d{11})\.\d+")


class Genes(NamedTuple):
    ids: Sequence[str]
    symbols: Sequence[str]
    """Empty where unknown."""

    @classmethod
    def of(cls, dataset: Dataset, symbols: Sequence[str]) -> "Genes":
        """Where ids are column numbers, as in the third paper's datasets, the probes take their place."""
        numbers = [int(gene) for gene in dataset.genes if gene.isdecimal()]
        are_positions = len(numbers) == len(dataset.genes) and max(numbers) < 2 * len(numbers)
        if are_positions and dataset.probes and any(dataset.probes):
            return cls(dataset.probes, symbols)
        return cls(dataset.genes, symbols)


def matches(wanted: Genes, present: Genes) -> list[list[int]]:
    """For each wanted gene: the column with its id, else all those with its symbol, else none.

    The copies of a repeated id pair up in their order, if both sides have as many.
    """
    ours, theirs = (list(map(_stem, genes.ids)) for genes in (wanted, present))
    by_id, by_symbol = _columns(theirs), _columns(present.symbols)
    copies, seen, found = Counter(ours), Counter[str](), []
    for stem, symbol in zip(ours, wanted.symbols, strict=True):
        same = by_id.get(stem, [])
        found.append([same[seen[stem]]] if len(same) == copies[stem] else same or by_symbol.get(symbol, []))
        seen[stem] += 1
    return found


def gathered(X: Matrix, found: list[list[int]]) -> Matrix:
    """The mean of each gene's columns, and 0 for a gene that has none."""
    sizes = np.array([len(columns) for columns in found], dtype=int)
    columns = np.array([column for own in found for column in own], dtype=int)
    parts = np.repeat(1 / np.maximum(sizes, 1), sizes), columns, np.r_[0, sizes.cumsum()]
    means = X @ sparse.csc_array(parts, shape=(X.shape[1], len(found)))
    return sparse.csr_array(means) if sparse.issparse(means) else np.ascontiguousarray(means)


def _stem(gene: str) -> str:
    stem = ENSEMBL_VERSION.sub(r"\1", COPY_NUMBER.sub("", gene))
    return "" if stem == "unnamed" else stem


def _columns(names: Sequence[str]) -> dict[str, list[int]]:
    columns = defaultdict(list)
    for column, name in enumerate(names):
        if name:
            columns[name].append(column)
    return columns
