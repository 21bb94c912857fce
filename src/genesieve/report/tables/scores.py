"""The tables of scores, comparisons, ranks and times that every study has."""

from collections.abc import Callable
from dataclasses import replace

from genesieve.report.model import Cell, Table
from genesieve.report.standings import Overall, Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import (
    METRIC_NAMES,
    dataset_title,
    listed,
    number_cell,
    p_text,
    percent,
    point_text,
    score_cell,
)

HELD_OUT_NOTE = "Held out: on samples that the fit never saw, corrected for tuning, with a 95% interval."


def held_out_table(study: StudyResults, standings: dict[str, Standing]) -> Table:
    def cell(dataset: str, method: str) -> Cell:
        leads = dataset in standings and method in standings[dataset].leaders
        return replace(score_cell(study, dataset, method, "held_out"), bold=leads)

    return _by_dataset(
        study, "held_out_accuracy", "Held-out accuracy, %", cell, f"{HELD_OUT_NOTE} The best is bold."
    )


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
    columns = {"Held-out accuracy": ("held_out", "accuracy"), "In-sample accuracy": ("in_sample", "accuracy")}
    columns |= {
        f"Held-out {METRIC_NAMES[name]}": ("held_out", name) for name in study.spec.task.shown_metrics
    }
    columns["Genes used"] = "in_sample", "n_genes"
    rows: list[list[str | Cell]] = [
        [
            method,
            *(score_cell(study, dataset, method, *column) for column in columns.values()),
            point_text(result.points[result.best]),
        ]
        for method, result in study.results_on(dataset).items()
    ]
    has_runs = any(
        result.in_sample["accuracy"].sd is not None for result in study.results_on(dataset).values()
    )
    in_sample = "In sample: on the samples that chose the parameters and genes, so optimistic"
    in_sample += "; mean ± sd over runs." if has_runs else "."
    return Table(
        "scores", "Scores, %", ["Method", *columns, "Chosen parameters"], rows, [HELD_OUT_NOTE, in_sample]
    )


def comparisons_table(standing: Standing) -> Table:
    def gap(method: str, other: str) -> Cell:
        if method == other:
            return Cell("–", 0)
        points = 100 * (standing.accuracy[method] - standing.accuracy[other])
        clear = standing.beats(method, other) or standing.beats(other, method)
        return Cell(
            f"{points:+z.1f} ({p_text(standing.p_values[frozenset((method, other))])})", points, clear
        )

    references = [standing.best, *standing.baselines]
    rows: list[list[str | Cell]] = [
        [method, Cell(percent(value), 100 * value), *(gap(method, other) for other in references)]
        for method, value in standing.accuracy.items()
    ]
    header = [
        "Method",
        "Held-out accuracy, %",
        "Against the best",
        *(f"Against {b}" for b in standing.baselines),
    ]
    note = (
        "Differences in percentage points. The p-values are from a paired sign-flip test over samples, or "
        "groups of them, with Holm's correction within each dataset and column. Those under 0.05 are bold."
    )
    return Table("comparisons", "Paired comparisons", header, rows, [note])


def ranks_table(overall: Overall) -> Table:
    test, close = overall.test, overall.within_reach(next(iter(overall.ranks)))
    rows: list[list[str | Cell]] = [
        [method, number_cell(rank, ".2f"), "no" if method in close else "yes"]
        for method, rank in overall.ranks.items()
    ]
    notes = [
        f"Friedman test over {len(overall.blocks)} independent datasets: χ² = {test.chi_square:.1f}, "
        f"{p_text(test.p_value)}. Nemenyi's critical difference at the 5% level is "
        f"{test.critical_difference:.2f}."
    ]
    if shared := [listed(block) for block in overall.blocks if len(block) > 1]:
        notes.append(f"Datasets that share samples count once: {'; '.join(shared)}.")
    if overall.left_out:
        notes.append(f"Left out for lack of a result on some dataset: {listed(overall.left_out)}.")
    header = ["Method", "Mean rank", "Clearly behind the first"]
    return Table("ranks", "Mean ranks by held-out accuracy", header, rows, notes)
