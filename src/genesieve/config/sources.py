"""A study, with what could and could not be had of its files."""

from dataclasses import dataclass, field
from pathlib import Path

from genesieve.config.settings import DatasetSpec, Study
from genesieve.data.sources import Source
from genesieve.origin import Origin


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
            cohort
            for cohort in self.study.datasets[dataset].validate_on
            if cohort.name not in self.missing_cohorts
        ]

    @property
    def datasets(self) -> list[str]:
        """Those that could be had."""
        return [name for name in self.study.datasets if name not in self.not_run]

    def probe_map(self, dataset: str) -> Path | None:
        return self.probe_map_of(self.study.datasets[dataset])

    def probe_map_of(self, dataset: DatasetSpec) -> Path | None:
        return self.annotation.get(dataset.probe_map) if dataset.probe_map else None
