import pytest
from scipy.stats import fisher_exact

from genesieve.report.tables.biology import gene_tables
from tests.report.paper_studies import POOL, RIBOSOME, SYMBOLS, changed, listing, planted, records, study_of

ENTRY = {"task": "clustering", "datasets": ["colon"], "methods": {"PCA": {}, "kmeans": {}}}
PROBES = [f"probe_{number}" for number in range(len(SYMBOLS))]


def tables_of(folder, genes, entry=None, **options):
    study = changed(study_of(folder, ENTRY | (entry or {}), **options), "colon", {"PCA": listing(*genes)})
    return {table.name: table for table in gene_tables(study)}


def test_go_terms_are_found_and_no_pool_means_no_pool_table(tmp_path):
    tables = tables_of(tmp_path, RIBOSOME)
    assert list(tables) == ["enriched_terms"]
    best = records(tables["enriched_terms"])
    assert {(record["Method"], record["In list"]) for record in best} == {("PCA", "10")}
    assert float(best[0]["p, all genes"]) < float(best[0]["p"]) < float(best[0]["Adjusted p"])


def test_a_users_sets_pool_and_probe_map_are_used(tmp_path):
    (tmp_path / "sets.gmt").write_text("mine\tMy set\tKRT19\tKRT18\tALB\tEGFR\nother\t\tINS\n")
    (tmp_path / "pool.txt").write_text("KRT18\nINS\nEGFR\n")
    (tmp_path / "map.tsv").write_text("\n".join(map("\t".join, zip(PROBES, SYMBOLS, strict=True))))
    tables = tables_of(
        tmp_path,
        ["KRT19", "KRT18", "TP53"],
        {"gene_sets": "sets.gmt", "disease_pool": "pool.txt"},
        datasets={"colon": {"probe_map": "map.tsv"}},
        data=planted(PROBES),
    )
    (term,) = tables["enriched_terms"].rows
    assert [*term[2:4], term[4].value, term[5].value] == ["mine", "My set", 2, 3]
    expected = fisher_exact([[2, 1], [1, len(SYMBOLS) - 4]], alternative="greater").pvalue
    assert term[6].value == pytest.approx(expected)
    assert [(record["Disease"], record["Genes"]) for record in records(tables["pool_genes"])] == [
        ("pool", "KRT18")
    ]


def test_pool_genes_are_set_against_chance(tmp_path):
    (row,) = tables_of(tmp_path, ["KRT14", "ALB", "TP53"], {"annotation": "download"})["pool_genes"].rows
    n, pool = len(SYMBOLS), len(POOL)
    expected = fisher_exact([[2, 1], [pool - 2, n - pool - 1]], alternative="greater").pvalue
    assert [cell.value for cell in row[3:7]] == pytest.approx([3, 2, 3 * pool / n, expected])
    assert row[7] == "TP53, KRT14"


def test_a_dataset_without_symbols_says_what_to_do(tmp_path):
    tables = tables_of(tmp_path, RIBOSOME, {"annotation": "download"}, data=planted(PROBES))
    assert len(tables) == 2
    for table in tables.values():
        assert [row[2] for row in table.rows] == ["not run"]
        assert "probe_map" in table.notes[-1]


def test_sets_that_match_no_gene_cost_only_their_table(tmp_path):
    (tmp_path / "sets.gmt").write_text("yeast\t\tYAL001C\tYAL002W\n")
    tables = tables_of(tmp_path, ["TP53"], {"gene_sets": "sets.gmt", "annotation": "download"})
    assert "sets.gmt: shares none" in tables["enriched_terms"].notes[-1]
    assert records(tables["pool_genes"])[0]["Genes"] == "TP53"
