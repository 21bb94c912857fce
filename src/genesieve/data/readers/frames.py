"""Data that are already in memory: pandas frames and series, and AnnData objects."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, stored
from genesieve.data.readers.cells import cell_text, clean, is_number, is_text, left_out
from genesieve.data.readers.labels import Columns, LabelTable
from genesieve.data.readers.matrix import Hints, symbols
from genesieve.data.readers.names import GENE_ANNOTATION, names_ids, plain
from genesieve.errors import InputError

# In place of a file's name in messages.
EXPRESSION, LABELS = Path("the expression data"), Path("the labels")


def read_in_memory(data: Any, hints: Hints) -> tuple[Dataset, Columns]:
    if isinstance(data, pd.DataFrame):
        return _read_frame(data, hints)
    if not all(hasattr(data, name) for name in ("X", "obs", "var")):
        raise InputError(
            f"Cannot read a {type(data).__name__}. Give a path, an AnnData object or a DataFrame with ids."
        )
    if data.X is None:
        raise InputError(f"{EXPRESSION}: the AnnData object has no X. Set X to the layer that you want.")
    values = data.X.to_memory() if hasattr(data.X, "to_memory") else data.X
    axes = [(_texts(frame.index), _text_columns(frame)) for frame in (data.obs, data.var)]
    return annotated_matrix(_floats(values), axes[0], axes[1], hints.genes_in, EXPRESSION)


def label_table(labels: Any) -> LabelTable:
    """A Series of classes by sample id, or a frame with the ids as its index or in a column."""
    if isinstance(labels, pd.Series):
        labels = labels.to_frame("label" if labels.name is None else labels.name)
    if not isinstance(labels, pd.DataFrame):
        raise InputError(
            f"Labels in a {type(labels).__name__} have no sample ids. Give a Series indexed by them."
        )
    columns = [[name, *cells] for name, cells in _text_columns(labels).items()]
    if len(columns) == 1 or not isinstance(labels.index, pd.RangeIndex):
        columns.insert(0, [str(labels.index.name or "sample"), *_texts(labels.index)])
    return LabelTable(LABELS, [list(row) for row in zip(*columns, strict=True)])


def annotated_matrix(
    matrix: Matrix,
    rows: tuple[list[str], Columns],
    columns: tuple[list[str], Columns],
    genes_in: str | None,
    source: Path,
) -> tuple[Dataset, Columns]:
    """A matrix with the ids and annotations of each axis. By default, genes are in columns."""
    if np.isinf(stored(matrix)).any():
        row, column = (axis[0] for axis in (abs(matrix) == np.inf).nonzero())
        raise InputError(f"{source}: X[{row}, {column}] is infinite. Make it NaN, or give unlogged values.")
    if genes_in == "rows":
        matrix = np.ascontiguousarray(matrix.T) if isinstance(matrix, np.ndarray) else matrix.T.tocsr()
        rows, columns = columns, rows
    (samples, of_samples), (genes, of_genes) = rows, columns
    notes = [f"Genes are in {genes_in or 'columns'}."]
    return Dataset(matrix, samples, genes, probes=symbols(genes, of_genes), notes=notes), of_samples


def _read_frame(frame: pd.DataFrame, hints: Hints) -> tuple[Dataset, Columns]:
    """Samples × genes, like the estimators' input, unless the labels' ids name the columns."""
    names = _texts(frame.columns)
    is_value = np.array([_holds_numbers(frame, at, kind) for at, kind in enumerate(frame.dtypes)], dtype=bool)
    ids = _texts(frame.index)
    if isinstance(frame.index, pd.RangeIndex) and names and (names_ids(names[0]) or not is_value[0]):
        ids, frame, names, is_value = _texts(frame.iloc[:, 0]), frame.iloc[:, 1:], names[1:], is_value[1:]

    across, down = len(hints.known(names)), len(hints.known(ids))
    if across == down > 0 and not hints.genes_in:
        raise InputError(f"{EXPRESSION}: the labels' ids match rows and columns alike. Set genes_in.")
    genes_in = hints.genes_in or ("rows" if across > down else "columns")
    if genes_in == "rows":
        is_value &= [not GENE_ANNOTATION.fullmatch(plain(name)) for name in names]
    else:
        is_value[hints.describing_samples(names)] = False
    if not is_value.any():
        raise InputError(f"{EXPRESSION}: has no column of numbers.")

    aside, heads = _text_columns(frame.iloc[:, ~is_value]), [names[at] for at in np.flatnonzero(is_value)]
    values = _frame_values(frame.iloc[:, is_value])
    dataset, facts = annotated_matrix(values, (ids, aside), (heads, {}), genes_in, EXPRESSION)
    return dataset.noting(*left_out(list(aside), "annotation column", "from the values")), facts


def _holds_numbers(frame: pd.DataFrame, position: int, kind: Any) -> bool:
    if pd.api.types.is_numeric_dtype(kind):
        return True
    cells = _texts(frame.iloc[:, position])
    return sum(map(is_number, cells)) > sum(map(is_text, cells))


def _frame_values(frame: pd.DataFrame) -> Matrix:
    if all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in frame.dtypes):
        return _floats(frame.sparse.to_coo())
    try:
        return _floats(frame.to_numpy(dtype=float, na_value=np.nan))
    except (TypeError, ValueError) as error:
        raise InputError(f"{EXPRESSION}: {error}. Make each value a number or NaN.") from None


def _floats(values: Any) -> Matrix:
    if not sparse.issparse(values):
        return np.array(values, dtype=np.float64, order="C")
    matrix = sparse.csr_array(values, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    return matrix


def _text_columns(frame: pd.DataFrame) -> Columns:
    return {name: _texts(frame.iloc[:, at]) for at, name in enumerate(_texts(frame.columns))}


def _texts(values: Iterable[Any]) -> list[str]:
    return ["" if pd.isna(value) is True else clean(cell_text(value)) for value in values]
