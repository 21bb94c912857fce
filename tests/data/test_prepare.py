from collections import Counter

import numpy as np
import pytest

from genesieve.data import recipes
from genesieve.data.dataset import Dataset
from genesieve.data.prepare import join, prepare
from genesieve.data.sources import Recipe
from genesieve.errors import InputError


def test_join_lines_up_genes_and_names_the_source():
    first = Dataset(np.array([[1.0, 2, 3]]), ["s"], ["a", "b", "c"])
    second = Dataset(np.array([[30.0, 10], [31, 11]]), ["s", "t"], ["c", "a"])
    joined = join({"x": first, "y": second})
    assert joined.expression.to_dict("index") == {
        "x:s": {"a": 1, "c": 3},
        "y:s": {"a": 10, "c": 30},
        "y:t": {"a": 11, "c": 31},
    }
    assert joined.classes == ["x", "y", "y"]
    assert "x: left out 1 gene that" in joined.notes[0]
    with pytest.raises(InputError, match="no gene id in common"):
        join({"x": first, "y": Dataset(np.ones((1, 1)), ["u"], ["z"])})


def test_a_catalogue_mismatch_stops_unless_the_counts_are_unconfirmed():
    expected = {"shape": [39, 5000], "classes": {"ALL-B": 19, "ALL-T": 8, "AML": 11}}
    with pytest.raises(InputError, match=r"shape \[38, 5000\], not \[39, 5000\]"):
        prepare(Recipe("all_aml", "all_aml", expected=expected), [], [])
    noted = prepare(Recipe("all_aml", "all_aml", expected=expected | {"counts_unconfirmed": True}), [], [])
    assert "differs from the catalogue" in noted.notes[-1]


def test_classes_are_kept_and_subsampled_in_proportion():
    dataset = prepare(Recipe("x", "all_aml", keep_classes=("aml", "ALL-B"), subsample=16), [], [])
    assert Counter(dataset.classes) == {"ALL-B": 10, "AML": 6}
    assert dataset.expression.equals(recipes.all_aml().expression.loc[dataset.samples])


def test_column_numbers_of_different_platforms_are_not_joined():
    parts = {
        name: Dataset(np.ones((1, 2)), [name], ["1", "2"], probes=[f"{name}1", f"{name}2"]) for name in "xy"
    }
    with pytest.raises(InputError, match="same ids for different genes"):
        join(parts)
