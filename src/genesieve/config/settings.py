"""What the plan hands to the jobs. Plain data, so that planning loads no NumPy."""

import itertools
import json
import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from genesieve.data.sources import Source

Point: TypeAlias = dict[str, Any]
Step: TypeAlias = str | dict[str, Any]

# Placeholders that a method's parameters may hold.
N_CLASSES = "n_classes"
RUNS = "runs"
RESTARTS_IN_FOLDS = 3


@dataclass(frozen=True)
class Recipe:
    """How one stored matrix is made: read from `files`, or taken from `parts`."""

    name: str
    reader: str | None = None
    """A function of `data.recipes`; None for a user's own files."""
    files: tuple[Source | Path, ...] = ()
    options: dict[str, str] = field(default_factory=dict)
    """Keyword arguments of `read_dataset`."""
    parts: dict[str, "Recipe"] = field(default_factory=dict)
    """Several parts are joined on their common genes, with their keys as the classes."""
    part_classes: tuple[str, ...] = ()
    """The classes to take from each part; all, if empty."""
    keep_classes: tuple[str, ...] = ()
    subsample: int | None = None
    expected: dict[str, Any] = field(default_factory=dict)
    """The catalogue's `shape`, `classes` and `counts_unconfirmed`."""

    def walk(self) -> list["Recipe"]:
        """This recipe and all that it needs, parts first."""
        return [*(needed for part in self.parts.values() for needed in part.walk()), self]


@dataclass(frozen=True)
class Experiment:
    """One method on one dataset under one task: all that decides its numbers, and no names."""

    task: str
    estimator: dict[str, Any]
    """`class` and `params`."""
    grid: dict[str, list[Any]] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    classifier: dict[str, Any] | None = None
    """What classifies the method's columns; a linear SVM if None."""
    folds: int = 5
    seed: int = 0
    runs: int = 50
    n_listed: int = 100
    """How many genes to list for a method that scores genes and selects none."""

    @property
    def n_points(self) -> int:
        return math.prod(len(values) for values in self.grid.values())

    @property
    def n_fits(self) -> int:
        """Fit number i is grid point i % n_points in fold i // n_points."""
        return self.n_points * self.folds

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        """The grid with its names and values in ascending order, whatever their order in the config."""
        return {name: sorted(self.grid[name], key=_value_order) for name in sorted(self.grid)}

    def points(self) -> list[Point]:
        """Every grid point. Where points tie, the earliest wins."""
        combinations = itertools.product(*self.axes.values())
        return [dict(zip(self.axes, values, strict=True)) for values in combinations]


def _value_order(value: Any) -> tuple[int, float, str]:
    if isinstance(value, int | float):
        return 0, value, ""
    return 1, 0, json.dumps(value, sort_keys=True)


@dataclass(frozen=True)
class DatasetSpec:
    name: str
    recipe: Recipe | None
    """None for a dataset with no known source; `unavailable` then says why."""
    steps: tuple[Step, ...] = ()
    shape: tuple[int, int] = (0, 0)
    """Samples × genes, from the catalogue or guessed from a file's size. For sizing jobs only."""
    n_classes: int = 3
    """Known or guessed, for sizing jobs only."""
    density: float = 1.0
    custom: bool = False
    """Whether the config defines or changes it, so that it is checked before any fit."""
    unavailable: str = ""
    description: str = ""
    derived_from: str | None = None
    """The dataset that this one preprocesses in another way."""
    origins: tuple[str, ...] = ()
    """Where the samples come from. Datasets with an origin in common share samples."""
    stands_in_for: tuple[str, ...] = ()
    diseases: tuple[str, ...] = ()
    probe_map: Source | Path | None = None
    species: str = "human"
    cite: tuple[str, ...] = ()


@dataclass(frozen=True)
class MethodSpec:
    name: str
    base: str | None = None
    """The catalogue method that this one is, or is a variant of."""
    description: str = ""
    cite: tuple[str, ...] = ()
    baseline: bool = False
    variant: bool = False
    """A side comparison, left out of rankings and recommendations."""
    cost: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class StudySpec:
    name: str
    task: str
    datasets: dict[str, DatasetSpec]
    methods: dict[str, MethodSpec]
    experiments: dict[tuple[str, str], Experiment]
    """By (dataset, method). A method that is limited to some datasets has no entry for the others."""
    title: str = ""
    paper: str | None = None
    folds: int = 5
    runs: int = 50
    seed: int = 0
    gene_sets: Path | None = None
    """A user's GMT file, in place of GO."""
    disease_pool: Path | None = None
    """A user's pool, in place of the open one."""
    disease_scores: Source | None = None
    """The open gene–disease scores, where the study downloads annotation."""


@dataclass(frozen=True)
class StudyInputs:
    """What a study's tables are built from."""

    study: StudySpec
    datasets: dict[str, Path]
    """The prepared matrix of each dataset that could be had."""
    results: dict[tuple[str, str], Path]
    not_run: dict[str, str]
    """The reason, for each dataset that could not be had."""
    annotation: dict[Source | Path, Path]
    """Where each probe map and the disease scores are on disk."""
    missing_annotation: dict[str, str]
    """The reason, by file name."""
    checksums: dict[str, str]
    """The SHA-256 or git blob id of every input file, by name."""
