"""Read a user's expression file and labels. docs/input-files.md lists the forms."""

import os
from pathlib import Path

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import counted, left_out
from genesieve.data.readers.gct import GCT_START, read_cls, read_gct
from genesieve.data.readers.genes import tidy_genes
from genesieve.data.readers.geo import GEO_START, read_characteristics, read_series_matrix
from genesieve.data.readers.grid import Grid, read_grids
from genesieve.data.readers.ids import refuse_repeats
from genesieve.data.readers.labels import Columns, LabelTable, join, label
from genesieve.data.readers.layout import find_layout
from genesieve.data.readers.matrix import Hints, read_matrix
from genesieve.data.readers.table import text_rows
from genesieve.data.readers.text import signature
from genesieve.errors import InputError, unknown

HDF5 = b"\x89HDF"


def read_dataset(
    expression: str | os.PathLike[str],
    labels: str | os.PathLike[str] | None = None,
    *,
    label_column: str | None = None,
    group_column: str | None = None,
    genes_in: str | None = None,
) -> Dataset:
    """Read an expression table, GCT, GEO series matrix or h5ad file, with its labels.

    `labels` is a table that is joined by sample id, or a CLS file. `label_column` and `group_column` name its
    columns or, without it, what the expression file says of its samples. `genes_in` is "rows" or "columns";
    by default the labels settle it. The result's `notes` count all that was dropped or changed.
    """
    if genes_in not in (None, "rows", "columns"):
        raise unknown("genes_in", genes_in, ["rows", "columns"])
    source = Path(expression).expanduser()
    label_source = source if labels is None else Path(labels).expanduser()
    named = [str(name) for name in (label_column, group_column) if name is not None]
    try:
        tables, classes, notes = ([], None, []) if labels is None else _read_labels(label_source, source)
        dataset, columns = _read_expression(
            source, Hints(genes_in, tables, len(classes) if classes else None, named)
        )
        refuse_repeats(dataset.samples, source)
        if classes is not None:
            _check_count(classes, dataset, label_source, source)
            columns, label_column = columns | {"CLS": classes}, "CLS"
        elif tables:
            dataset, columns = join(
                dataset, max(tables, key=lambda table: len(table.known(dataset.samples))), source
            )
        elif named and not columns:
            raise InputError(
                f"{source}: says nothing of '{named[0]}' for its samples. Give a labels file that does."
            )
        dataset, columns = _without_empty_samples(dataset.noting(*notes), columns)
        dataset = tidy_genes(
            label(dataset, columns, label_source, label_column, group_column, guess=bool(tables))
        )
    except MemoryError:
        raise InputError(
            f"{source}: does not fit in memory. Allow more, or keep fewer genes or samples."
        ) from None
    if len(dataset.samples) < 2 or not dataset.genes:
        raise InputError(
            f"{source}: has {counted(len(dataset.samples), 'sample')} and {counted(len(dataset.genes), 'gene')} "
            "with values. Put all the samples in one table, with a row or a column for each."
        )
    return dataset


def _read_labels(path: Path, source: Path) -> tuple[list[LabelTable], list[str] | None, list[str]]:
    """Each way to read the file as a table or else, for CLS, the classes by position and notes on them."""
    grids = read_grids(path)
    if by_position := read_cls(grids[0]):
        return [], *by_position
    if path == source and len(grids) == 1:
        raise InputError(
            f"{path}: is given for the labels too. To take them from it, give label_column alone."
        )
    tables = [LabelTable(path, _label_rows(grid), grid.notes) for grid in grids[path == source :]]
    return tables + [table.transposed() for table in tables if len(table.rows[0]) > len(table.rows)], None, []


def _label_rows(grid: Grid) -> list[list[str]]:
    if grid.find(GEO_START, within=10) is not None and (columns := read_characteristics(grid)):
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return text_rows(grid)


def _read_expression(path: Path, hints: Hints) -> tuple[Dataset, Columns]:
    if signature(path).startswith(HDF5):
        from genesieve.data.readers.h5ad import read_h5ad

        return read_h5ad(path, hints.genes_in)
    grid = read_grids(path)[0]
    if (start := grid.find(GCT_START, within=10)) is not None:
        dataset, columns = read_gct(grid, start, hints)
    elif grid.find(GEO_START, within=10) is not None:
        dataset, columns = read_series_matrix(grid)
    else:
        dataset, columns = read_matrix(find_layout(grid), hints)
    return dataset.noting(*grid.notes), columns


def _check_count(classes: list[str], dataset: Dataset, path: Path, source: Path) -> None:
    if len(classes) != len(dataset.samples):
        raise InputError(
            f"{path}: has {counted(len(classes), 'label')}, but {source} has {counted(len(dataset.samples), 'sample')}. "
            "CLS labels go by position, so each sample needs one."
        )


def _without_empty_samples(dataset: Dataset, columns: Columns) -> tuple[Dataset, Columns]:
    if not isinstance(dataset.matrix, np.ndarray):
        return dataset, columns
    empty = np.isnan(np.fmax.reduce(dataset.matrix, axis=1, initial=np.nan))
    if not empty.any():
        return dataset, columns
    kept = np.flatnonzero(~empty)
    notes = left_out([dataset.samples[row] for row in np.flatnonzero(empty)], "sample", "with no values")
    columns = {name: [cells[row] for row in kept] for name, cells in columns.items()}
    return dataset.take_samples(kept).noting(*notes), columns
