import pandas as pd
import pytest

from genesieve.data import recipes
from genesieve.data.gene_sets import current_term, gene_sets_for, go_sets, term_name
from genesieve.errors import InputError
from genesieve.files import WORKFLOW
from tests.data.test_annotation import dataset


def held(sets, term):
    return {sets.genes[column] for column in sets.members[[sets.terms.index(term)]].indices}


def gmt(tmp_path, text):
    (tmp_path / "sets.gmt").write_text(text)
    return tmp_path / "sets.gmt"


def test_a_go_term_holds_the_genes_of_the_terms_below_it():
    go = go_sets()
    t_cell_activation, immune_system_process = held(go, "GO:0042110"), held(go, "GO:0002376")
    assert {"CD3E", "LCK"} < t_cell_activation < immune_system_process < held(go, "GO:0008150")
    assert "KRT5" not in t_cell_activation
    row = go.terms.index("GO:0005925")
    assert (go.names[row], go.branches[row]) == ("focal adhesion", "CC")


def test_current_merged_obsolete_and_unknown_terms():
    terms = ["GO:0006955", "GO:0016337", "GO:0044445", "GO:9999999"]
    assert list(map(current_term, terms)) == ["GO:0006955", "GO:0098609", None, None]
    assert list(map(term_name, terms)) == ["immune response", "cell-cell adhesion", "cytosolic part", ""]


def test_every_published_term_has_a_name():
    terms = pd.read_csv(WORKFLOW / "config" / "published" / "go_terms.tsv", sep="\t")["term"]
    assert sum(bool(term_name(term)) for term in terms) == 30


def test_without_a_gmt_the_sets_are_go():
    assert gene_sets_for(dataset(["7157", "nothing"])) == (go_sets(), ["TP53", ""])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("TP53 ERBB2 ACTB", "TP53 HER2 ERBB2"),
        ("ENSG00000141510.3 ENSG00000141736.1 ENSG00000075624.2", "7157 2064"),
        ("Trp53 Erbb2 Actb", "Trp53 Erbb2"),
        ("AT1G01010 AT1G01020 AT1G01030", "AT1G01010,1.0 AT1G01020,0.5"),
        ("2 9 1", "2 9"),
    ],
)
def test_a_gmt_meets_the_dataset_on_common_names(tmp_path, ours, theirs):
    path = gmt(tmp_path, "\t".join(["SET", "na", *theirs.split()]))
    sets, names = gene_sets_for(dataset(ours.split()), gmt=path)
    assert held(sets, "SET") == set(names[:2])
    assert sets.members.sum() == 2


def test_a_mouse_gmt_works_through_a_probe_map(tmp_path):
    (tmp_path / "map.csv").write_text("probe,symbol\np1,Trp53\np2,Actb\n")
    sets, names = gene_sets_for(dataset(["p1", "p2"]), tmp_path / "map.csv", gmt(tmp_path, "SET\t\tTrp53\n"))
    assert (held(sets, "SET"), names) == ({"Trp53"}, ["Trp53", "Actb"])


def test_a_gmt_as_a_spreadsheet_saves_it(tmp_path):
    text = '\ufeffA\t"first, really"\tTP53\tTP53\t\t\r\n\t\t\r\nEMPTY\tna\t\r\nB\thttp://b\t ACTB \tTP53\r\n'
    sets, _ = gene_sets_for(dataset(["TP53"]), gmt=gmt(tmp_path, text))
    assert (sets.terms, sets.names) == (["A", "B"], ["first, really", "B"])
    assert sets.members.toarray().tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SET\tna\tTrp53\tActb\n", "shares none.*species and id type"),
        ("SET,na,TP53\n", "line 1: is not GMT"),
        ("SET\tna\tTP53\nSET\tna\tACTB\n", "line 2: a second set"),
        ("SET\tna\n", "no gene set"),
    ],
)
def test_an_unusable_gmt_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        gene_sets_for(dataset(["TP53", "ACTB"]), gmt=gmt(tmp_path, text))


def test_the_hallmark_sets_suit_human_data_and_not_mouse(mirror, real_inputs):
    hallmarks = real_inputs / "h.all.v7.0.symbols.gmt"
    sets, names = gene_sets_for(recipes.all_aml(), gmt=hallmarks)
    assert len(sets.terms) == 50
    assert len(set(names) & set(sets.genes)) > 1000
    with pytest.raises(InputError, match=r"shares only.*species"):
        gene_sets_for(recipes.treutlein(mirror / "treutlein.rda"), gmt=hallmarks)
