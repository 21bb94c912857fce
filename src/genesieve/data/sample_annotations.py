"""A table of facts about the samples. Unlike labels, it drops no sample and renames none."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.data.design import DESIGN_OPTIONS, names_design, says_none
from genesieve.data.read import label_rows, read_dataset
from genesieve.data.readers.grid import read_grids
from genesieve.data.readers.ids import loose, loose_set, match_ids, refuse_repeats
from genesieve.data.readers.labels import Columns, LabelTable, id_position, label
from genesieve.data.readers.matrix import Hints
from genesieve.data.readers.names import plain
from genesieve.data.samples import donors, group_replicates
from genesieve.errors import InputError, counted, first_few, unknown


@dataclass(frozen=True)
class Annotations:
    path: Path
    tables: list[LabelTable]
    """Each sheet, either way round."""

    @classmethod
    def read(cls, path: Path) -> Annotations:
        path = path.expanduser()
        tables = [LabelTable(path, label_rows(grid, Hints())) for grid in read_grids(path)]
        return cls(path, tables + [table.transposed() for table in tables])

    def has(self, column: str) -> bool:
        return any(plain(column) in map(plain, table.rows[0]) for table in self.tables)

    def columns(self, samples: Sequence[str]) -> Columns:
        """Each but the ids, with a cell for every sample. It is empty for a sample that has no row."""
        table = max(self.tables, key=lambda table: _n_known(table, samples))
        if not _n_known(table, samples):
            raise InputError(
                f"{self.path}: names none of the samples. Its rows start with "
                f"{first_few([row[0] for row in table.rows[1:]], 4) or 'nothing'}; the samples are "
                f"{first_few(samples, 4)}. Give it a column of the same ids. "
                "If those are genes, set genes_in."
            )
        table, names = table.filled_down([]), table.shortened(samples)
        position = _id_column(table, names)
        header, *rows = table.rows
        if loose(header[position]) in loose_set(names):
            header, rows = [""] * len(header), table.rows
        rows = [list(row) for row in dict.fromkeys(map(tuple, rows))]
        ids = [row[position] for row in rows]
        pairs = _by_barcode(names, ids)
        used = loose_set(names) | loose_set(ids[row] for row in pairs.values())
        refuse_repeats([own for own in ids if loose(own) in used], self.path)
        pairs |= match_ids(names, ids, self.path)

        columns: Columns = {}
        for at, name in enumerate(header):
            if at != position:
                name = f"{name} (column {at + 1})" if name in columns else name or f"column {at + 1}"
                columns[name] = [rows[pairs[own]][at] if own in pairs else "" for own in range(len(names))]
        if not columns:
            raise InputError(f"{self.path}: has nothing but sample ids. Add a column of facts about them.")
        return columns

    def with_design(self, dataset: Dataset, options: Mapping[str, str]) -> Dataset:
        """With the patients and batches that the table names. `options` may say which columns do."""
        columns = self.columns(dataset.samples)
        group, batch = (options.get(key) for key in DESIGN_OPTIONS)
        named = {key: name for key in DESIGN_OPTIONS if not says_none(name := options.get(key, "none"))}
        for key, name in named.items():
            if plain(name) not in map(plain, columns):
                raise unknown(key, name, columns, str(self.path))
        design = {
            name: cells
            for name, cells in columns.items()
            if names_design(name, cells) or plain(name) in map(plain, named.values())
        }
        designed = label(dataset, design, self.path, None, group, batch, guess=False)
        dataset = replace(designed, batches=dataset.batches | designed.batches)
        if "group_column" in named:
            dataset = group_replicates(dataset)
        rows = zip(dataset.samples, *columns.values(), strict=True)
        if bare := [sample for sample, *cells in rows if not any(cells)]:
            return dataset.noting(
                f"{self.path.name} says nothing of {counted(len(bare), 'sample')}, kept all the same: "
                f"{first_few(bare)}."
            )
        return dataset


def read_annotated(
    files: Sequence[str | Path], annotations: Annotations | None, options: Mapping[str, str]
) -> Dataset:
    """`read_dataset` of these files. A column that `options` names is sought in the annotations first."""
    if not annotations:
        return read_dataset(*files, **options)
    theirs = {key: name for key, name in options.items() if key in DESIGN_OPTIONS and annotations.has(name)}
    others = dict(options) | dict.fromkeys(theirs, "none")
    if len(files) == 1 and "label_column" in others and annotations.has(others["label_column"]):
        del others["label_column"]  # every annotation is compared with the subtypes anyway
    try:
        dataset = read_dataset(*files, **others)
    except InputError as error:
        for key, name in others.items():
            if key.endswith("_column") and f"'{name}'" in str(error) and not annotations.has(name):
                raise InputError(f"{error} {annotations.path} has no column '{name}' either.") from None
        raise
    settled = {key: "none" for key in DESIGN_OPTIONS if key in options}
    return annotations.with_design(dataset, settled | theirs)


def _n_known(table: LabelTable, samples: Sequence[str]) -> int:
    return max(len(table.known(samples)), *_barcode_fits(table, samples))


def _barcode_fits(table: LabelTable, samples: Sequence[str]) -> list[int]:
    """For each column, how many samples it has a barcode for."""
    if not any(donors(samples)):
        return [0]
    return [len(_by_barcode(samples, column)) for column in zip(*table.rows, strict=True)]


def _id_column(table: LabelTable, samples: list[str]) -> int:
    """Of the barcode columns that cover most samples, a sample's own is preferred to its patient's."""
    fits = _barcode_fits(table, samples)
    if len(table.known(samples)) >= max(fits):
        return id_position(table, loose_set(samples), samples, table.path)
    return max(
        range(len(fits)),
        key=lambda at: (fits[at] >= 0.9 * max(fits), len(table.keys[at]), fits[at], len(table.rows[-1][at])),
    )


def _by_barcode(samples: Sequence[str], ids: Sequence[str]) -> dict[int, int]:
    """For each sample, the row of the closest barcode that is a shorter or longer form of its own."""
    of_donor = defaultdict(list)
    for row, donor in enumerate(donors(ids)):
        if donor:
            of_donor[donor].append((_barcode(ids[row]), row))
    pairs = {}
    for at, donor in enumerate(donors(samples)):
        own = _barcode(samples[at])
        alike = [
            (min(len(own), len(other)), -row)
            for other, row in of_donor.get(donor, [])
            if own.startswith(other) or other.startswith(own)
        ]
        if alike:
            pairs[at] = -max(alike)[1]
    return pairs


def _barcode(name: str) -> str:
    return re.sub("[._]", "-", name.upper())
