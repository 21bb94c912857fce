"""A saved model gives the fitted model's own calls, and holds training values only if it must."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from genesieve import predict
from genesieve.config.tasks import CLUSTERING
from genesieve.data.matching import Genes
from genesieve.errors import InputError
from genesieve.evaluation.model import Training, fit_models
from genesieve.evaluation.records import Choice
from genesieve.evaluation.splits import derive_seed
from genesieve.prediction.calls import call_samples
from genesieve.prediction.final_model import FinalModel
from genesieve.prediction.validation import validate
from genesieve.tasks.labelled.refit import refit
from tests.prediction.cohorts import (
    COUNTS,
    cohort,
    experiment_of,
    final_model,
    listed,
    made,
    predicted,
    read_calls,
    saved,
)

HERE = Path(__file__).parent
LOGISTIC, KNN = "sklearn.linear_model.LogisticRegression", made("sklearn.neighbors.KNeighborsClassifier")
SCALER, BEST = (
    made("sklearn.preprocessing.StandardScaler"),
    made("sklearn.feature_selection.SelectKBest", k=4),
)


def pipeline(*steps):
    return made("sklearn.pipeline.Pipeline", steps=[[f"step{at}", step] for at, step in enumerate(steps)])


STORED = {
    "F_test": experiment_of(),
    "Lasso": experiment_of(listed("Lasso", alpha=0.1)),
    "all_genes": experiment_of(listed("all_genes")),
    "RF": experiment_of(listed("RF", n_estimators=10)),
    "SNRRF": experiment_of(listed("SNRRF", n_genes=10)),
    "PCA": experiment_of(listed("PCA")),
    "whitened PCA": experiment_of(listed("PCA", whiten=True)),
    "NMF": experiment_of(listed("NMF")),
    "majority": experiment_of(listed("majority")),
    "sparse logistic": experiment_of(made(LOGISTIC, l1_ratio=1, solver="saga", alpha=3.33333, tol=0.05)),
    "pipeline": experiment_of(pipeline(SCALER, BEST, made(LOGISTIC))),
    "pipeline with PCA": experiment_of(pipeline(SCALER, BEST, listed("PCA", n_components=3), made(LOGISTIC))),
    "pipeline as classifier": experiment_of(classifier=pipeline(SCALER, made(LOGISTIC))),
    "tree": experiment_of(made("sklearn.tree.DecisionTreeClassifier")),
    "naive Bayes": experiment_of(classifier=made("sklearn.naive_bayes.GaussianNB")),
    "LDA": experiment_of(made("sklearn.discriminant_analysis.LinearDiscriminantAnalysis")),
    "k-means": experiment_of(listed("kmeans"), task=CLUSTERING),
}
# With the number of genes whose values are kept.
REFITTED = {
    "kNN": (experiment_of(KNN), 120),
    "RBF": (experiment_of(made("sklearn.svm.SVC")), 120),
    "RHNMF": (experiment_of(listed("RHNMF")), 120),
    "RHNMF clusters": (experiment_of(listed("RHNMF"), task=CLUSTERING), 120),
    "selector and kNN": (experiment_of(classifier=KNN), 3),
    "selector and RBF": (experiment_of(classifier=made("sklearn.svm.SVC")), 3),
    "pipeline with kNN": (experiment_of(pipeline(SCALER, BEST, KNN)), 4),
}


def reopened_with_own_calls(experiment, k, path):
    training, new = cohort(1, k=k, effect=1.5), cohort(2, n=100, k=k, effect=1.5)
    model = FinalModel.load(saved(path, training, experiment))
    (fitted,) = fit_models(experiment, Training.of(training, ()), [{}], 1, derive_seed(0, "refit", 0))
    table = predict(path, new.expression)
    assert table.prediction.tolist() == fitted.predict(new.expression).tolist()
    assert ("p_" + table.prediction == table.iloc[:, 1:].idxmax(axis=1)).all()
    np.testing.assert_allclose(table.iloc[:, 1:].sum(axis=1), 1)
    assert predict(path, new.expression[7:8]).equals(table[7:8])
    return model, training


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("name", STORED)
def test_stored_forms_hold_no_training_value(name, k, tmp_path):
    model, training = reopened_with_own_calls(STORED[name], k, tmp_path / "model.json")
    numbers = []
    json.loads((tmp_path / "model.json").read_text(), parse_float=lambda text: numbers.append(float(text)))
    assert not model.holds_training_values
    # A cluster of one has that sample as its centre, but clustering studies save no model.
    assert name == "k-means" or not np.isin(training.matrix, numbers).any()


@pytest.mark.parametrize("name", REFITTED)
def test_other_models_keep_only_the_values_that_they_need(name, tmp_path):
    experiment, n_genes = REFITTED[name]
    model, training = reopened_with_own_calls(experiment, 3, tmp_path / "model.json")
    assert len(model.panel) == n_genes
    np.testing.assert_array_equal(model.content["stages"][0]["values"], training.matrix[:, model.panel])


@pytest.mark.parametrize("name", ["Lasso", "RF", "sparse logistic"])
def test_a_model_over_max_genes_gives_way_to_the_classifier_on_its_best(name):
    training, new = cohort(1), cohort(2)
    model = final_model(training, STORED[name], max_genes=2)
    assert len(final_model(training, STORED[name]).panel) > 2 == len(model.panel)
    assert set(model.panel) & {0, 1, 2}
    svm = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(
        training.matrix[:, model.panel], training.y
    )
    calls = call_samples(model, new, model.genes).classes
    np.testing.assert_array_equal(calls, svm.predict(new.matrix[:, model.panel]))


@pytest.mark.parametrize("name", ["F_test", "all_genes", "pipeline"])
def test_sparse_and_dense_counts_give_the_same(name):
    training, new = cohort(1, counts=True), cohort(2, counts=True)
    experiment = replace(STORED[name], steps=COUNTS)
    if name == "pipeline":
        experiment = experiment_of(pipeline(BEST, made(LOGISTIC)), COUNTS)
    expected = call_samples(final_model(training, experiment), new, Genes(new.genes, [""] * 120))
    training, new = (replace(own, matrix=sparse.csr_array(own.matrix)) for own in (training, new))
    model = final_model(training, experiment)
    assert not model.holds_training_values
    np.testing.assert_allclose(
        call_samples(model, new, model.genes).probabilities, expected.probabilities, atol=1e-3
    )


def test_a_clustering_is_validated():
    training, new = cohort(1, effect=8), cohort(2, effect=8)
    refits = {"kmeans": refit(training, STORED["k-means"], Choice(export=True))}
    result = validate((training, None), refits, {"new": (new, None)})["kmeans", "new"]
    assert result.calls == new.classes
    assert result.scores["accuracy"].value == 1


def edited(path, edit):
    content = json.loads(path.read_text())
    edit(content)
    path.write_text(json.dumps(content, indent=2))


@pytest.mark.parametrize("name", ["collections.Counter", "sklearn.utils.Bunch", "sklearn.base.clone"])
def test_a_file_cannot_name_other_code(name, tmp_path):
    path = saved(tmp_path / "model.json", cohort(1), experiment_of(classifier=KNN))
    edited(path, lambda content: content["stages"][0]["classifier"]["params"].update(metric={"class": name}))
    with pytest.raises(InputError, match=f"runs '{name}'.*--code-dir"):
        predict(path, cohort(2).expression)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda content: content.update(version=3), "version 3.*Upgrade"),
        (lambda content: content.pop("format"), "not a genesieve model"),
        (lambda content: content.pop("stages"), "damaged"),
        (lambda content: content.pop("platform"), "damaged"),
        (lambda content: content["genes"].pop(0), "damaged"),
        (lambda content: content["panel"].pop(), "damaged"),
        (lambda content: content.update(classes=["tumour", "tumour"]), "damaged"),
        (lambda content: content.update(panel=[0, 1, -1]), "damaged"),
        (lambda content: content.update(panel=[0, 1, 1]), "damaged"),
        (lambda content: content.update(panel=[0, 1, 120]), "damaged"),
        (lambda content: content.update(kept=[*content["kept"][:-1], 500]), "damaged"),
        (
            lambda content: content["platform"].update(columns=[-1, *content["platform"]["columns"][1:]]),
            "damaged",
        ),
        (lambda content: content["stages"][0].update(kind="other"), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(edit, message, tmp_path):
    edited(saved(tmp_path / "models/model.json", cohort(1)), edit)
    with pytest.raises(InputError, match=message):
        predict(tmp_path, cohort(2).expression)


@pytest.mark.parametrize(("key", "value"), [("column", -1), ("column", 3), ("left", 0), ("right", 999)])
def test_an_index_out_of_range_deep_in_a_tree_is_refused(key, value, tmp_path):
    def edit(content):
        (tree,) = content["stages"][-1]["trees"]
        tree[key][max(node for node, child in enumerate(tree["left"]) if child > 0)] = value

    experiment = experiment_of(classifier=made("sklearn.tree.DecisionTreeClassifier"))
    path = saved(tmp_path / "model.json", cohort(1, effect=0.5), experiment)
    edited(path, edit)
    with pytest.raises(InputError, match="damaged"):
        predict(path, cohort(2).expression)


def test_a_file_may_be_indented_anew_but_not_cut_off(tmp_path):
    path, new = saved(tmp_path / "study/models/model.json", cohort(1)), cohort(2).expression
    expected = predict(tmp_path, new)
    edited(path, lambda content: None)
    assert predict(tmp_path, new).equals(expected)
    path.write_text(path.read_text()[:-200])
    with pytest.raises(InputError, match="damaged"):
        predict(tmp_path, new)


def test_format_version_1_gives_the_calls_that_it_always_gave():
    """Never make these files again: they stand for the models that users have saved."""
    table, notes = predicted(HERE / "version_1.json", HERE / "version_1_samples.tsv")
    expected = read_calls(HERE / "version_1_calls.tsv")
    assert not notes
    assert table.prediction.tolist() == expected.prediction.tolist()
    np.testing.assert_allclose(table.iloc[:, 1:], expected.iloc[:, 1:], atol=1e-6)
