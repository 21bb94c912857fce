"""What every estimator of the package promises."""

import ast
import re
from importlib.util import resolve_name

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

import genesieve
from genesieve.files import PACKAGE
from genesieve.methods.baselines import NoGenes, TopVariance
from genesieve.methods.graph_only import GraphOnly
from genesieve.methods.lasso import LassoSelector
from tests.methods.planted import planted

PUBLIC = [getattr(genesieve, name) for name in genesieve.__all__ if name[0].isupper()]
METHODS = [*PUBLIC, LassoSelector, TopVariance, NoGenes, GraphOnly]
QUICK = {"n_components": 2, "n_genes": 8, "n_init": 2, "max_iter": 20, "n_estimators": 5, "random_state": 0}
CONSTANT = {5: 0.0, 9: 0.1, 11: 1000.0}


def quick(method, **parameters):
    known = method().get_params()
    return method(**{name: value for name, value in (QUICK | parameters).items() if name in known})


@pytest.fixture
def data():
    X, y = planted(n_samples=24, shift=4)
    X = np.abs(X)
    X[:, list(CONSTANT)] = list(CONSTANT.values())
    return X, y


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("ignore:No features were selected", "ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks_pass(method):
    check_estimator(quick(method))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_constant_genes_are_never_selected_and_give_no_nan(method, data):
    fitted = quick(method).fit(*data)
    assert np.isfinite(fitted.transform(data[0])).all()
    for name, value in vars(fitted).items():
        assert not isinstance(value, np.ndarray) or np.isfinite(value).all(), name
    if hasattr(fitted, "get_support"):
        assert not fitted.get_support()[list(CONSTANT)].any()


@pytest.mark.parametrize("method", [method for method in METHODS if "n_genes" in method().get_params()])
def test_n_genes_is_met_or_clamped_to_the_varying_genes(method, data):
    for n_genes, expected in (4, 4), (1000, data[0].shape[1] - len(CONSTANT)):
        assert quick(method, n_genes=n_genes).fit(*data).get_support().sum() == expected


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("order", "CF")
def test_the_input_is_never_modified(method, order, data):
    X, y = np.array(data[0], order=order), data[1].copy()
    quick(method).fit(X, y).transform(X)
    assert_array_equal(X, data[0])
    assert_array_equal(y, data[1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "container", [lambda X: pd.DataFrame(X).add_prefix("gene"), sparse.csr_array], ids=["frame", "sparse"]
)
def test_the_container_does_not_change_the_result(method, container, data):
    X, y = data
    assert get_tags(method()).input_tags.sparse
    result = quick(method).fit(container(X), y).transform(container(X))
    expected = quick(method).fit(X, y).transform(X)
    assert_allclose(result.toarray() if sparse.issparse(result) else result, expected, rtol=1e-6, atol=1e-9)


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), "genesieve.methods")
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_methods_import_nothing_else_of_the_package():
    names = {name for path in (PACKAGE / "methods").rglob("*.py") for name in imported_names(path)}
    assert "genesieve.methods.selector.GeneSelector" in names
    assert [name for name in names if re.match(r"genesieve\b(?!\.methods\b)", name)] == []
