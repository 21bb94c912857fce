"""Ordinary files that invite a silent misreading, and other forms of each."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesieve import read_dataset
from genesieve.errors import InputError
from tests.deployment.runs import GENESIEVE, run

CASES = Path(__file__).parents[1] / "cases"
SAMPLES, GENES = [f"S{n:02}" for n in range(36)], [f"G{n}" for n in range(60)]
RNG = np.random.default_rng(0)
LOGGED = pd.DataFrame(RNG.normal(8, 1, (36, 60)).round(2), SAMPLES, GENES)
COUNTS = pd.DataFrame(RNG.poisson(np.geomspace(0.1, 900, 60), (36, 60)), SAMPLES, GENES)
LABELS = pd.Series(list("abc") * 12, SAMPLES, name="kind")
AGES = 40 + np.arange(36) * 7 % 16


def case(name, **options):
    return read_dataset(*(next((CASES / name).glob(stem)) for stem in ("x.*", "labels.*")), **options)


@pytest.mark.parametrize(
    ("name", "shape", "absent"),
    [
        ("label_as_gene", (36, 60), "diagnosis"),
        ("saved_index", (36, 60), "Unnamed: 0"),
        ("empty_sample", (35, 200), "S05"),
        ("featurecounts", (8, 40), "aligned/S00.bam"),
        ("signed_ids", (34, 60), "P0-"),
        ("row_numbers", (35, 60), "99"),
    ],
)
def test_what_is_left_out_is_named(name, shape, absent):
    data = case(name)
    assert data.matrix.shape == shape
    assert absent not in data.genes + data.samples
    assert absent in " ".join(data.notes)


def test_values_classes_and_groups():
    written = pd.read_csv(CASES / "row_numbers/labels.csv", dtype=str).set_index("sample")["class"]
    assert case("row_numbers").labels.to_dict() == written.drop("99").to_dict()
    for name, file in (("three_decimals", "x.csv"), ("fast_bzip2", "x.csv.bz2")):
        np.testing.assert_allclose(case(name).matrix, pd.read_csv(CASES / name / file, index_col=0).T)
    assert set(case("genotypes").classes) == {"RR", "Rr", "rr", "null"}
    assert set(case("cbioportal", label_column="GRADE", group_column="PATIENT_ID").classes) == {"G1", "G2"}
    assert len(set(case("merged_cells", group_column="patient").groups)) == 12


@pytest.mark.parametrize("values", [LOGGED, COUNTS], ids=["logged", "counts"])
@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "extra",
    [
        {"y": LABELS.map({"a": 5, "b": -1, "c": 2.5})},
        {"is_a": (LABELS == "a") * 1},
        {"months": AGES * 12},
        {"Age at diagnosis": AGES[::-1]},
        {"X": np.arange(36) * 3 + 1},
        {"n": RNG.permutation(36)},
        {"CD3_TotalSeqB": AGES[::-1]},
    ],
    ids=lambda extra: next(iter(extra)),
)
def test_facts_among_the_genes(tmp_path, values, turned, extra):
    table, labels = values.assign(**extra), LABELS.to_frame().assign(years=AGES)
    table = table.T if turned else table
    table.to_csv(tmp_path / "x.csv")
    for source in (table, tmp_path / "x.csv"):
        assert read_dataset(source, labels, label_column="kind").genes == GENES


def test_a_gene_with_a_mutation_column_stays():
    assert read_dataset(LOGGED, LABELS.rename("G3")).genes == GENES


def test_a_nearly_empty_library_is_left_out():
    counts = COUNTS.copy()
    counts.loc["S05"] = [1] + [0] * 59
    assert read_dataset(np.log2(counts + 0.5), LABELS).samples == SAMPLES[:5] + SAMPLES[6:]


@pytest.mark.parametrize("form", ["X.home.{}.sorted.bam", "star/{}/Aligned.out.bam", "a/{}Aligned.out.bam"])
def test_file_names_as_sample_ids(form):
    assert read_dataset(COUNTS.rename(form.format).T, LABELS).labels.to_dict() == LABELS.to_dict()


def test_a_square_table_goes_by_its_corner(tmp_path):
    (tmp_path / "y.cls").write_text(f"36 3 1\n# RR Rr rr\n{'RR Rr rr ' * 12}\n")
    LOGGED.iloc[:, :36].rename_axis("sample").to_csv(tmp_path / "x.csv")
    data = read_dataset(tmp_path / "x.csv", tmp_path / "y.cls")
    assert (data.samples, data.n_classes) == (SAMPLES, 3)


def test_unclear_text_among_whole_numbers(tmp_path):
    table = COUNTS.T.astype(object)
    table.iloc[50, 3] = "20.106"
    table.to_excel(tmp_path / "x.xlsx")
    for source in (table, tmp_path / "x.xlsx"):
        with pytest.raises(InputError, match="could mean 20106"):
            read_dataset(source, LABELS)


def test_ages_are_no_classes():
    with pytest.raises(InputError, match="16 different numbers"):
        read_dataset(LOGGED, pd.Series(AGES, SAMPLES, name="age"))
    assert read_dataset(LOGGED, LABELS.to_frame().assign(age=AGES)).classes == LABELS.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Name\tLength\tEffectiveLength\tTPM\tNumReads\nT1\t9\t8\t1.5\t3\nT2\t7\t6\t2.5\t4\n",
            "single sample",
        ),
        ("^DATABASE = GeoMiame\n!Database_name = GEO\n", "GEO SOFT"),
        ("%%MatrixMarket matrix coordinate integer general\n1 1 1\n1 1 1\n", "10x folder"),
    ],
)
def test_files_that_are_no_table(tmp_path, text, message):
    (tmp_path / "x").write_text(text)
    with pytest.raises(InputError, match=message):
        read_dataset(tmp_path / "x")


def test_an_h5ad_in_the_layout_of_anndata_0_14():
    """AnnData 0.14.0 wrote the file, with compat="0.14"."""
    path, counts = CASES / "anndata_0_14" / "x.h5ad", np.array([[1, 0, 2], [0, 3, 4], [5, 6, 0], [9, 9, 8]])
    data = read_dataset(path, label_column="CD4/CD8", layer="counts/raw")
    assert (data.samples, data.classes) == (["c1", "c2", "c3", "c4"], ["hi", "lo", "hi", "lo"])
    assert (data.genes, data.probes) == (["E1", "E2", "E3"], ["TP53", "MYC", "EGFR"])
    np.testing.assert_array_equal(data.matrix, 2 * counts)
    np.testing.assert_array_equal(read_dataset(path, layer="raw").matrix.toarray(), counts)


def test_inspect_shows_accented_names_in_an_ascii_locale(tmp_path):
    LOGGED.rename(index={"S00": "Müller"}).T.to_csv(tmp_path / "x.csv")
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert r"M\xfcller" in run(tmp_path, *GENESIEVE, "inspect", "x.csv", env=ascii_locale)
