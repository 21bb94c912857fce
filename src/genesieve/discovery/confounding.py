"""Whether subtypes follow a batch, or the depth to which the samples were measured."""

from dataclasses import replace

import numpy as np
from scipy import stats
from sklearn.metrics import adjusted_mutual_info_score

from genesieve.data.covariates import covariates
from genesieve.data.dataset import Dataset
from genesieve.discovery.associations import categorical_test
from genesieve.discovery.result import Confounder

DEPTH = "the samples' totals"
STRONG = 0.5
LEVEL = 0.01


def confounders(dataset: Dataset, subtypes: np.ndarray) -> list[Confounder]:
    """Those that go with the subtypes both strongly and beyond chance, strongest first."""
    if not np.ptp(subtypes):
        return []
    found = [Confounder(DEPTH, _depth_strength(dataset, subtypes))]
    for name, column in dataset.batches.items():
        # Samples of unknown batch are no batch of their own.
        is_known = np.array(column) != ""
        cells, own = np.array(column)[is_known], subtypes[is_known]
        if len(set(cells)) > 1 and np.ptp(own) and categorical_test(cells, own)[1] < LEVEL:
            # By the lesser entropy, since a subtype may span several batches, or a batch several subtypes.
            shared = adjusted_mutual_info_score(cells, own, average_method="min")
            found.append(Confounder(name, float(shared)))
    return sorted((one for one in found if one.strength >= STRONG), key=lambda one: -one.strength)


def _depth_strength(dataset: Dataset, subtypes: np.ndarray) -> float:
    """The share of the variance in depth that lies between subtypes, less what chance would put there."""
    strength, names = 0.0, np.unique(subtypes)
    between, within = len(names) - 1, len(subtypes) - len(names)
    for depth in np.asarray(covariates(replace(dataset, batches={})).matrix).T:
        if np.ptp(depth):
            left = sum(depth[subtypes == name].var() * np.sum(subtypes == name) for name in names)
            share = left / (depth.var() * len(depth))
            if stats.beta.cdf(share, within / 2, between / 2) < LEVEL:  # the F test
                strength = max(strength, float(1 - share * (between + within) / within))
    return strength
