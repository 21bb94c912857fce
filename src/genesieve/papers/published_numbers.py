"""Each number that a paper reports, beside the range that our repeats and our readings of the paper give."""

from collections.abc import Iterator

import numpy as np

from genesieve.config.published import BEST_OF_GRID, ONE_START
from genesieve.data.gene_sets import current_term
from genesieve.papers.ljelsr.measures import SELECTORS, refuse_few_symbols
from genesieve.papers.reproduction import Reproduction
from genesieve.report.model import Cell, PublishedNumber, Table
from genesieve.report.tables.biology import Unavailable, p_number
from genesieve.report.tables.cells import percent
from genesieve.report.words import METRIC_NAMES

# The papers round their percentages to one decimal at most.
ROUNDING = 0.0005
NEAR_P_VALUE = 10

Readings = dict[str, list[float]]
"""The values that each way of reading the paper gives, over repeats and runs."""


def published_numbers(paper: Reproduction) -> Iterator[PublishedNumber]:
    wanted = [(row, row["method"], row["metric"], row["value"]) for row in paper.published("scores")]
    wanted += [
        (row, method, row["term"], row[method]) for row in paper.published("go_terms") for method in SELECTORS
    ]
    for row, method, measure, value in wanted:
        if row["dataset"] not in paper.datasets:
            continue
        number = PublishedNumber(row["table"], row["dataset"], method, measure, float(value))
        try:
            yield _placed(paper, number, _readings(paper, number))
        except Unavailable as gap:
            yield number._replace(note=str(gap))


def _readings(paper: Reproduction, number: PublishedNumber) -> Readings:
    dataset, method = number.dataset, number.method
    paper.result(dataset, method)
    if number.measure == "verified_genes":
        raise Unavailable("The paper counted in GeneCards, and our disease pool is another.")
    if number.measure.startswith("GO:"):
        return {"all samples and folds": _p_values(paper, dataset, method, number.measure)}
    experiments, readings = paper.spec.experiments_on(dataset), {}
    for row, result in paper.study.results_on(dataset).items():
        # Variants under the same predictor are other readings of the method, such as of its ties.
        is_variant = paper.spec.methods[row].variant and paper.spec.methods[row].base == method
        if row != method and not (is_variant and experiments[row].predictor == experiments[method].predictor):
            continue
        if number.measure == "n_genes":
            readings[row] = [*map(float, result.n_used), *map(float, result.fold_n_used)]
            if (
                result.n_final and not result.selects
            ):  # a forest needs only some of the genes that it is given
                readings[f"{row}, all that it is given"] = [float(len(result.candidates))]
        else:
            readings |= _accuracies(paper, dataset, row)
    return readings


def _accuracies(paper: Reproduction, dataset: str, row: str) -> Readings:
    result, y = paper.result(dataset, row), paper.study.datasets[dataset].y
    passes = {f"{row}, in sample": result.in_sample_classes}
    for name in (f"{row}, {ONE_START}", f"{row}, {BEST_OF_GRID}"):
        if (refit := paper.study.side_fits.get((dataset, name))) and refit.in_sample_repeats:
            passes[name] = refit.in_sample_classes
    # A paper that cross-validates a classifier may have chosen its genes inside the folds.
    if paper.spec.experiments[dataset, row].classifier:
        passes[f"{row}, genes chosen in each fold"] = result.predicted
    return {name: (classes == y).mean(axis=1).tolist() for name, classes in passes.items()}


def _p_values(paper: Reproduction, dataset: str, method: str, term: str) -> list[float]:
    refuse_few_symbols(paper, dataset, method)
    if (current := current_term(term)) is None:
        raise Unavailable("The term is obsolete.")
    tables = (paper.go.terms(dataset, method, False, fit) for fit in paper.fits(dataset, method))
    return [float(table["p"].get(current, 1.0)) for table in tables]


def _placed(paper: Reproduction, number: PublishedNumber, readings: Readings) -> PublishedNumber:
    value, slack = number.value, ROUNDING if number.measure == "accuracy" else 0
    low, high = (float(end(np.concatenate(list(readings.values())))) for end in (np.min, np.max))
    number = number._replace(low=low, high=high)
    if low - slack <= value <= high + slack:
        reaching = [
            name
            for name, reached in readings.items()
            if min(reached) - slack <= value <= max(reached) + slack
        ]
        return number._replace(status="within", note="; ".join(reaching) or "between two readings")
    if number.measure.startswith("GO:"):
        is_near = low / NEAR_P_VALUE <= value <= high * NEAR_P_VALUE
    else:
        step = 1 / len(paper.study.datasets[number.dataset].samples) if number.measure == "accuracy" else 1
        is_near = low - step - slack <= value <= high + step + slack
    side = "The paper's is lower." if value < low else "The paper's is higher."
    return number._replace(status="near" if is_near else "outside", note=side)


def numbers_table(numbers: list[PublishedNumber]) -> Table:
    def text(number: PublishedNumber, value: float | None) -> str:
        if value is None:
            return ""
        if number.measure == "accuracy":
            return percent(value)
        return p_number(value) if number.measure.startswith("GO:") else f"{value:g}"

    rows: list[list[str | Cell]] = [
        [
            number.table,
            number.dataset,
            number.method,
            METRIC_NAMES.get(number.measure, number.measure),
            text(number, number.value),
            " to ".join(dict.fromkeys([text(number, number.low), text(number, number.high)])),
            Cell(number.status, bold=number.status == "within"),
            number.note,
        ]
        for number in sorted(numbers, key=lambda number: number.status == "not run")
    ]
    header = [
        "Table",
        "Dataset",
        "Method",
        "Measure",
        "Paper",
        "Our range",
        "Paper's is",
        "Reached by, or why not",
    ]
    note = (
        "Our range is from the lowest to the highest value over all repeats, runs and plausible readings "
        "of the paper. Near is within one sample of it, one gene, or for a GO term's p-value a factor of "
        f"{NEAR_P_VALUE}. A wide range says that the number is not pinned down by what the paper describes."
    )
    return Table(
        "published", "The published numbers, reproduced or not", header, rows, [note] if rows else []
    )
