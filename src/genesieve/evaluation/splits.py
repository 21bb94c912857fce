"""Which samples each fit trains and tests on, and its seed. All methods share them."""

import pkgutil
import zlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesieve.config.experiment import Experiment, usual_repeats
from genesieve.data.dataset import Dataset
from genesieve.errors import InputError


def derive_seed(seed: int, purpose: str, number: int = 0) -> int:
    """A seed for one split or run, which nothing else in the config can shift."""
    return int(np.random.SeedSequence([seed, zlib.crc32(purpose.encode()), number]).generate_state(1)[0] >> 1)


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Splits:
    rows: list[Split]
    """By repeat, and then by fold."""

    @classmethod
    def of(cls, dataset: Dataset, experiment: Experiment) -> Splits:
        return pkgutil.resolve_name(experiment.splitter)(dataset, experiment)

    @property
    def n_repeats(self) -> int:
        return self.rows[-1].repeat + 1

    def of_repeat(self, repeat: int) -> list[Split]:
        return [split for split in self.rows if split.repeat == repeat]

    def fold_of(self, repeat: int) -> np.ndarray:
        """The fold that tests each sample."""
        folds = np.empty(len(self.rows[0].train) + len(self.rows[0].test), dtype=int)
        for split in self.of_repeat(repeat):
            folds[split.test] = split.fold
        return folds


def stratified_folds(dataset: Dataset, experiment: Experiment) -> Splits:
    rows, repeats = [], experiment.repeats
    if experiment.fewer_if_large:
        repeats = min(repeats, usual_repeats(len(dataset.samples)))
    for repeat in range(repeats):
        seed = derive_seed(experiment.seed, "folds", repeat)
        fold_of = assign_folds(dataset.y, dataset.group_codes, experiment.folds, seed)
        for fold in range(experiment.folds):
            rows.append(Split(repeat, fold, np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)))
    return Splits(rows)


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
    shuffled = np.random.default_rng(seed).permutation(len(counts))
    held = np.zeros((folds, counts.shape[1]))
    fold_of_group = np.empty(len(counts), dtype=int)
    for group in shuffled[np.argsort(-counts.sum(axis=1)[shuffled], kind="stable")]:
        # The fold that has least of this group's classes, and then the smallest.
        fold = np.lexsort((held.sum(axis=1), (held @ shares[group]).round(12)))[0]
        held[fold] += counts[group]
        fold_of_group[group] = fold
    return fold_of_group[groups]
