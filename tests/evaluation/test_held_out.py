import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score, normalized_mutual_info_score

from genesieve.data.dataset import Dataset
from genesieve.evaluation.differences import Difference, Tally, difference
from genesieve.evaluation.held_out import Judge
from genesieve.evaluation.intervals import clopper_pearson, intervals, wilson


def labelled(y, groups=None):
    ids = [f"s{row}" for row in range(len(y))]
    return Dataset(
        np.empty((len(y), 0)), ids, [], list(map(str, y)), None if groups is None else groups.tolist()
    )


def noisy(y, error_rates, repeats=1, seed=0):
    """Candidates × repeats × samples."""
    draws = np.random.default_rng(seed).random((len(error_rates), repeats, len(y)))
    return y ^ (draws < np.array(error_rates)[:, None, None])


def scores_of(classes, y, groups=None, metric="accuracy"):
    fold_of = np.tile((np.arange(len(y)) if groups is None else groups) % 5, (classes.shape[1], 1))
    judge = Judge(labelled(y, groups), fold_of, metric, 0)
    return judge.estimate(judge.candidates(classes, None, np.ones(len(classes)))).scores


def test_one_candidate_gets_its_plain_score():
    y = np.tile([0, 1, 1], 20)
    (classes,) = candidates = noisy(y, [0.2], repeats=3)
    scores = scores_of(candidates, y)
    assert scores["accuracy"].value == pytest.approx((classes == y).mean())
    for name, reference in (
        ("balanced_accuracy", balanced_accuracy_score),
        ("nmi", lambda *pair: normalized_mutual_info_score(*pair, average_method="max")),
    ):
        assert scores[name].value == pytest.approx(np.mean([reference(y, row) for row in classes]))


def test_one_repeat_equals_the_published_algorithm():
    y = np.tile([0, 1], 40)
    candidates = noisy(y, np.linspace(0.2, 0.4, 30))
    right, rng, outcomes = candidates[:, 0] == y, np.random.default_rng(1), []
    for _ in range(3000):
        drawn = rng.integers(0, 80, 80)
        outcomes.append(
            right[right[:, drawn].mean(axis=1).argmax(), np.setdiff1d(np.arange(80), drawn)].mean()
        )
    score = scores_of(candidates, y)["accuracy"]
    assert score.value == pytest.approx(np.mean(outcomes), abs=0.015)
    assert [score.low, score.high] == pytest.approx(np.percentile(outcomes, [2.5, 97.5]), abs=0.06)
    assert score.value < right.mean(axis=1).max() - 0.02


def test_the_luck_of_whole_repeats_is_corrected_too():
    y = np.tile([0, 1], 25)
    flipped = np.random.default_rng(0).random((40, 10, 1)) < 0.5
    # The best candidate is right in most repeats, by luck alone.
    assert (~flipped).mean(axis=1).max() >= 0.8
    assert scores_of(y ^ flipped, y)["accuracy"].low < 0.5


def test_the_interval_is_for_one_fit_whose_start_may_be_good_or_bad():
    y, rng = np.tile([0, 1], 200), np.random.default_rng(0)
    bad_start = (rng.random((10, 5)) < 0.4)[:, np.arange(400) % 5]
    score = scores_of((y ^ (bad_start & (rng.random((10, 400)) < 0.4)))[None], y)["accuracy"]
    assert score.low < 0.6 < 0.99 < score.high


def test_the_metric_decides_which_candidate_is_chosen():
    y = np.repeat([0, 1], [90, 10])
    finds_the_rare = np.where(np.arange(100) < 25, 1, y)
    candidates = np.array([[np.zeros_like(y)], [finds_the_rare]])
    assert scores_of(candidates, y)["balanced_accuracy"].value == pytest.approx(0.5, abs=0.02)
    assert scores_of(candidates, y, metric="balanced_accuracy")["balanced_accuracy"].value > 0.85


def test_copies_of_a_sample_in_one_group_add_no_certainty():
    y = np.tile([0, 1], 15)
    for candidates in (noisy(y, [0.5] * 200), y[None, None]):
        copied = scores_of(np.repeat(candidates, 4, axis=2), np.repeat(y, 4), np.repeat(np.arange(30), 4))
        assert copied["accuracy"][:3] == pytest.approx(scores_of(candidates, y)["accuracy"][:3])


def test_all_right_does_not_collapse_and_three_against_three_proves_nothing():
    y = np.tile([0, 1], 20)
    for score in scores_of(y[None, None], y).values():
        assert score.low < 0.95
        assert score.value == pytest.approx(1)
    assert scores_of(y[None, None, :6], y[:6])["balanced_accuracy"].low <= 0.5


@given(st.integers(0, 25))
def test_the_binomial_intervals_equal_scipy(right):
    for ours, method in ((wilson, "wilson"), (clopper_pearson, "exact")):
        expected = binomtest(right, 25).proportion_ci(method=method)
        assert ours(np.array(right / 25), np.array(25)) == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 999), st.integers(2, 5))
def test_every_interval_holds_its_score_and_stays_in_range(seed, k):
    counts = np.random.default_rng(seed).integers(0, 6, (k, k)) + np.eye(k) * (1 + seed % 20)
    y = np.repeat(np.arange(k), counts.sum(axis=1).astype(int))
    ends = intervals(counts, labelled(y))
    assert ends["accuracy"][0] < np.trace(counts) / len(y) <= ends["accuracy"][1]
    assert all(-1 <= low < high <= 1 + 1e-12 for low, high in ends.values())


def tally(classes, folds=5):
    """Of repeats × samples, in folds that differ by repeat."""
    fold_of = [
        np.random.default_rng(row).permutation(classes.shape[1]) % folds for row in range(len(classes))
    ]
    return Tally(np.eye(2)[classes.astype(int)], np.array(fold_of))


@given(st.integers(0, 12), st.integers(0, 12))
def test_with_equal_repeats_a_difference_is_no_surer_than_mcnemars_test(only_first, only_second):
    y, at = np.tile([0, 1], 25), np.arange(50)
    first, second = (
        tally(np.tile(y ^ wrong, (10, 1))) for wrong in (at >= 50 - only_second, at < only_first)
    )
    gap = difference(first, second, labelled(y), "accuracy")
    assert gap.value == pytest.approx((only_first - only_second) / 50)
    exact = binomtest(only_first, only_first + only_second).pvalue if only_first + only_second else 1
    assert gap.p >= 0.05 or exact < 0.05
    assert (gap.p < 0.05) == (not gap.interval()[0] <= 0 <= gap.interval()[1])


@pytest.mark.parametrize("repeats", [1, 2, 10])
def test_a_start_that_decides_whole_folds_does_not_set_a_method_apart_from_itself(repeats):
    y, rng = np.tile([0, 1], 250), np.random.default_rng(0)
    fold_of = tally(np.zeros((repeats, 500))).fold_of

    def run():
        unlucky = np.take_along_axis(rng.random((repeats, 5)) < 0.4, fold_of, axis=1)
        return Tally(np.eye(2)[y ^ (unlucky & (np.arange(500) < 200))], fold_of)

    p_values = [difference(run(), run(), labelled(y), "accuracy").p for _ in range(200)]
    assert np.mean(np.array(p_values) < 0.05) <= 0.075


def test_finding_ten_of_eighteen_with_seven_false_alarms_beats_the_majority():
    y, at = np.repeat([0, 1], [111, 18]), np.arange(129)
    model, majority = np.tile((at < 7) | (at >= 119), (10, 1)), np.zeros((10, 129))
    assert difference(tally(model), tally(majority), labelled(y), "balanced_accuracy").p < 0.01
    assert difference(tally(model), tally(majority), labelled(y), "accuracy").p > 0.3
    assert scores_of(model[None].astype(int), y)["balanced_accuracy"].low > 0.5


def test_a_mean_of_differences_is_surer_than_each():
    mean = Difference.mean([Difference(0.1, 0.2, 10), Difference(0.3, 0.2, 10)] * 2)
    assert mean == pytest.approx((0.2, 0.1, 40))
