"""Chips, other species and symbols in place of ids."""

import numpy as np
import pandas as pd
import pytest

from genesieve import predict, read_dataset
from genesieve.config.datasets import platform_map, platform_of
from genesieve.data.annotation import shipped_table
from genesieve.data.dataset import Dataset
from genesieve.data.prepare import prepare
from genesieve.data.preprocess import Preprocessor
from genesieve.data.probe_maps import gene_symbols
from genesieve.data.replicates import note_on_empty
from genesieve.errors import InputError
from genesieve.evaluation.model import Training
from genesieve.planning.plan import Plan
from tests.deployment.runs import GENESIEVE, run
from tests.prediction.cohorts import cohort, predicted, saved

PLATFORMS = {
    "U133A": {"205225_at": "ESR1", "201746_at": "TP53"},
    "U133Plus2": {"205225_at": "ESR1", "224588_at": "XIST", "1552256_a_at": "SCARB1"},
    "HuGene1.0ST": {"7939767": "MADD", "7901140": "MAST2"},
    "HT-12": {"ILMN_1804174": "FCGR2B", "ILMN_1678535": "ESR1"},
    "mouse_Ensembl": {"ENSMUSG00000000001.4": "Gnai3", "ENSMUSG00000000003.15": "Pbsn"},
}
VALUES = np.random.default_rng(0).normal(8, 1, (6, 3))


def of_genes(genes):
    return Dataset(np.ones((1, len(genes))), ["s"], list(genes))


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_platform_is_known_by_its_ids(platform):
    assert platform_of(list(PLATFORMS[platform])) == platform


@pytest.mark.parametrize("ids", [["1415670_at", "1415671_at"], ["7157", "100130426"], ["ENSG00000141510"]])
def test_other_ids_are_no_platform(ids):
    assert platform_of(ids) is None


@pytest.mark.parametrize("platform", PLATFORMS)
def test_its_map_gives_the_symbols(platform, mirror):
    probes = PLATFORMS[platform]
    assert platform_map(platform).matches(path := mirror / platform_map(platform).name)
    assert gene_symbols(of_genes(probes), path) == list(probes.values())
    assert gene_symbols(of_genes(["ILMN_0000001"]), path) == [""]


def test_a_geo_platform_in_soft_form_with_gene_assignment(tmp_path):
    lines = [
        "^PLATFORM = GPL1",
        "#gene_assignment = the genes",
        "!platform_table_begin",
        "ID\tseqname\tgene_assignment",
        "1\tchr17\tNM_000546 // TP53 // tumor protein p53 // 17p13.1 // 7157 /// AF307851 // TP53 // p53 "
        "// --- // 7157",
        "2\tchr1\t---",
        "3\tchr6\tNM_000125 // ESR1 // estrogen receptor 1, alpha // 6q25.1 // 2099",
        "!platform_table_end",
    ]
    (tmp_path / "GPL1.soft").write_text("\n".join(lines))
    assert gene_symbols(of_genes("123"), tmp_path / "GPL1.soft") == ["TP53", "", "ESR1"]


def test_a_blank_symbol_gives_way_to_the_entrez_id_and_antibodies_go(tmp_path):
    rows = ["TP53,7157,1,2", ",2099,3,5", ",4609,4,9", "AB_CD3,,7,1"]
    (tmp_path / "x.csv").write_text("\n".join(["Hugo_Symbol,Entrez_Gene_Id,a,b", *rows, ""]))
    data = read_dataset(tmp_path / "x.csv")
    assert (data.genes, gene_symbols(data)) == (["TP53", "2099", "4609"], ["TP53", "ESR1", "MYC"])


@pytest.mark.parametrize(
    "ids", [["BUB1B|701", "TP53|7157", "MYC|4609"], ["ENSG00000156970.7", "ENSG00000141510.2", "x"]]
)
def test_keep_genes_takes_symbols(ids):
    steps = Preprocessor([{"keep_genes": ["BUB1B", "tp53"]}]).fit(pd.DataFrame(VALUES, columns=ids))
    assert steps.get_feature_names_out().tolist() == ids[:2]
    with pytest.raises(InputError, match="lack 1 needed gene: EGFR"):
        Preprocessor([{"keep_genes": ["BUB1B", "EGFR"]}]).fit(pd.DataFrame(VALUES, columns=ids))


def test_keep_genes_takes_the_symbols_of_a_probe_map(tmp_path):
    table = pd.DataFrame(VALUES, list("abcdef"), ["p1", "p2", "p3"]).assign(label=[*"xy"] * 3)
    table.to_csv(tmp_path / "x.csv")
    (tmp_path / "map.csv").write_text("probe,symbol\np1,TP53\np2,MYC\np3,TP53\n")
    entry = {"expression": "x.csv", "label_column": "label", "probe_map": "map.csv"}
    entry["preprocess"] = [{"keep_genes": ["TP53"]}]
    study = {"task": "clustering", "datasets": ["x"], "methods": {"kmeans": {}}}
    plan = Plan(
        {
            "base_dir": str(tmp_path),
            "outdir": str(tmp_path),
            "datasets": {"x": entry},
            "studies": {"s": study},
        }
    )
    for job in plan.jobs["prepare"].values():
        (data := prepare(*job.work, job.inputs["parts"])).save(job.output)
    kept = Training.of(data, entry["preprocess"]).preprocessor.get_feature_names_out()
    assert kept.tolist() == ["p1", "p3"]


def test_predict_takes_symbols_in_lower_case(tmp_path):
    ids = dict(list({symbol: name for name, symbol in shipped_table("ensembl").items()}.items())[:120])
    for genes in (list(ids), list(ids.values())):
        path, new = saved(tmp_path / "model.json", cohort(1, genes=genes)), cohort(2, genes=genes).expression
        lower = new.set_axis([symbol.lower() for symbol in ids], axis=1)
        assert predicted(path, lower.T)[0].equals(predict(path, new))


def test_a_sample_that_a_gene_filter_leaves_empty_is_named():
    data = Dataset(np.array([[1, 2, 3], [0, 0, 5], [4, 0, 1.0]]), ["a", "b", "c"], ["x", "y", "z"])
    assert note_on_empty(data, np.array([0, 1])) == [
        "Warning: the genes that were kept are all 0 in 1 sample: b."
    ]


def test_a_real_geo_series_gives_a_panel_by_symbol(mirror, tmp_path):
    series = mirror / "GSE14520-GPL571_series_matrix.txt.gz"
    options = "--label-column Tissue --task classification --methods F_test --repeats 2 --offline"
    run(tmp_path, *GENESIEVE, "compare", series, *options.split(), "--mirror", mirror)
    panel = pd.read_table(next(tmp_path.glob("results/*/classification/panel.tsv")))
    assert len(panel) and panel.symbol.isin(shipped_table("names")).all()
