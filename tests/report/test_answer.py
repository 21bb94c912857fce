from dataclasses import replace

import numpy as np
import pytest

from genesieve.evaluation.result import Answer, Comparison, Result
from genesieve.evaluation.tasks.task import CLUSTERING
from genesieve.report.model import Claim, Findings
from genesieve.report.standings import Standing, overall_ranks, standing_on
from genesieve.report.tables.answer import best_methods, headlines, ranking_words, warnings
from genesieve.report.tables.gene_lists import GeneLists
from genesieve.report.tables.notices import grid_notices


@pytest.fixture
def study(hostile_study):
    return replace(hostile_study)


def standings(study):
    return {name: standing_on(study, name) for name in study.datasets}


def test_planted_genes_beat_the_baselines_and_variants_stay_out(study):
    standing = standing_on(study, "a|b")
    assert {standing.best, *standing.close} == {"<script>k", "_$\\frac$"}
    assert best_methods(study, {"a|b": standing}).rows[0][-1] == "Yes: top_variance and majority"
    assert set(overall_ranks(study, standings(study)).ranks) == {"<script>k", "_$\\frac$", "top_variance"}


def test_a_lead_within_the_noise_is_no_win_and_no_signal_names_no_method(study):
    answer = Answer("signal", "mine", 0.7, 0.55, 0.8, 0.5)
    comparison = Comparison("top_variance", "mine", -0.1, -0.3, 0.1, 0.3)
    standing = Standing(
        answer, {"mine": 0.7, "top_variance": 0.6}, ["top_variance"], {comparison[:2]: comparison}
    )
    row = best_methods(study, {"a|b": standing}).rows[0]
    assert row[-2:] == ["top_variance", "No: not clearly better than top_variance"]
    silent = {"a|b": replace(standing, answer=answer._replace(finding="no signal"))}
    assert best_methods(study, silent).rows[0][2] == "none"
    assert warnings(study, silent)[0].startswith("No signal in a|b")


def test_methods_at_chance_tie_in_the_ranks(study):
    def at_chance(scores):
        return replace(
            scores, tunings={m: replace(own, above_chance=False) for m, own in scores.tunings.items()}
        )

    study.scores = {name: at_chance(scores) for name, scores in study.scores.items()}
    overall = overall_ranks(study, standings(study))
    assert set(overall.ranks.values()) == {2}
    assert "no method is clearly ahead" in ranking_words(overall)


def test_datasets_that_share_samples_count_once(study):
    assert len(overall_ranks(study, standings(study)).blocks) == 3
    sharing = {name: replace(study.spec.datasets[name], origins=("cohort",)) for name in ("a|b", "A$b")}
    study.sources = replace(study.sources, study=replace(study.spec, datasets=study.spec.datasets | sharing))
    assert overall_ranks(study, standings(study)) is None


def test_the_tally_counts_only_what_the_authors_claimed(study):
    claims = [
        Claim("", "in_sample", "holds", ""),
        Claim("", "", "inconclusive", ""),
        Claim("", "held_out", "does not hold", ""),
        Claim("", "", "not run", ""),
        Claim("", "in_sample", "holds", "", stand_in=True),
    ]
    own, held_out, stand_in, absent = headlines(study, standings(study), None, Findings(claims=claims))
    assert own == "The paper's claims: 1 hold, 0 do not, 1 inconclusive, 1 not run."
    assert held_out.endswith("0 hold, 1 do not, 0 inconclusive.")
    assert stand_in.endswith("1 hold, 0 do not, 0 inconclusive.")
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
