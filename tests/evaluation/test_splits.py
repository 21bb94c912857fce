import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genesieve.errors import InputError
from genesieve.evaluation.splits import assign_folds, derive_seed


@given(st.lists(st.integers(1, 30), min_size=2, max_size=6), st.integers(2, 7), st.integers(0, 99))
def test_folds_are_stratified_and_even(sizes, folds, seed):
    y = np.repeat(np.arange(len(sizes) + 1), [*sizes, folds])
    fold_of = assign_folds(y, np.arange(len(y)), folds, seed)
    counts = np.array([np.bincount(fold_of[y == label], minlength=folds) for label in np.unique(y)])
    assert np.ptp(counts, axis=1).max() <= 1
    assert counts.sum(axis=0).min() >= 1


@given(st.integers(0, 99))
def test_a_group_stays_in_one_fold(seed):
    rng = np.random.default_rng(seed)
    groups = np.unique(rng.integers(0, 20, 60), return_inverse=True)[1]
    fold_of = assign_folds(rng.integers(0, 3, 60), groups, 5, seed)
    assert all(len(set(fold_of[groups == group])) == 1 for group in set(groups))
    assert len(set(fold_of)) == 5


def test_paired_normals_spread_over_all_folds():
    y, groups = np.array([1] * 36 + [0] * 9), np.array([*range(36), *range(9)])
    fold_of = assign_folds(y, groups, 5, 0)
    assert sorted(np.bincount(fold_of[y == 0])) == [1, 2, 2, 2, 2]


def test_three_against_three_fills_five_folds():
    assert len(set(assign_folds(np.repeat([0, 1], 3), np.arange(6), 5, 0))) == 5


def test_too_few_groups_are_refused():
    with pytest.raises(InputError, match="5 folds need 5 groups, and there are 3"):
        assign_folds(np.tile([0, 1], 3), np.repeat([0, 1, 2], 2), 5, 0)


def test_seeds_differ_by_every_part():
    parts = [(0, "fold", 0), (1, "fold", 0), (0, "run", 0), (0, "fold", 1)]
    assert len({derive_seed(*part) for part in parts}) == 4
