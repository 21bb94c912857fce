"""The checks on genes and values that every format shares."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import stored, varying_genes
from genesieve.data.readers.cells import NO_VALUE, left_out
from genesieve.data.readers.names import SYMBOL, names_ids, plain
from genesieve.errors import counted, first_few

GENE_FEATURES = {"geneexpression", "gex", "rna"}
FEATURE_TYPE = re.compile(r"featuretypes?|modality|assay|type")
MONTH = "(jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sept?|oct|okt|nov|dec|dez)"
DATE = re.compile(
    rf"x?\d\d?[-./ ]+{MONTH}([-./ ]+\d+)?|{MONTH}[-./ ]\d\d?"
    r"|\d{4}-\d\d-\d\d([ T].*)?|\d\d?[/.]\d\d?[/.]\d{2,4}",
    re.IGNORECASE,
)


def annotated(dataset: Dataset, annotations: Mapping[str, list[str]]) -> Dataset:
    """With the symbols that the genes' annotations give, and without features of other types."""
    blank = NO_VALUE | {"-", "---"}
    for name, cells in annotations.items():
        if "" in dataset.genes and names_ids(name):  # as Entrez ids beside a blank symbol
            pairs = zip(dataset.genes, cells, strict=True)
            dataset = replace(
                dataset, genes=[gene or ("" if cell.casefold() in blank else cell) for gene, cell in pairs]
            )
    for name, cells in annotations.items():
        if SYMBOL.fullmatch(plain(name)) and sum(" " in cell for cell in cells) < len(cells) / 2:
            pairs = zip(dataset.genes, cells, strict=True)
            dataset = replace(
                dataset, probes=[gene if cell.casefold() in blank else cell for gene, cell in pairs]
            )
            break
    for name, cells in annotations.items():
        if FEATURE_TYPE.fullmatch(plain(name)) and GENE_FEATURES & set(map(plain, set(cells))):
            others = {cell for cell in set(cells) if plain(cell) not in GENE_FEATURES | blank}
            why = f"of the type {' or '.join(sorted(others))}"
            return without_genes(dataset, [cell in others for cell in cells], "feature", why)
    return dataset


def tidy_genes(dataset: Dataset) -> Dataset:
    """Drop the genes with no values, make the ids distinct, and warn of the rest."""
    if np.isnan(stored(dataset.matrix)).any():
        if isinstance(dataset.matrix, np.ndarray):
            dataset = without_genes(dataset, np.isnan(dataset.matrix).all(axis=0), "gene", "with no values")
        if missing := int(np.isnan(stored(dataset.matrix)).sum()):
            share = missing / (len(dataset.samples) * len(dataset.genes))
            dataset = dataset.noting(
                f"Found {counted(missing, 'missing value')} ({share:.2%}); each is imputed with its "
                "gene's mean over the training samples."
            )
    dataset = _with_distinct_ids(dataset)
    if dates := list(filter(DATE.fullmatch, dict.fromkeys([*dataset.genes, *(dataset.probes or ())]))):
        dataset = dataset.noting(
            f"Warning: kept {counted(len(dates), 'gene name')} that a spreadsheet seems to have turned "
            f"into dates, and that will match no annotation: {first_few(dates, 30)}."
        )
    if constant := [dataset.genes[column] for column in np.flatnonzero(~varying_genes(dataset.matrix))]:
        found = counted(len(constant), "constant gene")
        dataset = dataset.noting(f"Found {found}, never to be selected: {first_few(constant, 5)}.")
    return dataset


def without_genes(dataset: Dataset, mask: ArrayLike, noun: str, why: str) -> Dataset:
    unwanted = np.asarray(mask, dtype=bool)
    if not unwanted.any():
        return dataset
    names = [dataset.genes[column] or "(no id)" for column in np.flatnonzero(unwanted)]
    return dataset.take_genes(np.flatnonzero(~unwanted)).noting(*left_out(names, noun, why))


def _with_distinct_ids(dataset: Dataset) -> Dataset:
    counts = Counter(dataset.genes)
    if len(counts) == len(dataset.genes) and "" not in counts:
        return dataset
    taken, used = set(counts), Counter[str]()
    genes = []
    for gene in dataset.genes:
        used[gene] += 1
        name = gene
        if used[gene] > 1 or not gene:
            while (name := f"{gene or 'unnamed'}#{used[gene]}") in taken:
                used[gene] += 1
            taken.add(name)
        genes.append(name)
    notes = [f"Named {counted(counts[''], 'gene')} with no id unnamed#1 and so on."] if "" in counts else []
    if repeated := [gene for gene, count in counts.items() if gene and count > 1]:
        notes.append(
            f"Kept every copy of {counted(len(repeated), 'repeated gene id')}, the later ones with #2, #3 "
            f"and so on: {first_few(repeated)}."
        )
    return replace(dataset, genes=genes, probes=dataset.probes or dataset.genes).noting(*notes)
