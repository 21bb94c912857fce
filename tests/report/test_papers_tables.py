import io
import re

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from genesieve.evaluation.splits import Splits
from genesieve.papers.findings import paper_findings
from genesieve.papers.reproduction import DATASETS
from genesieve.papers.rhnmf.groups import GENE_METHODS
from tests.report.paper_studies import RIBOSOME, SYMBOLS, changed, listing, planted, records, scored, study_of

NUMBERED = {"ljelsr": (9, "figure1"), "rhnmf": (6, "figure3"), "fld-nrs": (4, "figure1")}


def tables_of(study):
    findings = paper_findings(study)
    assert all(records(table) for table in findings.tables)
    return {table.name: table for table in findings.tables}


def row(table, **wanted):
    (found,) = (record for record in records(table) if wanted.items() <= record.items())
    return found


def paper_study(folder, paper, datasets=None, extra=None, **options):
    entry = {"extends": f"papers/{paper}", "datasets": list(datasets or DATASETS[paper])} | (extra or {})
    return study_of(folder, entry, **options)


@pytest.mark.parametrize("paper", NUMBERED)
def test_every_numbered_item_exists_when_no_dataset_could_be_had(tmp_path, paper):
    findings = paper_findings(paper_study(tmp_path, paper, absent=DATASETS[paper]))
    tables, (last, figure) = {table.name: table for table in findings.tables}, NUMBERED[paper]
    for number in range(1, last + 1):
        table = tables[f"table{number}"]
        assert all("not run" in record.values() for record in records(table))
        assert any("No file for" in note for note in table.notes)
    assert [picture.name for picture in findings.pictures] == [figure]
    assert {claim.verdict for claim in findings.claims} == {"not run"}
    assert findings.choices


@pytest.mark.parametrize(
    ("paper", "dataset"), [("ljelsr", "esca"), ("rhnmf", "paad_esca_chol"), ("fld-nrs", "acc_chol_ucs")]
)
def test_real_fits_fill_every_cell_and_draw(tmp_path, paper, dataset):
    study = paper_study(tmp_path, paper, [dataset], {"folds": 2, "runs": 2}, fitted=True)
    findings = paper_findings(study)
    for table in findings.tables:
        assert not any("not run" in record.values() for record in records(table)), table.name
    for picture in findings.pictures:
        assert not picture.caption.startswith("Not run")
        picture.figure.savefig(io.BytesIO(), dpi=20)
    on_accuracy = [claim for claim in findings.claims if claim.protocol and f"on {dataset}" in claim.claim]
    assert on_accuracy
    assert all(claim.verdict != "not run" for claim in on_accuracy)


def test_table9_has_both_protocols_the_papers_values_and_a_users_method(tmp_path):
    study = paper_study(tmp_path, "ljelsr", ["chol", "colon"], {"methods": {"mine": {"base": "PCA"}}})
    tables = tables_of(changed(study, "colon", {"mine": scored(30), "SMART": None}))
    assert tables["table9"].header == ["Method", "colon", "colon, paper", "chol (stand-in)"]
    assert [record["Method"] for record in records(tables["table9"])][-3:] == [
        "mine",
        "top_variance",
        "majority",
    ]
    assert row(tables["table9"], Method="LJELSR")["colon, paper"] == "64.5"
    assert row(tables["table9"], Method="SMART")["colon"] == "not applicable"
    assert row(tables["table9_held_out"], Method="mine")["colon"] == "75.0 (70.0–80.0)"
    assert [cells[0] for cells in tables["table9"].rows if cells[1].bold] == ["mine"]
    assert tables["table4"].header[-2:] == ["mine", "top_variance"]
    assert {"table6_chol", "table7_chol", "table8_chol"} <= tables.keys()
    assert not {"table2", "table3", "table6", "table7", "table8"} & tables.keys()


def test_ljelsrs_gene_tables(tmp_path):
    lists = {method: listing("KRT19", "TP53") for method in ("JELSR", "ReDaC")}
    lists |= {"LJELSR": listing(*RIBOSOME, "KRT14", "KRT19", "TP53"), "SMART": listing("KRT19")}
    tables = tables_of(changed(paper_study(tmp_path, "ljelsr", ["esca"]), "esca", lists))
    assert len(tables["table6"].rows) == 10
    assert any("ribosom" in record["Name"] for record in records(tables["table6"]))
    pairs = zip(tables["table6"].rows, tables["table6_measured"].rows, strict=True)
    assert all(annotated[2].value < measured[2].value for annotated, measured in pairs)
    assert [record["Gene"] for record in records(tables["table7"])] == ["TP53", "KRT19", "KRT14"]
    assert row(tables["table7"], Gene="TP53")["Also selected by"] == "JELSR, ReDaC"
    assert list(row(tables["table8"], Method="LJELSR").values())[1:] == ["78", "3", "TP53, KRT19*, KRT14†"]
    theirs = records(tables["table8_published_genes"])[0]
    assert (theirs["In our pool"], theirs["In our list"]) == (
        "3: KRT19, ERBB2 and KRT14",
        "2: KRT14 and KRT19",
    )


def test_the_papers_retired_terms_are_marked(tmp_path):
    tables = tables_of(paper_study(tmp_path, "ljelsr", absent=DATASETS["ljelsr"]))
    terms = {r["Term"]: r for number in (2, 4, 6) for r in records(tables[f"table{number}_published_terms"])}
    assert terms["GO:0006955"]["LJELSR, paper"] == "2.2e-20"
    assert "(merged into GO:0098609)" in terms["GO:0016337"]["Name"]
    obsolete = [record for record in terms.values() if record["Name"].endswith("(obsolete)")]
    assert obsolete
    assert {record["LJELSR"] for record in obsolete} == {"obsolete"}


def test_a_collapsed_p_and_the_most_expressed_genes_are_shown(tmp_path):
    collapsed = listing(SYMBOLS[0]) | {"coef": np.full((2, len(SYMBOLS)), 1e-14), "n_most_expressed": 1}
    study = changed(paper_study(tmp_path, "ljelsr", ["all_aml"]), "all_aml", {"JELSR": collapsed})
    table = tables_of(study)["table9_grids"]
    assert row(table, Method="JELSR")["Among the most expressed"] == "1 of 1"
    assert "at the best point of JELSR." in table.notes[-1]


def test_pool_tables_are_left_out_without_a_pool_and_not_run_without_its_file(tmp_path):
    tables = tables_of(paper_study(tmp_path, "ljelsr", ["all_aml"], {"annotation": "shipped"}))
    assert {name.partition("_")[0] for name in tables} == {"table1", "table2", "table9"}
    tables = tables_of(paper_study(tmp_path, "rhnmf", lost={"integrated.tsv": "No network."}))
    for name in ("table4", "table5", "table6"):
        assert "not run" in records(tables[name])[0].values()
        assert "No network." in tables[name].notes[-1]


def test_rhnmfs_tables_on_the_papers_datasets(tmp_path):
    names = [*DATASETS["rhnmf"], "paad_esca_chol_log2", "yan", "yan_log2"]
    lists = dict.fromkeys(GENE_METHODS, listing("KRT19", "ERBB2"))
    lists |= {"RHNMF": listing("KRT19", "KRT18", "TP53", "ERBB2"), "NMF": listing("KRT19", "TP53")}
    lists["RGNMF_relative"] = {"embedding": np.eye(40, 2) / 50}
    study = changed(paper_study(tmp_path, "rhnmf", names), "paad_esca_chol", lists)
    tables = tables_of(changed(study, "paad_esca_chol_log2", {"NMF": scored(38)}))
    assert tables["table2"].header[2:] == names[:4]
    assert tables["table3"].header[2:] == ["lung_epithelium", "yan (stand-in)"]
    assert tables["table3_log2_held_out"].header[2:] == ["yan_log2 (stand-in)"]
    assert list(row(tables["table2_log2"], Measure="accuracy", Method="NMF").values())[2:] == ["95.0"]
    assert row(tables["table2_relative"], Measure="spread", Method="RGNMF_relative")["paad_esca_chol"] == "2"
    counts = row(tables["table4"], Dataset="paad_esca_chol")
    assert [counts[name] for name in ("Possible", "PCA", "NMF", "RHNMF", "top_variance")] == list("41230")
    assert [list(record.values()) for record in records(tables["table5"])] == [
        ["KRT18", "keratin 18", "2.00", "2.00", "2.00", "none"]
    ]
    assert [record["Gene"] for record in records(tables["table6"])] == ["KRT19"]


def test_the_papers_subset_is_scored_by_column_number(tmp_path):
    data = planted(["1", "2", "1423", "765", "822", "66", "1870", "590", *"abcdefghijkl"])
    data.matrix[20:, 3] += 4
    study = paper_study(tmp_path, "fld-nrs", ["colon", "lung"], data=data)
    tables = tables_of(changed(study, "colon", {"FLD-NRS": {"genes": np.array([0, 3])}}))
    folds = [split[2:] for split in Splits.of(data, study.spec.experiments["colon", "FLD-NRS"]).rows]
    svm = make_pipeline(StandardScaler(), SVC(kernel="linear"))
    expected = cross_val_score(svm, data.matrix[:, 2:8], data.y, cv=folds).mean()
    theirs = row(tables["table2"], Dataset="colon", Subset="the paper's")
    assert (theirs["In sample"], theirs["Held out"]) == (f"{100 * expected:.1f}", "")
    assert row(tables["table2"], Dataset="colon", Subset="FLD-NRS")["Shared with the paper's"] == "1"
    assert row(tables["table2"], Dataset="lung", Subset="the paper's")["In sample"] == "not run"
    assert row(tables["table3"], Measure="genes", Method="Lasso")["colon, paper"] == "5"
    assert [
        row(tables["table3"], Measure="accuracy", Method=name)["colon, paper"]
        for name in ("FLD-NRS_printed", "FLD-NRS")
    ] == ["88.0", ""]
    assert row(tables["table4"], Measure="fit time", Method="RF")["colon"] == "1,000 ms"


@pytest.mark.parametrize("paper", NUMBERED)
def test_odd_names_and_few_methods_do_no_harm(tmp_path, paper):
    names = ["<b>$x_$|" + "y" * 30 + end for end in "12"]
    main = {"ljelsr": "LJELSR", "rhnmf": "RHNMF", "fld-nrs": "FLD-NRS"}[paper]
    entry = {"paper": paper, "task": "classification", "datasets": names, "annotation": "download"}
    study = study_of(tmp_path, entry | {"methods": {main: {}}}, {name: {"from": "colon"} for name in names})
    findings = paper_findings(changed(study, names[1], {main: None}))
    stems = [table.name for table in findings.tables if records(table)]
    assert len(set(stems)) == len(findings.tables)
    assert all(re.fullmatch(r"[\w.-]{1,31}", stem) for stem in stems)
    assert all(claim.stand_in or claim.verdict == "not run" for claim in findings.claims)
    assert records(findings.tables[0])[0]["Dataset"] == f"{names[0]} (not in the paper)"
    findings.pictures[0].figure.savefig(io.BytesIO(), dpi=20)


def test_a_study_of_no_paper_has_no_findings(tmp_path):
    study = study_of(tmp_path, {"task": "clustering", "datasets": ["colon"], "methods": {"kmeans": {}}})
    assert not paper_findings(study).tables
