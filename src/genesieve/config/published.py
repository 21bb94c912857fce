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
CLASSIFIER_ROWS = ("FLD-NRS", "FLD-NRS_knn", "FLD-NRS_tree", "FLD-NRS_bayes")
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


def side_fits(paper: str | None, dataset: str, by_method: Mapping[str, Experiment]) -> dict[str, SideFit]:
    """By name. They follow the study's own methods, so a user's changes to those apply here too."""
    if paper == "ljelsr" and "LJELSR" in by_method:
        return dict(_sparsity_fits(by_method["LJELSR"]))
    if paper == "fld-nrs":
        return dict(_classifier_fits(dataset, by_method))
    return {}


def _sparsity_fits(ljelsr: Experiment) -> Iterator[tuple[str, SideFit]]:
    for name, (l1, l21) in SPARSITY_FITS.items():
        point: dict[str, list[Any]] = {"alpha1": [l1], "alpha2": [l21], "beta": [1.0], "relative": [True]}
        yield name, SideFit(replace(ljelsr, grid=point, runs=1))


def _classifier_fits(dataset: str, by_method: Mapping[str, Experiment]) -> Iterator[tuple[str, SideFit]]:
    genes = published_subset(dataset)
    for row in (row for row in CLASSIFIER_ROWS if row in by_method):
        own = by_method[row]
        if "FLD-NRS" in by_method:
            yield f"ours, {row}", SideFit(replace(by_method["FLD-NRS"], predictor=own.predictor), "FLD-NRS")
        if genes:
            steps = (*own.steps, {"keep_genes": genes})
            yield f"the paper's, {row}", SideFit(replace(own, estimator=EVERY_GENE, grid={}, steps=steps))
