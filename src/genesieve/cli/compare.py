"""The config behind `genesieve compare`: a preprocessing and a set of methods that suit a user's data."""

import io
import itertools
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from genesieve.config.methods import method_catalogue
from genesieve.data.dataset import Dataset
from genesieve.data.describe import describe, suggest_preprocessing
from genesieve.data.read import read_dataset
from genesieve.errors import InputError, unknown
from genesieve.evaluation.splits import Splits
from genesieve.evaluation.tasks.task import TASKS
from genesieve.files import write_text

QUICK_METHODS = {
    "clustering": ["kmeans", "PCA", "NMF", "GNMF", "RHNMF", "LJELSR", "ReDaC", "graph_only"],
    "classification": ["all_genes", "Lasso", "FLD-NRS", "RF", "SNRRF"],
}
BASELINES = ["top_variance", "majority"]
# Methods whose time grows with the cube of the samples are left out of the default beyond this.
MOST_SAMPLES = {"LJELSR": 500}
FOLDS, RUNS = 5, 20


def write_comparison(files: dict[str, str], task: str | None, methods: list[str], outdir: str | None) -> Path:
    """Read the files, say what will be done, and save the config that does it."""
    dataset = read_dataset(**files)
    if dataset.classes is None:
        raise InputError(
            "compare needs each sample's class. Give --labels, or --label-column for h5ad and GEO."
        )
    name = (
        Path(files["expression"])
        .name.lstrip(".")
        .partition(".")[0]
        .translate(str.maketrans("{}\\", "()_"))[:100]
    )
    folder = Path(outdir or f"results/{name}")
    steps, reason = suggest_preprocessing(dataset)
    config = {
        "name": name,
        "base_dir": str(Path.cwd()),
        "outdir": str(folder),
        "seed": 0,
        "datasets": {name: {**files, "preprocess": steps, "description": reason}},
        "studies": {
            task: _study(task, name, dataset, names)
            for task, names in _methods(task, methods, dataset).items()
        },
    }
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style = None
    yaml.representer.ignore_aliases = lambda *_: True
    yaml.dump(config, text)
    path = folder / "config.yaml"
    _save(
        path, "# Edit this, then run it again with `genesieve run` and this file's path.\n" + text.getvalue()
    )
    print(describe(dataset))
    print(f"\nUsing the suggested preprocessing. To change anything, edit {path} and run it.\n")
    return path


def _methods(task: str | None, asked: list[str], dataset: Dataset) -> dict[str, list[str]]:
    """By task. With no task given, a method runs in the one that it was made for."""
    catalogue = method_catalogue()
    by_folded = {name.casefold(): name for name in catalogue}
    for name in asked:
        if name.casefold() not in by_folded:
            raise unknown("method", name, catalogue, "--methods")
    chosen = {}
    for each in [task] if task else QUICK_METHODS:
        names = [by_folded[name.casefold()] for name in asked]
        names = [name for name in names if task or catalogue[name].get("task", each) == each]
        if not asked:
            names = [
                name for name in QUICK_METHODS[each] if len(dataset.samples) <= MOST_SAMPLES.get(name, 1e9)
            ]
        if names:
            chosen[each] = list(dict.fromkeys(names + BASELINES))
    return chosen


def _study(task: str, name: str, dataset: Dataset, methods: list[str]) -> dict[str, Any]:
    folds = max(2, min(FOLDS, len(set(dataset.groups or dataset.samples))))
    splits = Splits.of(dataset, TASKS[task].experiment({}, folds=folds))
    most_neighbours = min(len(split.train) for split in splits.rows) - 1
    entries: dict[str, Any] = {}
    for method in methods:
        listed = method_catalogue()[method]
        # The grid is spelt out so that it can be edited.
        entries[method] = {"grid": listed["grid"]} if "grid" in listed else {}
        if listed.get("params", {}).get("n_neighbors", 0) > most_neighbours:
            entries[method]["params"] = {"n_neighbors": max(most_neighbours // 2, 1)}
    return {"task": task, "datasets": [name], "folds": folds, "runs": RUNS, "methods": entries}


def _save(path: Path, text: str) -> None:
    """A different config that is there already may hold the user's edits, so it is kept."""
    if path.exists() and path.read_bytes() != text.encode():
        backups = (path.with_name(f"config.{number}.yaml") for number in itertools.count(1))
        backup = path.rename(next(backup for backup in backups if not backup.exists()))
        print(f"The earlier {path.name} is kept as {backup}.")
    write_text(path, text)
