import re
from functools import partial

import numpy as np
import pytest

from genesieve.papers.findings import PAPERS
from genesieve.papers.published_numbers import published_numbers
from genesieve.papers.reproduction import Reproduction
from genesieve.papers.rhnmf.groups import BEST_ALPHA, GENE_METHODS
from tests.report.paper_studies import RIBOSOME, calls, changed, listing, planted, scored, study_of

FOUR = list(BEST_ALPHA)
LISTED = {
    "ljelsr": ["colon", "esca", "chol"],
    "rhnmf": [*FOUR, "lung_epithelium", "acc_chol_ucs", "yan"],
    "fld-nrs": ["colon", "lung"],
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
    return {"grid_classes": np.array([calls(40 if at == place else 20) for at in range(11)])}


def in_some_folds(*symbols):
    return listing(*symbols) | {"fold_genes": [listing(*symbols)["genes"].tolist(), [20, 21, 22]] * 5}


def traced(name, value, folds=slice(None), usual=0):
    values = np.full((11, 10), usual)
    values[:, folds] = value
    return {name: values}


PRINTED, ALL, NEAR = "FLD-NRS_printed", scored(40, 1.0), scored(23, 0.35)
RISING, SPARSE = partial(traced, "n_rises", 1), partial(traced, "n_nonzero", 5, usual=50)
PAIR, EVERY = ("HNMF", "SHNMF"), dict.fromkeys(GENE_METHODS, listing("KRT19"))
# Paper, words of the claim, dataset, and what makes it hold, fail and stay open.
# Unchanged, every method has 20 of 40 right, an NMI of 0.3, and the same three genes.
CASES = [
    ("ljelsr", "at least as accurate", "esca", {"LJELSR": ALL}, {"kmeans": ALL}, {"LJELSR": NEAR}),
    (
        "ljelsr",
        "all its top GO",
        "colon",
        {"LJELSR": listing(*RIBOSOME)},
        {"SMART": listing(*RIBOSOME), "LJELSR": listing(*RIBOSOME)},
        {"LJELSR": listing(*RIBOSOME), "SMART": in_some_folds(*RIBOSOME)},
    ),
    (
        "ljelsr",
        "most known disease",
        "esca",
        {"LJELSR": listing("KRT19")},
        {"JELSR": listing("TP53")},
        {"LJELSR": in_some_folds("KRT19")},
    ),
    ("ljelsr", "sparser", "esca", {"LJELSR": SPARSE()}, {"JELSR": SPARSE()}, {"LJELSR": SPARSE(slice(5))}),
    ("ljelsr", "never rises", "esca", {}, {"LJELSR": RISING(slice(3))}, {"LJELSR": RISING(0)}),
    ("rhnmf", "leads all", FOUR[0], {"RHNMF": ALL}, {"PCA": ALL}, {"RHNMF": NEAR}),
    ("rhnmf", "HNMF and SHNMF beat", FOUR[1], dict.fromkeys(PAIR, ALL), {"GNMF": ALL}, {"HNMF": ALL}),
    ("rhnmf", "beats RGNMF", FOUR[2], {"RHNMF": ALL}, {"RGNMF": ALL}, {}),
    ("rhnmf", "L21NMF beats", FOUR, {"L21NMF": ALL}, {"NMF": ALL}, {"L21NMF": NEAR}),
    ("rhnmf", "RGNMF beats", FOUR, {"RGNMF": ALL}, {"RGNMF": NEAR}, {"RGNMF": scored(28, 0.6)}),
    ("rhnmf", "RHNMF beats HNMF", FOUR, {"RHNMF": ALL}, {"SHNMF": NEAR}, {"RHNMF": scored(26, 0.5)}),
    ("rhnmf", "best α is 1e5", FOUR[0], {"RHNMF": peak_at(10)}, {"RHNMF": peak_at(9)}, {}),
    ("rhnmf", "best accuracy", "lung_epithelium", {"RHNMF": ALL}, {"NMF": ALL}, {"RHNMF": NEAR}),
    (
        "rhnmf",
        "alone finds",
        FOUR[1],
        {"RHNMF": listing("KRT18", "HSPA5")},
        {"RHNMF": listing("KRT18", "HSPA5"), "PCA": listing("HSPA5")},
        {"RHNMF": in_some_folds("KRT18", "HSPA5")},
    ),
    ("rhnmf", "All eight", FOUR[1], EVERY, {"NMF": listing("ALB")}, EVERY | {"NMF": in_some_folds("KRT19")}),
    ("fld-nrs", "beats NRS", "colon", {PRINTED: ALL}, {"NRS": ALL}, {"FLD-NRS": ALL}),
    ("fld-nrs", "beats RF", "colon", {PRINTED: ALL}, {"SNRRF": ALL}, {PRINTED: NEAR}),
    ("fld-nrs", "than all genes", "colon", {PRINTED: ALL}, {"all_genes": ALL}, {PRINTED: NEAR}),
    (
        "fld-nrs",
        "six genes",
        "colon",
        {PRINTED: scored(n_genes=6), "FLD-NRS": scored(n_genes=14)},
        {PRINTED: scored(n_genes=7)},
        {PRINTED: {"fold_n_used": [6, 7] * 5}},
    ),
    (
        "fld-nrs",
        "fewer genes",
        "lung",
        {PRINTED: scored(n_genes=2)},
        {"Lasso": scored(n_genes=1)},
        {PRINTED: {"fold_n_used": [2, 4] * 5}},
    ),
]


@pytest.mark.parametrize(("paper", "words", "dataset", "holding", "failing", "open_"), CASES)
def test_each_claim_can_come_out_four_ways(studies, paper, words, dataset, holding, failing, open_):
    for verdict, changes in {"holds": holding, "does not hold": failing, "inconclusive": open_}.items():
        assert verdicts(changed(studies[paper], dataset, changes), words, dataset) == {verdict}
    gone = claims(changed(studies[paper], dataset, dict.fromkeys(failing)), words, dataset)
    assert {claim.verdict for claim in gone} == {"not run"}
    assert not any(claim.stand_in for claim in gone)
    assert "it needs something else" in gone[0].evidence


def test_the_classifiers_are_compared_on_one_subset_in_sample_and_by_their_own_rows_held_out(studies):
    def by_protocol(changes):
        study = changed(studies["fld-nrs"], "colon", changes)
        return {claim.protocol: claim for claim in claims(study, "SVM is the best", "colon")}

    found = by_protocol({PRINTED: ALL})
    assert (found["held_out"].verdict, found["in_sample"].verdict) == ("holds", "inconclusive")
    assert by_protocol({"FLD-NRS_tree": ALL})["held_out"].verdict == "does not hold"
    assert {claim.verdict for claim in by_protocol({"FLD-NRS_knn": None}).values()} == {"not run"}


@pytest.mark.parametrize(
    ("doubt", "expected", "words"),
    [
        ({"above_chance": False}, ["holds", "inconclusive"], "Neither is better than chance"),
        ({"best_by_repeat": [0]}, ["inconclusive", "holds"], "One repeat cannot show"),
    ],
)
def test_a_wide_gap_decides_nothing_at_chance_or_from_one_repeat(studies, doubt, expected, words):
    study = changed(studies["fld-nrs"], "colon", {PRINTED: ALL | doubt, "NRS": doubt})
    found = claims(study, "beats NRS", "colon")
    assert [claim.verdict for claim in found] == expected
    assert words in found[expected.index("inconclusive")].evidence


def test_an_inconclusive_claim_gives_the_direction_and_the_interval(studies):
    evidence = claims(changed(studies["fld-nrs"], "colon", {PRINTED: NEAR}), "beats NRS", "colon")[0].evidence
    assert re.search(r"\+7\.5 points of accuracy \(-\d+\.\d to \+\d+\.\d\)", evidence)


def test_a_gain_is_averaged_over_the_four_sets(studies):
    study = changed(studies["rhnmf"], FOUR[0], {"L21NMF": scored(28, 0.7)})
    assert "+5.0 points of accuracy" in claims(study, "L21NMF beats", FOUR)[0].evidence


def test_vanished_coefficients_few_symbols_and_timings_earn_no_verdict(studies, tmp_path):
    nothing = dict.fromkeys(["LJELSR", "JELSR"], traced("n_nonzero", 0))
    assert verdicts(changed(studies["ljelsr"], "esca", nothing), "sparser", "esca") == {"inconclusive"}
    data = planted([*RIBOSOME[:2], *(f"probe{number}" for number in range(26))])
    study = study_of(tmp_path, {"extends": "papers/ljelsr", "datasets": ["colon"]}, data=data)
    assert verdicts(changed(study, "colon", {"LJELSR": listing(*RIBOSOME)}), "top GO", "colon") == {"not run"}
    (speed,) = (c for c in PAPERS["fld-nrs"][2](Reproduction(studies["fld-nrs"])) if "complexity" in c.claim)
    assert speed.verdict == "not run"


@pytest.mark.parametrize(
    ("by_repeat", "status"), [((34, 37), "within"), ((33, 35), "near"), ((30, 34), "outside")]
)
def test_a_published_number_is_placed_in_the_range_of_the_repeats(studies, by_repeat, status):
    classes = np.array([calls(right)[0] for right in by_repeat])
    study = changed(studies["fld-nrs"], "colon", {"Lasso": {"in_sample_classes": classes}, "RF": None})
    numbers = {number[1:4]: number for number in published_numbers(Reproduction(study))}
    lasso = numbers["colon", "Lasso", "accuracy"]
    assert (lasso.value, lasso.low, lasso.high, lasso.status) == (0.887, 0.5, by_repeat[1] / 40, status)
    assert numbers["colon", "RF", "accuracy"].status == "not run"


def test_the_printed_method_and_its_repair_are_both_readings(studies):
    study = changed(studies["fld-nrs"], "colon", {PRINTED: scored(n_genes=6)})
    numbers = {number[1:4]: number for number in published_numbers(Reproduction(study))}
    assert numbers["colon", "FLD-NRS", "n_genes"][5:] == (3, 6, "within", PRINTED)


def test_a_stand_in_has_its_own_row_and_settles_nothing(tmp_path):
    study = study_of(tmp_path, {"extends": "papers/ljelsr", "datasets": ["esca", "chol"]}, absent=["esca"])
    every = list(PAPERS["ljelsr"][2](Reproduction(study)))
    assert {claim.verdict for claim in every if not claim.stand_in} == {"not run"}
    assert {claim.claim.endswith("chol (stand-in)") for claim in every if claim.stand_in} == {True}
    assert verdicts(study, "never rises", "chol") == {"holds"}
    assert claims(study, "sparser", "esca")[0].evidence == "No file for esca."
    assert {c.evidence for c in every if c.claim.endswith("colon")} == {"The study does not list colon."}


def test_neither_a_users_method_nor_a_baseline_is_a_rival(tmp_path):
    entry = {"extends": "papers/ljelsr", "datasets": ["colon"], "methods": {"mine": {"base": "PCA"}}}
    study = changed(study_of(tmp_path, entry), "colon", {"mine": scored(40), "majority": scored(30)})
    found = claims(study, "at least as accurate", "colon")
    assert {claim.verdict for claim in found} == {"inconclusive"}
    assert "largest class gives 75.0%" in found[0].evidence


def test_a_relative_alpha_is_not_taken_for_the_papers(tmp_path):
    grid = {"grid": {"alpha": [1, 10], "relative": [True]}}
    study = study_of(tmp_path, {"extends": "papers/rhnmf", "datasets": [FOUR[2]], "methods": {"RHNMF": grid}})
    assert verdicts(study, "best α", FOUR[2]) == {"not run"}


def test_a_dataset_that_the_config_redefines_is_named_so(tmp_path):
    entry = {"extends": "papers/fld-nrs", "datasets": ["colon"]}
    study = study_of(tmp_path, entry, {"colon": {"preprocess": ["log2"]}})
    assert "own definition of colon" in claims(study, "six genes", "colon")[0].evidence
