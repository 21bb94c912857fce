import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import dense
from genesieve.data.preprocess import Preprocessor
from genesieve.data.read import read_dataset
from genesieve.data.scale import suggest_preprocessing
from genesieve.errors import InputError

rng = np.random.default_rng(0)
INTENSITIES = rng.lognormal(4, 1.5, 300) * rng.lognormal(0, 0.3, (12, 300))
DEPTHS = np.repeat([1, 3], 6)[:, None]
COUNTS = rng.poisson(INTENSITIES * DEPTHS).astype(float)
LOGS = np.log2(INTENSITIES + 1)
FOR_COUNTS = ["median_ratio", "log2"]


def suggested(matrix):
    n_samples, n_genes = matrix.shape
    return suggest_preprocessing(Dataset(matrix, ["s"] * n_samples, [f"g{n}" for n in range(n_genes)]))


def with_stray(matrix, value):
    matrix = matrix.copy()
    matrix[2, 5] = value
    return matrix


@pytest.mark.parametrize(
    ("matrix", "steps", "word"),
    [
        (COUNTS, FOR_COUNTS, "counts"),
        (np.where(COUNTS == 7, np.nan, COUNTS), FOR_COUNTS, "counts"),
        (sparse.csr_array(COUNTS // 300), FOR_COUNTS, "counts"),
        (rng.poisson(3 * DEPTHS, (12, 300)) * 0.97, FOR_COUNTS, "depth"),
        (with_stray(COUNTS, -1), [{"floor": 0}, *FOR_COUNTS], "counts"),
        (COUNTS[:, :3], ["log2"], "too few genes"),
        (INTENSITIES, FOR_COUNTS, "unlogged"),
        (INTENSITIES - 30, [{"floor": 20}, "log2"], "background"),
        (LOGS, [], "logged"),
        (np.log2(COUNTS // 100 + 1), [], "logged"),
        (with_stray(LOGS, 11126), [], "1 stray value"),
        (with_stray(LOGS[:, :20], 11126), [], "1 stray value"),
        (with_stray(LOGS, -999), [], "1 stray value"),
        (stats.zscore(INTENSITIES), [], "standardised"),
        (stats.zscore(INTENSITIES, axis=1), [], "standardised"),
        (rng.normal(0, 50, (12, 300)), [], "around zero"),
        (sparse.csr_array(np.eye(201, 5001) * 2.5), [{"top_variance": 5000}], "most variable"),
    ],
)
def test_suggestion_suits_the_values(matrix, steps, word):
    found, reason = suggested(matrix)
    assert found == steps
    assert word in reason
    assert np.isfinite(dense(Preprocessor(found).fit_transform(matrix))).all()


@pytest.mark.parametrize(
    "counts",
    [COUNTS, COUNTS * 0.937, COUNTS[:, COUNTS.min(axis=0) >= 10]],
    ids=["whole", "fractional", "filtered"],
)
def test_classes_that_differ_only_in_depth_end_up_alike(counts):
    values = Preprocessor(suggested(counts)[0]).fit_transform(counts)
    assert stats.kstest(stats.ttest_ind(values[:6], values[6:]).pvalue, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    ("usual", "odd", "word"), [(LOGS, INTENSITIES, "unlogged"), (COUNTS, np.log1p(COUNTS), "logged")]
)
def test_samples_on_another_scale_are_refused_by_name(usual, odd, word):
    frame = pd.DataFrame(usual.copy()).rename(index="s{}".format, columns="g{}".format)
    frame.iloc[[3, 8]] = odd[[3, 8]]
    with pytest.raises(InputError, match=f"2 samples look {word}, unlike the rest: s3, s8"):
        read_dataset(frame, genes_in="columns")


def test_a_stray_value_or_a_shallow_library_is_no_other_scale():
    for values in (with_stray(LOGS, 11126), np.vstack([COUNTS[1:], COUNTS[0] // 200])):
        frame = pd.DataFrame(values).rename(index="s{}".format, columns="g{}".format)
        assert len(read_dataset(frame, genes_in="columns").samples) == 12
