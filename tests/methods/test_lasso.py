import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso
from sklearn.preprocessing import label_binarize, scale

from genesieve.data import recipes
from genesieve.methods.lasso import LassoSelector
from tests.methods.planted import planted


@pytest.mark.parametrize("alpha", [0.01, 0.1])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_it_equals_a_lasso_on_all_genes(n_classes, alpha):
    X, y = planted(n_genes=300, n_classes=n_classes)
    indicators = label_binarize(y, classes=range(n_classes))
    expected = np.atleast_2d(Lasso(alpha, tol=1e-12, max_iter=100_000).fit(scale(X), indicators).coef_)
    fitted = LassoSelector(alpha).fit(X, y)
    assert_allclose(fitted.coef_, expected, atol=1e-6)
    assert (fitted.support_ == expected.any(axis=0)).all()


@pytest.mark.filterwarnings("error")
def test_the_optimality_conditions_hold_on_real_data():
    data = recipes.all_aml()
    fitted = LassoSelector(0.02).fit(data.matrix, data.classes)
    X = scale(data.matrix)
    residuals = label_binarize(data.classes, classes=fitted.classes_) - X @ fitted.coef_.T
    pull = residuals.T @ X / len(X) / 0.02
    assert abs(pull).max() < 1 + 1e-6
    assert_allclose(pull[fitted.coef_ != 0], np.sign(fitted.coef_[fitted.coef_ != 0]), atol=1e-6)


def test_the_penalty_decides_between_the_planted_genes_and_none():
    X, y = planted(n_genes=300, shift=8)
    assert LassoSelector(0.2).fit(X, y).get_support(indices=True).tolist() == [0, 1, 2]
    assert not LassoSelector(0.5).fit(X, y).support_.any()


@pytest.mark.parametrize("alpha", [0, -1, np.nan])
def test_the_penalty_must_be_positive(alpha):
    with pytest.raises(ValueError, match="alpha must be positive"):
        LassoSelector(alpha).fit(*planted())
