import pandas as pd
import pytest

from genesieve.data.disease_pools import read_pools, read_user_pool, top_diseases
from genesieve.errors import InputError
from tests.data.test_recipes import CATALOGUE


def user_pool(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text)
    return read_user_pool(tmp_path / "mine.csv")


def test_pools_go_by_current_symbol_and_rank_by_score(tmp_path):
    (tmp_path / "integrated.tsv").write_text(
        "slim_id\tslim_name\tentrez_gene_id\tgene_symbol\tscore\n"
        "DOID:1\tone\t5315\tPKM2\t0.6\nDOID:1\tone\t7157\tTP53\t2.5\n"
        "DOID:2\ttwo\t5315\tPKM2\t3.0\nDOID:3\tthree\t5315\tPKM2\t0.5\n"
    )
    pools = read_pools(tmp_path / "integrated.tsv")
    assert (pools["DOID:1"].name, pools["DOID:1"].scores) == ("one", {"TP53": 2.5, "PKM": 0.6})
    assert pools["DOID:1"].among(["PKM", "ACTB", "", "TP53", "PKM"]) == ["TP53", "PKM"]
    assert [top_diseases(symbol, pools) for symbol in ("PKM", "ACTB")] == [["two", "one"], []]


def test_every_disease_of_the_catalogue_has_a_pool(mirror):
    named = {doid for entry in CATALOGUE["datasets"].values() for doid in entry.get("diseases", [])}
    assert named | set(CATALOGUE["cohort_diseases"].values()) <= set(read_pools(mirror / "integrated.tsv"))


@pytest.mark.parametrize(
    "text",
    [
        "Gene Symbol,Description,Category,Gifts,Relevance score\n"
        'HER2,"Kinase, 2",Protein Coding,50,7.5\nTP53,p53,Protein Coding,52,90\nERBB2,x,y,1,2\n'
        "\nCopyright notice\n",
        "Gene Symbol;Relevance Score\nERBB2;7,5\nTP53;90\n",
        "score\tgene\n7.5\tERBB2\n90\tTP53\n",
        "gene,weight\nERBB2,7.5\nTP53,90\n",
        "ERBB2,7.5\nTP53,90\n",
    ],
)
def test_a_scored_pool(tmp_path, text):
    assert list(user_pool(tmp_path, text).scores.items()) == [("TP53", 90), ("ERBB2", 7.5)]


@pytest.mark.parametrize(
    "text",
    [
        "PKM\nERBB2\nTP53\n",
        "gene\nPKM2\n\nERBB2\nTP53\nPKM\n",
        "PKM, ERBB2, TP53",
        "PKM ERBB2\nTP53 PKM\n",
        "5315\n2064\n7157\n",
        "symbol,entrez\nPKM,5315\nERBB2,2064\nTP53,7157\n",
    ],
)
def test_a_plain_list_keeps_its_order(tmp_path, text):
    assert list(user_pool(tmp_path, text).scores.items()) == [("PKM", 1), ("ERBB2", 1), ("TP53", 1)]


def test_a_pool_in_a_workbook(tmp_path):
    pd.DataFrame({"Gene Symbol": ["TP53"], "Relevance score": [9.5]}).to_excel(tmp_path / "a.xlsx")
    assert read_user_pool(tmp_path / "a.xlsx").scores == {"TP53": 9.5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Trp53\nActb\nC3\n", "no known human gene"), ("symbol,score\nTP53,high\n", "score of TP53 is 'high'")],
)
def test_an_unusable_pool_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        user_pool(tmp_path, text)
