"""What the plan hands to each rule's script."""

from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from genesieve.config.experiment import Experiment
from genesieve.config.settings import DatasetSpec, GridPoints, Study
from genesieve.data.sources import Source
from genesieve.evaluation.tasks.task import Parts
from genesieve.files import digest, slug
from genesieve.origin import Origin
from genesieve.planning.sizing import Request


@dataclass(frozen=True)
class Job:
    output: Path
    inputs: dict[str, list[Path]]
    work: Any
    """What the script is to do. Each rule has a type of its own."""
    code_dir: Path
    """Where a user's own modules lie."""
    request: Request = field(default_factory=lambda: Request(0, 0))
    checksums: dict[Path, str] = field(default_factory=dict)
    """Of the files that the job's name stands for, and that could be edited during the run."""


@dataclass(frozen=True)
class Keyed:
    """An experiment, with hashes of its settings and of the code that computes it."""

    name: str
    experiment: Experiment
    fit_key: str
    refit_key: str
    method: str
    """The study's method: its own name, unless it is a side fit."""
    points: GridPoints
    parts: Parts

    def fit_folder(self, parent: Path, dataset_checksum: str) -> Path:
        return parent / f"{slug(self.name)}-{digest(self.fit_key, dataset_checksum)}"

    def stored_fits(self, parent: Path, dataset_checksum: str) -> Any:
        """The task's view of that folder. It loads NumPy."""
        return resolve_name(self.parts.folder)(self.fit_folder(parent, dataset_checksum))

    def refit_file(self, parent: Path, dataset_checksum: str, choice: Any) -> Path:
        return parent / f"{slug(self.name)}-{digest(self.refit_key, dataset_checksum, choice)}.npz"


@dataclass(frozen=True)
class Sources:
    """What a study's tables are built from, apart from its results."""

    study: Study
    not_run: dict[str, str]
    """The reason, for each dataset that could not be had."""
    annotation: dict[Source | Path, Path]
    """Where each probe map and the disease scores are on disk."""
    missing_annotation: dict[str, str]
    """The reason, by file name."""
    checksums: dict[str, str]
    """The SHA-256 or git blob id of every input file, by name."""
    missing_cohorts: dict[str, str] = field(default_factory=dict)
    """The reason, for each validation cohort that could not be had."""
    origin: Origin = field(default_factory=Origin)

    def cohorts(self, dataset: str) -> list[DatasetSpec]:
        """Those that the dataset is validated on."""
        return [
            own for own in self.study.datasets[dataset].validate_on if own.name not in self.missing_cohorts
        ]

    @property
    def datasets(self) -> list[str]:
        """Those that could be had."""
        return [name for name in self.study.datasets if name not in self.not_run]

    def probe_map(self, dataset: str) -> Path | None:
        return self.probe_map_of(self.study.datasets[dataset])

    def probe_map_of(self, dataset: DatasetSpec) -> Path | None:
        return self.annotation.get(dataset.probe_map) if dataset.probe_map else None
