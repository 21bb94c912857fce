"""A study's datasets and results, loaded for its tables and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from genesieve.config.published import published, published_as
from genesieve.config.settings import Study
from genesieve.config.sources import Sources
from genesieve.data.dataset import Dataset
from genesieve.data.probe_maps import gene_symbols
from genesieve.evaluation.in_sample import with_refit
from genesieve.evaluation.metrics import Score
from genesieve.evaluation.records import Refit, load_refits
from genesieve.evaluation.result import Result, Scores
from genesieve.prediction.validation import Validations, load_validations

MOST_IN_DETAIL = 16


@dataclass(eq=False)
class StudyResults:
    sources: Sources
    datasets: dict[str, Dataset]
    """Those that could be had, before preprocessing. `spec.datasets` has them all."""
    scores: dict[str, Scores]
    """By dataset, for those that any method ran on."""
    results: dict[tuple[str, str], Result] = field(default_factory=dict)
    """By (dataset, method), for those that have numbers."""
    not_applicable: dict[tuple[str, str], str] = field(default_factory=dict)
    """The reason, for the others that were run."""
    side_fits: dict[tuple[str, str], Refit] = field(default_factory=dict)
    """By (dataset, name)."""
    validations: dict[str, Validations] = field(default_factory=dict)
    """By dataset."""
    _symbols: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, sources: Sources, files: Mapping[str, Sequence[str]]) -> StudyResults:
        """From the outputs of the earlier jobs, as the plan names them."""
        by_path = {path: Dataset.load(path) for path in set(files["datasets"])}
        scored = [name for name in sources.datasets if sources.study.experiments_on(name)]
        study = cls.of(
            sources,
            {name: by_path[path] for name, path in zip(sources.datasets, files["datasets"], strict=True)},
            {name: Scores.load(path) for name, path in zip(scored, files["scores"], strict=True)},
            load_refits(files["refits"]),
        )
        validated = filter(sources.cohorts, scored)
        study.validations = dict(zip(validated, map(load_validations, files["validations"]), strict=True))
        return study

    @classmethod
    def of(
        cls,
        sources: Sources,
        datasets: dict[str, Dataset],
        scores: dict[str, Scores],
        refits: dict[tuple[str, str], Refit],
    ) -> StudyResults:
        study = cls(sources, datasets, scores)
        study.side_fits = {key: refit for key, refit in refits.items() if key not in study.spec.experiments}
        for dataset, method in (key for key in study.spec.experiments if key[0] in scores):
            tuning, refit = scores[dataset].tunings[method], refits.get((dataset, method), Refit())
            if reason := tuning.not_applicable or refit.not_applicable:
                study.not_applicable[dataset, method] = reason
            else:
                study.results[dataset, method] = with_refit(
                    datasets[dataset], tuning, refit, scores[dataset].fold_of
                )
        return study

    @property
    def spec(self) -> Study:
        return self.sources.study

    @property
    def is_large(self) -> bool:
        """Whether there are too many datasets for each to have its own figures and gene tables."""
        return len(self.datasets) > MOST_IN_DETAIL

    def shows_genes(self, dataset: str) -> bool:
        """Genes that tell nothing are not shown as if they did, unless a paper lists them."""
        answer = self.scores[dataset].answer
        return bool(self.spec.paper) or not answer or answer.finding == "signal"

    def score(self, dataset: str, method: str, protocol: str, metric: str = "accuracy") -> Score | None:
        result = self.results.get((dataset, method))
        return result.scores[protocol][metric] if result else None

    def results_on(self, dataset: str) -> dict[str, Result]:
        """By method, in the study's order."""
        return {m: self.results[dataset, m] for m in self.spec.methods if (dataset, m) in self.results}

    def absence(self, dataset: str, method: str) -> tuple[str, str]:
        """For a pair with no result: the words for its cells, and the reason."""
        if dataset in self.sources.not_run:
            return "not run", self.sources.not_run[dataset]
        if (dataset, method) in self.not_applicable:
            return "not applicable", self.not_applicable[dataset, method]
        return "not run", f"The study does not run {method} on {dataset}."

    def paper_value(self, dataset: str, method: str, metric: str = "accuracy") -> float | None:
        rows = published(
            "scores", paper=self.spec.paper or "", dataset=dataset, method=published_as(method), metric=metric
        )
        return float(rows[0]["value"]) if rows else None

    def symbols(self, dataset: str) -> list[str]:
        """Each gene's symbol, or "" where it is unknown."""
        if dataset not in self._symbols:
            self._symbols[dataset] = gene_symbols(self.datasets[dataset], self.sources.probe_map(dataset))
        return self._symbols[dataset]
