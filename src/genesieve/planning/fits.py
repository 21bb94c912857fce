"""The fit jobs of a run: each method's hashes, its batches, and the batches that two studies share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from genesieve.config.methods import class_names
from genesieve.config.settings import DatasetSpec, SideFit, Study
from genesieve.errors import InputError
from genesieve.files import digest
from genesieve.planning.batches import FitBatch, Member, fit_batches, twin_key
from genesieve.planning.fingerprint import Code, class_code, part_code
from genesieve.planning.jobs import FitWork, Keyed
from genesieve.planning.parts import parts_of
from genesieve.planning.sizing import Cost

MAX_JOBS = 500_000


@dataclass(frozen=True)
class FitJob:
    batches: dict[str, FitBatch]
    """By the name that each would have as a job of its own. Several differ in their predictors alone."""

    @property
    def name(self) -> str:
        return digest(sorted(self.batches)) if len(self.batches) > 1 else next(iter(self.batches))

    @property
    def work(self) -> FitWork:
        fits = [(member.keyed, numbers) for batch in self.batches.values() for member, numbers in batch]
        return FitWork(fits, receipts=[name for name in self.batches if name != self.name])


class FitPlanner:
    def __init__(self, code_dir: Path, fits_per_job: int | str) -> None:
        self.class_code = cache(lambda name: class_code(name, code_dir))
        self._fits_per_job = fits_per_job
        self._jobs: dict[str, FitJob] = defaultdict(lambda: FitJob({}))

    def add(self, members: Sequence[Member], dataset: str, prepared: Path) -> list[FitJob]:
        """The jobs that fit these members. Add every study's before asking for a job's name."""
        jobs = []
        for batch in fit_batches(members, self._fits_per_job):
            key = [
                (member.keyed.name, member.keyed.fit_key, numbers.start, numbers.stop)
                for member, numbers in batch
            ]
            name = digest(dataset, prepared.name, key)
            jobs.append(self._jobs[digest(dataset, prepared.name, twin_key(batch) or name)])
            jobs[-1].batches[name] = batch
            if len(self._jobs) > MAX_JOBS:
                raise InputError(f"This is over {MAX_JOBS:,} jobs, which is the limit. Raise fits_per_job.")
        return jobs

    def member(self, study: Study, dataset: DatasetSpec, name: str, wanted: SideFit) -> Member:
        experiment, method = wanted.experiment, study.methods[wanted.method]
        settings = asdict(experiment) | {"grid": experiment.axes}
        names = filter(None, [experiment.splitter, experiment.inputs, *class_names(settings)])
        code = list(filter(None, map(self.class_code, names)))
        parts = parts_of(study)
        fitting, refit = part_code(parts.fit), part_code(parts.refit) if parts.refit else Code("")
        # More repeats add splits and change none, and only the refit has runs.
        of_refit = [settings.pop(key) for key in ("runs", "repeats", "fewer_if_large")]
        fit_key = digest(settings, sorted(each.logic for each in code), fitting.logic)
        refit_key = digest(fit_key, of_refit, refit.logic)
        checksums = {
            path: checksum for each in (*code, fitting, refit) for path, checksum in each.files.items()
        }
        keyed = Keyed(name, experiment, fit_key, refit_key, wanted.method, wanted.points, parts)
        cost = Cost(dataset, experiment, method.cost, study.task.rounds(experiment))
        return Member(keyed, cost, checksums, alone=not method.base, label_free=method.label_free)
