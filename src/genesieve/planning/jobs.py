"""What the plan hands to each rule's script."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from genesieve.config.experiment import Experiment
from genesieve.config.settings import Exported, GridPoints, MethodSpec
from genesieve.config.sources import Sources
from genesieve.data.sources import Recipe, Source
from genesieve.files import digest, slug
from genesieve.planning.parts import Parts
from genesieve.planning.sizing import Request


@dataclass(frozen=True)
class Job[Work]:
    output: Path
    inputs: dict[str, list[Path]]
    work: Work
    """What the script is to do. The types are below. The tables get `Sources`, and the page its settings."""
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


class FetchWork(NamedTuple):
    source: Source
    target: Path
    failure: str | None
    """Why a download before planning failed."""


class PrepareWork(NamedTuple):
    recipe: Recipe
    files: list[Path]


class CheckWork(NamedTuple):
    """For one study. The check job gets a list of these."""

    sources: Sources
    datasets: list[str]
    """Those that are worth opening, in the order of the job's inputs."""


class FitWork(NamedTuple):
    fits: list[tuple[Keyed, range]]
    """Each experiment, with the numbers of its fits."""
    receipts: list[str]
    """Further marker files to leave, for a later run of one of the studies that share this job."""


class ScoreWork(NamedTuple):
    experiments: list[Keyed]
    methods: Mapping[str, MethodSpec]
    metrics: tuple[str, ...]
    metric: str
    """The one that tunes and ranks."""
    max_genes: float | None


class RefitWork(NamedTuple):
    dataset: str
    experiments: list[Keyed]
    exported: Exported
    """Says which methods' models are saved."""


class ValidateWork(NamedTuple):
    probe_maps: dict[str, Path | None]
    """By dataset: the training one, and then the cohorts."""
