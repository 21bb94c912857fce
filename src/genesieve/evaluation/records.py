"""What the refit job is told, and what it stores. It holds no metric, so a new metric needs no refit."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from genesieve.data.archive import read_archive, write_archive

N_MOST_VARIABLE = 100


class Choice(NamedTuple):
    """Grid points, as indices into `Experiment.points`."""

    best: int = 0
    """By all repeats together. It gives the gene list and the final model."""
    by_repeat: tuple[int, ...] = ()
    """By each repeat alone; `best` for all, if empty."""
    whole_grid: bool = False
    """Whether to try every point on all samples instead, and keep the most accurate, as some papers do."""
    max_genes: float | None = None
    """The most genes that `best` may keep. No fold kept more, but all samples together might."""
    export: bool = False


def empty() -> np.ndarray:
    return np.empty(0, dtype=int)


@dataclass(frozen=True, eq=False, kw_only=True)
class Refit:
    """One method, fitted on all samples. Unless a field says otherwise, it is of the best grid point."""

    not_applicable: str = ""
    """Why the method cannot take this dataset. If set, all else is empty."""
    in_sample_classes: np.ndarray = field(default_factory=empty)
    """Passes × samples, under the papers' protocol. A pass is a clustering run, or a cross-validation."""
    in_sample_scores: np.ndarray = field(default_factory=empty)
    """Passes × samples × classes, where a pass is a cross-validation."""
    in_sample_repeats: list[int] = field(default_factory=list)
    """The repeat whose grid point each pass used."""
    clusters: np.ndarray = field(default_factory=empty)
    """Each sample's cluster in the first pass, if there are clusters."""
    n_used: list[int] = field(default_factory=list)
    """How many genes a prediction needs, at each repeat's grid point."""
    genes: np.ndarray = field(default_factory=empty)
    """Indices into the dataset's genes, best first."""
    gene_scores: np.ndarray = field(default_factory=empty)
    n_final: int = 0
    """How many genes a prediction needs."""
    selects: bool = False
    """Whether `genes` has all of those, and not just the top of the method's scores."""
    fit_seconds: float = 0.0
    """Processor time of the method's fit, per restart."""
    embedding: np.ndarray = field(default_factory=empty)
    """Samples × 2: the first two principal components of the method's columns."""
    objective: np.ndarray = field(default_factory=empty)
    """The method's `objective_`, if it has one."""
    coef: np.ndarray = field(default_factory=empty)
    """The method's `coef_`, if it has one, over the `candidates`."""
    candidates: np.ndarray = field(default_factory=empty)
    """The genes that preprocessing kept."""
    top_values: np.ndarray = field(default_factory=empty)
    """Samples × the first of `genes`, after preprocessing."""
    n_most_variable: int = 0
    """How many of `genes` are among the `N_MOST_VARIABLE` most variable candidates."""
    n_most_expressed: int = 0
    """How many of `genes` are among as many candidates of the highest mean."""
    model: dict[str, Any] = field(default_factory=dict)
    """The model as plain data, if the choice asked for it. `prediction/export.py` defines it."""

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, vars(self))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Refit:
        return cls(**read_archive(path))


def load_refits(lists: Iterable[str]) -> dict[tuple[str, str], Refit]:
    """By (dataset, name), from the outputs of refit jobs."""
    return {
        (dataset, name): Refit.load(path.with_name(file))
        for path in map(Path, lists)
        for dataset, name, file in json.loads(path.read_bytes())
    }
