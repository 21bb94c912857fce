"""The rivals against their originals, or their definitions. tools/rival_oracles.R makes the stored values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.linalg import eigh
from scipy.optimize import root
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.feature_selection import RFE, f_classif
from sklearn.linear_model import Lasso, lars_path
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from genesieve.methods.baselines import RandomGenes
from genesieve.methods.elastic_net import ElasticNetSelector
from genesieve.methods.filters import MRMR, PAM, FTest, ModeratedT
from genesieve.methods.relief import ReliefF
from genesieve.methods.spectral.graph_filters import MCFS, LaplacianScore
from genesieve.methods.spectral.jelsr import LJELSR
from genesieve.methods.spectral.redac import ReDaC
from genesieve.methods.svm_rfe import SVMRFE

ORACLES = Path(__file__).parent / "oracles"
SUPERVISED = [FTest, ModeratedT, MRMR, ReliefF, SVMRFE, ElasticNetSelector, PAM]


def stored(name, n_classes):
    return pd.read_csv(ORACLES / f"{name}_{n_classes}.tsv", sep="\t")


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def n_classes(request):
    return request.param


@pytest.fixture
def data(n_classes):
    table = stored("data", n_classes)
    return table.drop(columns="class").to_numpy(copy=True), table["class"].to_numpy()


def kept(selector):
    return set(selector.get_support(indices=True))


def best(scores, n_genes):
    return set(np.argsort(-scores)[:n_genes])


def test_the_f_test_is_scikit_learns(data):
    fitted, expected = FTest(n_genes=7).fit(*data), f_classif(*data)[0]
    assert_allclose(fitted.scores_, expected, rtol=1e-7)
    assert kept(fitted) == best(expected, 7)


def test_the_moderated_statistic_is_limmas(data, n_classes):
    fitted, expected = ModeratedT(n_genes=7).fit(*data), stored("limma", n_classes)["F"].to_numpy()
    assert_allclose(fitted.scores_, expected, rtol=1e-8)
    assert kept(fitted) == best(expected, 7)


@pytest.mark.parametrize("prior_freedom", [4, 1e9])
@pytest.mark.parametrize("sizes", [(2, 2), (3, 2, 2)])
def test_moderated_p_values_are_uniform_where_no_gene_differs(sizes, prior_freedom):
    random, y = np.random.default_rng(1), np.repeat(range(len(sizes)), sizes)
    variances = prior_freedom / random.chisquare(prior_freedom, 20_000)
    X = random.normal(0, np.sqrt(variances), (len(y), len(variances)))
    X[:, 0] = 1
    p = ModeratedT().fit(X, y).pvalues_
    assert p[0] == 1 and stats.kstest(p[1:], "uniform").statistic < 0.01
    assert 0.007 < np.mean(p < 0.01) < 0.013


def test_variances_that_barely_differ_are_pooled_as_in_limma(data, n_classes):
    X, y = data
    residuals = X - np.array([X[y == label].mean(axis=0) for label in range(n_classes)])[y]
    even = X / residuals.std(axis=0, ddof=n_classes) * np.linspace(1, 1.1, X.shape[1])
    assert_allclose(ModeratedT().fit(even, y).scores_, stored("limma", n_classes)["even"], rtol=1e-8)


@pytest.mark.parametrize(
    ("settings", "error"), [({"tol": 1e-16}, 1e-5), ({}, 0.02)], ids=["exact", "default"]
)
def test_the_elastic_net_is_glmnets(data, n_classes, settings, error):
    solutions = stored("glmnet", n_classes).groupby(["alpha", "size", "lambda"])
    assert len(solutions) == 8
    for (l1_ratio, n_genes, penalty), rows in solutions:
        fitted = ElasticNetSelector(n_genes, l1_ratio, **settings).fit(*data)
        expected = np.zeros_like(fitted.coef_)
        expected[rows["row"], rows["gene"]] = rows["coef"]
        assert fitted.penalty_ == pytest.approx(penalty, rel=1e-8)
        assert_allclose(fitted.coef_, expected, rtol=0, atol=error)


@pytest.mark.parametrize("l1_ratio", [0.2, 0.5, 1])
@pytest.mark.parametrize("n_genes", [3, 15, 1000])
def test_the_elastic_net_meets_the_optimality_conditions(data, n_classes, l1_ratio, n_genes):
    fitted = ElasticNetSelector(n_genes, l1_ratio, tol=1e-16).fit(*data)
    X, coef = scale(data[0]), fitted.coef_
    targets = np.eye(n_classes)[data[1]][:, -len(coef) :]

    def residuals(intercepts):
        logits = X @ coef.T + intercepts
        return targets - (expit(logits) if n_classes == 2 else softmax(logits, axis=1))

    intercepts = root(lambda own: residuals(own).sum(axis=0), np.zeros(len(coef)), method="lm").x
    pull = residuals(intercepts).T @ X / len(X) / fitted.penalty_ - (1 - l1_ratio) * coef
    assert coef.any()
    assert_allclose(pull[coef != 0], l1_ratio * np.sign(coef[coef != 0]), atol=1e-4)
    assert np.abs(pull[coef == 0]).max() <= l1_ratio + 1e-4


def test_the_elastic_net_keeps_its_largest_coefficients_and_never_fills_up(data):
    few, many = (ElasticNetSelector(n_genes).fit(*data) for n_genes in (10, 1000))
    assert kept(few) == best(np.abs(few.coef_).sum(axis=0), 10)
    assert kept(many) == set(np.flatnonzero(many.coef_.any(axis=0)))
    assert 10 < len(kept(many)) < data[0].shape[1]


@pytest.mark.parametrize("threshold", [0.3, 0.8, 1.2])
def test_pam_keeps_the_genes_that_survive_in_shrunken_centroids(data, threshold):
    centroids = NearestCentroid(shrink_threshold=threshold).fit(*data).centroids_
    survivors = set(np.flatnonzero(np.ptp(centroids, axis=0)))
    assert 0 < len(survivors) < data[0].shape[1]
    fitted = PAM(n_genes=len(survivors)).fit(*data)
    assert kept(fitted) == survivors == set(np.flatnonzero(fitted.scores_ > threshold))


@pytest.mark.parametrize("C", [0.01, 1])
def test_svm_rfe_one_gene_at_a_time_is_scikit_learns(data, C):
    expected = RFE(SVC(kernel="linear", C=C), n_features_to_select=1).fit(scale(data[0]), data[1])
    assert_allclose(1 / SVMRFE(step=0, C=C).fit(*data).scores_, expected.ranking_)


def test_svm_rfe_drops_a_share_of_the_genes_that_are_left(data):
    X, left = scale(data[0]), np.arange(60)
    for n_left in 30, 15, 8, 4, 2, 1:
        weights = SVC(kernel="linear").fit(X[:, left], data[1]).coef_
        left = left[np.argsort(-np.square(weights).sum(axis=0))[:n_left]]
        assert kept(SVMRFE(n_left, step=0.5).fit(*data)) == set(left)


def test_mrmr_follows_its_definition(data):
    relevance = f_classif(*data)[0]
    redundancy = np.maximum(np.abs(np.corrcoef(data[0].T)), 1e-3)
    picks = [relevance.argmax()]
    while len(picks) < 20:
        others = [gene for gene in range(len(relevance)) if gene not in picks]
        picks.append(max(others, key=lambda gene: relevance[gene] / redundancy[gene, picks].mean()))
    fitted = MRMR(n_genes=20).fit(*data)
    assert list(np.argsort(-fitted.scores_)[:20]) == picks != list(np.argsort(-relevance)[:20])
    assert kept(fitted) == set(picks)


@pytest.mark.parametrize("n_nearest", [1, 5, 13], ids=["one", "some", "more than a class has"])
@pytest.mark.parametrize("n_more", [0, 1100], ids=["one block", "several blocks"])
def test_relieff_follows_its_definition(data, n_nearest, n_more):
    X, y = data
    X = np.hstack([X, np.random.default_rng(0).normal(size=(len(X), n_more))])
    priors, weights = np.bincount(y) / len(y), np.zeros(X.shape[1])
    for sample, own in enumerate(y):
        differences = np.abs(X - X[sample]) / np.ptp(X, axis=0)
        others = sorted(set(range(len(y))) - {sample}, key=lambda other: differences[other].sum())
        for label, prior in enumerate(priors):
            near = [other for other in others if y[other] == label][:n_nearest]
            factor = -1 if label == own else prior / (1 - priors[own])
            weights += factor * differences[near].mean(axis=0) / len(y)
    assert_allclose(ReliefF(n_nearest=n_nearest).fit(X, y).scores_, weights, atol=1e-12)


def literal_graph(X, n_neighbors, weight):
    """The degree matrix and the Laplacian."""
    squared = cdist(X, X, "sqeuclidean")
    ranks = squared.argsort(axis=1).argsort(axis=1)
    near = (ranks > 0) & (ranks <= n_neighbors)
    W = (near | near.T) * (np.exp(-squared / squared[near].mean()) if weight == "heat" else 1.0)
    return np.diag(W.sum(axis=1)), np.diag(W.sum(axis=1)) - W


@pytest.mark.parametrize("weight", ["binary", "heat"])
def test_the_laplacian_score_follows_its_definition(data, weight):
    X, ones = data[0], np.ones(len(data[0]))
    D, L = literal_graph(X, 4, weight)
    centred = [gene - (gene @ D @ ones) / (ones @ D @ ones) for gene in X.T]
    expected = np.array([(gene @ L @ gene) / (gene @ D @ gene) for gene in centred])
    fitted = LaplacianScore(n_genes=7, n_neighbors=4, weight=weight).fit(X)
    assert_allclose(1 - fitted.scores_, expected)
    assert kept(fitted) == best(-expected, 7)


@pytest.mark.parametrize("weight", ["binary", "heat"])
@pytest.mark.parametrize("n_genes", [4, 12])
def test_mcfs_follows_its_definition(data, weight, n_genes):
    X = data[0]
    D, L = literal_graph(X, 4, weight)
    fitted = MCFS(n_components=3, n_genes=n_genes, n_neighbors=4, weight=weight).fit(X)
    expected = []
    for target, own, coef in zip(eigh(L, D)[1].T[1:4], fitted.embedding_.T, fitted.coef_, strict=True):
        target = target * np.sign(target @ own)
        assert_allclose(own, target, atol=1e-9)
        # Coordinate descent, at the penalty that these coefficients imply. Just below it, a gene more enters.
        penalty = np.abs((X - X.mean(axis=0)).T @ (target - X @ coef)).max() / len(X)
        at, below = (
            Lasso(penalty * share, tol=1e-13, max_iter=10**6).fit(X, target).coef_
            for share in (1 + 1e-8, 1 - 1e-4)
        )
        assert (np.count_nonzero(at), np.count_nonzero(below)) == (n_genes, n_genes + 1)
        expected.append(at)
    assert_allclose(fitted.coef_, expected, atol=1e-7)
    assert kept(fitted) == best(np.abs(expected).max(axis=0), n_genes)


@pytest.mark.parametrize("shape", [(30, 2000), (60, 15)], ids=["wide", "tall"])
@pytest.mark.parametrize("n_genes", [1, 10, 25, 100])
def test_mcfs_follows_scikit_learns_lasso_path(shape, n_genes):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=shape) + rng.normal(size=(shape[0], 1))) * rng.uniform(0.5, 2, shape[1])
    fitted, centred = MCFS(n_genes=n_genes).fit(X), X - X.mean(axis=0)
    for target, coef in zip(fitted.embedding_.T, fitted.coef_, strict=True):
        unit = np.abs(target @ centred).max() / len(X)
        steps = 2 * min(n_genes, len(X))
        path = unit * lars_path(centred, (target - target.mean()) / unit, method="lasso", max_iter=steps)[2]
        sizes = np.count_nonzero(np.abs(path) > 1e-15, axis=0)  # it leaves a trace of a gene that it drops
        assert_allclose(coef, path[:, sizes <= n_genes][:, -1], atol=1e-8)


@pytest.mark.parametrize("n_genes", [5, 100])
def test_mcfs_takes_the_first_of_a_genes_copies(data, n_genes):
    X = data[0]
    assert kept(MCFS(n_genes=n_genes).fit(np.hstack([X, X, -X]))) == kept(MCFS(n_genes=n_genes).fit(X))


def test_mcfs_finds_the_genes_that_split_a_disconnected_graph():
    X = np.random.default_rng(0).normal(size=(24, 30))
    X[:12, 7] += 100
    fitted = MCFS(n_components=1, n_genes=1).fit(X)
    assert kept(fitted) == {7}
    assert fitted.embedding_[0, 0] * fitted.embedding_[-1, 0] < 0


def test_random_genes_depend_on_the_seed_alone_and_nest():
    X, other = np.random.default_rng(0).normal(size=(2, 6, 40))
    five = kept(RandomGenes(5, random_state=0).fit(X))
    assert len(five) == 5
    assert five == kept(RandomGenes(5, random_state=0).fit(other))
    assert five != kept(RandomGenes(5, random_state=1).fit(X))
    assert five < kept(RandomGenes(12, random_state=0).fit(X))


def test_every_varying_gene_is_as_likely_to_be_drawn():
    X = np.random.default_rng(0).normal(size=(6, 9)) * np.arange(9)
    shares = np.mean([RandomGenes(2, seed).fit(X).get_support() for seed in range(400)], axis=0)
    assert shares[0] == 0
    assert_allclose(shares[1:], 0.25, atol=0.08)


@pytest.mark.parametrize(
    ("method", "other"),
    [
        (FTest(), {}),
        (ModeratedT(), {}),
        (PAM(), {}),
        (MRMR(), {}),
        (ReliefF(), {"n_nearest": 2}),
        (SVMRFE(), {"C": 0.01}),
        (ElasticNetSelector(), {"l1_ratio": 0.9}),
        (LaplacianScore(), {"weight": "binary"}),
        (MCFS(), {"n_components": 2}),
        (LJELSR(max_iter=5), {"alpha1": 10.0}),
        (ReDaC(), {"n_components": 2}),
        (ReDaC(n_nonzero=15), {"n_nonzero": 8}),
    ],
    ids=lambda value: "" if isinstance(value, dict) else type(value).__name__,
)
def test_a_grid_in_any_order_gives_the_separate_fits(data, method, other):
    X, y = data
    X[:, 3] = 1
    points = [{"n_genes": n_genes} | extra for n_genes in (1, 6, 20, 100) for extra in ({}, other)]
    separate = [clone(method).set_params(**point).fit(X, y) for point in points]
    forward = np.arange(len(points))
    for order in forward, forward[::-1], np.random.default_rng(0).permutation(forward):
        together = list(method.fit_grid(X, y, [points[at] for at in order]))
        for at, fitted in zip(order, together, strict=True):
            assert fitted.get_params() == separate[at].get_params()
            assert_array_equal(fitted.scores_, separate[at].scores_)
            assert kept(fitted) == kept(separate[at])


@pytest.mark.parametrize("method", [*SUPERVISED, LaplacianScore, MCFS])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_unit_and_each_genes_origin_change_nothing(data, method, unit):
    X, y = data
    moved = unit * (X + np.random.default_rng(0).normal(0, 50, X.shape[1]))
    assert kept(method(n_genes=10).fit(moved, y)) == kept(method(n_genes=10).fit(X, y))


@pytest.mark.parametrize("method", [FTest, MRMR, ReliefF, SVMRFE, ElasticNetSelector])
def test_each_gene_may_have_its_own_unit(data, method):
    X, y = data
    scaled = X * 10 ** np.random.default_rng(0).uniform(-4, 4, X.shape[1])
    assert_allclose(
        method(n_genes=10).fit(scaled, y).scores_, method(n_genes=10).fit(X, y).scores_, atol=1e-8
    )


@pytest.mark.parametrize("method", SUPERVISED)
def test_a_marker_without_noise_comes_first(data, method):
    X, y = data
    X[:, 40] = 10 * y
    fitted = method(n_genes=1).fit(X, y)
    assert np.isfinite(fitted.scores_).all()
    assert kept(fitted) == {40}


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        (FTest, "n_genes", 0),
        (ReliefF, "n_nearest", 0),
        (SVMRFE, "step", 1),
        (ElasticNetSelector, "l1_ratio", 0),
        (LaplacianScore, "n_genes", 0),
        (MCFS, "n_components", 32),
        (RandomGenes, "n_genes", 0),
    ],
)
def test_a_parameter_out_of_range_is_refused_by_name(data, method, name, value):
    with pytest.raises(ValueError, match=name):
        method(**{name: value}).fit(*data)
