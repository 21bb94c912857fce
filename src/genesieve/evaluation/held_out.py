"""Held-out scores, corrected for the choice among candidates (BBC-CV, Tsamardinos et al. 2018).

A candidate is a grid point, of one method or of any.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.evaluation.auc import as_shares, credits, roc_curves
from genesieve.evaluation.differences import luck_of_a_fit
from genesieve.evaluation.intervals import auc_interval, intervals
from genesieve.evaluation.metrics import Score, chance, confusion, metrics_on, sample_weights
from genesieve.evaluation.splits import derive_seed

RESAMPLES = 1000
# Enough to average out which resample a sample's prediction came from.
ROWS_PER_REPEAT = 100
CURVES_AVERAGED = 200


class Candidates(NamedTuple):
    """Out-of-fold predictions. Each array has a row for each candidate."""

    classes: np.ndarray
    """Candidates × repeats × samples."""
    credits: np.ndarray
    """Likewise, towards the AUC; with no repeats where the task has no AUC."""
    sizes: np.ndarray
    """How many genes each needs, as the mean over its fits."""

    def take(self, rows: np.ndarray | Sequence[int]) -> Candidates:
        return Candidates(*(part[rows] for part in self))

    @classmethod
    def joined(cls, each: Sequence[Candidates]) -> Candidates:
        return cls(*map(np.concatenate, zip(*each, strict=True)))


class Estimate(NamedTuple):
    scores: dict[str, Score]
    """By metric."""
    shares: np.ndarray
    """Repeats × samples × classes: how often the chosen candidate gave the sample that class."""
    metric_inputs: np.ndarray
    """The same, in the form that the study's metric is computed from. It differs for the AUC."""
    lower_limits: dict[str, float]
    """By metric, the lower limit for the mean over splits and fits. A score's interval is for one fit."""
    chosen: np.ndarray
    """Repeats × resamples: the candidate that was scored."""


class Judge:
    """Each resample of the groups chooses a candidate by `metric`. That is scored on the samples that the
    resample left out, and in a repeat that took no part in the choice.
    """

    def __init__(self, dataset: Dataset, fold_of: np.ndarray, metric: str, seed: int) -> None:
        self.dataset, self.fold_of, self.metric = dataset, fold_of, metric
        draws = _resamples(dataset.group_codes, seed)
        self._weights, self._left_out = sample_weights(metric, dataset.y, draws), draws == 0
        self._whole = sample_weights(metric, dataset.y, np.ones(len(dataset.y)))
        # Row r has each sample's r-th resample that left it out. Scoring whole rows avoids NMI's bias on few
        # samples, and gives a single candidate its plain cross-validated score.
        self._rows = np.argsort(~self._left_out, axis=0, kind="stable")[: self._left_out.sum(axis=0).min()]

    def candidates(self, classes: np.ndarray, scores: np.ndarray | None, sizes: np.ndarray) -> Candidates:
        if scores is None:
            return Candidates(classes, classes[:, :0], sizes)
        return Candidates(
            classes,
            np.array([credits(point_scores, self.dataset.y, self.fold_of) for point_scores in scores]),
            sizes,
        )

    def by_repeat(self, candidates: Candidates) -> np.ndarray:
        """Candidates × repeats: the plain cross-validated metric."""
        return self._earned(candidates) @ self._whole

    def choice(self, candidates: Candidates, smallest: bool = False) -> int:
        """The best by all samples or, with `smallest`, the smallest within one standard error of it."""
        values = self.by_repeat(candidates).mean(axis=1)[None]
        return int(self._choose(values, candidates.sizes, smallest)[0])

    def estimate(self, candidates: Candidates, smallest: bool = False) -> Estimate:
        """What that way of choosing gives on new samples."""
        dataset, y, k = self.dataset, self.dataset.y, self.dataset.n_classes
        chosen, samples = self._chosen(candidates, smallest), np.arange(len(y))
        shares, earned, whole, partial = [], [], [], []
        for repeat, winners in enumerate(chosen):
            stitched = winners[np.roll(self._rows, -repeat * ROWS_PER_REPEAT, 0)[:ROWS_PER_REPEAT]]
            calls = candidates.classes[stitched, repeat, samples]
            shares.append([(calls == label).mean(axis=0) for label in range(k)])
            whole.append(confusion(y, calls, k))
            partial.append(confusion(y, candidates.classes[winners, repeat], k, self._left_out))
            if candidates.credits.size:
                earned.append(candidates.credits[stitched, repeat, samples].mean(axis=0, dtype=float))
        counts, resampled, called = np.concatenate(whole), np.array(partial), np.array(shares).swapaxes(1, 2)

        # Use the larger between-fit variance of accuracy and balanced accuracy for every metric.
        hits = called[:, samples, y]
        luck = max(
            luck_of_a_fit(hits, self.fold_of, dataset, name)[0] for name in ("accuracy", "balanced_accuracy")
        )
        # One repeat for each resample, so that their spread includes the luck of a split.
        each = np.arange(chosen.shape[1])
        ends = intervals(counts.mean(axis=0), dataset, resampled[each % len(chosen), each], luck**0.5)
        scores = {
            name: Score.within(float(score(counts).mean()), ends[name])
            for name, score in metrics_on(dataset).items()
        }
        lower_limits = {
            name: limits[0]
            for name, limits in intervals(counts.mean(axis=0), dataset, resampled.mean(axis=0)).items()
        }
        if earned:
            scores["auc"], lower_limits["auc"] = self._auc(candidates, chosen, np.array(earned))
        metric_inputs = as_shares(np.array(earned), y) if self.metric == "auc" else called
        return Estimate(scores, called, metric_inputs, lower_limits, chosen)

    def is_above_chance(self, estimate: Estimate) -> bool:
        metric = "auc" if self.metric == "auc" else "balanced_accuracy"
        return estimate.lower_limits[metric] > chance(metric, self.dataset.y) + 1e-9

    def roc(self, class_scores: Sequence[np.ndarray], estimate: Estimate) -> np.ndarray:
        """The resamples' mean `roc_curves`. Each candidate's scores are repeats × samples × classes."""
        curves = []
        for resample, rows in enumerate(self._left_out[:CURVES_AVERAGED]):
            repeat = resample % len(self.fold_of)
            scores = class_scores[estimate.chosen[repeat, resample]][repeat, rows]
            curves.append(roc_curves(scores, self.dataset.y[rows], self.dataset.n_classes))
        return np.ma.masked_invalid(curves).mean(axis=0).filled(np.nan)

    def _earned(self, candidates: Candidates) -> np.ndarray:
        return candidates.credits if self.metric == "auc" else candidates.classes == self.dataset.y

    def _chosen(self, candidates: Candidates, smallest: bool) -> np.ndarray:
        earned = self._earned(candidates)
        # Of candidates that no resample can tell apart, the first always wins. Most of a large grid are such.
        firsts: dict[tuple[float, bytes], int] = {}
        for row, repeat_credits in enumerate(earned):
            firsts.setdefault((candidates.sizes[row] if smallest else 0, repeat_credits.tobytes()), row)
        rows, n_repeats = np.array(list(firsts.values())), earned.shape[1]
        earned = earned[rows].astype(float)
        elsewhere = (
            (earned.sum(axis=1, keepdims=True) - earned) / (n_repeats - 1) if n_repeats > 1 else earned
        )
        by_repeat = (self._weights @ repeat_credits.T for repeat_credits in elsewhere.swapaxes(0, 1))
        return rows[[self._choose(values, candidates.sizes[rows], smallest) for values in by_repeat]]

    def _choose(self, values: np.ndarray, sizes: np.ndarray, smallest: bool) -> np.ndarray:
        """A candidate for each row of values. They are rounded, so that equals tie and the earliest wins."""
        values = values.round(9)
        if smallest:
            best = values.max(axis=1, keepdims=True)
            sizes = np.where(values >= best - self.standard_error(best), sizes.round(), np.inf)
            values = np.where(sizes == sizes.min(axis=1, keepdims=True), values, -np.inf)
        return values.argmax(axis=1)

    def standard_error(self, value: np.ndarray) -> np.ndarray:
        """Binomial. Half an error is added each way, so that a perfect score has one too."""
        cells = self.dataset.group_codes * self.dataset.n_classes + self.dataset.y
        trials = 1 / np.square(np.bincount(cells, self._whole)).sum()
        share = (np.clip(value, 0, 1) * trials + 0.5) / (trials + 1)
        return np.sqrt(share * (1 - share) / trials)

    def _auc(self, candidates: Candidates, chosen: np.ndarray, earned: np.ndarray) -> tuple[Score, float]:
        members = np.eye(self.dataset.n_classes)[self.dataset.y]
        auc = float(
            np.clip(earned.mean(axis=0) @ sample_weights("auc", self.dataset.y, np.ones(len(members))), 0, 1)
        )
        sums = [
            candidates.credits[winners, repeat] * self._left_out @ members
            for repeat, winners in enumerate(chosen)
        ]
        # A resample may leave out none of a class.
        resampled, each = (
            np.ma.divide(sums, self._left_out @ members).mean(axis=2).data,
            np.arange(chosen.shape[1]),
        )
        luck = luck_of_a_fit(earned, self.fold_of, self.dataset, "auc")[0]
        ends = auc_interval(auc, self.dataset, resampled[each % len(chosen), each].var(), luck**0.5)
        return Score.within(auc, ends), auc_interval(auc, self.dataset, resampled.mean(axis=0).var())[0]


def _resamples(groups: np.ndarray, seed: int) -> np.ndarray:
    """How often each resample draws each sample. Every resample leaves some group out."""
    n_groups = groups.max() + 1
    random = np.random.default_rng(derive_seed(seed, "bootstrap"))
    draws = random.multinomial(n_groups, np.full(n_groups, 1 / n_groups), size=RESAMPLES)
    return draws[(draws == 0).any(axis=1)][:, groups]
