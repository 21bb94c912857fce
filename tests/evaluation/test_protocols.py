import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from genesieve.config.tasks import TASKS
from genesieve.data.dataset import Dataset
from genesieve.evaluation.estimators import realise
from genesieve.evaluation.model import Training, fit_models
from genesieve.evaluation.predictions import FitFolder, Predictions
from genesieve.evaluation.records import Choice
from genesieve.evaluation.splits import Splits
from genesieve.files import bundled
from genesieve.tasks.labelled.fitting import cross_validate, fit_and_store, fit_batch
from genesieve.tasks.labelled.refit import refit
from tools.in_process import evaluate

CATALOGUE = bundled("methods.yaml")
BEST_K = {"class": "sklearn.feature_selection.SelectKBest"}


def experiment_of(task, estimator, grid, **settings):
    return TASKS[task].experiment(estimator, grid=grid, **settings)


def planted(shift=3.0, n=36, m=150, seed=0):
    """Three unequal classes, each raised in five genes of its own."""
    y = np.repeat([0, 1, 2], [n // 2, n // 3, n - n // 2 - n // 3])
    X = np.random.default_rng(seed).gamma(4, 0.5, (n, m))
    X[:, :15] += shift * (np.arange(15) // 5 == y[:, None])
    return Dataset(X, [f"s{i}" for i in range(n)], [f"g{j}" for j in range(m)], [f"c{label}" for label in y])


def listed(name, task, **changes):
    entry = CATALOGUE[name]
    grid = {
        key: values[:2] if key == "alpha" else values[:1] for key, values in entry.get("grid", {}).items()
    }
    estimator = {"class": entry["class"], "params": entry.get("params", {})}
    settings = {"folds": 3, "runs": 3, "inputs": entry.get("inputs")} | changes
    return experiment_of("classification" if "inputs" in entry else task, estimator, grid, **settings)


class Fragile(TransformerMixin, BaseEstimator):
    def __init__(self, size=1):
        self.size = size

    def fit(self, X, y=None):
        assert y is None, "clustering passed labels"
        if self.size == 2:
            raise np.linalg.LinAlgError("singular")
        return self

    def transform(self, X):
        return X[:, :15] * (np.nan if self.size == 3 else 1)


class FragileGrid(Fragile):
    def fit_grid(self, X, y, points):
        return (FragileGrid(**point).fit(X, y) for point in points)


@pytest.fixture
def importable(monkeypatch):
    monkeypatch.setattr("sklearn.preprocessing.Fragile", Fragile, raising=False)
    monkeypatch.setattr("sklearn.preprocessing.FragileGrid", FragileGrid, raising=False)


@pytest.mark.parametrize("task", ["clustering", "classification"])
@pytest.mark.parametrize("name", CATALOGUE)
def test_every_method_runs_in_either_task_or_says_why_not(name, task):
    result = evaluate(planted(shift=6), listed(name, task))
    if task == "clustering" and CATALOGUE[name].get("task") == "classification" and name != "all_genes":
        assert "needs labels" in result.not_applicable
    elif task == "classification" and name in ("Ward", "spectral"):
        assert "only clusters" in result.not_applicable
    elif name == "batch_only":
        assert result.held_out["n_genes"].value == len(result.genes) == 0
    elif name == "majority":
        assert [scores["accuracy"].value for scores in result.scores.values()] == [0.5, 0.5]
        assert result.scores["held_out"]["n_genes"].value == 0
    else:
        assert min(scores["accuracy"].value for scores in result.scores.values()) > 0.7


def test_classification_equals_a_scikit_learn_pipeline():
    dataset = planted(shift=0.8)
    experiment = experiment_of("classification", BEST_K, {"k": [8]})
    result = evaluate(dataset, experiment)
    X, y, folds = dataset.matrix, dataset.y, PredefinedSplit(Splits.of(dataset, experiment).fold_of(0))
    svm = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    honest = cross_val_predict(make_pipeline(SelectKBest(k=8), svm), X, y, cv=folds)
    optimistic = cross_val_predict(svm, SelectKBest(k=8).fit_transform(X, y), y, cv=folds)
    # Where the votes go round in a circle, no class has a positive score, and libsvm just takes the first.
    for calls, scores, expected in (
        (result.predicted[0], result.predicted_scores[0], honest),
        (result.in_sample_classes[0], result.in_sample_scores[0], optimistic),
    ):
        has_winner = scores.max(axis=1) > 0
        assert has_winner.mean() > 0.8
        assert np.array_equal(calls[has_winner], expected[has_winner])
    assert not np.array_equal(honest, optimistic)


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("FLD-NRS", "classification"),
        ("Lasso", "classification"),
        ("LJELSR", "clustering"),
        ("RHNMF", "clustering"),
    ],
)
def test_a_test_fold_changes_nothing_that_was_fitted(name, task, monkeypatch):
    dataset = planted(shift=1, m=300)
    dataset.matrix[::7, 3] = np.nan
    experiment = listed(name, task, steps=("log2", {"top_variance": 200}, "minmax"))
    splits = Splits.of(dataset, experiment)
    test = splits.rows[0].test
    ((before,),) = fit_batch(dataset, [(experiment, range(1))])

    X, y = dataset.matrix.copy(), dataset.y.copy()
    X[test[1:]] = np.random.default_rng(1).gamma(1, 50, X[test[1:]].shape)
    y[test] = (y[test] + 1) % 3
    monkeypatch.setattr(Splits, "of", lambda *_: splits)
    changed = replace(dataset, matrix=X, classes=dataset.class_names[y].tolist())
    ((after,),) = fit_batch(changed, [(experiment, range(1))])
    assert before.genes.size
    assert np.array_equal(before.genes, after.genes)
    assert np.allclose(before.class_scores[0, 0], after.class_scores[0, 0])


@pytest.mark.parametrize("name", ["RHNMF", "JELSR"])
def test_batches_company_and_grid_order_do_not_matter(name, tmp_path):
    dataset, experiment = planted(shift=1), listed(name, "clustering")
    whole = cross_validate(dataset, experiment)
    grid = {key: values[::-1] for key, values in reversed(experiment.grid.items())}
    folder, other = FitFolder(tmp_path / "own"), (listed("PCA", "clustering"), range(3), FitFolder(tmp_path))
    for number in reversed(range(experiment.n_fits)):
        fit_and_store(dataset, [other, (replace(experiment, grid=grid), range(number, number + 1), folder)])
    apart = Predictions.of(folder.load(), Splits.of(dataset, experiment), experiment.n_points, 3)
    assert np.array_equal(apart.classes, whole.classes)
    assert np.array_equal(apart.genes, whole.genes)


def test_stored_fits_are_not_made_again_and_a_gap_is_noticed(tmp_path):
    dataset, experiment, folder = planted(), listed("Lasso", "classification"), FitFolder(tmp_path)
    for numbers in (range(3), range(1, 5), range(2, 4)):
        fit_and_store(dataset, [(experiment, numbers, folder)])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0-3.npz", "3-5.npz"]
    with pytest.raises(FileNotFoundError, match="stored fits are gone"):
        Predictions.of(folder.load(), Splits.of(dataset, experiment), experiment.n_points, 3)


def test_class_scores_are_the_classifiers_own():
    dataset = planted(shift=0.8)
    dataset = dataset.take_samples(np.flatnonzero(dataset.y < 2))
    experiment = experiment_of("classification", BEST_K, {"k": [8]})
    folds = PredefinedSplit(Splits.of(dataset, experiment).fold_of(0))
    pipeline = make_pipeline(SelectKBest(k=8), StandardScaler(), SVC(kernel="linear"))
    expected = cross_val_predict(pipeline, dataset.matrix, dataset.y, cv=folds, method="decision_function")
    assert np.allclose(cross_validate(dataset, experiment).class_scores[0, 0, :, 1], expected, atol=1e-5)


@pytest.mark.parametrize(("name", "task"), [("SNRRF", "classification"), ("JELSR", "clustering")])
def test_a_model_predicts_by_gene_id_and_pickles(name, task):
    dataset, new = planted(shift=6), planted(shift=6, seed=1)
    experiment = listed(name, task, steps=("log2", {"top_variance": 120}))
    (model,) = fit_models(experiment, Training.of(dataset, experiment.steps), experiment.points()[:1], 3, 0)
    assert set(model.genes[:5]) < set(dataset.genes[:15])
    calls = pickle.loads(pickle.dumps(model)).predict(new.expression.iloc[:, ::-1])
    assert calls.tolist() == new.classes


@pytest.mark.parametrize("name", ["Fragile", "FragileGrid"])
def test_a_failed_point_is_counted_and_the_rest_stands(name, importable):
    estimator = {"class": f"sklearn.preprocessing.{name}"}
    result = evaluate(planted(), experiment_of("clustering", estimator, {"size": [1, 2, 3, 4]}, runs=2))
    assert result.failures == {
        "LinAlgError: singular": 1,
        "FloatingPointError: the method's output is not finite": 1,
    }
    assert np.array_equal(result.grid_scores, [1, np.nan, np.nan, 1], equal_nan=True)
    failed = evaluate(planted(), experiment_of("clustering", estimator, {"size": [2]}))
    assert failed.not_applicable == "every grid point failed, the first with LinAlgError: singular"


def test_negative_values_are_not_clipped_for_nmf():
    dataset = planted()
    dataset.matrix[0, 0] = -7.5
    reason = evaluate(dataset, listed("NMF", "clustering")).not_applicable
    assert "-7.5" in reason
    assert "minmax" in reason
    assert not evaluate(dataset, listed("NMF", "clustering", steps=("minmax",))).not_applicable


@pytest.mark.parametrize("name", ["kmeans", "PCA", "GNMF", "top_variance"])
def test_sparse_equals_dense(name):
    dataset = planted(shift=6)
    dataset.matrix[dataset.matrix < 2] = 0
    results = [
        evaluate(replace(dataset, matrix=form(dataset.matrix)), listed(name, "clustering"))
        for form in (np.array, sparse.csr_array)
    ]
    assert np.array_equal(results[0].predicted, results[1].predicted)
    assert np.array_equal(results[0].genes, results[1].genes)


def test_genes_are_numbered_as_in_the_dataset_and_never_constant():
    dataset = planted(shift=6)
    dataset.matrix[:, :3] = 9
    rfe = {
        "class": "sklearn.feature_selection.RFE",
        "params": {"estimator": {"class": "sklearn.svm.LinearSVC"}, "step": 0.5},
    }
    result = evaluate(dataset, experiment_of("classification", rfe, {"n_features_to_select": [6]}))
    assert len(result.genes) == 6
    assert set(result.genes) <= set(range(3, 15))


def test_a_class_of_one_sample_runs():
    dataset = replace(planted(), classes=["a"] * 35 + ["b"])
    assert evaluate(dataset, listed("Lasso", "classification")).scores["held_out"][
        "accuracy"
    ].value == pytest.approx(35 / 36, abs=0.06)


def test_majority_is_at_chance_on_six_balanced_samples():
    dataset = replace(planted(n=6), classes=list("aaabbb"))
    for task in TASKS:
        result = evaluate(dataset, listed("majority", task, folds=5, repeats=3))
        assert result.held_out["accuracy"].value == result.in_sample["accuracy"].value == 0.5


def test_repeats_draw_new_folds_and_keep_the_earlier_ones():
    few, more = (Splits.of(planted(), listed("PCA", "clustering", repeats=repeats)) for repeats in (2, 4))
    assert len({more.fold_of(repeat).tobytes() for repeat in range(4)}) == 4
    assert np.array_equal(few.fold_of(1), more.fold_of(1))


@pytest.mark.parametrize(("n", "expected"), [(36, 10), (600, 5), (3000, 3)])
def test_large_data_get_fewer_repeats_unless_the_config_says_how_many(n, expected):
    experiment = listed("PCA", "clustering", repeats=10)
    assert Splits.of(planted(n=n, m=15), replace(experiment, fewer_if_large=True)).n_repeats == expected
    assert Splits.of(planted(n=n, m=15), experiment).n_repeats == 10


def test_a_fixed_random_state_still_gives_each_split_a_start_of_its_own():
    def start(random_state, seed):
        estimator = {"class": "genesieve.NMF", "params": {"random_state": random_state}}
        return realise(estimator, 3, 3, seed).random_state

    assert len({start(1, 0), start(1, 1), start(2, 0)}) == 3
    assert start(1, 0) == start(1, 0)


def test_each_repeat_scores_its_own_choice_with_its_share_of_the_runs():
    estimator = {"class": "genesieve.TopVariance", "params": {}}
    experiment = experiment_of("clustering", estimator, {"n_genes": [2, 5, 9]}, repeats=4, runs=20)
    outcome = refit(planted(), experiment, Choice(best=2, by_repeat=(0, 1, 1, 0)))
    assert np.bincount(outcome.in_sample_repeats).tolist() == [5] * 4
    assert (outcome.n_used, len(outcome.genes)) == ([2, 5, 5, 2], 9)


def test_the_best_of_the_grid_is_at_least_each_points_own_score():
    dataset, experiment = (
        planted(shift=0.8),
        experiment_of("classification", BEST_K, {"k": [2, 8, 40]}, repeats=2),
    )
    right = [
        (refit(dataset, experiment, choice).in_sample_classes == dataset.y).sum(axis=1)
        for choice in (Choice(0), Choice(1), Choice(2), Choice(whole_grid=True))
    ]
    assert np.array_equal(np.max(right[:3], axis=0), right[3])


class Faulty(TransformerMixin, BaseEstimator):
    def __init__(self, fault=""):
        self.fault = fault

    def fit(self, X, y=None):
        if self.fault == "short mask":
            self.get_support = lambda: np.ones(X.shape[1] - 1, dtype=bool)
        if self.fault == "indices":
            self.get_support = lambda: np.arange(X.shape[1])
        return self

    def transform(self, X):
        return {"turned": X.T, "flat": X[:, 0]}[self.fault]


class Guesser(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.full(len(X), 0.5)


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("Faulty", "short mask", "True or False for each of the 150 genes"),
        ("Faulty", "indices", "True or False for each"),
        ("Faulty", "turned", "a row for each"),
        ("Faulty", "flat", "a row for each"),
        ("Guesser", None, "one of the classes"),
    ],
)
def test_a_methods_output_is_checked(name, fault, cause, monkeypatch):
    monkeypatch.setattr(f"sklearn.preprocessing.{name}", globals()[name], raising=False)
    estimator = {"class": f"sklearn.preprocessing.{name}", "params": {"fault": fault} if fault else {}}
    assert cause in evaluate(planted(), experiment_of("classification", estimator, {})).not_applicable


@pytest.mark.parametrize("name", ["genesieve.NMF", "sklearn.decomposition.NMF"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_nmf_lists_markers_and_not_the_most_expressed_genes(name):
    dataset = planted(shift=6)
    dataset.matrix[:, 100:] += 20
    estimator = {"class": name, "params": {"n_components": 3}}
    result = evaluate(dataset, experiment_of("clustering", estimator, {}, folds=2, runs=2, n_listed=10))
    assert set(result.genes) <= set(range(15))
