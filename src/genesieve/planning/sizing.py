"""What a method costs on a dataset, and what a job asks of a cluster.

In a method's `cost`, `per_fit` is seconds on the smallest data, `linear` nanoseconds per value of the
matrix, `quadratic` the same times the matrix's shorter side, `per_run` nanoseconds per pair of samples in
each in-sample run, and `copies` the matrices' worth of memory that a fit holds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from genesieve.config.experiment import RESTARTS_IN_FOLDS, RUNS, Experiment
from genesieve.config.settings import DatasetSpec
from genesieve.config.tasks import Task
from genesieve.errors import counted

UNKNOWN_COST = {"per_fit": 0.002, "linear": 500.0, "quadratic": 0.0, "per_run": 10.0, "copies": 6.0}
# Long enough that a job's start-up is a few percent, short enough to keep all cores busy.
JOB_SECONDS = 45
START_UP_SECONDS = 1
LONG_RUN_SECONDS = 600
INTERPRETER_MB = 500
# Cluster nodes may be several times slower than the machine that the costs were measured on.
RUNTIME_MARGIN = 8
MIN_MINUTES = 10
SECONDS_PER_THREAD, MOST_THREADS = 45, 8


@dataclass(frozen=True)
class Request:
    megabytes: float
    seconds: float

    @classmethod
    def in_turn(cls, requests: Sequence[Request]) -> Request:
        """For one job that does each of these after the other."""
        return cls(
            max((each.megabytes for each in requests), default=0), sum(each.seconds for each in requests)
        )

    @property
    def threads(self) -> int:
        """For a refit, which cannot be cut into batches. Other jobs have one thread."""
        return max(1, min(int(self.seconds / SECONDS_PER_THREAD), MOST_THREADS))

    def mem_mb(self, attempt: int) -> int:
        return 100 * math.ceil((INTERPRETER_MB + self.megabytes) / 100) * 2 ** (attempt - 1)

    def runtime(self, attempt: int) -> str:
        return f"{(MIN_MINUTES + math.ceil(RUNTIME_MARGIN * self.seconds / 60)) * 3 ** (attempt - 1)}m"


def time_estimate(seconds: float, cores: int | None) -> str:
    """What to say before a long run; nothing before a short one. A cluster has no known number of cores."""
    if seconds < LONG_RUN_SECONDS:
        return ""
    minutes = seconds / 60 / (cores or 1)
    length = counted(math.ceil(minutes), "minute") if minutes < 120 else f"{minutes / 60:,.0f} hours"
    where = f"on {counted(cores, 'core')}" if cores else "of processor time"
    return f"Estimated time: {length} {where}, within a factor of about two."


def matrix_megabytes(dataset: DatasetSpec) -> float:
    return 8 * math.prod(dataset.shape) * dataset.density / 1e6


def reading_request(dataset: DatasetSpec) -> Request:
    return Request(10 * matrix_megabytes(dataset), matrix_megabytes(dataset) / 5)


def scoring_request(dataset: DatasetSpec, experiments: Sequence[Experiment], task: Task) -> Request:
    # The bootstrap's weights, and each fit's predictions and genes.
    n_fits, samples = sum(experiment.n_fits for experiment in experiments), dataset.shape[0]
    values = 8000 * samples + n_fits * (samples + 500)
    if not task.needs_labels:  # a consensus, and several other matrices of samples × samples
        values += 8 * samples**2 + round(4 * math.prod(dataset.shape) * dataset.density)
    return Request(matrix_megabytes(dataset) + 8 * values / 1e6, len(experiments) + values / 1e7)


class Cost:
    """Of one method on one dataset."""

    def __init__(
        self, dataset: DatasetSpec, experiment: Experiment, listed: dict[str, float], rounds: int = 1
    ) -> None:
        """`rounds` is how often the method runs in one fit."""
        self._rounds = rounds
        self._dataset, self._experiment, self._listed = dataset, experiment, UNKNOWN_COST | listed
        self._restarts = RUNS in experiment.estimator["params"].values()
        self._samples, genes = dataset.shape
        filters = [step.get("top_variance", genes) for step in experiment.steps if isinstance(step, dict)]
        self._genes = min([genes, *filters])

    def of_fits(self, n_fits: int) -> Request:
        stacked = min(n_fits, self._experiment.n_points) * RESTARTS_IN_FOLDS
        megabytes = self._megabytes(stacked) + 8 * n_fits * (self._samples + 500) / 1e6
        return Request(megabytes, n_fits * self._rounds * self._seconds(RESTARTS_IN_FOLDS))

    def of_refit(self) -> Request:
        runs = self._experiment.runs
        clustering = runs * self._samples**2 * self._listed["per_run"] / 1e9
        return Request(
            self._megabytes(runs),
            self._seconds(runs) + clustering + self._experiment.n_splits * self._listed["per_fit"],
        )

    def _seconds(self, restarts: int) -> float:
        per_value = self._listed["linear"] + self._listed["quadratic"] * min(self._samples, self._genes)
        if self._restarts:
            per_value *= restarts * self._dataset.n_classes * math.sqrt(self._dataset.density)
        return self._listed["per_fit"] + self._samples * self._genes * per_value / 1e9

    def _megabytes(self, stacked_restarts: int) -> float:
        samples, genes = self._samples, self._genes
        values = self._listed["copies"] * samples * genes + 6 * min(samples, genes) ** 2
        if self._restarts:
            values += 4 * stacked_restarts * self._dataset.n_classes * (samples + genes)
        return 3 * matrix_megabytes(self._dataset) + 8 * values / 1e6
