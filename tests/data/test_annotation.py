import numpy as np
import pytest

from genesieve.data import recipes
from genesieve.data.annotation import ANNOTATION, current_symbol, full_name, resolve
from genesieve.data.dataset import Dataset
from genesieve.data.probe_maps import gene_symbols
from genesieve.errors import InputError

SYMBOLS = ["TP53", "ERBB2", "PKM"]


def dataset(genes, probes=None):
    return Dataset(np.zeros((1, len(genes))), ["sample"], list(genes), probes=probes)


def test_the_annotation_is_at_most_five_megabytes():
    assert sum(path.stat().st_size for path in ANNOTATION.iterdir()) <= 5_000_000


@pytest.mark.parametrize(
    "ids",
    [
        "TP53 ERBB2 PKM",
        "LFS1 HER2 PKM2",
        "7157 2064 5315",
        "TP53|7157 ?|2064 ACTB|5315",
        "TP53(7157) ERBB2(2064) PKM(5315)",
        "ENSG00000141510 ENSG00000141736 ENSG00000067225",
        "ENSG00000141510.17 ENSG00000141736.9_PAR_Y ENSG00000067225.3|PKM",
        "NM_000546.6 M11730 M23725",
        "X02469_at M11730_s_at M23725_at",
        "TP53 ENSG00000141736 PKM|999999999",
    ],
)
def test_every_kind_of_id_gives_the_same_symbols(ids):
    assert gene_symbols(dataset(ids.split())) == SYMBOLS


def test_a_repeated_id_is_looked_up_by_its_original():
    assert gene_symbols(dataset(["TP53", "TP53.1"], probes=["TP53", "TP53"])) == ["TP53", "TP53"]


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("HLA.B", "HLA-B"),
        ("C9ORF72", "C9orf72"),
        ("MT-CO1", "COX1"),
        ("SEPT2", "SEPTIN2"),
        ("QARS", "QARS1"),
        ("LOC7157", "TP53"),
        ("MLL2", ""),  # has meant both KMT2B and KMT2D
        ("Actb", ""),
        ("2-Sep", ""),
        ("", ""),
    ],
)
def test_current_symbol(name, symbol):
    assert current_symbol(name) == symbol


def test_full_name():
    assert [full_name(name) for name in ("KRT5", "CK5", "nothing")] == ["keratin 5", "keratin 5", ""]


@pytest.mark.parametrize(
    "ids",
    [
        [str(number) for number in range(1, 4)],
        [str(number) for number in range(2000)],
        [str(number) for number in range(1, 20000, 7)],
        [f"F{number}" for number in range(200)],
        [f"p{number}" for number in range(60)],
        ["Actb", "Trp53", "Gapdh", "C3", "ND1"],
        ["ENSMUSG00000059552", "22059"],
    ],
)
def test_numbers_and_other_species_do_not_pass_as_human(ids):
    assert set(gene_symbols(dataset(ids))) == {""}


def test_column_numbers_with_blank_probes_are_not_entrez_ids():
    assert gene_symbols(dataset(["7157", "2064"], probes=["", ""])) == ["", ""]


def test_a_few_symbols_among_other_names_are_kept():
    assert resolve(["TP53", *(f"GENE{number}" for number in range(50))])[0] == "TP53"


@pytest.mark.parametrize(
    "text",
    [
        "p1,TP53\np2,HER2\np3,PKM\n",
        "gene;probe\nTP53;p1\nERBB2;p2\nPKM;p3\nACTB;other\n",
        "ID\tENTREZ\np1\t7157\np2\t2064\np3\t5315\np4\t---\n",
        "Probe Set ID\tGene Symbol\tGene Title\np1\tTP53\ta\np2\tMIR4728\tb\np2\tERBB2\tc\np3\tPKM\td\n",
        "#ID = probe\nID\tGB_ACC\tGene Symbol\np1\tX00351\tTP53\np2\tX00351\tMIR4728 /// ERBB2\np3\t\tPKM\n",
    ],
)
def test_a_probe_map(tmp_path, text):
    (tmp_path / "map.txt").write_text(text)
    assert gene_symbols(dataset(["p1", "p2", "p3", "p4"]), tmp_path / "map.txt") == [*SYMBOLS, ""]


def test_a_probe_that_the_map_lacks_falls_back_on_its_accession_but_not_its_number(tmp_path):
    (tmp_path / "map.csv").write_text("probe,symbol\n5315,TP53\n")
    assert gene_symbols(dataset(["5315", "2064", "M23725_at"]), tmp_path / "map.csv") == ["TP53", "", "PKM"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("map.csv", "probe,symbol\nq1,TP53\n", "none of the dataset's ids, such as p1"),
        ("map.csv", "p1\np2\n", "one column"),
        ("map.rda", "p1,TP53\n", "not an R file"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_unusable_probe_map_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        gene_symbols(dataset(["p1"]), tmp_path / name)


def test_accessions_agree_with_the_platforms_own_map(mirror):
    example = recipes.all_aml()
    shipped, mapped = np.array([gene_symbols(example), gene_symbols(example, mirror / "GPL80.rda")])
    assert np.mean(shipped != "") > 0.65
    assert np.mean(mapped != "") > 0.9
    assert np.mean((shipped == mapped)[shipped != ""]) > 0.99


def test_tcgas_old_symbols_agree_with_its_entrez_ids(mirror):
    genes = recipes.tcga(mirror / "CHOL.rnaseq.20160128.rda").genes
    by_symbol, by_entrez = (np.array(resolve([gene.split("|")[half] for gene in genes])) for half in (0, 1))
    assert np.mean((by_symbol == by_entrez) & (by_entrez != "")) > 0.98


def test_a_real_mouse_dataset_has_no_human_symbol(mirror):
    assert not any(gene_symbols(recipes.treutlein(mirror / "treutlein.rda")))
