"""Whether there are subtypes, and how many.

Consensus clustering finds stable clusters in a single cloud too. So k-means on the samples is compared with
k-means on references: the same samples rotated at random, which keeps the covariance of every pair of genes
and leaves no clusters. For Gaussian data, the samples and their references have the same distribution.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genesieve.config.discovery import KS
from genesieve.evaluation.cluster_limits import SMALLEST_SUBTYPE
from genesieve.evaluation.predictors.gram import centred, gram_kmeans
from genesieve.tasks.discovery.cohort import Cohort

N_DRAWS, REFERENCES_PER_DRAW = 20, 10
MOST_PATIENTS = 300
"""In one draw. A reference's time is cubic in them."""
LEVEL = 0.01
LEAST_EFFECT = 0.4
"""Of z / √patients. With enough samples, mere skew would be significant."""
CLOSE = 0.85
"""A score or z that is within this ratio of another is close to it."""


@dataclass(frozen=True)
class Evidence:
    """Each array has an entry for each of `ks`."""

    ks: list[int]
    gap: np.ndarray
    """The references' mean log within-cluster sum of squares, less that of the samples."""
    sd: np.ndarray
    """Of one reference's log sum of squares."""
    p: np.ndarray
    """Adjusted for trying every k. It cannot be less than one in the number of references."""
    smallest: np.ndarray
    """How many patients the smallest cluster has."""
    needed_z: float

    @property
    def z(self) -> np.ndarray:
        return self.gap / self.sd

    @property
    def score(self) -> np.ndarray:
        """The gap per cluster. In real tumours the gap itself goes on rising slowly with k."""
        return self.gap / self.ks


class Choice(NamedTuple):
    k: int
    """1 if there are no subtypes."""
    runner_up: int | None
    """Another k that is close. It is 1 if the subtypes only just pass the test."""
    best_tried: int
    """The best of the values that were asked for, whether or not there are subtypes."""
    better_untried: int | None
    """A k that was not asked for and has more support."""


def weigh(cohort: Cohort, largest_k: int = KS[-1], seed: int = 0) -> Evidence:
    """The evidence from k = 2 to at least `largest_k`.

    It takes no seed from the study, so that the number of subtypes is a function of the data alone.
    """
    random, groups = np.random.default_rng(seed), cohort.groups
    n_patients = len(np.unique(groups[cohort.core]))
    ks = list(range(2, max(largest_k, min(KS[-1], n_patients // SMALLEST_SUBTYPE)) + 1))
    observed, references = [], []
    for _ in range(N_DRAWS):
        # One sample from each patient: replicates are not independent, and their mean could mix tissues.
        shuffled = random.permutation(cohort.core)
        rows = shuffled[np.sort(np.unique(groups[shuffled], return_index=True)[1])[:MOST_PATIENTS]]
        gram = centred(cohort.gram[np.ix_(rows, rows)])
        spectrum = np.maximum(np.linalg.eigvalsh(gram)[1:], 0)
        observed.append(_log_within(gram, ks, random))
        references.append(
            [_log_within(rotated(spectrum, random), ks, random) for _ in range(REFERENCES_PER_DRAW)]
        )
    expected = np.mean(references, axis=1)
    gap = (expected - observed).mean(axis=0)
    # A reference is part of its own mean, which shrinks its departure from it.
    chance = np.vstack(references - expected[:, None]) / math.sqrt(1 - 1 / REFERENCES_PER_DRAW)
    sd = np.maximum(chance.std(axis=0), 1e-9)
    highest = (-chance / sd).max(axis=1)
    p = (1 + (highest[:, None] >= gap / sd).sum(axis=0)) / (1 + len(highest))
    needed_z = max(float(np.quantile(highest, 1 - LEVEL)), LEAST_EFFECT * math.sqrt(len(rows)))
    return Evidence(ks, gap, sd, p, _smallest_clusters(cohort, ks, seed), needed_z)


def rotated(spectrum: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A centred Gram matrix with these eigenvalues, besides its 0, and random eigenvectors."""
    draws = random.normal(size=(len(spectrum) + 1, len(spectrum)))
    scores = np.linalg.qr(draws - draws.mean(axis=0))[0] * np.sqrt(spectrum)
    return scores @ scores.T


def _log_within(gram: np.ndarray, ks: list[int], random: np.random.Generator) -> np.ndarray:
    seed = int(random.integers(2**31))
    within = np.array([gram_kmeans(gram, k, seed)[1] for k in ks])
    return np.log(np.maximum(within / (gram.trace() or 1), 1e-9))


def _smallest_clusters(cohort: Cohort, ks: list[int], seed: int) -> np.ndarray:
    gram, groups = cohort.gram[np.ix_(cohort.core, cohort.core)], cohort.groups[cohort.core]
    found = {k: gram_kmeans(gram, k, seed, n_starts=30)[0] for k in ks}
    return np.array([min(len(set(groups[found[k] == cluster])) for cluster in range(k)) for k in ks])


def choose(evidence: Evidence, tried: Sequence[int]) -> Choice:
    """Whether there are subtypes is judged at every k of the evidence, and how many among those `tried`."""
    is_sound = evidence.smallest >= SMALLEST_SUBTYPE
    strength = evidence.z[is_sound].max(initial=0) / evidence.needed_z
    merit = dict(zip(evidence.ks, zip(is_sound, evidence.score, strict=True), strict=True))
    ranked = sorted(evidence.ks, key=merit.__getitem__, reverse=True)
    best, *others = (k for k in ranked if k in tried)
    if strength < 1:
        return Choice(1, best if strength > CLOSE else None, best, None)
    runner_up = None
    if strength < 1 / CLOSE:
        runner_up = 1
    elif others and merit[others[0]] >= (True, CLOSE * merit[best][1]):
        runner_up = others[0]
    return Choice(best, runner_up, best, None if ranked[0] == best else ranked[0])
