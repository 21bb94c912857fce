"""The paired tests between a dataset's methods."""

from collections.abc import Mapping
from itertools import combinations

from genesieve.config.settings import MethodSpec
from genesieve.data.dataset import Dataset
from genesieve.evaluation.differences import Tally, difference
from genesieve.evaluation.result import Comparison, Scores
from genesieve.evaluation.statistics import holm


def comparisons(
    dataset: Dataset, scores: Scores, methods: Mapping[str, MethodSpec], metric: str
) -> list[Comparison]:
    """Each method against the best, the recommended one and each baseline."""
    tallies = {name: Tally(scores.tunings[name].metric_inputs, scores.fold_of) for name in scores.order}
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
    rivals = dict.fromkeys(
        [scores.answer.top, scores.answer.method, *baselines] if scores.answer else baselines
    )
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
