"""Read a user's expression file and labels. docs/input-files.md lists the forms."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.design import says_none
from genesieve.data.groups import group_replicates
from genesieve.data.labels import without_samples
from genesieve.data.matrices import Matrix, dense
from genesieve.data.readers import frames
from genesieve.data.readers.cells import Columns, left_out
from genesieve.data.readers.classes import usual_spellings
from genesieve.data.readers.copies import without_copies
from genesieve.data.readers.gct import GCT_START, read_gct
from genesieve.data.readers.genes import tidy_genes, without_genes
from genesieve.data.readers.geo import GEO_START, read_series_matrix
from genesieve.data.readers.grid import read_grids
from genesieve.data.readers.ids import refuse_repeats
from genesieve.data.readers.layout import find_layout
from genesieve.data.readers.matrix import Hints, read_matrix
from genesieve.data.readers.names import GENE_ANNOTATION, MEASURE, SUMMARY, plain
from genesieve.data.readers.non_genes import SUMMARY_LINE, without_coded_design, without_non_genes
from genesieve.data.readers.sheet import SampleSheet
from genesieve.data.readers.sheet_files import ByPosition, read_labels, read_sheet
from genesieve.data.readers.text import signature
from genesieve.data.roles import Asked, named_column, with_classes_from, with_columns, with_roles
from genesieve.data.scale import refuse_mixed_scales
from genesieve.errors import InputError, counted, first_few, unknown

HDF5 = b"\x89HDF"


def read_dataset(
    expression: Any,
    labels: Any = None,
    *,
    annotations: Any = None,
    label_column: str | None = None,
    group_column: str | None = None,
    batch_column: str | None = None,
    survival: Sequence[Sequence[str]] = (),
    genes_in: str | None = None,
    layer: str | None = None,
) -> Dataset:
    """Read an expression table, GCT, GEO series matrix, h5ad or 10x output, or take a DataFrame or AnnData.

    `labels` is a table, Series or DataFrame that is joined by sample id, or a CLS file. A sample with no
    label is left out. `annotations` is such a table too, but costs no sample. `label_column`, `group_column`,
    `batch_column` and the (time, event) pairs of `survival` name their columns, or what `expression` says of
    its samples. The last three are found unasked (docs/input-files.md), and "none" says that there are no
    groups or batches. `genes_in` is "rows" or "columns"; by default the sample ids settle it. `layer` names
    one of AnnData's layers, or "raw", to read in place of X. The result's `notes` count all that was dropped
    or changed, and its `columns` have each column's role.
    """
    source = _path(expression) or frames.EXPRESSION
    asked = Asked(label_column, group_column, batch_column, survival)
    try:
        label_sheet, fact_sheet = _read_sheets(labels, annotations, source, asked)
        hints = _hints(label_sheet, fact_sheet, asked, genes_in, layer)
        dataset = _read_samples(expression, hints)
        place, candidates = source, None
        if label_sheet:
            dataset, candidates = _of_labelled_samples(dataset, label_sheet, asked, source)
            place = label_sheet.path
            if isinstance(label_sheet, ByPosition) and label_column is not None:
                raise InputError(f"{place}: a CLS file has no columns. Leave out label_column, or this file.")
        else:
            dataset = _without_totals(dataset)
        dataset = without_samples(
            without_copies(dataset), _failed(dataset.matrix), "sample", "with next to no values"
        )
        if fact_sheet and not label_sheet and label_column in set(asked.names) - set(hints.columns):
            asked = asked._replace(label_column=None)  # as classes, it would cost the samples that lack it
        dataset = with_classes_from(dataset, asked, candidates, place)
        if len(dataset.samples) < 2:
            raise InputError(
                f"{source}: has values for fewer than two samples. Put all samples in one table."
            )
        dataset = tidy_genes(dataset)
        if not dataset.genes:
            raise InputError(f"{source}: has no gene with values. Check that it is the right file.")
        refuse_mixed_scales(dataset, str(source))
        if fact_sheet:
            dataset, place = with_annotations(dataset, fact_sheet, asked, source), fact_sheet.path
        dataset = with_roles(dataset, asked, place)
        return dataset if says_none(group_column, dataset.columns) else group_replicates(dataset)
    except MemoryError:
        raise InputError(
            f"{source}: does not fit in memory. Allow more, or keep fewer genes or samples."
        ) from None


def read_values(
    expression: Any,
    labels: Any = None,
    annotations: Any = None,
    genes_in: str | None = None,
    layer: str | None = None,
    **columns: Any,
) -> tuple[Dataset, Columns]:
    """The first step of `read_dataset`: the values as samples × genes, and the columns beside them."""
    asked = Asked(**columns)
    sheets = _read_sheets(labels, annotations, _path(expression) or frames.EXPRESSION, asked)
    return _read(expression, _hints(*sheets, asked, genes_in, layer))


def _read_sheets(
    labels: Any, annotations: Any, source: Path, asked: Asked
) -> tuple[SampleSheet | ByPosition | None, SampleSheet | None]:
    label_sheet = None if labels is None else read_labels(labels, source, asked.names)
    fact_sheet = None if annotations is None else read_sheet(annotations, asked.names)
    return label_sheet, fact_sheet


def _hints(
    label_sheet: SampleSheet | ByPosition | None,
    fact_sheet: SampleSheet | None,
    asked: Asked,
    genes_in: str | None,
    layer: str | None,
) -> Hints:
    sheets = [sheet for sheet in (label_sheet, fact_sheet) if isinstance(sheet, SampleSheet)]
    elsewhere = [name for name in asked.names if not any(sheet.has(name) for sheet in sheets)]
    n_labels = len(label_sheet.classes) if isinstance(label_sheet, ByPosition) else None
    return Hints(genes_in, sheets, n_labels, elsewhere, layer)


def with_annotations(dataset: Dataset, sheet: SampleSheet, asked: Asked, source: Path) -> Dataset:
    """With the sheet's columns, as yet without roles. No sample is left out or renamed."""
    joined = sheet.join(dataset.samples, source, asked.names)
    if not joined.columns:
        raise InputError(f"{sheet.path}: has nothing but sample ids. Add a column of facts about them.")
    classes = dataset.columns_of("class")
    dataset = with_columns(
        dataset, {name: cells for name, cells in joined.columns.items() if name not in classes}
    )
    dataset = dataset.noting(*joined.notes)
    if bare := [sample for sample, name in zip(dataset.samples, joined.ids, strict=True) if not name]:
        return dataset.noting(
            f"{sheet.path.name} says nothing of {counted(len(bare), 'sample')}, kept all the same: "
            f"{first_few(bare)}."
        )
    return dataset


def read_new_samples(
    expression: Any,
    n_known_genes: Callable[[list[list[str]]], list[int]],
    genes_in: str | None,
    layer: str | None,
) -> Dataset:
    """For a model to be applied to: one sample will do, and no sample or gene is judged by the others."""
    dataset = with_columns(*_read(expression, Hints(genes_in, layer=layer, n_known_genes=n_known_genes)))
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
    return _without_totals(without_genes(dataset, summaries, "summary line", "from the genes"))


def read_new_labels(
    samples: Dataset, source: Path, labels: Path | None, label_column: str | None, classes: Sequence[str]
) -> tuple[Dataset, np.ndarray]:
    """Those new samples that have a label, and their rows. One class, or one sample, will do.

    Without `label_column`, the labels are the column that has most of the model's `classes`.
    """
    asked, place = Asked(label_column), labels or source
    if labels:
        joined = read_labels(labels, source, asked.names).join(samples.samples, source, asked.names)
        samples = with_columns(samples, joined.columns)
    columns = {name: column.cells for name, column in samples.columns.items()}
    if label_column:
        names = [named_column(samples, label_column, "label_column", place)]
    else:
        known = {name.casefold() for name in classes}
        fits = {name: sum(cell.casefold() in known for cell in cells) for name, cells in columns.items()}
        names = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len({tuple(columns[name]) for name in names}) != 1:
        raise InputError(
            f"{place}: has no one column of the classes {first_few(classes)}. Name it with --label-column."
        )
    usual = usual_spellings(columns[names[0]])
    given = [cell if cell in classes else usual[cell] for cell in columns[names[0]]]
    rows = np.flatnonzero(list(map(bool, given)))
    others = {name: column for name, column in samples.columns.items() if name not in names}
    labelled = replace(samples, classes=given, columns=others).take_samples(rows)
    return with_roles(labelled, Asked(), place) if len(rows) else labelled, rows


def _read(expression: Any, hints: Hints) -> tuple[Dataset, Columns]:
    if hints.genes_in not in (None, "rows", "columns"):
        raise unknown("genes_in", hints.genes_in, ["rows", "columns"])
    path = _path(expression)
    return _read_expression(path, hints) if path else frames.read_in_memory(expression, hints)


def _path(given: Any) -> Path | None:
    return Path(given).expanduser() if isinstance(given, str | os.PathLike) else None


def _read_samples(expression: Any, hints: Hints) -> Dataset:
    """With what the expression file says of its samples as columns, and not among the genes."""
    dataset, columns = _read(expression, hints)
    source = _path(expression) or frames.EXPRESSION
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
    if hints.columns and not (columns or coded or hints.sheets):
        raise InputError(
            f"{source}: has no '{hints.columns[0]}' for its samples. Give a label table that has."
        )
    return with_columns(without_non_genes(dataset), coded | columns)


def _of_labelled_samples(
    dataset: Dataset, sheet: SampleSheet | ByPosition, asked: Asked, source: Path
) -> tuple[Dataset, list[str]]:
    """The samples that the sheet has a row for, with its columns; and the names of those."""
    joined = sheet.join(dataset.samples, source, asked.names)
    samples = [name or sample for name, sample in zip(joined.ids, dataset.samples, strict=True)]
    dataset = with_columns(replace(dataset, samples=samples), joined.columns).noting(*joined.notes)
    dataset = without_samples(dataset, [not name for name in joined.ids], "sample", "with no label")
    return dataset.noting(*left_out(joined.spare_ids, "label", "with no sample")), list(joined.columns)


def _without_totals(dataset: Dataset) -> Dataset:
    totals = [bool(SUMMARY.fullmatch(sample)) for sample in dataset.samples]
    return without_samples(dataset, totals, "total", "from the samples")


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
