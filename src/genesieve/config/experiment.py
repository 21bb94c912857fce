"""All that decides the numbers of one method on one dataset. Plain data, with no names and no NumPy."""

import itertools
import json
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from genesieve.data.step_names import Step

type Point = dict[str, Any]

# Placeholders that an estimator's parameters may hold.
N_CLASSES = "n_classes"
RUNS = "runs"
RESTARTS_IN_FOLDS = 3


@dataclass(frozen=True)
class Experiment:
    """A model's three parts, the grid to tune it over, and the splits to test it on."""

    splitter: str
    """The dotted name of the task's function that draws the splits."""
    predictor: dict[str, Any]
    """`class` and `params` of what turns the method's columns into classes."""
    estimator: dict[str, Any]
    """`class` and `params` of the method."""
    grid: dict[str, list[Any]] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    folds: int = 5
    repeats: int = 1
    fewer_if_large: bool = False
    """Whether `repeats` is only the most, for a dataset whose size is not known until it has been read."""
    seed: int = 0
    runs: int = 50
    n_listed: int = 100
    """How many genes to list for a method that scores genes and selects none."""
    inputs: str | None = None
    """The dotted name of a function from the dataset to what the method sees in place of its genes."""

    @property
    def n_points(self) -> int:
        return math.prod(len(values) for values in self.grid.values())

    @property
    def n_splits(self) -> int:
        return self.folds * self.repeats

    @property
    def n_fits(self) -> int:
        """Fit number i is grid point i % n_points on split i // n_points."""
        return self.n_points * self.n_splits

    @property
    def classifier(self) -> dict[str, Any] | None:
        return self.predictor["params"].get("classifier")

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        """The grid with its names and values in ascending order, whatever their order in the config."""
        return {name: sorted(self.grid[name], key=_value_order) for name in sorted(self.grid)}

    def points(self) -> list[Point]:
        """Every grid point. Where points tie, the earliest wins."""
        combinations = itertools.product(*self.axes.values())
        return [dict(zip(self.axes, values, strict=True)) for values in combinations]


def usual_repeats(n_samples: int) -> int:
    """The luck of a split fades as the samples grow. That of a start does not, and three repeats show it."""
    return min(max(math.ceil(3000 / max(n_samples, 1)), 3), 10)


def _value_order(value: Any) -> tuple[int, float, str]:
    if isinstance(value, int | float):
        return 0, value, ""
    return 1, 0, json.dumps(value, sort_keys=True)
