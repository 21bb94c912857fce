"""An expression matrix with its ids and labels."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from genesieve.data.archive import read_archive, write_archive
from genesieve.data.columns import Column, Role
from genesieve.data.matrices import Matrix
from genesieve.data.step_names import SUGGESTED, SUGGESTED_FOR_PANELS, Step, with_reference_genes
from genesieve.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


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
    columns: dict[str, Column] = field(default_factory=dict)
    """The sample sheet, by the columns' names."""
    suggested_steps: list[Step] = field(default_factory=list)
    """The preprocessing that suits the values, which the step `SUGGESTED` stands for."""
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the genes that `keep_genes` calls by another name, such as their symbol."""

    @property
    def batches(self) -> dict[str, list[str]]:
        """Each sample's batch, by the name of the column that gives it, such as plate or site."""
        return {name: column.cells for name, column in self.columns_of("batch").items()}

    def columns_of(self, *roles: Role) -> dict[str, Column]:
        return {name: column for name, column in self.columns.items() if column.role in roles}

    @property
    def expression(self) -> pd.DataFrame:
        """The matrix as a samples × genes frame."""
        import pandas as pd  # slow to load, and most jobs do without

        if isinstance(self.matrix, np.ndarray):
            return pd.DataFrame(self.matrix, index=self.samples, columns=self.genes, copy=False)
        frame = pd.DataFrame.sparse.from_spmatrix(self.matrix, index=self.samples, columns=self.genes)
        return frame.astype(pd.SparseDtype(self.matrix.dtype, 0))

    @property
    def labels(self) -> pd.Series | None:
        """The classes, indexed by sample."""
        import pandas as pd

        return None if self.classes is None else pd.Series(self.classes, index=self.samples, name="label")

    @cached_property
    def class_names(self) -> np.ndarray:
        """Sorted."""
        if self.classes is None:
            raise InputError("The dataset has no labels. Give a labels file, or a label_column.")
        return np.unique(self.classes)

    @property
    def n_classes(self) -> int:
        return len(self.class_names)

    @cached_property
    def y(self) -> np.ndarray:
        """Each sample's class, as an index into `class_names`."""
        return np.searchsorted(self.class_names, self.classes or [])

    @cached_property
    def group_codes(self) -> np.ndarray:
        """Each sample's group, numbered from 0. Without groups, each sample is one."""
        return np.unique(self.groups, return_inverse=True)[1] if self.groups else np.arange(len(self.samples))

    @cached_property
    def checksum(self) -> str:
        """Of all that a fit can depend on. It stands for the files and the code that read them."""
        facts = [self.matrix.shape, self.genes, self.classes, self.groups, self.batches]
        checksum = hashlib.sha256(json.dumps([*facts, self.suggested_steps, self.aliases]).encode())
        for array in self._arrays():
            checksum.update(array.data)
        return checksum.hexdigest()

    def spelt_out(self, steps: Sequence[Step]) -> list[Step]:
        """The steps, with this dataset's suggested ones in place of `SUGGESTED`."""
        spelt: list[Step] = []
        for step in steps:
            if step == SUGGESTED:
                spelt += self.suggested_steps
            elif step == SUGGESTED_FOR_PANELS:
                spelt += with_reference_genes(self.suggested_steps)
            elif isinstance(step, dict) and "keep_genes" in step:
                ids = (
                    gene for name in map(str, step["keep_genes"]) for gene in self.aliases.get(name, [name])
                )
                spelt.append({"keep_genes": list(dict.fromkeys(ids))})
            else:
                spelt.append(step)
        return spelt

    def take_samples(self, rows: Sequence[int] | np.ndarray) -> Dataset:
        return replace(
            self,
            matrix=self.matrix[np.asarray(rows, dtype=int)],
            samples=[self.samples[row] for row in rows],
            classes=self.classes and [self.classes[row] for row in rows],
            groups=self.groups and [self.groups[row] for row in rows],
            columns={
                name: column._replace(cells=[column.cells[row] for row in rows])
                for name, column in self.columns.items()
            },
        )

    def take_genes(self, columns: Sequence[int] | np.ndarray) -> Dataset:
        return replace(
            self,
            matrix=self.matrix[:, np.asarray(columns, dtype=int)],
            genes=[self.genes[column] for column in columns],
            probes=self.probes and [self.probes[column] for column in columns],
        )

    def noting(self, *notes: str) -> Dataset:
        return replace(self, notes=[*self.notes, *notes])

    def save(self, path: str | os.PathLike[str]) -> None:
        content: dict[str, Any] = {item.name: getattr(self, item.name) for item in fields(self)}
        write_archive(path, content | {"matrix": self._arrays(), "checksum": self.checksum})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Dataset:
        content = read_archive(path)
        arrays, checksum = content.pop("matrix"), content.pop("checksum")
        content["columns"] = {name: Column(*column) for name, column in content["columns"].items()}
        shape = len(content["samples"]), len(content["genes"])
        dataset = cls(arrays[0] if len(arrays) == 1 else sparse.csr_array(tuple(arrays), shape), **content)
        vars(dataset)["checksum"] = checksum  # saves each job a pass over the matrix
        return dataset

    def _arrays(self) -> list[np.ndarray]:
        if isinstance(self.matrix, np.ndarray):
            return [np.ascontiguousarray(self.matrix)]
        return [np.ascontiguousarray(getattr(self.matrix, part)) for part in ("data", "indices", "indptr")]
