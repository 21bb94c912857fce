"""What goes with a recommendation: its genes, what to expect of it, and the samples that it gets wrong."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genesieve.data.annotation import full_name
from genesieve.data.matrices import dense
from genesieve.data.scale import on_log_scale
from genesieve.evaluation.metrics import positives_of
from genesieve.evaluation.result import Answer
from genesieve.prediction.preparation import reference_genes
from genesieve.report.model import Cell, Table
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import number_cell
from genesieve.report.words import METRIC_NAMES, capitalised, rounded_interval

SHOWN_METRICS = ("balanced_accuracy", "accuracy", "auc", "sensitivity", "specificity", "mcc")


class PanelGene(NamedTuple):
    gene: str
    symbol: str
    name: str
    chosen: float
    """The share of the folds that chose it too."""
    label: str
    """The class that it marks: the positive one of two, else the one that stands out most."""
    direction: str
    log_fold_change: float
    """Of that class over the rest."""


@lru_cache(maxsize=2)
def panel_genes(study: StudyResults, dataset: str) -> list[PanelGene]:
    """Best first. None unless a panel is recommended."""
    answer, data = study.scores[dataset].answer, study.datasets[dataset]
    result = answer and study.results.get((dataset, answer.method))
    if not (answer and answer.recommends and answer.max_genes and result and result.selects):
        return []
    values, codes = dense(on_log_scale(data)[:, result.genes]), positives_of(data)
    changes = np.array(
        [values[data.y == code].mean(axis=0) - values[data.y != code].mean(axis=0) for code in codes]
    )
    times, symbols, rows = (
        Counter(gene for genes in answer.fold_genes for gene in genes),
        study.symbols(dataset),
        [],
    )
    for gene, gene_changes in zip(result.genes.tolist(), changes.T, strict=True):
        at, symbol = int(np.abs(gene_changes).argmax()), symbols[gene]
        marks = (
            str(data.class_names[codes[at]]),
            "up" if gene_changes[at] > 0 else "down",
            float(gene_changes[at]),
        )
        rows.append(
            PanelGene(
                data.genes[gene], symbol, full_name(symbol), times[gene] / len(answer.fold_genes), *marks
            )
        )
    return rows


def reference_genes_of(study: StudyResults, dataset: str) -> list[tuple[str, str]]:
    """The id and symbol of each gene that corrects for depth. All of a dataset's models have the same."""
    models = [result.model for result in study.results_on(dataset).values() if result.model]
    if not models:
        return []
    ids, symbols = study.datasets[dataset].genes, study.symbols(dataset)
    return [(ids[gene], symbols[gene]) for gene in reference_genes(models[0])]


def panel_table(study: StudyResults, dataset: str) -> Table:
    genes = panel_genes(study, dataset)
    rows: list[list[str | Cell]] = [
        [
            gene.gene,
            gene.symbol,
            gene.name,
            number_cell(100 * gene.chosen, ".0f"),
            f"{gene.direction} in {gene.label}",
            number_cell(gene.log_fold_change, "+z.2f"),
        ]
        for gene in genes
    ]
    notes = [
        "A gene that few folds chose may be one of several that would do as well. The fold change is "
        "against the other samples; values that came logged are taken to be log₂. These samples chose the "
        "genes, so it is on the high side."
    ]
    if not any(gene.symbol for gene in genes):
        notes.append("No symbol is known for these ids. A probe map (--probe-map) can supply them.")
    header = ["Gene", "Symbol", "Name", "Chosen in folds, %", "Direction", "log₂ fold change"]
    return Table("panel", "The panel", header, rows, notes if rows else [])


def expected_table(study: StudyResults, dataset: str, answer: Answer) -> Table:
    rows: list[list[str | Cell]] = [
        [
            _metric_name(study, dataset, name),
            Cell(rounded_interval(name, answer.scores[name]), answer.scores[name].value),
        ]
        for name in SHOWN_METRICS
    ]
    note = "On new samples, with 95% intervals, and corrected for the choice of method, size and genes."
    return Table("expected", "What to expect", ["Measure", "Held out"], rows, [note])


def _metric_name(study: StudyResults, dataset: str, metric: str) -> str:
    data, name = study.datasets[dataset], capitalised(METRIC_NAMES[metric])
    if metric not in ("sensitivity", "specificity"):
        return name
    return (
        f"{name}, for {data.class_names[positives_of(data)[0]]}"
        if data.n_classes == 2
        else f"{name}, mean of the classes"
    )


def confusion_table(study: StudyResults, dataset: str, answer: Answer) -> Table:
    data = study.datasets[dataset]
    rows: list[list[str | Cell]] = [
        [str(name), *(number_cell(size * share, ".1f") for share in shares)]
        for name, size, shares in zip(data.class_names, np.bincount(data.y), answer.confusion, strict=True)
    ]
    header = ["True class", *(f"Called {name}" for name in data.class_names)]
    return Table(
        "confusion", "Confusion matrix", header, rows, ["Held-out samples, as a mean over the repeats."]
    )


def misassigned_table(study: StudyResults, dataset: str, answer: Answer) -> Table:
    data = study.datasets[dataset]
    wrong = np.where(np.eye(data.n_classes, dtype=bool)[data.y], 0, answer.calls)
    shares = wrong.sum(axis=1)
    rows: list[list[str | Cell]] = [
        [
            data.samples[row],
            *map(str, data.class_names[[data.y[row], wrong[row].argmax()]]),
            number_cell(100 * shares[row], ".0f"),
        ]
        for row in np.argsort(-shares.round(9), kind="stable")
        if shares[row] > 0.5
    ]
    note = (
        "Called wrong in most repeats. Check their labels and their quality."
        if rows
        else "No sample was called wrong in most repeats."
    )
    return Table(
        "misassigned",
        "Misassigned samples",
        ["Sample", "Label", "Called", "Wrong, % of repeats"],
        rows,
        [note],
    )


def validation_table(study: StudyResults, dataset: str, methods: list[str]) -> Table:
    metrics = [name for name in SHOWN_METRICS if name in study.spec.task.metrics]
    rows: list[list[str | Cell]] = []
    notes = []
    for cohort in (spec.name for spec in study.spec.datasets[dataset].validate_on):
        if reason := study.sources.missing_cohorts.get(cohort):
            notes.append(f"{cohort}: not run. {reason}")
        for method in methods:
            if not (result := study.validations.get(dataset, {}).get((method, cohort))):
                continue
            scores = [result.scores.get(name) for name in metrics]
            cells = [
                Cell(rounded_interval(name, score), score.value) if score else Cell("not run")
                for name, score in zip(metrics, scores, strict=True)
            ]
            rows.append([cohort, method, number_cell(study.results[dataset, method].n_final), *cells])
            remarks = [f"not run: {result.not_run}"] if result.not_run else result.notes
            notes += [f"{cohort}: {note}" for note in remarks if len(methods) == 1 or result.not_run]
    header = ["Cohort", "Method", "Genes", *(_metric_name(study, dataset, name) for name in metrics)]
    return Table(
        "validation", "On cohorts that took no part in any choice", header, rows, list(dict.fromkeys(notes))
    )
