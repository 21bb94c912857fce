from collections import Counter

import numpy as np
import pandas as pd
import pytest

from genesieve.config.datasets import DatasetScope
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


@pytest.fixture
def built(tmp_path):
    """Prepares the dataset `it` of a config. A frame stands for a file, with samples in rows."""

    def build(recipe):
        parts = [tmp_path / f"{recipe.name}-{name}.npz" for name in recipe.parts]
        for part, path in zip(recipe.parts.values(), parts, strict=True):
            build(part).save(path)
        return prepare(recipe, recipe.files, parts)

    def built(**entries):
        for name, entry in entries.items():
            for key in {"expression", "labels"} & set(entry):
                frame = entry[key].T if key == "expression" else entry[key]
                frame.to_csv(tmp_path / f"{name}-{key}.csv")
                entry[key] = f"{name}-{key}.csv"
        spec = DatasetScope(entries, tmp_path).spec("it", "config")
        dataset = build(spec.recipe)
        return dataset, dataset.spelt_out(spec.steps)

    return built


def counts(seed, samples="s{}"):
    values = np.random.default_rng(seed).lognormal(5, 1, (8, 40)).round()
    return pd.DataFrame(values).rename(index=samples.format, columns="g{}".format)


@pytest.mark.parametrize(
    ("entry", "steps"),
    [
        ({"from": "mine"}, ["median_ratio", "log2"]),
        ({"from": "mine", "preprocess": []}, []),
        ({"from": "mine", "preprocess": ["log2"]}, ["log2"]),
        ({"from": "mine", "preprocess": ["suggested", "minmax"]}, ["median_ratio", "log2", "minmax"]),
        ({"from": "raw"}, []),
        ({"expression": counts(0)}, ["median_ratio", "log2"]),
        ({"expression": counts(0), "preprocess": [{"subsample": 6}]}, ["median_ratio", "log2"]),
        ({"join": ["mine", "raw"]}, ["median_ratio", "log2"]),
        ({"join": ["mine", "raw"], "preprocess": ["cpm"]}, ["cpm"]),
        ({"from": "all_aml"}, []),
    ],
)
def test_own_data_get_the_suggested_steps_unless_told_otherwise(built, entry, steps):
    dataset, found = built(
        it=entry, mine={"expression": counts(1)}, raw={"expression": counts(2), "preprocess": []}
    )
    assert found == steps
    assert sum("suggested preprocessing" in note for note in dataset.notes) == ("median_ratio" in steps)


@pytest.mark.parametrize("copy", ["g0", "g0.1"])
def test_join_does_not_pair_repeated_ids_by_their_order(built, copy):
    first, second = (counts(seed).rename(columns={"g1": copy}) for seed in (1, 2))
    dataset, _ = built(it={"join": ["a", "b"]}, a={"expression": first}, b={"expression": second})
    assert dataset.genes == [f"g{number}" for number in range(2, 40)]


def test_join_groups_across_its_parts_and_carries_batches(built):
    first, second = counts(1, "TCGA-AA-000{}-01"), counts(2)
    second = second.rename(index={"s0": "TCGA.AA.0000.11"})
    second.iloc[1] = 2 * first.iloc[1]
    sheets = [
        pd.DataFrame({"class": list("ab" * 4), plate: list("xxxxyyyy")}, index=frame.index)
        for frame, plate in ((first, "plate"), (second, "Plate"))
    ]
    sheets[1]["lane"] = list("12" * 4)
    for options, n_groups in (({}, 14), ({"group_column": "none"}, 16)):
        dataset, _ = built(
            it={"join": ["a", "b"]},
            a={"expression": first, "labels": sheets[0], **options},
            b={"expression": second, "labels": sheets[1], **options},
        )
        codes = dataset.group_codes
        assert len(set(codes)) == n_groups
        assert (codes[:2] == codes[8:10]).all() == (not options)
        assert dataset.batches == {"plate": list("xxxxyyyy" * 2)}


def test_a_sample_that_a_gene_filter_empties_is_left_out(built):
    first = counts(1)
    first.iloc[3, :30] = 0
    filtered = {"expression": first, "preprocess": [{"keep_genes": ["g1", "g2"]}]}
    parts = {"a": {"expression": first}, "b": {"expression": counts(2, "t{}").iloc[:, :30]}}
    for dataset, _ in (built(it=filtered), built(it={"join": ["a", "b"]}, **parts)):
        assert [name for name in first.index if name not in dataset.samples] == ["s3"]
        assert any("nothing but zeros" in note and "s3" in note for note in dataset.notes)


def test_join_refuses_a_logged_part_beside_counts(built):
    with pytest.raises(InputError, match="a and b: the values of 8 samples look unlogged"):
        built(it={"join": ["a", "b"]}, a={"expression": counts(1)}, b={"expression": np.log2(counts(2))})
