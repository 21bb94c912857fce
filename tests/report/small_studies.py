"""Studies of tiny planted data, evaluated in process."""

from dataclasses import replace

import numpy as np

from genesieve.config.settings import DatasetSpec, Experiment, MethodSpec, StudyInputs, StudySpec
from genesieve.data.dataset import Dataset
from genesieve.evaluation.refit import evaluate
from genesieve.report.build import build_study
from genesieve.report.page import render_page

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    "a_b&c%",
    "$x$",
    "a|b",
    "基因",
    "_x",
    "$\\frac$",
    "[1]",
    "{{ 7 }}",
]
TOP_VARIANCE = {"class": "genesieve.methods.baselines.TopVariance", "params": {"n_genes": 4}}
BEST_K = {"class": "sklearn.feature_selection.SelectKBest"}
METHODS = {
    "<script>k": (MethodSpec("", cite=("tibshirani1996",)), BEST_K, {"k": [1, 5, 14]}),
    "_$\\frac$": (MethodSpec(""), {"class": "genesieve.methods.lasso.LassoSelector"}, {"alpha": [0.02, 0.1]}),
    "=1+1": (MethodSpec("", variant=True), BEST_K, {"k": [12]}),
    "top_variance": (MethodSpec("", "top_variance", baseline=True), TOP_VARIANCE, {}),
    "majority": (
        MethodSpec("", "majority", baseline=True),
        {"class": "genesieve.methods.baselines.NoGenes"},
        {},
    ),
}


def planted(seed, sizes=(20, 20)):
    """The first 12 genes tell the classes apart, and the last four vary most."""
    y = np.repeat(range(len(sizes)), sizes)
    X = np.random.default_rng(seed).normal(size=(len(y), 40))
    X[:, :12] += 2 * y[:, None]
    X[:, -4:] *= 9
    genes = [*HOSTILE, "SEPT2", "007", *(f"g{n}" for n in range(28))]
    samples = [f"{HOSTILE[n % len(HOSTILE)]}{n}" for n in range(len(y))]
    return Dataset(
        X, samples, genes, [("$\\frac$", "_基因", "<i>rare")[code] for code in y], notes=["Left out <b>."]
    )


def study_inputs(folder, datasets, methods=METHODS, task="classification", not_run=(), origins=()):
    specs = {
        name: DatasetSpec(
            name, None, origins=dict(origins).get(name, ()), cite=("alon1999",) * (name in not_run)
        )
        for name in (*datasets, *not_run)
    }
    experiments = {
        (dataset, method): Experiment(task, estimator, grid, folds=3, runs=2)
        for dataset in specs
        for method, (_, estimator, grid) in methods.items()
    }
    paths = {name: folder / f"data{number}.npz" for number, name in enumerate(datasets)}
    results = {key: folder / f"result{n}.npz" for n, key in enumerate(experiments) if key[0] in datasets}
    for name, path in paths.items():
        datasets[name].save(path)
    for key, path in results.items():
        evaluate(datasets[key[0]], experiments[key]).save(path)
    method_specs = {name: replace(spec, name=name) for name, (spec, *_) in methods.items()}
    spec = StudySpec("small", task, specs, method_specs, experiments, folds=3, runs=2)
    reasons = dict.fromkeys(not_run, "Its file is not on disk.")
    return StudyInputs(spec, paths, results, reasons, {}, {}, {"counts.csv": "c0ffee"})


def build(inputs, folder):
    """Writes the study and its page into `folder`, and returns the page."""
    build_study(inputs, folder, folder / "section.json")
    page = render_page([str(folder / "section.json")], {"name": "</title><script>", "seed": 0})
    (folder / "report.html").write_text(page, encoding="utf-8")
    return page
