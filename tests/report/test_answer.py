from dataclasses import replace

import numpy as np
import pytest

from genesieve.config.tasks import CLUSTERING
from genesieve.evaluation.result import Result
from genesieve.report.model import Claim, Findings
from genesieve.report.overall import overall_ranks
from genesieve.report.sentences import data_words, support_words, verdict_words
from genesieve.report.standings import standing_on
from genesieve.report.tables.answer import best_methods, headlines
from genesieve.report.tables.gene_lists import GeneLists
from genesieve.report.tables.notices import grid_notices
from genesieve.report.tables.panel import misassigned_table, panel_genes
from genesieve.report.tables.ranks import ranking_words, standing_words
from tests.report.small_studies import METHODS, build, planted, small_study
from tests.report.test_build import words


@pytest.fixture
def study(hostile_study):
    return replace(hostile_study)


def standings(study):
    return {name: standing_on(study, name) for name in study.datasets}


def test_planted_genes_beat_the_baselines_and_variants_stay_out(study):
    standing = standing_on(study, "a|b")
    assert {standing.best, *standing.close} == {"<script>k", "_$\\frac$"}
    assert best_methods(study, {"a|b": standing}).rows[0][-1].text == "1 of 2"
    assert set(overall_ranks(study).tuned.methods) == {"<script>k", "_$\\frac$", "top_variance"}


def test_the_answer_names_the_data_the_panel_and_a_mislabelled_sample():
    data = planted(0)
    data = replace(data, classes=["case", *["control"] * 19, *["case"] * 20])
    study = small_study({"x": data}, max_genes=5)
    standing, genes = standing_on(study, "x"), panel_genes(study, "x")
    assert data_words(study, "x") == "40 samples (21 case and 19 control), and 40 genes."
    assert verdict_words(study, "x", standing).startswith("To tell case from control, use these 5 genes: ")
    assert "at most 5 genes" in support_words(study, "x", standing)[0]
    for own in genes:
        values = data.matrix[:, data.genes.index(own.gene)]
        assert own.gene in data.genes[:12] and (own.label, own.direction) == ("case", "up")
        assert own.log_fold_change == pytest.approx(values[data.y == 0].mean() - values[data.y == 1].mean())
        assert own.chosen == np.mean(
            [data.genes.index(own.gene) in fold for fold in standing.answer.fold_genes]
        )
    assert misassigned_table(study, "x", standing.answer).rows[0][:3] == [data.samples[0], "case", "control"]


def test_with_no_signal_no_gene_is_shown(tmp_path):
    data = planted(0)
    study = small_study(
        {"x": replace(data, matrix=data.matrix[np.arange(40).reshape(2, 20).T.ravel()])}, max_genes=20
    )
    page = build(study, tmp_path)
    assert "No signal in x: no method can tell" in page
    assert not any(gene in words(page) for gene in ("SEPT2", "g27", "The panel"))
    assert len((tmp_path / "panel.tsv").read_text().splitlines()) == 1
    assert not list(tmp_path.glob("models/*.json"))


def test_where_no_method_keeps_within_the_limit_none_is_recommended(tmp_path):
    methods = {"k": (*METHODS["<script>k"][:2], {"k": [5, 14]})}
    assert "No method kept within 3 genes" in build(
        small_study({"x": planted(0)}, methods, max_genes=3), tmp_path
    )
    answer = (tmp_path / "answer.tsv").read_text().splitlines()[1].split("\t")
    assert (answer[1], answer[2], answer[7]) == ("signal", "", "")


def test_methods_at_chance_tie_in_the_ranks(study):
    def at_chance(scores):
        return replace(
            scores, tunings={m: replace(own, above_chance=False) for m, own in scores.tunings.items()}
        )

    study.scores = {name: at_chance(scores) for name, scores in study.scores.items()}
    overall = overall_ranks(study)
    assert set(overall.tuned.mean_ranks.values()) == {2}
    assert "no method is clearly ahead" in ranking_words(overall)


def test_three_datasets_settle_nothing_and_many_do(study, many_study):
    assert "clearly beats no method" in standing_words(overall_ranks(study), "<script>k")
    overall = overall_ranks(many_study)
    assert "top_variance is clearly behind another" in ranking_words(overall)
    assert "it clearly beats top_variance, is clearly behind none" in standing_words(overall, "F")
    assert {size: set(own.methods) for size, own in overall.matched.items()} == {
        10: {"F", "PAM", "top_variance"}
    }


def test_datasets_that_share_samples_count_once(study):
    assert overall_ranks(study).tuned.n_blocks == 3
    sharing = {name: replace(study.spec.datasets[name], origins=("cohort",)) for name in ("a|b", "A$b")}
    study.sources = replace(study.sources, study=replace(study.spec, datasets=study.spec.datasets | sharing))
    assert overall_ranks(study) is None


def test_the_tally_counts_only_what_the_authors_claimed(study):
    claims = [
        Claim("", "in_sample", "holds", ""),
        Claim("", "", "inconclusive", ""),
        Claim("", "held_out", "does not hold", ""),
        Claim("", "", "not run", ""),
        Claim("", "in_sample", "holds", "", stand_in=True),
    ]
    own, held_out, stand_in, absent = headlines(
        study, standings(study), None, Findings(claims=claims), told=True
    )
    assert own == "The paper's claims: 1 holds, 0 do not, 1 inconclusive, 1 not run."
    assert held_out.endswith("0 hold, 1 does not, 0 inconclusive.")
    assert stand_in.endswith("1 holds, 0 do not, 0 inconclusive.")
    assert absent == "No result for 1 of 4 datasets: <script>."


def test_gene_lists_are_set_against_each_other(study):
    lists = GeneLists(study, "a|b")
    trust = {row[0].text: [cell.value for cell in row[1:]] for row in lists.trust_table().cells}
    assert trust["top_variance"][:3] == [4, 1, 4]
    overlap = lists.overlap_table()
    shared = dict(zip(overlap.header, overlap.cells[overlap.header.index("=1+1") - 1], strict=True))
    assert (shared["=1+1"].value, shared["top_variance"].value) == (12, 0)


@pytest.mark.parametrize(
    ("grid", "accuracy", "expected"),
    [
        ({"a": [1, 2, 3]}, [0.5, 0.6, 0.7], ["best a, 3, is on the grid's edge: the highest"]),
        ({"a": [1, 2, 3]}, [0.5, 0.7, 0.6], []),
        ({"a": [1, 2, 3]}, [0.7, 0.7, 0.6], []),
        ({"a": [1, 2, 3]}, [0.7, 0.7, np.nan], ["makes no difference"]),
        ({"a": [1, 2, 3], "b": [5], "c": [False, True]}, [0, 0, 0, 1, 0, 0], []),
        ({"a": [1, 2], "b": [1, 2, 3]}, [1, 1, 0, 0, 0, 0], ["best a, 1, is on the grid's edge: the lowest"]),
        ({"a": ["x", "y"]}, [0.5, 0.7], []),
        ({}, [0.5], []),
    ],
)
def test_grid_notices(grid, accuracy, expected):
    experiment = CLUSTERING.experiment({}, grid=grid)
    result = Result(points=experiment.points(), grid_scores=np.array(accuracy, dtype=float))
    for notice, part in zip(grid_notices(result, experiment.axes), expected, strict=True):
        assert part in notice


def test_failed_points_are_counted_with_their_cause():
    result = Result(failures={"singular": 1}, grid_scores=np.array([np.nan, 0.5]))
    assert list(grid_notices(result, {})) == ["1 of 2 grid points failed and were left out: singular"]
