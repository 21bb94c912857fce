"""The tables of scores, comparisons, ranks and times that every study has."""

from collections.abc import Callable
from dataclasses import replace

from genesieve.evaluation.differences import LEVEL
from genesieve.report.model import Cell, Table
from genesieve.report.standings import Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import (
    CHANCE_NOTE,
    dataset_title,
    number_cell,
    p_text,
    percent,
    point_text,
    score_cell,
)
from genesieve.report.words import METRIC_NAMES, listed

HELD_OUT_NOTE = (
    f"Held out: on samples that the fit never saw, corrected for tuning, with a 95% interval. {CHANCE_NOTE}"
)


def held_out_table(study: StudyResults, standings: dict[str, Standing]) -> Table:
    def cell(dataset: str, method: str) -> Cell:
        standing = standings.get(dataset)
        leads = (
            standing and standing.answer.finding == "signal" and method in (standing.best, *standing.close)
        )
        return replace(score_cell(study, dataset, method, "held_out", study.spec.metric), bold=bool(leads))

    title = f"Held-out {METRIC_NAMES[study.spec.metric]}, %"
    note = f"{HELD_OUT_NOTE} Bold: the top method, and those that it does not clearly beat."
    return _by_dataset(study, "held_out_accuracy", title, cell, note)


def fit_time_table(study: StudyResults) -> Table:
    def cell(dataset: str, method: str) -> Cell:
        result = study.results.get((dataset, method))
        return number_cell(result.fit_seconds, ".3f") if result else Cell(study.absence(dataset, method)[0])

    note = (
        "Processor time of one fit on all samples at the chosen parameters, per restart. It leaves out "
        "tuning, and the k-means or classifier that follows."
    )
    return _by_dataset(study, "fit_time", "Fit time, seconds", cell, note)


def _by_dataset(
    study: StudyResults, name: str, title: str, cell: Callable[[str, str], Cell], note: str
) -> Table:
    header = ["Method", *(dataset_title(study, dataset) for dataset in study.datasets)]
    rows: list[list[str | Cell]] = [
        [method, *(cell(dataset, method) for dataset in study.datasets)] for method in study.spec.methods
    ]
    absent = [f"Not run: {listed(study.sources.not_run)}."] if study.sources.not_run else []
    return Table(name, title, header, rows, [note, *absent])


def scores_table(study: StudyResults, dataset: str) -> Table:
    metric = study.spec.metric
    columns = {f"Held-out {METRIC_NAMES[metric]}": ("held_out", metric)}
    columns[f"In-sample {METRIC_NAMES[metric]}"] = "in_sample", metric
    columns |= {
        f"Held-out {METRIC_NAMES[name]}": ("held_out", name) for name in study.spec.task.shown_metrics
    }
    columns["Genes used"] = "in_sample", "n_genes"
    rows: list[list[str | Cell]] = [
        [
            method,
            *(score_cell(study, dataset, method, *column) for column in columns.values()),
            point_text(result.points[study.scores[dataset].final_point(method)]),
        ]
        for method, result in study.results_on(dataset).items()
    ]
    has_runs = any(
        result.in_sample["accuracy"].sd is not None for result in study.results_on(dataset).values()
    )
    in_sample = "In sample: on the samples that chose the parameters and genes, so optimistic"
    in_sample += "; mean ± sd over repeats and runs." if has_runs else "."
    notes = [HELD_OUT_NOTE, in_sample]
    if study.spec.max_genes:
        notes.append(
            "Each method is tuned for its best score here. The recommended one's parameters are the panel's."
        )
    return Table("scores", "Scores, %", ["Method", *columns, "Chosen parameters"], rows, notes)


def comparisons_table(standing: Standing) -> Table:
    def gap(method: str, rival: str) -> Cell:
        if method == rival:
            return Cell("–", 0)
        row = standing.comparisons[method, rival]
        points, low, high = (f"{100 * share:+z.1f}" for share in (row.difference, row.low, row.high))
        return Cell(f"{points} ({low} to {high}; {p_text(row.p)})", 100 * row.difference, row.p < LEVEL)

    rivals = [standing.best, *standing.baselines]
    rows: list[list[str | Cell]] = [
        [method, Cell(percent(value), 100 * value), *(gap(method, rival) for rival in rivals)]
        for method, value in standing.values.items()
    ]
    header = ["Method", "Held out, %", "Against the top", *(f"Against {name}" for name in standing.baselines)]
    note = (
        "Paired differences in percentage points, with 95% intervals that count the noise of samples and of "
        "repeats. The p-values have Holm's correction within each dataset. Those under 0.05 are bold."
    )
    return Table("comparisons", "Paired comparisons", header, rows, [note])
