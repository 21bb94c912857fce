import subprocess
import sys
from pkgutil import resolve_name

import pytest

from genesieve.config.loading import BUNDLED, parse_yaml, read_config
from genesieve.data.prepare import prepare
from genesieve.errors import InputError
from genesieve.planning.parts import parts_of
from genesieve.planning.plan import Plan
from genesieve.planning.snakefile import merged_config
from genesieve.tasks.checks import check_studies


def plan_of(methods="{kmeans: {}}", top="", study="", datasets="[all_aml]"):
    entry = "\n    ".join(["s:", "task: clustering", f"datasets: {datasets}", f"methods: {methods}", study])
    return Plan(parse_yaml(f"{top}\nstudies:\n  {entry}", "config.yaml"))


def check(plan):
    """The check job, and the prepare jobs that it needs."""
    for job in plan.jobs["prepare"].values() if plan.check.inputs["datasets"] else ():
        prepare(*job.work, job.inputs["parts"]).save(job.output)
    paths = iter(plan.check.inputs["datasets"])
    check_studies(
        (sources, {name: next(paths) for name in names}, resolve_name(parts_of(sources.study).check))
        for sources, names in plan.check.work
    )


def nested_anchors(form, first):
    levels = (f"a{n}: &a{n} " + form.format(", ".join([f"*a{n - 1}"] * 10)) for n in range(1, 10))
    return "\n".join([f"a0: &a0 {first}", *levels])


def experiment_of(methods):
    (experiment,) = plan_of(methods).studies["s"].experiments.values()
    return experiment


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"top": "sead: 1"}, "unknown key 'sead'. Did you mean 'seed'"),
        ({"study": "fold: 3"}, "studies > s: unknown key 'fold'. Did you mean 'folds'"),
        ({"study": "folds: many"}, "folds: expected a whole number"),
        ({"study": "extends: papers/fldnrs"}, "Did you mean 'papers/fld-nrs'"),
        ({"study": "task: classification"}, "line 7.*duplicate key"),
        ({"study": "\tfolds: 3"}, "spaces, not tabs"),
        ({"methods": "{RHNFM: {}}"}, "Did you mean 'RHNMF'"),
        ({"methods": "{RHNMF: {gird: {}}}"}, "Did you mean 'grid'"),
        ({"methods": "{RHNMF: {grid: {alpha: [0,1, 0,5]}}}"}, "decimals with a point"),
        ({"methods": "{RHNMF: {grid: {alpha: [1]}, params: {alpha: 1}}}"}, "both params and grid"),
        ({"methods": "{mine: {class: nowhere.Thing}}"}, "cannot find the module"),
        (
            {"methods": f"{{LJELSR: {{grid: {{alpha1: &v {list(range(300))}, alpha2: *v, beta: *v}}}}}}"},
            "limit is",
        ),
        ({"top": "datasets: {x: {cohorts: [coad]}}", "datasets": "[x]"}, "Did you mean 'COADREAD'"),
        ({"top": "a: &a [1, *a]"}, "line 1: the anchor &a refers to itself"),
        ({"top": "a: &a {<<: *a}"}, "refers to itself"),
        ({"top": nested_anchors("[{}]", "[1]")}, "line 7: this expands to over"),
        ({"top": nested_anchors("{{<<: [{}]}}", "{x: 1}")}, "expands to over"),
        ({"top": "a: " + "[" * 600 + "]" * 600}, "nested too deeply"),
        ({"datasets": "[al_aml]"}, "Did you mean 'all_aml'"),
        ({"top": "name: ../elsewhere"}, "cannot name a folder"),
        ({"top": "datasets: {../x: {from: colon}}"}, "cannot be a name"),
        ({"top": "fits_per_job: 0"}, "neither 'auto' nor"),
        ({"top": "only: t"}, "unknown study 't'"),
        ({"top": "mirror: nowhere"}, "not a folder"),
        ({"top": "datasets: {all_aml: {preprocess: [log]}}"}, "Did you mean 'log2'"),
        ({"top": "datasets: {all_aml: {preprocess: [floor]}}"}, "needs a value"),
        ({"top": "datasets: {x: {expression: gone.csv}}", "datasets": "[x]"}, "no such file"),
        ({"top": "datasets: {x: {from: y}, y: {from: x}}", "datasets": "[x]"}, "made from itself"),
    ],
)
def test_a_fault_is_named_while_planning(changes, message):
    with pytest.raises(InputError, match=message):
        plan_of(**changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"methods": "{RHNMF: {params: {n_neighbours: 3}}}"}, "Did you mean 'n_neighbors'"),
        ({"methods": "{RHNMF: {grid: {alfa: [1]}}}"}, "Did you mean 'alpha'"),
        (
            {"methods": "{RHNMF: {grid: {n_neighbors: [5, 40]}}}"},
            "n_neighbors is 40, but a fold trains on only 30",
        ),
        ({"study": "gene_sets: yeast.gmt"}, "species"),
        ({"methods": "{PCA: {params: {n_components: 99}}}"}, "n_components is 99"),
        ({"methods": "{PCA: {params: {svd_solver: quick}}}"}, "svd_solver"),
        ({"methods": "{mine: {class: sklearn.decomposition.PAC}}"}, "unknown class 'PAC'"),
        ({"top": "datasets: {all_aml: {preprocess: [standardize_genes, log2]}}"}, "all_aml.*negative values"),
        ({"top": "datasets: {all_aml: {preprocess: [{keep_classes: [AML, ALLB]}]}}"}, "Did you mean 'ALL-B'"),
    ],
)
def test_a_fault_is_named_before_any_fit(changes, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "yeast.gmt").write_text("budding\t\tYAL001C\tYBR002W\n")
    with pytest.raises(InputError, match=message):
        check(plan_of(**changes))


FAULTY = {
    "a: {class: sklearn.decomposition.PAC}": "unknown class 'PAC'",
    "b: {base: PCA, params: {svd_solver: quick}}": "Method 'b'.*svd_solver",
    "c: {base: NMF, grid: {alfa: [1]}}": "unknown parameter 'alfa'",
    "d: {base: GNMF, params: {alpha: -1}}": "Method 'd'.*alpha must be",
    "e: {class: broken.Thing}": "Method 'e'.*NameError",
    "f: {base: LJELSR, params: {max_iter: many}}": "Method 'f'.*max_iter",
}


@pytest.mark.parametrize("others", [{}, {"g: {class: nowhere.Thing}": "nowhere", "RHNFM: {}": "'RHNMF'"}])
def test_every_unusable_method_is_named_at_once(others, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    (tmp_path / "broken.py").write_text("Thing = undefined")
    with pytest.raises(InputError) as caught:
        check(plan_of("{kmeans: {}, " + ", ".join(FAULTY | others) + "}"))
    assert len(str(caught.value).splitlines()) == len(FAULTY | others)
    for message in (FAULTY | others).values():
        caught.match(message)


def test_a_grid_replaces_the_catalogues_and_a_parameter_takes_its_axis():
    assert experiment_of("{RHNMF: }").grid["relative"] == [True]
    assert experiment_of("{RHNMF: {grid: {alpha: 1e-2}}}").grid == {"alpha": [0.01]}
    fixed = experiment_of("{RHNMF: {params: {alpha: 10}}}")
    assert (fixed.grid, fixed.estimator["params"]["alpha"]) == ({}, 10)
    assert "n_neighbors" not in experiment_of("{RHNMF: {grid: {n_neighbors: [3, 5]}}}").estimator["params"]


def test_under_snakemake_too_a_config_is_yaml_1_2(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "seed: 1\nstudies:\n"
        "  no: {task: clustering, datasets: all_aml, methods: {GNMF: {grid: {alpha: [1e-5]}}}}"
    )
    plan = Plan(merged_config([path], {"offline": "false", "seed": 7}))
    assert plan.studies["no"].experiments["all_aml", "GNMF"].grid == {"alpha": [1e-5]}
    assert (plan.config["offline"], plan.config["seed"], plan.config["name"]) == (False, 7, "mine")


def test_the_example_is_loaded_only_without_studies():
    assert merged_config([], {"seed": 3})["studies"].keys() == {"ljelsr", "rhnmf", "fld-nrs"}
    assert merged_config([], {"studies": {"s": {}}})["studies"] == {"s": {}}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_windows_saves_it(encoding, tmp_path):
    (tmp_path / "c.yaml").write_bytes("name:\xa0Müller\r\nstudies:\r\n\xa0\xa0s: {}\r\n".encode(encoding))
    config = read_config(tmp_path / "c.yaml")
    assert (config["name"], config["studies"]) == ("Müller", {"s": {}})


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_configs_plan(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = Plan(read_config(name))
    assert bool(plan.jobs["fetch"]) == (name != "example")
    check(Plan(read_config(name) | {"offline": True}))


def test_the_first_paper_has_its_full_grids():
    experiments = Plan(read_config("papers")).studies["ljelsr"].experiments
    assert [experiments[name, "LJELSR"].n_fits for name in ("all_aml", "colon", "esca")] == [66_550] * 3


@pytest.mark.parametrize("name", ["genesieve.methods.jelsr.LJELSR", "genesieve.LJELSR"])
def test_a_class_is_found_by_its_export_and_by_its_path_in_the_first_release(name):
    found = experiment_of(f"{{mine: {{class: {name}}}}}").estimator["class"]
    assert found == experiment_of("{LJELSR: {}}").estimator["class"]


def test_the_metric_and_the_repeats_by_default():
    own, paper = (plan_of(study=study).studies["s"] for study in ("", "extends: papers/rhnmf"))
    assert (own.metric, own.experiments["all_aml", "kmeans"].repeats) == ("balanced_accuracy", 10)
    assert (paper.metric, paper.experiments["all_aml", "kmeans"].repeats) == ("accuracy", 2)
    assert plan_of(datasets="[pbmc]").studies["s"].experiments["pbmc", "kmeans"].repeats == 3


def test_planning_loads_no_numpy():
    code = "import sys, genesieve.planning.snakefile as s; s.Run([], {}); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
