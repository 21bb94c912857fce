import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier

from genesieve import SNRRF
from genesieve.methods.snrrf import signal_to_noise
from tests.methods.planted import planted


@pytest.mark.parametrize("n_classes", [2, 3, 7])
def test_the_ratio_equals_its_definition(n_classes):
    X, y = planted(n_classes=n_classes)
    splits = [(X[y == label], X[y != label]) for label in range(n_classes)]
    ratios = [abs(one.mean(0) - rest.mean(0)) / (one.std(0) + rest.std(0)) for one, rest in splits]
    assert_allclose(signal_to_noise(X, y), np.max(ratios, axis=0))


def test_a_noiseless_marker_has_the_highest_finite_ratio():
    X, y = planted(shift=100)
    X[:, 7] = y == 1
    ratios = signal_to_noise(X, y)
    assert ratios.argmax() == 7
    assert np.isfinite(ratios).all()


def test_it_is_a_forest_on_the_planted_genes():
    (X, y), (new, _) = planted(shift=4), planted(seed=1, shift=4)
    labels = np.array(["T", "B", "myeloid"])[y]
    fitted = SNRRF(3, n_estimators=10, random_state=0).fit(X, labels)
    forest = RandomForestClassifier(10, random_state=0).fit(X[:, :3], labels)
    assert_array_equal(fitted.transform(new), new[:, :3])
    assert_array_equal(fitted.predict_proba(new), forest.predict_proba(new[:, :3]))
    assert_array_equal(fitted.predict(new), forest.predict(new[:, :3]))


def test_without_a_varying_gene_it_predicts_the_largest_class():
    fitted = SNRRF(n_estimators=10, random_state=0).fit(np.ones((10, 3)), ["a"] * 2 + ["b"] * 8)
    assert fitted.predict(np.eye(3)).tolist() == ["b"] * 3
