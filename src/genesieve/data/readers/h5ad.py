"""AnnData's h5ad files."""

from pathlib import Path

import h5py
import numpy as np
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import Columns, cell_text, clean
from genesieve.data.readers.frames import annotated_matrix, chosen_layer
from genesieve.data.readers.limits import check_shape
from genesieve.data.readers.matrix import Hints


def read_h5ad(file: h5py.File, path: Path, hints: Hints) -> tuple[Dataset, Columns]:
    nodes = {name: file.get(place) for name, place in (("X", "X"), ("raw", "raw/X"))}
    nodes = {name: node for name, node in nodes.items() if getattr(node, "shape", node) is not None}
    layers = _layers(file["layers"]) if "layers" in file else {}
    name, notes = chosen_layer(list(nodes | layers), hints.layer, path)
    node = (nodes | layers)[name]
    if isinstance(node, h5py.Dataset):
        height, width = node.shape
        check_shape(path, height, width, node.size)
        matrix = node.astype(np.float64)[...]
    else:
        height, width = map(int, node.attrs.get("shape", node.attrs.get("h5sparse_shape")))
        encoding = _text(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format")))
        matrix = read_sparse(node, path, (height, width), encoding[:3])
    var = file["raw/var" if name == "raw" and name not in layers else "var"]
    rows, columns = _read_frame(file["obs"], height), _read_frame(var, width)
    dataset, of_samples = annotated_matrix(matrix, rows, columns, hints.genes_in, path)
    return dataset.noting(*notes), of_samples


def read_sparse(node: h5py.Group, path: Path, shape: tuple[int, int], encoding: str) -> sparse.csr_array:
    check_shape(path, *shape, max(node[part].size for part in ("data", "indices", "indptr") if part in node))
    form = {"csr": sparse.csr_array, "csc": sparse.csc_array}[encoding]
    parts = node["data"].astype(np.float64)[...], node["indices"][...], node["indptr"][...]
    matrix = form(parts, shape=shape)
    matrix.check_format(full_check=True)
    matrix = matrix.tocsr()
    matrix.sum_duplicates()
    return matrix


def _read_frame(node: h5py.Group | h5py.Dataset, length: int) -> tuple[list[str], Columns]:
    """The index and the columns of obs or var."""
    if isinstance(node, h5py.Dataset):
        raise ValueError("obs and var have the layout of AnnData before 0.7")
    if "_index" in node.attrs:
        index = node[_text(node.attrs["_index"])]
        named = [(name, node[name]) for name in map(_text, node.attrs.get("column-order", ()))]
    else:
        named = _numbered_children(node, "columns", "column")
        _, index = named.pop(node.attrs["df:index"])
    return read_column(index, length), {name: read_column(column, length) for name, column in named}


def _layers(node: h5py.Group) -> dict[str, h5py.Group | h5py.Dataset]:
    if _text(node.attrs.get("encoding-version", "")) == "0.2.0":
        return dict(_numbered_children(node, "keys", "item"))
    return dict(node)


def _numbered_children(
    node: h5py.Group, names: str, prefix: str
) -> list[tuple[str, h5py.Group | h5py.Dataset]]:
    """Since AnnData 0.14, children can be numbered, with their names in an array beside them."""
    return [(_text(name), node[f"{prefix}_{at}"]) for at, name in enumerate(node[names][: len(node)])]


def read_column(node: h5py.Group | h5py.Dataset, length: int) -> list[str]:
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
