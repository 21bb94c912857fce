import numpy as np
import pytest
from scipy import sparse, stats

from genesieve.data.dataset import Dataset
from genesieve.data.describe import describe, suggest_preprocessing
from genesieve.data.matrices import dense
from genesieve.data.preprocess import Preprocessor

rng = np.random.default_rng(0)
INTENSITIES = rng.lognormal(4, 1.5, 300) * rng.lognormal(0, 0.3, (12, 300))
COUNTS = rng.poisson(INTENSITIES).astype(float)


def dataset(matrix, **fields):
    n_samples, n_genes = matrix.shape
    return Dataset(matrix, [f"s{n}" for n in range(n_samples)], [f"g{n}" for n in range(n_genes)], **fields)


@pytest.mark.parametrize(
    ("matrix", "steps", "word"),
    [
        (COUNTS, ["cpm", "log2"], "counts"),
        (np.where(COUNTS == 7, np.nan, COUNTS), ["cpm", "log2"], "counts"),
        (COUNTS + 0.37 * (np.arange(300) % 3 == 0), ["cpm", "log2"], "counts"),
        (sparse.csr_array(COUNTS // 300), ["cpm", "log2"], "counts"),
        (INTENSITIES, ["log2"], "unlogged"),
        (COUNTS + 20, ["log2"], "unlogged"),
        (INTENSITIES - 30, [{"floor": 20}, "log2"], "background"),
        (np.log2(INTENSITIES), [], "logged"),
        (stats.zscore(INTENSITIES), [], "standardised"),
        (stats.zscore(INTENSITIES, axis=1), [], "standardised"),
        (rng.normal(0, 50, (12, 300)), [], "around zero"),
        (sparse.csr_array(np.eye(201, 5001) * 2.5), [{"top_variance": 5000}], "most variable"),
    ],
)
def test_suggestion_suits_the_values(matrix, steps, word):
    suggested, reason = suggest_preprocessing(dataset(matrix))
    assert suggested == steps
    assert word in reason
    assert np.isfinite(dense(Preprocessor(suggested).fit_transform(matrix))).all()


def test_description_states_what_was_read():
    matrix = np.array([[-40, 5000, 300], [np.nan, 900, 700], [250, 400, 100]])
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
