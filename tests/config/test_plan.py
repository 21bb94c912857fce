"""A result's name changes exactly when something that it depends on does."""

import copy
import os
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genesieve.config.loading import read_config
from genesieve.data.dataset import Dataset
from genesieve.files import PACKAGE
from genesieve.planning import fingerprint
from genesieve.planning.plan import Plan
from genesieve.planning.sizing import START_UP_SECONDS, time_estimate

CONFIG = {
    "datasets": {"mine": {"expression": "x.csv", "labels": "y.csv"}},
    "studies": {
        "s": {
            "task": "clustering",
            "datasets": ["mine", "all_aml"],
            "methods": {"GNMF": {"grid": {"alpha": [1, 2]}}, "own": {"class": "own.Own"}},
        }
    },
}
ALL = {(dataset, method) for dataset in ("mine", "all_aml") for method in ("GNMF", "own")}


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "x.csv": "1",
        "y.csv": "2",
        "own.py": "from helper import f",
        "helper.py": "f = 1",
    }.items():
        (tmp_path / name).write_text(text)
    return copy.deepcopy(CONFIG)


def fit_jobs(plan):
    """Each (dataset, method)'s planned fits: the job, the method's key and the fit numbers."""
    found = defaultdict(list)
    for name, job in plan.jobs["fit"].items():
        for keyed, numbers in job.work.fits:
            found[name.partition("/")[0], keyed.name].append((job, keyed, numbers))
    return found


def results(config):
    """What each result is stored under, and the matrix that it is computed from."""
    return {
        key: (keyed.refit_key, job.inputs["dataset"])
        for key, ((job, keyed, _), *_) in fit_jobs(Plan(config)).items()
        if keyed.name != "batch_only"
    }


def changed(before, config):
    return {key for key, path in results(config).items() if before.get(key) != path}


def test_what_else_is_in_the_config_changes_nothing(config):
    before = results(config)
    study = config["studies"]["s"]
    study["methods"] = {"PCA": {}, **study["methods"], "GNMF": {"grid": {"alpha": [2, 1]}}}
    config["fits_per_job"] = 1
    os.utime("x.csv", (0, 0))
    assert changed(before, config) == {("mine", "PCA"), ("all_aml", "PCA")}


@pytest.mark.parametrize(
    ("file", "affected"), [("x.csv", "mine"), ("y.csv", "mine"), ("own.py", "own"), ("helper.py", "own")]
)
def test_an_edited_file_counts_even_with_an_old_date(config, tmp_path, file, affected):
    before = results(config)
    (tmp_path / file).write_text("edited = 1")
    os.utime(file, (0, 0))
    assert changed(before, config) == {key for key in ALL if affected in key}


def test_settings_count(config):
    before = results(config)
    assert changed(before, config | {"seed": 1}) == ALL
    config["studies"]["s"]["methods"]["GNMF"]["params"] = {"n_neighbors": 4}
    config["datasets"]["mine"]["preprocess"] = ["log2"]
    assert changed(before, config) == ALL - {("all_aml", "own")}


OWN = {("mine", "own"), ("all_aml", "own")}


@pytest.mark.parametrize(
    ("file", "old", "new", "affected"),
    [
        (
            "methods/nmf/sample_graphs.py",
            "1e-9 * np.eye",
            "1e-8 * np.eye",
            {("mine", "GNMF"), ("all_aml", "GNMF")},
        ),
        ("methods/rough_sets/nrs.py", "0.15", "0.2", set()),
        ("evaluation/predictors/clustering.py", "n_starts: int = 10", "n_starts: int = 9", ALL),
        ("evaluation/predictors/classification.py", "scores.ndim == 1", "scores.ndim < 2", set()),
        ("data/steps.py", "values += 1", "values += 2", ALL),
        ("data/steps.py", "cannot take negative", "refuses negative", set()),
        ("methods/nmf/base.py", "must be a finite", "has to be a finite", set()),
        ("methods/nmf/base.py", "# The graph term", "# That term", set()),
        ("evaluation/model.py", "A model: preprocessing", "Preprocessing", set()),
        ("data/readers/layout.py", "has a single column", "has one column", set()),
        ("errors.py", "Did you mean", "Perhaps", set()),
        ("evaluation/metrics.py", '"ari": ari,', '"ari": ari, "again": ari,', set()),
        ("config/tasks.py", '"nmi", "ari")', '"nmi", "ari", "again")', set()),
        ("report/formats/flat_files.py", ".6g", ".7g", set()),
    ],
)
def test_an_edit_to_the_library_reaches_the_fits_that_it_can_change(config, edited, file, old, new, affected):
    before = results(config)
    with edited(file, old, new):
        assert changed(before, config) == affected


def test_a_users_class_that_imports_the_package_follows_its_methods(config, tmp_path, edited):
    (tmp_path / "helper.py").write_text("from genesieve import NRS as f")
    before = results(config)
    with edited("methods/rough_sets/nrs.py", "0.15", "0.2"):
        assert changed(before, config) == OWN


@pytest.fixture
def edited(monkeypatch):
    def forget():
        fingerprint.module_code.cache_clear()

    @contextmanager
    def edit(file, old, new):
        path, read = PACKAGE / file, Path.read_bytes
        assert old.encode() in read(path)
        content = read(path).replace(old.encode(), new.encode())
        with monkeypatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda own: content if own == path else read(own))
            forget()
            yield

    yield edit
    forget()


def test_a_study_that_extends_a_paper_adds_only_its_own_fit_jobs(config):
    paper = Plan(read_config("papers") | {"only": ["fld-nrs"]}).jobs["fit"]
    study = {"extends": "papers/fld-nrs", "methods": {"own": {"class": "own.Own"}}}
    extended = Plan({"name": "papers", "studies": {"s": study}}).jobs["fit"]
    assert paper.keys() < extended.keys()
    assert {keyed.name for name in extended.keys() - paper for keyed, _ in extended[name].work.fits} == {
        "own"
    }


@given(st.integers(1, 40) | st.just("auto"), st.sampled_from(["colon", "esca", "paad_hnsc_esca"]))
def test_batches_cover_every_fit_once(fits_per_job, dataset):
    study = {"task": "clustering", "datasets": [dataset], "methods": {"LJELSR": {}, "PCA": {}, "GNMF": {}}}
    planned = fit_jobs(Plan({"fits_per_job": fits_per_job, "studies": {"s": study}}))
    assert len(planned) == 3
    for batches in planned.values():
        n_fits = batches[0][1].experiment.n_fits
        assert [number for *_, numbers in batches for number in numbers] == list(range(n_fits))
        assert fits_per_job == "auto" or len(batches[0][2]) == min(fits_per_job, n_fits)


def refit_requests(datasets, method):
    study = {"task": "clustering", "datasets": datasets, "methods": {method: {}}}
    return [job.request for job in Plan({"studies": {"s": study}}).jobs["refit"].values()]


def test_requests_grow_with_the_data_and_on_retry():
    small, large = refit_requests(["all_aml", "paad_hnsc_esca"], "RHNMF")
    assert small.mem_mb(1) < large.mem_mb(1) < large.mem_mb(2)
    assert int(large.runtime(1).removesuffix("m")) < int(large.runtime(2).removesuffix("m"))


def test_only_a_long_refit_gets_threads():
    short, long = refit_requests(["all_aml", "pbmc"], "kmeans")
    assert short.threads == 1 < long.threads


def test_a_missing_or_damaged_source_is_not_run_only_offline(config, tmp_path):
    config = {
        "mirror": ".",
        "studies": {"s": {"task": "clustering", "datasets": ["colon"], "methods": {"PCA": {}}}},
    }
    (tmp_path / "Colon.rda").write_text("not the file")
    assert not Plan(config).tables["s"].work.not_run
    reason = Plan(config | {"offline": True}).tables["s"].work.not_run["colon"]
    assert "Colon.rda fails its checksum" in reason
    assert "colon.csv is not on disk" in reason


def test_a_urls_secrets_stay_out_of_the_report(config):
    config["datasets"]["mine"]["expression"] = "https://me:secret@example.org/x.csv?token=secret"
    plan = Plan(config)
    assert plan.report.work["datasets"]["mine"]["expression"] == "https://example.org/x.csv"
    assert "secret" not in str(plan.tables["s"].work.checksums)


def test_the_leaderboards_tasks_share_label_free_fits_and_a_new_row_adds_only_its_own(config):
    base = {"offline": True}
    plan = Plan(read_config("leaderboard") | base)
    jobs = fit_jobs(plan)
    assert {len(job.work.receipts) for job, *_ in jobs["all_aml", "LJELSR"]} == {2}
    assert {len(job.work.receipts) for job, *_ in jobs["all_aml", "F_test"]} == {0}

    receipts = {
        *plan.jobs["fit"],
        *(f"all_aml/{name}" for job in plan.jobs["fit"].values() for name in job.work.receipts),
    }
    mine = {"extends": "leaderboard/classification", "methods": {"own": {"class": "own.Own"}}}
    extended = Plan(base | {"studies": {"mine": mine}}).jobs["fit"]
    assert {keyed.name for name in extended.keys() - receipts for keyed, _ in extended[name].work.fits} == {
        "own"
    }


def test_only_a_long_run_gets_an_estimate_and_finished_jobs_do_not_count(config):
    plan = Plan(config)
    whole = plan.seconds_left()
    first = next(iter(plan.jobs["fit"].values()))
    first.output.parent.mkdir(parents=True)
    first.output.touch()
    assert whole - plan.seconds_left() == pytest.approx(first.request.seconds + START_UP_SECONDS)
    assert time_estimate(whole, 2) == ""
    assert "30 minutes on 2 cores" in time_estimate(3600, 2)
    assert "10 hours of processor time" in time_estimate(36000, None)


@pytest.mark.parametrize(
    ("dataset", "study", "depth_step"),
    [
        ({}, {}, "reference_genes"),
        ({}, {"reference_genes": False}, "median_ratio"),
        ({}, {"task": "clustering"}, "median_ratio"),
        ({"preprocess": ["median_ratio", "log2"]}, {}, "median_ratio"),
        ({"preprocess": ["median_ratio", "log2"]}, {"reference_genes": True}, "reference_genes"),
    ],
)
def test_a_panel_is_corrected_by_reference_genes_unless_the_config_says_otherwise(dataset, study, depth_step):
    study = {"task": "classification", "datasets": ["d"], "methods": {"PCA": {}}} | study
    plan = Plan({"datasets": {"d": {"expression": __file__} | dataset}, "studies": {"s": study}})
    counts = Dataset(np.ones((1, 1)), ["s"], ["g"], suggested_steps=["median_ratio", "log2"])
    assert counts.spelt_out(plan.studies["s"].experiments["d", "PCA"].steps) == [depth_step, "log2"]
