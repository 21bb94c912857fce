"""A method that asks for gene names gets them wherever it is called, whatever preprocessing dropped."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import adjusted_rand_score

from genesieve.config.tasks import CLASSIFICATION, CLUSTERING
from genesieve.data.dataset import Dataset
from tests.discovery.test_subtypes import found_in
from tests.prediction.cohorts import experiment_of, made, predicted, saved
from tools.in_process import evaluate

GENES = [f"G{number}" for number in range(40)]
GENES[30:32] = "MARKER", "HELPER"


def samples(seed):
    """Only MARKER differs. The first genes are constant, so that preprocessing moves it."""
    y = np.arange(40) % 2
    X = np.random.default_rng(seed).normal(8, 1, (40, 40))
    X[:, :5] = 8
    X[:, 30] += 12 * y
    return Dataset(X, [f"s{row}" for row in range(40)], GENES, [("low", "high")[label] for label in y])


class ByName(BaseEstimator):
    needs_gene_names = True

    def fit(self, X, y=None):
        self.support_ = X.columns == "MARKER"
        self.middle_ = X["MARKER"].mean()
        return self


class Selector(SelectorMixin, ByName):
    def _get_support_mask(self):
        return self.support_


class Difference(TransformerMixin, ByName):
    def transform(self, X):
        return (X["MARKER"] - X["HELPER"]).to_frame()


class Threshold(ClassifierMixin, ByName):
    def predict(self, X):
        return (X["MARKER"] < self.middle_).astype(int)


class Halves(ClusterMixin, ByName):
    def __init__(self, random_state=0):
        self.random_state = random_state

    def predict(self, X):
        return (X["MARKER"] > self.middle_).astype(int)


def method(kind):
    return made(f"{__name__}.{kind.__name__}")


@pytest.mark.parametrize(
    ("kind", "task"),
    [
        (Selector, CLASSIFICATION),
        (Selector, CLUSTERING),
        (Difference, CLASSIFICATION),
        (Difference, CLUSTERING),
        (Threshold, CLASSIFICATION),
        (Halves, CLUSTERING),
    ],
)
def test_in_folds_and_in_a_saved_model(kind, task, tmp_path):
    experiment = experiment_of(method(kind), task=task)
    result = evaluate(samples(0), experiment)
    assert result.scores["held_out"]["accuracy"].value == result.scores["in_sample"]["accuracy"].value == 1
    new = samples(1)
    shuffled = new.expression.iloc[:, ::-1]
    calls, _ = predicted(saved(tmp_path / "model.json", samples(0), experiment), shuffled, code_dir=tmp_path)
    assert calls.prediction.tolist() == new.classes


def test_in_discovery():
    data = samples(0)
    found = found_in(replace(data, classes=None), {"by_name": method(Difference)}, ks=[2], steps=())
    assert adjusted_rand_score(data.y, found.subtypes) == 1
