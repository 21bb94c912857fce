"""What the check and score jobs call in a discovery study."""

from collections.abc import Mapping, Sequence

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.discovery.cohort import Cohort
from genesieve.discovery.result import Discovery
from genesieve.discovery.stored import ClusterFits
from genesieve.discovery.subtypes import discover
from genesieve.evaluation.splits import Splits


def check(dataset: Dataset, experiment: Experiment) -> int:
    """Raises if the samples, k or the preprocessing will not do. Returns the smallest resample's size."""
    splits = Splits.of(dataset, experiment)
    Cohort.of(dataset, experiment.steps)
    return min(len(split.train) for split in splits.rows)


def score(
    dataset: Dataset,
    experiments: Mapping[str, Experiment],
    fits: Mapping[str, Sequence[ClusterFits]],
    *_: object,
) -> Discovery:
    """The other arguments of a score job say how to rank methods, which takes labels."""
    return discover(dataset, experiments, fits)
