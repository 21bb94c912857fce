import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import rankdata
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif

from genesieve import FLDNRS, NRS
from genesieve.data import recipes
from genesieve.methods.rough_sets import reduct
from genesieve.methods.rough_sets.fld import Discriminant
from tests.literal import nrs as literal
from tests.methods.planted import planted

seeds = st.integers(0, 2**16)
radii = st.sampled_from([0, 0.05, 0.15, 0.3, 0.5])
class_counts = st.integers(2, 5)
both = pytest.mark.parametrize("method", [NRS, FLDNRS])


@given(seeds, class_counts, radii)
def test_nrs_equals_the_literal_form(seed, n_classes, radius):
    X, y = planted(seed, n_classes=n_classes)
    assert NRS(radius).fit(X, y).reduct_.tolist() == literal.nrs(X, y, radius)


@pytest.mark.parametrize("dependency", ["gamma", "printed"])
@given(seeds, class_counts, radii, st.sampled_from([1, 4, 8, 50]), st.sampled_from([0.5, 0.99, 1]))
def test_fld_nrs_equals_the_literal_form(dependency, seed, n_classes, radius, n_candidates, shrinkage):
    X, y = planted(seed, n_classes=n_classes)
    expected = literal.fld_nrs(X, y, radius, n_candidates, shrinkage, dependency == "printed")
    assert FLDNRS(radius, n_candidates, shrinkage, dependency).fit(X, y).reduct_.tolist() == expected


@pytest.mark.parametrize("dependency", ["gamma", "printed"])
@pytest.mark.parametrize(("n_genes", "share", "radius"), [(6, 0.8, 0.3), (12, 0.4, 0.5), (40, 0.1, 0.7)])
def test_each_stage_equals_the_literal_form_on_counts(monkeypatch, dependency, n_genes, share, radius):
    """Counts give ties, identical samples and pairs exactly on the radius. Samples span several blocks."""
    monkeypatch.setattr(reduct, "MAX_PAIRS", 200)
    random = np.random.default_rng(0)
    X = random.integers(1, 11, (30, n_genes)) * (random.random((30, n_genes)) < share) / 10
    y = random.integers(3, size=30)
    system = reduct.DecisionSystem(X.T.copy(), y, radius, reduct.DEPENDENCIES[dependency])
    K = partial(literal.dependency, X, y, radius=radius, printed=dependency == "printed")
    genes = list(range(n_genes))
    assert system.core() == literal.core(K, genes)
    assert system.prune(genes) == literal.prune(K, genes)
    for start in [], genes[: n_genes * 2 // 3]:
        assert system.grow(start) == literal.grow(K, genes, start)


def test_the_literal_forms_agree_on_real_data():
    data = recipes.all_aml()
    X, y = data.matrix[:, :600], np.asarray(data.classes)
    assert NRS().fit(X, y).reduct_.tolist() == literal.nrs(X, y)
    assert FLDNRS().fit(X, y).reduct_.tolist() == literal.fld_nrs(X, y)


def test_nrs_equals_the_literal_form_on_all_of_leukemia(mirror):
    data = recipes.leukemia(mirror / "golub.RData")
    X, y = data.matrix, np.asarray(data.classes)
    assert NRS().fit(X, y).reduct_.tolist() == literal.nrs(X, y)


@pytest.mark.parametrize("shrinkage", [0.01, 0.5, 1])
@pytest.mark.parametrize("n_genes", [10, 40, 90])
def test_discriminant_scores_equal_the_eigenproblem(n_genes, shrinkage):
    X, y = planted(n_genes=n_genes)
    assert_allclose(Discriminant(X, y).scores(shrinkage), literal.discriminant_scores(X, y, shrinkage))


def test_the_ends_of_shrinkage_are_anova_and_lda():
    X, y = planted(n_genes=8, n_classes=2)
    discriminant = Discriminant(X, y)
    assert_allclose(discriminant.scores(1) * (len(y) - 2), f_classif(X, y)[0])
    lda = LinearDiscriminantAnalysis().fit(X, y)
    weights = lda.coef_[0] ** 2 * (X - lda.means_[y]).var(axis=0)
    scores = discriminant.scores(1e-10)
    assert_allclose(scores / scores.sum(), weights / weights.sum(), rtol=1e-6)


@both
@pytest.mark.parametrize(
    "coarsen",
    [lambda X: X, lambda X: 1.0 * (X > 1), lambda X: np.round(X / 3), lambda X: rankdata(X, axis=1)],
    ids=["continuous", "binary", "signed zeros", "ranks"],
)
@given(seeds)
def test_the_order_of_genes_and_samples_does_not_matter(method, coarsen, seed):
    X, y = planted(seed, n_genes=60)
    X = coarsen(X)
    rows, columns = (np.random.default_rng(seed).permutation(size) for size in X.shape)
    shuffled = method().fit(X[rows][:, columns], y[rows])
    # Values are compared, because two genes may be identical.
    assert_array_equal(X[:, columns[shuffled.reduct_]], X[:, method().fit(X, y).reduct_])


@both
def test_a_genes_unit_and_origin_do_not_matter(method):
    X, y = planted()
    rescaled = (X + 100) * np.logspace(-8, 8, X.shape[1])
    assert_array_equal(method().fit(rescaled, y).reduct_, method().fit(X, y).reduct_)


@both
def test_planted_genes_are_found_and_ranked_in_order(method):
    X, y = planted(n_samples=80, n_genes=500, n_classes=4, shift=10)
    fitted = method().fit(X, y)
    assert len(fitted.reduct_) == 3  # Three markers tell four classes apart.
    assert set(fitted.reduct_) < {0, 1, 2, 3}
    assert fitted.scores_[fitted.reduct_].tolist() == [3, 2, 1]


@both
def test_a_noiseless_marker_is_enough(method):
    X, y = planted(n_classes=2)
    X[:, 7] = y
    assert method().fit(X, y).reduct_.tolist() == [7]


@both
def test_the_best_fisher_score_is_taken_where_no_gene_helps(method):
    X, y = planted()
    assert method(radius=100).fit(X, y).reduct_.tolist() == [f_classif(X, y)[0].argmax()]


def test_a_pair_on_the_radius_is_within_it():
    system = reduct.DecisionSystem(np.array([[0.85, 1.0], [0.0, 0.16]]), np.arange(2), 0.15)
    assert 1.0 - 0.85 > 0.15
    assert system.grow([]) == [1]


def test_the_printed_dependency_passes_over_a_perfect_gene():
    X, y = planted(n_classes=2)
    X[:, 7] = y
    assert not FLDNRS(dependency="printed").fit(X, y).support_[7]


@pytest.mark.parametrize(
    ("name", "value"),
    [("radius", -1), ("radius", np.nan), ("n_candidates", 0), ("shrinkage", 0), ("dependency", "K")],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        FLDNRS(**{name: value}).fit(*planted())


def test_ties_go_to_the_fisher_score_or_to_a_seeded_draw():
    y = np.repeat([0, 1], 10)
    X = 10 * y[:, None] + np.random.default_rng(0).random((20, 8)) * np.arange(1, 9) / 4
    assert NRS().fit(X, y).reduct_.tolist() == [0]
    drawn = [NRS(ties="random", random_state=seed).fit(X, y).reduct_.tolist() for seed in (*range(20), 0)]
    assert len({tuple(genes) for genes in drawn}) > 4 and drawn[0] == drawn[-1]


def test_it_loads_where_no_cache_can_be_written():
    # Numba then finds no place for its cache, as with a read-only installation and no home.
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    subprocess.run([sys.executable, "-c", "from genesieve import NRS, RHNMF"], env=environment, check=True)
