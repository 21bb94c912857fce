"""What a dataset's methods say together: their order, whether there is any signal, and what to use."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genesieve.config.settings import BATCH_ONLY, MethodSpec
from genesieve.evaluation.confounders import links_to_class
from genesieve.evaluation.held_out import Candidates, Estimate, Judge
from genesieve.evaluation.metrics import Score, chance
from genesieve.evaluation.predictions import NO_GENE, Predictions
from genesieve.evaluation.result import Answer, Finding, Scores, Tuning

# Over the optimism that resampling removes, on noise. docs/evaluation.md derives it.
MISSED_OPTIMISM = 0.7


class Grid(NamedTuple):
    """One method's grid points that did not fail."""

    points: np.ndarray
    """Their numbers in `predictions`. The other parts have a row for each."""
    candidates: Candidates
    predictions: Predictions

    @classmethod
    def of(cls, predictions: Predictions, judge: Judge, with_auc: bool) -> Grid:
        points = np.flatnonzero([not error for error in predictions.errors])
        scores = predictions.class_scores[points] if with_auc else None
        sizes = predictions.n_used[points].mean(axis=1)
        return cls(points, judge.candidates(predictions.classes[points], scores, sizes), predictions)

    def gene_lists(self, row: int) -> list[list[int]]:
        """One for each split."""
        n_splits = self.predictions.n_used.shape[1]
        return [self.predictions.gene_list(self.points[row], split) for split in range(n_splits)]

    def selects(self) -> np.ndarray:
        """Which rows need just the genes that they list."""
        listed = (self.predictions.genes[self.points] != NO_GENE).sum(axis=2)
        return (listed == self.predictions.n_used[self.points]).all(axis=1) & listed.any(axis=1)


def ranked(tunings: Mapping[str, Tuning], methods: Mapping[str, MethodSpec], metric: str) -> list[str]:
    """Best first; among equals, the one with the fewest genes."""

    def merit(name: str) -> tuple[float, float, str]:
        scores = tunings[name].held_out
        return -round(scores[metric].value, 9), scores["n_genes"].value, name

    scored = (
        name for name, tuning in tunings.items() if not (tuning.not_applicable or methods[name].variant)
    )
    return sorted(scored, key=merit)


def answer(
    judge: Judge,
    scores: Scores,
    grids: Mapping[str, Grid],
    methods: Mapping[str, MethodSpec],
    max_genes: float | None,
) -> Answer | None:
    """None if no method that uses genes has scores. Without `max_genes`, it recommends the top method."""
    names = [name for name in scores.order if not methods[name].control]
    if not names:
        return None
    dataset, metric, top = judge.dataset, judge.metric, names[0]
    owners = [(name, row) for name in sorted(names) for row in range(len(grids[name].points))]
    pool = Candidates.joined([grids[name].candidates for name in sorted(names)])

    def estimated(rows: np.ndarray, smallest: bool = False) -> Estimate:
        estimate = judge.estimate(pool.take(rows), smallest)
        return estimate._replace(chosen=rows[estimate.chosen])

    def lower(*estimates: Estimate) -> Estimate:
        """A correction must not raise the figure, as it can where a large grid fills the pool."""
        return min(estimates, key=lambda estimate: round(estimate.scores[metric].value, 9))

    of_top = np.flatnonzero([name == top for name, _ in owners])
    headline, level = lower(estimated(np.arange(len(owners))), estimated(of_top)), chance(metric, dataset.y)
    finding: Finding = "signal" if headline.lower_limits[metric] > level + 1e-9 else "no signal"

    most = np.array([grids[name].predictions.n_used[grids[name].points[row]].max() for name, row in owners])
    allowed = np.flatnonzero((pool.sizes >= 1) & (most <= (max_genes or 0)))
    if len(allowed):
        pick = allowed[judge.choice(pool.take(allowed), smallest=True)]
        apparent = estimated(np.array([pick]))
        headline = lower(estimated(allowed, smallest=True), apparent)
    else:
        pick, apparent = of_top[judge.choice(pool.take(of_top))], estimated(np.array([judge.choice(pool)]))

    at_random = float(np.mean([scores.tunings[name].held_out[metric].value for name in names]))
    share = _share_of_luck(headline.scores[metric].value, apparent.scores[metric].value, at_random)
    (method, row), curves = owners[pick], np.empty(0)
    links = []
    if finding == "signal":
        held_out = grids[method].predictions.class_scores[grids[method].points[row]]
        links = links_to_class(dataset, held_out, with_totals=BATCH_ONLY in scores.tunings)
    if any(link.verdict == "confounds" for link in links):
        finding = "confounded"
    if pool.credits.size:
        class_scores = [
            grids[name].predictions.class_scores[grids[name].points[point]] for name, point in owners
        ]
        curves = _further(judge.roc(class_scores, headline), judge.roc(class_scores, apparent), share)
    calls = headline.shares.mean(axis=0), apparent.shares.mean(axis=0)
    members = np.eye(dataset.n_classes)[dataset.y]
    corrected, plain = (members.T @ method_calls / members.sum(axis=0)[:, None] for method_calls in calls)
    rates = _further(corrected, plain, share)
    return Answer(
        finding=finding,
        links=links,
        top=top,
        method=method,
        point=int(grids[method].points[row]) if len(allowed) or max_genes is None else None,
        max_genes=max_genes,
        metric=metric,
        scores={
            name: Score.within(float(_further(score.value, apparent.scores[name].value, share)), score[1:3])
            for name, score in headline.scores.items()
        },
        chance=level,
        confusion=rates / rates.sum(axis=1, keepdims=True),
        calls=calls[0],
        roc=np.fmax.accumulate(curves, axis=-1),
        fold_genes=grids[method].gene_lists(row),
    )


def _share_of_luck(value: float, apparent: float, at_random: float) -> float:
    """How much more to take off, as a share of the optimism that resampling removed.

    Resampling misses the luck that all samples share, by training the models that test each other. But to
    choose a method is no worse than to draw one `at_random`.
    """
    removed = apparent - value
    return float(np.clip((value - at_random) / removed, 0, MISSED_OPTIMISM)) if removed > 1e-9 else 0.0


def _further(corrected: np.ndarray | float, apparent: np.ndarray | float, share: float) -> np.ndarray:
    return np.clip(corrected - share * (apparent - corrected), np.minimum(corrected, 0), 1)
