"""A discovery study's datasets and results, loaded for its tables and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genesieve.config.settings import DatasetSpec, Study
from genesieve.config.sources import Sources
from genesieve.data.columns import Column
from genesieve.data.dataset import Dataset
from genesieve.data.gene_sets import gene_sets_for
from genesieve.data.probe_maps import gene_symbols
from genesieve.errors import InputError
from genesieve.evaluation.enrichment import enrich
from genesieve.report.tables.cells import point_text
from genesieve.tasks.discovery.associations import Association, associations
from genesieve.tasks.discovery.confounding import by_sex
from genesieve.tasks.discovery.markers import Marker, markers
from genesieve.tasks.discovery.result import Discovery
from genesieve.tasks.discovery.survival import Survival, survival

MOST_TERMS = 20
Term = tuple[int, str, str, int, int, float, float]
"""Subtype, term, name, overlap, size, p and adjusted p."""


@dataclass(frozen=True, eq=False)
class Subtyped:
    """One dataset with its subtypes. With no subtypes, nothing is compared with them."""

    name: str
    data: Dataset
    found: Discovery
    sources: Sources

    @property
    def spec(self) -> DatasetSpec:
        return self.sources.study.datasets[self.name]

    @property
    def has_subtypes(self) -> bool:
        return self.found.k > 1

    @property
    def sizes(self) -> list[int]:
        return np.bincount(self.found.subtypes)[1:].tolist()

    @cached_property
    def symbols(self) -> list[str]:
        return gene_symbols(self.data, self.sources.probe_map(self.name))

    def gene_name(self, gene: int) -> str:
        return self.symbols[gene] or self.data.genes[gene]

    def point_text(self, method: str, point: int) -> str:
        return point_text(self.sources.study.experiments[self.name, method].points()[point])

    @cached_property
    def markers(self) -> dict[int, list[Marker]]:
        """By subtype."""
        listed = markers(self.data, self.spec.steps, self.found, self.sources.study.n_genes)
        subtypes = range(1, len(self.sizes) + 1) if self.has_subtypes else ()
        return {subtype: [marker for marker in listed if marker.subtype == subtype] for subtype in subtypes}

    @cached_property
    def terms(self) -> tuple[list[Term], str]:
        """Each subtype's most enriched terms, and the reason if they were not run."""
        if not self.has_subtypes:
            return [], ""
        try:
            sets, names = gene_sets_for(
                self.data, self.sources.probe_map(self.name), self.sources.study.gene_sets
            )
        except InputError as error:
            return [], str(error)
        if not any(names):
            return [], "No gene has a known human symbol. Give a probe_map, or gene_sets."
        rows: list[Term] = []
        for subtype, listed in self.markers.items():
            table = enrich([names[marker.gene] for marker in listed], sets, names).query("overlap > 0")
            for term, name, _, overlap, size, p, adjusted in table.head(MOST_TERMS).itertuples(index=False):
                rows.append((subtype, term, name, overlap, size, p, adjusted))
        return rows, ""

    @cached_property
    def columns(self) -> dict[str, Column]:
        """What the subtypes are compared with: the annotations, the batches and any labels."""
        columns = self.data.columns_of("category", "number", "batch", "class")
        if self.data.classes and not self.data.columns_of("class"):
            columns["label (of the dataset)" if "label" in columns else "label"] = Column(
                self.data.classes, "class"
            )
        return columns

    @cached_property
    def associations(self) -> list[Association]:
        return associations(self.data, self.columns, self.found.subtypes)

    @cached_property
    def survival(self) -> list[Survival]:
        return survival(self.data, self.found.subtypes)

    def with_sexes_checked(self) -> Subtyped:
        """Here, since the genes' symbols may need a probe map."""
        sexes = by_sex(self.found.centroids, list(map(self.gene_name, self.found.genes)))
        return (
            replace(self, found=replace(self.found, confounders=sexes + self.found.confounders))
            if sexes
            else self
        )


@dataclass(frozen=True)
class DiscoveryResults:
    sources: Sources
    datasets: list[Subtyped]
    """Those that any method ran on."""

    @classmethod
    def load(cls, sources: Sources, files: Mapping[str, Sequence[str]]) -> DiscoveryResults:
        """From the outputs of the earlier jobs, as the plan names them."""
        prepared = dict(zip(sources.datasets, files["datasets"], strict=True))
        scored = filter(sources.study.experiments_on, sources.datasets)
        return cls(
            sources,
            [
                Subtyped(
                    name, Dataset.load(prepared[name]), Discovery.load(path), sources
                ).with_sexes_checked()
                for name, path in zip(scored, files["scores"], strict=True)
            ],
        )

    @property
    def spec(self) -> Study:
        return self.sources.study

    @property
    def not_run(self) -> list[tuple[str, str, str, str]]:
        """Dataset, method, status and reason."""
        rows = [(name, "all", "not run", reason) for name, reason in self.sources.not_run.items()]
        for name in self.sources.datasets:
            skipped = (method for method in self.spec.methods if (name, method) not in self.spec.experiments)
            rows += [
                (name, method, "not run", "The config limits this method to other datasets.")
                for method in skipped
            ]
        for subtyped in self.datasets:
            for method, fault in subtyped.found.faults.items():
                status = "failed in part" if method in subtyped.found.methods else "not applicable"
                rows.append((subtyped.name, method, status, fault))
            if reason := subtyped.terms[1]:
                rows.append((subtyped.name, "enriched terms", "not run", reason))
        missing = self.sources.missing_annotation.items()
        return rows + [(file, "", "annotation missing", why) for file, why in missing]
