"""What the papers report, and the extra fits that their tables and figures need."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from genesieve.config.experiment import Experiment
from genesieve.config.settings import SideFit
from genesieve.files import WORKFLOW

# Relative to the data's scale, since the published grids can leave nothing of LJELSR's P to look at.
PENALTY = 1e-2
SPARSITY_FITS = {"L1": (PENALTY, 0.0), "L2,1": (0.0, PENALTY), "L1 and L2,1": (PENALTY, PENALTY)}
"""LJELSR's α₁ and α₂ in each panel of the first paper's Figure 1."""
AS_PRINTED = "FLD-NRS_printed"
"""The third paper's method as its authors print it. The row FLD-NRS has our repair of the dependency."""
ONE_START, BEST_OF_GRID = "one k-means start", "the best of the grid on all samples"
CLASSIFIER_ROWS = (AS_PRINTED, "FLD-NRS_knn", "FLD-NRS_tree", "FLD-NRS_bayes")
"""The methods that hold the four classifiers of the third paper's Figure 1."""
EVERY_GENE = {"class": "sklearn.preprocessing.FunctionTransformer", "params": {}}


def published(table: str, /, **wanted: str) -> list[dict[str, str]]:
    """The rows of a table in config/published that have the given values."""
    return [row for row in _rows(table) if wanted.items() <= row.items()]


@cache
def _rows(table: str) -> list[dict[str, str]]:
    with (WORKFLOW / "config" / "published" / f"{table}.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def published_subset(dataset: str) -> list[str]:
    """The third paper's genes, as column numbers; none for a dataset that it did not use."""
    rows = published("genes", paper="fld-nrs", dataset=dataset)
    return [gene for row in rows for gene in row["genes"].split()]


def published_as(method: str) -> str:
    """The name that the paper's values have for one of our rows."""
    return "FLD-NRS" if method == AS_PRINTED else method


def side_fits(paper: str | None, dataset: str, by_method: Mapping[str, Experiment]) -> dict[str, SideFit]:
    """By name. They follow the study's own methods, so a user's changes to those apply here too."""
    fits = dict(_readings(paper or "", dataset, by_method))
    if paper == "ljelsr" and "LJELSR" in by_method:
        fits |= _sparsity_fits(by_method["LJELSR"])
    if paper == "fld-nrs":
        fits |= _classifier_fits(dataset, by_method)
    return fits


def _readings(paper: str, dataset: str, by_method: Mapping[str, Experiment]) -> Iterator[tuple[str, SideFit]]:
    """Other ways in which the authors may have come by a published accuracy."""
    for method, experiment in by_method.items():
        if not published("scores", paper=paper, dataset=dataset, method=published_as(method)):
            continue
        if not experiment.classifier:
            params = experiment.predictor["params"] | {"n_starts": 1}
            experiment = replace(experiment, predictor=experiment.predictor | {"params": params})
            yield f"{method}, {ONE_START}", SideFit(experiment, method)
        # A forest's grid is left out, since it would take as long as all its folds.
        if experiment.grid and method != "SNRRF":
            yield f"{method}, {BEST_OF_GRID}", SideFit(experiment, method, "all")


def _sparsity_fits(ljelsr: Experiment) -> Iterator[tuple[str, SideFit]]:
    for name, (l1, l21) in SPARSITY_FITS.items():
        point: dict[str, list[Any]] = {"alpha1": [l1], "alpha2": [l21], "beta": [1.0], "relative": [True]}
        yield name, SideFit(replace(ljelsr, grid=point, runs=1), "LJELSR", "first")


def _classifier_fits(dataset: str, by_method: Mapping[str, Experiment]) -> Iterator[tuple[str, SideFit]]:
    genes = published_subset(dataset)
    for row in (row for row in CLASSIFIER_ROWS if row in by_method):
        of_row = by_method[row]
        if AS_PRINTED in by_method:
            yield (
                f"ours, {row}",
                SideFit(replace(by_method[AS_PRINTED], predictor=of_row.predictor), AS_PRINTED),
            )
        if genes:
            experiment = replace(
                of_row, estimator=EVERY_GENE, grid={}, steps=(*of_row.steps, {"keep_genes": genes})
            )
            yield f"the paper's, {row}", SideFit(experiment, row, "first")
