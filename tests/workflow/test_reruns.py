"""What a second run does, and what a failure costs."""

import json
import os

import pandas as pd
import pytest

from genesieve.data import recipes

OWN_METHOD = """
from sklearn.base import BaseEstimator, TransformerMixin

class First(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return {}
"""
NMF = {"GNMF": {"params": {"max_iter": 20}, "grid": {"alpha": [1, 1e9]}}}
RESULT_FILES = ("scores.tsv", "genes.tsv", "samples.tsv")


@pytest.fixture
def configure(tmp_path):
    data = recipes.all_aml()
    data.expression.iloc[:, :300].T.to_csv(tmp_path / "x.csv")
    data.labels.to_csv(tmp_path / "y.csv")
    (tmp_path / "own.py").write_text(OWN_METHOD.format("X[:, :50]"))

    def write(methods, datasets=("mine",), **top):
        study = {"task": "clustering", "datasets": datasets, "folds": 2, "runs": 2, "methods": methods}
        study["repeats"] = 1
        config = {"datasets": {"mine": {"expression": "x.csv", "labels": "y.csv"}}, "studies": {"s": study}}
        (tmp_path / "c.yaml").write_text(json.dumps(config | top))
        return "c.yaml"

    return write


def computed(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("work/*fits/**/*.npz")}


def methods_in(folder):
    return set(pd.read_csv(folder / "s/scores.tsv", sep="\t").method)


def test_only_what_changed_is_computed(tmp_path, configure, genesieve):
    out, own = tmp_path / "results/c", {"own": {"class": "own.First"}}
    genesieve("run", configure(NMF | own))
    first, first_scores = computed(out), (out / "s/scores.tsv").read_text()

    os.utime(tmp_path / "x.csv")
    assert "Nothing to be done" in genesieve("run", "c.yaml")

    (tmp_path / "own.py").write_text(OWN_METHOD.format("X[:, :1] * 0"))
    os.utime(tmp_path / "own.py", (0, 0))
    assert (out / "s/figures/convergence.png").exists()
    (out / "s/figures/edited.pdf").write_text("the user's own")
    genesieve("run", configure(own))
    new = computed(out).items() - first.items()
    assert [("/own-" in str(path)) for path, _ in new] == [True, True]
    assert methods_in(out) == {"own", "batch_only"}
    assert not (out / "s/figures/convergence.png").exists()
    assert (out / "s/figures/edited.pdf").exists()
    assert "GNMF" not in (out / "report.html").read_text()

    # Back to the first config: its results are older than the tables, and must still replace them.
    (tmp_path / "own.py").write_text(OWN_METHOD.format("X[:, :50]"))
    genesieve("run", configure(NMF | own))
    assert computed(out).items() - first.items() == new
    assert (out / "s/scores.tsv").read_text() == first_scores


def test_a_change_to_a_reader_keeps_the_fits_unless_it_changes_the_matrix(
    tmp_path, configure, genesieve, checkout
):
    def edit(file, old, new):
        path = checkout / "src/genesieve" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        genesieve("run", "c.yaml")

    out = tmp_path / "results/c"
    genesieve("run", configure({"top_variance": {}}))
    first = computed(out)
    edit("data/readers/matrix.py", "Genes are in", "The genes lie in")
    assert "The genes lie in rows" in (out / "report.html").read_text()
    assert computed(out) == first
    edit("data/readers/matrix.py", "Dataset(matrix,", "Dataset(2 * matrix,")
    assert len(computed(out)) == 2 * len(first)


def test_batching_cores_and_company_change_no_number(tmp_path, configure, genesieve):
    genesieve("run", configure(NMF), "--cores", "1", "--outdir", "auto")
    genesieve(
        "run",
        configure(
            {"PCA": {"datasets": "all_aml"}, "GNMF": NMF["GNMF"] | {"datasets": "mine"}},
            ["all_aml", "mine"],
            fits_per_job=1,
        ),
        "--cores",
        "2",
        "--outdir",
        "one by one",
    )
    assert len(list((tmp_path / "one by one").glob("work/fits/mine/GNMF-*/*.npz"))) == 4
    for name in RESULT_FILES:
        alone, among = (
            (tmp_path / folder / "s" / name).read_text().splitlines() for folder in ("auto", "one by one")
        )
        assert alone == [line for line in among if not line.startswith("all_aml")]


def test_a_failed_job_is_named_last_and_the_others_finish(tmp_path, configure, genesieve):
    (tmp_path / "own.py").write_text(OWN_METHOD.format("{}['missing']"))
    printed = genesieve("run", configure({"own": {"class": "own.First"}} | NMF), "--cores", "1", status=1)
    cause, log = printed.splitlines()[-2:]
    assert "KeyError: 'missing'" in cause
    assert "own.py" in (tmp_path / log.partition("Log: ")[2]).read_text()
    fitted = {path.parent.name.split("-")[0] for path in tmp_path.glob("results/c/work/fits/*/*/*.npz")}
    assert fitted == {"GNMF", "batch_only"}


def test_an_edit_during_the_run_is_not_stored_as_the_old_code(tmp_path, configure, genesieve):
    edits_itself = "open(__file__, 'a').write('# edited') and X"
    (tmp_path / "own.py").write_text(OWN_METHOD.format(edits_itself))
    config = configure({"own": {"class": "own.First"}}, fits_per_job=1)
    assert "edited during the run" in genesieve("run", config, "--cores", "1", status=1)
    assert len(list(tmp_path.glob("results/c/work/fits/*/own-*/*.npz"))) == 1


def test_bad_input_stops_before_any_fit_without_a_traceback(tmp_path, configure, genesieve):
    (tmp_path / "y.csv").write_text("sample,class\nwho,A\nwhat,B\n")
    printed = genesieve("run", configure(NMF), status=2)
    assert "who" in printed
    assert "Traceback" not in printed
    assert not (tmp_path / "results/c/logs/fit").exists()
