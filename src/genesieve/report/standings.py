"""Which methods lead by held-out accuracy, on each dataset and over all of them."""

from dataclasses import dataclass

import numpy as np

from genesieve.evaluation.statistics import LEVEL, Ranking, friedman, holm, independent_blocks, paired_p_value
from genesieve.report.study import StudyResults

FEWEST_BLOCKS = 3


@dataclass(frozen=True)
class Standing:
    """The methods on one dataset, without the variants."""

    accuracy: dict[str, float]
    """Best first; among equals, the method with the fewest genes."""
    baselines: list[str]
    p_values: dict[frozenset[str], float]
    """Adjusted, for each pair that includes the best method or a baseline."""

    @property
    def best(self) -> str:
        return next(iter(self.accuracy))

    @property
    def leaders(self) -> list[str]:
        return [method for method, value in self.accuracy.items() if value == self.accuracy[self.best]]

    @property
    def close(self) -> list[str]:
        """The methods behind the leaders that cannot be told from the best."""
        return [m for m in self.accuracy if m not in self.leaders and not self.beats(self.best, m)]

    def beats(self, method: str, other: str) -> bool:
        ahead = self.accuracy[method] > self.accuracy[other]
        return ahead and self.p_values[frozenset((method, other))] < LEVEL


def standing_on(study: StudyResults, dataset: str) -> Standing | None:
    """None where no method has a result."""
    results = {
        m: result for m, result in study.results_on(dataset).items() if not study.spec.methods[m].variant
    }
    if not results:
        return None
    scores = {method: result.scores["held_out"] for method, result in results.items()}
    accuracy = {method: round(score["accuracy"].value, 9) for method, score in scores.items()}
    order = sorted(results, key=lambda m: (-accuracy[m], scores[m]["n_genes"].value, m))
    baselines = [method for method in results if study.spec.methods[method].baseline]

    p_values: dict[frozenset[str], float] = {}
    for reference in dict.fromkeys([order[0], *baselines]):
        others = [method for method in order if method != reference]
        right, groups = results[reference].held_out_right, study.datasets[dataset].group_codes
        adjusted = holm([paired_p_value(results[other].held_out_right, right, groups) for other in others])
        for other, p in zip(others, adjusted, strict=True):
            # A pair in two families keeps the larger value, so that the report gives it one verdict.
            pair = frozenset((reference, other))
            p_values[pair] = max(p, p_values.get(pair, 0))
    return Standing({method: accuracy[method] for method in order}, baselines, p_values)


@dataclass(frozen=True)
class Overall:
    ranks: dict[str, float]
    """Mean ranks, best first."""
    test: Ranking
    blocks: list[list[str]]
    """The datasets, grouped where they share samples."""
    left_out: list[str]
    """The methods that lack a result on some dataset."""

    def within_reach(self, method: str) -> list[str]:
        """This method and those behind it that cannot be told from it. Friedman's test comes first."""
        start = self.ranks[method]
        reach = self.test.critical_difference if self.test.p_value < LEVEL else np.inf
        return [other for other, rank in self.ranks.items() if start <= rank < start + reach]


def overall_ranks(study: StudyResults, standings: dict[str, Standing]) -> Overall | None:
    """None where there are too few independent datasets, or fewer than two methods that ran on all."""
    if len(standings) < FEWEST_BLOCKS:
        return None
    blocks = independent_blocks([(name, *study.spec.datasets[name].origins) for name in standings])
    ran = {m: [m in standing.accuracy for standing in standings.values()] for m in study.spec.methods}
    methods = [method for method, on in ran.items() if all(on)]
    if blocks.max() + 1 < FEWEST_BLOCKS or len(methods) < 2:
        return None
    test = friedman(np.array([[one.accuracy[m] for m in methods] for one in standings.values()]), blocks)
    return Overall(
        {method: rank for rank, method in sorted(zip(test.mean_ranks.tolist(), methods, strict=True))},
        test,
        [
            [name for name, own in zip(standings, blocks, strict=True) if own == block]
            for block in np.unique(blocks)
        ],
        [method for method, on in ran.items() if any(on) and not all(on)],
    )
