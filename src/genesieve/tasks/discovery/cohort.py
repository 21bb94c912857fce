"""All samples, preprocessed once. With no labels, nothing can leak from one resample to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix, dense, stored
from genesieve.data.preprocess import Preprocessor
from genesieve.data.step_names import Step
from genesieve.evaluation.cluster_limits import SMALLEST_SUBTYPE
from genesieve.evaluation.predictors.gram import distances_of, gram_of

OUTLYING_SDS, OUTLYING_RATIO = 3.0, 1.25


@dataclass(frozen=True)
class Cohort:
    preprocessor: Preprocessor
    X: Matrix
    groups: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, steps: Sequence[Step]) -> Cohort:
        preprocessor = Preprocessor(dataset.spelt_out(steps))
        X = preprocessor.fit_transform(dataset.matrix, genes=dataset.genes)
        return cls(preprocessor, X, dataset.group_codes)

    @cached_property
    def gram(self) -> np.ndarray:
        return gram_of(self.X)

    @cached_property
    def non_negative(self) -> Matrix:
        """X as NMF can take it. Shifting a gene changes no distance."""
        if stored(self.X).min() >= 0:
            return self.X
        return dense(self.X) - dense(self.X).min(axis=0)

    @cached_property
    def is_outlier(self) -> np.ndarray:
        return outliers(self.gram, self.groups)

    @cached_property
    def core(self) -> np.ndarray:
        """The rows that are clustered. An outlier would take a cluster for itself."""
        return np.flatnonzero(~self.is_outlier)


def outliers(gram: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Which samples lie unusually far from the other patients that they would need to form a subtype."""
    order = np.argsort(groups, kind="stable")
    firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    to_groups = np.minimum.reduceat(distances_of(gram)[:, order], firsts, axis=1)
    # The nearest group is the sample's own.
    reach = np.partition(to_groups, SMALLEST_SUBTYPE - 1, axis=1)[:, SMALLEST_SUBTYPE - 1]
    typical, upper = np.quantile(reach, [0.5, 0.75])
    # The upper half alone gives the spread, so that a loose subtype is not judged by a tight one.
    spread = (upper - typical) / 0.6745
    return reach > max(typical + OUTLYING_SDS * spread, OUTLYING_RATIO * upper)
