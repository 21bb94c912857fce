"""Read a user's expression file and labels. docs/input-files.md lists the forms."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.design import names_design, says_none
from genesieve.data.matrices import Matrix, dense
from genesieve.data.readers import frames
from genesieve.data.readers.cells import left_out
from genesieve.data.readers.classes import usual_spellings
from genesieve.data.readers.copies import without_copies
from genesieve.data.readers.gct import GCT_START, read_cls, read_gct
from genesieve.data.readers.genes import tidy_genes, without_genes
from genesieve.data.readers.geo import GEO_START, read_characteristics, read_series_matrix
from genesieve.data.readers.grid import Grid, read_grids
from genesieve.data.readers.ids import refuse_repeats
from genesieve.data.readers.labels import Columns, LabelTable, join, label
from genesieve.data.readers.layout import find_layout
from genesieve.data.readers.matrix import Hints, read_matrix
from genesieve.data.readers.names import GENE_ANNOTATION, MEASURE, SUMMARY, plain
from genesieve.data.readers.non_genes import SUMMARY_LINE, without_coded_design, without_non_genes
from genesieve.data.readers.table import text_rows
from genesieve.data.readers.text import signature
from genesieve.data.samples import group_replicates, with_group_warning
from genesieve.data.scale import refuse_mixed_scales
from genesieve.errors import InputError, counted, first_few, unknown

HDF5 = b"\x89HDF"


def read_dataset(
    expression: Any,
    labels: Any = None,
    *,
    label_column: str | None = None,
    group_column: str | None = None,
    batch_column: str | None = None,
    genes_in: str | None = None,
    layer: str | None = None,
) -> Dataset:
    """Read an expression table, GCT, GEO series matrix, h5ad or 10x output, or take a DataFrame or AnnData.

    `labels` is a table, Series or DataFrame that is joined by sample id, or a CLS file. `label_column`,
    `group_column` and `batch_column` name its columns or, without it, what `expression` says of its samples.
    Groups and batches are found unasked (docs/input-files.md), and "none" says that there are none.
    `genes_in` is "rows" or "columns"; by default the labels settle it. `layer` names one of AnnData's layers,
    or "raw", to read in place of X. The result's `notes` count all that was dropped or changed.
    """
    source = _path(expression) or frames.EXPRESSION
    label_source = source if labels is None else _path(labels) or frames.LABELS
    design = [name for name in (group_column, batch_column) if not says_none(name)]
    named = [str(name) for name in (label_column, *design) if name is not None]
    try:
        hints, classes, notes = Hints(genes_in, columns=named, layer=layer), None, list[str]()
        if _path(labels):
            hints, classes, notes = _read_labels(label_source, source, hints)
        elif labels is not None:
            hints = replace(hints, tables=[frames.label_table(labels)])
        dataset, columns = _with_facts(*_read(expression, hints), source, hints)
        if classes is not None:
            _check_cls(classes, label_column, dataset, label_source, source)
            columns, label_column = columns | {"CLS": classes}, "CLS"
        dataset = without_copies(dataset, columns)
        dataset, columns = _without(
            dataset, columns, _failed(dataset.matrix), "sample", "with next to no values"
        )
        dataset = label(
            dataset, columns, label_source, label_column, group_column, batch_column, guess=bool(hints.tables)
        )
        if len(dataset.samples) < 2:
            raise InputError(
                f"{source}: has values for fewer than two samples. Put all samples in one table."
            )
        dataset = tidy_genes(dataset.noting(*notes))
        refuse_mixed_scales(dataset, str(source))
        if not says_none(group_column, columns):
            dataset = with_group_warning(group_replicates(dataset))
    except MemoryError:
        raise InputError(
            f"{source}: does not fit in memory. Allow more, or keep fewer genes or samples."
        ) from None
    if not dataset.genes:
        raise InputError(f"{source}: has no gene with values. Check that it is the right file.")
    return dataset


def read_new_samples(
    expression: Any,
    n_known_genes: Callable[[list[list[str]]], list[int]],
    genes_in: str | None,
    layer: str | None,
) -> tuple[Dataset, Columns]:
    """For a model to be applied to: one sample will do, and no sample or gene is judged by the others."""
    dataset, columns = _read(expression, Hints(genes_in, layer=layer, n_known_genes=n_known_genes))
    source = _path(expression) or frames.EXPRESSION
    if not dataset.samples or not dataset.genes:
        raise InputError(f"{source}: has no values. Check that it is the right file.")
    refuse_repeats(dataset.samples, source)
    if len(dataset.samples) > 1 and all(MEASURE.fullmatch(plain(name)) for name in dataset.samples):
        raise InputError(
            f"{source}: holds {first_few(dataset.samples)} for a single sample. Keep the ids and the one "
            "column that is like the training values."
        )
    summaries = [bool(SUMMARY_LINE.fullmatch(gene)) for gene in dataset.genes]
    return _without_totals(without_genes(dataset, summaries, "summary line", "from the genes"), columns)


def read_new_labels(
    samples: Dataset,
    columns: Columns,
    source: Path,
    labels: Path | None,
    label_column: str | None,
    classes: Sequence[str],
) -> tuple[Dataset, list[int]]:
    """Those new samples that have a label, and their rows. One class, or one sample, will do.

    Without `label_column`, the labels are the column that has most of the model's `classes`.
    """
    # The join drops and respells samples, so each carries its row along as its value.
    rows = np.arange(len(samples.samples), dtype=float)[:, None]
    dataset = Dataset(rows, samples.samples, ["row"])
    if labels:
        hints, by_position, _ = _read_labels(labels, source, Hints(columns=[label_column or ""]))
        if by_position is not None:
            _check_cls(by_position, label_column, dataset, labels, source)
            columns = {"CLS": by_position}
        else:
            table = max(hints.tables, key=lambda table: len(table.known(dataset.samples)))
            dataset, columns = join(dataset, {}, table, source)
    if label_column:
        names = [name for name in columns if plain(name) == plain(label_column)]
        if not names:
            raise unknown("label_column", label_column, columns, str(labels or source))
    else:
        known = {name.casefold() for name in classes}
        fits = {name: sum(cell.casefold() in known for cell in cells) for name, cells in columns.items()}
        names = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len({tuple(columns[name]) for name in names}) != 1:
        raise InputError(
            f"{labels or source}: has no one column of the classes {first_few(classes)}. "
            "Name it with --label-column."
        )
    facts = {name: cells for name, cells in columns.items() if name not in names}
    dataset = label(dataset, facts, labels or source, None, None, None, guess=False)  # for the groups
    cells, usual = columns[names[0]], usual_spellings(columns[names[0]])
    given = [cell if cell in classes else usual[cell] for cell in cells]
    dataset = replace(dataset, classes=given).take_samples(np.flatnonzero(list(map(bool, given))))
    return dataset, dataset.matrix[:, 0].astype(int).tolist()


def _read(expression: Any, hints: Hints) -> tuple[Dataset, Columns]:
    if hints.genes_in not in (None, "rows", "columns"):
        raise unknown("genes_in", hints.genes_in, ["rows", "columns"])
    path = _path(expression)
    return _read_expression(path, hints) if path else frames.read_in_memory(expression, hints)


def _path(given: Any) -> Path | None:
    return Path(given).expanduser() if isinstance(given, str | os.PathLike) else None


def _with_facts(dataset: Dataset, columns: Columns, source: Path, hints: Hints) -> tuple[Dataset, Columns]:
    """The samples, joined to the label table if there is one, and the facts about them."""
    refuse_repeats(dataset.samples, source)
    for names in (dataset.samples, dataset.genes):
        if names and all(
            MEASURE.fullmatch(plain(name)) or GENE_ANNOTATION.fullmatch(plain(name)) for name in names
        ):
            raise InputError(
                f"{source}: holds {first_few(names)} for a single sample. Merge the samples' files into one "
                "table of genes × samples, as tximport or `salmon quantmerge` does."
            )
    dataset, coded = without_coded_design(dataset)
    dataset, columns = without_non_genes(dataset), coded | columns
    if hints.tables:
        table = max(hints.tables, key=lambda table: len(table.known(dataset.samples)))
        # The labels give the classes, but the expression file may be the one that names the patients.
        design = {
            name: cells
            for name, cells in columns.items()
            if names_design(name, cells) or plain(name) in map(plain, hints.columns)
        }
        return join(dataset, design, table.filled_down(hints.columns), source)
    if hints.columns and not columns:
        raise InputError(
            f"{source}: has no '{hints.columns[0]}' for its samples. Give a label table that has."
        )
    return _without_totals(dataset, columns)


def _without_totals(dataset: Dataset, columns: Columns) -> tuple[Dataset, Columns]:
    totals = np.array([bool(SUMMARY.fullmatch(sample)) for sample in dataset.samples], dtype=bool)
    return _without(dataset, columns, totals, "total", "from the samples")


def _read_labels(path: Path, source: Path, hints: Hints) -> tuple[Hints, list[str] | None, list[str]]:
    """The hints that the labels add and, for a CLS file, the classes by position and notes on them."""
    grids = read_grids(path)
    if by_position := read_cls(grids[0]):
        return replace(hints, n_labels=len(by_position[0])), *by_position
    if path == source:
        # One workbook may hold both; its largest sheet is the expression table.
        grids = grids[1:]
        if not grids:
            raise InputError(f"{path}: is given twice. To take the labels from it, give label_column alone.")
    tables = [LabelTable(path, label_rows(grid, hints), grid.notes) for grid in grids]
    turned = [table.transposed() for table in tables if len(table.rows[0]) > len(table.rows)]
    return replace(hints, tables=tables + turned), None, []


def label_rows(grid: Grid, hints: Hints) -> list[list[str]]:
    if grid.find(GEO_START, within=10) is not None and (columns := read_characteristics(grid)):
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return text_rows(grid, hints.columns)


def _read_expression(path: Path, hints: Hints) -> tuple[Dataset, Columns]:
    if not path.is_dir() and signature(path).startswith(HDF5):
        from genesieve.data.readers.hdf5 import read_hdf5

        return read_hdf5(path, hints)
    hints.refuse_layer(path)
    if path.is_dir():
        from genesieve.data.readers.tenx import read_folder

        return read_folder(path)
    grid = read_grids(path)[0]
    start = grid.find(GCT_START, within=10)
    if hints.genes_in == "columns" and start is not None:
        raise InputError(f"{path}: a GCT file has its genes in rows. Leave out genes_in.")
    if start is not None:
        dataset, columns = read_gct(grid, start, hints)
    elif grid.find(GEO_START, within=10) is not None:
        dataset, columns = read_series_matrix(grid)
    else:
        layout = find_layout(grid)
        grid.lines.clear()  # Lets the layout free each line as it goes.
        dataset, columns = read_matrix(layout, hints)
    return dataset.noting(*grid.notes), columns


def _check_cls(
    classes: list[str], label_column: str | None, dataset: Dataset, path: Path, source: Path
) -> None:
    if label_column is not None:
        raise InputError(f"{path}: a CLS file has no columns. Leave out label_column, or this file.")
    if len(classes) != len(dataset.samples):
        raise InputError(
            f"{path}: has {counted(len(classes), 'label')}, but {source} has "
            f"{counted(len(dataset.samples), 'sample')}. CLS labels go by position, so each sample needs one."
        )


def _failed(matrix: Matrix) -> np.ndarray:
    """The samples that detect no gene, or under a twentieth of what the median sample does."""
    if matrix.shape[1] < 3:
        return np.isnan(dense(matrix)).all(axis=1)
    if isinstance(matrix, np.ndarray) and matrix.shape[1] >= 10:
        # On a log scale, "not detected" is the sample's lowest value.
        lowest = np.fmin.reduce(matrix, axis=1)
        detected = np.count_nonzero(matrix > lowest[:, None], axis=1)
        filled = (detected > 0) | (abs(lowest) > 0)
    else:
        detected = (abs(matrix) > 0).sum(axis=1)
        filled = detected > 0
    return (~filled & filled.any()) | (detected < np.median(detected) / 20)


def _without(
    dataset: Dataset, columns: Columns, unwanted: np.ndarray, noun: str, why: str
) -> tuple[Dataset, Columns]:
    if not unwanted.any():
        return dataset, columns
    kept = np.flatnonzero(~unwanted)
    notes = left_out([dataset.samples[row] for row in np.flatnonzero(unwanted)], noun, why)
    columns = {name: [cells[row] for row in kept] for name, cells in columns.items()}
    return dataset.take_samples(kept).noting(*notes), columns
