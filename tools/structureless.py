"""Data with a real cohort's gene correlations and no subtypes, in several disguises."""

from collections.abc import Callable
from typing import Any

import numpy as np

from genesieve.data.dataset import Dataset

Draw = Callable[[np.ndarray, np.random.Generator], Dataset]


def _dataset(matrix: np.ndarray, **more: Any) -> Dataset:
    n_samples, n_genes = matrix.shape
    return Dataset(matrix, [f"s{i}" for i in range(n_samples)], [f"g{j}" for j in range(n_genes)], **more)


def _mixed(X: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Samples with X's means and covariance, from uncorrelated scores of variance 1 on its components."""
    centred = X - X.mean(axis=0)
    directions = np.linalg.eigh(centred @ centred.T)[1]
    return X.mean(axis=0) + scores @ directions.T @ centred / np.sqrt(len(X) - 1)


def gaussian(X: np.ndarray, random: np.random.Generator) -> Dataset:
    return _dataset(_mixed(X, random.normal(size=(len(X), len(X)))))


def skewed_genes(X: np.ndarray, random: np.random.Generator) -> Dataset:
    """Each gene keeps its own real values, in the order of a Gaussian draw."""
    ranks = gaussian(X, random).matrix.argsort(axis=0).argsort(axis=0)
    return _dataset(np.take_along_axis(np.sort(X, axis=0), ranks, axis=0))


def skewed_factors(X: np.ndarray, random: np.random.Generator) -> Dataset:
    """Each component has a gamma distribution, of skewness 1."""
    return _dataset(_mixed(X, (random.gamma(4, size=(len(X), len(X))) - 4) / 2))


def heavy_tails(X: np.ndarray, random: np.random.Generator) -> Dataset:
    """A multivariate t with 10 degrees of freedom: some samples are noisier than others."""
    sizes = np.sqrt(8 / random.chisquare(10, size=(len(X), 1)))
    return _dataset(_mixed(X, sizes * random.normal(size=(len(X), len(X)))))


def counts(X: np.ndarray, random: np.random.Generator) -> Dataset:
    """Negative binomial counts at uneven depths."""
    logs = gaussian(X, random).matrix
    means = 2 ** (logs - np.median(logs) + 5) * random.lognormal(0, 0.4, size=(len(X), 1))
    reads = random.poisson(means * random.gamma(10, 0.1, size=X.shape))
    return _dataset(reads.astype(float), suggested_steps=["median_ratio", "log2"])


def two_outliers(X: np.ndarray, random: np.random.Generator) -> Dataset:
    dataset = gaussian(X, random)
    dataset.matrix[:2] += random.uniform(0.5, 3) * X.std(axis=0) * random.normal(size=X.shape[1])
    return dataset


def replicates(X: np.ndarray, random: np.random.Generator) -> Dataset:
    """Three samples from each patient."""
    patients = np.arange(len(X)) // 3
    noise = 0.2 * X.std(axis=0) * random.normal(size=X.shape)
    return _dataset(gaussian(X, random).matrix[patients] + noise, groups=[f"p{at}" for at in patients])


KINDS: list[Draw] = [gaussian, skewed_genes, skewed_factors, heavy_tails, counts, two_outliers, replicates]
