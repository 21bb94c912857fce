"""Frames and AnnData objects as files, since the workflow's jobs run in other processes."""

import csv
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.frames import sheet_columns
from genesieve.files import atomic, file_hash


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def save_sheet(sheet: Any, folder: Path, name: str) -> Path:
    """A Series or DataFrame of labels or annotations."""
    rows = list(zip(*sheet_columns(sheet), strict=True))

    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, quoting=csv.QUOTE_ALL).writerows(rows)

    return _save(write, folder, f"{name}.csv")


def save_values(dataset: Dataset, sample_columns: Columns, folder: Path, name: str) -> Path:
    def write(path: Path) -> None:
        with h5py.File(path, "w") as file:
            file.attrs.update(_encoding("anndata", "0.1.0"))
            _write_matrix(file, dataset)
            _write_frame(file.create_group("obs"), dataset.samples, sample_columns)
            symbols = {"symbol": dataset.probes} if dataset.probes else {}
            _write_frame(file.create_group("var"), dataset.genes, symbols)

    return _save(write, folder, f"{name}.h5ad")


def _save(write: Callable[[Path], None], folder: Path, name: str) -> Path:
    """In a folder named by the content, so that the same data reuse their fits, and none are replaced."""
    with tempfile.TemporaryDirectory() as scratch:
        written = Path(scratch, name)
        write(written)
        path = folder / file_hash(written)[:16] / name
        if not path.exists():
            with atomic(path) as partial:
                shutil.move(written, partial)
    return path


def _write_matrix(file: h5py.File, dataset: Dataset) -> None:
    if isinstance(dataset.matrix, np.ndarray):
        file.create_dataset("X", data=dataset.matrix).attrs.update(_encoding("array"))
        return
    group = file.create_group("X")
    group.attrs.update(_encoding("csr_matrix", "0.1.0"), shape=dataset.matrix.shape)
    for part in ("data", "indices", "indptr"):
        group[part] = getattr(dataset.matrix, part)


def _write_frame(group: h5py.Group, index: list[str], columns: Mapping[str, list[str]]) -> None:
    text = h5py.string_dtype()
    group.attrs.update(_encoding("dataframe"), _index="_index")
    group.attrs["column-order"] = np.array(list(columns), dtype=text)
    for name, cells in {"_index": index, **columns}.items():
        group.create_dataset(name, data=cells, dtype=text).attrs.update(_encoding("string-array"))


def _encoding(kind: str, version: str = "0.2.0") -> dict[str, str]:
    return {"encoding-type": kind, "encoding-version": version}
