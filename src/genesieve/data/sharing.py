"""Making a training dataset fit its validation cohorts: the same classes and genes, and no common sample."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from genesieve.data.barcodes import donors
from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes, gathered, matches
from genesieve.data.matrices import dense
from genesieve.data.probe_maps import gene_symbols
from genesieve.data.scale import on_log_scale
from genesieve.errors import InputError, counted, first_few

MOST_COMPARED, FEWEST_COMPARED = 1000, 20
IDENTICAL, IN_ONE_UNIT, IN_TWO_UNITS = 0.9999, 0.98, 0.8
"""The least correlation of a copy. The class means of a small cohort add noise to the last."""
GAP = 1 / 3
"""Unless it is identical, a copy lies within this share of the distance to the next patient."""


def on_shared_genes(datasets: Mapping[str, Dataset], probe_maps: Mapping[str, Path]) -> Dataset:
    """The first dataset, on the genes that all the others have measured. Their values decide nothing else."""
    genes = {
        name: Genes.of(cohort, gene_symbols(cohort, probe_maps.get(name)))
        for name, cohort in datasets.items()
    }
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
        has_values = (abs(cohort.matrix) > 0).sum(axis=0) > 0  # a merge fills in absent genes with zeros
        found = [[column for column in columns if has_values[column]] for columns in found]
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
                f"training data, perhaps under other names or in another unit, or of the same patients: "
                f"{first_few(common)}. Remove them from one of the two."
            )
    names = " and ".join(name for name, _ in cohorts)
    note = f"Kept the {shared.sum():,} of {counted(len(shared), 'gene')} that are also in {names}."
    return training.take_genes(np.flatnonzero(shared)).noting(note)


def with_classes(cohort: Dataset, names: Sequence[str], cohort_name: str) -> Dataset:
    """With its classes spelt as in `names`, whatever their letter case."""
    spelling = {name.casefold(): name for name in names}
    classes = [
        label if label in names else spelling.get(label.casefold(), label) for label in cohort.classes or []
    ]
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
    if len(genes) >= FEWEST_COMPARED:
        logs = on_log_scale(training)
        # A change of unit bends the weak genes, through the 1 that is added before the log.
        strong = genes[np.argsort(-logs.mean(axis=0)[genes], kind="stable")][: max(len(genes) // 2, 100)]
        strong = strong[:: len(strong) // MOST_COMPARED + 1]
        ours = dense(logs[:, strong])
        theirs = dense(gathered(on_log_scale(cohort), [found[gene] for gene in strong]))
        # In one unit, both cohorts can be measured from the training mean. In two, each needs its own means.
        centre = ours.mean(axis=0)
        common |= _copies(ours - centre, theirs - centre, training.group_codes, IN_ONE_UNIT)
        ours, theirs = _within_classes(ours, training.y), _within_classes(theirs, cohort.y)
        common |= _copies(ours, theirs, training.group_codes, IN_TWO_UNITS)
    return [cohort.samples[row] for row in np.flatnonzero(common)]


def _within_classes(logs: np.ndarray, y: np.ndarray) -> np.ndarray:
    """What is left of each sample without its class, and without the offset and scale of each gene."""
    means = np.array([logs[y == label].mean(axis=0) for label in range(y.max() + 1)])
    residuals = logs - means[y]
    return residuals / np.maximum(residuals.std(axis=0), 1e-9)


def _copies(ours: np.ndarray, theirs: np.ndarray, groups: np.ndarray, least: float) -> np.ndarray:
    """Which of their samples correlate closely with one of our groups, and far less with the next."""
    correlations = _unit_rows(theirs) @ _unit_rows(ours).T
    best = correlations.max(axis=1)
    is_other_group = groups != groups[correlations.argmax(axis=1), None]
    runner_up = correlations.max(axis=1, where=is_other_group, initial=0)
    return (best > IDENTICAL) | ((best > least) & (1 - best < GAP * (1 - runner_up)))


def _unit_rows(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean(axis=1, keepdims=True)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
