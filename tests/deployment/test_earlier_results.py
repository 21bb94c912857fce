"""No result is lost, and none is applied or shown as current once its inputs have changed."""

import json
import os
import shutil

import pandas as pd
import pytest

from genesieve import predict
from genesieve.config.loading import read_config
from genesieve.config.saved import HEADER
from genesieve.errors import InputError
from genesieve.files import file_hash, write_text
from genesieve.origin import Origin
from genesieve.planning.lock import lock_folder
from tests.deployment.runs import GENESIEVE, run, write_study
from tests.prediction.cohorts import cohort

COMPARE = [*GENESIEVE, "compare", "x.csv", "--labels", "y.csv", "--repeats", "1", "--offline"]
CLASSIFY = [*COMPARE, "--task", "classification", "--methods", "F_test"]
CLUSTER = [*COMPARE, "--task", "clustering", "--methods", "kmeans"]
DATA, NEW = cohort(1, effect=8, counts=True), cohort(2, effect=8, counts=True)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    DATA.expression.T.to_csv(folder / "x.csv")
    DATA.labels.to_csv(folder / "y.csv")
    run(folder, *CLASSIFY)
    return folder, shutil.copytree(folder, tmp_path_factory.mktemp("backup") / "copy")


@pytest.fixture
def project(finished):
    """A folder with the data, and with their results in results/x. Its saved paths must stay true."""
    folder, backup = finished
    shutil.rmtree(folder)
    return shutil.copytree(backup, folder)


def contents(folder):
    return {path: path.is_file() and file_hash(path) for path in folder.rglob("*")}


def test_a_copied_folder_is_run_in_its_own_place(project):
    original, copy = project / "results/x", shutil.copytree(project / "results/x", project / "results/copy")
    before = contents(original)
    (copy / "config.yaml").write_text((copy / "config.yaml").read_text().replace("seed: 0", "seed: 1"))
    said = run(project, *GENESIEVE, "run", "results/copy/config.yaml")
    assert contents(original) == before
    assert f"Report: {copy}/report.html" in said and "since the settings changed" in said
    assert (copy / "earlier/1/report.html").read_bytes() == (original / "report.html").read_bytes()


@pytest.mark.parametrize("header", [HEADER, ""])
def test_a_released_config_belongs_to_its_folder_unless_its_outdir_was_edited(header, tmp_path):
    def outdir(folder, named):
        launch = {"code_dir": str(tmp_path / "results/x")}
        write_text(tmp_path / folder / "work/configs/0123456789abcdef.json", json.dumps(launch))
        write_text(tmp_path / folder / "config.yaml", f"{header}base_dir: {tmp_path}\noutdir: {named}\n")
        return tmp_path / read_config(tmp_path / folder / "config.yaml")["outdir"]

    assert outdir("moved", "results/x") == tmp_path / "moved"
    assert outdir("results/x", "results/x") == tmp_path / "results/x"
    assert outdir("copy", "results/x") == tmp_path / "copy"
    assert outdir("copy", "elsewhere") == tmp_path / "elsewhere"


def test_a_model_of_labels_that_were_corrected_since_is_not_applied(project):
    results, model = project / "results/x", project / "results/x/classification/models/x.json"
    assert predict(results, NEW.expression).prediction.tolist() == NEW.classes
    DATA.labels.map({"tumour": "normal", "normal": "tumour"}).to_csv(project / "y.csv")
    for given in (results, model):
        with pytest.raises(InputError, match=r"out of date, since y\.csv"):
            predict(given, NEW.expression)
    assert len(predict(shutil.copy(model, project), NEW.expression)) == 40

    assert "earlier/1/classification, since y.csv changed" in run(project, *CLUSTER)
    assert not (results / "classification").exists()
    assert (results / "earlier/1/classification/panel.tsv").exists()
    with pytest.raises(InputError, match="no saved model"):
        predict(results, NEW.expression)

    # With the first labels back, the first results are built again.
    DATA.labels.to_csv(project / "y.csv")
    run(project, *CLASSIFY)
    assert predict(results, NEW.expression).prediction.tolist() == NEW.classes


def test_the_inputs_of_a_released_folder_are_known_from_its_work(tmp_path):
    inside, outside = tmp_path / "project/x.csv", tmp_path / "elsewhere/y.csv"
    for path in (inside, outside):
        write_text(path, "as trained")
    results = tmp_path / "project/results/x"
    launch = {
        "base_dir": str(inside.parent),
        "datasets": {"x": {"expression": "x.csv", "labels": str(outside)}},
    }
    section = {"checksums": {path.name: file_hash(path) for path in (inside, outside)}}
    write_text(results / "work/configs/0123456789abcdef.json", json.dumps(launch))
    write_text(results / "work/sections/classification-0a1b2c/0123456789abcdef.json", json.dumps(section))
    origin = Origin.load(results / "classification")
    assert origin.changed_files() == []
    outside.write_text("corrected")
    inside.unlink()
    assert origin.changed_files() == [outside]


def test_a_dry_run_and_a_run_that_the_lock_refuses_change_nothing(project):
    NEW.expression.T.to_csv(project / "other.csv")
    NEW.labels.to_csv(project / "other_y.csv")
    other_data = [*GENESIEVE, "compare", "other.csv", "--labels", "other_y.csv", "--methods", "kmeans"]
    before = contents(project)
    for options in (["--outdir", "results/x"], []):
        assert "dry-run" in run(project, *other_data, *options, "--dry-run")
    with lock_folder(project / "results/x"):
        assert "Another run" in run(project, *other_data, "--outdir", "results/x", succeeds=False)
    assert contents(project) == before

    assert "since they are of other data" in run(project, *other_data, "--outdir", "results/x")
    assert (project / "results/x/earlier/1/classification/models/x.json").exists()


def test_discover_keeps_the_subtypes_of_another_k_and_compare_knows_them(tmp_path):
    cohort(1, n=36, k=3, effect=12).expression.T.to_csv(tmp_path / "x.csv")
    discover = [*GENESIEVE, "discover", "x.csv", "--methods", "kmeans", "--repeats", "5", "--offline"]
    assert "earlier" not in run(tmp_path, *discover, "--k", "2-3")
    assert "Moved the earlier discovery results" in run(tmp_path, *discover, "--k", "2")
    tables = (
        pd.read_table(tmp_path / "results/x" / at / "discovery/subtypes.tsv") for at in ("earlier/1", ".")
    )
    assert [table.subtype.max() for table in tables] == [3, 2]

    subtypes = pd.read_table(tmp_path / "results/x/discovery/subtypes.tsv", index_col="sample").subtype
    ("cluster " + subtypes.astype(str)).rename("kind").to_csv(tmp_path / "y.csv")
    assert " ".join(run(tmp_path, *CLASSIFY).split()).count("the accuracy is circular") == 2


def test_an_edit_to_a_library_on_pythonpath_reaches_the_results(tmp_path):
    outdir = write_study(tmp_path)
    own = (tmp_path / "own.py").read_text().replace("X[:, :50]", "X[:, : sizes.WIDTH]")
    (tmp_path / "own.py").write_text(f"from lab import sizes\n{own}")
    write_text(tmp_path / "libraries/lab/sizes.py", "from lab_defaults import WIDTH")
    samples = []
    for width in (1, 500):
        write_text(tmp_path / "libraries/lab_defaults.py", f"WIDTH = {width}")
        run(tmp_path, *GENESIEVE, "run", "tiny.json", env=os.environ | {"PYTHONPATH": "libraries"})
        samples.append((outdir / "s/samples.tsv").read_text())
    assert samples[0] != samples[1]
