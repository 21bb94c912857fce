"""Sample sheets that invite a false finding: the cases in tests/cases, and another form of each."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesieve import predict, read_dataset
from genesieve.cli.commands import main
from genesieve.data.prepare import prepare
from genesieve.data.roles import CIRCULAR
from genesieve.data.scale import on_log_scale, suggest_preprocessing
from genesieve.planning.plan import Plan
from tests.deployment.runs import GENESIEVE, run
from tests.prediction.cohorts import experiment_of, listed, saved
from tools.in_process import scores_of

CASES = Path(__file__).parents[1] / "cases"
N = 60
IDS, CLASS = [f"S{row:02}" for row in range(N)], np.arange(N) // 30
PATIENT = np.arange(N) // 3
FOLLOWS_CLASS = CLASS ^ (np.arange(N) % 7 == 0)


def noise(seed, n_rows=N, n_genes=200):
    return np.random.default_rng(seed).normal(size=(n_rows, n_genes))


def shifted(by, genes):
    return np.outer(by, np.isin(np.arange(200), genes))


def answer_for(folder, label_column="class"):
    """The dataset and the answer, as the workflow gets them."""
    entry = {"expression": "x.csv", "labels": "labels.csv", "label_column": label_column}
    study = {"task": "classification", "datasets": ["x"], "repeats": 3, "methods": {"F_test": {}}}
    study = Plan({"base_dir": str(folder), "datasets": {"x": entry}, "studies": {"s": study}}).studies["s"]
    recipe = study.datasets["x"].recipe
    data = prepare(recipe, recipe.files, [])
    return data, scores_of(
        data, study.experiments_on("x"), study.methods, study.metric, study.max_genes
    ).answer


@pytest.fixture
def made_up(tmp_path):
    def write(values, ids=IDS, classes=CLASS, **columns):
        pd.DataFrame(values, ids).add_prefix("g").T.to_csv(tmp_path / "x.csv")
        pd.DataFrame({"class": [f"type{label}" for label in classes], **columns}, ids).to_csv(
            tmp_path / "labels.csv"
        )
        return tmp_path

    return write


def verdicts(answer):
    return {name: link.verdict for link in answer.links for name in link.columns}


def test_confounder(tmp_path):
    folder = shutil.copytree(CASES / "confounder", tmp_path / "case")
    options = "--labels labels.csv --label-column class --task classification --methods F_test --repeats 3"
    said = " ".join(run(folder, *GENESIEVE, "compare", "x.csv", *options.split(), "--offline").split())
    assert "Confounded: in x, the classes differ in 'sex'" in said
    assert pd.read_table(folder / "results/x/classification/answer.tsv").finding[0] == "confounded"


def test_real_effect_beside_a_confounder():
    _, answer = answer_for(CASES / "real_effect_beside_a_confounder")
    assert (answer.finding, verdicts(answer)) == ("signal", {"sex": "accompanies"})


AGE = 45 + 20 * CLASS + np.random.default_rng(5).normal(0, 8, N)
CONFOUNDERS = {
    "country": (np.array(["Peru", "Mali"])[FOLLOWS_CLASS], 3 * FOLLOWS_CLASS),
    "year": (2010 + 2 * FOLLOWS_CLASS + np.arange(N) % 2, 3 * FOLLOWS_CLASS),
    "age": (AGE.round(1), AGE / 4),
}


@pytest.mark.parametrize("name", CONFOUNDERS)
def test_any_column_can_confound_and_a_real_effect_survives_it(name, made_up):
    cells, effect = CONFOUNDERS[name]
    values = 8 + noise(0) + shifted(effect, range(10))
    others = {f"fact{at}": np.random.default_rng(at).integers(3, size=N) for at in range(10)}
    _, answer = answer_for(made_up(values, **{name: cells}, **others))
    assert (answer.finding, verdicts(answer)) == ("confounded", {name: "confounds"})
    _, answer = answer_for(made_up(values + shifted(3 * CLASS, range(10, 20)), **{name: cells}))
    assert (answer.finding, verdicts(answer)) == ("signal", {name: "accompanies"})


@pytest.mark.parametrize(("name", "finding"), [("histology", "signal"), ("plate", "confounded")])
def test_a_column_that_restates_the_class_confounds_only_as_a_batch(name, finding, made_up):
    finer = 2 * CLASS + np.arange(N) % 2
    values = 8 + noise(0) + shifted(3 * CLASS + finer, range(10))
    assert answer_for(made_up(values, **{name: [f"kind{code}" for code in finer]}))[1].finding == finding


def test_a_targeted_panel_of_mostly_induced_genes_is_not_confounded(made_up):
    random = np.random.default_rng(0)
    means = (
        random.lognormal(5, 1, 60)
        * random.lognormal(0, 0.2, (N, 1))
        * 4.0 ** np.outer(CLASS, np.arange(60) < 45)
    )
    assert answer_for(made_up(random.poisson(random.gamma(20, means / 20))))[1].finding == "signal"


def test_depth_in_logged_values_still_confounds(made_up):
    assert answer_for(made_up(8 + 0.5 * noise(0) + CLASS[:, None]))[1].finding == "confounded"


def test_unnamed_patients():
    data, answer = answer_for(CASES / "unnamed_patients")
    assert (answer.finding, data.groups) == ("no signal", [sample[:3] for sample in data.samples])


PATIENT_VALUES = 8 + 0.6 * noise(0, 20)[PATIENT] + noise(1)


def read_groups(values=PATIENT_VALUES, ids=IDS, **columns):
    sheet = pd.DataFrame({"class": CLASS, **columns}, ids)
    data = read_dataset(pd.DataFrame(values, ids).add_prefix("g"), sheet, label_column="class")
    return data, data.groups and pd.factorize(np.array(data.groups))[0].tolist()


@pytest.mark.parametrize("name", ["ID", "MRN", "record_id", "eid", "study_id"])
def test_a_column_of_any_name_groups_if_its_samples_are_alike(name):
    data, groups = read_groups(age=40 + PATIENT // 2, **{name: 7000 + 13 * PATIENT})
    assert (groups, data.columns[name].role, data.batches) == (PATIENT.tolist(), "group", {})
    data, groups = read_groups(8 + noise(1), **{name: 7000 + 13 * PATIENT})
    assert (groups, data.batches) == (None, {})


@pytest.mark.parametrize(
    "form", ["{patient}{letter}", "visit{visit}.pt{patient}", "run7-{patient}-L00{visit}"]
)
def test_a_part_of_the_ids_or_of_a_title_groups(form):
    names = [form.format(patient=100 + row // 3, visit=row % 3, letter="ABC"[row % 3]) for row in range(N)]
    assert read_groups(ids=names)[1] == PATIENT.tolist()
    assert read_groups(title=[f"Biopsy {name}" for name in names])[1] == PATIENT.tolist()
    assert read_groups(8 + noise(1), ids=names)[1] is None


def test_marker_names_the_label():
    data, answer = answer_for(CASES / "marker_names_the_label", "TP53")
    assert answer.finding == "signal"
    assert {data.genes[genes[0]] for genes in answer.fold_genes} == {"TP53"}


def test_a_marker_that_names_the_label_stays_with_genes_in_columns(tmp_path):
    values = pd.DataFrame(8 + noise(0), IDS).add_prefix("g").rename(columns={"g7": "ERBB2"})
    values.to_csv(tmp_path / "x.csv")
    labels = pd.DataFrame({"erbb2": np.where(values.ERBB2 > 8, "amplified", "normal")}, IDS)
    assert "ERBB2" in read_dataset(tmp_path / "x.csv", labels, label_column="erbb2").genes


def test_stray_classes():
    data, answer = answer_for(CASES / "stray_classes")
    assert (data.class_names.tolist(), answer.chance) == (["normal", "tumour"], pytest.approx(0.5))
    assert "cannot be both learnt and tested: donor A, donor B" in " ".join(data.notes)


def test_a_class_of_one_patient_is_left_out(made_up):
    classes = np.where(PATIENT == 0, 2, CLASS)
    data, _ = answer_for(made_up(PATIENT_VALUES, classes=classes, patient=PATIENT))
    assert (len(data.samples), data.n_classes) == (57, 2)


def test_classes_keeps_those_classes_in_a_folder_of_their_own(made_up, monkeypatch, capsys):
    monkeypatch.chdir(made_up(8 + noise(0), classes=np.array(["0", "1", "2, NOS"] * 20)))
    launched = []
    monkeypatch.setattr(
        "genesieve.cli.own_data.launch", lambda config, _, on_locked: launched.append(config) or on_locked()
    )
    for classes in ("type0,TYPE1", 'type0,"type2, NOS"'):
        main(["compare", "x.csv", "--labels", "labels.csv", "--classes", classes])
    assert "type0 (20), type2, NOS (20)\n" in capsys.readouterr().out
    assert [config["outdir"] for config in launched] == ["results/x", "results/x-2"]
    assert Plan(launched[0]).studies["clustering"].datasets["x"].recipe.keep_classes == ("type0", "TYPE1")
    assert main(["compare", "x.csv", "--labels", "labels.csv", "--classes", "type0,typ1"]) == 2
    assert "Did you mean 'type1'" in capsys.readouterr().err


def test_the_subtypes_of_discover_as_labels_get_a_warning():
    subtypes = pd.DataFrame(
        {"dataset": "x", "sample": IDS, "subtype": 1 + CLASS, "confidence": 1 - CLASS / 2}
    )
    data = read_dataset(
        pd.DataFrame(8 + noise(0), IDS).add_prefix("g"), subtypes.assign(outlier=PATIENT == 0)
    )
    assert CIRCULAR in data.notes and data.n_classes == 2


def fold_changes(data):
    logs = on_log_scale(data)
    return np.abs(logs[data.y == 0].mean(axis=0) - logs[data.y == 1].mean(axis=0))


def test_log_intensities():
    data = read_dataset(CASES / "log_intensities/x.csv", CASES / "log_intensities/labels.csv")
    assert suggest_preprocessing(data)[0] == []
    assert fold_changes(data).max() == pytest.approx(3, abs=0.5)


def test_higher_log_intensities_with_gaps_are_left_as_they_are():
    values = pd.DataFrame(np.linspace(22, 38, 200) + 0.4 * noise(0), IDS).add_prefix("g")
    assert suggest_preprocessing(read_dataset(values.mask(noise(1) > 1.5)))[0] == []
    assert "log2" in suggest_preprocessing(read_dataset(2 ** (values / 3 - 7.4)))[0]


def test_a_protein_that_every_knockout_lacks_is_the_marker(made_up, tmp_path):
    def proteins(seed):
        values = 20 + noise(seed)
        values[(noise(seed + 1) > 2) | (shifted(CLASS, [7]) > 0)] = np.nan
        return values

    data, answer = answer_for(made_up(proteins(0)))
    assert answer.finding == "signal" and "whether g7 was measured" in " ".join(data.notes)
    assert fold_changes(data).argmax() == 7
    path = saved(
        tmp_path / "model.json", data, experiment_of(listed("F_test", n_genes=1), data.suggested_steps)
    )
    knockouts = pd.DataFrame(proteins(2), IDS).add_prefix("g")[30:]
    assert set(predict(path, knockouts).prediction) == {"type1"}


def test_gene_columns():
    assert read_dataset(CASES / "gene_columns/x.gct").genes[:2] == ["ENSG00000141510.5", "ENSG00000091831.5"]


def test_gene_columns_after_row_numbers_from_one(tmp_path):
    rows = "".join(
        f"{at}\tchr{at}\t{gene}\t{at}\t5\t{9 - at}\n" for at, gene in enumerate(["TP53", "MYC", "EGFR"], 1)
    )
    (tmp_path / "x.gct").write_text(f"#1.3\n3\t3\t2\t0\nid\tlocus\tgene_symbol\ta\tb\tc\n{rows}")
    assert read_dataset(tmp_path / "x.gct").genes == ["TP53", "MYC", "EGFR"]


def test_inspect_shows_each_columns_role_and_why(made_up, capsys):
    folder = made_up(PATIENT_VALUES, MRN=PATIENT + 500, plate=np.arange(N) % 2, age=AGE, lab="ours")
    main(
        ["inspect", str(folder / "x.csv"), "--labels", str(folder / "labels.csv"), "--label-column", "class"]
    )
    said = capsys.readouterr().out
    for line in (
        "class (as you asked): class",
        "are alike): MRN",
        "batch (by its name): plate",
        "number (by its values): age",
    ):
        assert line in said
