"""What the fits predicted. Every metric, interval and test is a function of this, and needs no refit."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from genesieve.data.archive import read_archive, write_archive
from genesieve.evaluation.splits import Splits

NO_GENE = -1


class Fits(NamedTuple):
    """One method at consecutive grid points on one split. Each array has a row for each point."""

    split: int
    first_point: int
    classes: np.ndarray
    """Points × test samples."""
    class_scores: np.ndarray
    """Points × test samples × classes."""
    genes: np.ndarray
    """Indices into the dataset's genes, best first, padded with `NO_GENE`."""
    n_used: np.ndarray
    """How many genes the prediction needs."""
    n_nonzero: np.ndarray
    """How many entries of the method's `coef_` are not negligible; −1 if it has none."""
    n_rises: np.ndarray
    """In how many iterations its `objective_` rose; −1 if it has none."""
    errors: list[str]
    """Empty where the fit went well."""
    not_applicable: str = ""
    """Why the method cannot take this split. If set, the rows mean nothing."""


@dataclass(frozen=True)
class Predictions:
    """One method's, out of fold."""

    classes: np.ndarray
    """Points × repeats × samples."""
    class_scores: np.ndarray
    """Points × repeats × samples × classes."""
    genes: np.ndarray
    """Points × splits × ranks, padded with `NO_GENE`."""
    n_used: np.ndarray
    """Points × splits, as are the next two. `Fits` defines them."""
    n_nonzero: np.ndarray
    n_rises: np.ndarray
    errors: list[str]
    """For each point, the first error that it met on any split."""
    not_applicable: str

    @classmethod
    def of(cls, parts: Iterable[Fits], splits: Splits, n_points: int, n_classes: int) -> Predictions:
        parts = sorted((part for part in parts if part.split < len(splits.rows)), key=lambda part: part.split)
        per_sample, per_split = (
            (n_points, splits.n_repeats, len(splits.fold_of(0))),
            (n_points, len(splits.rows)),
        )
        longest = max((part.genes.shape[1] for part in parts), default=0)
        whole = cls(
            np.zeros(per_sample, dtype=np.int16),
            np.zeros((*per_sample, n_classes), dtype=np.float32),
            np.full((*per_split, longest), NO_GENE, dtype=np.int32),
            np.zeros(per_split, dtype=int),
            np.zeros(per_split, dtype=int),
            np.zeros(per_split, dtype=int),
            [""] * n_points,
            next((part.not_applicable for part in parts if part.not_applicable), ""),
        )
        if whole.not_applicable:
            return whole
        found = np.zeros(per_split, dtype=bool)
        for part in parts:
            split, points = (
                splits.rows[part.split],
                slice(part.first_point, part.first_point + len(part.errors)),
            )
            whole.classes[points, split.repeat][:, split.test] = part.classes
            whole.class_scores[points, split.repeat][:, split.test] = part.class_scores
            whole.genes[points, part.split, : part.genes.shape[1]] = part.genes
            whole.n_used[points, part.split] = part.n_used
            whole.n_nonzero[points, part.split] = part.n_nonzero
            whole.n_rises[points, part.split] = part.n_rises
            whole.errors[points] = [
                old or new for old, new in zip(whole.errors[points], part.errors, strict=True)
            ]
            found[points, part.split] = True
        if not found.all():
            raise FileNotFoundError("Some stored fits are gone. Delete work/fits/ in the output folder.")
        return whole

    def gene_list(self, point: int, split: int) -> list[int]:
        genes = self.genes[point, split]
        return genes[genes != NO_GENE].tolist()


@dataclass(frozen=True)
class FitFolder:
    """One experiment's stored fits. A file is named by the numbers of its fits, so batching can change."""

    path: Path
    part_type: ClassVar[type] = Fits

    def lacking(self, numbers: range) -> range:
        """The shortest run of these fits that includes all that are not stored."""
        missing = set(numbers)
        for file in self.path.glob("*.npz"):
            start, stop = map(int, file.stem.split("-"))
            missing.difference_update(range(max(start, numbers.start), min(stop, numbers.stop)))
        return range(min(missing), max(missing) + 1) if missing else range(0)

    def save(self, numbers: range, parts: list[Any]) -> None:
        write_archive(self.path / f"{numbers.start}-{numbers.stop}.npz", parts)

    def load(self) -> list[Any]:
        return [self.part_type(*part) for file in self.path.glob("*.npz") for part in read_archive(file)]
