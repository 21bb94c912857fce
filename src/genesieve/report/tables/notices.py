"""What a reader should know before trusting a number, and what has no number."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from genesieve.config.settings import BATCH_ONLY
from genesieve.data.replicates import note_on_empty
from genesieve.errors import counted
from genesieve.evaluation.result import Result
from genesieve.report.model import Cell, Table
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import value_text
from genesieve.report.words import listed

MOST_EXPRESSED = (
    "Over two thirds of the listed genes are simply the most highly expressed ones. That makes the list "
    "stable, and often rich in ribosomal genes, whatever the classes are."
)


def notices_table(study: StudyResults, dataset: str) -> Table:
    data, folds = study.datasets[dataset], study.spec.folds
    kept = [result.candidates for method, result in study.results_on(dataset).items() if method != BATCH_ONLY]
    notes = data.notes + (note_on_empty(data, kept[0]) if kept else [])
    rows: list[list[str | Cell]] = [["the data", note] for note in notes]
    for name, size in zip(data.class_names, np.bincount(data.y).tolist(), strict=True):
        if size < folds:
            small = f"Class '{name}' has {counted(size, 'sample')}, fewer than the {folds} folds"
            rows.append(["the data", f"{small}, so its share of each score is uncertain."])
    methods = defaultdict(list)
    for method, result in study.results_on(dataset).items():
        if _lists_the_most_expressed(result):
            methods[MOST_EXPRESSED].append(method)
        for notice in grid_notices(result, study.spec.experiments[dataset, method].axes):
            methods[notice].append(method)
    rows += [[listed(names), notice] for notice, names in methods.items()]
    return Table("notices", "Notices", ["Concerns", "Notice"], rows)


def _lists_the_most_expressed(result: Result) -> bool:
    is_a_choice = 10 <= len(result.genes) <= len(result.candidates) / 4
    return is_a_choice and result.n_most_expressed > 2 / 3 * len(result.genes)


def grid_notices(result: Result, axes: dict[str, list[Any]]) -> Iterator[str]:
    accuracy = result.grid_scores
    for cause, number in result.failures.items():
        yield f"{number} of {len(accuracy)} grid points failed and were left out: {cause}"
    n_sound = np.isfinite(accuracy).sum()
    if n_sound < 2:
        return
    winners = [result.points[at] for at in np.flatnonzero(accuracy == np.nanmax(accuracy))]
    same_genes = result.distinct_lists == 1
    if len(winners) == n_sound:
        alike = "score and genes" if same_genes else "score"
        yield f"The grid makes no difference: every point has the same {alike}."
        return
    if same_genes:
        yield "The grid makes no difference to the genes: every point lists the same ones."
    for name, values in axes.items():
        if len(values) > 1 and all(type(value) in (int, float) for value in values):
            # A tie with any other value shows that the edge was not needed.
            for word, edge in (("lowest", values[0]), ("highest", values[-1])):
                if all(point[name] == edge for point in winners):
                    yield (
                        f"The best {name}, {value_text(edge)}, is on the grid's edge: the {word} of "
                        f"{len(values)} values. One beyond it may do better."
                    )


def not_run_table(study: StudyResults) -> Table:
    rows: list[list[str | Cell]] = [
        [dataset, "all", "not run", reason] for dataset, reason in study.sources.not_run.items()
    ]
    methods = defaultdict(list)
    for dataset, method in study.spec.experiments:
        if dataset in study.datasets and (dataset, method) not in study.results:
            methods[dataset, *study.absence(dataset, method)].append(method)
    rows += [[dataset, listed(names), status, reason] for (dataset, status, reason), names in methods.items()]
    for method in study.spec.methods:
        if skipped := [name for name in study.datasets if (name, method) not in study.spec.experiments]:
            rows.append(
                [listed(skipped), method, "not run", "The config limits this method to other datasets."]
            )
    rows += [[file, "", "annotation missing", why] for file, why in study.sources.missing_annotation.items()]
    return Table("not_run", "What was not run", ["Data", "Methods", "Status", "Reason"], rows)
