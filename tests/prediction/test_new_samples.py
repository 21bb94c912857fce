"""How new samples are matched to a model, and judged to be on its platform or not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from genesieve import predict
from genesieve.data.annotation import shipped_table
from genesieve.data.matching import Genes, matches
from genesieve.errors import InputError
from genesieve.evaluation.calibration import fitted_sharpness, log_probabilities
from tests.prediction.cohorts import COUNTS, cohort, experiment_of, predicted, saved

STEPS = {"counts": COUNTS, "references": ("reference_genes", "log2"), "cpm": ("cpm", "log2"), "logged": ()}
PANEL = ["gene0", "gene1", "gene2"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return {
        name: saved(folder / name, cohort(1, counts=bool(steps)), experiment_of(steps=steps))
        for name, steps in STEPS.items()
    }


@pytest.mark.parametrize("kind", STEPS)
def test_a_sample_gets_the_same_alone_and_in_any_table(kind, models, tmp_path):
    path, new = models[kind], cohort(2, counts=kind != "logged")
    frame = new.expression
    table, notes = predicted(path, frame)
    assert not notes
    assert (table.prediction == new.labels).mean() > 0.85
    assert predict(path, frame.iloc[3]).equals(table[3:4])
    assert predict(path, frame[1::2]).equals(table[1::2])  # one class
    assert predict(path, frame.T[::-1]).equals(table)
    assert predict(path, frame.assign(other=1e6)).equals(table)
    for form, rows in ((frame.T[::-1], 40), (frame, 40), (frame[:1], 1), (frame[:1].T, 1)):
        form.to_csv(tmp_path / "new.csv")
        assert predict(path, tmp_path / "new.csv").equals(table[:rows])


@pytest.mark.parametrize("kind", ["counts", "cpm", "logged"])
def test_a_model_of_all_genes_bears_the_loss_of_some(kind, models):
    path, frame = models[kind], cohort(2, counts=kind != "logged").expression
    fewer = predict(path, frame.iloc[:, :90])
    assert predict(path, frame.iloc[3, :90]).equals(fewer[3:4])
    np.testing.assert_allclose(
        fewer.p_tumour, predict(path, frame).p_tumour, atol=0 if kind == "logged" else 0.15
    )


@pytest.mark.parametrize("kind", STEPS)
def test_missing_values_are_the_same_alone(kind, models):
    frame = cohort(2, counts=kind != "logged").expression.copy()
    frame.iloc[0, [0, 50]] = frame.iloc[1, :2] = frame.iloc[2, 100:] = np.nan
    frame.iloc[3] = 0
    table, notes = predicted(models[kind], frame)
    assert table.index[table.prediction.isna()].tolist() == ["s2_1", "s2_3"]
    assert "1 missing value of gene0" in notes
    for row in range(5):
        alone = predicted(models[kind], frame.iloc[row])[0]
        np.testing.assert_array_equal(alone.p_tumour, table.p_tumour[row : row + 1])


def test_ensembl_ids_find_symbols_and_the_reverse(tmp_path):
    ids = dict(list({symbol: own for own, symbol in shipped_table("ensembl").items()}.items())[:120])
    symbols, versioned = list(ids), [f"{own}.7" for own in ids.values()]
    for ours, theirs in ((symbols, versioned), (versioned, symbols)):
        path = saved(tmp_path / "model.json", cohort(1, genes=ours))
        table, notes = predicted(path, cohort(2, genes=theirs).expression.T[::-1])
        assert table.equals(predict(path, cohort(2, genes=ours).expression))
        assert f"as {theirs[0]}" in notes


@pytest.mark.parametrize(
    ("wanted", "present", "expected"),
    [
        ("A A#2 B", "B A A", [[1], [2], [0]]),
        ("A A#2", "A#2 A", [[1], [0]]),
        ("A B", "A B A", [[0, 2], [1]]),
        ("p1=X p2=X", "p2=X", [[], [0]]),  # the gene's other probe is no stand-in
        ("p1=X p2=Y", "q1=X q2=Z q3=X", [[0, 2], []]),
        ("unnamed#1", "unnamed#1", [[]]),
    ],
)
def test_genes_are_matched_by_id_and_then_by_symbol(wanted, present, expected):
    def genes(text):
        return Genes(*zip(*(word.partition("=")[::2] for word in text.split()), strict=True))

    assert matches(genes(wanted), genes(present)) == expected


def test_a_repeated_panel_id_is_paired_in_order_with_a_warning(tmp_path):
    genes = ["A", "A#2", *(f"gene{column}" for column in range(2, 120))]
    path, frame = saved(tmp_path / "model.json", cohort(1, genes=genes)), cohort(2, genes=genes).expression
    table, notes = predicted(path, frame.rename(columns={"A#2": "A"}))
    assert table.equals(predict(path, frame))
    assert "same order" in notes


def test_missing_panel_genes_are_named_with_a_remedy_that_works(models, tmp_path):
    new = cohort(2, counts=True)
    frame = new.expression.drop(columns=["gene1", "gene77"])
    with pytest.raises(InputError, match=r"lack 1 of the model's 3 genes: gene1\..*keep_genes"):
        predict(models["counts"], frame)
    experiment = experiment_of(steps=[{"keep_genes": list(frame)}, *COUNTS])
    table = predict(saved(tmp_path / "model.json", cohort(1, counts=True), experiment), frame)
    assert (table.prediction == new.labels).mean() > 0.8


OTHER_SCALES = {
    "times 1000": ("logged", lambda X: 1000 * X),
    "shifted": ("logged", lambda X: X + 2),
    "z-scores": ("logged", lambda X: (X - X.mean()) / X.std()),
    "log ratios": ("logged", lambda X: X - X.mean()),
    "gene effects": ("logged", lambda X: X + np.random.default_rng(0).normal(0, 1, X.shape[1])),
    "centred counts": ("references", lambda X: np.log2(X + 1) - np.log2(X + 1).mean()),
    "gene lengths": ("references", lambda X: X / np.random.default_rng(0).lognormal(0, 0.7, X.shape[1])),
}


@pytest.mark.parametrize("name", OTHER_SCALES)
def test_another_platform_is_refused_unless_it_is_to_be_standardised(name, models):
    kind, change = OTHER_SCALES[name]
    new = cohort(2, n=60, counts=kind != "logged")
    frame = change(new.expression)
    with pytest.raises(InputError, match=r"--scale own.*assumes about the training mix.*50% tumour"):
        predict(models[kind], frame)
    table, notes = predicted(models[kind], frame, scale="own")
    assert "standardised on its own" in notes
    assert (table.prediction == new.labels).mean() > 0.75
    with pytest.raises(InputError, match=r"20 or more.*have 19"):
        predict(models[kind], frame[:19], scale="own")


@pytest.mark.parametrize("kind", STEPS)
@pytest.mark.parametrize("rows", [slice(None), slice(1, None, 2), slice(1)], ids=["all", "one class", "one"])
def test_a_log_that_is_taken_or_left_out_changes_no_call(kind, rows, models):
    frame = cohort(2, counts=kind != "logged").expression[rows]
    table, notes = predicted(models[kind], 2**frame - 1 if kind == "logged" else np.log2(frame + 1))
    assert "log2" in notes
    np.testing.assert_allclose(table.p_tumour, predict(models[kind], frame).p_tumour, atol=1e-5)


def test_a_standardised_cohort_is_scored_as_z_scores_are(models):
    training, frame = cohort(1), cohort(2).expression
    svm = make_pipeline(StandardScaler(), SVC(kernel="linear")).fit(training.expression[PANEL], training.y)
    margins = svm[-1].decision_function(StandardScaler().fit_transform(frame[PANEL]))
    table = predicted(models["logged"], frame + 5, scale="own")[0]
    np.testing.assert_allclose(table.p_tumour, expit(2 * 0.8 * margins), atol=1e-6)


def test_a_panel_of_counts_is_not_its_own_measure_of_depth(tmp_path):
    def with_twelve_markers(seed):
        own = cohort(seed, counts=True, effect=0)
        return replace(own, matrix=own.matrix * np.where(np.outer(own.y, np.arange(120) < 12), 8, 1))

    experiment = experiment_of(steps=COUNTS)
    experiment = replace(experiment, estimator=experiment.estimator | {"params": {"n_genes": 12}})
    path, new = saved(tmp_path / "model.json", with_twelve_markers(1), experiment), with_twelve_markers(2)
    assert (
        predicted(path, new.expression.iloc[:, :12], scale="own")[0].prediction == new.labels
    ).mean() > 0.9


@pytest.mark.parametrize(
    ("kind", "change"), [("logged", lambda row: 2**row), ("counts", lambda row: row - 500)]
)
def test_one_strange_sample_gets_no_call_and_changes_no_other(kind, change, models):
    frame = cohort(2, counts=kind != "logged").expression
    table, notes = predicted(models[kind], pd.concat([change(frame[:1]), frame[1:]]))
    assert table.iloc[0].isna().all()
    assert "No call for 1 sample" in notes
    assert table[1:].equals(predict(models[kind], frame[1:]))


def test_a_cohort_of_mixed_scales_is_refused(models):
    frame = cohort(2).expression
    with pytest.raises(InputError, match="look logged, unlike the rest"):
        predict(models["logged"], pd.concat([frame[:10], 2 ** frame[10:]]), scale="own")


def test_scale_same_overrules_the_check_of_the_cohort(models):
    frame = cohort(2).expression
    shifted = frame + np.random.default_rng(0).normal(0, 0.7, 120)
    with pytest.raises(InputError, match="No call was made"):
        predict(models["logged"], shifted)
    assert predicted(models["logged"], shifted, scale="same")[0].prediction.notna().mean() > 0.9
    assert "can go unnoticed" in predicted(models["logged"], frame[PANEL])[1]


@pytest.mark.parametrize("factor", [0.25, 4])
def test_calibration_recovers_the_true_log_odds(factor):
    random = np.random.default_rng(0)
    odds = random.normal(0, 2, 4000)
    y = (random.random(4000) < expit(odds)).astype(int)
    assert fitted_sharpness(np.column_stack([0 * odds, odds / factor]), y) == pytest.approx(factor, rel=0.15)


def test_scores_of_noise_give_the_classes_shares_and_keep_their_calls():
    y, noise = (np.arange(1000) < 100).astype(int), np.random.default_rng(0).normal(-2, 1, 1000)
    scores = np.column_stack([0 * noise, noise])
    probabilities = np.exp(log_probabilities(scores, fitted_sharpness(scores, y), [900, 100]))
    np.testing.assert_allclose(probabilities[noise < 0, 1], 0.1, atol=0.05)
    np.testing.assert_array_equal(probabilities.argmax(axis=1), noise > 0)
    np.testing.assert_array_equal(probabilities[:, 1].argsort(), noise.argsort())
