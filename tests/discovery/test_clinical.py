"""Subtypes against clinical columns."""

import numpy as np
import pytest
from scipy import stats

from genesieve.discovery.associations import associations, categorical_test
from genesieve.discovery.clinical import as_numbers, cleaned
from genesieve.discovery.survival import log_rank, survival, survival_columns

TIMES = np.array([5, 8, 8, 12, 20, 3, 4, 8, 9, 15, 1, 2, 2, 6, 7.0])
EVENTS = np.array([1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1]) == 1
SUBTYPES = np.repeat([1, 2, 3], 5)


def test_log_rank_agrees_with_scipy_on_two_subtypes_and_with_r_on_three():
    two = (stats.CensoredData.right_censored(TIMES[s == SUBTYPES], ~EVENTS[s == SUBTYPES]) for s in (1, 2))
    assert log_rank(TIMES[:10], EVENTS[:10], SUBTYPES[:10])[1] == pytest.approx(stats.logrank(*two).pvalue)
    # survival::survdiff
    assert log_rank(TIMES, EVENTS, SUBTYPES)[0] == pytest.approx(5.478249593)


def test_curves_are_kaplan_meier_and_count_each_patient_once():
    columns = {"OS.time": [*map(str, TIMES), "5", "NA"], "OS": [*map(str, EVENTS.astype(int)), "1", "1"]}
    (found,) = survival(columns, np.r_[SUBTYPES, 1, 1], np.r_[np.arange(15), 0, 15])
    curve = found.curves[0]
    assert (curve.n, curve.n_events, curve.median, curve.censored.tolist()) == (5, 3, 12, [8, 20])
    assert curve.surviving == pytest.approx([0.8, 0.6, 0.3, 0.3])


@pytest.mark.parametrize(
    ("time", "event", "cells"),
    [
        ("OS.time", "OS", ["1", "0"]),
        ("PFS_MONTHS", "PFS_STATUS", ["1:PROGRESSION", "0:CENSORED"]),
        ("survivalTime", "vital_status", ["Dead", "Alive"]),
        ("time", "event", ["TRUE", "FALSE"]),
    ],
)
def test_survival_columns_are_paired_by_endpoint(time, event, cells):
    others = {"age_years": ["50", "61"], "er_status": ["1", "0"], "days_to_death": ["30", ""]}
    assert survival_columns(others | {time: ["30", "2.5"], event: cells}) == [(time, event)]


def test_associations_agree_with_scipy_and_skip_what_cannot_be_tested():
    subtypes = np.repeat([1, 2], 20)
    age = np.random.default_rng(0).normal(60, 5, 40) + 4 * subtypes
    columns = {
        "age": list(map(str, age)),
        "sex": [*("f" * 17 + "m" * 3 + "f" * 4 + "m" * 15), "[Not Available]"],
        "id": [f"p{i}" for i in range(40)],
        "site": ["a"] * 40,
    }
    sex, by_age = associations(columns, subtypes, np.arange(40))
    assert (sex.column, sex.n, sex.adjusted_p) == ("sex", 39, 2 * sex.p)
    assert sex.effect_size == pytest.approx(stats.contingency.association([[17, 3], [4, 15]]))
    assert by_age.p == pytest.approx(stats.mannwhitneyu(age[:20], age[20:], use_continuity=False).pvalue)


@pytest.mark.parametrize(
    "cells",
    [("1355.5", "44", "NA"), ("1355,5", "44", "#N/A"), ("1,355.5", "\uff14\uff14", "[Not Available]")],
)
def test_numbers_are_read_as_people_write_them(cells):
    np.testing.assert_array_equal(as_numbers(cleaned(cells)), [1355.5, 44, np.nan])
    assert as_numbers(cleaned([*cells, "about 3"])) is None


def test_small_counts_get_an_exact_p_value():
    p = categorical_test(np.array(list("aaaababbbb")), np.repeat([1, 2], 5))[1]
    assert p == pytest.approx(stats.fisher_exact([[4, 1], [1, 4]]).pvalue, abs=0.015)
