"""The AUC, and the rule that picks a panel."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score, roc_curve

from genesieve.config.tasks import CLASSIFICATION
from genesieve.data.dataset import Dataset
from genesieve.evaluation.auc import GRID, credits, roc_curves
from genesieve.evaluation.held_out import Judge
from tests.evaluation.test_held_out import labelled
from tools.in_process import scores_of


def pairwise_auc(scores, y):
    pairs = itertools.combinations(np.unique(y), 2)
    both = ((b, np.isin(y, (a, b)), scores[:, b] - scores[:, a]) for a, b in pairs)
    return np.mean([roc_auc_score(y[rows] == b, margins[rows]) for b, rows, margins in both])


def mean_credit(earned, y):
    return np.mean(np.bincount(y, earned) / np.bincount(y))


@given(st.integers(0, 999), st.integers(2, 4))
def test_credits_give_scikit_learns_auc_within_each_fold(seed, k):
    y, folds = np.repeat(np.arange(k), 3 * np.arange(2, k + 2)), np.arange(3 * sum(range(2, k + 2))) % 3
    scores = (np.random.default_rng(seed).normal(size=(len(y), k)) + np.eye(k)[y]).round()  # with ties
    expected = np.mean([pairwise_auc(scores[folds == fold], y[folds == fold]) for fold in range(3)])
    rescaled = scores * (1 + folds[:, None]) + 9 * folds[:, None] * np.arange(k)
    assert mean_credit(credits(rescaled[None], y, folds[None])[0], y) == pytest.approx(expected, abs=1e-6)


def test_folds_of_one_sample_are_pooled():
    y, scores = np.tile([0, 1], 10), np.random.default_rng(0).normal(size=(20, 2))
    earned = credits(scores[None], y, np.arange(20)[None])[0]
    assert mean_credit(earned, y) == pytest.approx(pairwise_auc(scores, y), abs=1e-6)


def test_a_roc_curve_is_scikit_learns():
    y = np.repeat([0, 1], [37, 23])
    margins = (np.random.default_rng(0).normal(size=60) + y).round(1)
    false, true, _ = roc_curve(y, margins)
    assert roc_curves(np.c_[0 * y, margins], y, 2)[1] == pytest.approx(np.interp(GRID, false, true))


def judged(margins, y, metric, sizes=None):
    """Of candidates × repeats × samples."""
    random = np.random.default_rng(0)
    folds = [np.concatenate([random.permutation(size) % 5 for size in np.bincount(y)]) for _ in margins[0]]
    judge = Judge(labelled(y), np.array(folds), metric, 0)
    sizes = np.ones(len(margins)) if sizes is None else np.array(sizes, dtype=float)
    return judge, judge.candidates(
        (margins > 0).astype(int), np.stack([0 * margins, margins], axis=-1), sizes
    )


def test_the_best_auc_of_many_on_noise_is_corrected():
    y, apparent, corrected = np.repeat([0, 1], 25), [], []
    for seed in range(20):
        judge, candidates = judged(
            np.random.default_rng(seed).normal(size=(40, 1, 50)).repeat(3, axis=1), y, "auc"
        )
        apparent.append(judge.by_repeat(candidates).mean(axis=1).max())
        corrected.append(judge.estimate(candidates).scores["auc"].value)
    assert np.mean(apparent) > 0.65
    assert np.mean(corrected) == pytest.approx(0.5, abs=0.04)


def test_the_auc_as_metric_prefers_order_to_calls():
    y = np.repeat([0, 1], 30)
    noise = np.random.default_rng(0).normal(size=60)
    margins = np.array([[noise + 2 * y - 1], [y + 0.1 * noise + 5]])
    assert [
        judge.choice(candidates) for judge, candidates in (judged(margins, y, m) for m in ("accuracy", "auc"))
    ] == [0, 1]


def test_the_smallest_within_one_standard_error_is_chosen():
    y = np.repeat([0, 1], 50)
    wrong = np.arange(100) % 50 < np.array([12, 6, 5, 7])[:, None, None]  # 76, 88, 90 and 86% right
    judge, candidates = judged(np.where(y ^ wrong, 1.0, -1.0), y, "balanced_accuracy", [1, 5, 50, 2])
    assert judge.standard_error(np.array(0.9)) == pytest.approx(math.sqrt(0.9 * 0.1 / 100), abs=0.001)
    assert (judge.choice(candidates), judge.choice(candidates, smallest=True)) == (2, 1)


@pytest.mark.parametrize(("max_genes", "sizes"), [(math.inf, {10, 30}), (4, {3}), (1, {1})])
def test_the_figure_is_that_of_the_panel_within_the_limit(max_genes, sizes):
    y = np.repeat([0, 1], 100)
    X = np.random.default_rng(0).normal(size=(200, 60)) + y[:, None] * (np.arange(60) < 12)
    dataset = Dataset(X, [*map(str, range(200))], [*map(str, range(60))], [*map(str, y)])
    grid = {"n_genes": [1, 3, 10, 30]}
    experiment = CLASSIFICATION.experiment({"class": "genesieve.methods.filters.FTest"}, grid=grid, repeats=2)
    answer = scores_of(dataset, {"F": experiment}, max_genes=max_genes).answer
    size = grid["n_genes"][answer.point]
    assert size in sizes
    separation = math.sqrt(min(size, 12))
    assert answer.score.value == pytest.approx(norm.cdf(separation / 2), abs=0.06)
    assert answer.scores["auc"].value == pytest.approx(norm.cdf(separation / 2**0.5), abs=0.06)
    assert np.trapezoid(answer.roc[1], GRID) == pytest.approx(answer.scores["auc"].value, abs=0.03)
    assert answer.confusion.diagonal().mean() == pytest.approx(answer.score.value)
    assert answer.confusion[1, 1] == pytest.approx(answer.scores["sensitivity"].value)
