"""Frames, series and AnnData objects give what the same data give from files."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genesieve import read_dataset
from genesieve.errors import InputError

SAMPLES, GENES = [f"S{number}" for number in range(6)], ["TP53", "MYC", "007", "NA"]
FRAME = pd.DataFrame(np.random.default_rng(0).gamma(2, 9, (6, 4)), SAMPLES, GENES)
LABELS = pd.Series(list("aaabbb"), SAMPLES, name="subtype")


def anndata(X):
    """All that is asked of one. The library itself does not install beside pandas 3 on every Python."""
    return SimpleNamespace(X=X, obs=LABELS.astype("category").to_frame(), var=pd.DataFrame(index=GENES))


@pytest.mark.parametrize(
    ("expression", "labels", "options"),
    [
        (FRAME, LABELS[::-1], {}),
        (FRAME.T, LABELS[::-1], {}),
        (FRAME.T.assign(Length=7, Description="text"), LABELS, {}),
        (FRAME.reset_index(names="sample"), LABELS[::-1].reset_index(), {}),
        (FRAME.astype(str), LABELS.to_frame().assign(age=range(6)), {"label_column": "subtype"}),
        (FRAME.assign(outcome=LABELS), None, {"label_column": "outcome"}),
        (FRAME.astype(pd.SparseDtype(float, 0)), LABELS.rename(str.lower).rename(str.upper), {}),
        (anndata(FRAME.to_numpy()), None, {"label_column": "subtype"}),
        (anndata(sparse.csc_matrix(FRAME)), LABELS[::-1], {}),
    ],
)
def test_each_form_gives_the_same_dataset(expression, labels, options):
    data = read_dataset(expression, labels, **options)
    pd.testing.assert_frame_equal(pd.DataFrame(np.asarray(data.expression), data.samples, data.genes), FRAME)
    assert data.classes == LABELS.tolist()


def test_files_and_objects_mix(tmp_path):
    FRAME.T.to_csv(tmp_path / "x.csv")
    LABELS[::-1].to_csv(tmp_path / "y.csv")
    assert read_dataset(tmp_path / "x.csv", LABELS[::-1]).classes == LABELS.tolist()
    assert read_dataset(FRAME, tmp_path / "y.csv").classes == LABELS.tolist()


def test_what_has_no_label_is_left_out_and_the_callers_frame_is_not_shared():
    data = read_dataset(FRAME, LABELS.drop("S0").where(lambda labels: labels.index != "S5"))
    assert data.samples == SAMPLES[1:5]
    assert not np.shares_memory(read_dataset(FRAME).matrix, FRAME.to_numpy())


@pytest.mark.parametrize(
    ("expression", "labels", "message"),
    [
        (FRAME, LABELS.reset_index(drop=True), "no sample id in common"),
        (FRAME, LABELS.tolist(), "have no sample ids"),
        (FRAME.to_numpy(), None, "Cannot read a ndarray"),
        (FRAME.assign(MYC=np.inf), None, "infinite"),
        (FRAME.assign(MYC=["1", "2", "3", "4", "5", "high"]), None, "'high'"),
        (anndata(None), None, "has no X"),
    ],
)
def test_refusals(expression, labels, message):
    with pytest.raises(InputError, match=message):
        read_dataset(expression, labels)
