"""Which methods lead by held-out score, on each dataset and over all of them."""

from dataclasses import dataclass

import numpy as np

from genesieve.evaluation.differences import LEVEL
from genesieve.evaluation.result import Answer, Comparison
from genesieve.evaluation.statistics import Ranking, friedman, independent_blocks
from genesieve.report.study import StudyResults

FEWEST_BLOCKS = 3


@dataclass(frozen=True)
class Standing:
    """The methods on one dataset, without the variants."""

    answer: Answer
    values: dict[str, float]
    """Best first."""
    baselines: list[str]
    comparisons: dict[tuple[str, str], Comparison]
    """By (method, rival), where the rival is the best method or a baseline."""

    @property
    def best(self) -> str:
        return self.answer.method

    @property
    def close(self) -> list[str]:
        """The other methods that the best does not clearly beat."""
        return [method for method in self.values if method != self.best and not self.best_beats(method)]

    def best_beats(self, method: str) -> bool:
        comparison = self.comparisons[method, self.best]
        return comparison.difference < 0 and comparison.p < LEVEL


def standing_on(study: StudyResults, dataset: str) -> Standing | None:
    """None where no method that uses genes has a result."""
    scores = study.scores.get(dataset)
    if not scores or not scores.answer:
        return None
    return Standing(
        scores.answer,
        {method: scores.tunings[method].held_out[study.spec.metric].value for method in scores.order},
        [method for method, spec in study.spec.methods.items() if spec.baseline and method in scores.order],
        {(row.method, row.rival): row for row in scores.comparisons},
    )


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
    rivals = [method for method, spec in study.spec.methods.items() if not spec.control]
    ran = {method: [method in standing.values for standing in standings.values()] for method in rivals}
    methods = [method for method, on in ran.items() if all(on)]
    if blocks.max() + 1 < FEWEST_BLOCKS or len(methods) < 2:
        return None
    # Methods that are no better than chance tie, whatever their scores.
    merits = [
        [one.values[m] if study.scores[dataset].tunings[m].above_chance else 0 for m in methods]
        for dataset, one in standings.items()
    ]
    test = friedman(np.array(merits), blocks)
    return Overall(
        {method: rank for rank, method in sorted(zip(test.mean_ranks.tolist(), methods, strict=True))},
        test,
        [
            [name for name, own in zip(standings, blocks, strict=True) if own == block]
            for block in np.unique(blocks)
        ],
        [method for method, on in ran.items() if any(on) and not all(on)],
    )
