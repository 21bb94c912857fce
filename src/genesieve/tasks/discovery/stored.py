"""The clusters of each resample, as they are stored. Every consensus and measure is a function of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genesieve.config.experiment import Experiment
from genesieve.evaluation.predictions import FitFolder

LEFT_OUT = -1


class ClusterFits(NamedTuple):
    """One method at consecutive grid points on one resample."""

    split: int
    first_point: int
    clusters: np.ndarray
    """Points × ks × samples. `LEFT_OUT` for a sample not drawn, an outlier, and all of a failed fit."""
    errors: list[str]
    """For each point, its first error, or empty."""
    not_applicable: str = ""
    """Why the method cannot be used. If set, the clusters mean nothing."""


def joined(parts: Sequence[ClusterFits], experiment: Experiment) -> np.ndarray:
    """Points × ks × resamples × samples."""
    parts = [part for part in parts if part.split < experiment.n_splits]
    found = {(part.split, part.first_point + at) for part in parts for at in range(len(part.errors))}
    if len(found) < experiment.n_fits:
        raise FileNotFoundError("Some stored fits are gone. Delete work/fits/ in the output folder.")
    _, n_ks, n_samples = parts[0].clusters.shape
    whole = np.empty((experiment.n_points, n_ks, experiment.n_splits, n_samples), dtype=np.int16)
    for part in parts:
        whole[part.first_point : part.first_point + len(part.errors), :, part.split] = part.clusters
    return whole


class ClusterFolder(FitFolder):
    part_type = ClusterFits
