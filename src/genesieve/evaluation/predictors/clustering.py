"""Clustering: k-means on the method's columns, or the method's own clusters, matched to classes."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn.base import DensityMixin, clone
from sklearn.pipeline import Pipeline

from genesieve.config.experiment import N_CLASSES
from genesieve.data.matrices import Matrix, narrowed
from genesieve.evaluation.estimators import as_fitted_on, clusters_itself, imported
from genesieve.evaluation.predictors.kmeans import kmeans, squared_distances
from genesieve.evaluation.predictors.predictor import Calls, InSample, Predictor, Run
from genesieve.evaluation.splits import Splits


@dataclass
class ClusterMatcher(Predictor):
    """A sample takes the class that its nearest cluster was matched to on the training samples."""

    n_classes: int
    n_starts: int = 10
    random_state: int = 0
    sees_labels = False

    def fit(self, columns: Matrix, y: np.ndarray) -> Self:
        return self._match(columns, self._cluster(narrowed(columns), self.random_state), y)

    def with_defaults(self, estimator: dict[str, Any]) -> dict[str, Any]:
        """A clusterer is asked for as many clusters as there are classes, as k-means is."""
        made = imported(estimator["class"])
        name = "n_components" if issubclass(made, DensityMixin) else "n_clusters"
        if not callable(getattr(made, "fit_predict", None)) or name not in inspect.signature(made).parameters:
            return estimator
        return estimator | {"params": {name: N_CLASSES} | estimator.get("params", {})}

    def within(self, method: Any, X: Matrix, y: np.ndarray) -> Predictor | None:
        if not clusters_itself(method):
            return None
        predictor = OwnClusters(self.n_classes)
        predictor.method = method
        return predictor._match(X, _clusters_of(method, as_fitted_on(method, X)), y)

    def _match(self, columns: Matrix, clusters: np.ndarray, y: np.ndarray) -> Self:
        self.names_, self.clusters_ = np.unique(clusters, return_inverse=True)
        self.classes_ = match_clusters(y, self.clusters_, self.n_classes)[: len(self.names_)]
        if len(self.names_) > 1:
            self.centres_ = np.vstack([columns[clusters == name].mean(axis=0) for name in self.names_])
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
        return self._passes(clusters, y, runs)

    def _passes(self, clusters: list[np.ndarray], y: np.ndarray, runs: Sequence[Run]) -> InSample:
        classes = np.array([match_clusters(y, row, self.n_classes)[row] for row in clusters])
        return InSample([run.repeat for run in runs], classes, clusters[0])

    def _cluster(self, columns: Matrix, seed: int) -> np.ndarray:
        return kmeans(columns, self.n_classes, self.n_starts, seed)


class OwnClusters(ClusterMatcher):
    """A method that is itself a clusterer. It places new samples too, if it can."""

    method: Any

    def classify(self, columns: Matrix) -> Calls:
        nearest = super().classify(columns)
        if not hasattr(self.method, "predict"):
            return nearest
        clusters = np.asarray(self.method.predict(as_fitted_on(self.method, columns)))
        is_named = clusters[:, None] == self.names_
        classes = np.where(is_named.any(axis=1), self.classes_[is_named.argmax(axis=1)], nearest.classes)
        return nearest._replace(classes=classes)

    def in_sample(
        self, method: Any, columns: Matrix, y: np.ndarray, splits: Splits, runs: Sequence[Run]
    ) -> InSample:
        seeded = [name for name in method.get_params() if name.endswith("random_state")]
        clusters = [self.clusters_] * len(runs)
        X = as_fitted_on(method, columns)
        for at, run in enumerate(runs if seeded else ()):
            again = clone(method).set_params(**dict.fromkeys(seeded, run.seed)).fit(X)
            clusters[at] = np.unique(_clusters_of(again, X), return_inverse=True)[1]
        return self._passes(clusters, y, runs)


def _clusters_of(fitted: Any, X: Matrix) -> np.ndarray:
    last = fitted[-1] if isinstance(fitted, Pipeline) else fitted
    clusters = np.asarray(last.labels_ if hasattr(last, "labels_") else fitted.predict(X))
    if clusters.shape != X.shape[:1]:
        raise ValueError(f"labels_ must give each of {X.shape[0]} samples a cluster, not {clusters.shape}")
    return clusters


def match_clusters(y: np.ndarray, clusters: np.ndarray, k: int) -> np.ndarray:
    """The class of each cluster, by the one-to-one matching with the most samples right.

    Clusters beyond the k-th take the largest class. Their own majority would reward ever more clusters.
    """
    n_clusters = max(k, clusters.max() + 1)
    counts = np.bincount(clusters * k + y, minlength=n_clusters * k).reshape(n_clusters, k)
    matched, labels = linear_sum_assignment(counts, maximize=True)
    classes = np.full(n_clusters, np.bincount(y).argmax())
    classes[matched] = labels
    return classes
