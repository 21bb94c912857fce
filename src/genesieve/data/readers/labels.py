"""Label tables, and joining them to the samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from genesieve.data.dataset import Dataset
from genesieve.data.design import names_batches, names_design, names_individuals, says_none
from genesieve.data.readers.cells import NO_LABEL, is_number, left_out
from genesieve.data.readers.classes import are_measurements, usual_spellings
from genesieve.data.readers.ids import file_stems, loose, loose_set, match_ids, original, refuse_repeats
from genesieve.data.readers.names import LABEL, ROW_NUMBER, SAMPLE_ID, SUBJECT, plain
from genesieve.data.samples import group_barcodes, group_by
from genesieve.errors import InputError, counted, first_few, unknown

USUAL_FOLDS = 5

Columns = dict[str, list[str]]
"""Facts about the samples by name, each with one cell for every sample."""


@dataclass(frozen=True)
class LabelTable:
    path: Path
    rows: list[list[str]]
    """With the header, if there is one."""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def keys(self) -> list[set[str]]:
        return [loose_set(set(column)) for column in zip(*self.rows, strict=True)]

    def known(self, names: Sequence[str]) -> set[str]:
        """Those of `names` that the best-matching column holds."""
        keys = {name: loose(short) for name, short in zip(names, self.shortened(names), strict=True) if name}
        distinct = set(keys.values())
        best = max(self.keys, key=lambda column: len(column & distinct))
        return {name for name, key in keys.items() if key in best}

    def shortened(self, names: Sequence[str]) -> list[str]:
        """`names`, with file names such as aligned/S1.bam cut down to the ids that the table has."""
        options = file_stems(names)
        fits = [max(len(column & keys) for column in self.keys) for keys in map(loose_set, options)]
        return next((cut for cut, fit in zip(options, fits, strict=True) if 2 * fit > max(fits)), list(names))

    def filled_down(self, named: Sequence[str]) -> LabelTable:
        """With patients, and the named columns, repeated where each is written once above a run of blanks.

        Merged cells look like that once they are saved as text or read into a frame.
        """
        columns, notes = [], list(self.notes)
        for name, *cells in zip(*self.rows, strict=True):
            filled = list(filter(None, cells))
            is_wanted = SUBJECT.fullmatch(plain(name)) or plain(name) in map(plain, named)
            if is_wanted and any(cells[:1]) and 1 < len(set(filled)) == len(filled) <= len(cells) * 2 / 3:
                cells = list(accumulate(cells, lambda above, cell: cell or above))
                notes.append(f"Filled the blanks in '{name}' from above, as for merged cells.")
            columns.append([name, *cells])
        return replace(self, rows=[list(row) for row in zip(*columns, strict=True)], notes=notes)

    def transposed(self) -> LabelTable:
        return replace(self, rows=[list(column) for column in zip(*self.rows, strict=True)])


def join(dataset: Dataset, own: Columns, table: LabelTable, source: Path) -> tuple[Dataset, Columns]:
    """The samples that the table has a row for, with its other columns and those of `own` that it lacks."""
    if (names := table.shortened(dataset.samples)) != dataset.samples:
        file, name = next(pair for pair in zip(dataset.samples, names, strict=True) if pair[0] != pair[1])
        dataset = replace(dataset, samples=names).noting(
            f"Cut the file names to sample ids: {file} = {name}."
        )
    samples = loose_set(dataset.samples)
    position = id_position(table, samples, dataset.samples, source)
    header, *rows = table.rows
    notes = list(table.notes)
    if loose(header[position]) in samples:
        header, rows = [""] * len(header), table.rows
        notes.append(
            f"{table.path.name} has no header, so its columns are called column 1, column 2 and so on."
        )
    rows = [row for row in rows if row != header]
    ids = [row[position] for row in rows]
    refuse_repeats(ids, table.path)
    pairs = dict(sorted(match_ids(dataset.samples, ids, table.path).items()))

    paired = set(pairs.values())
    notes += left_out(
        [name for row, name in enumerate(dataset.samples) if row not in pairs], "sample", "with no label"
    )
    notes += left_out(
        [name or "(no id)" for row, name in enumerate(ids) if row not in paired], "label", "with no sample"
    )
    spellings = [(dataset.samples[sample], ids[row]) for sample, row in pairs.items()]
    if differing := [f"{sample} = {name}" for sample, name in spellings if sample != name]:
        notes.append(
            f"Matched {counted(len(differing), 'sample id')} despite the spelling: {first_few(differing, 2)}."
        )
    if len(pairs) < len(dataset.samples):
        dataset = dataset.take_samples(list(pairs))

    columns: Columns = {}
    for index, name in enumerate(header):
        if index != position:
            name = f"{name} (column {index + 1})" if name in columns else name or f"column {index + 1}"
            columns[name] = [rows[row][index] for row in pairs.values()]
    for name, cells in own.items():
        if plain(name) not in map(plain, columns):
            columns[name] = [cells[row] for row in pairs]
    return replace(dataset, samples=[original(*pair) for pair in spellings]).noting(*notes), columns


def id_position(table: LabelTable, keys: set[str], samples: list[str], source: Path) -> int:
    header = table.rows[0]
    fits = [len(column & keys) for column in table.keys]
    best = [position for position, fit in enumerate(fits) if fit == max(fits)]
    if all(map(str.isdecimal, table.keys[best[0]] & keys)):
        # Row numbers match numbered samples by chance, and often better than the ids do.
        best = [
            position
            for position, (fit, column) in enumerate(zip(fits, table.keys, strict=True))
            if position in best
            or (fit and plain(header[position]).startswith("sample"))
            or (2 * fit > max(fits) and len(column) >= 0.9 * (len(table.rows) - 1))
        ]
    rank = max(_id_rank(header[position]) for position in best)
    best = [position for position in best if _id_rank(header[position]) == rank]
    if len(table.rows) == 1:
        raise InputError(
            f"{table.path}: has one line. Give a row for each sample, with its id and its class."
        )
    if not max(fits):
        raise InputError(
            f"{table.path} and {source} have no sample id in common. The first has "
            f"{first_few([row[best[0]] for row in table.rows[1:]], 4)}; the second has "
            f"{first_few(samples, 4)}. Give the samples the same ids in both."
        )
    if len({tuple(loose(row[position]) for row in table.rows[1:]) for position in best}) > 1:
        rivals = first_few([repr(header[position]) for position in best])
        raise InputError(
            f"{table.path}: {rivals} could each hold the sample ids. Name the right one 'sample'."
        )
    return best[0]


def _id_rank(name: str) -> int:
    """How plainly a column's name says that it holds the sample ids."""
    name = plain(name)
    if name in SAMPLE_ID - {"id"} or name in ("sampleno", "samplenumber"):
        return 3
    if ROW_NUMBER.fullmatch(name):
        return 0
    return 2 if name == "id" else int(name.endswith(("id", "name")) or bool(SUBJECT.fullmatch(name)))


def label(
    dataset: Dataset,
    columns: Columns,
    path: Path,
    label_column: str | None,
    group_column: str | None,
    batch_column: str | None,
    guess: bool,
) -> Dataset:
    """The dataset with its classes, groups and batches. With `guess`, a sole label column needs no name."""
    named = {
        option: _named(columns, str(name), option, path)
        for option, name in (("group_column", group_column), ("batch_column", batch_column))
        if name is not None and not says_none(name, columns)
    }
    others = {name: cells for name, cells in columns.items() if name not in named.values()}
    candidates = {name: cells for name, cells in others.items() if not names_design(name, cells)}
    if label_column is not None:
        label_column = _named(columns, str(label_column), "label_column", path)
    elif guess:
        label_column = _only_choice(candidates or others, path)
        if len(others) > 1:
            dataset = dataset.noting(
                f"Took the classes from '{label_column}', the only column that can hold them."
            )
    elif choices := _choices(candidates):
        dataset = dataset.noting(
            f"To take classes from this file, set label_column to one of: {first_few(choices, 20)}."
        )

    facts = {name: cells for name, cells in columns.items() if name != label_column}
    if "group_column" in named:
        dataset = _with_groups(dataset, columns[named["group_column"]])
    elif group_column is None:
        for name, cells in facts.items():
            if names_individuals(name, cells):
                dataset = group_by(dataset, _unify(cells, "group name")[0], f"'{name}'")
    if not says_none(group_column, columns):
        for ids in (dataset.samples, *facts.values()):
            dataset = group_barcodes(dataset, ids)

    batches = [named["batch_column"]] if "batch_column" in named else []
    if batch_column is None:
        batches = [name for name, cells in facts.items() if names_batches(name, cells)]
    dataset = replace(dataset, batches={name: _unify(columns[name], "batch")[0] for name in batches})
    if label_column is None:
        return dataset
    return _with_classes(dataset, columns[label_column], f"{path}, '{label_column}'")


def _named(columns: Columns, name: str, option: str, path: Path) -> str:
    alike = [name] if name in columns else [column for column in columns if plain(column) == plain(name)]
    if len(alike) != 1:
        raise unknown(option, name, columns, str(path))
    return alike[0]


def _choices(columns: Columns) -> list[str]:
    def could_be_classes(cells: list[str]) -> bool:
        present = [cell.casefold() for cell in cells if cell.casefold() not in NO_LABEL]
        distinct = len(set(present))
        measured = all(map(is_number, present)) and distinct > max(len(present) / 2, 3)
        return 1 < distinct < len(present) and not measured

    return [name for name, cells in columns.items() if plain(name) in LABEL or could_be_classes(cells)]


def _only_choice(columns: Columns, path: Path) -> str:
    if not columns:
        raise InputError(f"{path}: has no column of classes. Add one beside the sample ids.")
    usual = _choices(columns)
    classes = {name: list(filter(None, _unify(cells, "label")[0])) for name, cells in columns.items()}
    choices = [
        name
        for name, cells in classes.items()
        if (name in usual or 1 < len(set(cells)) <= min(len(cells) / 2, 4)) and not are_measurements(cells)
    ] or list(columns)
    if len(choices) > 1:
        raise InputError(
            f"{path}: several columns could hold the classes: {first_few(choices, 20)}. "
            "Name one with label_column (--label-column)."
        )
    return choices[0]


def _unify(cells: list[str], noun: str) -> tuple[list[str], list[str]]:
    """Cells in the most common of their spellings, "" for a missing one, and a note on any change."""
    usual = usual_spellings(cells)
    unified = [usual[cell] for cell in cells]
    changes = [f"{old} → {new}" for old, new in zip(cells, unified, strict=True) if new and old != new]
    shown = first_few(sorted(set(changes)))
    note = f"Respelt {counted(len(changes), noun)} to match in case and spacing: {shown}."
    return unified, [note] if changes else []


def _with_groups(dataset: Dataset, cells: list[str]) -> Dataset:
    groups, notes = _unify(cells, "group name")
    if alone := [sample for sample, group in zip(dataset.samples, groups, strict=True) if not group]:
        notes.append(f"Gave {counted(len(alone), 'sample')} with no group a group each: {first_few(alone)}.")
    groups = [group or f"({sample})" for sample, group in zip(dataset.samples, groups, strict=True)]
    return replace(dataset, groups=groups).noting(*notes)


def _with_classes(dataset: Dataset, cells: list[str], place: str) -> Dataset:
    classes, notes = _unify(cells, "label")
    dataset = replace(dataset, classes=classes).noting(*notes)
    if unlabelled := [sample for sample, name in zip(dataset.samples, classes, strict=True) if not name]:
        dataset = dataset.take_samples([row for row, name in enumerate(classes) if name])
        dataset = dataset.noting(*left_out(unlabelled, "sample", "whose label is empty or NA"))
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
    if small := [f"{name} ({size})" for name, size in sorted(sizes.items()) if size < USUAL_FOLDS]:
        dataset = dataset.noting(
            f"Warning: with {USUAL_FOLDS} folds or more, some test folds lack "
            f"{counted(len(small), 'small class')}: {first_few(small)}."
        )
    return dataset
