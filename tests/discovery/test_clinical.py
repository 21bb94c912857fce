"""Subtypes against clinical columns."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from genesieve import read_dataset
from genesieve.errors import InputError
from genesieve.tasks.discovery.associations import associations, categorical_test
from genesieve.tasks.discovery.survival import log_rank, survival

TIMES = np.array([5, 8, 8, 12, 20, 3, 4, 8, 9, 15, 1, 2, 2, 6, 7.0])
EVENTS = np.array([1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 0, 1]) == 1
SUBTYPES = np.repeat([1, 2, 3], 5)


def annotated(columns, **options):
    facts = pd.DataFrame(columns).rename(index="s{}".format)
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (len(facts), 30)), facts.index).add_prefix(
        "g"
    )
    return read_dataset(values, annotations=facts, **options)


def endpoints(data):
    times = data.columns_of("survival time")
    return [(name, column.event, data.columns[column.event].cells) for name, column in times.items()]


def test_log_rank_agrees_with_scipy_on_two_subtypes_and_with_r_on_three():
    two = (stats.CensoredData.right_censored(TIMES[s == SUBTYPES], ~EVENTS[s == SUBTYPES]) for s in (1, 2))
    assert log_rank(TIMES[:10], EVENTS[:10], SUBTYPES[:10])[1] == pytest.approx(stats.logrank(*two).pvalue)
    # survival::survdiff
    assert log_rank(TIMES, EVENTS, SUBTYPES)[0] == pytest.approx(5.478249593)


def test_curves_are_kaplan_meier_and_count_each_patient_once():
    columns = {"OS.time": [*map(str, TIMES), "5", "NA"], "OS": [*map(str, EVENTS.astype(int)), "1", "1"]}
    columns["patient"] = [*range(15), 0, 15]
    (found,) = survival(annotated(columns), np.r_[SUBTYPES, 2, 1])
    assert [curve.n for curve in found.curves] == [5, 5, 5]
    curve = found.curves[0]
    assert (curve.n, curve.n_events, curve.median, curve.censored.tolist()) == (5, 3, 12, [8, 20])
    assert curve.surviving == pytest.approx([0.8, 0.6, 0.3, 0.3])


def test_a_median_at_exactly_a_half_is_the_midpoint_as_in_r():
    data = annotated({"time": [1, 2, 3, 4, 1, 2, 6, 9], "status": [1, 1, 1, 1, 1, 1, 0, 1]})
    (found,) = survival(data, np.repeat([1, 2], 4))
    assert [curve.median for curve in found.curves] == [2.5, 5.5]


@pytest.mark.parametrize(
    ("time", "event", "cells"),
    [
        ("OS.time", "OS", ["1", "0"]),
        ("DFI.time", "DFI", ["1.0", "0.0"]),
        ("PFS_MONTHS", "PFS_STATUS", ["1:PROGRESSION", "0:CENSORED"]),
        ("DFS_MONTHS", "DFS_STATUS", ["Recurred/Progressed", "DiseaseFree"]),
        ("Overall Survival (Months)", "Overall Survival Status", ["DECEASED", "LIVING"]),
        ("_OS", "_OS_IND", ["1", "0"]),
        ("time", "event", ["TRUE", "FALSE"]),
        ("Time", "Status", ["2", "1"]),
    ],
)
def test_survival_columns_go_by_published_names(time, event, cells):
    others = {"age_years": ["50", "61"], "er_status": ["1", "0"], "days_to_death": ["30", ""]}
    assert endpoints(annotated(others | {time: ["30", "2.5"], event: cells})) == [(time, event, ["1", "0"])]


def test_other_names_are_never_tested_as_numbers_and_can_be_given():
    columns = {"survtime": TIMES, "died": np.where(EVENTS, "yes", "no"), "sex": [*"FMF"] * 5, "loss": -TIMES}
    data = annotated(columns)
    assert not endpoints(data) and data.columns["survtime"].role == "unused"
    assert "--survival TIME,EVENT" in " ".join(data.notes)
    given = annotated(columns, survival=[("survtime", "died")])
    assert endpoints(given) == [("survtime", "died", list(map(str, EVENTS.astype(int))))]
    for pair, message in [
        (("survtime", "sex"), "which values of 'sex' are events"),
        (("loss", "died"), "numbers from 0 up"),
        (("died", "survtime"), "as TIME,EVENT"),
        (("survtim", "died"), "Did you mean 'survtime'"),
    ]:
        with pytest.raises(InputError, match=message):
            annotated(columns, survival=[pair])


def test_associations_agree_with_scipy_and_skip_what_cannot_be_tested():
    subtypes = np.repeat([1, 2], 20)
    age = np.random.default_rng(0).normal(60, 5, 40) + 4 * subtypes
    columns = {
        "age": list(map(str, age)),
        "sex": [*("f" * 17 + "m" * 3 + "f" * 4 + "m" * 15), "[Not Available]"],
        "id": [f"p{i}" for i in range(40)],
        "site": ["a"] * 40,
    }
    sex, by_age = associations(data := annotated(columns), data.columns_of("number", "category"), subtypes)
    assert (sex.column, sex.n, sex.adjusted_p) == ("sex", 39, 2 * sex.p)
    assert sex.effect_size == pytest.approx(stats.contingency.association([[17, 3], [4, 15]]))
    assert by_age.p == pytest.approx(stats.mannwhitneyu(age[:20], age[20:], use_continuity=False).pvalue)


@pytest.mark.parametrize(
    "cells",
    [("1355.5", "44", "NA"), ("1355,5", "44", "#N/A"), ("1,355.5", "\uff14\uff14", "[Not Available]")],
)
def test_numbers_are_read_as_people_write_them(cells):
    np.testing.assert_array_equal(
        annotated({"x": [*cells, "7"]}).columns["x"].numbers, [1355.5, 44, np.nan, 7]
    )
    assert annotated({"x": [*cells, "about 3"]}).columns["x"].role == "unused"


def test_small_counts_get_an_exact_p_value():
    p = categorical_test(np.array(list("aaaababbbb")), np.repeat([1, 2], 5))[1]
    assert p == pytest.approx(stats.fisher_exact([[4, 1], [1, 4]]).pvalue, abs=0.015)
