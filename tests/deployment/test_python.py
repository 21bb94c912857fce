"""`genesieve.compare`, `discover` and `load_results`: the commands' results, from Python."""

import pickle
import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import genesieve
from genesieve.api.saved_inputs import save_sheet, save_values
from genesieve.data.read import read_values
from genesieve.errors import InputError
from tests.golden.runs import EXPECTED, write_cohort


def cohort(folder, name, seed, **design):
    write_cohort(folder, name, seed, **design)
    expression = pd.read_csv(folder / f"{name}.csv", index_col=0).T
    return expression, pd.read_csv(folder / f"{name}_sheet.csv", index_col=0)


def expected(run, study, table):
    return pd.read_table(EXPECTED / run / study / f"{table}.tsv")


def test_frames_give_what_the_command_gives_for_their_files(tmp_path, capsys):
    expression, sheet = cohort(tmp_path, "x", 1, effect=1.3)
    other, other_sheet = cohort(tmp_path, "other", 2, effect=1.3)
    results = genesieve.compare(
        expression,
        sheet,
        label_column="class",
        methods=["F_test", "all_genes"],
        repeats=2,
        max_genes=5,
        validate_on=(other, other_sheet["class"]),
        outdir=tmp_path / "out",
        offline=True,
        cores=2,
    )
    said = capsys.readouterr()
    assert "use these 2 genes" in said.out and "Jobs: " in said.err
    for table in ("answer", "panel", "scores", "validation"):
        ours, commands = getattr(results, table), expected("compare", "classification", table)
        assert list(ours) == ["study", *commands] and set(ours.study) == {"classification"}
        same = commands.columns.difference(["dataset", "cohort", "protocol"])
        pd.testing.assert_frame_equal(ours[same], commands[same], rtol=1e-3, check_dtype=False)
    assert results.report.is_file() and "scores" in dir(results)
    assert results.panel.gene[0] in repr(results) and results.panel.gene[0] in results._repr_html_()
    assert (results.predict(other).prediction == other_sheet["class"]).mean() > 0.8

    moved = genesieve.load_results(shutil.copytree(tmp_path / "out", tmp_path / "moved"))
    assert pickle.loads(pickle.dumps(moved)).sizes.equals(results.sizes)
    with pytest.raises(AttributeError, match="no table 'subtypes'"):
        _ = results.subtypes
    [labels] = tmp_path.glob("out/inputs/*/labels.csv")
    labels.write_text(labels.read_text().replace("normal", "healthy"))
    with pytest.raises(InputError, match=r"out of date, since labels\.csv changed"):
        genesieve.load_results(tmp_path / "out")


def test_subtypes_keep_the_samples_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expression, sheet = cohort(tmp_path, "x", 3, sizes=(16, 12, 8), effect=4)
    expression.index = sheet.index = ["=1+1", "007", "-x", *expression.index[3:]]
    sheet = sheet.rename(columns={"OS.time": "days, in all", "OS": "died"})
    results = genesieve.discover(
        expression.T, sheet, k=range(2, 5), methods=["kmeans"], repeats=8, survival=("days, in all", "died")
    )
    assert results.folder == tmp_path / "results/expression" and results.answer.k[0] == 3
    subtypes = results.subtypes.set_index("sample").subtype
    assert pd.crosstab(subtypes, sheet["class"]).max().sum() == len(sheet)
    assert set(results.survival.time) == {"days, in all"}


def test_mistakes_are_raised_in_the_commands_words(tmp_path):
    write_cohort(tmp_path, "x", 1)
    files = tmp_path / "x.csv", tmp_path / "x_sheet.csv"
    with pytest.raises(InputError, match="Did you mean 'max_genes'"):
        genesieve.compare(*files, maxgenes=3)
    with pytest.raises(InputError, match="Did you mean 'F_test'"):
        genesieve.compare(*files, label_column="class", methods="Ftest", outdir=tmp_path / "out")
    with pytest.raises(InputError, match="takes a pair"):
        genesieve.discover(*files, survival="OS")
    with pytest.raises(InputError, match="holds no results"):
        genesieve.load_results(tmp_path)


@pytest.mark.parametrize("form", ["genes in rows", "ids in a column", "sparse", "AnnData"])
def test_what_is_saved_reads_as_what_was_given(form, tmp_path):
    expression, sheet = cohort(tmp_path, "x", 1)
    genes = pd.DataFrame({"gene_symbol": expression.columns}, index=[f"id{at}" for at in range(80)])
    cells = SimpleNamespace(X=sparse.csc_array(expression), obs=sheet[["age"]].add_prefix("a/"), var=genes)
    given = {
        "genes in rows": (expression / 7).T.mask(expression.iloc[0, 0] == expression.T),
        "ids in a column": expression.reset_index(names="sample"),
        "sparse": expression.astype(pd.SparseDtype(float, 0)),
        "AnnData": cells,
    }[form]
    labels = sheet["class"].replace({"tumour": 'tumeur, "é"'})[::-1]
    files = [
        (save_values(*read_values(given, labels), tmp_path, "x"), save_sheet(labels, tmp_path, "labels"))
        for _ in range(2)
    ]
    assert files[0] == files[1]
    direct, saved = genesieve.read_dataset(given, labels), genesieve.read_dataset(*files[0])
    assert sparse.issparse(saved.matrix) == sparse.issparse(direct.matrix)
    np.testing.assert_array_equal(saved.expression, direct.expression)
    for part in ("samples", "genes", "probes", "classes", "groups", "columns"):
        assert getattr(saved, part) == getattr(direct, part)
