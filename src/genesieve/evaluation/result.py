"""What the score job stores, and a method's whole result once its refit has joined that."""

import os
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from genesieve.config.experiment import Point
from genesieve.config.settings import Exported, GridPoints
from genesieve.data.archive import read_archive, write_archive
from genesieve.evaluation.confounders import Link
from genesieve.evaluation.metrics import Score
from genesieve.evaluation.records import Choice, Refit, empty

PROTOCOLS = ("in_sample", "held_out")
Finding = Literal["signal", "no signal", "confounded"]


class AtSize(NamedTuple):
    """A selector's held-out score, in the study's metric, at one size."""

    size: int
    """Its `n_genes` or, if it has none, a round number near `n_used`."""
    n_used: float
    value: float
    low: float
    high: float
    above_chance: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Tuning:
    """What one method's out-of-fold predictions say."""

    not_applicable: str = ""
    """Why the method cannot take this dataset. If set, all else is empty."""
    held_out: dict[str, Score] = field(default_factory=dict)
    """By metric."""
    held_out_shares: np.ndarray = field(default_factory=empty)
    """Repeats × samples × classes, as in `Estimate`."""
    metric_inputs: np.ndarray = field(default_factory=empty)
    """The same, in the form that the study's metric is computed from."""
    lower_limits: dict[str, float] = field(default_factory=dict)
    """Lower 95% limit of the mean score, by metric."""
    above_chance: bool = True
    """Whether its balanced accuracy (or its AUC, if that is the metric) is clearly above guessing."""
    by_size: list[AtSize] = field(default_factory=list)
    sharpness: float = 1.0
    """What makes probabilities of the final model's scores."""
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
    predicted_scores: np.ndarray = field(default_factory=empty)
    """Repeats × samples × classes: the scores behind `predicted`."""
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


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    finding: Finding
    links: list[Link]
    """The columns that go with the class. None are sought where there is no signal."""
    top: str
    """The method with the highest held-out score."""
    method: str
    """The one to use."""
    point: int | None
    """Its grid point. None if no method keeps within `max_genes`; all else is then of the top method."""
    max_genes: float | None
    metric: str
    scores: dict[str, Score]
    """By metric: held out, and corrected for the whole way of choosing the method and its point."""
    chance: float
    confusion: np.ndarray
    """Likewise, true × called class, as shares of the true one."""
    calls: np.ndarray
    """Samples × classes: how often the sample was given that class when held out."""
    roc: np.ndarray
    """As from `roc_curves`; empty where the task has no AUC."""
    fold_genes: list[list[int]]
    """The gene list from each split, at `point`."""

    @property
    def score(self) -> Score:
        return self.scores[self.metric]

    @property
    def recommends(self) -> bool:
        return self.finding == "signal" and self.point is not None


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

    def final_point(self, method: str) -> int:
        """The grid point of the method's gene list and final model: the recommended one, or else its best."""
        if self.answer and self.answer.method == method and self.answer.point is not None:
            return self.answer.point
        return self.tunings[method].best

    def choice_of(
        self, method: str, points: GridPoints = "tuned", exported: Exported = "none"
    ) -> Choice | None:
        """None if the method did not apply."""
        tuning = self.tunings[method]
        if tuning.not_applicable:
            return None
        if points != "tuned":
            return Choice(whole_grid=points == "all")
        answer = self.answer if self.answer and self.answer.method == method else None
        return Choice(
            self.final_point(method),
            tuple(tuning.best_by_repeat),
            max_genes=answer.max_genes if answer and answer.point is not None else None,
            export=exported == "all" or (exported == "answer" and answer is not None),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        tunings = {name: vars(tuning) for name, tuning in self.tunings.items()}
        write_archive(path, vars(self) | {"tunings": tunings, "answer": self.answer and vars(self.answer)})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Scores:
        content, tunings = read_archive(path), {}
        for name, tuning in content["tunings"].items():
            by_size = [AtSize(*row) for row in tuning["by_size"]]
            tunings[name] = Tuning(**tuning | {"held_out": _scores(tuning["held_out"]), "by_size": by_size})
        comparisons = [Comparison(*row) for row in content["comparisons"]]
        if answer := content["answer"]:
            links = [Link(*link) for link in answer["links"]]
            answer = Answer(**answer | {"scores": _scores(answer["scores"]), "links": links})
        return cls(tunings, content["fold_of"], content["order"], comparisons, answer)


def _scores(stored: dict[str, list[float]]) -> dict[str, Score]:
    return {metric: Score(*score) for metric, score in stored.items()}


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Tuning, Refit):
    in_sample: dict[str, Score] = field(default_factory=dict)

    @property
    def scores(self) -> dict[str, dict[str, Score]]:
        """By protocol and metric."""
        return {"in_sample": self.in_sample, "held_out": self.held_out}
