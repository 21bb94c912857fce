"""Cell Ranger's output: a folder of matrix, barcodes and features, or one HDF5 file."""

import io
from pathlib import Path

import h5py
import numpy as np
from scipy import sparse
from scipy.io import mminfo, mmread

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import Columns, clean
from genesieve.data.readers.frames import annotated_matrix, floats
from genesieve.data.readers.h5ad import read_column, read_sparse
from genesieve.data.readers.limits import check_shape
from genesieve.data.readers.text import read_bytes, read_text
from genesieve.errors import InputError, counted, first_few

FEATURE_COLUMNS = ("id", "symbol", "feature_type")


def read_folder(folder: Path) -> tuple[Dataset, Columns]:
    path = _part(folder, "*.mtx")
    barcodes = _rows(_part(folder, "*barcodes*.tsv"))
    features = _rows(_part(folder, "*features*.tsv", "*genes*.tsv"))
    content = read_bytes(path)
    try:
        height, width, n_values, *_ = mminfo(io.BytesIO(content))
        check_shape(path, height, width, n_values)
        values = mmread(io.BytesIO(content), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path}: is cut off or damaged ({error}). Download or copy it again.") from None
    if (height, width) != (len(features), len(barcodes)):
        raise InputError(
            f"{path}: has {height:,} rows and {width:,} columns, but the files beside it list "
            f"{counted(len(features), 'feature')} and {counted(len(barcodes), 'barcode')}. "
            "Give the three files of one run, with no header lines."
        )
    of_genes = dict(zip(FEATURE_COLUMNS, map(list, zip(*features, strict=False)), strict=False))
    genes = of_genes.pop("id", [])
    return annotated_matrix(
        floats(values), (genes, of_genes), ([row[0] for row in barcodes], {}), "rows", path
    )


def _part(folder: Path, *patterns: str) -> Path:
    """The one file of this kind, whatever GEO put in front of its name."""
    files = (file for pattern in patterns for end in (".gz", "") for file in folder.glob(pattern + end))
    found = {file.name.removesuffix(".gz"): file for file in files if not file.name.startswith(".")}
    if not found:
        raise InputError(
            f"{folder}: is a folder with no {patterns[0].replace('*', '').replace('.mtx', 'matrix.mtx')}. "
            "Give a file, or a 10x folder with matrix.mtx, barcodes.tsv and features.tsv or genes.tsv."
        )
    if len(found) > 1:
        raise InputError(f"{folder}: holds {first_few(sorted(found))}. Give each run a folder of its own.")
    return found.popitem()[1]


def _rows(path: Path) -> list[list[str]]:
    lines = filter(str.strip, read_text(path).split("\n"))
    return [[clean(cell).strip('"') for cell in line.split("\t")] for line in lines]


def genomes(file: h5py.File) -> list[h5py.Group]:
    """Version 3 has one group, `matrix`. Version 2 has one for each genome, with the same barcodes."""
    return [node for node in file.values() if isinstance(node, h5py.Group) and "barcodes" in node]


def read_h5(file: h5py.File, path: Path) -> tuple[Dataset, Columns]:
    blocks, barcodes = [], []
    of_genes: Columns = {}
    for group in genomes(file):
        height, width = map(int, group["shape"][:2])
        blocks.append(read_sparse(group, path, (height, width), "csc"))
        barcodes = read_column(group["barcodes"], width)
        sources = ["genes", "gene_names"]
        if "features" in group:
            sources = ["features/id", "features/name", "features/feature_type"]
        for name, source in zip(FEATURE_COLUMNS, sources, strict=False):
            of_genes.setdefault(name, []).extend(read_column(group[source], height))
    matrix = sparse.vstack(blocks, format="csr", dtype=np.float64)
    return annotated_matrix(matrix, (of_genes.pop("id"), of_genes), (barcodes, {}), "rows", path)
