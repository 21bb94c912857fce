"""Discovery in configs, in the plan and through the commands."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from genesieve.cli.commands import main
from genesieve.config.loading import read_config
from genesieve.config.tasks import DISCOVERY
from genesieve.errors import InputError
from genesieve.evaluation.predictors.gram import gram_of
from genesieve.planning.ownership import TABLES_AND_FIGURES
from genesieve.planning.plan import Plan
from genesieve.tasks.discovery.model import left_out_distances

GENES = [f"RPL{number}" for number in (3, 4, 5, 6, 7, 8, 9, 10, 11, 12)] + [f"g{j}" for j in range(140)]


def cohort(sizes, seed=0):
    """Genes × samples, and each sample's subtype, which raises ten genes."""
    truth = np.repeat(range(len(sizes)), sizes)
    raised = 4 * (np.arange(len(GENES))[:, None] // 10 == truth) * (len(sizes) > 1)
    values = 8 + raised + np.random.default_rng(seed).normal(size=raised.shape)
    return pd.DataFrame(values, GENES, [f"s{seed}_{i}" for i in range(len(truth))]), truth


def run(folder, *arguments):
    command = [sys.executable, "-m", "genesieve", *arguments, "--offline"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return " ".join(done.stdout.split())


def read(path):
    return pd.read_csv(path, sep="\t")


def plan_of(study=None, **datasets):
    study = {"task": "discovery", "datasets": ["acc_chol_ucs"], **(study or {})}
    return Plan({"studies": {"s": study}, "datasets": datasets})


def test_discover_finds_describes_and_predicts_subtypes(tmp_path, capsys):
    values, truth = cohort([16, 12, 8])
    values.to_csv(tmp_path / "x.csv")
    facts = {
        "<b>stage": np.array(["=I", "$II$", "III"])[truth],
        "OS.time": 1000 - 300 * truth + np.arange(36),
    }
    pd.DataFrame({**facts, "OS": 1}, values.columns)[:0:-1].to_csv(
        tmp_path / "facts.csv", index_label="sample"
    )
    said = run(tmp_path, "discover", "x.csv", "--annotations", "facts.csv", "--k", "2-4", "--repeats", "8")
    assert "3 subtypes, of 16, 12 and 8 samples" in said and "says nothing of 1 sample" in said

    out = tmp_path / "results/x"
    folder, study = out / "discovery", read_config(out / "config.yaml")["studies"]["discovery"]
    assert (study["k"], study["repeats"], list(study["methods"])) == ([2, 3, 4], 8, ["kmeans", "NMF", "Ward"])
    answer, subtypes, markers = (read(folder / f"{name}.tsv") for name in ("answer", "subtypes", "markers"))
    assert " ".join(answer) == "dataset finding method metric value low high n_genes k"
    assert " ".join(subtypes).startswith("dataset sample subtype confidence")
    assert " ".join(markers).startswith("dataset subtype rank gene symbol log_fold_change")
    assert (answer.finding[0], answer.k[0], subtypes.subtype.tolist()) == ("signal", 3, (truth + 1).tolist())
    assert set(markers.query("subtype == 1 and rank <= 10").gene) == set(GENES[:10])
    assert read(folder / "associations.tsv").effect_size.tolist() == [1]
    assert read(folder / "survival.tsv").n.tolist() == [15, 12, 8]
    assert len(read(folder / "terms.tsv")) and len(read(folder / "gene_factors.tsv")) == 3 * len(GENES)
    assert {path.stem for path in folder.glob("*.tsv")} == set(DISCOVERY.tsv_files)
    written = [str(path.relative_to(folder)) for end in ("md", "png") for path in folder.glob(f"*/*.{end}")]
    assert len(list(folder.glob("figures/*.png"))) == 5 and all(map(TABLES_AND_FIGURES.fullmatch, written))
    page = (out / "report.html").read_text()
    assert "&lt;b&gt;stage" in page and "<b>stage" not in page and "Monti" in page

    new, new_truth = cohort([3, 3, 3], seed=1)
    new[::-1].to_csv(tmp_path / "new.csv")
    assert main(["predict", str(out), str(tmp_path / "new.csv"), "--out", str(tmp_path / "calls.tsv")]) == 0
    assert "3 in subtype 2" in capsys.readouterr().out
    calls = read(tmp_path / "calls.tsv")
    assert " ".join(calls) == "sample prediction p_1 p_2 p_3"
    assert calls.prediction.tolist() == (new_truth + 1).tolist()
    assert calls.iloc[:, 2:].max(axis=1).between(0.7, 0.999).all()


def test_a_config_tells_no_subtypes_from_batches(tmp_path):
    cohort([24])[0].to_csv(tmp_path / "cloud.csv")
    values, truth = cohort([12, 12])
    values.to_csv(tmp_path / "plates.csv")
    pd.DataFrame({"sample": values.columns, "tray": truth}).to_csv(tmp_path / "trays.csv", index=False)
    datasets = {
        "cloud": {"expression": "cloud.csv"},
        "plates": {"expression": "plates.csv", "annotations": "trays.csv", "batch_column": "tray"},
    }
    study = {"task": "discovery", "datasets": [*datasets, "colon"], "k": "2-3", "methods": {"kmeans": {}}}
    (tmp_path / "own.json").write_text(json.dumps({"datasets": datasets, "studies": {"s": study}}))
    said = run(tmp_path, "run", "own.json", "--outdir", "out")
    assert "cloud: No subtypes" in said and "the batches in 'tray'" in said and "colon: not run" in said

    folder = tmp_path / "out/s"
    answer, subtypes = read(folder / "answer.tsv"), read(folder / "subtypes.tsv").set_index("dataset").subtype
    assert (answer.finding.tolist(), answer.k.tolist()) == (["no signal", "confounded"], [1, 2])
    assert set(subtypes["cloud"]) == {1} and adjusted_rand_score(truth, subtypes["plates"]) == 1
    assert set(read(folder / "markers.tsv").dataset) == {"plates"}
    assert not list(folder.glob("*/markers_cloud*")) and not (folder / "models/cloud.json").exists()
    assert (
        main(["predict", str(folder), str(tmp_path / "cloud.csv"), "--out", str(tmp_path / "calls.tsv")]) == 2
    )


@pytest.mark.parametrize(
    ("n_samples", "arguments", "message"),
    [
        (8, ["discover"], "at least 10 samples, not 8"),
        (14, ["discover", "--k", "2-8"], "Keep k at 4 or less"),
        (14, ["discover", "--k", "many"], "--k: cannot read 'many'"),
        (14, ["discover", "--methods", "lasso"], "Lasso is of no use without labels"),
        (14, ["discover", "--repeats", "2"], "at least 5 repeats"),
        (14, ["compare"], "genesieve discover"),
    ],
)
def test_bad_requests_are_refused_before_anything_is_written(tmp_path, capsys, n_samples, arguments, message):
    cohort([n_samples])[0].to_csv(tmp_path / "x.csv")
    assert main([*arguments, str(tmp_path / "x.csv"), "--outdir", str(tmp_path / "out"), "--offline"]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(("k", "ks"), [("2-4", [2, 3, 4]), (3, [3]), ([5, 2], [2, 5]), ("1-2, 6", [2, 6])])
def test_k_has_several_forms(k, ks):
    for experiment in plan_of({"k": k}).studies["s"].experiments.values():
        assert experiment.predictor["params"]["ks"] == ks


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"k": "8-2"}, "cannot read"),
        ({"k": []}, "2 or more"),
        ({"k": 1}, "2 or more"),
        ({"k": "2-999999999"}, "the limit"),
        ({"k": 2.5}, "not a number of subtypes"),
        ({"folds": 3}, "'folds' means nothing in discovery"),
        ({"task": "clustering", "k": 3}, "'k' means nothing in clustering"),
        ({"methods": {"batch_only": {}}}, "no use without labels"),
    ],
)
def test_bad_studies_are_refused(study, message):
    with pytest.raises(InputError, match=message):
        plan_of(study)


def test_a_dataset_gets_the_usual_steps_unless_it_has_its_own():
    def steps(**entry):
        return plan_of(**entry).studies["s"].datasets["acc_chol_ucs"].steps

    assert steps() == steps(acc_chol_ucs={"preprocess": [{"subsample": 50}]})
    assert steps() == ("suggested", {"top_variance": 2000})
    assert steps(acc_chol_ucs={"preprocess": ["log2"]}) == ("log2",)
    assert steps(acc_chol_ucs={"preprocess": []}) == ()


def test_jobs_are_named_for_what_decides_them():
    first, other_k = plan_of(), plan_of({"k": "2-3"})
    assert first.jobs["fit"].keys() == plan_of().jobs["fit"].keys() and not first.jobs["refit"]
    assert not any(first.jobs[rule].keys() & other_k.jobs[rule].keys() for rule in ("fit", "score", "tables"))


def test_planning_loads_no_numpy():
    config = {"studies": {"s": {"task": "discovery", "datasets": ["colon"]}}}
    code = (
        f"import sys; from genesieve.planning.plan import Plan; Plan({config}); exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_probabilities_are_calibrated_without_the_samples_own_patient():
    X, y, groups = np.random.default_rng(0).normal(size=(12, 5)), np.arange(12) % 2, np.arange(12) // 3
    expected = [
        [np.linalg.norm(X[i] - X[(y == c) & (groups != groups[i])].mean(axis=0)) for c in (0, 1)]
        for i in range(12)
    ]
    np.testing.assert_allclose(left_out_distances(gram_of(X), y, groups), expected)
