"""What is known of the genes that a study's methods list: enriched terms and disease pools."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd
from scipy.stats import hypergeom

from genesieve.data.disease_pools import DiseasePool, read_pools, read_user_pool
from genesieve.data.gene_sets import GO_RELEASE, GeneSets, gene_sets_for
from genesieve.errors import InputError
from genesieve.evaluation.enrichment import enrich
from genesieve.report.model import Cell, Table
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import dataset_title
from genesieve.report.words import listed

TERMS_PER_LIST = 5
# Whether the background is the genes that the dataset measured, and how a note describes it.
BACKGROUNDS = {
    False: "every gene annotated in the term's branch",
    True: "the genes that the dataset measured",
}


class Unavailable(Exception):
    """What was asked for cannot be computed. The message is the reason, and `status` goes in its cells."""

    def __init__(self, reason: str, status: str = "not run") -> None:
        super().__init__(reason)
        self.status = status


class Biology:
    """Look-ups that raise `Unavailable` where a result, the genes' symbols or a pool is missing."""

    def __init__(self, study: StudyResults, gmt: Path | None) -> None:
        self.study, self.gmt = study, gmt
        self.source = gmt.name if gmt else f"the Gene Ontology of {GO_RELEASE}"
        self.has_pools = bool(study.spec.disease_pool or study.spec.disease_scores)
        self._sets: dict[str, tuple[GeneSets, list[str]]] = {}
        # Methods often share a list. Each table takes megabytes, so only the latest are kept.
        self._enriched = lru_cache(maxsize=48)(self._enrich)

    def genes(self, dataset: str, method: str, fit: int | None = None) -> list[int]:
        """From all samples or, here and below, from the split numbered `fit`."""
        result = self.study.results.get((dataset, method))
        if result is None:
            status, reason = self.study.absence(dataset, method)
            raise Unavailable(reason, status)
        return result.genes.tolist() if fit is None else result.fold_genes[fit]

    def symbols(self, dataset: str, method: str, fit: int | None = None) -> list[str]:
        """The known symbols in a method's list, once each, the best gene first."""
        genes = self.genes(dataset, method, fit)
        symbols = self._named(dataset, self.study.symbols(dataset))
        return list(dict.fromkeys(filter(None, (symbols[gene] for gene in genes))))

    def _named(self, dataset: str, names: list[str]) -> list[str]:
        if any(names):
            return names
        spec = self.study.spec.datasets[dataset]
        lost = spec.probe_map and self.study.sources.missing_annotation.get(spec.probe_map.name)
        remedy = "Give it a probe_map" if spec.species == "human" else f"For {spec.species}, give gene_sets"
        raise Unavailable(lost or f"No gene of {dataset} has a known human symbol. {remedy}.")

    def terms(self, dataset: str, method: str, measured: bool, fit: int | None = None) -> pd.DataFrame:
        """The table of `enrich`, indexed by term, against one of the `BACKGROUNDS`."""
        return self._enriched(dataset, frozenset(self.genes(dataset, method, fit)), measured)

    def _enrich(self, dataset: str, genes: frozenset[int], measured: bool) -> pd.DataFrame:
        sets, names = self._sets_for(dataset)
        return enrich([names[gene] for gene in genes], sets, names if measured else None).set_index("term")

    def _sets_for(self, dataset: str) -> tuple[GeneSets, list[str]]:
        if dataset not in self._sets:
            path = self.study.sources.probe_map(dataset)
            try:
                sets, names = gene_sets_for(self.study.datasets[dataset], path, self.gmt)
            except InputError as error:  # the sets may still suit the study's other datasets
                raise Unavailable(str(error).replace(str(self.gmt), self.source)) from error
            self._sets[dataset] = sets, self._named(dataset, names)
        return self._sets[dataset]

    @cached_property
    def open_pools(self) -> dict[str, DiseasePool]:
        """The DISEASES database's, by Disease Ontology id; none if the study does not have its file."""
        source = self.study.spec.disease_scores
        path = self.study.sources.annotation.get(source) if source else None
        return read_pools(path) if path else {}

    @cached_property
    def _user_pools(self) -> list[DiseasePool]:
        return [read_user_pool(path)] if (path := self.study.spec.disease_pool) else []

    def pools(self, dataset: str) -> list[DiseasePool]:
        """The user's pool, or else one for each of the dataset's diseases."""
        spec = self.study.spec
        if self._user_pools:
            return self._user_pools
        if not spec.disease_scores:
            raise Unavailable("The study has no disease pool. Set annotation: download, or disease_pool.")
        if lost := self.study.sources.missing_annotation.get(spec.disease_scores.name):
            raise Unavailable(lost)
        diseases = dict.fromkeys(spec.datasets[dataset].diseases)
        if pools := [self.open_pools[disease] for disease in diseases if disease in self.open_pools]:
            return pools
        raise Unavailable(f"No disease is known for {dataset}. Give it diseases, or give a disease_pool.")

    def pooled(self, dataset: str, symbols: Iterable[str]) -> list[str]:
        """Those of `symbols` that all the dataset's pools hold, the highest summed score first."""
        first, *others = pools = self.pools(dataset)
        shared = [symbol for symbol in first.among(symbols) if all(symbol in pool.scores for pool in others)]
        return sorted(shared, key=lambda symbol: -sum(pool.scores[symbol] for pool in pools))

    def verified(self, dataset: str, method: str, fit: int | None = None) -> list[str]:
        """A method's genes that are in all the dataset's pools."""
        return self.pooled(dataset, self.symbols(dataset, method, fit))

    def pool_note(self, dataset: str) -> str:
        pools = (f"{pool.name} ({len(pool.scores):,} genes)" for pool in self.pools(dataset))
        origin = "the study's disease_pool" if self._user_pools else "the DISEASES database"
        return f"Pool for {dataset}: {listed(pools)}, from {origin}."


@lru_cache(maxsize=2)
def biology_of(study: StudyResults, gmt: Path | None) -> Biology:
    """Shared by the general tables and a paper's. With no `gmt`, terms are GO's."""
    return Biology(study, gmt)


def p_number(p: float) -> str:
    return f"{p:.2g}" if p >= 0.001 else f"{p:.1e}".replace("e-0", "e-")


def count_cell(count: int) -> Cell:
    return Cell(str(count), int(count))


def gene_tables(study: StudyResults) -> list[Table]:
    """Each gene list's best terms and, where the study has a disease pool, its genes in that pool."""
    biology = biology_of(study, study.spec.gene_sets)
    lists = [
        (dataset, method)
        for (dataset, method), result in study.results.items()
        if len(result.genes) and _is_worth_testing(study, dataset, method)
    ]
    terms = Table(
        "enriched_terms",
        "The most enriched terms of each gene list",
        ["Dataset", "Method", "Term", "Name", "In list", "Measured", "p", "Adjusted p", "p, all genes"],
        [],
        [
            f"Up to {TERMS_PER_LIST} terms of {biology.source} per list, by a one-sided hypergeometric test "
            f"against {BACKGROUNDS[True]}. 'In list' and 'Measured' count the term's genes. Judge by the "
            "adjusted p (Benjamini–Hochberg), since every term was tested.",
            "The last column tests against all annotated genes instead, as web tools do by default. It "
            "credits a list for whatever the platform itself favours.",
        ],
    )
    pools = Table(
        "pool_genes",
        "Known disease genes in each gene list",
        ["Dataset", "Method", "Disease", "With a symbol", "In the pool", "By chance", "p", "Genes"],
        [],
        [
            "'By chance' is the mean for a random list of as many measured genes, and p is the unadjusted "
            "chance that such a list has as many or more. Genes are in order of their score in the pool."
        ],
    )
    wanted = [(terms, _term_rows), (pools, _pool_rows)] if biology.has_pools else [(terms, _term_rows)]
    for table, rows_of in wanted:
        for dataset, method in lists:
            title = dataset_title(study, dataset)
            try:
                table.rows.extend([title, method, *row] for row in rows_of(biology, dataset, method))
            except Unavailable as gap:
                if (note := f"{dataset}: {gap.status}. {gap}") not in table.notes:
                    table.rows.append([title, "all", gap.status, *[""] * (len(table.header) - 3)])
                    table.notes.append(note)
    return [table for table, _ in wanted if table.rows]


def _is_worth_testing(study: StudyResults, dataset: str, method: str) -> bool:
    answer, spec = study.scores[dataset].answer, study.spec.methods[method]
    is_answer = bool(answer and answer.method == method)
    return (
        study.shows_genes(dataset)
        and not (spec.variant or spec.control)
        and (is_answer or not study.is_large)
    )


def _term_rows(biology: Biology, dataset: str, method: str) -> Iterator[list[str | Cell]]:
    measured, annotated = (biology.terms(dataset, method, background) for background in (True, False))
    for term, row in measured[measured["overlap"] > 0].head(TERMS_PER_LIST).iterrows():
        p_values = row["p"], row["p_adjusted"], annotated["p"][term]
        counts = count_cell(row["overlap"]), count_cell(row["size"])
        yield [str(term), row["name"], *counts, *(Cell(p_number(p), float(p)) for p in p_values)]


def _pool_rows(biology: Biology, dataset: str, method: str) -> Iterator[list[str | Cell]]:
    symbols = biology.symbols(dataset, method)
    measured = set(biology.study.symbols(dataset)) - {""}
    for pool in biology.pools(dataset):
        found, possible = pool.among(symbols), len(pool.among(measured))
        expected = len(symbols) * possible / len(measured)
        p = float(hypergeom.sf(len(found) - 1, len(measured), possible, len(symbols))) if found else 1.0
        counts = count_cell(len(symbols)), count_cell(len(found))
        yield [pool.name, *counts, Cell(f"{expected:.1f}", expected), Cell(p_number(p), p), ", ".join(found)]
