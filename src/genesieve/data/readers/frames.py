"""Data that are already in memory: pandas frames and series, and AnnData objects."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, stored
from genesieve.data.readers.cells import UNCLEAR, Columns, cell_text, clean, is_number, is_text, left_out
from genesieve.data.readers.genes import annotated
from genesieve.data.readers.matrix import Hints
from genesieve.data.readers.names import GENE_ANNOTATION, ROW_NUMBER, names_genes, names_ids, plain
from genesieve.data.readers.sheet import SampleSheet, Table
from genesieve.errors import InputError, first_few, unknown

# In place of a file's name in messages.
EXPRESSION, LABELS = Path("the expression data"), Path("the labels")


def read_in_memory(data: Any, hints: Hints) -> tuple[Dataset, Columns]:
    if isinstance(data, pd.DataFrame):
        hints.refuse_layer(EXPRESSION)
        return _read_frame(data, hints)
    if not all(hasattr(data, name) for name in ("X", "obs", "var")):
        raise InputError(
            f"Cannot read a {type(data).__name__}. Give a path, an AnnData object or a DataFrame with ids."
        )
    raw, layers = getattr(data, "raw", None), dict(getattr(data, "layers", {}))
    matrices = {"X": data.X, "raw": None if raw is None else raw.X} | layers
    held = [name for name, values in matrices.items() if name and values is not None]
    name, notes = chosen_layer(held, hints.layer, EXPRESSION)
    values = matrices[name].to_memory() if hasattr(matrices[name], "to_memory") else matrices[name]
    var = data.raw.var if name == "raw" and name not in layers else data.var
    axes = [(_texts(frame.index), _text_columns(frame)) for frame in (data.obs, var)]
    dataset, facts = annotated_matrix(floats(values), axes[0], axes[1], hints.genes_in, EXPRESSION)
    return dataset.noting(*notes), facts


def chosen_layer(held: list[str], layer: str | None, source: Path) -> tuple[str, list[str]]:
    """Which of AnnData's matrices to read, and a note on the others."""
    name = layer or "X"
    if layer and layer not in held:
        raise unknown("layer", layer, held, str(source))
    if name not in held:
        remedy = f"Set layer (--layer) to one of: {first_few(held)}." if held else "Save it with its values."
        raise InputError(f"{source}: has no X. {remedy}")
    others = first_few([other for other in held if other != name])
    return name, [f"Read the values in {name}. Set layer to read those in {others}."] if others else []


def sample_sheet(labels: Any) -> SampleSheet:
    """A Series of classes by sample id, or a frame with the ids as its index or in a column."""
    return SampleSheet.of(LABELS, [Table(Table(sheet_columns(labels)).columns)])


def sheet_columns(labels: Any) -> list[list[str]]:
    """Each with its heading as the first cell."""
    if isinstance(labels, pd.Series):
        labels = labels.to_frame("label" if labels.name is None else labels.name)
    if not isinstance(labels, pd.DataFrame):
        raise InputError(
            f"Labels in a {type(labels).__name__} have no sample ids. Give a Series indexed by them."
        )
    columns = [[name, *cells] for name, cells in _text_columns(labels).items()]
    if len(columns) == 1 or not isinstance(labels.index, pd.RangeIndex):
        columns.insert(0, [str(labels.index.name or ""), *_texts(labels.index)])
    return columns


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
    return annotated(Dataset(matrix, samples, genes, notes=notes), of_genes), of_samples


def _read_frame(frame: pd.DataFrame, hints: Hints) -> tuple[Dataset, Columns]:
    """Samples × genes, like the estimators' input, unless the labels' ids name the columns."""
    names = _texts(frame.columns)
    is_value = np.array([_holds_numbers(frame, at, kind) for at, kind in enumerate(frame.dtypes)], dtype=bool)
    ids, corner = _texts(frame.index), str(frame.index.name or "")
    # A filtered or sorted frame keeps its row numbers, though no longer as a range.
    if pd.api.types.is_integer_dtype(frame.index) and not corner:
        first = next((at for at, name in enumerate(names) if not ROW_NUMBER.fullmatch(plain(name))), 0)
        is_text_id = (
            names
            and not is_value[first]
            and (isinstance(frame.index, pd.RangeIndex) or frame.iloc[:, first].is_unique)
        )
        if is_text_id or (names and names_ids(names[first])):
            ids, corner = _texts(frame.iloc[:, first]), names.pop(first)
            frame, is_value = frame.iloc[:, np.arange(len(is_value)) != first], np.delete(is_value, first)

    across, down = len(hints.known(names)), len(hints.known(ids))
    genes_down, genes_across = hints.n_known_genes([ids, names])
    by_genes = genes_down > genes_across
    if across == down > 0 and not hints.genes_in:
        raise InputError(f"{EXPRESSION}: the labels' ids match rows and columns alike. Set genes_in.")
    by_count = hints.n_labels == is_value.sum() and (hints.n_labels != len(ids) or names_genes(corner))
    genes_in = hints.genes_in or ("rows" if across > down or by_count or by_genes else "columns")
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
        return floats(frame.sparse.to_coo())
    try:
        values = frame.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{EXPRESSION}: {error}. Make each value a number or NaN.") from None
    if not all(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
        fractions = frame.to_numpy(dtype=object)[np.modf(values)[0] > 0]
        are_unclear = (isinstance(cell, str) and UNCLEAR.fullmatch(cell) for cell in fractions)
        if 0 < len(fractions) < values.size / 2 and all(are_unclear):
            raise InputError(
                f"{EXPRESSION}: the text '{fractions[0]}' among whole numbers could mean "
                f"{fractions[0].replace('.', '')}. Make each value a number."
            )
    return floats(values)


def floats(values: Any) -> Matrix:
    if not sparse.issparse(values):
        return np.array(values, dtype=np.float64, order="C")
    matrix = sparse.csr_array(values, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    return matrix


def _text_columns(frame: pd.DataFrame) -> Columns:
    return {name: _texts(frame.iloc[:, at]) for at, name in enumerate(_texts(frame.columns))}


def _texts(values: Iterable[Any]) -> list[str]:
    return ["" if pd.isna(value) is True else clean(cell_text(value)) for value in values]
