"""The consensus of many clusterings, and the usual measures of it. `runs` is always runs × samples."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_score

from genesieve.evaluation.predictors.clustering import match_clusters
from genesieve.evaluation.predictors.gram import gram_kmeans
from genesieve.tasks.discovery.stored import LEFT_OUT

AMBIGUOUS = 0.1, 0.9


class Measures(NamedTuple):
    pac: float
    """The proportion of ambiguously clustered pairs."""
    cophenetic: float
    silhouette: float
    """Of the consensus clusters, by Euclidean distance over the preprocessed genes."""


def consensus_matrix(runs: np.ndarray) -> np.ndarray:
    """For each pair, the share of the runs that held both in which they were in one cluster."""
    members = np.vstack([run == np.arange(run.max() + 1)[:, None] for run in runs]).astype(np.float32)
    drawn = (runs != LEFT_OUT).astype(np.float32)
    matrix = (members.T @ members).astype(float) / np.maximum(drawn.T @ drawn, 1)
    np.fill_diagonal(matrix, 1)
    return matrix


def stability(matrix: np.ndarray) -> float:
    """Fleiss' kappa over pairs. PAC would be best for a method that puts all samples in one cluster."""
    pairs = squareform(matrix, checks=False)
    by_chance = pairs.mean() * (1 - pairs.mean())
    return float(1 - np.mean(pairs * (1 - pairs)) / by_chance) if by_chance else 0.0


def consensus_clusters(matrix: np.ndarray, k: int) -> np.ndarray:
    """Numbered from 0, largest first. Cutting a tree would give an unsettled sample a cluster to itself."""
    return by_size(gram_kmeans(matrix, k, seed=0, n_starts=30)[0])


def by_size(clusters: np.ndarray) -> np.ndarray:
    _, firsts, codes, sizes = np.unique(clusters, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[codes]


def measures(matrix: np.ndarray, clusters: np.ndarray, distances: np.ndarray) -> Measures:
    pairs = squareform(matrix, checks=False)
    pac = np.mean((pairs > AMBIGUOUS[0]) & (pairs < AMBIGUOUS[1]))
    cophenetic = cophenet(linkage(1 - pairs, "average"), 1 - pairs)[0] if np.ptp(pairs) else np.nan
    silhouette = silhouette_score(distances, clusters, metric="precomputed") if clusters.any() else np.nan
    return Measures(float(pac), float(cophenetic), float(silhouette))


def confidences(runs: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """For each sample, the share of its runs that put it in the cluster that matches its own."""
    agreed = np.zeros(len(clusters))
    for run in runs.astype(int):
        drawn = run != LEFT_OUT
        matched = match_clusters(clusters[drawn], run[drawn], clusters.max() + 1)
        agreed[drawn] += matched[run[drawn]] == clusters[drawn]
    return agreed / np.maximum((runs != LEFT_OUT).sum(axis=0), 1)
