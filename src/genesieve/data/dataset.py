"""An expression matrix with its ids and labels."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from genesieve.data.archive import read_archive, write_archive

Matrix: TypeAlias = np.ndarray | sparse.csr_array
TEXT_FIELDS = ("samples", "genes", "classes", "groups", "probes", "notes")


@dataclass(frozen=True, eq=False)
class Dataset:
    matrix: Matrix
    """Samples × genes, float64, with NaN for a missing value."""
    samples: list[str]
    genes: list[str]
    """Distinct ids."""
    classes: list[str] | None = None
    """Each sample's class."""
    groups: list[str] | None = None
    """Each sample's group, such as its patient. A group stays within one fold."""
    probes: list[str] | None = None
    """What to look each gene's symbol up by, where that is not its id."""
    notes: list[str] = field(default_factory=list)
    """One sentence for each thing that was dropped, changed or is worth a warning."""

    @property
    def expression(self) -> pd.DataFrame:
        """The matrix as a samples × genes frame."""
        if isinstance(self.matrix, np.ndarray):
            return pd.DataFrame(self.matrix, index=self.samples, columns=self.genes, copy=False)
        frame = pd.DataFrame.sparse.from_spmatrix(self.matrix, index=self.samples, columns=self.genes)
        return frame.astype(pd.SparseDtype(self.matrix.dtype, 0))

    @property
    def labels(self) -> pd.Series | None:
        """The classes, indexed by sample."""
        return None if self.classes is None else pd.Series(self.classes, index=self.samples, name="label")

    def take_samples(self, rows: Sequence[int] | np.ndarray) -> "Dataset":
        return replace(
            self,
            matrix=self.matrix[np.asarray(rows, dtype=int)],
            samples=[self.samples[row] for row in rows],
            classes=self.classes and [self.classes[row] for row in rows],
            groups=self.groups and [self.groups[row] for row in rows],
        )

    def take_genes(self, columns: Sequence[int] | np.ndarray) -> "Dataset":
        return replace(
            self,
            matrix=self.matrix[:, np.asarray(columns, dtype=int)],
            genes=[self.genes[column] for column in columns],
            probes=self.probes and [self.probes[column] for column in columns],
        )

    def noting(self, *notes: str) -> "Dataset":
        return replace(self, notes=[*self.notes, *notes])

    def save(self, path: str | os.PathLike[str]) -> None:
        if isinstance(self.matrix, np.ndarray):
            arrays = {"dense": np.ascontiguousarray(self.matrix)}
        else:
            arrays = {part: getattr(self.matrix, part) for part in ("data", "indices", "indptr")}
        write_archive(path, {name: getattr(self, name) for name in TEXT_FIELDS}, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Dataset":
        text, arrays = read_archive(path)
        if "dense" in arrays:
            return cls(arrays["dense"], **text)
        parts = arrays["data"], arrays["indices"], arrays["indptr"]
        return cls(sparse.csr_array(parts, shape=(len(text["samples"]), len(text["genes"]))), **text)


def dense(matrix: Matrix) -> np.ndarray:
    return matrix.toarray() if isinstance(matrix, sparse.sparray | sparse.spmatrix) else np.asarray(matrix)
