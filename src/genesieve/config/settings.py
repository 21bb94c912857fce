"""A config as checked, typed settings. Plain data, so that planning loads no NumPy."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from genesieve.config.experiment import Experiment
from genesieve.config.tasks import Task
from genesieve.data.sources import Recipe, Source
from genesieve.data.step_names import Step

BATCH_ONLY = "batch_only"
"""The baseline that every study gets on a user's own data."""
GridPoints = Literal["tuned", "first", "all"]
"""Which to fit on all samples: those that cross-validation chose, the first, or each to keep the best."""
Exported = Literal["none", "answer", "all"]
"""Which of a dataset's final models are kept in a form that can be saved."""
Faults = dict[tuple[str, str], str]
"""Why a method cannot be used, by the names of its study and itself."""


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
    subset_of: str | None = None
    """The dataset of which this one has some samples and genes."""
    diseases: tuple[str, ...] = ()
    probe_map: Source | Path | None = None
    wants_probe_map: bool = False
    """Whether the config names it, so that it is fetched whatever the study's `annotation`."""
    species: str = "human"
    cite: tuple[str, ...] = ()
    validate_on: tuple[DatasetSpec, ...] = ()
    """Other cohorts, to test its final models on."""
    has_own_steps: bool = False
    """Whether the config chose the steps, so that no task changes them."""
    annotations: Path | None = None
    """A table of facts about the samples."""

    @property
    def is_users_own(self) -> bool:
        recipes = self.recipe.walk() if self.recipe else []
        return any(recipe.is_users_own for recipe in recipes)

    @property
    def files(self) -> list[Source | Path]:
        return [file for recipe in self.recipe.walk() for file in recipe.files] if self.recipe else []


@dataclass(frozen=True)
class MethodSpec:
    name: str
    base: str | None = None
    """The catalogue method that this one is, or is a variant of."""
    description: str = ""
    cite: tuple[str, ...] = ()
    baseline: bool = False
    control: bool = False
    """A baseline that uses no gene's merit, so it is never the answer."""
    variant: bool = False
    """A side comparison, left out of rankings and recommendations."""
    added: bool = False
    """Whether it is the user's own class, or was added to a study that is extended."""
    label_free: bool = False
    """Whether one fit can serve both tasks."""
    cost: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class SideFit:
    """A fit on all samples that a paper's table or figure shows. It is neither cross-validated nor ranked."""

    experiment: Experiment
    method: str
    """The study's method that it is a form of."""
    points: GridPoints = "tuned"


@dataclass(frozen=True)
class Study:
    name: str
    task: Task
    datasets: dict[str, DatasetSpec]
    methods: dict[str, MethodSpec]
    experiments: dict[tuple[str, str], Experiment]
    """By (dataset, method). A method that is limited to some datasets has no entry for the others."""
    side_fits: dict[str, dict[str, SideFit]] = field(default_factory=dict)
    """By dataset and name."""
    title: str = ""
    paper: str | None = None
    metric: str = "balanced_accuracy"
    """What tunes and ranks."""
    max_genes: float | None = None
    """The largest panel to recommend, which may be infinite. With None, the top method is the answer."""
    n_genes: int = 100
    """How many genes a list has."""
    folds: int = 5
    runs: int = 50
    seed: int = 0
    gene_sets: Path | None = None
    """A user's GMT file, in place of GO."""
    disease_pool: Path | None = None
    """A user's pool, in place of the open one."""
    disease_scores: Source | None = None
    """The open gene–disease scores, where the study downloads annotation."""

    def experiments_on(self, dataset: str) -> dict[str, Experiment]:
        """By method, in the study's order."""
        return {m: self.experiments[dataset, m] for m in self.methods if (dataset, m) in self.experiments}

    def exported_on(self, dataset: str) -> Exported:
        spec = self.datasets[dataset]
        if spec.validate_on or (self.task.saves_models and spec.is_users_own):
            return "all"
        return "answer" if self.task.saves_models else "none"

    @property
    def all_datasets(self) -> list[DatasetSpec]:
        """With the validation cohorts."""
        return [spec for dataset in self.datasets.values() for spec in (dataset, *dataset.validate_on)]

    @property
    def annotation_files(self) -> list[Source | Path]:
        """The probe maps and disease scores."""
        files = [*(dataset.probe_map for dataset in self.all_datasets), self.disease_scores]
        return [file for file in files if file]

    @property
    def own_files(self) -> list[Path]:
        """Every input that the user gave by its path."""
        files = [file for dataset in self.all_datasets for file in dataset.files]
        others = [*self.annotation_files, self.gene_sets, self.disease_pool]
        return [file for file in (*files, *others) if isinstance(file, Path)]
