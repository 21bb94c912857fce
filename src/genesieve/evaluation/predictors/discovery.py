"""The predictor of a discovery study."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genesieve.data.matrices import Matrix
from genesieve.evaluation.predictors.clustering import ClusterMatcher
from genesieve.evaluation.predictors.gram import gram_kmeans, gram_of


@dataclass
class Clusterer(ClusterMatcher):
    """k-means on a method's columns at each of `ks`, so that one fit of the method can serve them all."""

    ks: Sequence[int] | None = None

    def _cluster(self, columns: Matrix, seed: int) -> np.ndarray:
        gram = gram_of(columns)
        self.by_k_ = {k: gram_kmeans(gram, k, seed)[0] for k in {self.n_classes, *(self.ks or ())}}
        return self.by_k_[self.n_classes]
