import numpy as np
from scipy import sparse

from genesieve.data.dataset import Dataset
from genesieve.data.describe import describe


def dataset(matrix, **fields):
    n_samples, n_genes = matrix.shape
    return Dataset(matrix, [f"s{n}" for n in range(n_samples)], [f"g{n}" for n in range(n_genes)], **fields)


def test_description_states_what_was_read():
    matrix = np.array([[-40, 5000, 300], [np.nan, 900, 700], [250, 400, -10]])
    text = describe(dataset(matrix, classes=["B", "A", "B"], groups=["p", "p", "q"], notes=["Left out x."]))
    for fact in (
        "3 (s0, s1, s2)",
        "A (1), B (2)",
        "2, of 1 to 2",
        "-40 to 5,000",
        "[{floor: 20}, log2]",
        "Left out x.",
    ):
        assert fact in text


def test_a_sparse_range_includes_the_zeros():
    assert "0 to 7, stored sparse" in describe(dataset(sparse.csr_array([[0, 7.0], [3, 0]])))
