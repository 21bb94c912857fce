"""Finding one dataset's genes in another, by id or else by symbol, and never by position."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genesieve.data.annotation import current_symbol, resolve
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, varying_genes

COPY_NUMBER = re.compile(r"#\d+$")
ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]*G\d{11})\.\d+")
MANY_GENES = 30


class Genes(NamedTuple):
    ids: Sequence[str]
    symbols: Sequence[str]
    """Empty where unknown."""

    @classmethod
    def of(cls, dataset: Dataset, symbols: Sequence[str]) -> Genes:
        """Where ids are column numbers, as in the third paper's datasets, the probes take their place."""
        numbers = [int(gene) for gene in dataset.genes if gene.isdecimal()]
        are_positions = len(numbers) == len(dataset.genes) and max(numbers) < 2 * len(numbers)
        if are_positions and dataset.probes and any(dataset.probes):
            return cls(dataset.probes, symbols)
        return cls(dataset.genes, symbols)


def matches(wanted: Genes, present: Genes) -> list[list[int]]:
    """For each wanted gene: the column with its id, else all those with its symbol, in any letter case.

    The copies of a repeated id pair up in their order, if both sides have as many. A column with the id of
    one wanted gene never stands in for another: two probes of a gene can differ widely.
    """
    ours, theirs = (_columns(list(map(stem, genes.ids))) for genes in (wanted, present))
    taken = {column for name in ours for column in theirs.get(name, [])}
    by_symbol = _columns(["" if at in taken else name for at, name in enumerate(present.symbols)])
    by_letters = _columns(
        ["" if at in taken else stem(name).casefold() for at, name in enumerate(present.ids)]
    )
    found = [
        by_symbol.get(symbol)
        or by_letters.get(stem(name).casefold())
        or by_letters.get(symbol.casefold(), [])
        for name, symbol in zip(wanted.ids, wanted.symbols, strict=True)
    ]
    for name in ours.keys() & theirs.keys():
        copies, same = _in_order(ours[name], wanted), _in_order(theirs[name], present)
        for copy, gene in enumerate(copies):
            found[gene] = [same[copy]] if len(same) == len(copies) else same
    return found


def named_genes(
    names: Sequence[str], ids: Sequence[str], symbols: Callable[[], Sequence[str]]
) -> dict[str, list[int]]:
    """The columns of each gene that a user lists, by id or by symbol. Symbols are loaded only if needed."""
    by_id = _columns(ids)
    if not (others := [name for name in names if name not in by_id]):
        return {name: by_id[name] for name in names}
    wanted = Genes(others, [resolve([name])[0] or current_symbol(name.upper()) for name in others])
    known = symbols()
    found = dict(zip(others, matches(wanted, Genes(ids, known)), strict=True))
    by_letters = _columns([symbol.casefold() for symbol in known])  # of another species
    return {name: by_id.get(name) or found[name] or by_letters.get(name.casefold(), []) for name in names}


def without_empty_copies(X: Matrix, found: list[list[int]]) -> list[list[int]]:
    """Of a gene's several columns, those with values. GENCODE's `_PAR_Y` copies, for one, never have any."""
    shared = sorted({column for columns in found if len(columns) > 1 for column in columns})
    if not shared:
        return found
    values = dense(X[:, shared])
    has_value = np.abs(values) > 0
    if isinstance(X, np.ndarray) and X.shape[1] >= MANY_GENES:
        has_value &= values > np.fmin.reduce(X, axis=1)[:, None]  # on a log scale, the lowest stands for 0
    if len(values) > 2:
        has_value &= varying_genes(values)
    empty = set(np.compress(~has_value.any(axis=0), shared).tolist())
    return [[column for column in columns if column not in empty] or columns for columns in found]


def gathered(X: Matrix, found: list[list[int]]) -> Matrix:
    """The mean of each gene's columns, and 0 for a gene that has none."""
    sizes = np.array([len(columns) for columns in found], dtype=int)
    columns = np.array([column for copies in found for column in copies], dtype=int)
    parts = np.repeat(1 / np.maximum(sizes, 1), sizes), columns, np.r_[0, sizes.cumsum()]
    means = X @ sparse.csc_array(parts, shape=(X.shape[1], len(found)))
    return sparse.csr_array(means) if sparse.issparse(means) else np.ascontiguousarray(means)


def stem(gene: str) -> str:
    """An id without its version or its copy number."""
    bare = ENSEMBL_VERSION.sub(r"\1", COPY_NUMBER.sub("", gene))
    return "" if bare == "unnamed" else bare


def _in_order(copies: list[int], genes: Genes) -> list[int]:
    """By id first, so that copies which are told apart, as A and A#2, pair up wherever they stand."""
    return sorted(copies, key=lambda at: (len(genes.ids[at]), genes.ids[at]))


def _columns(names: Sequence[str]) -> dict[str, list[int]]:
    columns = defaultdict(list)
    for column, name in enumerate(names):
        if name:
            columns[name].append(column)
    return columns
