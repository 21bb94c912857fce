from dataclasses import replace

import numpy as np
import pytest

from genesieve.evaluation.result import Result
from genesieve.evaluation.tasks.task import CLUSTERING
from genesieve.report.model import Claim
from genesieve.report.standings import Standing, overall_ranks, standing_on
from genesieve.report.tables.answer import best_methods, headlines
from genesieve.report.tables.gene_lists import GeneLists
from genesieve.report.tables.notices import grid_notices


@pytest.fixture
def study(hostile_study):
    return replace(hostile_study)


def standings(study):
    return {name: standing_on(study, name) for name in study.datasets}


def test_planted_genes_beat_the_baselines_and_variants_stay_out(study):
    standing = standing_on(study, "a|b")
    assert {*standing.leaders, *standing.close} == {"<script>k", "_$\\frac$"}
    assert best_methods(study, {"a|b": standing}).rows[0][-1] == "Yes: top_variance and majority"
    assert "=1+1" not in overall_ranks(study, standings(study)).ranks


@pytest.mark.parametrize(
    ("accuracy", "p", "expected"),
    [
        ({"<script>k": 0.6, "majority": 0.5}, 0.3, ["majority", "No: not clearly better than majority"]),
        (
            {"majority": 0.5, "<script>k": 0.2},
            0.01,
            ["None: the rest are clearly worse", "No: majority is one"],
        ),
    ],
)
def test_a_lead_within_the_noise_or_by_a_baseline_is_no_win(study, accuracy, p, expected):
    standing = Standing(accuracy, ["majority"], {frozenset(accuracy): p})
    assert best_methods(study, {"a|b": standing}).rows[0][-2:] == expected


def test_datasets_that_share_samples_count_once(study):
    assert len(overall_ranks(study, standings(study)).blocks) == 3
    sharing = {name: replace(study.spec.datasets[name], origins=("cohort",)) for name in ("a|b", "A$b")}
    study.sources = replace(study.sources, study=replace(study.spec, datasets=study.spec.datasets | sharing))
    assert overall_ranks(study, standings(study)) is None


def test_stand_in_claims_are_counted_apart(study):
    claims = [
        Claim("", "in_sample", "holds", ""),
        Claim("", "held_out", "does not hold", ""),
        Claim("", "", "not run", ""),
        Claim("", "held_out", "holds", "", stand_in=True),
    ]
    own, stand_in, absent = headlines(study, standings(study), None, claims)
    assert own.endswith("1 of 2 hold (1 of 1 in sample, 0 of 1 held out); 1 more not run.")
    assert "1 of 1 hold" in stand_in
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
    result = Result(points=experiment.points(), grid_accuracy=np.array(accuracy, dtype=float))
    for notice, part in zip(grid_notices(result, experiment.axes), expected, strict=True):
        assert part in notice


def test_failed_points_are_counted_with_their_cause():
    result = Result(failures={"singular": 1}, grid_accuracy=np.array([np.nan, 0.5]))
    assert list(grid_notices(result, {})) == ["1 of 2 grid points failed and were left out: singular"]
