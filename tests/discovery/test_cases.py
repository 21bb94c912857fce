"""Survival columns, and subtypes that are none: the cases in tests/cases, and another form of each."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesieve.data.prepare import prepare
from genesieve.planning.plan import Plan
from genesieve.report.discovery.sentences import support_words, verdict_words
from genesieve.report.discovery.study import Subtyped
from genesieve.tasks.discovery.fitting import fit_batch
from genesieve.tasks.discovery.gaps import dips
from genesieve.tasks.discovery.subtypes import discover
from tests.deployment.runs import GENESIEVE, run

CASES = Path(__file__).parents[1] / "cases"
SURVIVAL = CASES / "survival"


def discovered(expression, annotations=None):
    """What the report gets from the workflow."""
    entry = {"expression": str(expression)} | ({"annotations": str(annotations)} if annotations else {})
    study = {"task": "discovery", "datasets": ["x"], "repeats": 5, "methods": {"kmeans": {}}}
    sources = Plan({"datasets": {"x": entry}, "studies": {"s": study}}).tables["s"].work
    recipe, experiments = sources.study.datasets["x"].recipe, sources.study.experiments_on("x")
    data = prepare(recipe, recipe.files, [])
    fits = fit_batch(data, [(experiments["kmeans"], range(experiments["kmeans"].n_fits))])
    return Subtyped("x", data, discover(data, experiments, {"kmeans": fits[0]}), sources).with_sexes_checked()


def patients_and_events(result):
    return {
        test.event_column: (
            sum(curve.n for curve in test.curves),
            sum(curve.n_events for curve in test.curves),
        )
        for test in result.survival
    }


def clinical(name):
    return pd.read_table(SURVIVAL / f"{name}.tsv", keep_default_na=False)


@pytest.fixture
def with_table(tmp_path):
    def find(table, expression=SURVIVAL / "x.csv"):
        table.to_csv(tmp_path / "clinical.csv", index=False)
        return discovered(expression, tmp_path / "clinical.csv")

    return find


@pytest.mark.parametrize(
    ("case", "event"),
    [
        ("two_status_columns", "OS_STATUS"),
        ("status_one_two", "status"),
        ("gdc_clinical", "demographic.vital_status"),
    ],
)
def test_the_right_columns_give_the_curves(case, event):
    result = discovered(SURVIVAL / "x.csv", SURVIVAL / f"{case}.tsv")
    assert patients_and_events(result) == {event: (60, 43)}
    assert all(test.kind == "categorical" for test in result.associations)


def test_another_endpoints_status_is_not_taken(with_table):
    table = clinical("two_status_columns").rename(
        columns={"OS_STATUS": "DSS_STATUS", "OS_MONTHS": "DSS_MONTHS"}
    )
    table.insert(1, "OS_STATUS", "0:LIVING")
    assert patients_and_events(with_table(table)) == {"DSS_STATUS": (60, 43)}


def test_three_status_codes_give_no_curves_and_no_test_of_the_times(with_table):
    table = clinical("status_one_two")
    table.loc[:4, "status"] = 0
    result = with_table(table)
    assert not result.survival and "time" not in [test.column for test in result.associations]
    assert "no survival curves from 'time'" in " ".join(support_words(result))


@pytest.mark.parametrize(
    ("case", "column", "cell"),
    [
        ("status_one_two", "time", "about 300"),
        ("two_status_columns", "OS_STATUS", "emigrated"),
        ("gdc_clinical", "demographic.vital_status", "emigrated"),
    ],
)
def test_a_stray_word_is_named_as_the_reason_for_no_curves(case, column, cell, with_table):
    table = clinical(case).drop_duplicates(clinical(case).columns[0]).astype(str)
    table.loc[0, column] = cell
    said = " ".join(support_words(with_table(table)))
    assert "no survival curves" in said and cell in said


def test_the_gdcs_headings_as_a_spreadsheet_retypes_them(with_table):
    table = clinical("gdc_clinical").rename(columns=lambda name: name.replace(".", " ").title())
    assert list(patients_and_events(with_table(table)).values()) == [(60, 43)]


def test_the_gdcs_older_table_with_three_rows_for_a_patient(with_table):
    table = clinical("gdc_clinical").rename(columns=lambda name: name.rpartition(".")[2])
    table = pd.concat([table, table[::2].assign(days_to_death="'--", treatment_type="surgery")])
    result = with_table(table.rename(columns={"submitter_id": "case_submitter_id"}))
    assert patients_and_events(result) == {"vital_status": (60, 43)}


@pytest.mark.parametrize(
    "names", [("smoking_years", "smoking_status"), ("treatment_months", "treatment_status")]
)
def test_not_survival(names, with_table):
    result = with_table(clinical("not_survival").set_axis(["patient", *names], axis=1))
    assert not result.survival
    assert {test.column for test in result.associations} == set(names)


def test_no_follow_up(with_table):
    one_time = clinical("two_status_columns")
    one_time["OS_MONTHS"] = one_time.OS_MONTHS.where(
        one_time.OS_STATUS.str.startswith("1"), "[Not Available]"
    )
    for table in (clinical("no_follow_up"), one_time):
        result = with_table(table)
        assert not result.survival and all(test.kind == "categorical" for test in result.associations)
        assert "have no follow-up time" in " ".join(support_words(result))


def test_normal_tissue(with_table):
    expression = CASES / "normal_tissue/x.csv"
    by_patient = pd.read_table(CASES / "normal_tissue/clinical.tsv")
    # As in Xena, which gives normal tissue a row too.
    by_sample = pd.concat([by_patient.assign(patient=by_patient.patient + kind) for kind in ("-11", "-01")])
    for table in (by_patient, by_sample.rename(columns={"patient": "sample"})):
        result = with_table(table, expression)
        assert all(patients <= 30 for patients, _ in patients_and_events(result).values())
        assert (
            "20 samples of normal tissue" in (said := " ".join(support_words(result))) and "1000-11A" in said
        )


def test_gradient(tmp_path):
    folder = shutil.copytree(CASES / "gradient", tmp_path / "case")
    said = run(
        folder, *GENESIEVE, "discover", "x.csv", "--methods", "kmeans,Ward", "--repeats", "20", "--offline"
    )
    answer, subtypes = (
        pd.read_table(folder / f"results/x/discovery/{name}.tsv") for name in ("answer", "subtypes")
    )
    assert answer.finding[0] == "gradient" and "A gradient" in said
    assert abs(subtypes.axis.corr(subtypes.subtype)) > 0.8


@pytest.fixture
def made_up(tmp_path):
    def find(logs, genes=None):
        table = pd.DataFrame(logs, columns=genes).rename(index="s{}".format)
        (table if genes else table.add_prefix("g")).T.to_csv(tmp_path / "x.csv")
        return discovered(tmp_path / "x.csv")

    return find


RANDOM = np.random.default_rng(11)
LEVELS, AXES = RANDOM.normal(8, 1, 200), RANDOM.normal(size=(4, 200)) * (RANDOM.random((4, 200)) < 0.3)
NOISE, TIMES = RANDOM.normal(0, 0.4, (80, 200)), RANDOM.random((80, 1))


@pytest.mark.parametrize(
    "logs",
    [
        np.log2(TIMES * 2 ** (LEVELS + 2 * AXES[0]) + (1 - TIMES) * 2 ** (LEVELS + 2 * AXES[1])),
        LEVELS + np.cos(2 * np.pi * TIMES) * AXES[0] + 0.7 * np.sin(2 * np.pi * TIMES) * AXES[1],
    ],
    ids=["two tissues mixed", "time of day"],
)
def test_other_gradients(logs, made_up):
    assert made_up(logs + NOISE).found.finding == "gradient"


@pytest.mark.parametrize("sizes", [(40, 40), (74, 6), (30, 25, 25), (20, 20, 20, 20)])
def test_separate_subtypes_are_no_gradient(sizes, made_up):
    found = made_up(LEVELS + AXES[np.repeat(range(len(sizes)), sizes)] + NOISE).found
    assert (found.finding, found.k) == ("signal", len(sizes))


def test_the_dip_agrees_with_the_diptest_package():
    random = np.random.default_rng(0)
    samples = (
        random.random(50),
        random.normal(size=80),
        np.r_[random.normal(size=30), random.normal(5, 1, 20)],
    )
    assert [dips(values[None])[0] for values in samples] == pytest.approx(
        [0.04070, 0.03925, 0.08838], rel=0.02
    )


def test_sex_as_subtype():
    result = discovered(CASES / "sex_as_subtype/x.csv")
    assert result.found.finding == "confounded" and "these are the sexes" in verdict_words(result)


def test_the_sexes_of_mice_and_two_cancers_of_different_sexes(made_up):
    is_male = np.arange(80)[:, None] % 2
    sex_genes = np.hstack([10 * (1 - is_male), 8 * is_male, 8 * is_male]) + np.abs(NOISE[:, :3])
    genes = ["Xist", "Ddx3y", "Eif2s3y", *(f"Gm{at}" for at in range(200))]
    assert made_up(np.hstack([sex_genes, LEVELS + NOISE]), genes).found.finding == "confounded"
    cancers = LEVELS + NOISE + 2 * AXES[is_male[:, 0]]
    assert made_up(np.hstack([sex_genes, cancers]), genes).found.finding == "signal"


def test_one_sample_many_times(made_up):
    assert discovered(CASES / "one_sample_many_times/x.csv").found.finding == "no signal"
    rows = np.r_[np.arange(40), [0] * 25, [1] * 15]  # two references, run on every plate
    assert made_up(LEVELS + 2 * NOISE[rows] + 0.2 * NOISE[::-1]).found.finding == "no signal"
