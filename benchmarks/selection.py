"""Cross-validating an F test over panel sizes, against scikit-learn's GridSearchCV on the same splits."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.data import labelled_cohorts
from benchmarks.harness import Row, seconds
from genesieve.config.methods import method_catalogue
from genesieve.config.tasks import CLASSIFICATION
from genesieve.data.dataset import Dataset
from genesieve.evaluation.splits import Splits
from genesieve.tasks.labelled.fitting import cross_validate


def run(mirror: Path | None) -> Iterator[Row]:
    for n_samples, n_genes, target in ((172, 20_502, 20), (60, 2_000, None)):
        X, classes = labelled_cohorts(mirror, n_samples, n_genes)
        ids = [[str(number) for number in range(size)] for size in X.shape]
        yield against_grid_search(Dataset(np.log2(1 + X), *ids, classes), target)


def against_grid_search(dataset: Dataset, target: float | None) -> Row:
    entry = method_catalogue()["F_test"]
    estimator = {"class": entry["class"], "params": {}}
    experiment = CLASSIFICATION.experiment(estimator, grid=entry["grid"], repeats=10)
    splits = Splits.of(dataset, experiment).rows
    search = GridSearchCV(
        make_pipeline(SelectKBest(), StandardScaler(), SVC(kernel="linear")),
        {"selectkbest__k": entry["grid"]["n_genes"]},
        cv=[(split.train, split.test) for split in splits],
        refit=False,
    )
    with warnings.catch_warnings(action="ignore"):  # about genes that are constant
        theirs = seconds(lambda: search.fit(dataset.matrix, dataset.y))
    ours = seconds(lambda: cross_validate(dataset, experiment), repeats=2)
    right = cross_validate(dataset, experiment).classes == dataset.y
    accuracies = np.mean([right[:, split.repeat, split.test].mean(axis=1) for split in splits], axis=0)
    gap = 100 * np.abs(accuracies - search.cv_results_["mean_test_score"]).max()
    return Row(
        f"An F test × 9 sizes × 5 folds × 10 repeats, {len(dataset.genes):,} × {len(dataset.samples)}",
        "GridSearchCV",
        f"{ours:.2f} s against {theirs:.1f} s; accuracies differ by at most {gap:.2f} points",
        theirs / ours,
        target,
    )
