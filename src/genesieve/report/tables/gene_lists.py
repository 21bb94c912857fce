"""Whether a dataset's gene lists can be trusted, and the table of their genes."""

from collections import Counter, defaultdict

from genesieve.evaluation.records import N_MOST_VARIABLE
from genesieve.evaluation.statistics import stability
from genesieve.report.model import Cell, Table
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import number_cell

MOST_RANKS_SHOWN = 500


class GeneLists:
    def __init__(self, study: StudyResults, dataset: str) -> None:
        self.study, self.dataset = study, dataset
        self.results = {m: result for m, result in study.results_on(dataset).items() if len(result.genes)}
        """Of the methods that list genes."""
        self._sets = {method: set(result.genes.tolist()) for method, result in self.results.items()}

    def names(self) -> dict[str, list[str]]:
        """Each method's genes, best first, by symbol where they have one."""
        ids, symbols = self.study.datasets[self.dataset].genes, self.study.symbols(self.dataset)
        return {
            method: [symbols[gene] or ids[gene] for gene in result.genes]
            for method, result in self.results.items()
        }

    def trust_table(self) -> Table:
        rows: list[list[str | Cell]] = []
        for method, result in self.results.items():
            selected, n_candidates = self._sets[method], len(result.candidates)
            times = Counter(gene for genes in result.fold_genes for gene in genes)
            rows.append(
                [
                    method,
                    number_cell(len(selected)),
                    number_cell(stability(result.fold_genes, n_candidates), "z.2f"),
                    number_cell(sum(2 * times[gene] > len(result.fold_genes) for gene in selected)),
                    number_cell(result.n_most_variable),
                    number_cell(len(selected) * min(N_MOST_VARIABLE, n_candidates) / n_candidates, ".1f"),
                    number_cell(result.n_most_expressed),
                ]
            )
        header = ["Method", "Genes listed", "Stability", "Listed in most folds"]
        header += [f"Among the {N_MOST_VARIABLE} most variable", "Expected there by chance"]
        header.append("Among the most expressed")
        note = (
            "Stability compares the lists that the folds gave at the chosen parameters: 1 if they are the "
            "same, 0 if they agree no more than random lists do. Folds share training samples, so new data "
            "would agree less. A list that mostly repeats the most variable or most expressed genes adds "
            "little."
        )
        return Table("gene_stability", "Stability of the gene lists", header, rows, [note])

    def overlap_table(self) -> Table:
        rows: list[list[str | Cell]] = [
            [method, *(number_cell(len(selected & other)) for other in self._sets.values())]
            for method, selected in self._sets.items()
        ]
        note = "A method against itself gives the length of its list."
        return Table("gene_overlap", "Genes that two lists share", ["List of", *self._sets], rows, [note])

    def genes_table(self) -> Table:
        ranks: dict[int, dict[str, int]] = defaultdict(dict)
        for method, result in self.results.items():
            for rank, gene in enumerate(result.genes[:MOST_RANKS_SHOWN].tolist(), 1):
                ranks[gene][method] = rank
        ids, symbols = self.study.datasets[self.dataset].genes, self.study.symbols(self.dataset)
        rows: list[list[str | Cell]] = [
            [
                ids[gene],
                symbols[gene],
                number_cell(len(by_method)),
                *(number_cell(by_method.get(m)) for m in self.results),
            ]
            for gene, by_method in sorted(
                ranks.items(), key=lambda item: (-len(item[1]), sum(item[1].values()))
            )
        ]
        note = "Each gene's rank in each method's list. The scores are in genes.tsv."
        if any(len(selected) > MOST_RANKS_SHOWN for selected in self._sets.values()):
            note += f" So are the genes past rank {MOST_RANKS_SHOWN}."
        return Table("genes", "Listed genes", ["Gene", "Symbol", "Lists", *self.results], rows, [note])
