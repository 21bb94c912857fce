"""Gene sets for enrichment: the shipped Gene Ontology, or a user's GMT file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from genesieve.data.annotation import ANNOTATION, resolve, shipped_table
from genesieve.data.dataset import Dataset
from genesieve.data.probe_maps import gene_names
from genesieve.data.readers.text import read_text
from genesieve.errors import InputError

GO_RELEASE = "2022-07-01"
# Sets of another species share a few names, such as C3, by chance.
LEAST_SHARED = 0.02


@dataclass(frozen=True, eq=False)
class GeneSets:
    terms: list[str]
    names: list[str]
    branches: list[str]
    """Each term's family of tests: BP, CC or MF in GO, and "" in a GMT file."""
    genes: list[str]
    members: sparse.csr_array
    """Terms × genes, 1 where the term holds the gene."""

    @classmethod
    def of(cls, sets: Mapping[str, Iterable[str]], names: list[str] | None = None) -> GeneSets:
        column: dict[str, int] = {}
        rows = [sorted({column.setdefault(gene, len(column)) for gene in genes}) for genes in sets.values()]
        members = _membership(np.concatenate(rows), [len(row) for row in rows], len(column))
        return cls(list(sets), names or list(sets), [""] * len(sets), list(column), members)

    def indicator(self, genes: set[str]) -> np.ndarray:
        """1 for each of these sets' genes that is in `genes`."""
        return np.fromiter(map(genes.__contains__, self.genes), dtype=np.int32)

    @cached_property
    def by_branch(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each branch: a mask of its terms, and one of the genes that any of them holds."""
        branches = np.array(self.branches)
        masks = {branch: branches == branch for branch in dict.fromkeys(self.branches)}
        return {branch: (mask, mask @ self.members > 0) for branch, mask in masks.items()}


def _membership(columns: np.ndarray, sizes: np.ndarray | list[int], n_genes: int) -> sparse.csr_array:
    parts = np.ones(len(columns), dtype=np.int32), columns, np.cumsum([0, *sizes], dtype=np.int32)
    return sparse.csr_array(parts, shape=(len(sizes), n_genes))


@cache
def go_sets() -> GeneSets:
    """The human GO terms, each with the genes of all terms below it."""
    with np.load(ANNOTATION / "go_sets.npz") as stored:
        terms, branches = stored["terms"].astype(str).T.tolist()
        genes = stored["genes"].astype(str).tolist()
        members = _membership(np.cumsum(stored["steps"], dtype=np.int32), stored["sizes"], len(genes))
    names = shipped_table("go_names")
    return GeneSets(terms, [names[term] for term in terms], branches, genes, members)


def current_term(term: str) -> str | None:
    """A GO id as it stands in this release: itself, the id that absorbed it, or None if it is obsolete."""
    return term if term in shipped_table("go_names") else shipped_table("go_merged").get(term)


def term_name(term: str) -> str:
    """The name of a current, merged or obsolete GO id, or "" if the release does not know it."""
    if current := current_term(term):
        return shipped_table("go_names")[current]
    return shipped_table("go_obsolete").get(term, "").removeprefix("obsolete ")


def gene_sets_for(
    dataset: Dataset, probe_map: Path | None = None, gmt: Path | None = None
) -> tuple[GeneSets, list[str]]:
    """The sets to test a dataset against, and the name that each of its genes has in them ("" for none)."""
    names = gene_names(dataset, probe_map)
    symbols = resolve(names)
    if gmt is None:
        return go_sets(), symbols

    sets, descriptions = read_gmt(gmt)
    ids = list(dict.fromkeys(gene for genes in sets.values() for gene in genes))
    # Match as human symbols, which bridges id types, or else as written.
    readings = [
        (_known_or_own(symbols, names), _known_or_own(resolve(ids), ids)),
        (dataset.probes or dataset.genes, ids),
    ]
    counts = [len(set(ours).intersection(theirs)) for ours, theirs in readings]
    shared = max(counts)
    ours, theirs = readings[counts.index(shared)]
    if shared <= LEAST_SHARED * min(len(ids), len(names)):
        examples = ", ".join([name for name in names if name][:3]) or "unnamed"
        raise InputError(
            f"{gmt}: shares {f'only {shared}' if shared else 'none'} of its {len(ids)} gene ids "
            f"({', '.join(ids[:3])}, …) with the dataset ({examples}, …). Check that both are of one species "
            "and id type, or give the dataset a probe_map."
        )
    renamed = dict(zip(ids, theirs, strict=True))
    return GeneSets.of({term: map(renamed.__getitem__, sets[term]) for term in sets}, descriptions), ours


def _known_or_own(symbols: list[str], names: list[str]) -> list[str]:
    return [symbol or name for symbol, name in zip(symbols, names, strict=True)]


def read_gmt(path: Path) -> tuple[dict[str, list[str]], list[str]]:
    """Each set's genes by its name, and the sets' descriptions."""
    sets: dict[str, list[str]] = {}
    descriptions = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        cells = [cell.strip(' "') for cell in line.split("\t")]
        if not any(cells) or cells[0].startswith("#"):
            continue
        if len(cells) < 2 or not cells[0]:
            raise InputError(
                f"{path}, line {number}: is not GMT. Write a set's name, a description and its genes, "
                "with tabs between them."
            )
        term, description, *genes = cells
        if term in sets:
            raise InputError(f"{path}, line {number}: a second set is named '{term}'. Rename or remove one.")
        # Enrichr's files may weight a gene, as in TP53,1.0.
        if genes := [gene.partition(",")[0] for gene in genes if gene]:
            sets[term] = genes
            says_nothing = description.casefold() in {"", "na"} or "://" in description
            descriptions.append(term if says_nothing else description)
    if not sets:
        raise InputError(f"{path}: holds no gene set. Each line needs a name, a description and genes.")
    return sets, descriptions
