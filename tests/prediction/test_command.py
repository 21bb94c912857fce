"""`genesieve predict` and `--validate-on`, as a user runs them."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from genesieve.cli.commands import main
from genesieve.data.annotation import shipped_table
from genesieve.data.dataset import Dataset
from genesieve.data.sharing import on_shared_genes
from genesieve.errors import InputError
from tests.prediction.cohorts import cohort, experiment_of, final_model, listed, made, read_calls, saved

NEW = cohort(2, n=12, effect=8)
ROWS = [f"{sample},{label}" for sample, label in NEW.labels.items()]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "results/study/models/trial.json", cohort(1, effect=8))
    NEW.expression.T.to_csv("new.tsv", sep="\t")

    def run(*options, expression="new.tsv", out="calls.tsv", status=0):
        assert main(["predict", "results", expression, "--out", out, *options]) == status, capsys.readouterr()
        return " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["sample,class", *ROWS[::-1]], "12 of 12 labelled samples. With 95%"),
        (["sample,class,sex", *(f"{row.upper()},F" for row in ROWS)], "12 of 12"),
        (["sample,class", "s2_0,tumour", "s2_1,NA", "other,normal", *ROWS[4:8]], "4 of 5"),
        (["sample,class", *ROWS[1::2]], "6 of 6 labelled samples. Calls"),
        (["sample,class", ROWS[3]], "1 of 1"),
        (["12 2 1", "# normal tumour", "0 1 " * 5 + "1 1"], "11 of 12"),
    ],
)
def test_labels_score_the_calls_and_change_none(lines, said, run):
    Path("labels.txt").write_text("\n".join(lines))
    assert f"Called right: {said}" in run("--labels", "labels.txt")
    assert read_calls(Path("calls.tsv")).prediction.tolist() == NEW.classes


def test_one_sample_with_its_label_in_the_table(run):
    NEW.expression[1:2].assign(label="tumour").to_csv("one.csv")
    assert "1 of 1" in run("--label-column", "label", expression="one.csv")


def test_other_class_names_are_refused(run):
    NEW.labels.replace("tumour", "T").to_csv("labels.csv")
    assert "has the classes T, normal, and the training" in run("--labels", "labels.csv", status=2)


@pytest.mark.parametrize("text", ["notes", "sample,prediction,truth\n", "sample,prediction,p_a,p_b,remark\n"])
def test_a_users_file_is_never_replaced(text, run):
    Path("mine.csv").write_text(text)
    assert "another --out" in run(out="mine.csv", status=2)
    assert Path("mine.csv").read_text() == text


def test_the_same_calls_may_be_written_again_unless_they_are_an_input(run):
    run(out="calls.csv")
    assert "kept" not in run(out="calls.csv")
    assert list(read_calls(Path("calls.csv"))) == ["prediction", "p_normal", "p_tumour"]
    assert "is an input" in run("--labels", "./calls.csv", out="calls.csv", status=2)
    assert "name of a .tsv" in run(out="results", status=2)


@pytest.mark.parametrize(
    ("old", "new"),
    [("s2_1\ttumour", "s2_1\tnormal"), ("s2_1\ttumour", "s2_1\ttumour?"), ("\n", "\tchecked\n")],
)
def test_calls_that_were_edited_are_not_replaced(old, new, run):
    run()
    Path("calls.tsv").write_text(edited := Path("calls.tsv").read_text().replace(old, new))
    assert "you have edited it" in run(status=2)
    assert Path("calls.tsv").read_text() == edited


def test_calls_on_other_samples_are_not_lost(run):
    run()
    first, other = Path("calls.tsv").read_text(), cohort(3, n=12, effect=8).expression
    other.T.to_csv("other.csv")
    assert "calls on other samples" in run(expression="other.csv", status=2)
    other.set_axis(NEW.samples).T.to_csv("same_ids.csv")
    assert "kept as calls.1.tsv" in run(expression="same_ids.csv")
    assert Path("calls.1.tsv").read_text() == first != Path("calls.tsv").read_text()


def test_twelve_subtypes_are_scored_by_their_names(run):
    y, genes = np.arange(72) % 12, [f"gene{at}" for at in range(120)]
    values = np.random.default_rng(0).normal(8, 0.5, (72, 120)) + 4 * (y[:, None] == np.arange(120) // 10)
    data = Dataset(values, [f"s{row}" for row in range(72)], genes, [f"{label + 1:02}" for label in y])
    model = final_model(data, experiment_of(listed("F_test", n_genes=120)))
    model.content["classes"] = [
        str(subtype) for subtype in range(1, 13)
    ]  # in the order that `discover` saves
    model.save("results/study/models/trial.json")
    data.expression.T.to_csv("twelve.csv")
    data.labels.str.lstrip("0").to_csv("labels.csv")
    said = run("--labels", "labels.csv", expression="twelve.csv")
    assert "72 of 72" in said and "balanced accuracy 100%" in said and "AUC 1.00" in said


def test_a_cohort_gives_the_training_data_its_gene_ids_and_nothing_else():
    training, other = cohort(1), cohort(2).take_genes(range(100, 0, -1))
    changed = replace(other, matrix=other.matrix[:, ::-1], classes=other.classes[::-1])
    for own in (other, changed):
        shared = on_shared_genes({"ours": training, "theirs": own}, {})
        assert shared.checksum == training.take_genes(range(1, 101)).checksum
    other.matrix[:, 0] = 0
    assert "gene100" not in on_shared_genes({"ours": training, "theirs": other}, {}).genes


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (replace(NEW, classes=["N", "T"] * 6), "has the classes N, T"),
        (NEW.take_samples([0, 2]), "no sample of the class tumour"),
        (replace(NEW, genes=[f"probe{at}" for at in range(120)]), "no gene in common"),
        (replace(NEW, matrix=np.vstack([cohort(1).matrix[:2], NEW.matrix[2:]])), "2 samples.*s2_0, s2_1"),
    ],
)
def test_an_unsuitable_cohort_is_refused(other, message):
    with pytest.raises(InputError, match=message):
        on_shared_genes({"ours": cohort(1), "theirs": other}, {})


def test_predict_repeats_the_validation_of_compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = cohort(2, effect=1.2, counts=True).take_genes(range(1, 110))
    other.matrix[:] *= np.random.default_rng(0).lognormal(size=109)
    for name, own in (("ours", cohort(1)), ("theirs", other)):
        own.expression.T.to_csv(f"{name}.csv")
        own.labels.to_csv(f"{name}_labels.csv")
    command = (
        "compare ours.csv --labels ours_labels.csv --validate-on theirs.csv theirs_labels.csv --offline "
        "--task classification --methods F_test --repeats 1 --max-genes 5 --outdir out"
    )
    subprocess.run([sys.executable, "-m", "genesieve", *command.split()], check=True)
    assert main(["predict", "out", "theirs.csv", "--out", "calls.tsv", "--scale", "own"]) == 0

    calls = read_calls(Path("calls.tsv"))
    validation, scores = (
        pd.read_table(f"out/classification/{name}.tsv") for name in ("validation", "scores")
    )
    assert calls.prediction.tolist() == validation.query("method == 'F_test'").prediction.tolist()
    external = scores.query("method == 'F_test' and protocol == 'external:theirs'").set_index("metric").value
    assert 0.6 < external.balanced_accuracy < 1
    assert external.balanced_accuracy == pytest.approx(
        balanced_accuracy_score(other.classes, calls.prediction)
    )
    assert external.auc == pytest.approx(roc_auc_score(other.y, calls.p_tumour), abs=1e-5)


def test_probes_need_their_map(run):
    symbols = list(shipped_table("names"))[:120]
    saved(Path("results/study/models/trial.json"), cohort(1, effect=8, genes=symbols))
    probes = [f"probe_{at}" for at in range(120)]
    replace(NEW, genes=probes).expression.T.to_csv("probes.csv")
    pd.DataFrame({"probe": probes, "symbol": symbols})[::-1].to_csv("map.csv", index=False)
    assert "give --probe-map" in run(expression="probes.csv", status=2)
    run("--probe-map", "map.csv", expression="probes.csv")
    assert read_calls(Path("calls.tsv")).prediction.tolist() == NEW.classes


def test_a_users_own_class_runs_only_with_code_dir(run, monkeypatch):
    Path("code").mkdir()
    Path("code/own_neighbours.py").write_text(
        "from sklearn.neighbors import KNeighborsClassifier\nclass Own(KNeighborsClassifier): pass\n"
    )
    with monkeypatch.context() as training:
        training.syspath_prepend("code")
        experiment = experiment_of(classifier=made("own_neighbours.Own"))
        saved(Path("results/study/models/trial.json"), cohort(1, effect=8), experiment)
    del sys.modules["own_neighbours"]
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert "runs 'own_neighbours.Own'" in run(status=2)
    run("--code-dir", "code")
    assert read_calls(Path("calls.tsv")).prediction.tolist() == NEW.classes
