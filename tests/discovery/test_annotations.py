"""Joining a table of annotations to the samples."""

import numpy as np
import pandas as pd
import pytest

from genesieve.data.dataset import Dataset
from genesieve.data.sample_annotations import Annotations, read_annotated
from genesieve.discovery.associations import associations
from genesieve.discovery.confounding import confounders
from genesieve.discovery.survival import survival_columns, with_follow_up
from genesieve.errors import InputError

BARCODES = ["TCGA-OR-A5J1-01A-11R", "TCGA.OR.A5J1.11A.11R", "TCGA-OR-A5J2-01A-11R", "TCGA-OR-A5J3-01A-11R"]


@pytest.fixture
def table(tmp_path):
    def written(text):
        (tmp_path / "facts.csv").write_text(text.replace(" ", "\n"))
        return Annotations.read(tmp_path / "facts.csv")

    return written


@pytest.mark.parametrize(
    ("text", "samples", "ages"),
    [
        ("age,sample 3,c 1,A 9,z 3,c", ["a", "b", "c"], ["1", "", "3"]),
        ("sample,a,b,c age,1,2,3", ["c", "b", "a"], ["3", "2", "1"]),
        ("patient,age TCGA-OR-A5J2,2 tcga-or-a5j1,1", BARCODES, ["1", "1", "2", ""]),
        (
            "patient,sample,age TCGA-OR-A5J1,TCGA-OR-A5J1-11,0 TCGA-OR-A5J1,TCGA-OR-A5J1-01,1",
            BARCODES,
            ["1", "0", "", ""],
        ),
    ],
)
def test_rows_are_found_by_id_or_barcode(table, text, samples, ages):
    assert table(text).columns(samples)["age"] == ages


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,age x,1 y,2", "names none of the samples"),
        ("sample,age a,1 a,2 b,3", "repeats the sample id a"),
        ("sample a b", "nothing but sample ids"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(table, text, message):
    with pytest.raises(InputError, match=message):
        table(text).columns(["a", "b"])


def test_annotations_name_patients_and_batches_and_drop_no_sample(tmp_path, table):
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (30, 6)), columns=list("abcdef"))
    values.rename("g{}".format).to_csv(path := tmp_path / "x.csv")
    facts = table("sample,patient,plate,who a,p,1,u b,p,2,v c,q,1,v d,q,2,w e,r,1,x")
    dataset = read_annotated([path], facts, {})
    assert (dataset.samples, dataset.classes) == (list("abcdef"), None)
    assert dataset.groups == [*"ppqqr", "(f)"] and dataset.batches == {"plate": [*"12121", ""]}
    named = read_annotated([path], facts, {"group_column": "who", "batch_column": "none"})
    assert named.groups == [*"uvvwx", "(f)"] and not named.batches
    with pytest.raises(InputError, match="no column 'lane' either"):
        read_annotated([path], facts, {"batch_column": "lane"})


def test_samples_of_unknown_batch_are_no_batch():
    batches = {"plate": ["a", "b"] * 10 + [""] * 20}
    dataset = Dataset(
        np.ones((40, 20)), [f"s{i}" for i in range(40)], list("abcdefghijklmnopqrst"), batches=batches
    )
    assert confounders(dataset, np.repeat([0, 1], 20)) == []


def test_patients_are_not_tested_and_coded_batches_are_categories():
    columns = {"donor": [str(i // 2) for i in range(30)], "plate": list("123") * 10}
    tests = associations(columns, np.arange(30) % 3, np.arange(30), categorical=["plate"])
    assert [(test.column, test.kind) for test in tests] == [("plate", "categorical")]


def test_days_to_death_and_to_last_follow_up_are_one_time():
    columns = {
        "vital_status": ["Dead", "Alive"],
        "days_to_death": ["10", "[Not Applicable]"],
        "days_to_last_follow_up": ["5", "20"],
    }
    merged = with_follow_up(columns)
    assert survival_columns(merged) == [("survival days", "vital_status")]
    assert merged["survival days"] == ["10", "20"]
