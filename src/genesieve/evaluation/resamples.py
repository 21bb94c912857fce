"""The splits of a discovery study."""

import numpy as np

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.evaluation.cluster_limits import ks_of
from genesieve.evaluation.splits import Split, Splits, derive_seed

SHARE = 0.8


def resamples(dataset: Dataset, experiment: Experiment) -> Splits:
    """One split for each repeat. It trains on a share of the groups, drawn without replacement."""
    ks_of(dataset, experiment)  # refuses too few samples
    groups, rows = dataset.group_codes, []
    n_groups = int(groups.max()) + 1
    for repeat in range(experiment.repeats):
        random = np.random.default_rng(derive_seed(experiment.seed, "resample", repeat))
        is_drawn = (random.permutation(n_groups) < round(SHARE * n_groups))[groups]
        rows.append(Split(repeat, 0, np.flatnonzero(is_drawn), np.flatnonzero(~is_drawn)))
    return Splits(rows)
