"""Tables 2 to 9 of the LJELSR paper."""

from collections.abc import Iterator

import numpy as np

from genesieve.data.annotation import full_name
from genesieve.data.disease_pools import top_diseases
from genesieve.data.gene_sets import current_term, go_sets, term_name
from genesieve.papers.layout import cell_of, paper_cell, published_genes, row_of, score_tables, whole
from genesieve.papers.ljelsr.measures import CUT_OFF, SELECTORS, best_terms, collapse_note
from genesieve.papers.reproduction import Reproduction
from genesieve.report.model import Cell, Table
from genesieve.report.tables.biology import BACKGROUNDS, Biology, Unavailable, count_cell, p_number
from genesieve.report.tables.cells import percent, point_text
from genesieve.report.words import listed

# The number of each dataset's table of terms. Its table of disease genes is the next.
NUMBERS = {"all_aml": 2, "colon": 4, "esca": 6}
N_DISEASE_GENES = 5


def tables(paper: Reproduction) -> Iterator[Table]:
    for dataset in paper.datasets:
        number, suffix = NUMBERS.get(dataset, NUMBERS["esca"]), "" if dataset in NUMBERS else f"_{dataset}"
        yield _terms(paper, f"table{number}{suffix}", dataset, measured=False)
        if dataset in paper.study.datasets:
            yield _terms(paper, f"table{number}{suffix}_measured", dataset, measured=True)
        if dataset in NUMBERS:
            yield _published_terms(paper, f"table{number}_published_terms", dataset)
        if paper.biology.has_pools:
            yield _disease_genes(paper, f"table{number + 1}{suffix}", dataset)
    if paper.biology.has_pools:
        for dataset in sorted(paper.datasets, key=lambda name: name != "esca"):
            yield _pool_genes(paper, "table8" if dataset == "esca" else f"table8_{dataset}", dataset)
        yield from published_genes(paper, "table8_published_genes", "LJELSR")
    title = f"{paper.spec.task.name.capitalize()} accuracy"
    yield from score_tables(paper, "table9", title, paper.datasets, paper.methods([*SELECTORS, "kmeans"]))
    yield _grids(paper)


def _terms(paper: Reproduction, name: str, dataset: str, measured: bool) -> Table:
    methods, biology = paper.gene_methods(SELECTORS), paper.biology
    title = f"LJELSR's most enriched terms on {paper.title(dataset)}"
    notes = [
        "p, and in brackets p adjusted for the many terms (Benjamini–Hochberg), against "
        f"{BACKGROUNDS[measured]}. "
        + ("This is the sound background." if measured else "This is the paper's background."),
        f"The terms, from {biology.source}, are LJELSR's best at p < {CUT_OFF} against the paper's "
        "background, which favours LJELSR. The lowest p in each row is bold.",
    ]
    table = Table(
        name, title + ", against the measured genes" * measured, ["Term", "Name", *methods], [], notes
    )
    with whole(table, dataset):
        for term, term_title in best_terms(biology, dataset)["name"].items():
            cells = [
                cell_of(table, dataset, _p_cell, biology, dataset, method, term, measured)
                for method in methods
            ]
            lowest = min(cell.value for cell in cells if cell.value is not None)
            marked = (Cell(cell.text, cell.value, cell.value == lowest) for cell in cells)
            table.rows.append([str(term), term_title, *marked])
        if not biology.gmt:
            known, listed_genes = biology.symbols(dataset, "LJELSR"), biology.genes(dataset, "LJELSR")
            notes.append(
                f"LJELSR's {len(listed_genes)} genes have {len(known)} distinct known symbols to test."
            )
    return table


def _p_cell(biology: Biology, dataset: str, method: str, term: str, measured: bool) -> Cell:
    terms = biology.terms(dataset, method, measured)
    if term not in terms.index:
        return Cell("no genes")
    p = float(terms["p"][term])
    return Cell(f"{p_number(p)} ({p_number(terms['p_adjusted'][term])})", p)


def _published_terms(paper: Reproduction, name: str, dataset: str) -> Table:
    header = [
        "Term",
        "Name",
        "Genes now",
        *(text for method in SELECTORS for text in (method, f"{method}, paper")),
    ]
    note = (
        f"Our p (adjusted p) in {paper.go.source}, against {BACKGROUNDS[False]}, beside the paper's p. "
        "A merged term is tested as the one that absorbed it. An obsolete term has no genes to test. "
        "Other terms have gained or lost genes since the paper, which alone can move a p-value a long way."
    )
    table = Table(name, f"The paper's ten terms on {dataset}", header, [], [note])
    sizes = dict(zip(go_sets().terms, np.diff(go_sets().members.indptr).tolist(), strict=True))
    for entry in paper.published("go_terms", dataset=dataset):
        term, current = entry["term"], current_term(entry["term"])
        fate = "" if current == term else f" (merged into {current})" if current else " (obsolete)"
        row: list[str | Cell] = [term, term_name(term) + fate, count_cell(sizes.get(current or "", 0))]
        for method in SELECTORS:
            ours = (
                cell_of(table, dataset, _p_cell, paper.go, dataset, method, current, False)
                if current
                else "obsolete"
            )
            row += [ours, Cell(p_number(float(entry[method])), float(entry[method]))]
        table.rows.append(row)
    return table


def _disease_genes(paper: Reproduction, name: str, dataset: str) -> Table:
    biology, others = (
        paper.biology,
        [method for method in paper.gene_methods(SELECTORS) if method != "LJELSR"],
    )
    header = ["Gene", "Full name", "Pool score", "Diseases that score it highest", "Also selected by"]
    table = Table(name, f"LJELSR's top disease genes on {paper.title(dataset)}", header, [])
    for entry in paper.published("genes", table=name.removeprefix("table")):
        table.notes.append(f"The paper's five, by GeneCards: {listed(entry['genes'].split())}.")
    with whole(table, dataset):
        for gene in biology.verified(dataset, "LJELSR")[:N_DISEASE_GENES]:
            pools = biology.pools(dataset)
            score = sum(pool.scores[gene] for pool in pools)
            diseases = top_diseases(gene, biology.open_pools) or [pool.name for pool in pools]
            also = ", ".join(paper.listing(dataset, gene, others)) or "none"
            table.rows.append([gene, full_name(gene), Cell(f"{score:.2f}", score), "; ".join(diseases), also])
        table.notes.append(biology.pool_note(dataset))
    return table


def _pool_genes(paper: Reproduction, name: str, dataset: str) -> Table:
    beside = bool(paper.published("scores", dataset=dataset, metric="verified_genes"))
    header = ["Method", "In the pool", "Genes, by their score in the pool"]
    if beside:
        header.insert(1, "Paper's count")
    note = f"* Selected by all of {listed(SELECTORS)}. † Selected by none of them but this row's method."
    table = Table(name, f"Each method's disease genes on {paper.title(dataset)}", header, [], [note])
    for method in paper.gene_methods(SELECTORS):
        theirs = [paper_cell(paper, dataset, method, "verified_genes")] if beside else []
        with row_of(table, dataset, method, *theirs) as row:
            marked = []
            for gene in paper.biology.verified(dataset, method):
                finders = set(paper.listing(dataset, gene, SELECTORS))
                marked.append(gene + ("*" if len(finders) == len(SELECTORS) else "†" * (finders <= {method})))
            row += [count_cell(len(marked)), ", ".join(marked)]
            if (note := paper.biology.pool_note(dataset)) not in table.notes:
                table.notes.append(note)
    return table


def _grids(paper: Reproduction) -> Table:
    header = ["Dataset", "Method", "Grid points", "Distinct gene lists", "Accuracy over the grid"]
    header += ["Best point", "Largest coefficient", "Among the most expressed"]
    notes = [
        "Distinct lists are counted in each fold and averaged. Accuracy is cross-validated, in percent. The "
        "last column compares the selected genes with as many genes of the highest mean value."
    ]
    table = Table("table9_grids", "How much the parameter grids matter", header, [], notes)
    for dataset in paper.datasets:
        for method in paper.gene_methods(SELECTORS):
            with row_of(table, dataset, paper.title(dataset), method) as row:
                result = paper.result(dataset, method)
                if result.distinct_lists is None:
                    raise Unavailable(f"{method} lists no genes.", "not applicable")
                largest = float(np.abs(result.coef).max()) if result.coef.size else None
                shared = result.n_most_expressed
                ends = (percent(end(result.grid_scores)) for end in (np.nanmin, np.nanmax))
                row += [
                    count_cell(len(result.points)),
                    Cell(f"{result.distinct_lists:.1f}".removesuffix(".0"), result.distinct_lists),
                    "–".join(dict.fromkeys(ends)),
                    point_text(result.points[result.best]),
                    Cell("" if largest is None else f"{largest:.2g}", largest),
                    Cell(f"{shared} of {len(result.genes)}", shared),
                ]
        if note := collapse_note(paper, dataset, SELECTORS):
            notes.append(note.strip())
    return table
