"""The leaderboard's further cohorts, the catalogues' pins and citations, and the step `shift`."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from ruamel.yaml import YAML
from scipy import sparse
from scipy.spatial.distance import pdist

from genesieve.config.datasets import DatasetScope, platform_of
from genesieve.data import cohorts
from genesieve.data.prepare import prepare
from genesieve.data.preprocess import Preprocessor
from genesieve.files import WORKFLOW

CATALOGUE = YAML(typ="safe").load(WORKFLOW / "config" / "datasets.yaml")
COHORTS = {
    name: entry for name, entry in CATALOGUE["datasets"].items() if entry.get("recipe") in vars(cohorts)
}
# How many patients gave samples of these classes. The other cohorts name no patients.
PAIR = ("normal", "tumour")
PATIENTS = {
    "tcga_breast": {("ER+",): 30, ("ER-",): 30},
    "tcga_colorectal": {("MSS",): 61, ("MSI-low",): 17, ("MSI-high",): 13},
    "tcga_kidney": {PAIR: 23, ("tumour",): 37, ("normal",): 2},
    "tcga_head_neck": {PAIR: 43},
    "tcga_prostate": {PAIR: 52},
    "tcga_liver": {PAIR: 50},
    "roessler": {PAIR: 19, ("tumour",): 3},
}
pytestmark = pytest.mark.filterwarnings("ignore:Unknown encoding")


def patients(dataset):
    classes = defaultdict(list)
    for group, label in zip(dataset.groups or [], dataset.classes, strict=False):
        classes[group].append(label)
    return Counter(tuple(sorted(own)) for own in classes.values())


@pytest.mark.parametrize("name", COHORTS)
def test_a_cohort_is_as_the_catalogue_says(name, mirror):
    entry, spec = COHORTS[name], DatasetScope({}, Path()).spec(name, "test")
    dataset = prepare(spec.recipe, [mirror / file for file in entry["files"]], [])
    assert list(dataset.matrix.shape) == entry["shape"]
    assert [len(set(dataset.samples)), len(set(dataset.genes))] == entry["shape"]
    assert Counter(dataset.classes) == entry["classes"]
    assert dataset.matrix.dtype == np.float64
    assert np.isnan(dataset.matrix).sum() == (361 if name == "nkis" else 0)

    if name == "su":
        twice = [row for row, group in enumerate(dataset.groups) if dataset.groups.count(group) > 1]
        assert len(twice) == 2
        assert_array_equal(*dataset.matrix[twice])
    else:
        assert patients(dataset) == PATIENTS.get(name, {})

    values = Preprocessor(spec.steps).fit_transform(dataset.matrix)
    assert values.shape[1] <= 2000
    assert np.abs(values).max() < 30, "its steps must leave it on a log scale"


def test_every_recipe_is_used():
    public = {
        name
        for name, member in vars(cohorts).items()
        if getattr(member, "__module__", None) == cohorts.__name__ and not name.startswith("_")
    }
    assert public == {entry["recipe"] for entry in COHORTS.values()}


def test_de_soutos_format_keeps_repeated_classes_and_groups_a_repeated_sample(tmp_path):
    (tmp_path / "study.txt").write_text("GENES\tNA\tB\tNA\n17\t1\t2\t1\n100_at\t3\t4\t3\n")
    dataset = cohorts.de_souto(tmp_path / "study.txt")
    assert_array_equal(dataset.matrix, [[1, 3], [2, 4], [1, 3]])
    assert dataset.classes == ["NA", "B", "NA"]
    assert dataset.groups[0] == dataset.groups[2] != dataset.groups[1]
    assert dataset.probes == ["", "100_at"]


def test_labels_in_a_second_file_go_by_sample_id(tmp_path):
    (tmp_path / "values.csv").write_text(",s1,s2\nTP53,1,2\nMYC,3,4\n")
    (tmp_path / "labels.csv").write_text(",label\ns2,1\ns1,0\n")
    dataset = cohorts.labelled_csv(tmp_path / "values.csv", tmp_path / "labels.csv")
    assert (dataset.samples, dataset.classes) == (["s1", "s2"], ["0", "1"])


def test_every_file_is_pinned_as_in_the_manifest(mirror):
    manifest = pd.read_csv(mirror / "MANIFEST.tsv", sep="\t", index_col="file")
    for name, pins in CATALOGUE["files"].items():
        assert set(pins) in ({"url", "sha256"}, {"url", "git_blob"}), name
        assert pins == manifest.loc[name, list(pins)].to_dict(), name


def test_every_cited_key_has_one_reference():
    references = (WORKFLOW / "config" / "references.bib").read_text(encoding="utf-8")
    keys = re.findall(r"^@\w+\{(\w+),", references, re.MULTILINE)
    methods = YAML(typ="safe").load(WORKFLOW / "config" / "methods.yaml")
    cited = {
        key for entry in [*CATALOGUE["datasets"].values(), *methods.values()] for key in entry.get("cite", [])
    }
    assert {"desouto2008", "smyth2004"} <= cited <= set(keys)
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(
    ("ids", "platform"),
    [
        (["M27891_at", "AF000234_at", "HG1612-HT1612_at", "U22376_cds2_s_at", "AFFX-BioB-5_at"], "HU6800"),
        (["1000_at", "31307_at", "100_g_at", "AFFX-BioB-5_at"], "U95"),
        (
            ["1007_s_at", "200000_s_at", "200001_at", "221728_x_at"],
            "U133A",
        ),  # with a few ids of U95's form
        (["1000_at", "TP53"], None),
        (["7157", "4609"], None),
        ([], None),
    ],
)
def test_a_chip_is_known_by_most_of_its_ids(ids, platform):
    assert platform_of(ids) == platform


@pytest.mark.parametrize("name", [name for name, entry in COHORTS.items() if entry["recipe"] == "de_souto"])
def test_a_studys_ids_are_those_of_its_stated_chip(name, mirror):
    (file,) = COHORTS[name]["files"]
    ids = [line.partition("\t")[0].strip('"') for line in (mirror / file).read_text().splitlines()[1:]]
    assert platform_of(ids) == COHORTS[name].get("probe_map", "U133A" if name == "laiho" else None)


@pytest.mark.parametrize(
    ("entry", "steps"),
    [
        ({"description": "mine"}, ("log2",)),
        ({"preprocess": [{"subsample": 20}]}, ("log2",)),
        ({"preprocess": ["shift"]}, ("shift",)),
        ({"preprocess": []}, ()),
    ],
)
def test_a_catalogue_entrys_steps_give_way_to_a_configs(entry, steps):
    scope = DatasetScope({"west": entry}, Path())
    assert scope.spec("west", "test").steps == steps
    assert DatasetScope({"mine": {"from": "west"} | entry}, Path()).spec("mine", "test").steps == steps


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_shift_starts_each_gene_at_zero_and_keeps_the_distances(container):
    X = np.random.default_rng(0).normal([-5, 0, 5], size=(8, 3))
    X[0, 1] = 0
    shifted = Preprocessor(["shift"]).fit_transform(container(X))
    assert_array_equal(shifted.min(axis=0), 0)
    assert_allclose(pdist(shifted), pdist(X))


def test_shift_uses_the_training_minima_and_clips_only_below():
    steps = Preprocessor(["shift"]).fit(np.array([[-2.0, 3], [1, 5]]))
    assert_array_equal(steps.transform(np.array([[-4.0, 4], [10, 2]])), [[0, 1], [12, 0]])
