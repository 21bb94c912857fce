"""Clustering: k-means on the method's columns, with its clusters matched to classes afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from genesieve.data.matrices import Matrix, narrowed
from genesieve.evaluation.splits import Splits
from genesieve.evaluation.tasks.kmeans import kmeans, squared_distances
from genesieve.evaluation.tasks.predictor import Calls, InSample, Predictor, Run


@dataclass
class ClusterMatcher(Predictor):
    """A sample takes the class that its nearest cluster was matched to on the training samples."""

    n_classes: int
    n_starts: int = 10
    random_state: int = 0
    sees_labels = False

    def fit(self, columns: Matrix, y: np.ndarray) -> Self:
        clusters = self._cluster(narrowed(columns), self.random_state)
        used = np.unique(clusters)
        self.classes_ = match_clusters(y, clusters, self.n_classes)[used]
        if len(used) > 1:
            self.centres_ = np.vstack([columns[clusters == cluster].mean(axis=0) for cluster in used])
        return self

    def classify(self, columns: Matrix) -> Calls:
        if len(self.classes_) == 1:
            return self.always(self.classes_[0], columns.shape[0])
        centres = self.centres_
        if not sparse.issparse(columns):
            # A strong graph term leaves embeddings nearly constant, where distances from the origin cancel.
            columns, centres = columns - centres[0], centres - centres[0]
        distances = np.sqrt(squared_distances(columns, (columns * columns).sum(axis=1), centres).T)
        return Calls(self.classes_[distances.argmin(axis=1)], self._spread(-distances, self.classes_))

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        """Clusters all samples once for each run, taking the method's restarts in turn."""
        restarts = [narrowed(restart) for restart in getattr(method, "embeddings_", [columns])]
        clusters = [self._cluster(restarts[at % len(restarts)], run.seed) for at, run in enumerate(runs)]
        classes = np.array([match_clusters(y, row, self.n_classes)[row] for row in clusters])
        return InSample([run.repeat for run in runs], classes, clusters[0])

    def _cluster(self, columns: Matrix, seed: int) -> np.ndarray:
        return kmeans(columns, self.n_classes, self.n_starts, seed)


def match_clusters(y: np.ndarray, clusters: np.ndarray, k: int) -> np.ndarray:
    """The class of each cluster, by the one-to-one matching with the most samples right."""
    counts = np.bincount(clusters * k + y, minlength=k * k).reshape(k, k)
    return linear_sum_assignment(counts, maximize=True)[1]
