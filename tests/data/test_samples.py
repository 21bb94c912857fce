import numpy as np
import pandas as pd
import pytest

from genesieve.data import recipes
from genesieve.data.describe import describe
from genesieve.data.labels import without_lone_classes
from genesieve.data.read import read_dataset
from genesieve.data.replicates import replicate_pairs
from genesieve.errors import InputError

IDS = [f"S{row}" for row in range(24)]
CLASSES = ["a"] * 12 + ["b"] * 12
TRIPLES = [row // 3 for row in range(24)]
PATIENTS = [f"P{number}" for number in TRIPLES]
PLATES = ["x", "y"] * 12
NOISE = np.random.default_rng(0).normal(8, 1, (24, 200))


def read(values=NOISE, columns=None, ids=IDS, **options):
    frame = pd.DataFrame(values, index=ids).rename(columns="g{}".format)
    return read_dataset(frame, pd.DataFrame({"response": CLASSES} | (columns or {}), index=ids), **options)


@pytest.mark.parametrize(
    "name",
    [
        *("patient", "PATIENT_ID", "Donor", "subjectID", "individual", "Mouse #", "bcr_patient_barcode"),
        *("patient id:ch1", "Characteristics[individual]", "case_submitter_id", "USUBJID", "specimen"),
    ],
)
def test_a_column_that_names_the_individual_groups_unasked(name):
    data = read(columns={name: PATIENTS})
    assert (data.groups, data.classes) == (PATIENTS, CLASSES)
    assert f"24 samples into 8 groups by '{name}'" in " ".join(data.notes)


@pytest.mark.parametrize("name", ["patient_age", "sex of donor", "outpatient", "tumor_site", "template"])
def test_other_columns_are_neither_groups_nor_batches(name):
    data = read(columns={name: PATIENTS}, label_column="response")
    assert (data.groups, data.batches) == (None, {})


def test_a_sample_that_has_two_rows_is_refused():
    labels = pd.DataFrame({"sample": [*IDS, "S0"], "response": [*CLASSES, "b"]})
    with pytest.raises(InputError, match="repeats the sample id S0"):
        read_dataset(pd.DataFrame(NOISE, IDS).add_prefix("g"), labels)


def test_the_label_column_is_neither():
    data = read(columns={"donor": PLATES, "site": PATIENTS}, label_column="donor")
    assert (data.classes, data.groups) == (PLATES, None)
    assert read(columns={"site": PLATES}, label_column="site").batches == {}


@pytest.mark.parametrize("barcode", ["TCGA-A1-000{}-0{}A", "TCGA.A1.000{}.0{}", "GTEX-111{}F-022{}"])
def test_barcodes_group_by_donor(barcode):
    ids = [barcode.format(row // 3, row % 3) for row in range(24)]
    assert read(ids=ids).group_codes.tolist() == TRIPLES
    assert read(columns={"aliquot": ids}).group_codes.tolist() == TRIPLES


@pytest.mark.parametrize("noise", [0, 0.05, 0.3, 0.7])
def test_replicates_are_grouped(noise):
    values = NOISE[TRIPLES] + np.random.default_rng(1).normal(0, noise, NOISE.shape)
    assert pd.factorize(pd.Series(read(values).groups))[0].tolist() == TRIPLES


def test_a_library_sequenced_again_at_another_depth_is_grouped():
    levels = 2**NOISE
    levels[20] = levels[1] / 4
    groups = read(np.random.default_rng(1).poisson(levels)).groups
    assert groups[20] == groups[1]
    assert len(set(groups)) == 23


def test_tight_classes_and_real_samples_are_not_replicates():
    values = 0.05 * NOISE + NOISE[TRIPLES]
    assert read(values, {"response": [f"type{number}" for number in TRIPLES]}).groups is None
    assert replicate_pairs(recipes.all_aml()) == []


def test_relations_are_merged_and_none_turns_them_off():
    values = NOISE[[*range(23), 0]]
    assert read(values, {"patient": PATIENTS}).groups == [*PATIENTS[:21], "P0", "P0", "P0"]
    assert read(values, {"patient": PATIENTS}, group_column="none").groups is None
    assert read(columns={"none": PATIENTS}, group_column="none").groups == PATIENTS


def test_one_donor_is_noted_and_a_donor_for_each_class_is_refused():
    data = read(columns={"donor": ["D1"] * 24})
    assert data.groups is None
    assert "all samples are from D1" in " ".join(data.notes)
    assert len(without_lone_classes(read(columns={"donor": PLATES})).samples) == 24
    data = read(columns={"donor": CLASSES})
    with pytest.raises(InputError, match=r"all in one group.*: a, b\. .*group_column to none"):
        without_lone_classes(data)


@pytest.mark.parametrize(
    "name", ["batch", "Plate_ID", "seq_run", "Lane", "flowcell", "tissue_source_site", "Centre", "scan date"]
)
def test_a_column_that_names_batches_is_kept(name):
    data = read(columns={name: PLATES, "Run": [f"SRR{row}" for row in range(24)]})
    assert (data.batches, data.classes) == ({name: PLATES}, CLASSES)
    assert f"2 by '{name}'" in describe(data)


def test_batch_column_names_one_or_none():
    columns = {"plate": PLATES, "week": PATIENTS}
    assert read(columns=columns, batch_column="week").batches == {"week": PATIENTS}
    assert read(columns={"plate": PLATES}, batch_column="none").batches == {}
    with pytest.raises(InputError, match="unknown batch_column 'plat'"):
        read(columns=columns, label_column="response", batch_column="plat")


@pytest.mark.parametrize(
    "patient, batch", [("patient", "batch"), ("Donor ID", "Seq_Run"), ("mouse_nr", "run")]
)
@pytest.mark.parametrize("transposed", [False, True])
def test_the_expression_file_may_number_the_patients_and_batches(tmp_path, patient, batch, transposed):
    frame = pd.DataFrame(NOISE, index=IDS).rename(columns="g{}".format)
    frame = frame.assign(**{patient: np.add(TRIPLES, 100), batch: [1, 2] * 12, "KIT": [1, 2, 3] * 8})
    (frame.T if transposed else frame).to_csv(tmp_path / "x.csv")
    dataset = read_dataset(tmp_path / "x.csv", pd.Series(CLASSES, IDS)[3:])
    assert (len(set(dataset.groups)), list(dataset.batches)) == (7, [batch])
    assert dataset.genes[199:] == ["g199", "KIT"]
