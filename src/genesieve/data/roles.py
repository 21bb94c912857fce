"""The one place where the sample sheet's columns get their roles. docs/input-files.md has the rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from genesieve.data.barcodes import donors
from genesieve.data.columns import Column, Role
from genesieve.data.dataset import Dataset
from genesieve.data.design import is_batch, names_design, names_individuals, says_none
from genesieve.data.endpoints import endpoint_columns
from genesieve.data.groups import group_barcodes, group_by
from genesieve.data.hidden_groups import hidden_groups
from genesieve.data.labels import class_choices, only_class_column, with_labels
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.classes import unified
from genesieve.data.readers.names import plain, words
from genesieve.data.readers.numbers import as_numbers
from genesieve.errors import counted, first_few, unknown

NAMES_A_NUMBERING = re.compile(r"(.* )?(id|index|no|number)|column|unnamed|row|x")
OF_DISCOVER = ("dataset", "confidence", "outlier", "axis")
"""The columns of subtypes.tsv, beside `sample` and `subtype`."""
CIRCULAR = (
    "Warning: these classes are subtypes that `discover` found. If it found them in these same values, the "
    "accuracy is circular: it shows that the panel repeats the clustering, not that the subtypes are real."
)


class Asked(NamedTuple):
    """The columns that a user's options name."""

    label_column: str | None = None
    group_column: str | None = None
    batch_column: str | None = None
    survival: Sequence[Sequence[str]] = ()
    """The time and the event of each endpoint."""

    @property
    def names(self) -> list[str]:
        design = (name for name in (self.group_column, self.batch_column) if not says_none(name))
        return [str(name) for name in (self.label_column, *design) if name is not None]


def with_columns(dataset: Dataset, columns: Columns) -> Dataset:
    """With these too, as yet without roles. They replace any of the same name."""
    names = set(map(plain, columns))
    kept = {name: column for name, column in dataset.columns.items() if plain(name) not in names}
    return replace(dataset, columns={name: Column(cells) for name, cells in columns.items()} | kept)


def with_classes_from(
    dataset: Dataset, asked: Asked, candidates: Sequence[str] | None, place: object
) -> Dataset:
    """From the column that is named or else, given `candidates`, the only one of those that can hold them."""
    is_of_discover = {"subtype", "confidence", "outlier"} <= dataset.columns.keys()
    for name in dataset.columns.keys() & OF_DISCOVER if is_of_discover else ():
        dataset = _assigned(dataset, name, "unused", "written by discover")
    design = set(map(plain, filter(None, [asked.group_column, asked.batch_column])))
    columns = {name: cells for name, cells in _open(dataset).items() if plain(name) not in design}
    if asked.label_column is not None:
        name, why = named_column(dataset, str(asked.label_column), "label_column", place), "as you asked"
    elif candidates is not None:
        name = only_class_column({name: columns[name] for name in candidates if name in columns}, place)
        why = "the only column that can hold them"
        if len(candidates) > 1:
            dataset = dataset.noting(f"Took the classes from '{name}', {why}.")
    else:
        others = {name: cells for name, cells in columns.items() if not names_design(name, cells)}
        if choices := class_choices(others):
            hint = f"To take classes from this file, set label_column to one of: {first_few(choices, 20)}."
            return dataset.noting(hint)
        return dataset
    dataset = with_labels(dataset, dataset.columns[name].cells, f"{place}, '{name}'")
    dataset = _assigned(dataset, name, "class", why)
    return dataset.noting(CIRCULAR) if is_of_discover and name == "subtype" else dataset


def with_roles(dataset: Dataset, asked: Asked, place: object) -> Dataset:
    """Every column that has no role gets one, and the samples get their groups."""
    if asked.batch_column is not None and not says_none(asked.batch_column, dataset.columns):
        dataset = _assigned(
            dataset, named_column(dataset, asked.batch_column, "batch_column", place), "batch", "as you asked"
        )
    pairs = [
        [named_column(dataset, name, "survival column", place) for name in pair] for pair in asked.survival
    ]
    cleaned = {name: unified(cells, "value")[0] for name, cells in _open(dataset).items()}
    survival, notes = endpoint_columns(cleaned, pairs, place)
    dataset = replace(dataset, columns=dataset.columns | survival).noting(*notes)
    if not says_none(asked.group_column, dataset.columns):
        dataset = _with_groups(dataset, asked.group_column, place)
    for name, cells in _open(dataset).items():
        if asked.batch_column is None and is_batch(name, cells):
            dataset = _assigned(dataset, name, "batch", "by its name")
        else:
            dataset = replace(dataset, columns=dataset.columns | {name: _annotation(name, cleaned[name])})
    return dataset


def _with_groups(dataset: Dataset, group_column: str | None, place: object) -> Dataset:
    """Patients are sought in the values only where no column or barcode gives them."""
    if group_column is None:
        named = {
            name: "by its name" for name, cells in _open(dataset).items() if names_individuals(name, cells)
        }
    else:
        named = {named_column(dataset, str(group_column), "group_column", place): "as you asked"}
    for name, why in named.items():
        dataset = _assigned(dataset, name, "group", why)
        cells = dataset.columns[name].cells
        dataset = group_by(dataset, cells, f"'{name}'")
        if group_column and (
            alone := [sample for sample, cell in zip(dataset.samples, cells, strict=True) if not cell]
        ):
            dataset = dataset.noting(
                f"Gave {counted(len(alone), 'sample')} with no group a group each: {first_few(alone)}."
            )
    barcodes = {name: cells for name, cells in _open(dataset).items() if any(donors(cells))}
    for ids in (dataset.samples, *barcodes.values()):
        dataset = group_barcodes(dataset, ids)
    for name in barcodes:
        dataset = _assigned(dataset, name, "group", "its barcodes name the patients")

    are_known = (
        barcodes or any(donors(dataset.samples)) or len(set(dataset.group_codes)) < len(dataset.samples)
    )
    if group_column or are_known or not (found := hidden_groups(dataset, _open(dataset))):
        return dataset
    if found.column:
        dataset = _assigned(dataset, found.column, "group", f"samples that share {found.source} are alike")
    return group_by(dataset, found.names, f"{found.source}, since samples that share it are alike")


def _annotation(name: str, cells: list[str]) -> Column:
    """Those that can be compared with classes or subtypes are numbers and categories."""
    known = list(filter(None, cells))
    if len(set(known)) < 2:
        return Column(cells, "unused", "constant")
    if names_individuals(name, cells):
        return Column(cells, "unused", "grouping is off")
    if (
        len(set(known)) == len(known)
        and all(map(str.isdecimal, known))
        and NAMES_A_NUMBERING.fullmatch(words(name))
    ):
        return Column(cells, "unused", "an id")
    if len(set(known)) > 2 and (numbers := as_numbers(cells)):
        return Column(numbers, "number", "by its values")
    if len(set(known)) > len(known) / 2:
        return Column(cells, "unused", "text with too many values")
    return Column(cells, "category", "by its values")


def _open(dataset: Dataset) -> Columns:
    return {name: column.cells for name, column in dataset.columns.items() if not column.role}


def _assigned(dataset: Dataset, name: str, role: Role, why: str) -> Dataset:
    column = Column(unified(dataset.columns[name].cells, role)[0], role, why)
    return replace(dataset, columns=dataset.columns | {name: column})


def named_column(dataset: Dataset, name: str, option: str, place: object) -> str:
    columns = dataset.columns
    alike = [name] if name in columns else [column for column in columns if plain(column) == plain(name)]
    if len(alike) != 1:
        raise unknown(option, name, columns, str(place))
    return alike[0]
