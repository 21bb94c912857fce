"""Small studies of the papers' own configs, with every dataset at hand and results that a test dictates."""

import copy
from dataclasses import replace

import numpy as np

from genesieve.config.published import BEST_OF_GRID, ONE_START
from genesieve.config.schema import checked
from genesieve.config.sources import Sources
from genesieve.config.studies import studies_of
from genesieve.data.dataset import Dataset
from genesieve.evaluation.metrics import Score
from genesieve.evaluation.records import Choice
from genesieve.evaluation.result import PROTOCOLS, Result, Scores
from genesieve.report.model import Cell
from genesieve.report.study import StudyResults
from genesieve.tasks.labelled.refit import refit
from tests.report.small_studies import computed

N_SAMPLES, REPEATS, N_SPLITS = 40, 2, 10
RIBOSOME = [f"RPL{number}" for number in (3, 4, 5, 6, 7, 8, 9, 11, 12, 13)]
KERATINS = ["KRT19", "KRT18", "HSPA5", "KRT14", "KRT5"]
OTHERS = ["TP53", "ALB", "CD34", "MYB", "ERBB2", "INS", "HBB", "GFAP", "MYH7", "RHO", "CRYAA", "TTR", "LYZ"]
SYMBOLS = [*RIBOSOME, *KERATINS, *OTHERS]
POOL = {"KRT19": 3.0, "KRT18": 2.0, "ERBB2": 2.5, "TP53": 4.0, "KRT14": 1.0}
NO_LIST = ("kmeans", "all_genes", "majority", "graph_only")


def planted(genes=SYMBOLS, probes=None):
    """Two classes that the first gene alone separates."""
    matrix = np.random.default_rng(0).gamma(9, size=(N_SAMPLES, len(genes)))
    matrix[N_SAMPLES // 2 :, 0] += 60
    classes = ["a"] * (N_SAMPLES // 2) + ["b"] * (N_SAMPLES // 2)
    return Dataset(matrix, [f"s{i}" for i in range(N_SAMPLES)], list(genes), classes, probes=probes)


def calls(right):
    """Repeats × samples, of which `right` are right, as many in one class as in the other."""
    y = np.arange(N_SAMPLES) // (N_SAMPLES // 2)
    return np.tile(np.where(np.arange(N_SAMPLES).reshape(-1, 2).T.ravel() < right, y, 1 - y), (REPEATS, 1))


def scored(right=20, nmi=0.3, n_genes=3):
    """The fields of a result that has so many samples right under both protocols."""
    values = {"accuracy": right / N_SAMPLES, "nmi": nmi}
    scores = {name: Score(value, value - 0.05, value + 0.05) for name, value in values.items()}
    scores["n_genes"] = Score(n_genes, n_genes, n_genes)
    return dict.fromkeys(PROTOCOLS, scores) | {
        "in_sample_classes": calls(right),
        "held_out_shares": np.eye(2)[calls(right)],
        "n_used": [n_genes] * REPEATS,
        "fold_n_used": [n_genes] * N_SPLITS,
    }


def listing(*symbols):
    """The same genes from all samples and from every fold."""
    genes = [SYMBOLS.index(symbol) for symbol in symbols]
    return {"genes": np.array(genes, dtype=int), "fold_genes": [genes] * N_SPLITS}


def plain_result(method, experiment):
    points = experiment.points()[:11]
    return Result(
        **scored(),
        **listing(*(() if method in NO_LIST else OTHERS[1:4])),
        points=points,
        best_by_repeat=[0] * REPEATS,
        in_sample_repeats=list(range(REPEATS)),
        grid_scores=np.full(len(points), 0.5),
        grid_classes=np.array([calls(20)] * len(points)),
        n_nonzero=np.full((len(points), N_SPLITS), 50),
        n_rises=np.zeros((len(points), N_SPLITS)),
        distinct_lists=None if method in NO_LIST else 1.0,
        fit_seconds=1.0,
        embedding=np.eye(N_SAMPLES, 2),
        objective=np.array([3.0, 2.0, 1.0]),
        coef=np.ones((2, len(SYMBOLS))),
    )


def quick(experiment):
    """At the grid's first point, with small forests."""
    params = experiment.estimator["params"]
    if experiment.estimator["class"].endswith(("ForestClassifier", "SNRRF")):
        params = params | {"n_estimators": 5}
    grid = {name: axis[:1] for name, axis in experiment.axes.items()}
    return replace(experiment, grid=grid, estimator=experiment.estimator | {"params": params})


def study_of(folder, entry, datasets=None, data=None, absent=(), fitted=False, lost=None):
    """A study from its config entry. Every disease has POOL as its pool, but bile duct cancer lacks ERBB2."""
    config = {
        "name": "test",
        "base_dir": str(folder),
        "datasets": datasets or {},
        "studies": {"s": {"repeats": REPEATS} | entry},
    }
    spec = studies_of(checked(config), {})["s"]
    data = data or planted()
    present = {name: data for name in spec.datasets if name not in absent}
    annotation = {d.probe_map: d.probe_map for d in spec.datasets.values() if hasattr(d.probe_map, "exists")}
    if spec.disease_scores and not lost:
        annotation[spec.disease_scores] = folder / "integrated.tsv"
        lines = ["slim_id\tslim_name\tentrez_gene_id\tgene_symbol\tscore"] + [
            f"{disease}\tdisease {disease[5:]}\t0\t{gene}\t{score}"
            for disease in {disease for d in spec.datasets.values() for disease in d.diseases} | {"DOID:1"}
            for gene, score in POOL.items()
            if (disease, gene) != ("DOID:4606", "ERBB2")
        ]
        annotation[spec.disease_scores].write_text("\n".join(lines))
    reasons = {name: f"No file for {name}." for name in absent}
    sources = Sources(spec, reasons, annotation, lost or {}, {})
    if fitted:
        spec.experiments.update({key: quick(experiment) for key, experiment in spec.experiments.items()})
        for by_name in spec.side_fits.values():
            by_name.update(
                {name: replace(own, experiment=quick(own.experiment)) for name, own in by_name.items()}
            )
        return computed(sources, present)
    fold_of = np.tile(np.arange(N_SAMPLES) % 5, (REPEATS, 1))
    study = StudyResults(sources, present, dict.fromkeys(present, Scores({}, fold_of)))
    for dataset in present:
        for method, experiment in spec.experiments_on(dataset).items():
            study.results[dataset, method] = plain_result(method, experiment)
        for name, side_fit in spec.side_fits[dataset].items():
            if not name.endswith((ONE_START, BEST_OF_GRID)):
                study.side_fits[dataset, name] = refit(data, side_fit.experiment, Choice())
    return study


def changed(study, dataset, changes):
    """A copy with fields replaced, by method. None makes a method not applicable."""
    study = copy.copy(study)
    study.results, study.not_applicable = dict(study.results), dict(study.not_applicable)
    for name in [dataset] if isinstance(dataset, str) else dataset:
        for method, fields in changes.items():
            if fields is None:
                del study.results[name, method]
                study.not_applicable[name, method] = "it needs something else"
            else:
                study.results[name, method] = replace(study.results[name, method], **fields)
    return study


def records(table):
    """A table's rows as dicts of text, by heading."""
    texts = ([cell.text if isinstance(cell, Cell) else cell for cell in row] for row in table.rows)
    return [dict(zip(table.header, row, strict=True)) for row in texts]
