import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genesieve.evaluation.ranking import Ranking
from genesieve.evaluation.statistics import holm, independent_blocks, stability


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def test_blocks_join_through_a_third_dataset():
    assert independent_blocks([["a"], ["x"], ["b"], ["a", "b"]]).tolist() == [0, 1, 0, 0]


def ranking(scores, blocks=None):
    blocks = np.arange(len(scores)) if blocks is None else np.array(blocks)
    return Ranking(list("abcdefg")[: scores.shape[1]], scores, np.ones(scores.shape, dtype=bool), blocks)


@given(st.integers(0, 1000))
def test_friedman_agrees_with_scipy_under_ties(seed):
    scores = np.random.default_rng(seed).integers(4, size=(7, 5)) / 4
    assert ranking(scores).friedman == pytest.approx(tuple(stats.friedmanchisquare(*scores.T)))


def test_a_repeated_dataset_adds_nothing_to_the_ranks():
    scores = np.array([[0.9, 0.8], [0.5, 0.6], [0.7, 0.1]])
    repeated = ranking(scores[[0, 1, 1, 1, 2]], [0, 1, 1, 1, 2])
    assert repeated.mean_ranks == pytest.approx({"a": 4 / 3, "b": 5 / 3})
    assert repeated.gain("a", "b") == pytest.approx(ranking(scores).gain("a", "b"))
    assert ranking(np.ones((3, 2))).friedman[1] == ranking(np.ones((3, 2))).p("a", "b") == 1


def test_pairs_have_wilcoxons_test_with_holms_correction_and_a_t_interval():
    scores = 0.7 + np.random.default_rng(0).normal(0, 0.02, (30, 3)) + [0.05, 0.045, 0]
    found, gaps = ranking(scores), scores[:, [0, 0, 1]] - scores[:, [1, 2, 2]]
    assert [found.p(*pair) for pair in ("ab", "ca", "bc")] == pytest.approx(holm(stats.wilcoxon(gaps).pvalue))
    assert found.gain("a", "c")[1:] == pytest.approx(stats.ttest_1samp(gaps[:, 1], 0).confidence_interval())
    assert [found.beats(*pair) for pair in ("ab", "ac", "ca")] == [False, True, False]
    assert set(found.front) == {"a", "b"}


def test_equal_methods_are_seldom_told_apart():
    draws = np.random.default_rng(0).random((100, 20, 4))
    assert np.mean([len(ranking(scores).front) < 4 for scores in draws]) <= 0.08


def test_places_are_those_with_each_dataset_left_out():
    scores = np.random.default_rng(1).random((6, 5))
    without = [ranking(np.delete(scores, row, axis=0)).mean_ranks for row in range(6)]
    for method, ends in ranking(scores).places.items():
        places = [1 + sum(other < ranks[method] for other in ranks.values()) for ranks in without]
        assert ends == (min(places), max(places))


def test_stability_is_nogueiras_variance_form():
    chosen = np.random.default_rng(0).random((5, 200)) < np.linspace(0, 1, 200) ** 8
    share = chosen.mean()
    expected = 1 - chosen.var(axis=0, ddof=1).mean() / (share * (1 - share))
    assert stability([np.flatnonzero(row) for row in chosen], 200) == pytest.approx(expected)


def test_stability_is_one_for_equal_lists_and_zero_by_chance():
    random = np.random.default_rng(0)
    by_chance = [random.choice(100, size, replace=False) for size in range(30, 70)]
    assert stability(by_chance, 100) == pytest.approx(0, abs=0.02)
    assert stability([[1, 2], [2, 1]], 10) == 1
    assert stability([[], []], 10) is None
