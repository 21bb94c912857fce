"""What a dataset's methods say together: their order, their differences, and whether there is any signal."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from genesieve.config.settings import BATCH_ONLY, MethodSpec
from genesieve.data.dataset import Dataset
from genesieve.evaluation.differences import Tally, difference
from genesieve.evaluation.held_out import Estimate, held_out
from genesieve.evaluation.intervals import intervals
from genesieve.evaluation.metrics import chance
from genesieve.evaluation.result import Answer, Comparison, Finding, Scores, Tuning
from genesieve.evaluation.statistics import holm

# Over the optimism that resampling removes, on noise. docs/evaluation.md derives it.
MISSED_OPTIMISM = 0.7


def ranked(tunings: Mapping[str, Tuning], methods: Mapping[str, MethodSpec], metric: str) -> list[str]:
    """Best first; among equals, the one with the fewest genes."""

    def merit(name: str) -> tuple[float, float, str]:
        scores = tunings[name].held_out
        return -round(scores[metric].value, 9), scores["n_genes"].value, name

    scored = (name for name, own in tunings.items() if not (own.not_applicable or methods[name].variant))
    return sorted(scored, key=merit)


def answer(
    dataset: Dataset, scores: Scores, methods: Mapping[str, MethodSpec], metric: str, seed: int
) -> Answer | None:
    """None if no method that uses genes has scores."""
    candidates = [name for name in scores.order if not methods[name].control]
    if not candidates:
        return None
    tunings = [scores.tunings[name] for name in sorted(candidates)]
    pool = np.concatenate([own.grid_classes[~np.isnan(own.grid_scores)] for own in tunings])
    best = scores.tunings[candidates[0]]
    # A correction must not raise the figure, as it can where a large grid fills the pool.
    headline = min(
        held_out(pool, scores.fold_of, dataset, metric, seed),
        Estimate(best.held_out, best.held_out_shares, best.least),
        key=lambda estimate: round(estimate.scores[metric].value, 9),
    )
    value, low, high, _ = headline.scores[metric]
    value, level = _less_shared_luck(value, tunings, metric), chance(metric, dataset.y)
    finding: Finding = "signal" if headline.least[metric] > level + 1e-9 else "no signal"
    if _is_confounded(dataset, scores, headline, metric, finding):
        finding = "confounded"
    return Answer(finding, candidates[0], value, min(low, value), high, level)


def _less_shared_luck(value: float, tunings: list[Tuning], metric: str) -> float:
    """Resampling misses the luck that all samples share, by training the models that test each other."""
    removed = max(float(np.nanmax(own.grid_scores)) for own in tunings) - value
    # Choosing a method is no worse than drawing one.
    at_random = float(np.mean([own.held_out[metric].value for own in tunings]))
    return min(value, max(value - MISSED_OPTIMISM * removed, at_random))


def _is_confounded(
    dataset: Dataset, scores: Scores, headline: Estimate, metric: str, finding: Finding
) -> bool:
    """Whether batches and totals tell the classes apart, and the genes do not clearly do better."""
    batch = scores.tunings.get(BATCH_ONLY)
    if batch is None or batch.not_applicable:
        return False
    counts = np.eye(dataset.n_classes)[dataset.y].T @ batch.held_out_shares.mean(axis=0)
    # To doubt a signal takes less evidence than to claim one.
    is_suspect = intervals(counts, dataset)["balanced_accuracy"][0] > 1 / dataset.n_classes
    if not (is_suspect if finding == "signal" else batch.above_chance):
        return False
    tallies = (Tally(shares, scores.fold_of) for shares in (headline.shares, batch.held_out_shares))
    return difference(next(tallies), next(tallies), dataset, metric).interval()[0] <= 0


def comparisons(
    dataset: Dataset, scores: Scores, methods: Mapping[str, MethodSpec], metric: str
) -> list[Comparison]:
    """Each method against the best, and against each baseline."""
    tallies = {name: Tally(scores.tunings[name].held_out_shares, scores.fold_of) for name in scores.order}
    rows = {}
    for method, rival in combinations(scores.order, 2):
        gap = difference(tallies[method], tallies[rival], dataset, metric)
        value, (low, high), p = round(gap.value, 12), gap.interval(), gap.p
        if not (scores.tunings[method].above_chance or scores.tunings[rival].above_chance):
            # Scores at or below chance differ by how the folds and the matching of clusters happened to fall.
            low, high, p = min(low, 0), max(high, 0), 1.0
        rows[method, rival] = Comparison(method, rival, value, low, high, p)
        rows[rival, method] = Comparison(rival, method, -value, -high, -low, p)

    # The best was picked by these same scores, so its family is every pair. A baseline's is its own pairs.
    baselines = [name for name in scores.order if methods[name].baseline]
    adjusted = _adjusted(rows, list(combinations(scores.order, 2)))
    families = [
        _adjusted(rows, [(name, rival) for name in scores.order if name != rival]) for rival in baselines
    ]
    for pair in {pair for family in families for pair in family}:
        adjusted[pair] = max(family.get(pair, 0) for family in families)
    rivals = dict.fromkeys([scores.answer.method, *baselines] if scores.answer else baselines)
    return [
        rows[method, rival]._replace(p=adjusted[frozenset((method, rival))])
        for rival in rivals
        for method in scores.order
        if method != rival
    ]


def _adjusted(
    rows: Mapping[tuple[str, str], Comparison], pairs: list[tuple[str, str]]
) -> dict[frozenset[str], float]:
    return dict(zip(map(frozenset, pairs), holm([rows[pair].p for pair in pairs]), strict=True))
