"""From a dataset and its stored fits to its subtypes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import Matrix
from genesieve.errors import InputError
from genesieve.evaluation.cluster_limits import ks_of
from genesieve.evaluation.predictors.gram import centred, distances_of
from genesieve.methods.nmf.family import NMF
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.confounding import confounders
from genesieve.tasks.discovery.consensus import (
    Measures,
    by_size,
    confidences,
    consensus_clusters,
    consensus_matrix,
    measures,
    stability,
)
from genesieve.tasks.discovery.evidence import choose, weigh
from genesieve.tasks.discovery.gaps import has_gap
from genesieve.tasks.discovery.patients import one_per_patient
from genesieve.tasks.discovery.result import Discovery, MethodResult
from genesieve.tasks.discovery.stored import LEFT_OUT, ClusterFits, joined


class Consensus(NamedTuple):
    """Of the samples that are not outliers."""

    runs: np.ndarray
    clusters: np.ndarray
    measures: Measures

    @classmethod
    def of(cls, runs: np.ndarray, k: int, distances: np.ndarray) -> Consensus:
        matrix = consensus_matrix(runs)
        clusters = consensus_clusters(matrix, k)
        return cls(runs, clusters, measures(matrix, clusters, distances))


def discover(
    dataset: Dataset, experiments: Mapping[str, Experiment], fits: Mapping[str, Sequence[ClusterFits]]
) -> Discovery:
    """Both mappings go by method. The experiments must have the same steps and values of k."""
    first = next(iter(experiments.values()))
    ks, cohort = ks_of(dataset, first), Cohort.of(dataset, first.steps)
    faults = {name: fault for name in experiments if (fault := _fault(fits[name]))}
    # Sorted, so that the order of a config's methods changes nothing.
    runs = {name: joined(fits[name], experiments[name])[..., cohort.core] for name in sorted(experiments)}
    distances = distances_of(cohort.gram[np.ix_(cohort.core, cohort.core)])

    alone: dict[int, dict[str, Consensus]] = {}
    together: dict[int, Consensus] = {}
    by_method = []
    for at, k in enumerate(ks):
        steadiest = {name: _most_stable(method_runs[:, at]) for name, method_runs in runs.items()}
        if not (points := {name: point for name, point in steadiest.items() if point is not None}):
            reasons = "; ".join(f"{name}: {fault}" for name, fault in faults.items())
            raise InputError(f"No method could find {k} clusters ({reasons}). Add kmeans to the methods.")
        alone[k] = {name: Consensus.of(runs[name][point, at], k, distances) for name, point in points.items()}
        together[k] = Consensus.of(
            np.vstack([consensus.runs for consensus in alone[k].values()]), k, distances
        )
        for name, consensus in alone[k].items():
            by_method.append(
                MethodResult(name, k, points[name], *consensus.measures, _ari(consensus, together[k]))
            )

    evidence = weigh(cohort, ks[-1])
    choice = choose(evidence, ks)
    best, members = together[choice.best_tried], alone[choice.best_tried]
    subtypes, confidence = _placed(cohort, best, choice.k)
    matrix = np.eye(len(subtypes), dtype=np.float32)
    matrix[np.ix_(cohort.core, cohort.core)] = consensus_matrix(best.runs)
    sample_factors, gene_factors = _factors(cohort, subtypes, first.seed)
    patients = one_per_patient(dataset, ~cohort.is_outlier)
    gram = centred(cohort.gram[np.ix_(patients, patients)])
    return Discovery(
        choice,
        evidence,
        ks,
        measures=np.array([together[k].measures for k in ks]),
        by_method=by_method,
        faults=faults,
        methods=list(members),
        agreement=np.array([[_ari(one, other) for other in members.values()] for one in members.values()]),
        consensus=matrix,
        subtypes=subtypes + 1,
        confidence=confidence,
        is_outlier=cohort.is_outlier,
        confounders=confounders(dataset, subtypes),
        has_gap=has_gap(_principal_components(gram, max(choice.k - 1, 2)), subtypes[patients]),
        embedding=_principal_components(cohort.gram, 2),
        genes=cohort.preprocessor.kept,
        centroids=_centroids(cohort.X[cohort.core], subtypes[cohort.core]),
        sample_factors=sample_factors,
        gene_factors=gene_factors,
    )


def nearest_subtype(preprocessed: Matrix, centroids: np.ndarray) -> np.ndarray:
    """Numbered from 1."""
    return pairwise_distances_argmin(preprocessed, centroids) + 1


def _fault(parts: Sequence[ClusterFits]) -> str:
    ordered = sorted(parts, key=lambda part: (part.split, part.first_point))
    return next((fault for part in ordered for fault in (part.not_applicable, *part.errors) if fault), "")


def _most_stable(by_point: np.ndarray) -> int | None:
    """Among the grid points that failed on no resample. Where they tie, the earliest."""
    usable = np.flatnonzero((by_point != LEFT_OUT).any(axis=2).all(axis=1)).tolist()
    if len(usable) == 1:
        return usable[0]
    return max(usable, key=lambda point: stability(consensus_matrix(by_point[point])), default=None)


def _ari(one: Consensus, other: Consensus) -> float:
    return float(adjusted_rand_score(one.clusters, other.clusters))


def _placed(cohort: Cohort, consensus: Consensus, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Every sample's subtype, from 0, and the confidence in it."""
    confidence = np.where(cohort.is_outlier, 0.0, 1.0)
    if k == 1:
        return np.zeros(len(confidence), dtype=int), confidence
    subtypes = nearest_subtype(cohort.X, _centroids(cohort.X[cohort.core], consensus.clusters)) - 1
    subtypes[cohort.core] = consensus.clusters
    confidence[cohort.core] = confidences(consensus.runs, consensus.clusters)
    return by_size(subtypes), confidence


def _centroids(X: Matrix, clusters: np.ndarray) -> np.ndarray:
    return np.vstack([X[clusters == cluster].mean(axis=0) for cluster in range(clusters.max() + 1)])


def _principal_components(gram: np.ndarray, count: int) -> np.ndarray:
    spreads, directions = linalg.eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))
    signs = np.sign(directions[np.abs(directions).argmax(axis=0), range(count)])
    return (directions * signs * np.sqrt(np.maximum(spreads, 0)))[:, ::-1]


def _factors(cohort: Cohort, subtypes: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    if not subtypes.any():
        return np.empty((len(subtypes), 0)), np.empty((0, cohort.X.shape[1]))
    nmf = NMF(int(subtypes.max()) + 1, n_init=5, solver="hals", random_state=seed)
    weights = nmf.fit(cohort.non_negative[cohort.core]).transform(cohort.non_negative)
    order = linear_sum_assignment(_centroids(weights, subtypes), maximize=True)[1]
    return weights[:, order], nmf.components_[order]
