import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from genesieve.methods.baselines import NoGenes, TopVariance

X = np.array([[0, 0.1, 1, 50, 0], [0, 0.1, 2, 50, 9], [0, 0.1, 0, 53, 0]])
each_format = pytest.mark.parametrize("container", [np.array, sparse.csr_array, sparse.csc_matrix])


@each_format
@pytest.mark.parametrize(("n_genes", "expected"), [(1, [4]), (2, [3, 4]), (100, [2, 3, 4])])
def test_top_variance_keeps_the_most_variable_genes(container, n_genes, expected):
    fitted = TopVariance(n_genes).fit(container(X))
    assert fitted.get_support(indices=True).tolist() == expected
    assert_allclose(fitted.scores_, [0, 0, 2 / 3, 2, 18])


@each_format
@pytest.mark.filterwarnings("error")
def test_no_genes_leaves_no_column_and_does_not_warn(container):
    selector = NoGenes()
    assert selector.fit_transform(container(X)).shape == (3, 0)
    assert selector.get_support().tolist() == [False] * 5
