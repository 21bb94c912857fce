"""The classes: which column holds them, and which of them can be learnt and tested."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.design import names_design
from genesieve.data.readers.cells import NO_LABEL, Columns, is_number, left_out
from genesieve.data.readers.classes import are_measurements, unified
from genesieve.data.readers.names import LABEL, plain
from genesieve.errors import InputError, counted, first_few, unknown

USUAL_FOLDS = 5


def class_choices(columns: Columns) -> list[str]:
    """The columns that could hold classes."""

    def could_be_classes(cells: list[str]) -> bool:
        present = [cell.casefold() for cell in cells if cell.casefold() not in NO_LABEL]
        distinct = len(set(present))
        measured = all(map(is_number, present)) and distinct > max(len(present) / 2, 3)
        return 1 < distinct < len(present) and not measured

    return [name for name, cells in columns.items() if plain(name) in LABEL or could_be_classes(cells)]


def only_class_column(columns: Columns, place: object) -> str:
    """Patients and batches give the classes only if there is no other column."""
    if not columns:
        raise InputError(f"{place}: has no column of classes. Add one beside the sample ids.")
    columns = {name: cells for name, cells in columns.items() if not names_design(name, cells)} or columns
    usual, choices = class_choices(columns), []
    for name, cells in columns.items():
        classes = list(filter(None, unified(cells, "label")[0]))
        has_few_values = 1 < len(set(classes)) <= min(len(classes) / 2, 4)
        if (name in usual or has_few_values) and not are_measurements(classes):
            choices.append(name)
    if len(choices := choices or list(columns)) > 1:
        raise InputError(
            f"{place}: several columns could hold the classes: {first_few(choices, 20)}. "
            "Name one with label_column (--label-column)."
        )
    return choices[0]


def with_labels(dataset: Dataset, cells: list[str], place: str) -> Dataset:
    """The samples that have a label, with their classes."""
    classes, notes = unified(cells, "label")
    unlabelled = [not name for name in classes]
    dataset = replace(dataset, classes=classes).noting(*notes)
    dataset = without_samples(dataset, unlabelled, "sample", "whose label is empty or NA")
    sizes = Counter(filter(None, classes))
    if len(sizes) < 2:
        found = (
            f"every sample is in a single class, '{next(iter(sizes))}'" if sizes else "no sample has a class"
        )
        raise InputError(
            f"{place}: {found}. Two or more are needed: check the ids, or name another label_column."
        )
    if len(sizes) == len(dataset.samples) > 3:
        raise InputError(f"{place}: every sample has a class of its own. Name another label_column.")
    if are_measurements(dataset.classes or []):
        raise InputError(
            f"{place}: holds {len(sizes)} different numbers, which look like measurements. Name another "
            "label_column, bin them into a few classes or, if they are classes, put a letter before each."
        )
    if small := [f"{name} ({size})" for name, size in sorted(sizes.items()) if 1 < size < USUAL_FOLDS]:
        dataset = dataset.noting(
            f"Warning: with {USUAL_FOLDS} folds or more, some test folds lack "
            f"{counted(len(small), 'small class')}: {first_few(small)}."
        )
    return dataset


def without_samples(dataset: Dataset, unwanted: np.ndarray | list[bool], noun: str, why: str) -> Dataset:
    if not (names := [dataset.samples[row] for row in np.flatnonzero(unwanted)]):
        return dataset
    return dataset.take_samples(np.flatnonzero(np.logical_not(unwanted))).noting(*left_out(names, noun, why))


def of_classes(dataset: Dataset, wanted: Sequence[str], name: str) -> Dataset:
    classes = dataset.classes or []
    rows = [row for row, label in enumerate(classes) if label in wanted]
    if not rows:
        raise InputError(f"{name} has no sample of class {' or '.join(wanted)}.")
    others = Counter(label for label in classes if label not in wanted)
    listed = ", ".join(f"{count} {label}" for label, count in others.items())
    kept = dataset.take_samples(rows)
    return kept.noting(f"Left out samples of other classes: {listed}.") if others else kept


def keep_classes(dataset: Dataset, names: Sequence[str], place: str) -> Dataset:
    """`names` are as a user typed them."""
    labels, wanted = sorted(set(dataset.classes or [])), []
    for name in map(str.strip, names):
        alike = (
            [name] if name in labels else [label for label in labels if label.casefold() == name.casefold()]
        )
        if len(alike) != 1:
            raise unknown("class", name, labels, place)
        wanted += alike
    return of_classes(dataset, wanted, place)


def without_lone_classes(dataset: Dataset) -> Dataset:
    """A class of one sample, or of one group, cannot be both learnt and tested."""
    if not dataset.classes:
        return dataset
    n_groups = Counter(label for label, _ in set(zip(dataset.classes, dataset.group_codes, strict=True)))
    if not (lone := sorted(label for label, count in n_groups.items() if count == 1)):
        return dataset
    problem = "a class of one sample, or whose samples are all in one group, cannot be both learnt and tested"
    if len(n_groups) - len(lone) < 2:
        raise InputError(
            f"Fewer than two classes are left, since {problem}: {first_few(lone)}. Add individuals or, if a "
            "group's samples are independent after all, set group_column to none."
        )
    kept = dataset.take_samples(np.flatnonzero(~np.isin(dataset.classes, lone)))
    return kept.noting(f"Left out {counted(len(lone), 'class')}, since {problem}: {first_few(lone, 20)}.")
