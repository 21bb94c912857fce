"""From resamples to subtypes, on planted data."""

from dataclasses import asdict, replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.metrics import adjusted_rand_score, silhouette_score

from genesieve.config.discovery import QUICK_METHODS, discovery_experiment
from genesieve.data.columns import Column
from genesieve.data.dataset import Dataset
from genesieve.errors import InputError
from genesieve.evaluation.cluster_limits import checked_ks
from genesieve.evaluation.predictors.gram import gram_kmeans, gram_of, gram_ward
from genesieve.evaluation.splits import Splits
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.confounding import DEPTH
from genesieve.tasks.discovery.consensus import confidences, consensus_matrix, measures, stability
from genesieve.tasks.discovery.evidence import Evidence, choose, rotated, weigh
from genesieve.tasks.discovery.fitting import fit_and_store, fit_batch
from genesieve.tasks.discovery.markers import markers
from genesieve.tasks.discovery.result import Discovery
from genesieve.tasks.discovery.stored import ClusterFolder, joined
from genesieve.tasks.discovery.subtypes import discover, nearest_subtype

KMEANS = {"kmeans": QUICK_METHODS["kmeans"]}
PCA = {"class": "sklearn.decomposition.PCA", "params": {}}


def dataset_of(matrix, **more):
    n_samples, n_genes = matrix.shape
    return Dataset(matrix, [f"s{i}" for i in range(n_samples)], [f"g{j}" for j in range(n_genes)], **more)


def planted(sizes=(10, 20, 15), seed=0):
    """Correlated genes, of which each subtype raises ten by 4."""
    random, truth = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    noise = random.normal(size=(len(truth), 100))
    noise += 0.4 * random.normal(size=(len(truth), 3)) @ random.normal(size=(3, 100))
    return 8 + noise + 4 * (np.arange(100) // 10 == truth[:, None]) * (len(sizes) > 1), truth


def found_in(dataset, methods=KMEANS, ks=None, **settings):
    settings = {"repeats": 10} | settings
    experiments = {name: discovery_experiment(method, ks, **settings) for name, method in methods.items()}
    fits = fit_batch(dataset, [(own, range(own.n_fits)) for own in experiments.values()])
    return discover(dataset, experiments, dict(zip(experiments, fits, strict=True)))


def test_kmeans_finds_the_best_of_all_partitions():
    X = np.random.default_rng(0).normal(size=(7, 4))

    def within(clusters):
        return sum(((X[clusters == c] - X[clusters == c].mean(axis=0)) ** 2).sum() for c in set(clusters))

    clusters, least = gram_kmeans(gram_of(X), 3, seed=0, n_starts=20)
    assert least == pytest.approx(within(clusters))
    assert least == pytest.approx(min(within(np.array(each)) for each in product(range(3), repeat=7)))


def test_a_reference_is_centred_and_keeps_the_spectrum():
    gram = rotated(np.array([1.0, 2, 7]), np.random.default_rng(0))
    assert np.linalg.eigvalsh(gram) == pytest.approx([0, 1, 2, 7])
    assert gram.sum(axis=0) == pytest.approx(0)


def test_consensus_and_its_measures_follow_their_definitions():
    random = np.random.default_rng(0)
    runs, X = random.integers(-1, 2, size=(12, 8)), random.normal(size=(8, 3))
    matrix, shares = consensus_matrix(runs), []
    for i, j in combinations(range(8), 2):
        shares.append(np.mean([run[i] == run[j] for run in runs if min(run[i], run[j]) >= 0]))
        assert matrix[i, j] == pytest.approx(shares[-1])
    own = measures(matrix, np.arange(8) % 2, np.linalg.norm(X[:, None] - X, axis=2))
    assert own.pac == pytest.approx(np.mean([0.1 < share < 0.9 for share in shares]))
    assert own.silhouette == pytest.approx(silhouette_score(X, np.arange(8) % 2))
    assert stability(np.ones((4, 4))) == 0


def test_confidence_ignores_how_each_run_names_its_clusters():
    runs = np.array([[0, 0, 0, 1, 1], [1, 1, 0, 0, 0], [1, 1, -1, 0, 0]])
    assert confidences(runs, np.array([0, 0, 0, 1, 1])).tolist() == [1, 1, 0.5, 1, 1]


def test_planted_subtypes_are_found_described_and_stored(tmp_path):
    X, truth = planted()
    dataset = dataset_of(X - 8)  # NMF must cope with negative values
    found = found_in(dataset, QUICK_METHODS, [2, 3, 4])
    assert (found.k, found.finding, found.faults) == (3, "signal", {})
    assert found.subtypes.tolist() == np.array([3, 1, 2])[truth].tolist()
    assert found.confidence.min() > 0.9 and found.agreement.min() == 1
    assert found.measures[1] == pytest.approx([0, 1, silhouette_score(X, truth)], abs=0.02)
    assert (nearest_subtype(dataset.matrix[:, found.genes], found.centroids) == found.subtypes).all()
    assert (found.sample_factors.argmax(axis=1) + 1 == found.subtypes).mean() > 0.9

    listed = [marker for marker in markers(dataset, (), found, 10) if marker.subtype == 3]
    assert {marker.gene for marker in listed} == set(range(10))
    inside, outside = X[:10, listed[0].gene], X[10:, listed[0].gene]
    change, pooled = inside.mean() - outside.mean(), (9 * inside.var(ddof=1) + 34 * outside.var(ddof=1)) / 43
    assert listed[0][3:] == pytest.approx((change, change / np.sqrt(pooled)))

    found.save(tmp_path / "found.npz")
    np.testing.assert_equal(asdict(Discovery.load(tmp_path / "found.npz")), asdict(found))


def test_one_cloud_has_no_subtypes(tmp_path):
    assert sum(choose(weigh(Cohort.of(dataset_of(planted([30], s)[0]), ())), [2, 3]).k for s in range(5)) == 5
    found = found_in(dataset := dataset_of(planted([30])[0]), ks=[4])
    assert (found.finding, set(found.subtypes), markers(dataset, (), found)) == ("no signal", {1}, [])
    found.save(tmp_path / "found.npz")


def test_outliers_neither_make_a_subtype_nor_hide_one():
    for sizes in ([30], [15, 15]):
        X, truth = planted(sizes)
        X[:2, 50:] += 15
        found = found_in(dataset_of(X))
        assert found.k == len(sizes) and found.is_outlier[:2].all() and not found.confidence[:2].any()
        assert adjusted_rand_score(truth[2:], found.subtypes[2:]) == 1


def test_replicates_stay_together_and_are_no_subtypes():
    patients = np.arange(60) // 5
    X = planted([12])[0][patients] + np.random.default_rng(1).normal(0, 0.1, size=(60, 100))
    dataset = dataset_of(X, groups=list(map(str, patients)))
    for split in Splits.of(dataset, discovery_experiment(PCA, repeats=3)).rows:
        assert len(split.train) == 50 and not set(patients[split.train]) & set(patients[split.test])
    assert found_in(dataset).k == 1
    assert found_in(replace(dataset, groups=None)).k > 1


def test_k_keeps_to_the_range_asked_for_whatever_the_seed():
    dataset = dataset_of(planted()[0])
    assert found_in(dataset, ks=[2]).choice == (2, None, 2, 3)
    first, second = (found_in(dataset, ks=[4, 5], seed=seed).choice for seed in (0, 1))
    assert first == second and (first.k, first.better_untried) == (4, 3)


@pytest.mark.parametrize(
    ("gap", "smallest", "expected"),
    [
        ([10, 14], [9, 9], (2, 3)),
        ([10, 11], [9, 9], (2, None)),
        ([3.2, 1], [9, 9], (2, 1)),
        ([2.8, 1], [9, 9], (1, 2)),
        ([1, 20], [9, 2], (1, None)),
    ],
)
def test_a_runner_up_is_named_where_it_is_close(gap, smallest, expected):
    evidence = Evidence([2, 3], np.array(gap), np.ones(2), np.zeros(2), np.array(smallest), needed_z=3)
    assert choose(evidence, [2, 3])[:2] == expected


def test_too_few_samples_and_too_large_a_k_are_refused():
    dataset = dataset_of(planted([14])[0])
    assert checked_ks(dataset, None) == [2, 3, 4]
    with pytest.raises(InputError, match="Keep k at 4 or less"):
        checked_ks(dataset, [2, 5])
    with pytest.raises(InputError, match="2 or more"):
        checked_ks(dataset, [1])
    with pytest.raises(InputError, match="14 samples in 7 groups"):
        checked_ks(replace(dataset, groups=list("abcdefg") * 2), None)


def test_fits_depend_neither_on_batching_nor_on_the_other_ks(tmp_path):
    dataset, folder = dataset_of(planted([30])[0]), ClusterFolder(tmp_path)
    settings = {"grid": {"n_components": [2, 5, "n_classes"]}, "repeats": 3}
    experiment, alone = (discovery_experiment(PCA, ks, **settings) for ks in ([2, 4], [4]))
    fit_and_store(dataset, [(experiment, range(4, 9), folder)])
    with pytest.raises(FileNotFoundError):
        joined(folder.load(), experiment)
    fit_and_store(dataset, [(experiment, range(9), folder)])
    whole, at_four = fit_batch(dataset, [(experiment, range(9)), (alone, range(9))])
    assert (joined(folder.load(), experiment) == joined(whole, experiment)).all()
    assert (joined(at_four, alone)[:, 0] == joined(whole, experiment)[:, 1]).all()


def test_ward_on_inner_products_gives_the_clusters_of_scikit_learn():
    dataset, ward = dataset_of(planted([40])[0]), QUICK_METHODS["Ward"]
    # A parameter that is spelt out sends the fit to the estimator itself.
    spelt_out = ward | {"params": ward["params"] | {"linkage": "ward"}}
    batch = [(discovery_experiment(method, repeats=3), range(3)) for method in (ward, spelt_out)]
    ours, theirs = (joined(parts, batch[0][0]).reshape(-1, 40) for parts in fit_batch(dataset, batch))
    assert ((ours < 0) == (theirs < 0)).all()
    assert set(map(adjusted_rand_score, ours, theirs, strict=False)) == {1}


def test_ward_gives_k_clusters_where_samples_coincide():
    gram = gram_of(np.repeat(np.eye(2), 5, axis=0))
    assert [set(clusters) for clusters in gram_ward(gram, [2, 4])] == [{0, 1}, {0, 1, 2, 3}]


class Watched(BaseEstimator):
    was_sparse = []  # noqa: RUF012

    def fit(self, X, y=None):
        self.was_sparse.append(sparse.issparse(X))
        return self

    def transform(self, X):
        return 2 * X

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def test_sparse_input_stays_sparse_and_a_fit_without_k_is_made_once():
    X, truth = planted()
    dataset = dataset_of(sparse.csr_array(np.maximum(X - 8, 0)))
    found = found_in(dataset, QUICK_METHODS | {"own": {"class": f"{__name__}.Watched"}}, [2, 3], repeats=6)
    assert Watched.was_sparse == [True] * 6
    assert adjusted_rand_score(truth, found.subtypes) == 1
    assert {marker.gene for marker in markers(dataset, (), found, 10)} == set(range(30))


def test_the_most_stable_point_that_never_fails_is_chosen():
    dataset = dataset_of(planted()[0])
    found = found_in(dataset, {"PCA": PCA}, [3], grid={"n_components": [1, 2, 500]})
    assert found.by_method[0].point == 1 and "500" in found.faults["PCA"]
    with pytest.raises(InputError, match="needs labels"):
        found_in(dataset, {"SVM": {"class": "sklearn.svm.SVC"}})


def test_subtypes_that_follow_a_batch_or_the_depth_are_confounded():
    X, truth = planted()
    batches = {"plate": list(map(str, truth == 1)), "day": list("abc") * 15}
    assert [
        one.name
        for one in found_in(
            dataset_of(X, columns={name: Column(cells, "batch") for name, cells in batches.items()})
        ).confounders
    ] == ["plate"]
    deeper = 2 ** planted([40])[0] * np.repeat([1, 8], 20)[:, None]
    found = found_in(dataset_of(deeper), steps=("log2",))
    assert (found.finding, found.confounders[0].name) == ("confounded", DEPTH)
