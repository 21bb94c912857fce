"""AnnData's h5ad files."""

from pathlib import Path

import h5py
import numpy as np
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix
from genesieve.data.readers.cells import cell_text, clean
from genesieve.data.readers.frames import annotated_matrix
from genesieve.data.readers.labels import Columns
from genesieve.data.readers.limits import check_size
from genesieve.errors import InputError, first_few


def read_h5ad(path: Path, genes_in: str | None) -> tuple[Dataset, Columns]:
    try:
        with h5py.File(path, "r", locking=False) as file:
            if not {"X", "obs", "var"} <= set(file):
                raise InputError(
                    f"{path}: is an HDF5 file without X, obs and var. Save it with AnnData's write_h5ad."
                )
            matrix = _read_matrix(file["X"], path)
            rows, columns = (
                _read_frame(file["obs"], matrix.shape[0]),
                _read_frame(file["var"], matrix.shape[1]),
            )
            unread = [f"layers/{name}" for name in file.get("layers", ())]
            if isinstance(file.get("raw"), h5py.Group):
                unread.append("raw")
    except InputError:
        raise
    except (OSError, KeyError, ValueError, IndexError, TypeError) as error:
        raise InputError(
            f"{path}: is cut off or damaged ({error}). Copy it again, or save it with a current AnnData."
        ) from None
    dataset, of_samples = annotated_matrix(matrix, rows, columns, genes_in, path)
    if unread:
        dataset = dataset.noting(f"Read the values in X, and not those in {first_few(unread)}.")
    return dataset, of_samples


def _read_matrix(node: h5py.Group | h5py.Dataset, path: Path) -> Matrix:
    is_dense = isinstance(node, h5py.Dataset)
    shape = node.shape if is_dense else node.attrs.get("shape", node.attrs.get("h5sparse_shape"))
    height, width = map(int, shape)
    check_size(path, "rows", height)
    check_size(path, "columns", width)
    check_size(path, "values", node.size if is_dense else max(part.size for part in node.values()))
    if is_dense:
        return node.astype(np.float64)[...]
    encoding = _text(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format")))
    form = {"csr": sparse.csr_array, "csc": sparse.csc_array}[encoding[:3]]
    parts = node["data"].astype(np.float64)[...], node["indices"][...], node["indptr"][...]
    matrix = form(parts, shape=(height, width))
    matrix.check_format(full_check=True)
    matrix = matrix.tocsr()
    matrix.sum_duplicates()
    return matrix


def _read_frame(node: h5py.Group | h5py.Dataset, length: int) -> tuple[list[str], Columns]:
    """The index and the columns of obs or var."""
    if isinstance(node, h5py.Dataset):
        raise ValueError("obs and var have the layout of AnnData before 0.7")
    index = _text(node.attrs["_index"])
    names = [index, *map(_text, node.attrs.get("column-order", ()))]
    columns = {name: _read_column(node[name], length) for name in names}
    return columns.pop(index), columns


def _read_column(node: h5py.Group | h5py.Dataset, length: int) -> list[str]:
    def cells(array: h5py.Dataset, whole: bool = True) -> list:
        if array.shape != (length,) and (whole or array.size > length + 1_000_000):
            raise ValueError(f"{array.name} does not have the length of X")
        return array[...].tolist()

    def categories(part: h5py.Group | h5py.Dataset) -> list[str]:
        return [
            *map(_text, cells(part if isinstance(part, h5py.Dataset) else part["values"], whole=False)),
            "",
        ]

    # A missing category has the code -1, which picks the "" at the end.
    if isinstance(node, h5py.Dataset):
        if "categories" not in node.attrs:
            return [_text(cell) for cell in cells(node)]
        names, codes = categories(node.file[node.attrs["categories"]]), cells(node)
    elif "codes" in node:
        names, codes = categories(node["categories"]), cells(node["codes"])
    else:
        return [
            "" if masked else _text(cell)
            for cell, masked in zip(cells(node["values"]), cells(node["mask"]), strict=True)
        ]
    return [names[code] for code in codes]


def _text(value: object) -> str:
    return clean(value.decode() if isinstance(value, bytes) else cell_text(value))
