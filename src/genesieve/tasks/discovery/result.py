"""All that a discovery study finds in one dataset."""

import os
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from genesieve.data.archive import read_archive, write_archive
from genesieve.tasks.discovery.evidence import Choice, Evidence


class MethodResult(NamedTuple):
    """One method at one k, at its most stable grid point."""

    method: str
    k: int
    point: int
    pac: float
    cophenetic: float
    silhouette: float
    ari: float
    """With the clusters of all methods together."""


class Confounder(NamedTuple):
    name: str
    """A batch column, `confounding.DEPTH` or `confounding.SEX`."""
    strength: float
    """From 0, for chance, to 1."""


@dataclass(frozen=True)
class Discovery:
    choice: Choice
    evidence: Evidence
    ks: list[int]
    """Those that were tried. The evidence may cover more."""
    measures: np.ndarray
    """Ks × (PAC, cophenetic correlation, silhouette), of all methods together."""
    by_method: list[MethodResult]
    faults: dict[str, str]
    """By method: why it could not be used, or the first error that it met."""
    methods: list[str]
    """Those that make up the consensus."""
    agreement: np.ndarray
    """Methods × methods: the ARI at `choice.best_tried`."""
    consensus: np.ndarray
    """Samples × samples, at `choice.best_tried`. An outlier is 0 with all others."""
    subtypes: np.ndarray
    """Numbered from 1, largest first. All are 1 if there are no subtypes."""
    confidence: np.ndarray
    is_outlier: np.ndarray
    """These samples were not clustered. Each has the nearest subtype, with confidence 0."""
    confounders: list[Confounder]
    has_gap: bool
    """Whether any two neighbouring subtypes are separate, and not stretches of one gradient."""
    embedding: np.ndarray
    """Samples × the first two principal components."""
    genes: np.ndarray
    """The preprocessed columns, as indices into the dataset's genes."""
    centroids: np.ndarray
    """Subtypes × preprocessed columns."""
    sample_factors: np.ndarray
    """NMF's samples × k. It has no columns if there are no subtypes."""
    gene_factors: np.ndarray
    """NMF's k × preprocessed columns. The factors are in the order of the subtypes that use them most."""

    @property
    def k(self) -> int:
        return self.choice.k

    @property
    def finding(self) -> str:
        if self.k == 1:
            return "no signal"
        if self.confounders:
            return "confounded"
        return "signal" if self.has_gap else "gradient"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_archive(path, asdict(self))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Discovery:
        content = read_archive(path)
        content["choice"], content["evidence"] = Choice(*content["choice"]), Evidence(**content["evidence"])
        content["by_method"] = [MethodResult(*row) for row in content["by_method"]]
        content["confounders"] = [Confounder(*row) for row in content["confounders"]]
        return cls(**content)
