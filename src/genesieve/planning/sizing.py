"""Batch sizes and cluster requests, from a dataset's shape and a method's `cost` in the catalogue.

`linear` is nanoseconds per value of the matrix, `quadratic` the same times the matrix's shorter
side, `per_run` nanoseconds per pair of samples in each in-sample run, and `copies` the matrices'
worth of memory that a fit holds.
"""

import math
from dataclasses import dataclass

from genesieve.config.settings import RESTARTS_IN_FOLDS, RUNS, DatasetSpec, Experiment, MethodSpec

UNKNOWN_COST = {"linear": 500.0, "quadratic": 0.0, "per_run": 10.0, "copies": 6.0}
# Long enough that a job's start-up is a few percent, short enough to spread over a cluster.
JOB_SECONDS = 45
SCORING_SECONDS = 0.005
INTERPRETER_MB = 500
# Cluster nodes may be several times slower than the machine that the costs were measured on.
RUNTIME_MARGIN = 8
MIN_MINUTES = 10
MOST_THREADS = 8


@dataclass(frozen=True)
class Request:
    megabytes: float
    seconds: float

    @property
    def threads(self) -> int:
        """For a refit, which cannot be cut into batches. Other jobs have one thread."""
        return max(1, min(int(self.seconds / JOB_SECONDS), MOST_THREADS))

    def mem_mb(self, attempt: int) -> int:
        return 100 * math.ceil((INTERPRETER_MB + self.megabytes) / 100) * 2 ** (attempt - 1)

    def runtime(self, attempt: int) -> str:
        return f"{(MIN_MINUTES + math.ceil(RUNTIME_MARGIN * self.seconds / 60)) * 3 ** (attempt - 1)}m"


def matrix_megabytes(dataset: DatasetSpec) -> float:
    return 8 * math.prod(dataset.shape) * dataset.density / 1e6


def reading_request(dataset: DatasetSpec) -> Request:
    return Request(10 * matrix_megabytes(dataset), matrix_megabytes(dataset) / 5)


@dataclass(frozen=True)
class Workload:
    """One method's work on one dataset."""

    dataset: DatasetSpec
    method: MethodSpec
    experiment: Experiment

    def batch_size(self, fits_per_job: int | str) -> int:
        """Fits per job. A job takes whole folds where it can, since a fold's grid points share work."""
        if isinstance(fits_per_job, int):
            return fits_per_job
        points = self.experiment.n_points
        fold_seconds = points * self._fit_seconds(RESTARTS_IN_FOLDS)
        if fold_seconds <= JOB_SECONDS:
            return points * int(JOB_SECONDS / fold_seconds)
        return math.ceil(points / math.ceil(fold_seconds / JOB_SECONDS))

    def request(self, n_fits: int, refit: bool) -> Request:
        samples, genes = self._shape
        seconds = n_fits * self._fit_seconds(RESTARTS_IN_FOLDS)
        stacked = min(n_fits, self.experiment.n_points) * RESTARTS_IN_FOLDS
        if refit:
            seconds += self._fit_seconds(self.experiment.runs)
            seconds += self.experiment.runs * samples**2 * self._cost("per_run") / 1e9
            stacked = max(stacked, self.experiment.runs)
        values = self._cost("copies") * samples * genes + 6 * min(samples, genes) ** 2
        if self._restarts:
            values += 4 * stacked * self.dataset.n_classes * (samples + genes)
        # The bootstrap's weights, and each fit's predictions and genes.
        values += 4000 * samples + (self.experiment.n_fits if refit else n_fits) * (samples + 500)
        return Request(3 * matrix_megabytes(self.dataset) + 8 * values / 1e6, seconds)

    def _fit_seconds(self, restarts: int) -> float:
        samples, genes = self._shape
        per_value = self._cost("linear") + self._cost("quadratic") * min(samples, genes)
        if self._restarts:
            per_value *= restarts * self.dataset.n_classes * math.sqrt(self.dataset.density)
        return SCORING_SECONDS + samples * genes * per_value / 1e9

    def _cost(self, name: str) -> float:
        return self.method.cost.get(name, UNKNOWN_COST[name])

    @property
    def _restarts(self) -> bool:
        return RUNS in self.experiment.estimator["params"].values()

    @property
    def _shape(self) -> tuple[int, int]:
        samples, genes = self.dataset.shape
        filters = [step.get("top_variance", genes) for step in self.dataset.steps if isinstance(step, dict)]
        return samples, min([genes, *filters])
