"""Joining a table of annotations to the samples."""

import numpy as np
import pandas as pd
import pytest

from genesieve import read_dataset
from genesieve.data.columns import Column
from genesieve.data.dataset import Dataset
from genesieve.data.readers.sheet_files import read_sheet
from genesieve.errors import InputError
from genesieve.tasks.discovery.confounding import confounders

BARCODES = ["TCGA-OR-A5J1-01A-11R", "TCGA.OR.A5J1.11A.11R", "TCGA-OR-A5J2-01A-11R", "TCGA-OR-A5J3-01A-11R"]


@pytest.fixture
def table(tmp_path):
    def written(text):
        (tmp_path / "facts.csv").write_text(text.replace(" ", "\n"))
        return tmp_path / "facts.csv"

    return written


@pytest.mark.parametrize(
    ("text", "samples", "ages"),
    [
        ("age,sample 3,c 1,A 9,z 3,c", ["a", "b", "c"], ["1", "", "3"]),
        ("sample,a,b,c age,1,2,3", ["c", "b", "a"], ["3", "2", "1"]),
        ("patient,age TCGA-OR-A5J2,2 tcga-or-a5j1,1", BARCODES, ["1", "", "2", ""]),
        (
            "patient,sample,age TCGA-OR-A5J1,TCGA-OR-A5J1-11,0 TCGA-OR-A5J1,TCGA-OR-A5J1-01,1",
            BARCODES,
            ["1", "0", "", ""],
        ),
    ],
)
def test_rows_are_found_by_id_or_barcode(table, text, samples, ages):
    assert read_sheet(table(text), []).join(samples, "x.csv").columns["age"] == ages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,age x,1 y,2", "no sample id in common"),
        ("sample,age a,1 a,2 b,3", "repeats the sample id a"),
        ("sample a b", "nothing but sample ids"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(table, text, message):
    with pytest.raises(InputError, match=message):
        read_dataset(pd.DataFrame([[1, 2], [3, 5]], ["a", "b"], ["g", "h"]), annotations=table(text))


def test_annotations_name_patients_and_batches_and_drop_no_sample(tmp_path, table):
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (30, 6)), columns=list("abcdef"))
    values.rename("g{}".format).to_csv(path := tmp_path / "x.csv")
    facts = table("sample,patient,plate,who a,p,1,u b,p,2,v c,q,1,v d,q,2,w e,r,1,x")
    dataset = read_dataset(path, annotations=facts)
    assert (dataset.samples, dataset.classes) == (list("abcdef"), None)
    assert dataset.groups == [*"ppqqr", "(f)"] and dataset.batches == {"plate": [*"12121", ""]}
    named = read_dataset(path, annotations=facts, group_column="who", batch_column="none")
    assert named.groups == [*"uvvwx", "(f)"] and not named.batches
    with pytest.raises(InputError, match="unknown batch_column 'lane'"):
        read_dataset(path, annotations=facts, batch_column="lane")


def test_samples_of_unknown_batch_are_no_batch():
    batches = {"plate": Column(["a", "b"] * 10 + [""] * 20, "batch")}
    dataset = Dataset(
        np.ones((40, 20)), [f"s{i}" for i in range(40)], list("abcdefghijklmnopqrst"), columns=batches
    )
    assert confounders(dataset, np.repeat([0, 1], 20)) == []


def test_annotations_settle_which_way_the_table_lies(tmp_path, table):
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (4, 30)), list("abcd")).add_prefix("g")
    values.to_csv(tmp_path / "x.csv")
    assert read_dataset(tmp_path / "x.csv", annotations=table("id,age a,1 b,2 c,3")).samples == list("abcd")


def test_a_patients_barcode_labels_their_tumours_and_not_their_normal_tissue(table):
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (4, 30)), BARCODES).add_prefix("g")
    data = read_dataset(values, table("patient,er TCGA-OR-A5J1,pos TCGA-OR-A5J2,neg TCGA-OR-A5J3,pos"))
    assert data.labels.to_dict() == {BARCODES[0]: "pos", BARCODES[2]: "neg", BARCODES[3]: "pos"}
    assert f"with no label: {BARCODES[1]}" in " ".join(data.notes)
