"""Other people's clusterers, selectors and classifiers as methods, and the fits that both tasks share."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.base import BaseEstimator, TransformerMixin

from genesieve.config.tasks import TASKS
from genesieve.data.dataset import Dataset
from genesieve.evaluation.model import Training, fit_models
from genesieve.methods.spectral.smart import SMART
from genesieve.tasks.labelled.fitting import cross_validate, fit_batch

N_GENES, N_MARKERS = 40, 9
pytestmark = pytest.mark.filterwarnings("ignore:Graph is not fully connected")


def spec(name, **params):
    return {
        "class": name if name.startswith(("genesieve", __name__)) else f"sklearn.{name}",
        "params": params,
    }


def pipeline(*steps):
    return spec("pipeline.Pipeline", steps=[[f"step{number}", step] for number, step in enumerate(steps)])


SCALER, SVM = spec("preprocessing.StandardScaler"), spec("svm.SVC", kernel="linear")
SIX_BEST = spec("feature_selection.SelectKBest", k=6)
SPARSE_REGRESSION = spec(
    "linear_model.LogisticRegression", l1_ratio=1, solver="saga", alpha=10, max_iter=5000
)
CLUSTERERS = {
    "k-means": spec("cluster.KMeans", n_init=5),
    "Ward": spec("cluster.AgglomerativeClustering"),
    "spectral": spec("cluster.SpectralClustering", affinity="nearest_neighbors", n_neighbors=5),
    "mixture": spec("mixture.GaussianMixture", covariance_type="spherical", n_init=3),
    "DBSCAN": spec("cluster.DBSCAN", eps=11, min_samples=3),
    "pipeline": pipeline(
        spec("decomposition.PCA", n_components=4),
        spec("cluster.AgglomerativeClustering", n_clusters="n_classes"),
    ),
}


class TenColumns(TransformerMixin, BaseEstimator):
    """Gives every fourth gene, last first, and does not say which they are."""

    def __init__(self, mixed=False):
        self.mixed = mixed

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X[:, ::4][:, ::-1] + self.mixed * X.mean(axis=1, keepdims=True)


class LabelReader(TenColumns):
    """Uses the labels where it gets them, and has no tag that says so."""

    def fit(self, X, y=None):
        self.first_ = 20 if y is None else 0
        return self

    def transform(self, X):
        return X[:, self.first_ : self.first_ + 10]


@pytest.fixture(scope="module")
def dataset():
    """Three classes of 16, 12 and 8 samples, far apart in the first genes."""
    y = np.repeat([0, 1, 2], [16, 12, 8])
    X = np.random.default_rng(0).normal(size=(len(y), N_GENES))
    X[:, :N_MARKERS] += 7 * (y[:, None] == np.arange(N_MARKERS) % 3)
    samples, genes = [f"s{row}" for row in range(len(y))], [f"g{column}" for column in range(N_GENES)]
    return Dataset(X, samples, genes, ["ABC"[label] for label in y])


def held_out(dataset, task, estimator):
    predictions = cross_validate(dataset, TASKS[task].experiment(estimator, folds=4))
    assert (predictions.not_applicable, predictions.errors) == ("", [""])
    return predictions


def model_of(dataset, task, estimator):
    (model,) = fit_models(TASKS[task].experiment(estimator), Training.of(dataset, ()), [{}], 1, 0)
    if isinstance(model, Exception):
        raise model
    return model


@pytest.mark.parametrize("name", CLUSTERERS)
def test_a_clusterer_places_held_out_samples_and_needs_every_gene(dataset, name):
    predictions = held_out(dataset, "clustering", CLUSTERERS[name])
    assert_array_equal(predictions.classes[0, 0], dataset.y)
    assert_array_equal(predictions.class_scores[0, 0].argmax(axis=1), dataset.y)
    assert (predictions.n_used == N_GENES).all()


@pytest.mark.parametrize("name", CLUSTERERS)
def test_a_clusterers_own_clusters_are_used_and_are_as_many_as_the_classes(dataset, name):
    model = model_of(dataset, "clustering", CLUSTERERS[name])
    assert model.classifies_itself
    assert len(model.predictor.names_) == 3


@pytest.mark.parametrize(
    "estimator",
    [
        spec("cluster.KMeans", n_clusters=9),
        spec("cluster.AgglomerativeClustering", n_clusters=9),
        spec("mixture.GaussianMixture", n_components=9, covariance_type="spherical"),
    ],
    ids=lambda estimator: estimator["class"],
)
def test_more_clusters_than_classes_earn_nothing(dataset, estimator):
    model = model_of(dataset, "clustering", estimator)
    assert_array_equal(np.bincount(model.predictor.classes_), [7, 1, 1])
    classes = held_out(dataset, "clustering", estimator).classes[0, 0]
    wrong = classes != dataset.y
    assert wrong.any()
    assert (classes[wrong] == 0).all()


def test_a_clusterer_that_finds_only_noise_gives_the_largest_class(dataset):
    assert not held_out(dataset, "clustering", spec("cluster.DBSCAN", eps=0.1)).classes.any()


def test_the_core_samples_of_dbscan_are_not_taken_for_loadings(dataset):
    assert held_out(dataset, "clustering", CLUSTERERS["DBSCAN"]).genes.size == 0


def test_a_clusterer_of_genes_is_a_transformer(dataset):
    model = model_of(dataset, "clustering", spec("cluster.FeatureAgglomeration"))
    assert not model.classifies_itself
    assert model.embedding.shape == (len(dataset.y), 2)  # its own default, not the number of classes
    for task in TASKS:
        predictions = held_out(dataset, task, spec("cluster.FeatureAgglomeration", n_clusters=4))
        assert_array_equal(predictions.classes[0, 0], dataset.y)
        assert (predictions.n_used == N_GENES).all()


@pytest.mark.parametrize("name", [name for name in CLUSTERERS if name != "k-means"])
def test_a_pure_clusterer_is_not_applicable_to_classification(dataset, name):
    predictions = cross_validate(dataset, TASKS["classification"].experiment(CLUSTERERS[name]))
    assert "only clusters" in predictions.not_applicable


def test_the_distances_of_k_means_can_be_classified(dataset):
    predictions = held_out(dataset, "classification", CLUSTERERS["k-means"])
    assert_array_equal(predictions.classes[0, 0], dataset.y)


@pytest.mark.parametrize("task", TASKS)
def test_a_transformer_that_copies_ten_genes_uses_ten(dataset, task):
    predictions = held_out(dataset, task, spec(f"{__name__}.TenColumns"))
    assert (predictions.n_used == 10).all()
    assert [sorted(genes) for genes in predictions.genes[0]] == [list(range(0, N_GENES, 4))] * 4
    assert (held_out(dataset, task, spec(f"{__name__}.TenColumns", mixed=True)).n_used == N_GENES).all()


def non_zero(regression):
    return np.flatnonzero(regression.coef_.any(axis=0))


@pytest.mark.parametrize(
    ("estimator", "genes_of"),
    [
        pytest.param(SPARSE_REGRESSION, non_zero, id="sparse regression"),
        pytest.param(
            pipeline(SCALER, SIX_BEST, SVM), lambda own: own[1].get_support(indices=True), id="pipeline"
        ),
        pytest.param(
            pipeline(spec("feature_selection.SelectKBest", k=30), SPARSE_REGRESSION),
            lambda own: own[0].get_support(indices=True)[non_zero(own[1])],
            id="pipeline that narrows twice",
        ),
        pytest.param(
            spec(
                "model_selection.GridSearchCV",
                estimator=pipeline(SIX_BEST, SVM),
                param_grid={"step0__k": [1, 7]},
                cv=2,
            ),
            lambda own: own.best_estimator_[0].get_support(indices=True),
            id="search",
        ),
        pytest.param(
            spec("tree.DecisionTreeClassifier"),
            lambda own: np.unique(own.tree_.feature[own.tree_.feature >= 0]),
            id="tree",
        ),
        pytest.param(
            spec("neighbors.NearestCentroid", shrink_threshold=2.0),
            lambda own: np.arange(N_MARKERS),
            id="shrunken centroids",
        ),
    ],
)
def test_a_classifier_uses_only_the_genes_that_it_needs(dataset, estimator, genes_of):
    model = model_of(dataset, "classification", estimator)
    genes = genes_of(model.method)
    assert 1 < model.n_used == len(genes) <= N_MARKERS
    assert model.genes == [dataset.genes[gene] for gene in genes]

    scrambled = np.random.default_rng(1).normal(0, 100, dataset.matrix.shape)
    scrambled[:, genes] = dataset.matrix[:, genes]
    assert_array_equal(model.predict(scrambled), model.predict(dataset.matrix))

    predictions = held_out(dataset, "classification", estimator)
    assert_array_equal(predictions.n_used[0], (predictions.genes[0] >= 0).sum(axis=1))
    assert ((predictions.n_used > 1) & (predictions.n_used <= N_MARKERS)).all()


@pytest.mark.parametrize(
    "estimator",
    [SVM, spec("neighbors.NearestCentroid"), pipeline(spec("preprocessing.Normalizer"), SIX_BEST, SVM)],
    ids=["SVM", "plain centroids", "selection after scaling by all genes"],
)
def test_a_classifier_that_needs_every_gene_uses_all(dataset, estimator):
    assert (held_out(dataset, "classification", estimator).n_used == N_GENES).all()


def batch_of(tasks, estimator, grid):
    experiments = [TASKS[task].experiment(estimator, grid=grid, folds=4) for task in tasks]
    return [(experiment, range(experiment.n_fits)) for experiment in experiments]


def one_by_one(dataset, batch):
    return [fit_batch(dataset, [entry])[0] for entry in batch]


@pytest.fixture
def solved(monkeypatch):
    """The targets of each problem that SMART has solved."""
    targets, solve = [], SMART._solve

    def counting(self, data, y):
        solution = solve(self, data, y)
        targets.append(self.targets)
        return solution

    monkeypatch.setattr(SMART, "_solve", counting)
    return targets


BOTH_ORDERS = pytest.mark.parametrize("tasks", [list(TASKS), list(TASKS)[::-1]], ids="-".join)
SMART_CLASS = "genesieve.methods.spectral.smart.SMART"


@BOTH_ORDERS
def test_both_tasks_share_the_fits_of_a_method_that_ignores_labels(dataset, tasks, solved):
    batch = batch_of(tasks, spec(SMART_CLASS, max_iter=5), {"n_genes": [2, 8], "r1": [0.1, 10]})
    together = fit_batch(dataset, batch)
    assert len(solved) == 4 * 2  # splits × penalties
    assert_equal(together, one_by_one(dataset, batch))
    assert len(solved) == 3 * 4 * 2


@BOTH_ORDERS
def test_a_method_that_needs_labels_is_not_shared_with_clustering(dataset, tasks, solved):
    batch = batch_of(tasks, spec(SMART_CLASS, max_iter=5, targets="classes"), {"n_genes": [2, 8]})
    together = fit_batch(dataset, batch)
    assert solved == ["classes"] * 4
    by_task = dict(zip(tasks, together, strict=True))
    assert all("needs labels" in fits.not_applicable for fits in by_task["clustering"])
    assert not any(fits.not_applicable or any(fits.errors) for fits in by_task["classification"])
    assert_equal(together, one_by_one(dataset, batch))


@BOTH_ORDERS
def test_labels_cannot_reach_clustering_through_a_class_that_reads_them_unannounced(dataset, tasks):
    together = fit_batch(dataset, batch_of(tasks, spec(f"{__name__}.LabelReader"), {}))
    first_genes = {
        task: {fits.genes.min() for fits in own} for task, own in zip(tasks, together, strict=True)
    }
    assert first_genes == {"classification": {0}, "clustering": {20}}
