"""What the score job stores, and a method's whole result once its refit has joined that."""

import os
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from genesieve.config.experiment import Point
from genesieve.config.settings import GridPoints
from genesieve.data.archive import read_archive, write_archive
from genesieve.evaluation.metrics import Score
from genesieve.evaluation.records import Choice, Refit, empty

PROTOCOLS = ("in_sample", "held_out")
Finding = Literal["signal", "no signal", "confounded"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Tuning:
    """What one method's out-of-fold predictions say."""

    not_applicable: str = ""
    """Why the method cannot take this dataset. If set, all else is empty."""
    held_out: dict[str, Score] = field(default_factory=dict)
    """By metric."""
    held_out_shares: np.ndarray = field(default_factory=empty)
    """Repeats × samples × classes, as in `Estimate`."""
    least: dict[str, float] = field(default_factory=dict)
    """As in `Estimate`."""
    above_chance: bool = True
    """Whether its balanced accuracy is clearly above guessing."""
    points: list[Point] = field(default_factory=list)
    best: int = 0
    """The grid point that all repeats together choose."""
    best_by_repeat: list[int] = field(default_factory=list)
    failures: dict[str, int] = field(default_factory=dict)
    """How many grid points failed, by cause."""
    distinct_lists: float | None = None
    """How many different gene lists the grid gave, as the mean over splits."""
    grid_scores: np.ndarray = field(default_factory=empty)
    """The study's metric at each point, as the mean over repeats; NaN where the point failed."""
    grid_classes: np.ndarray = field(default_factory=empty)
    """Points × repeats × samples, out of fold."""
    n_nonzero: np.ndarray = field(default_factory=empty)
    """Points × splits, as is `n_rises`. `Fits` defines them."""
    n_rises: np.ndarray = field(default_factory=empty)
    fold_genes: list[list[int]] = field(default_factory=list)
    """The gene list from each split, at its repeat's grid point."""
    fold_n_used: list[int] = field(default_factory=list)
    """Likewise, how many genes a prediction needs."""

    @property
    def predicted(self) -> np.ndarray:
        """Repeats × samples: the out-of-fold class at each repeat's grid point."""
        return self.grid_classes[self.best_by_repeat, range(len(self.best_by_repeat))]


class Comparison(NamedTuple):
    """A method's held-out score less its rival's."""

    method: str
    rival: str
    difference: float
    low: float
    high: float
    p: float
    """Adjusted for the dataset's other comparisons."""


class Answer(NamedTuple):
    finding: Finding
    method: str
    """The best."""
    value: float
    """Its held-out score, corrected for the choice among methods too."""
    low: float
    high: float
    chance: float


@dataclass(frozen=True)
class Scores:
    """A study's methods on one dataset."""

    tunings: dict[str, Tuning]
    fold_of: np.ndarray
    """Repeats × samples: the fold that tested each."""
    order: list[str] = field(default_factory=list)
    """The methods that have scores, without the variants, best first."""
    comparisons: list[Comparison] = field(default_factory=list)
    answer: Answer | None = None
    """None if no method has scores."""

    def choice_of(self, method: str, points: GridPoints = "tuned") -> Choice | None:
        """None if the method did not apply."""
        tuning = self.tunings[method]
        if tuning.not_applicable:
            return None
        if points == "tuned":
            return Choice(tuning.best, tuple(tuning.best_by_repeat))
        return Choice(whole_grid=points == "all")

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, vars(self) | {"tunings": {name: vars(own) for name, own in self.tunings.items()}})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Scores":
        content, tunings = read_archive(path), {}
        for name, own in content["tunings"].items():
            held_out = {metric: Score(*score) for metric, score in own["held_out"].items()}
            tunings[name] = Tuning(**own | {"held_out": held_out})
        comparisons = [Comparison(*row) for row in content["comparisons"]]
        answer = content["answer"] and Answer(*content["answer"])
        return cls(tunings, content["fold_of"], content["order"], comparisons, answer)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Tuning, Refit):
    in_sample: dict[str, Score] = field(default_factory=dict)

    @property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By protocol and metric."""
        return {"in_sample": self.in_sample, "held_out": self.held_out}
