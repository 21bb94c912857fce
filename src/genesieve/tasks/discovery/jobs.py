"""What the check and score jobs call in a discovery study."""

from collections.abc import Mapping, Sequence

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.evaluation.splits import Splits
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.result import Discovery
from genesieve.tasks.discovery.stored import ClusterFits
from genesieve.tasks.discovery.subtypes import discover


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
