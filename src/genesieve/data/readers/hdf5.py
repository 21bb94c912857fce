"""An HDF5 file, which is AnnData's or Cell Ranger's."""

from pathlib import Path

import h5py

from genesieve.data.dataset import Dataset
from genesieve.data.readers.cells import Columns
from genesieve.data.readers.h5ad import read_h5ad
from genesieve.data.readers.matrix import Hints
from genesieve.data.readers.tenx import genomes, read_h5
from genesieve.errors import InputError


def read_hdf5(path: Path, hints: Hints) -> tuple[Dataset, Columns]:
    try:
        with h5py.File(path, "r", locking=False) as file:
            if {"obs", "var"} <= set(file):
                return read_h5ad(file, path, hints)
            if genomes(file):
                hints.refuse_layer(path)
                return read_h5(file, path)
    except InputError:
        raise
    except (OSError, KeyError, ValueError, IndexError, TypeError) as error:
        raise InputError(
            f"{path}: is cut off or damaged ({error}). Copy it again, or save it with a current AnnData."
        ) from None
    raise InputError(
        f"{path}: is HDF5, but neither h5ad nor a 10x matrix. Save it with AnnData's write_h5ad."
    )
