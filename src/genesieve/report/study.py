"""A study's datasets and results, loaded for its tables and figures."""

import csv
from functools import cache

from genesieve.config.settings import StudyInputs
from genesieve.data.dataset import Dataset
from genesieve.data.probe_maps import gene_symbols
from genesieve.evaluation.folds import Design
from genesieve.evaluation.result import Result, Score
from genesieve.files import WORKFLOW


@cache
def published(table: str) -> list[dict[str, str]]:
    """The rows of one of the tables of values that the papers report."""
    with (WORKFLOW / "config" / "published" / f"{table}.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


class Study:
    def __init__(self, inputs: StudyInputs) -> None:
        self.inputs, self.spec = inputs, inputs.study
        by_path = {path: Dataset.load(path) for path in set(inputs.datasets.values())}
        self.datasets = {name: by_path[path] for name, path in inputs.datasets.items()}
        """Those that could be had, before preprocessing. `spec.datasets` has them all."""
        self.designs = {
            name: Design.of(data, self.spec.folds, self.spec.seed) for name, data in self.datasets.items()
        }
        self._loaded = {key: Result.load(path) for key, path in inputs.results.items()}
        self.results = {key: result for key, result in self._loaded.items() if not result.not_applicable}
        """By (dataset, method), for those that have numbers."""
        self._symbols: dict[str, list[str]] = {}

    def score(self, dataset: str, method: str, protocol: str, metric: str = "accuracy") -> Score | None:
        result = self.results.get((dataset, method))
        return result.scores[protocol][metric] if result else None

    def results_on(self, dataset: str) -> dict[str, Result]:
        """By method, in the study's order."""
        return {m: self.results[dataset, m] for m in self.spec.methods if (dataset, m) in self.results}

    def absence(self, dataset: str, method: str) -> tuple[str, str]:
        """For a pair with no result: the words for its cells, and the reason."""
        if dataset in self.inputs.not_run:
            return "not run", self.inputs.not_run[dataset]
        if (dataset, method) in self._loaded:
            return "not applicable", self._loaded[dataset, method].not_applicable
        return "not run", f"The study does not run {method} on {dataset}."

    def paper_value(self, dataset: str, method: str, metric: str = "accuracy") -> float | None:
        key = self.spec.paper, dataset, method, metric
        rows = (
            row
            for row in published("scores")
            if (row["paper"], row["dataset"], row["method"], row["metric"]) == key
        )
        return next((float(row["value"]) for row in rows), None)

    def symbols(self, dataset: str) -> list[str]:
        """Each gene's symbol, or "" where it is unknown."""
        if dataset not in self._symbols:
            probe_map = self.spec.datasets[dataset].probe_map
            self._symbols[dataset] = gene_symbols(
                self.datasets[dataset], self.inputs.annotation.get(probe_map) if probe_map else None
            )
        return self._symbols[dataset]
