"""Tables 2 to 4 of the FLD-NRS paper."""

from collections.abc import Iterator

from genesieve.config.published import AS_PRINTED, CLASSIFIER_ROWS, published_subset
from genesieve.papers.fld_nrs.classifiers import accuracy, classifier_name, our_subset
from genesieve.papers.layout import best_in_bold, cell_of, paper_cell, row_of, score_tables, share_cell
from genesieve.papers.reproduction import Reproduction
from genesieve.report.model import Cell, Table
from genesieve.report.tables.biology import count_cell
from genesieve.report.tables.cells import score_cell

SELECTORS = ("all_genes", "Lasso", "NRS", "NRS_fisher", AS_PRINTED, "FLD-NRS")
FORESTS = ("RF", "SNRRF", AS_PRINTED, "FLD-NRS")
MOST_GENES_SHOWN = 30
WHOSE = f"{AS_PRINTED} is the authors' method. FLD-NRS has our repair of its dependency measure."
NOTES = (
    WHOSE,
    "Held out, 'genes' is the mean over the folds. 'fit time' is the processor time of one fit on all "
    "samples at the best grid point. It includes a forest's trees, but not the classifier that follows a "
    "selector.",
)
CHOSEN_ON_ALL = "The paper's subsets were chosen on all samples, so they have no held-out score."


def tables(paper: Reproduction) -> Iterator[Table]:
    yield _subsets(paper)
    yield _classifiers(paper)
    for name, shown, rivals in (
        ("table3", SELECTORS, "other selectors"),
        ("table4", FORESTS, "random forests"),
    ):
        methods = paper.methods(shown, [*SELECTORS, *FORESTS, *CLASSIFIER_ROWS])
        title, metrics = f"FLD-NRS against {rivals}", ("accuracy", "n_genes")
        yield from score_tables(
            paper, name, title, paper.datasets, methods, metrics, {"fit time": _time}, NOTES
        )


def _time(paper: Reproduction, dataset: str, method: str) -> Cell:
    milliseconds = 1000 * paper.result(dataset, method).fit_seconds
    return Cell(f"{milliseconds:,.{0 if milliseconds >= 10 else 1}f} ms", milliseconds)


def _subsets(paper: Reproduction) -> Table:
    header = [
        "Dataset",
        "Subset",
        "Paper's accuracy",
        "Genes",
        "Shared with the paper's",
        "In sample",
        "Held out",
    ]
    notes = [
        WHOSE,
        f"Accuracy in percent, by the {classifier_name(paper, 'FLD-NRS')}, with a 95% interval when held "
        f"out. {CHOSEN_ON_ALL}",
        "In the paper's datasets a gene's id is its column number, counted from 1 before any filter.",
    ]
    table = Table("table2", "The selected genes, ours and the paper's", header, [], notes)
    for dataset in paper.datasets:
        title, theirs = paper.title(dataset), published_subset(dataset)
        if theirs:
            start = (
                title,
                "the paper's",
                paper_cell(paper, dataset, AS_PRINTED),
                _genes(paper, dataset, theirs),
                "",
            )
            with row_of(table, dataset, *start) as row:
                row += [share_cell(accuracy(paper, dataset, AS_PRINTED, "in_sample", "the paper's")), ""]
        for method in paper.methods(SELECTORS[-2:], [*SELECTORS, *FORESTS, *CLASSIFIER_ROWS]):
            with row_of(table, dataset, title, method, "") as row:
                ours = our_subset(paper, dataset, method)
                row += [_genes(paper, dataset, ours), count_cell(len({*ours} & {*theirs})) if theirs else ""]
                row += [score_cell(paper.study, dataset, method, name) for name in ("in_sample", "held_out")]
    return table


def _genes(paper: Reproduction, dataset: str, genes: list[str]) -> str:
    if len(genes) > MOST_GENES_SHOWN:
        return f"{len(genes):,} genes"
    data = paper.study.datasets.get(dataset)
    symbols = dict(zip(data.genes, paper.study.symbols(dataset), strict=True)) if data else {}
    named = (
        f"{gene} ({symbols[gene]})" if symbols.get(gene, gene) not in ("", gene) else gene for gene in genes
    )
    return ", ".join(named) or "none"


def _classifiers(paper: Reproduction) -> Table:
    rows = [row for row in CLASSIFIER_ROWS if row in paper.spec.methods]
    header = ["Dataset", "Subset", "Protocol", *(classifier_name(paper, row) for row in rows), "majority"]
    note = (
        "Accuracy in percent; Figure 1 draws these numbers. In sample, all classifiers get the same genes. "
        f"Held out, {AS_PRINTED} is tuned and run afresh for each. {CHOSEN_ON_ALL} The best classifier in a "
        "row is bold."
    )
    table = Table("table2_classifiers", "The subsets under each classifier", header, [], [note])

    def cell(dataset: str, row: str, protocol: str, subset: str) -> Cell:
        return share_cell(accuracy(paper, dataset, row, protocol, subset))

    for dataset in paper.datasets:
        cases = [("the paper's", "in_sample")] if published_subset(dataset) else []
        for subset, protocol in [*cases, ("ours", "in_sample"), ("ours", "held_out")]:
            cells = [cell_of(table, dataset, cell, dataset, row, protocol, subset) for row in rows]
            base = paper.study.score(dataset, "majority", protocol)
            start = paper.title(dataset), subset, protocol.replace("_", " ")
            table.rows.append([*start, *best_in_bold(cells), share_cell(base.value) if base else "not run"])
    return table
