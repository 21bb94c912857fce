"""Making a training dataset fit its validation cohorts: the same classes and genes, and no common sample."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes, gathered, matches
from genesieve.data.matrices import dense
from genesieve.data.probe_maps import gene_symbols
from genesieve.data.samples import donors
from genesieve.errors import InputError, counted, first_few

MOST_COMPARED, FEWEST_COMPARED = 300, 20


def on_shared_genes(datasets: Mapping[str, Dataset], probe_maps: Mapping[str, Path]) -> Dataset:
    """The first dataset, on the genes that all the others have. Their values decide nothing else."""
    genes = {name: Genes.of(own, gene_symbols(own, probe_maps.get(name))) for name, own in datasets.items()}
    (first, training), *cohorts = datasets.items()
    shared = np.ones(len(training.genes), dtype=bool)
    for name, cohort in cohorts:
        absent = set(training.class_names) - set(
            with_classes(cohort, training.class_names.tolist(), name).classes or []
        )
        if absent:
            raise InputError(
                f"{name} has no sample of the class {first_few(sorted(absent))}. To validate on it, give "
                f"{first} the same classes with keep_classes, or use `genesieve predict`."
            )
        found = matches(genes[first], genes[name])
        shared &= list(map(bool, found))
        if not shared.any():
            raise InputError(
                f"{first} and its validation cohorts have no gene in common. {first} has ids like "
                f"{', '.join(training.genes[:3])}, and {name} like {', '.join(cohort.genes[:3])}. Give each "
                "that has probe ids a probe_map."
            )
        if common := _common_samples(training, cohort, found):
            raise InputError(
                f"{name} cannot validate {first}, since it has {counted(len(common), 'sample')} of the "
                f"training data or of the same patients: {first_few(common)}. Remove them from one of the "
                "two."
            )
    names = " and ".join(name for name, _ in cohorts)
    note = f"Kept the {shared.sum():,} of {counted(len(shared), 'gene')} that are also in {names}."
    return training.take_genes(np.flatnonzero(shared)).noting(note)


def with_classes(cohort: Dataset, names: Sequence[str], cohort_name: str) -> Dataset:
    """With its classes spelt as in `names`, whatever their letter case."""
    spelling = {name.casefold(): name for name in names}
    classes = [own if own in names else spelling.get(own.casefold(), own) for own in cohort.classes or []]
    if not classes or set(classes) - set(names):
        raise InputError(
            f"{cohort_name} has the classes {first_few(sorted(set(classes))) or 'none'}, and the training "
            f"data {first_few(names)}. Give both the same names, and leave out any other class."
        )
    return replace(cohort, classes=classes)


def _common_samples(training: Dataset, cohort: Dataset, found: list[list[int]]) -> list[str]:
    """The cohort's samples whose barcode names a training patient, or that repeat a training sample."""
    known = set(donors(training.samples)) - {""}
    common = np.array([donor in known for donor in donors(cohort.samples)])
    genes = np.flatnonzero(list(map(bool, found)))
    genes = genes[:: len(genes) // MOST_COMPARED + 1]
    if len(genes) >= FEWEST_COMPARED:
        ours, theirs = (
            dense(training.matrix[:, genes]),
            dense(gathered(cohort.matrix, [found[gene] for gene in genes])),
        )
        profiles = {row.tobytes() for row in _rounded(ours)}
        common |= [
            row.tobytes() in profiles and len(set(row)) > FEWEST_COMPARED / 2 for row in _rounded(theirs)
        ]
    return [cohort.samples[row] for row in np.flatnonzero(common)]


def _rounded(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.nan_to_num(values), dtype=np.float32)
