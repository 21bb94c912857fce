import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genesieve.evaluation.statistics import friedman, holm, independent_blocks, stability


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def test_blocks_join_through_a_third_dataset():
    assert independent_blocks([["a"], ["x"], ["b"], ["a", "b"]]).tolist() == [0, 1, 0, 0]


@given(st.integers(0, 1000))
def test_friedman_agrees_with_scipy_under_ties(seed):
    scores = np.random.default_rng(seed).integers(4, size=(7, 5)) / 4
    ranking, expected = friedman(scores, np.arange(7)), stats.friedmanchisquare(*scores.T)
    assert (ranking.chi_square, ranking.p_value) == pytest.approx(tuple(expected))


def test_a_repeated_dataset_adds_nothing_to_the_ranks():
    scores = np.array([[0.9, 0.8], [0.5, 0.6], [0.7, 0.1]])
    repeated = friedman(scores[[0, 1, 1, 1, 2]], np.array([0, 1, 1, 1, 2]))
    assert repeated.mean_ranks == pytest.approx([4 / 3, 5 / 3])
    assert repeated.critical_difference == pytest.approx(stats.norm.ppf(0.975) / 3**0.5)
    assert friedman(np.ones((3, 2)), np.arange(3)).p_value == 1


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
