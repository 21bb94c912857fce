import numpy as np
import pytest

from genesieve.report.papers.findings import PAPERS
from genesieve.report.papers.reproduction import Reproduction
from genesieve.report.papers.rhnmf.groups import BEST_ALPHA, GENE_METHODS
from tests.report.paper_studies import N_SAMPLES, RIBOSOME, SYMBOLS, changed, listing, scored, study_of

FOUR = list(BEST_ALPHA)
LISTED = {
    "ljelsr": ["colon", "esca", "chol"],
    "rhnmf": [*FOUR, "lung_epithelium", "acc_chol_ucs", "yan"],
    "fld-nrs": ["colon"],
}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    return {
        paper: study_of(tmp_path_factory.mktemp(paper), {"extends": f"papers/{paper}", "datasets": datasets})
        for paper, datasets in LISTED.items()
    }


def claims(study, words, dataset):
    paper = Reproduction(study)
    paper.datasets = [name for name in paper.datasets if name == dataset or dataset == FOUR]  # saves time
    every = PAPERS[study.spec.paper][2](paper)
    place = dataset if isinstance(dataset, str) else "average"
    found = [claim for claim in every if words in claim.claim and f" on {place}" in claim.claim]
    assert found
    return found


def verdicts(study, words, dataset):
    return {claim.verdict for claim in claims(study, words, dataset)}


def peak_at(place):
    return {"grid_accuracy": np.where(np.arange(11) == place, 0.9, 0.5), "best": place}


def sparse(entries):
    return {"coef": np.where(np.arange(2 * len(SYMBOLS)) < entries, 1, 1e-9).reshape(2, -1)}


# Paper, words of the claim, dataset, what makes it hold, and the nearest thing that makes it fail.
# Unchanged, every method has 20 of 40 right, an NMI of 0.3, and the same three genes.
CASES = [
    ("ljelsr", "at least as accurate", "esca", {}, {"kmeans": scored(21)}),
    ("ljelsr", "all its top GO", "colon", {"LJELSR": listing(*RIBOSOME)}, {"SMART": listing(*RIBOSOME)}),
    ("ljelsr", "most of its top GO", "esca", {"LJELSR": listing(*RIBOSOME)}, {"ReDaC": listing(*RIBOSOME)}),
    ("ljelsr", "most known disease", "esca", {"LJELSR": listing("KRT19")}, {"JELSR": listing("TP53")}),
    ("ljelsr", "sparser", "esca", {"LJELSR": sparse(5)}, {"JELSR": sparse(5)}),
    ("ljelsr", "never rises", "esca", {}, {"LJELSR": {"objective": np.array([3, 2, 2.001, 1])}}),
    ("rhnmf", "leads all", FOUR[0], {"RHNMF": scored(22, 0.36)}, {"PCA": scored(20, 0.31)}),
    ("rhnmf", "leads all", FOUR[3], {"RHNMF": scored(22, 0.36)}, {"kmeans": scored(21)}),
    ("rhnmf", "HNMF and SHNMF beat", FOUR[1], {"HNMF": scored(21), "SHNMF": scored(21)}, {"SHNMF": scored()}),
    ("rhnmf", "beats RGNMF", FOUR[2], {"RHNMF": scored(21)}, {"RGNMF": scored(21)}),
    ("rhnmf", "L21NMF beats", FOUR, {"L21NMF": scored(22, 0.37)}, {"L21NMF": scored(21, 0.37)}),
    ("rhnmf", "RGNMF beats", FOUR, {"RGNMF": scored(28, 0.58)}, {"RGNMF": scored(28, 0.57)}),
    ("rhnmf", "RHNMF beats HNMF", FOUR, {"RHNMF": scored(26, 0.5)}, {"SHNMF": scored(21)}),
    ("rhnmf", "best α is 1e5", FOUR[0], {"RHNMF": peak_at(10)}, {"RHNMF": peak_at(9)}),
    ("rhnmf", "best α is 1 ", FOUR[2], {"RHNMF": peak_at(5)}, {"RHNMF": peak_at(10)}),
    ("rhnmf", "best accuracy", "lung_epithelium", {"RHNMF": scored(21, 0.31)}, {"NMF": scored(20, 0.32)}),
    ("rhnmf", "most known disease", FOUR[1], {"RHNMF": listing("TP53")}, {"RHNMF": listing("ERBB2")}),
    ("rhnmf", "alone finds", FOUR[1], {"RHNMF": listing("KRT18", "HSPA5")}, {"PCA": listing("HSPA5")}),
    ("rhnmf", "All eight", FOUR[1], dict.fromkeys(GENE_METHODS, listing("KRT19")), {"NMF": listing("ALB")}),
    ("fld-nrs", "beats NRS", "colon", {"FLD-NRS": scored(21)}, {"NRS": scored(21)}),
    ("fld-nrs", "six genes", "colon", {"FLD-NRS": scored(n_genes=6)}, {"FLD-NRS": scored(n_genes=7)}),
    ("fld-nrs", "beats RF", "colon", {"FLD-NRS": scored(21)}, {"SNRRF": scored(22)}),
    ("fld-nrs", "faster", "colon", {"FLD-NRS": {"fit_seconds": 0.5}}, {"RF": {"fit_seconds": 0.4}}),
]


@pytest.mark.parametrize(("paper", "words", "dataset", "holding", "failing"), CASES)
def test_each_claim_can_come_out_three_ways(studies, paper, words, dataset, holding, failing):
    study = changed(studies[paper], dataset, holding)
    assert verdicts(study, words, dataset) == {"holds"}
    assert verdicts(changed(study, dataset, failing), words, dataset) == {"does not hold"}
    gone = claims(changed(study, dataset, dict.fromkeys(failing)), words, dataset)
    assert {claim.verdict for claim in gone} == {"not run"}
    assert not any(claim.stand_in for claim in gone)
    assert "it needs something else" in gone[0].evidence


def test_the_classifiers_are_compared_on_one_subset_in_sample_and_by_their_own_rows_held_out(studies):
    def by_protocol(changes):
        study = changed(studies["fld-nrs"], "colon", changes)
        return {claim.protocol: claim for claim in claims(study, "SVM is the best", "colon")}

    found = by_protocol({"FLD-NRS": scored(30) | listing(SYMBOLS[0])})
    assert found["held_out"].verdict == "holds"
    assert found["in_sample"].verdict == "does not hold"
    assert "100.0% against 100.0%" in found["in_sample"].evidence
    assert by_protocol({"FLD-NRS_tree": scored(21)})["held_out"].verdict == "does not hold"
    assert {claim.verdict for claim in by_protocol({"FLD-NRS_knn": None}).values()} == {"not run"}


def test_the_protocols_are_judged_apart(studies):
    better = scored(30)
    better["held_out"] = scored(10)["held_out"]
    found = claims(changed(studies["fld-nrs"], "colon", {"FLD-NRS": better}), "beats NRS", "colon")
    assert {c.protocol: c.verdict for c in found} == {"in_sample": "holds", "held_out": "does not hold"}


@pytest.mark.parametrize(
    ("extra", "noise"), [(5, "within the noise (p = 0.06"), (6, "larger than the noise")]
)
def test_the_evidence_gives_the_gap_and_mcnemars_test(studies, extra, noise):
    study = changed(studies["fld-nrs"], "colon", {"FLD-NRS": scored(20 + extra)})
    assert (
        f"{100 * extra / N_SAMPLES:+.1f} points, {noise}" in claims(study, "beats NRS", "colon")[0].evidence
    )


def test_a_gain_is_averaged_over_the_four_sets(studies):
    study = changed(studies["rhnmf"], FOUR[0], {"L21NMF": scored(28, 0.7)})
    claim = claims(study, "L21NMF beats", FOUR)[0]
    assert claim.verdict == "holds"
    assert "+5.0 points, larger than the noise on 1 of 4 datasets" in claim.evidence


def test_a_stand_in_has_its_own_row_and_settles_nothing(tmp_path):
    study = study_of(tmp_path, {"extends": "papers/ljelsr", "datasets": ["esca", "chol"]}, absent=["esca"])
    every = list(PAPERS["ljelsr"][2](Reproduction(study)))
    assert {claim.verdict for claim in every if not claim.stand_in} == {"not run"}
    assert {claim.claim.endswith("chol (stand-in)") for claim in every if claim.stand_in} == {True}
    assert verdicts(study, "at least as accurate", "chol") == {"holds"}
    assert claims(study, "sparser", "esca")[0].evidence == "No file for esca."
    assert {c.evidence for c in every if c.claim.endswith("colon")} == {"The study does not list colon."}


def test_neither_a_users_method_nor_a_baseline_is_a_rival(tmp_path):
    entry = {"extends": "papers/ljelsr", "datasets": ["colon"], "methods": {"mine": {"base": "PCA"}}}
    study = changed(study_of(tmp_path, entry), "colon", {"mine": scored(40), "majority": scored(30)})
    found = claims(study, "at least as accurate", "colon")
    assert {claim.verdict for claim in found} == {"holds"}
    assert "largest class gives 75.0%" in found[0].evidence


def test_a_relative_alpha_is_not_taken_for_the_papers(tmp_path):
    grid = {"grid": {"alpha": [1, 10], "relative": [True]}}
    study = study_of(tmp_path, {"extends": "papers/rhnmf", "datasets": [FOUR[2]], "methods": {"RHNMF": grid}})
    assert verdicts(study, "best α", FOUR[2]) == {"not run"}


def test_a_dataset_that_the_config_redefines_is_named_so(tmp_path):
    entry = {"extends": "papers/fld-nrs", "datasets": ["colon"]}
    study = study_of(tmp_path, entry, {"colon": {"preprocess": ["log2"]}})
    assert "own definition of colon" in claims(study, "six genes", "colon")[0].evidence
