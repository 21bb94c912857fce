"""A result's name changes exactly when something that it depends on does."""

import copy
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genesieve.config.loading import read_config
from genesieve.planning import fingerprint
from genesieve.planning.plan import Plan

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


def results(config):
    return Plan(config).studies["s"].results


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


@pytest.mark.parametrize(
    ("file", "affected"),
    [
        ("methods/graphs.py", ALL),  # a user's class may build on the package's
        ("evaluation/tasks.py", ALL),
        ("data/preprocess.py", ALL),
        ("methods/rough_sets/nrs.py", {("mine", "own"), ("all_aml", "own")}),
        ("report/formats/flat_files.py", set()),
    ],
)
def test_an_edit_to_the_library_reaches_what_imports_it(config, monkeypatch, file, affected):
    def forget():
        for cached in (fingerprint.stage_hash, fingerprint.folder_hash, fingerprint._own_class_hash):
            cached.cache_clear()

    before, section = results(config), Plan(config).section("s")
    read, edited = type(fingerprint.PACKAGE).read_bytes, fingerprint.PACKAGE / file
    assert edited.exists()
    with monkeypatch.context() as patch:
        patch.setattr(type(edited), "read_bytes", lambda path: read(path) + b"#" * (path == edited))
        forget()
        found, new_section = changed(before, config), Plan(config).section("s")
    forget()
    assert found == affected
    assert new_section != section


def test_a_study_that_extends_a_paper_shares_its_fits(config):
    paper = Plan(read_config("papers")).studies["fld-nrs"].results
    study = {"extends": "papers/fld-nrs", "methods": {"own": {"class": "own.Own"}}}
    extended = results({"name": "papers", "studies": {"s": study}})
    assert {key: path for key, path in extended.items() if key[1] != "own"} == paper


@given(st.integers(1, 40) | st.just("auto"))
def test_batches_cover_every_fit_once(fits_per_job):
    study = {"task": "clustering", "datasets": ["esca"], "methods": {"LJELSR": {}}}
    (job,) = Plan({"fits_per_job": fits_per_job, "studies": {"s": study}}).evaluations.values()
    batches = job.batches or [range(60)]
    assert [number for batch in batches for number in batch] == list(range(60))
    assert fits_per_job == "auto" or len(batches[0]) == fits_per_job


def test_requests_grow_with_the_data_and_on_retry():
    study = {"task": "clustering", "datasets": ["all_aml", "paad_hnsc_esca"], "methods": {"RHNMF": {}}}
    small, large = (job.refit_request for job in Plan({"studies": {"s": study}}).evaluations.values())
    assert small.mem_mb(1) < large.mem_mb(1) < large.mem_mb(2)
    assert int(large.runtime(1).removesuffix("m")) < int(large.runtime(2).removesuffix("m"))


def test_only_a_long_refit_gets_threads():
    study = {"task": "clustering", "datasets": ["all_aml", "pbmc"], "methods": {"kmeans": {}}}
    short, long = (job.refit_request for job in Plan({"studies": {"s": study}}).evaluations.values())
    assert short.threads == 1 < long.threads


def test_a_missing_or_damaged_source_is_not_run_only_offline(config, tmp_path):
    config = {
        "mirror": ".",
        "studies": {"s": {"task": "clustering", "datasets": ["colon"], "methods": {"PCA": {}}}},
    }
    (tmp_path / "Colon.rda").write_text("not the file")
    assert not Plan(config).studies["s"].not_run
    reason = Plan(config | {"offline": True}).studies["s"].not_run["colon"]
    assert "Colon.rda fails its checksum" in reason
    assert "colon.csv is not on disk" in reason


def test_a_urls_secrets_stay_out_of_the_report(config):
    config["datasets"]["mine"]["expression"] = "https://me:secret@example.org/x.csv?token=secret"
    plan = Plan(config)
    assert plan.settings["datasets"]["mine"]["expression"] == "https://example.org/x.csv"
    assert "secret" not in str(plan.studies["s"].checksums)
