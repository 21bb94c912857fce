"""The config behind `genesieve compare`: a preprocessing and a set of methods that suit a user's data."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from genesieve.cli.circularity import repeats_discovered_subtypes
from genesieve.cli.own_data import Analysis, catalogue_names, method_entries, name_of, probe_map_entry
from genesieve.config.experiment import usual_repeats
from genesieve.config.methods import method_catalogue
from genesieve.config.tasks import TASKS
from genesieve.data.dataset import Dataset
from genesieve.data.labels import keep_classes, without_lone_classes
from genesieve.data.read import read_dataset
from genesieve.data.roles import CIRCULAR
from genesieve.data.scale import suggest_preprocessing
from genesieve.data.step_names import Step
from genesieve.errors import InputError
from genesieve.evaluation.splits import Splits

# docs/leaderboard.md says why these.
QUICK_METHODS = {
    "clustering": ["kmeans", "PCA", "NMF", "RHNMF", "JELSR", "ReDaC", "spectral", "Ward"],
    "classification": ["elastic_net", "SVM-RFE", "mRMR", "moderated_t", "F_test", "all_genes"],
}
# The leaderboard's values, which take half the time of the catalogue's.
QUICK_GRIDS = {"RHNMF": {"alpha": [1e-2, 1, 100]}}
BASELINES = ["top_variance", "random_genes", "majority", "batch_only"]
# Methods whose time grows with the cube of the samples are left out of the default beyond this.
MOST_SAMPLES = {"JELSR": 500}
# A panel's best gene may vary little, so classification is filtered only where the genes are very many.
MOST_GENES = {"clustering": 2000, "classification": 25_000}
FOLDS, RUNS = 5, 20


class Request(NamedTuple):
    files: dict[str, Any]
    """The arguments of `read_dataset`."""
    task: str | None
    methods: list[str]
    settings: dict[str, Any]
    """For each study that takes them."""
    probe_map: str | None
    cohorts: list[list[str]]
    """The expression and the labels of each."""
    classes: list[str]
    """Those to keep; all, if empty."""


def comparison(asked: Request) -> Analysis:
    files = asked.files
    dataset = read_dataset(**files)
    if dataset.classes is None:
        raise InputError(
            "compare needs each sample's class. Give --labels, or --label-column for h5ad and GEO. "
            "To find subtypes without labels, use `genesieve discover`."
        )
    name = name_of(Path(files["expression"]))
    if asked.classes:
        dataset = keep_classes(dataset, asked.classes, "--classes")
    dataset = without_lone_classes(dataset)
    steps, reason = suggest_preprocessing(dataset)
    if CIRCULAR not in dataset.notes and repeats_discovered_subtypes(dataset, Path(files["expression"])):
        dataset, reason = dataset.noting(CIRCULAR), f"{reason} {CIRCULAR}"
    entry = {
        **files,
        "preprocess": _choice_of_classes(asked) + steps,
        "description": reason,
        **probe_map_entry(dataset, asked.probe_map),
    }
    if cohorts := _cohorts(asked, name):
        entry["validate_on"] = list(cohorts)
    methods = _methods(asked.task, asked.methods, dataset)
    for key, value in asked.settings.items():
        if not any(_takes(task, key, value) for task in methods):
            raise InputError(
                f"--{key.replace('_', '-')} {value} needs a method that classifies. Give --task "
                "classification."
            )
    studies = {task: _study(task, name, dataset, names, asked.settings) for task, names in methods.items()}
    if "classification" in studies and "median_ratio" in steps:
        studies["classification"] = {"reference_genes": True} | studies["classification"]
    return Analysis(dataset, {name: entry} | cohorts, studies)


def _choice_of_classes(asked: Request) -> list[Step]:
    return [{"keep_classes": asked.classes}] if asked.classes else []


def _cohorts(asked: Request, training: str) -> dict[str, dict[str, Any]]:
    """Their dataset entries. Each takes the training data's `label_column`, if it has that column too."""
    entries: dict[str, dict[str, Any]] = {}
    for expression, labels in asked.cohorts:
        given = {"expression": expression, "labels": labels}
        files, cohort = _read_cohort(given, asked.files.get("label_column"))
        stem = name_of(Path(expression))
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in (training, *entries))
        entries[name] = files | probe_map_entry(cohort, None)
        if asked.classes:
            entries[name]["preprocess"] = _choice_of_classes(asked)
    return entries


def _read_cohort(files: dict[str, Any], label_column: str | None) -> tuple[dict[str, str], Dataset]:
    if label_column:
        with suppress(InputError):
            return files | {"label_column": label_column}, read_dataset(**files, label_column=label_column)
    return files, read_dataset(**files)


def _takes(task: str, key: str, value: Any) -> bool:
    """Only classification has a panel and an AUC."""
    return TASKS[task].saves_models or not (key == "max_genes" or value == "auc")


def _methods(task: str | None, asked: list[str], dataset: Dataset) -> dict[str, list[str]]:
    """By task. With no task given, a method runs in the one that it was made for."""
    catalogue, asked = method_catalogue(), catalogue_names(asked)
    chosen = {}
    for each in [task] if task else QUICK_METHODS:
        names = [name for name in asked if task or catalogue[name].get("task", each) == each]
        if not asked:
            names = [
                name for name in QUICK_METHODS[each] if len(dataset.samples) <= MOST_SAMPLES.get(name, 1e9)
            ]
            for name in sorted(set(QUICK_METHODS[each]) - set(names)):
                print(f"{name} is left out: slow above {MOST_SAMPLES[name]} samples. --methods can name it.")
        if names:
            chosen[each] = list(dict.fromkeys(names + BASELINES))
    return chosen


def _study(
    task: str, name: str, dataset: Dataset, methods: list[str], settings: dict[str, Any]
) -> dict[str, Any]:
    folds = max(2, min(FOLDS, len(set(dataset.groups or dataset.samples))))
    entries = method_entries(methods, Splits.of(dataset, TASKS[task].experiment({}, folds=folds)))
    for method, entry in entries.items():
        if "grid" in entry:
            entry["grid"] = _with_size(entry["grid"] | QUICK_GRIDS.get(method, {}), settings.get("max_genes"))
    usual = {"metric": "balanced_accuracy", "folds": folds, "repeats": usual_repeats(len(dataset.samples))}
    if len(dataset.genes) > MOST_GENES[task]:
        usual["top_variance"] = MOST_GENES[task]
        print(f"To save time, {task} keeps each training set's {MOST_GENES[task]:,} most variable genes.")
    settings = {key: value for key, value in settings.items() if _takes(task, key, value)}
    return {"task": task, "datasets": [name], **usual | settings, "runs": RUNS, "methods": entries}


def _with_size(grid: dict[str, list[Any]], max_genes: int | None) -> dict[str, list[Any]]:
    """The largest panel that may be recommended is among those tried."""
    if "n_genes" not in grid or not max_genes or not 0 < max_genes < max(grid["n_genes"]):
        return grid
    return grid | {"n_genes": sorted({*grid["n_genes"], max_genes})}
