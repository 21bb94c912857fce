"""Which fits share a job. Methods that share one also share each split's preprocessing."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from genesieve.planning.jobs import Keyed
from genesieve.planning.sizing import JOB_SECONDS, Cost, Request


@dataclass(frozen=True)
class Member:
    """One method's work on one dataset, to be put into batches."""

    keyed: Keyed
    cost: Cost
    checksums: dict[Path, str]
    """Of its code."""
    alone: bool
    """A user's own method gets jobs of its own, so that a crash in it stops no other."""
    label_free: bool
    """Such methods are batched apart, so that a study of the other task may have the same batches."""

    @property
    def seconds_per_split(self) -> float:
        return self.cost.of_fits(self.keyed.experiment.n_points).seconds

    @property
    def refit_request(self) -> Request:
        if self.keyed.points == "all":
            return self.cost.of_fits(self.keyed.experiment.n_points)
        return self.cost.of_refit()


FitBatch = list[tuple[Member, range]]
"""Each member's fit numbers."""


def fit_batches(members: Sequence[Member], fits_per_job: int | str) -> Iterator[FitBatch]:
    if isinstance(fits_per_job, int):
        for member in members:
            yield from _slices(member, fits_per_job)
        return
    kinds = ([member for member in members if member.label_free == kind] for kind in (True, False))
    for group in (
        group for kind in kinds for group in _groups(kind, lambda member: member.seconds_per_split)
    ):
        seconds, experiment = sum(member.seconds_per_split for member in group), group[0].keyed.experiment
        if seconds > JOB_SECONDS:  # one method, whose grid takes several jobs on each split
            yield from _slices(group[0], math.ceil(experiment.n_points / math.ceil(seconds / JOB_SECONDS)))
            continue
        n_jobs = math.ceil(experiment.n_splits / int(JOB_SECONDS / seconds))
        for splits in _ranges(experiment.n_splits, math.ceil(experiment.n_splits / n_jobs)):
            yield [(member, _fits_on(splits, member)) for member in group]


def twin_key(batch: FitBatch) -> str | None:
    """The same for batches of label-free methods that differ in their predictors alone."""
    if not all(member.label_free for member, _ in batch):
        return None
    return repr(
        [(replace(member.keyed.experiment, predictor={}, runs=0), numbers) for member, numbers in batch]
    )


def refit_batches(members: Sequence[Member]) -> list[list[Member]]:
    return _groups(members, lambda member: member.refit_request.seconds)


def _groups(members: Sequence[Member], seconds: Callable[[Member], float]) -> list[list[Member]]:
    """Each member joins the first group that has room, so one more at the end moves no other."""
    shared: list[list[Member]] = []
    for member in (member for member in members if not member.alone):
        group = next((group for group in shared if sum(map(seconds, [*group, member])) <= JOB_SECONDS), None)
        if group:
            group.append(member)
        else:
            shared.append([member])
    return shared + [[member] for member in members if member.alone]


def _slices(member: Member, size: int) -> Iterator[FitBatch]:
    return ([(member, numbers)] for numbers in _ranges(member.keyed.experiment.n_fits, size))


def _ranges(total: int, size: int) -> list[range]:
    return [range(start, min(start + size, total)) for start in range(0, total, size)]


def _fits_on(splits: range, member: Member) -> range:
    n_points = member.keyed.experiment.n_points
    return range(splits.start * n_points, splits.stop * n_points)
