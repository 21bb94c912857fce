"""The checks on genes and values that every format shares."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import stored, varying_genes
from genesieve.data.readers.cells import left_out
from genesieve.data.readers.names import SUMMARY
from genesieve.errors import counted, first_few

COUNTER_SUMMARY = re.compile(
    r"(X?__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)
MONTH = "(jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sept?|oct|okt|nov|dec|dez)"
DATE = re.compile(
    rf"x?\d\d?[-./ ]+{MONTH}([-./ ]+\d+)?|{MONTH}[-./ ]\d\d?"
    r"|\d{4}-\d\d-\d\d([ T].*)?|\d\d?[/.]\d\d?[/.]\d{2,4}",
    re.IGNORECASE,
)


def tidy_genes(dataset: Dataset) -> Dataset:
    """Drop what is not a gene, make the ids distinct, and warn of the rest."""
    summaries = [bool(COUNTER_SUMMARY.fullmatch(gene) or SUMMARY.fullmatch(gene)) for gene in dataset.genes]
    dataset = _without(dataset, np.array(summaries, dtype=bool), "summary line", "from the genes")
    if np.isnan(stored(dataset.matrix)).any():
        if isinstance(dataset.matrix, np.ndarray):
            dataset = _without(
                dataset, np.asarray(np.isnan(dataset.matrix).all(axis=0)), "gene", "with no values"
            )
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


def _without(dataset: Dataset, unwanted: np.ndarray, noun: str, why: str) -> Dataset:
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
