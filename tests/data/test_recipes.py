import lzma
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import rdata
from ruamel.yaml import YAML

from genesieve.data import recipes
from genesieve.data.sources import Source
from genesieve.errors import InputError
from genesieve.files import WORKFLOW
from tests.support import _serialise, write_cohort

CATALOGUE = YAML(typ="safe").load(WORKFLOW / "config" / "datasets.yaml")
DATASETS = CATALOGUE["datasets"]
pytestmark = pytest.mark.filterwarnings("ignore:Unknown encoding")


@pytest.mark.parametrize("name", DATASETS)
def test_an_entry_agrees_with_the_rest_of_the_catalogue(name):
    entry = DATASETS[name]
    keys = re.findall(r"^@\w+\{(\w+),", (WORKFLOW / "config" / "references.bib").read_text(), re.M)
    assert set(entry["cite"]) <= set(keys)
    assert set(entry.get("stands_in_for", [])) <= set(DATASETS)
    if "unavailable" in entry:
        return
    assert sum(entry["classes"].values()) == entry["shape"][0]
    files = entry.get("files", []) + [f"{code}.rnaseq.20160128.rda" for code in entry.get("cohorts", [])]
    assert set(files) <= set(CATALOGUE["files"])
    assert entry.get("probe_map") in (None, *CATALOGUE["platforms"])
    if "cohorts" in entry:
        assert entry["diseases"] == [CATALOGUE["cohort_diseases"][code] for code in entry["cohorts"]]


def test_the_checksums_are_those_of_the_mirror(mirror):
    present = {name: pins for name, pins in CATALOGUE["files"].items() if (mirror / name).exists()}
    assert present
    assert [name for name, pins in present.items() if not Source(name, **pins).matches(mirror / name)] == []


@pytest.mark.parametrize(
    "name", [name for name, entry in DATASETS.items() if hasattr(recipes, entry.get("recipe", ""))]
)
def test_a_recipe_gives_its_stated_shape_and_classes(name, request):
    entry = DATASETS[name]
    paths = [request.getfixturevalue("mirror") / file for file in entry["files"]]
    dataset = getattr(recipes, entry["recipe"])(*paths)
    assert list(dataset.matrix.shape) == entry["shape"]
    assert [len(set(dataset.samples)), len(set(dataset.genes))] == entry["shape"]
    assert Counter(dataset.classes) == entry["classes"]
    assert dataset.matrix.dtype == np.float64
    assert np.isfinite(dataset.matrix.sum())
    assert isinstance(dataset.matrix, np.ndarray) != entry.get("sparse", False)


def test_the_example_equals_its_source(mirror):
    np.testing.assert_array_equal(recipes.all_aml().matrix.T, np.loadtxt(mirror / "ALL_AML_data.txt"))


def test_filtered_genes_keep_their_column_numbers(mirror):
    original = rdata.read_rda(mirror / "gordon.RData")["gordon"]["x"]
    lung = recipes.lung(mirror / "gordon.RData")
    columns = [int(gene) - 1 for gene in lung.genes]
    np.testing.assert_array_equal(lung.matrix, original.to_numpy()[:, columns])
    assert lung.probes == list(original.coords[original.dims[1]].to_numpy()[columns])


def test_each_treutlein_type_leads_in_its_marker(mirror):
    cells = recipes.treutlein(mirror / "treutlein.rda")
    markers = {"Ager": "AT1", "Sftpc": "AT2", "Scgb1a1": "Clara", "Foxj1": "ciliated"}
    assert cells.expression[list(markers)].groupby(cells.labels).mean().idxmax().to_dict() == markers


@pytest.mark.parametrize(("code", "kind"), [("01", "tumour"), ("03", "tumour"), ("02", "other")])
def test_a_cohort_is_classed_by_barcode(tmp_path, code, kind):
    path = tmp_path / "ESCA.rnaseq.20160128.rda"
    genes = ["TP53|7157", "SLC35E2|728661", "SLC35E2|9906"]
    values = write_cohort(path, tumours=3, normals=2, metastases=1, genes=genes, tumour_type=code)
    cohort = recipes.tcga(path)
    np.testing.assert_array_equal(cohort.matrix, values)
    assert cohort.genes == genes
    assert cohort.classes == [kind] * 3 + ["normal"] * 2 + ["metastasis"]
    assert pd.factorize(pd.Series(cohort.groups))[0].tolist() == [0, 1, 2, 0, 1, 0]
    assert cohort.samples == list(rdata.read_rda(path)[path.stem]["bcr_patient_barcode"])


def test_a_cut_off_cohort_is_refused(tmp_path):
    path = tmp_path / "UVM.rnaseq.20160128.rda"
    write_cohort(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"UVM.*damaged"):
        recipes.tcga(path)


def test_the_synthetic_format_gives_a_real_cohort_byte_for_byte(mirror):
    path = mirror / "CHOL.rnaseq.20160128.rda"
    columns = recipes.fields(recipes.read_r(path)[path.stem])
    barcodes = recipes.texts(columns.pop("bcr_patient_barcode"))
    written = _serialise(path.stem, barcodes, list(columns), recipes.stacked(list(columns.values())))
    same = written == lzma.decompress(path.read_bytes())
    assert same
