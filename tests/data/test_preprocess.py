import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from genesieve.data.matrices import dense
from genesieve.data.preprocess import Preprocessor
from genesieve.errors import InputError

KEEP_ZEROS = ["log2", "cpm", "median_ratio", {"floor": 0}, {"ceiling": 30}, {"top_variance": 7}, "minmax"]
FILL_ZEROS = [{"floor": 0.01}, "standardize_genes", "standardize_samples"]


@pytest.fixture
def split():
    values = np.random.default_rng(0).gamma(2, 20, (14, 9))
    return values[:10], values[10:]


def counts(seed):
    rng = np.random.default_rng(seed)
    values = rng.gamma(2, 10, (16, 12)) * (rng.random((16, 12)) < 0.6)
    values[rng.random(values.shape) < 0.05] = np.nan
    values[:, 3], values[:, 5], values[:12, 7] = 0, 0.1, np.nan
    return values


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("log2", lambda train, X: np.log2(X + 1)),
        ("cpm", lambda train, X: X / X.sum(axis=1, keepdims=True) * 1e6),
        ({"floor": 20}, lambda train, X: np.maximum(X, 20)),
        ({"ceiling": 50}, lambda train, X: np.minimum(X, 50)),
        ({"top_variance": 3}, lambda train, X: X[:, np.sort(np.argsort(train.var(axis=0))[-3:])]),
        ({"top_variance": 300}, lambda train, X: X),
        ("standardize_genes", lambda train, X: StandardScaler().fit(train).transform(X)),
        ("standardize_samples", lambda train, X: stats.zscore(X, axis=1)),
        ("minmax", lambda train, X: MinMaxScaler(clip=True).fit(train).transform(X)),
    ],
)
def test_each_step_learns_from_the_training_samples(split, step, expected):
    train, new = split
    steps = Preprocessor([step])
    np.testing.assert_allclose(steps.fit_transform(train), expected(train, train), atol=1e-12)
    np.testing.assert_allclose(steps.transform(new), expected(train, new), atol=1e-12)


def test_missing_values_take_the_training_mean(split):
    train, new = split
    train[0, 1] = new[0, 1] = new[1, 2] = np.nan
    steps, reference = Preprocessor([]), SimpleImputer()
    np.testing.assert_allclose(steps.fit_transform(train), reference.fit_transform(train))
    np.testing.assert_allclose(steps.transform(new), reference.transform(new))


def test_dropped_genes_still_count_towards_cpm_totals():
    X = np.array([[1.0, 5, 40, 2], [3, 5, 2, 1], [2, 5, 70, 2]])
    steps = Preprocessor([{"top_variance": 2}, "cpm"])
    np.testing.assert_allclose(steps.fit_transform(X), (X / X.sum(axis=1)[:, None] * 1e6)[:, [0, 2]])
    assert steps.kept.tolist() == [0, 2]


def test_a_gene_flattened_by_the_floor_is_dropped():
    steps = Preprocessor([{"floor": 20}, "standardize_samples"])
    steps.fit_transform(np.array([[1.0, 30, 50, 90], [2, 60, 40, 20], [3, 25, 80, 70]]))
    assert steps.kept.tolist() == [1, 2, 3]


def test_an_empty_sample_stays_empty_under_cpm():
    assert Preprocessor(["cpm"]).fit_transform(np.array([[0, 0], [1, 3]]))[0].tolist() == [0, 0]


def libraries(depths, level=6.0, n_genes=300):
    rng = np.random.default_rng(0)
    return rng.poisson(np.outer(depths, rng.lognormal(level, 0.7, n_genes))).astype(float)


def test_median_ratio_divides_by_deseq2s_size_factors():
    X = libraries(np.linspace(0.5, 4, 14), n_genes=301)
    log_means = np.log(X[:10]).mean(axis=0)
    factors = np.array([np.exp(np.median(np.log(sample) - log_means)) for sample in X])
    steps = Preprocessor(["median_ratio"]).fit(X[:10])
    totals = X[:10].sum(axis=1)
    expected = X / factors[:, None] * np.quantile(totals, 0.1) / np.median(totals / factors[:10])
    np.testing.assert_allclose(steps.transform(X), expected)
    np.testing.assert_allclose(steps.transform(X[-1:]), expected[-1:])
    kept_sparse = Preprocessor(["median_ratio"]).fit(sparse.csr_array(X[:10])).transform(sparse.csr_array(X))
    np.testing.assert_allclose(kept_sparse.toarray(), expected)


def test_a_few_strong_genes_do_not_shift_the_others_under_median_ratio():
    X = libraries(np.tile([1, 3], 10))
    X[:10, :5] *= 100
    for step, shift in (("median_ratio", 0), ("cpm", -1.3)):
        others = Preprocessor([step, "log2"]).fit_transform(X)[:, 5:]
        assert others[:10].mean() - others[10:].mean() == pytest.approx(shift, abs=0.02 - shift / 4)


def test_median_ratio_goes_by_totals_where_most_values_are_zero():
    X = libraries(np.linspace(1, 3, 30), level=-2)
    totals = Preprocessor(["median_ratio"]).fit_transform(sparse.csr_array(X)).sum(axis=1)
    np.testing.assert_allclose(totals, np.quantile(X.sum(axis=1), 0.1))


def test_median_ratio_takes_empty_and_nearly_empty_samples():
    X = libraries([0, 1e-3, *np.linspace(1, 2, 20)])
    totals = Preprocessor(["median_ratio"]).fit_transform(X).sum(axis=1)
    assert totals[0] == 0
    np.testing.assert_allclose(totals[1:], np.median(totals), rtol=0.1)


@pytest.mark.parametrize("step", ["log2", "cpm", "median_ratio"])
def test_negative_values_are_refused_with_the_remedy(step):
    with pytest.raises(InputError, match=r"minimum is -3\.5.*floor: 0"):
        Preprocessor([step]).fit_transform(np.array([[1, -3.5], [2, 4]]))


def test_other_refusals(split):
    with pytest.raises(InputError, match="Did you mean 'log2'"):
        Preprocessor(["log"]).fit(split[0])
    with pytest.raises(InputError, match="No gene varies"):
        Preprocessor([{"floor": 1e9}]).fit_transform(split[0])


@pytest.fixture
def frame(split):
    return pd.DataFrame(split[0], columns=list("ihgfedcba"))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks_pass():
    check_estimator(Preprocessor([{"top_variance": 3}, "minmax"]))


def test_it_clones_pickles_and_is_tuned_in_a_pipeline(frame):
    steps = Preprocessor(["cpm", "log2", {"top_variance": 4}, "minmax"]).set_output(transform="pandas")
    expected = clone(steps).fit_transform(frame)
    assert list(expected) == list(frame.columns[steps.fit(frame).kept])
    assert pickle.loads(pickle.dumps(steps.set_output(transform="pandas"))).transform(frame).equals(expected)
    grid = {"preprocessor__steps": [[{"keep_genes": ["a"]}], [{"keep_genes": ["i"]}]]}
    labels = frame.i > frame.i.median()
    search = GridSearchCV(make_pipeline(Preprocessor(), SVC()), grid, cv=2).fit(frame, labels)
    assert search.best_estimator_[0].get_feature_names_out().tolist() == ["i"]


@given(st.permutations(range(9)))
def test_a_frames_genes_go_by_id(order):
    frame = pd.DataFrame(np.random.default_rng(0).gamma(2, 20, (10, 9)), columns=range(100, 109))
    steps = Preprocessor(["cpm", {"top_variance": 4}, "standardize_genes"]).fit(frame)
    other = frame.iloc[:, order].rename(columns=str).assign(extra=1e6)
    np.testing.assert_array_equal(steps.transform(other), steps.transform(frame))


def test_missing_or_ambiguous_genes_are_named(frame):
    steps = Preprocessor().fit(frame)
    with pytest.raises(InputError, match="lack 2 needed genes: c, a"):
        steps.transform(frame.drop(columns=["a", "c"]))
    with pytest.raises(InputError, match="Repeated gene ids cannot be matched: b"):
        steps.transform(pd.concat([frame, frame[["b"]]], axis=1))


@given(
    st.integers(0, 999),
    st.lists(st.sampled_from(KEEP_ZEROS), max_size=3),
    st.lists(st.sampled_from(FILL_ZEROS), max_size=2),
)
def test_sparse_and_dense_agree_and_the_input_is_untouched(seed, keep_zeros, fill_zeros):
    values, results = counts(seed), []
    for form in (np.asfortranarray, sparse.csr_array):
        train, new = form(values[:12]), form(values[12:])
        steps = Preprocessor(keep_zeros + fill_zeros)
        fitted = steps.fit_transform(train)
        np.testing.assert_array_equal(dense(steps.transform(train)), dense(fitted))
        results.append(np.vstack([dense(fitted), dense(steps.transform(new))]))

        np.testing.assert_array_equal(np.vstack([dense(train), dense(new)]), counts(seed))
        assert sparse.issparse(fitted) == (form is sparse.csr_array and not fill_zeros)
        assert sparse.issparse(fitted) or fitted.flags.c_contiguous
        assert len(steps.kept) == fitted.shape[1]
        assert not {3, 5, 7} & set(steps.kept)
    assert np.isfinite(results[0]).all()
    np.testing.assert_allclose(*results, atol=1e-7)


def test_reference_genes_are_steady_and_alone_give_the_depth():
    random = np.random.default_rng(0)
    depths, spreads = random.lognormal(0, 0.5, (60, 1)), np.where(np.arange(400) % 8, 0.6, 0.02)
    X = np.geomspace(200, 20_000, 400) * random.lognormal(0, spreads, (60, 400)) * depths
    X[:, 399] = 20_000  # at an array's ceiling
    steps = Preprocessor(["reference_genes"]).fit(X[:40])
    references = dict(steps.operations_)["reference_genes"]["columns"]
    assert len(references) == 10 and (spreads[references] == 0.02).all()

    sizes = X[40:, :1] / steps.transform(X[40:])[:, :1]
    assert np.std(np.log(sizes / depths[40:])) < 0.02
    measured = np.where(np.isin(np.arange(400), [0, *references]), X[40:], 0)
    np.testing.assert_array_equal(steps.transform(measured)[:, 0], steps.transform(X[40:])[:, 0])
