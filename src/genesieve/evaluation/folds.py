"""Seeds and folds, shared by all methods."""

import zlib
from dataclasses import dataclass

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.errors import InputError


def derive_seed(seed: int, purpose: str, number: int = 0) -> int:
    """A seed for one fold or run, which nothing else in the config can shift."""
    return int(np.random.SeedSequence([seed, zlib.crc32(purpose.encode()), number]).generate_state(1)[0] >> 1)


@dataclass(frozen=True)
class Design:
    """A dataset's classes and groups as codes, and each sample's fold."""

    class_names: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    fold_of: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, folds: int, seed: int) -> "Design":
        if dataset.classes is None:
            raise InputError("The dataset has no labels. Give a labels file, or a label_column.")
        class_names, y = np.unique(dataset.classes, return_inverse=True)
        groups = np.unique(dataset.groups, return_inverse=True)[1] if dataset.groups else np.arange(len(y))
        return cls(class_names, y, groups, assign_folds(y, groups, folds, seed))

    @property
    def n_classes(self) -> int:
        return len(self.class_names)

    @property
    def fewest_training_samples(self) -> int:
        return len(self.y) - int(np.bincount(self.fold_of).max())

    def split(self, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """The training and the test samples."""
        return np.flatnonzero(self.fold_of != fold), np.flatnonzero(self.fold_of == fold)


def assign_folds(y: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Stratified folds that keep groups whole.

    Not scikit-learn's splitters, which refuse data whose classes are all smaller than `folds`.
    """
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups, y), 1)
    if len(counts) < folds:
        unit = "samples" if len(counts) == len(y) else "groups"
        raise InputError(f"{folds} folds need {folds} {unit}, and there are {len(counts)}. Lower 'folds'.")
    shares = counts / counts.sum(axis=0)
    shuffled = np.random.default_rng(derive_seed(seed, "folds")).permutation(len(counts))
    held = np.zeros((folds, counts.shape[1]))
    fold_of_group = np.empty(len(counts), dtype=int)
    for group in shuffled[np.argsort(-counts.sum(axis=1)[shuffled], kind="stable")]:
        # The fold that has least of this group's classes, and then the smallest.
        fold = np.lexsort((held.sum(axis=1), (held @ shares[group]).round(12)))[0]
        held[fold] += counts[group]
        fold_of_group[group] = fold
    return fold_of_group[groups]
