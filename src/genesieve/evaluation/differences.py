"""The paired difference between two methods on one dataset, under the noise of samples and of repeats."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from genesieve.data.dataset import Dataset
from genesieve.evaluation.metrics import METRICS, sample_weights

LEVEL = 0.05
# A sample is tested, and also trains the models that test the others. On noise that doubles the variance.
TRAINING_NOISE = 2.0


class Tally(NamedTuple):
    shares: np.ndarray
    """Repeats × samples × classes: how often the sample was given that class. For the AUC, `as_shares`."""
    fold_of: np.ndarray
    """Repeats × samples. The samples of a fold share one fit, and so its luck."""


class Difference(NamedTuple):
    value: float
    error: float
    """The standard error."""
    freedom: float
    """Its degrees of freedom."""

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        reach = self.error * float(stdtrit(self.freedom, 1 - level / 2))
        return max(self.value - reach, -1.0), min(self.value + reach, 1.0)

    @property
    def p(self) -> float:
        return 2 * float(stdtr(self.freedom, -abs(self.value) / self.error))

    @classmethod
    def of(cls, value: float, parts: Sequence[tuple[float, float]]) -> Difference:
        """From independent variances and their degrees of freedom, by Satterthwaite's rule."""
        variance = sum(part for part, _ in parts)
        return cls(
            value, math.sqrt(variance), variance**2 / sum(part**2 / freedom for part, freedom in parts)
        )

    @classmethod
    def mean(cls, each: Sequence[Difference]) -> Difference:
        parts = [((difference.error / len(each)) ** 2, difference.freedom) for difference in each]
        return cls.of(sum(difference.value for difference in each) / len(each), parts)


def difference(first: Tally, second: Tally, dataset: Dataset, metric: str) -> Difference:
    """The first's score less the second's, with a variance from two jackknives: of groups, and of folds."""
    whole, by_group, by_fold = (
        ours - theirs
        for ours, theirs in zip(
            _jackknife(first, dataset, metric), _jackknife(second, dataset, metric), strict=True
        )
    )
    n_groups, n_repeats = len(by_group), len(first.shares)
    of_samples = TRAINING_NOISE * (n_groups - 1) * by_group.var()
    # As if one more group had gone each way (Bonett and Price 2012), so that agreement is no certainty.
    weights = sample_weights(metric, dataset.y, np.ones(len(dataset.y)))
    per_class = [
        weights[dataset.y == label].sum() / len(set(dataset.group_codes[dataset.y == label]))
        for label in range(dataset.n_classes)
    ]
    parts = [(float(of_samples + 2 * np.mean(np.square(per_class))), n_groups - 1.0)]
    n_blocks = n_repeats if n_repeats > 1 else len(by_fold)
    if n_blocks > 1:
        share = 1 - 1 / n_blocks
        parts.append((share * float(((by_fold - whole) ** 2).sum()), share * len(by_fold)))
    if first.fold_of.any():
        # More repeats do not average this away, since the user's final model is a single fit.
        gains = (first.shares - second.shares)[:, np.arange(len(dataset.y)), dataset.y]
        luck, its_error = luck_of_a_fit(gains, first.fold_of, dataset, metric)
        # The estimate is rough and often 0. Without a share of its error, coverage fell short in simulation.
        parts.append((luck + its_error / 2, len(by_fold) - 1.0))
    return Difference.of(float(whole), parts)


def luck_of_a_fit(
    right: np.ndarray, fold_of: np.ndarray, dataset: Dataset, metric: str
) -> tuple[float, float]:
    """The variance of one fit's true score, and its standard error.

    It shows in how far the different groups of one fold are right or wrong together. Each pair of classes
    is measured apart, since a small class can bear all the luck.
    """
    n_repeats, y, k = len(right), dataset.y, dataset.n_classes
    members = np.eye(k)[y]
    usual = right.mean(axis=0) if n_repeats > 1 else (right[0] @ members / members.sum(axis=0))[y]
    surprises = (right - usual) * math.sqrt(n_repeats / max(n_repeats - 1, 1))

    def within(sets: np.ndarray, values: np.ndarray) -> np.ndarray:
        sums = np.bincount(sets * k + y, values, minlength=(sets.max() + 1) * k).reshape(-1, k)
        return sums.T @ sums

    def over_pairs(values: np.ndarray) -> np.ndarray:
        each = zip(fold_of, values, strict=True)
        return np.sum([within(folds, row) - within(dataset.group_codes, row) for folds, row in each], axis=0)

    n_pairs = over_pairs(np.ones_like(surprises))
    weights = sample_weights(metric, y, np.ones(len(y))) @ members
    per_pair = np.outer(weights, weights) * (n_pairs > 0) / np.maximum(n_pairs, 1)
    noise = (surprises**2).mean(axis=0) @ members / members.sum(axis=0)
    error = math.sqrt(2 * (per_pair**2 * n_pairs * np.outer(noise, noise)).sum())
    return max(float((per_pair * over_pairs(surprises)).sum()), 0), error


def _jackknife(tally: Tally, dataset: Dataset, metric: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The score; the scores without each group; and the scores without each fold of each repeat."""
    (n_repeats, _, k), y, score = (
        tally.shares.shape,
        dataset.y,
        METRICS[metric.replace("auc", "balanced_accuracy")],
    )
    means = tally.shares.mean(axis=0)
    of_group = np.zeros((dataset.group_codes.max() + 1, k, k))
    np.add.at(of_group, (dataset.group_codes, y), means)
    total = of_group.sum(axis=0)

    # The other repeats stand in for a fold. Where there are none, its samples are left out.
    changes = (means - tally.shares) / (n_repeats - 1) if n_repeats > 1 else -tally.shares
    by_fold = np.zeros((n_repeats, tally.fold_of.max() + 1, k, k))
    np.add.at(by_fold, (np.arange(n_repeats)[:, None], tally.fold_of, y), changes)
    without_fold = (
        np.maximum(total + by_fold.reshape(-1, k, k), 0) if by_fold[..., 0, 0].size > 1 else total[None]
    )
    return score(total), score(np.maximum(total - of_group, 0).round(12)), score(without_fold.round(12))
