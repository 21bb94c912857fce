"""What the score job stores, and a method's whole result once its refit has joined that."""

import os
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from genesieve.config.experiment import Point
from genesieve.data.archive import read_archive, write_archive
from genesieve.evaluation.records import Choice, Refit, empty

PROTOCOLS = ("in_sample", "held_out")


class Score(NamedTuple):
    value: float
    low: float
    high: float
    sd: float | None = None
    """Over runs, for in-sample clustering, whose `low` and `high` lie one sd from the mean."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Tuning:
    """What one method's out-of-fold predictions say."""

    not_applicable: str = ""
    """Why the method cannot take this dataset. If set, all else is empty."""
    held_out: dict[str, Score] = field(default_factory=dict)
    """By metric."""
    points: list[Point] = field(default_factory=list)
    best: int = 0
    best_by_repeat: list[int] = field(default_factory=list)
    failures: dict[str, int] = field(default_factory=dict)
    """How many grid points failed, by cause."""
    distinct_lists: float | None = None
    """How many different gene lists the grid gave, as the mean over splits."""
    grid_accuracy: np.ndarray = field(default_factory=empty)
    """Pooled out-of-fold accuracy per point; NaN where it failed."""
    fold_genes: list[list[int]] = field(default_factory=list)
    """The gene list from each split, at the best point."""
    predicted: np.ndarray = field(default_factory=empty)
    """Repeats × samples: the out-of-fold class at each repeat's best point."""
    held_out_right: np.ndarray = field(default_factory=empty)
    """Per sample, the share of resamples that got it right. The mean is the held-out accuracy."""


@dataclass(frozen=True)
class Scores:
    """A study's methods on one dataset."""

    tunings: dict[str, Tuning]
    fold_of: np.ndarray
    """Repeats × samples: the fold that tested each."""

    def choice_of(self, method: str | None) -> Choice | None:
        """None if the method did not apply. With no method, the choice from a grid of one point."""
        if method is None:
            return Choice()
        tuning = self.tunings[method]
        return None if tuning.not_applicable else Choice(tuning.best, tuple(tuning.best_by_repeat))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, vars(self) | {"tunings": {name: vars(own) for name, own in self.tunings.items()}})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Scores":
        content = read_archive(path)
        for name, own in content["tunings"].items():
            held_out = {metric: Score(*score) for metric, score in own["held_out"].items()}
            content["tunings"][name] = Tuning(**own | {"held_out": held_out})
        return cls(**content)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Tuning, Refit):
    in_sample: dict[str, Score] = field(default_factory=dict)
    in_sample_right: np.ndarray = field(default_factory=empty)
    """Per sample, the share of passes that got it right. The mean is the in-sample accuracy."""

    @property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By protocol and metric."""
        return {"in_sample": self.in_sample, "held_out": self.held_out}
