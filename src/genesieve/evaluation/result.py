"""What one method achieved on one dataset."""

import os
from dataclasses import asdict, dataclass, field, fields

import numpy as np

from genesieve.config.settings import Point
from genesieve.data.archive import read_archive, write_archive

PROTOCOLS = ("in_sample", "held_out")


@dataclass(frozen=True)
class Score:
    value: float
    low: float
    high: float
    sd: float | None = None
    """Over runs, for in-sample clustering, whose `low` and `high` lie one sd from the mean."""


def _empty() -> np.ndarray:
    return np.empty(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Result:
    not_applicable: str = ""
    """Why the method cannot take this dataset. If set, all else is empty."""
    scores: dict[str, dict[str, Score]] = field(default_factory=dict)
    """By protocol and metric."""
    points: list[Point] = field(default_factory=list)
    """The grid, in the order of `Experiment.points`."""
    best: int = 0
    failures: dict[str, int] = field(default_factory=dict)
    """How many grid points failed, by cause."""
    distinct_lists: float | None = None
    """How many different gene lists the grid gave, as the mean over folds."""
    fit_seconds: float = 0.0
    """Processor time of one fit on all samples at the best point, per restart."""
    selects: bool = False
    """Whether `genes` is the method's own selection, and not just the top of its scores."""

    grid_accuracy: np.ndarray = field(default_factory=_empty)
    """Pooled out-of-fold accuracy per point; NaN where it failed."""
    genes: np.ndarray = field(default_factory=_empty)
    """Indices into the dataset's genes, best first, from the fit on all samples."""
    gene_scores: np.ndarray = field(default_factory=_empty)
    fold_genes: list[list[int]] = field(default_factory=list)
    """The same list from each fold, at the best point."""
    predicted: np.ndarray = field(default_factory=_empty)
    """Each sample's out-of-fold class at the best point, as an index into the sorted class names."""
    in_sample_predicted: np.ndarray = field(default_factory=_empty)
    """Each sample's class under `in_sample`: in clustering, that of its cluster in the first run."""
    clusters: np.ndarray = field(default_factory=_empty)
    """Clustering only: each sample's cluster in the first run."""
    in_sample_right: np.ndarray = field(default_factory=_empty)
    held_out_right: np.ndarray = field(default_factory=_empty)
    """Per sample, the share of runs or resamples that got it right. The mean is the protocol's accuracy."""
    embedding: np.ndarray = field(default_factory=_empty)
    """Samples × 2: the first two principal components of the method's columns."""
    objective: np.ndarray = field(default_factory=_empty)
    """The refit's `objective_`, if it has one."""
    coef: np.ndarray = field(default_factory=_empty)
    """The refit's `coef_`, if it has one, over the genes that preprocessing kept."""

    def save(self, path: str | os.PathLike[str]) -> None:
        arrays = {
            item.name: value
            for item in fields(self)
            if isinstance(value := getattr(self, item.name), np.ndarray)
        }
        write_archive(
            path, {name: value for name, value in asdict(self).items() if name not in arrays}, arrays
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Result":
        meta, arrays = read_archive(path)
        meta["scores"] = {
            protocol: {metric: Score(**score) for metric, score in by_metric.items()}
            for protocol, by_metric in meta["scores"].items()
        }
        return cls(**meta | arrays)
