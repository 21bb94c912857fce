"""A study seen as the reproduction of a paper: which of its datasets and methods are the paper's."""

from collections.abc import Iterable, Sequence

from genesieve.config.published import published
from genesieve.evaluation.differences import Difference, Tally, difference
from genesieve.evaluation.in_sample import in_sample_tally
from genesieve.evaluation.records import Refit
from genesieve.evaluation.result import Result
from genesieve.report.study import StudyResults
from genesieve.report.tables.biology import Unavailable, biology_of
from genesieve.report.tables.cells import dataset_title, is_stand_in

# Each list's enrichment takes a moment, so a claim about lists looks at no more folds than this.
MOST_SPLITS = 10
# Each paper's datasets, with the samples × genes that it reports.
DATASETS = {
    "ljelsr": {"all_aml": "38 × 5000", "colon": "62 × 2000", "esca": "192 × 20502"},
    "rhnmf": {
        "paad_hnsc_chol": "610 × 20502",
        "paad_esca_chol": "395 × 20502",
        "paad_hnsc_esca": "757 × 20502",
        "hnsc_esca_chol": "617 × 20502",
        "lung_epithelium": "540 cells",
    },
    "fld-nrs": {
        "colon": "62 × 2000",
        "leukemia": "72 × 7129",
        "lung": "181 × 12412",
        "prostate": "136 × 12206",
    },
}


class Reproduction:
    def __init__(self, study: StudyResults) -> None:
        self.study, self.spec = study, study.spec
        self.own = DATASETS[study.spec.paper or ""]
        self.datasets = sorted(self.spec.datasets, key=lambda name: name not in self.own)
        """Those that the study lists, the paper's own first."""
        self.biology = biology_of(study, self.spec.gene_sets)
        self.go = biology_of(study, None)
        """For what the paper says of GO, whatever gene sets the study has."""

    def title(self, dataset: str) -> str:
        if dataset in self.own:
            return dataset
        is_labelled = is_stand_in(self.study, dataset) or self.spec.datasets[dataset].subset_of
        return dataset_title(self.study, dataset) if is_labelled else f"{dataset} (not in the paper)"

    def methods(self, shown: Sequence[str], elsewhere: Iterable[str] = ()) -> list[str]:
        """A table's methods: `shown`, then any that the user added, and the baselines last."""
        known = {*shown, *elsewhere}
        names = [name for name in shown if name in self.spec.methods]
        names += [name for name in self.spec.methods if name not in known]
        return sorted(names, key=lambda name: self.spec.methods[name].baseline)

    def gene_methods(self, shown: Sequence[str], elsewhere: Iterable[str] = ()) -> list[str]:
        """The same, without those that list no genes."""
        listing = {method for (_, method), result in self.study.results.items() if len(result.genes)}
        return [name for name in self.methods(shown, elsewhere) if name in {*shown, *listing}]

    def result(self, dataset: str, method: str) -> Result:
        if dataset not in self.spec.datasets:
            raise Unavailable(f"The study does not list {dataset}.")
        if (dataset, method) not in self.study.results:
            status, reason = self.study.absence(dataset, method)
            raise Unavailable(
                reason if status == "not run" else f"{method} does not apply: {reason}.", status
            )
        return self.study.results[dataset, method]

    def tally(self, dataset: str, method: str, protocol: str) -> Tally:
        result = self.result(dataset, method)
        if protocol == "held_out":
            return Tally(result.held_out_shares, self.study.scores[dataset].fold_of)
        return in_sample_tally(result, self.study.datasets[dataset].n_classes)

    def gap(self, dataset: str, method: str, rival: str, protocol: str, metric: str) -> Difference:
        """The difference of the scores in the tables, which for NMI are means over passes."""
        first, second = (self.tally(dataset, name, protocol) for name in (method, rival))
        ours, theirs = (self.result(dataset, name).scores[protocol][metric].value for name in (method, rival))
        return difference(first, second, self.study.datasets[dataset], metric)._replace(value=ours - theirs)

    def fits(self, dataset: str, method: str) -> list[int | None]:
        """For a claim about gene lists: the fit on all samples, then splits from all the repeats."""
        n_splits = len(self.result(dataset, method).fold_genes)
        return [None, *sorted({at * (n_splits - 1) // (MOST_SPLITS - 1) for at in range(MOST_SPLITS)})]

    def side_fit(self, dataset: str, name: str) -> Refit:
        refit = self.study.side_fits[dataset, name]
        if refit.not_applicable:
            raise Unavailable(f"For {name}, {refit.not_applicable}")
        return refit

    def published(self, table: str, /, **wanted: str) -> list[dict[str, str]]:
        """This paper's rows of a table in config/published, with the given values."""
        return published(table, paper=self.spec.paper or "", **wanted)

    def listing(self, dataset: str, gene: str, methods: Iterable[str]) -> list[str]:
        """Those of `methods` that ran and have the symbol in their list."""
        ran = (method for method in methods if (dataset, method) in self.study.results)
        return [method for method in ran if gene in self.biology.symbols(dataset, method)]
