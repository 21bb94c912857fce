"""What every estimator of the package promises."""

import ast
import inspect
import pkgutil
import re
from importlib import import_module
from importlib.util import resolve_name

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

import genesieve
from genesieve.config.methods import method_catalogue, own_classes
from genesieve.files import PACKAGE, WORKFLOW
from genesieve.report.figures.style import catalogue_looks
from tests.methods.planted import planted

METHODS = [getattr(genesieve, name) for name in own_classes()]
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
    few, many = (quick(method, n_genes=n_genes).fit(*data) for n_genes in (4, 1000))
    assert few.get_support().sum() == 4
    if method in (genesieve.ElasticNetSelector, genesieve.MCFS):  # they keep no gene without a coefficient
        assert_array_equal(many.get_support(), many.coef_.any(axis=0))
        assert 4 < many.get_support().sum() <= data[0].shape[1] - len(CONSTANT)
    else:
        assert many.get_support().sum() == data[0].shape[1] - len(CONSTANT)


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


@pytest.mark.parametrize("method", METHODS)
def test_a_series_of_labels_goes_by_sample_id(method, data):
    X = pd.DataFrame(data[0]).add_prefix("gene").add_prefix("sample", axis=0)
    y = pd.Series(data[1], X.index)
    shuffled = y.sample(frac=1, random_state=0)
    assert_array_equal(quick(method).fit(X, shuffled).transform(X), quick(method).fit(X, y).transform(X))


def test_every_estimator_is_in_the_catalogue():
    sources = "".join(path.read_text(encoding="utf-8") for path in (PACKAGE / "methods").rglob("*.py"))
    for module in pkgutil.walk_packages([str(PACKAGE / "methods")], "genesieve.methods."):
        for name, member in vars(import_module(module.name)).items():
            if inspect.isclass(member) and member.__module__ == module.name and hasattr(member, "get_params"):
                is_base = re.search(rf"class \w+\(.*\b{name}\b", sources)
                assert is_base or name in genesieve.__all__, name


def test_the_docs_list_the_catalogue_and_no_two_methods_look_alike():
    page = (WORKFLOW / "docs/methods.md").read_text(encoding="utf-8")
    table = page.partition("| Family | Names |")[2].partition("\n\n")[0]
    assert set(re.findall("`(.+?)`", table)) == set(method_catalogue())
    assert len(set(catalogue_looks().values())) == len(method_catalogue())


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
