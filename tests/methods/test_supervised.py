import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from genesieve import FLDNRS, NRS, SNRRF
from genesieve.methods.lasso import LassoSelector
from tests.methods.planted import planted

GRIDS = {
    NRS(): {"radius": [0.05, 0.2]},
    FLDNRS(): {"radius": [0.05, 0.2], "n_candidates": [5, 20], "shrinkage": [0.1, 0.99, 1]},
    SNRRF(5, n_estimators=3, random_state=0): {"n_genes": [2, 9]},
    LassoSelector(): {"alpha": [0.02, 0.2]},
}
each_selector = pytest.mark.parametrize("selector", GRIDS, ids=lambda selector: type(selector).__name__)


@each_selector
def test_fit_grid_equals_separate_fits(selector):
    X, y = planted(n_genes=60)
    points = [*ParameterGrid(GRIDS[selector]), {}]
    for point, shared in zip(points, list(selector.fit_grid(X, y, points)), strict=True):
        alone = clone(selector).set_params(**point).fit(X, y)
        if isinstance(alone, SNRRF):
            assert_array_equal(shared.predict_proba(X), alone.predict_proba(X))
        assert_equal(vars(shared) | {"forest_": None}, vars(alone) | {"forest_": None})
    assert not hasattr(selector, "n_features_in_")


@each_selector
def test_sparse_input_and_named_classes_change_nothing(selector):
    X, y = planted()
    X = np.maximum(X, 0)
    named = clone(selector).fit(sparse.csc_array(X), np.array(["B", "T", "myeloid"])[y])
    assert_array_equal(named.scores_, clone(selector).fit(X, y).scores_)


@each_selector
def test_a_class_may_have_one_sample(selector):
    X, y = planted()
    y[0] = 3
    fitted = clone(selector).fit(X, y)
    assert fitted.support_.any()
    assert np.isfinite(fitted.scores_).all()


@each_selector
def test_nothing_is_selected_if_nothing_varies(selector):
    assert not clone(selector).fit(np.full((6, 4), 0.1), [0, 1] * 3).support_.any()


@each_selector
@pytest.mark.parametrize(
    ("y", "message"), [(None, "requires y"), (["a"] * 40, "one class"), (np.linspace(0, 1, 40), "continuous")]
)
def test_labels_must_be_classes(selector, y, message):
    with pytest.raises(ValueError, match=message):
        clone(selector).fit(planted()[0], y)
