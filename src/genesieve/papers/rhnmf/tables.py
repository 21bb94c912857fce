"""Tables 2 to 6 of the RHNMF paper."""

from collections.abc import Iterator

import numpy as np

from genesieve.data.annotation import full_name
from genesieve.papers.layout import best_in_bold, cell_of, published_genes, score_tables, whole
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.rhnmf.groups import (
    GENE_DATASET,
    GENE_METHODS,
    METHODS,
    RELATIVE,
    is_single_cell,
    log2_copies,
    originals,
)
from genesieve.report.model import Cell, Table
from genesieve.report.tables.biology import Unavailable, count_cell
from genesieve.report.tables.cells import value_text
from genesieve.report.words import listed

NO_VALUES = "The paper's own table was not available, so none of its values stands beside ours."
ROW_SUM = (
    "As in the paper, the NMF methods rank a gene by the sum of its loadings. That is little more than its "
    "mean, so their lists are mostly the most highly expressed genes, and not markers of the classes."
)
SCALE_NOTES = (
    "A _relative row tunes α in units of its own loss's scale. Where it closes a gap between a squared-loss "
    "method and an L2,1 one, that gap came from the published grid and not from the loss.",
    "'spread' is the standard deviation of the samples' embedding, in percent of plain NMF's. Near 0, the "
    "graph has flattened the embedding: compare that method with graph_only, which factorises nothing.",
)


def tables(paper: Reproduction) -> Iterator[Table]:
    yield from _scores(paper, "table2", "bulk expression data", originals(paper, single_cell=False))
    yield from _scores(paper, "table3", "single cells", originals(paper, single_cell=True))
    if not paper.biology.has_pools:
        return
    if bulk := [name for name in paper.datasets if not is_single_cell(paper, name)]:
        yield _pool_counts(paper, bulk)
    for dataset in sorted(originals(paper, single_cell=False), key=lambda name: name != GENE_DATASET):
        if dataset == GENE_DATASET or dataset in paper.study.datasets:
            suffix = "" if dataset == GENE_DATASET else f"_{dataset}"
            yield _pool_genes(paper, f"table5{suffix}", dataset, "that RHNMF alone finds", ("RHNMF",))
            yield _pool_genes(paper, f"table6{suffix}", dataset, "that all eight methods find", GENE_METHODS)
    yield from published_genes(paper, "table6_published_genes", "RHNMF")


def _scores(paper: Reproduction, name: str, kind: str, datasets: list[str]) -> Iterator[Table]:
    methods, metrics = paper.methods(METHODS, RELATIVE.values()), ("accuracy", "nmi")
    title = f"Accuracy and NMI on {kind}"
    yield from score_tables(paper, name, title, datasets, methods, metrics, notes=[NO_VALUES])

    # The side comparisons have no columns for data that the main table already shows as not run.
    ran = [dataset for dataset in datasets if dataset in paper.study.datasets]
    copies = [copy for dataset, copy in log2_copies(paper).items() if dataset in ran]
    yield from score_tables(paper, f"{name}_log2", f"{title} after log2", copies, methods, metrics)
    pairs = [
        "NMF",
        "L21NMF",
        *(method for pair in RELATIVE.items() for method in pair),
        "graph_only",
        "majority",
    ]
    yield from score_tables(
        paper,
        f"{name}_relative",
        f"The published α grid against a relative one on {kind}",
        [
            dataset
            for dataset in ran
            if any((dataset, row) in paper.spec.experiments for row in RELATIVE.values())
        ],
        [method for method in pairs if method in paper.spec.methods],
        metrics,
        {"best α": _best_alpha, "spread": _spread},
        SCALE_NOTES,
    )


def _best_alpha(paper: Reproduction, dataset: str, method: str) -> Cell:
    result = paper.result(dataset, method)
    alpha = result.points[result.best].get("alpha")
    return Cell("") if alpha is None else Cell(value_text(float(alpha)), alpha)


def _spread(paper: Reproduction, dataset: str, method: str) -> Cell:
    if not _best_alpha(paper, dataset, method).text:
        return Cell("")
    ours, plain = (float(np.linalg.norm(paper.result(dataset, name).embedding)) for name in (method, "NMF"))
    if not plain:
        raise Unavailable("NMF's embedding is constant.", "not applicable")
    share = 100 * ours / plain
    return Cell(f"{share:.0f}" if share >= 10 else f"{share:.2g}", share)


def _pool_counts(paper: Reproduction, datasets: list[str]) -> Table:
    methods = paper.gene_methods(GENE_METHODS, RELATIVE.values())
    note = (
        "How many of each method's top genes are in the pools of all the dataset's diseases. 'Possible' "
        f"counts the measured genes that are. The paper has this table for {GENE_DATASET} only."
    )
    table = Table(
        "table4", "Disease genes found by each method", ["Dataset", "Possible", *methods], [], [note, ROW_SUM]
    )

    def count(dataset: str, method: str) -> Cell:
        return count_cell(len(paper.biology.verified(dataset, method)))

    for dataset in datasets:
        if dataset not in paper.own and dataset not in paper.study.datasets:
            continue
        cells = [cell_of(table, dataset, count, dataset, method) for method in methods]
        possible = Cell("not run")
        if any(cell.value is not None for cell in cells):
            possible = count_cell(len(paper.biology.pooled(dataset, paper.study.symbols(dataset))))
        table.rows.append([paper.title(dataset), possible, *best_in_bold(cells)])
    return table


def _pool_genes(paper: Reproduction, name: str, dataset: str, which: str, finders: tuple[str, ...]) -> Table:
    """The pool genes that exactly `finders` list, of the paper's eight methods."""
    biology, header = paper.biology, ["Gene", "Full name", "Also found by"]
    others = [
        method for method in paper.gene_methods(GENE_METHODS, RELATIVE.values()) if method not in GENE_METHODS
    ]
    table = Table(name, f"Disease genes {which} on {paper.title(dataset)}", header, [], [ROW_SUM])
    for entry in paper.published("genes", table=name.removeprefix("table")):
        table.notes.append(f"The paper's text names {listed(entry['genes'].split())}.")
    with whole(table, dataset):
        pools = biology.pools(dataset)
        header[2:2] = [f"Score: {pool.name}" for pool in pools]
        found = {method: biology.verified(dataset, method) for method in GENE_METHODS}
        for gene in found["RHNMF"]:
            if finders == tuple(method for method in GENE_METHODS if gene in found[method]):
                scores = (Cell(f"{pool.scores[gene]:.2f}", pool.scores[gene]) for pool in pools)
                also = ", ".join(paper.listing(dataset, gene, others)) or "none"
                table.rows.append([gene, full_name(gene), *scores, also])
        table.notes.append(biology.pool_note(dataset))
        if others:
            table.notes.append(f"The last column looks at what is not among the eight: {listed(others)}.")
    return table
