"""Studies of tiny planted data, evaluated in process."""

from dataclasses import replace
from pkgutil import resolve_name

import numpy as np

from genesieve.config.settings import DatasetSpec, MethodSpec, SideFit, Study
from genesieve.config.sources import Sources
from genesieve.config.tasks import TASKS
from genesieve.data.dataset import Dataset
from genesieve.planning.parts import parts_of
from genesieve.report.page import read_sections, render_page
from genesieve.report.study import StudyResults
from genesieve.tasks.labelled.refit import refit
from tools.in_process import scores_of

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
        MethodSpec("", "majority", baseline=True, control=True),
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


def small_study(datasets, methods=METHODS, task="classification", not_run=(), origins=(), max_genes=None):
    specs = {
        name: DatasetSpec(
            name, None, origins=dict(origins).get(name, ()), cite=("alon1999",) * (name in not_run)
        )
        for name in (*datasets, *not_run)
    }
    experiments = {
        (dataset, method): TASKS[task].experiment(estimator, grid=grid, folds=3, repeats=2, runs=2)
        for dataset in specs
        for method, (_, estimator, grid) in methods.items()
    }
    method_specs = {name: replace(spec, name=name) for name, (spec, *_) in methods.items()}
    spec = Study("small", TASKS[task], specs, method_specs, experiments, max_genes=max_genes, folds=3, runs=2)
    reasons = dict.fromkeys(not_run, "Its file is not on disk.")
    return computed(Sources(spec, reasons, {}, {}, {"counts.csv": "c0ffee"}), datasets)


def computed(sources, datasets):
    """What the fit, score and refit jobs would give."""
    study, refits = sources.study, {}
    scores = {
        name: scores_of(data, study.experiments_on(name), study.methods, study.metric, study.max_genes)
        for name, data in datasets.items()
    }
    for name, data in datasets.items():
        wanted = {method: SideFit(own, method) for method, own in study.experiments_on(name).items()}
        for title, each in (wanted | study.side_fits.get(name, {})).items():
            if choice := scores[name].choice_of(each.method, each.points, study.exported_on(name)):
                refits[name, title] = refit(data, each.experiment, choice)
    return StudyResults.of(sources, datasets, scores, refits)


def build(study, folder):
    """Writes the study and its page into `folder`, and returns the page."""
    resolve_name(parts_of(study.spec).build)(study, folder, folder / "section.json")
    page = render_page(read_sections([folder / "section.json"]), {"name": "</title><script>", "seed": 0})
    (folder / "report.html").write_text(page, encoding="utf-8")
    return page
