"""Tables that all three papers have: the datasets, the scores, and the genes that they name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from genesieve.config.published import AS_PRINTED, published_as
from genesieve.data.annotation import current_symbol
from genesieve.evaluation.result import PROTOCOLS
from genesieve.papers.reproduction import Reproduction
from genesieve.report.model import Cell, Table
from genesieve.report.tables.biology import Unavailable
from genesieve.report.tables.cells import CHANCE_NOTE, datasets_table, percent, score_cell
from genesieve.report.words import METRIC_NAMES, listed

type Row = list[str | Cell]
type Measure = Callable[[Reproduction, str, str], Cell]
"""The cell of a dataset and a method."""

PROTOCOL_NAMES = {"in_sample": "in sample", "held_out": "held out"}
PROTOCOL_NOTES = {
    "in_sample": "Percent. In sample is the paper's protocol: the samples that are scored also chose the "
    "parameters or the genes, so it is optimistic. ± is the standard deviation over repeats and runs.",
    "held_out": "Percent, with a 95% interval. Held out is what to expect on new samples, "
    f"corrected for tuning. {CHANCE_NOTE}",
}


def note_gap(table: Table, dataset: str, gap: Unavailable) -> None:
    if (note := f"{dataset}: {gap.status}. {gap}") not in table.notes:
        table.notes.append(note)


@contextmanager
def row_of(table: Table, dataset: str, *start: str | Cell) -> Iterator[Row]:
    """A new row to extend. If that proves unavailable, the rest of it says so, and a note says why."""
    row = list(start)
    table.rows.append(row)
    try:
        yield row
    except Unavailable as gap:
        row += [gap.status] * (len(table.header) - len(row))
        note_gap(table, dataset, gap)


def cell_of(table: Table, dataset: str, compute: Callable[..., Cell], *arguments: object) -> Cell:
    """The same for one cell."""
    try:
        return compute(*arguments)
    except Unavailable as gap:
        note_gap(table, dataset, gap)
        return Cell(gap.status)


@contextmanager
def whole(table: Table, dataset: str) -> Iterator[None]:
    """For a table whose rows all depend on one result, and may be none."""
    try:
        yield
    except Unavailable as gap:
        table.rows[:] = [[gap.status] * len(table.header)]
        note_gap(table, dataset, gap)
    if not table.rows:
        table.rows.append(["none", *[""] * (len(table.header) - 1)])


def best_in_bold(cells: Sequence[Cell]) -> list[Cell]:
    """Where all tie, none is best."""
    values = [None if cell.value is None else round(cell.value, 9) for cell in cells]
    distinct = {value for value in values if value is not None}
    top = {max(distinct)} if len(distinct) > 1 else set()
    return [replace(cell, bold=value in top) for cell, value in zip(cells, values, strict=True)]


def table1(paper: Reproduction) -> Table:
    table = datasets_table(paper.study, "table1")
    by_name = dict(zip(paper.spec.datasets, table.rows, strict=True))
    rows: list[Row] = [
        [paper.title(name), *by_name[name][1:], paper.own.get(name, "")] for name in paper.datasets
    ]
    table = replace(table, header=[*table.header, "Paper: samples × genes"], rows=rows)
    for dataset, reason in paper.study.sources.not_run.items():
        note_gap(table, dataset, Unavailable(reason))
    return table


def score_tables(
    paper: Reproduction,
    name: str,
    title: str,
    datasets: Sequence[str],
    methods: Sequence[str],
    metrics: Sequence[str] = ("accuracy",),
    extras: Mapping[str, Measure] | None = None,
    notes: Sequence[str] = (),
) -> Iterator[Table]:
    """One table per protocol: a block of methods for each metric and extra, and a column per dataset."""
    beside = {dataset for dataset in datasets if paper.published("scores", dataset=dataset)}
    header = ["Measure", "Method"]
    for dataset in datasets:
        header.append(paper.title(dataset))
        if dataset in beside:
            header.append(f"{dataset}, paper")

    for protocol in PROTOCOLS if datasets and methods else ():
        suffix = "" if protocol == "in_sample" else f"_{protocol}"
        legend = f"{PROTOCOL_NOTES[protocol]} The highest in each column is bold, even if its lead is noise."
        if beside and suffix:
            legend += " The paper's values are in sample."
        table = Table(name + suffix, f"{title}, {PROTOCOL_NAMES[protocol]}", header, [], [legend, *notes])
        for measure in [*metrics, *(extras or {})]:
            columns: list[Sequence[Cell]] = []
            for dataset in datasets:
                compute, rest = (
                    (_score, (protocol, measure)) if measure in metrics else ((extras or {})[measure], ())
                )
                cells = [
                    cell_of(table, dataset, compute, paper, dataset, method, *rest) for method in methods
                ]
                columns.append(best_in_bold(cells) if measure in ("accuracy", "nmi") else cells)
                if dataset in beside:
                    columns.append([paper_cell(paper, dataset, method, measure) for method in methods])
            table.rows.extend(
                [METRIC_NAMES.get(measure, measure), method, *cells]
                for method, *cells in zip(methods, *columns, strict=True)
                if any(cell.text for cell in cells)
            )
        if len(metrics) == 1 and not extras:
            table = replace(table, header=header[1:], rows=[row[1:] for row in table.rows])
        yield table


def _score(paper: Reproduction, dataset: str, method: str, protocol: str, metric: str) -> Cell:
    paper.result(dataset, method)
    return score_cell(paper.study, dataset, method, protocol, metric)


def paper_cell(paper: Reproduction, dataset: str, method: str, metric: str = "accuracy") -> Cell:
    # The paper's value stands beside the authors' method, and not beside our repair of it.
    if method == published_as(AS_PRINTED) and AS_PRINTED in paper.spec.methods:
        return Cell("")
    value = paper.study.paper_value(dataset, method, metric)
    if value is None:
        return Cell("")
    return share_cell(value) if metric == "accuracy" else Cell(f"{value:g}", value)


def share_cell(share: float) -> Cell:
    return Cell(percent(share), 100 * float(share))


def published_genes(paper: Reproduction, name: str, method: str) -> Iterator[Table]:
    """The genes that the paper verified in GeneCards, looked up in our pool and in our lists."""
    header = ["Paper's table", "Dataset", "Method", "Genes", "In our pool", "In our list"]
    note = (
        "The paper's pool was GeneCards, which is far larger than the open one. Compare our counts with "
        "'In our pool', not with the paper's own."
    )
    table = Table(name, "The paper's genes, in our pool and in our lists", header, [], [note])
    for entry in paper.published("genes"):
        dataset, theirs = entry["dataset"], [current_symbol(gene) or gene for gene in entry["genes"].split()]
        if dataset not in paper.datasets:
            continue
        start = entry["table"], dataset, entry["method"], _some(theirs)
        with row_of(table, dataset, *start) as row:
            row.append(_some(paper.biology.pooled(dataset, theirs)))
            ours = paper.biology.symbols(dataset, method if entry["method"] == "all" else entry["method"])
            row.append(_some([gene for gene in theirs if gene in ours]))
    if table.rows:
        yield table


def _some(genes: list[str]) -> Cell:
    return Cell(f"{len(genes)}: {listed(genes, most=5)}" if genes else "0", len(genes))
