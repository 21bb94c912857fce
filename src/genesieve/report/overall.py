"""Which methods lead over all of a study's datasets, and how firmly."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from genesieve.evaluation.metrics import chance
from genesieve.evaluation.ranking import Ranking
from genesieve.evaluation.result import Tuning
from genesieve.evaluation.statistics import independent_blocks
from genesieve.report.study import StudyResults

FEWEST_BLOCKS = 3
MATCHED_SIZES = (10, 100)
OTHER_METRICS = ("balanced_accuracy", "accuracy", "auc", "ari")

Merit = Callable[[Tuning], tuple[float, bool] | None]
"""A method's score and whether it is above chance; None if it has none."""


@dataclass(frozen=True)
class Overall:
    datasets: list[str]
    tuned: Ranking
    """By the study's metric, with each method at its tuned size."""
    at_size: dict[int, Ranking]
    """The selectors at each size that several have on every dataset, and the plain method."""
    by_metric: dict[str, Ranking]
    plain: str
    """The method that gains are measured against."""
    left_out: list[str]
    """The methods that lack a result on some dataset."""

    @property
    def shared(self) -> list[list[str]]:
        """The sets of datasets that share samples."""
        sets = (
            np.array(self.datasets)[self.tuned.blocks == block].tolist()
            for block in range(self.tuned.n_blocks)
        )
        return [names for names in sets if len(names) > 1]

    @property
    def matched(self) -> dict[int, Ranking]:
        return {size: self.at_size[size] for size in MATCHED_SIZES if size in self.at_size}


def overall_ranks(study: StudyResults) -> Overall | None:
    """None where there are too few independent datasets, or fewer than two methods that ran on all."""
    spec, datasets = study.spec, [name for name, scores in study.scores.items() if scores.answer]
    if len(datasets) < FEWEST_BLOCKS:
        return None
    blocks = independent_blocks([(name, *spec.datasets[name].origins) for name in datasets])
    # What uses no gene would make any test significant.
    ran = {method: [_uses_genes(study, dataset, method) for dataset in datasets] for method in spec.methods}
    methods = [method for method, on in ran.items() if any(on) and _is_scored(study, datasets, method)]
    if blocks.max() + 1 < FEWEST_BLOCKS or len(methods) < 2:
        return None
    usual = (
        spec.task.plain_method,
        *(method for method in methods if spec.methods[method].baseline),
        methods[0],
    )
    plain = next(method for method in usual if method in methods)

    def ranking(merit: Merit, metric: str = spec.metric) -> Ranking:
        found = {}
        for method in methods:
            tunings = [study.scores[dataset].tunings[method] for dataset in datasets]
            by_dataset = [
                merit(tuning) or (_whole(metric)(tuning) if method == plain else None) for tuning in tunings
            ]
            if all(by_dataset):
                found[method] = by_dataset
        values, informative = np.array(list(found.values())).transpose(2, 1, 0)
        floors = [[0 if metric == "ari" else chance(metric, study.datasets[name].y)] for name in datasets]
        return Ranking(list(found), np.maximum(values, floors), informative > 0, blocks)

    sizes = sorted(
        {at_size.size for method in methods for at_size in study.scores[datasets[0]].tunings[method].by_size}
    )
    at_size = {size: ranking(_at_size(size)) for size in sizes}
    others = [
        metric for metric in OTHER_METRICS if metric != spec.metric and metric in spec.task.shown_metrics
    ]
    return Overall(
        datasets,
        ranking(_whole(spec.metric)),
        {size: ranking for size, ranking in at_size.items() if len(ranking.methods) > 2},
        {metric: ranking(_whole(metric), metric) for metric in others},
        plain,
        [method for method, on in ran.items() if any(on) and method not in methods],
    )


def _is_scored(study: StudyResults, datasets: list[str], method: str) -> bool:
    return all(method in study.scores[dataset].order for dataset in datasets)


def _uses_genes(study: StudyResults, dataset: str, method: str) -> bool:
    scores = study.scores[dataset]
    return method in scores.order and scores.tunings[method].held_out["n_genes"].value > 0


def _whole(metric: str) -> Merit:
    return lambda tuning: (tuning.held_out[metric].value, tuning.above_chance)


def _at_size(size: int) -> Merit:
    return lambda tuning: next(
        ((at_size.value, at_size.above_chance) for at_size in tuning.by_size if at_size.size == size), None
    )
