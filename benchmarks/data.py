"""Benchmark inputs of any shape, with the value ranges and correlations of real expression data."""

from functools import cache
from pathlib import Path

import numpy as np

from genesieve.data import recipes

COHORTS = ("ACC", "CHOL", "DLBC", "UCS")
NOISE = 0.2
"""The standard deviation of the logarithm of the factor that multiplies each value."""


@cache
def real_cohorts(mirror: Path | None) -> tuple[np.ndarray, np.ndarray]:
    """Samples and their classes: four TCGA cohorts from the mirror, or without one the shipped ALL_AML."""
    if mirror is None:
        return np.asarray(recipes.all_aml().matrix), np.array(recipes.all_aml().classes)
    cohorts = [recipes.tcga(mirror / f"{name}.rnaseq.20160128.rda").matrix for name in COHORTS]
    return np.vstack(cohorts), np.repeat(COHORTS, [len(cohort) for cohort in cohorts])


def real_samples(mirror: Path | None) -> np.ndarray:
    return real_cohorts(mirror)[0]


def labelled_cohorts(
    mirror: Path | None, n_samples: int, n_genes: int = 20502, seed: int = 0
) -> tuple[np.ndarray, list[str]]:
    """Samples × genes, and classes. A real sample or gene is reused only after all the others."""
    rng = np.random.default_rng(seed)
    real, classes = real_cohorts(mirror)
    samples = np.resize(rng.permutation(real.shape[0]), n_samples)
    genes = np.resize(rng.permutation(real.shape[1]), n_genes)
    X = real[np.ix_(samples, genes)].astype(np.float64, copy=False)
    for sample in X:
        sample *= rng.lognormal(sigma=NOISE, size=n_genes)
    return X, classes[samples].tolist()


def resampled_cohorts(mirror: Path | None, n_samples: int, n_genes: int = 20502, seed: int = 0) -> np.ndarray:
    return labelled_cohorts(mirror, n_samples, n_genes, seed)[0]
