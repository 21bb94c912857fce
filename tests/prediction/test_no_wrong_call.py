"""New samples that invite confident wrong calls. Each gets the right calls, or none."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesieve import predict, read_dataset
from genesieve.cli.commands import main
from genesieve.data.sharing import on_shared_genes
from genesieve.errors import InputError
from tests.deployment.runs import GENESIEVE, run
from tests.prediction.cohorts import cohort, experiment_of, listed, predicted, read_calls, saved

CASES = Path(__file__).parents[1] / "cases"
NEW = CASES / "new_samples"
COMPARE = [*GENESIEVE, "compare", "x.csv", "--labels", "labels.csv", "--task", "classification", "--offline"]
QUICK = ["--methods", "F_test", "--repeats", "1"]
WITH_REFERENCES = ("reference_genes", "log2")


def samples_of(name):
    return pd.read_csv(NEW / f"{name}.csv", index_col=0).T


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = shutil.copytree(NEW, tmp_path_factory.mktemp("new") / "samples")
    said = " ".join(run(folder, *COMPARE, *QUICK).split())
    assert "measure these reference genes too" in said
    return folder / "results/x"


@pytest.fixture(scope="module")
def tumours():
    """As counts."""
    return (2 ** samples_of("one_class_other_unit") - 1).round()


def genes_to_measure(results):
    tables = (
        pd.read_table(results / "classification" / f"{name}.tsv") for name in ("panel", "reference_genes")
    )
    return list(dict.fromkeys(gene for table in tables for gene in table.gene))


def test_one_class_other_unit(results, tumours):
    table, notes = predicted(results, NEW / "one_class_other_unit.csv")
    assert table.prediction.tolist() == ["tumour"] * 40
    assert "after undoing their log2" in notes
    np.testing.assert_allclose(table.p_tumour, predict(results, tumours).p_tumour, atol=1e-4)


@pytest.mark.parametrize("logged", [np.log1p, lambda X: np.log10(X + 1), lambda X: np.log2((X + 0.5) / 200)])
def test_other_logs_are_undone_too(logged, results, tumours):
    assert set(predicted(results, logged(tumours))[0].prediction) == {"tumour"}


def test_panel_genes_only(results, tumours):
    references = pd.read_table(results / "classification/reference_genes.tsv")
    assert list(references) == ["dataset", "gene", "symbol"] and len(references) == 10
    with pytest.raises(InputError, match=f"reference genes.*{references.gene[0]}.*reference_genes.tsv"):
        predict(results, NEW / "panel_genes_only.csv")

    measured, whole = tumours[genes_to_measure(results)], predict(results, tumours)
    assert set(whole.prediction) == {"tumour"}
    assert predict(results, measured).equals(whole)
    assert predict(results, measured[:1]).equals(whole[:1])
    np.testing.assert_allclose(predict(results, 7 * measured).p_tumour, whole.p_tumour, atol=1e-6)
    np.testing.assert_allclose(
        predicted(results, np.log2(measured + 1))[0].p_tumour, whole.p_tumour, atol=1e-6
    )


def test_one_reference_gene_may_be_absent_or_zero_filled(results, tumours):
    last = genes_to_measure(results)[-1]
    for samples in (tumours.drop(columns=last), tumours.assign(**{last: 0})):
        table, notes = predicted(results, samples)
        assert set(table.prediction) == {"tumour"}
        assert f"without {last}" in notes


def test_a_released_model_says_that_it_needs_all_genes():
    here = Path(__file__).parent
    samples = pd.read_table(here / "version_1_samples.tsv", index_col=0)
    with pytest.raises(InputError, match="needs all genes, for its step median_ratio"):
        predict(here / "version_1.json", samples[:8])


@pytest.mark.parametrize("scale", ["auto", "same", "own"])
def test_zero_filled(scale, results):
    marker = genes_to_measure(results)[0]
    for samples in (
        samples_of("zero_filled"),
        samples_of("zero_filled")[:1],
        samples_of("zero_filled").replace(0, np.nan),
    ):
        with pytest.raises(InputError, match=f"only zeros or blanks.*{marker}"):
            predict(results, samples, scale=scale)


def test_only_the_samples_that_were_zero_filled_lose_their_calls(results, tumours):
    merged = tumours.copy()
    merged.loc[merged.index[:15], genes_to_measure(results)[0]] = 0
    assert predicted(results, merged)[0].prediction.fillna("").tolist() == [""] * 15 + ["tumour"] * 25


def test_a_gene_that_one_class_lacks_may_be_zero_throughout(tmp_path):
    training, normals = cohort(1, counts=True), cohort(2, counts=True).expression[::2]
    training.matrix[::2, 0] = 0
    path = saved(
        tmp_path / "model.json", training, experiment_of(listed("F_test", n_genes=1), WITH_REFERENCES)
    )
    assert set(predict(path, normals.assign(gene0=0)).prediction) == {"normal"}


@pytest.mark.parametrize("scale", ["auto", "same", "own"])
def test_unrelated_samples(scale, results, tumours):
    noise = samples_of("unrelated_samples")
    with pytest.raises(InputError, match="No call was made"):
        predict(results, noise, scale=scale)
    table = predicted(results, pd.concat([samples_of("x"), noise[:3]]), scale=scale)[0]
    assert table.index[table.prediction.isna()].tolist() == noise.index[:3].tolist()


def test_noise_gets_no_call_among_log_ratios(tmp_path):
    def log_ratios(seed):
        """No gene is stronger than another, and many vary together."""
        data, random = cohort(seed, n=60), np.random.default_rng(seed)
        programme = np.outer(random.normal(size=60), np.random.default_rng(0).normal(0, 0.7, 120))
        data.matrix[:] += programme - data.matrix.mean(axis=0)
        return data

    path, new = saved(tmp_path / "model.json", log_ratios(1)), log_ratios(2).expression
    assert predict(path, new[::2]).prediction.notna().all()
    noise = pd.DataFrame(
        np.random.default_rng(3).normal(0, new.stack().std(), new.shape), new.index, new.columns
    )
    with pytest.raises(InputError, match="No call was made"):
        predict(path, noise)


def test_par_y_twin(tmp_path):
    case = CASES / "par_y_twin"
    training = read_dataset(case / "x.csv", case / "labels.csv")
    path = saved(tmp_path / "model.json", training, experiment_of(listed("F_test", n_genes=1)))
    new = pd.read_csv(case / "new.csv", index_col=0)
    for empty in (0, np.nan, -9.97):
        new.loc[new.index.str.endswith("_PAR_Y")] = empty
        assert predicted(path, new)[0].prediction.tolist() == ["low", "high"] * 6


def test_validation_is_training(tmp_path):
    folder = shutil.copytree(NEW, tmp_path / "case")
    said = run(folder, *COMPARE, *QUICK, "--validate-on", "other.csv", "other_labels.csv", succeeds=False)
    assert "it has 40 samples of the training data" in said


@pytest.mark.parametrize("unit", ["z-scores", "per million"])
def test_a_few_training_samples_are_found_in_a_cohort_of_another_unit(unit):
    training, other = cohort(1, counts=True), cohort(2, counts=True)
    for n_copies in (0, 3):
        other.matrix[:n_copies] = training.matrix[:n_copies]
        rates = other.expression * np.random.default_rng(0).lognormal(size=120)
        logs = np.log2(1e6 * rates.div(rates.sum(axis=1), axis=0) + 1)
        values = (logs - logs.mean()) / logs.std() if unit == "z-scores" else 2**logs
        datasets = {"ours": training, "theirs": read_dataset(values, other.labels)}
        if not n_copies:
            assert on_shared_genes(datasets, {}).genes == training.genes
    with pytest.raises(InputError, match=r"3 samples of the training data.*s2_0, s2_1, s2_2\."):
        on_shared_genes(datasets, {})


def test_kidney_tumours_get_no_more_wrong_calls_in_other_forms(mirror, tmp_path):
    tumours, normals = (
        pd.read_table(mirror / f"kich-rsem-count-tcga{kind}.txt.gz", index_col=0).iloc[:, 1:]
        for kind in ("-t", "")
    )
    training = pd.concat([tumours.iloc[:, :20], normals.iloc[:, :15]], axis=1)
    training.to_csv(tmp_path / "x.csv")
    pd.Series(["tumour"] * 20 + ["normal"] * 15, training.columns, name="class").to_csv(
        tmp_path / "labels.csv"
    )
    run(tmp_path, *COMPARE, "--methods", "F_test,elastic_net", "--repeats", "2")
    results, counts = tmp_path / "results/x", tumours.iloc[:, 20:]

    def calls(table):
        table.to_csv(tmp_path / "new.csv")
        (out := tmp_path / "calls.tsv").unlink(missing_ok=True)
        return (
            None
            if main(["predict", str(results), str(tmp_path / "new.csv"), "--out", str(out)])
            else read_calls(out)
        )

    expected = calls(counts).prediction
    assert (expected == "tumour").sum() >= 38
    assert calls(np.log2(counts + 1)).prediction.equals(expected)
    assert calls(counts.loc[genes_to_measure(results)]).prediction.equals(expected)
    rates = counts.div(np.random.default_rng(0).lognormal(7.7, 0.7, len(counts)), axis=0)
    assert calls(1e6 * rates / rates.sum()) is None
