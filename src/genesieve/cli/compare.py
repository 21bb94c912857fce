"""The config behind `genesieve compare`: a preprocessing and a set of methods that suit a user's data."""

import io
import itertools
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from genesieve.config.datasets import platform_of
from genesieve.config.experiment import usual_repeats
from genesieve.config.loading import read_config
from genesieve.config.methods import method_catalogue
from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.data.dataset import Dataset
from genesieve.data.describe import describe
from genesieve.data.read import read_dataset
from genesieve.data.scale import suggest_preprocessing
from genesieve.errors import InputError, unknown
from genesieve.evaluation.splits import Splits
from genesieve.evaluation.tasks.task import TASKS
from genesieve.files import write_text
from genesieve.planning.ownership import refuse_overwrites, set_aside_other_studies

QUICK_METHODS = {
    "clustering": ["kmeans", "PCA", "NMF", "GNMF", "RHNMF", "LJELSR", "ReDaC", "graph_only"],
    "classification": ["F_test", "mRMR", "elastic_net", "all_genes", "Lasso", "FLD-NRS", "RF"],
}
BASELINES = ["top_variance", "majority", "batch_only"]
# Methods whose time grows with the cube of the samples are left out of the default beyond this.
MOST_SAMPLES = {"LJELSR": 500}
FOLDS, RUNS = 5, 20
HEADER = "# Edit this, then run it again with `genesieve run` and this file's path.\n"
EXTENSION = re.compile(r"(\.[a-z][a-z0-9]*)?(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE)


class Request(NamedTuple):
    files: dict[str, str]
    """The arguments of `read_dataset`."""
    task: str | None
    methods: list[str]
    settings: dict[str, Any]
    """For each study that takes them."""
    probe_map: str | None
    cohorts: list[list[str]]
    """The expression and the labels of each."""


def write_comparison(asked: Request, outdir: str | None) -> Path:
    """Read the files, say what will be done, and save the config."""
    files = asked.files
    dataset = read_dataset(**files)
    if dataset.classes is None:
        raise InputError(
            "compare needs each sample's class. Give --labels, or --label-column for h5ad and GEO."
        )
    name = _name(Path(files["expression"]))
    folder = Path(outdir).expanduser() if outdir else _folder(name, files)
    steps, reason = suggest_preprocessing(dataset)
    entry = {**files, "preprocess": steps, "description": reason, **_probe_map(dataset, asked.probe_map)}
    if cohorts := _cohorts(asked, name):
        entry["validate_on"] = list(cohorts)
    methods = _methods(asked.task, asked.methods, dataset)
    for key, value in asked.settings.items():
        if not any(_takes(task, key, value) for task in methods):
            raise InputError(
                f"--{key.replace('_', '-')} {value} needs a method that classifies. Give --task "
                "classification."
            )
    config: dict[str, Any] = {
        "name": name,
        "base_dir": str(Path.cwd()),
        "outdir": str(folder),
        "seed": 0,
        "datasets": {name: entry} | cohorts,
        "studies": {
            task: _study(task, name, dataset, names, asked.settings) for task, names in methods.items()
        },
    }
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style = None
    yaml.representer.ignore_aliases = lambda *_: True
    yaml.dump(config, text)
    path = folder / "config.yaml"
    refuse_overwrites(folder, studies_of(checked(config), {}).values(), [] if _is_ours(path) else [path])
    if _is_ours(path) and not _asks_the_same(path, files):
        for moved in set_aside_other_studies(folder, config["studies"]):
            print(f"The results of the earlier data were moved to {moved}.")
    _save(path, HEADER + text.getvalue())
    print(describe(dataset))
    print(f"\nUsing the suggested preprocessing. To change anything, edit {path} and run it.\n")
    return path


def _probe_map(dataset: Dataset, given: str | None) -> dict[str, str]:
    probe_map = given or platform_of(dataset.probes or dataset.genes)
    return {"probe_map": probe_map} if probe_map else {}


def _cohorts(asked: Request, training: str) -> dict[str, dict[str, str]]:
    """Their dataset entries. Each takes the training data's `label_column`, if it has that column too."""
    entries: dict[str, dict[str, str]] = {}
    for expression, labels in asked.cohorts:
        files, cohort = _read_cohort(
            {"expression": expression, "labels": labels}, asked.files.get("label_column")
        )
        stem = _name(Path(expression))
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        entries[next(name for name in names if name not in (training, *entries))] = files | _probe_map(
            cohort, None
        )
    return entries


def _read_cohort(files: dict[str, str], label_column: str | None) -> tuple[dict[str, str], Dataset]:
    if label_column:
        with suppress(InputError):
            return files | {"label_column": label_column}, read_dataset(**files, label_column=label_column)
    return files, read_dataset(**files)


def _takes(task: str, key: str, value: Any) -> bool:
    """Only classification has a panel and an AUC."""
    return TASKS[task].saves_models or not (key == "max_genes" or value == "auc")


def _name(expression: Path) -> str:
    name = Path(os.path.abspath(expression)).name  # noqa: PTH100 (a link keeps its own name)
    name = name if expression.is_dir() else EXTENSION.sub("", name, count=1)
    return name.lstrip(".").translate(str.maketrans("{}\\", "()_"))[:100] or "data"


def _folder(name: str, files: dict[str, str]) -> Path:
    """results/<name>, or <name>-2 and so on where that holds the results of other data or other classes."""
    folders = [Path("results", name), *(Path("results", f"{name}-{number}") for number in range(2, 1000))]
    for folder in folders:
        if _is_ours(folder / "config.yaml") and _asks_the_same(folder / "config.yaml", files):
            return folder
    for folder in folders:
        if not (_is_ours(folder / "config.yaml") or (folder / "work" / "sections").exists()):
            return folder
    raise InputError(f"results/{name} and the numbered folders beside it are taken. Give --outdir.")


def _asks_the_same(config: Path, files: dict[str, str]) -> bool:
    saved = read_config(config).get("datasets") or {}
    return any(_question(entry or {}) == _question(files) for entry in list(saved.values())[:1])


def _question(entry: dict[str, Any]) -> list[Any]:
    """What makes two comparisons the same one, whatever their methods."""
    paths = [Path(str(entry.get(key))).expanduser().resolve() for key in ("expression", "labels")]
    return [*paths, entry.get("label_column"), entry.get("layer")]


def _is_ours(config: Path) -> bool:
    return config.is_file() and not config.is_symlink() and HEADER.strip().encode() in config.read_bytes()


def _methods(task: str | None, asked: list[str], dataset: Dataset) -> dict[str, list[str]]:
    """By task. With no task given, a method runs in the one that it was made for."""
    catalogue = method_catalogue()
    by_folded = {name.casefold(): name for name in catalogue}
    if absent := [name for name in asked if name.casefold() not in by_folded]:
        raise InputError("\n".join(str(unknown("method", name, catalogue, "--methods")) for name in absent))
    chosen = {}
    for each in [task] if task else QUICK_METHODS:
        names = [by_folded[name.casefold()] for name in asked]
        names = [name for name in names if task or catalogue[name].get("task", each) == each]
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
    splits = Splits.of(dataset, TASKS[task].experiment({}, folds=folds))
    most_neighbours = min(len(split.train) for split in splits.rows) - 1
    entries: dict[str, Any] = {}
    for method in methods:
        listed = method_catalogue()[method]
        # The grid is spelt out so that it can be edited.
        entries[method] = (
            {"grid": _with_size(listed["grid"], settings.get("max_genes"))} if "grid" in listed else {}
        )
        if listed.get("params", {}).get("n_neighbors", 0) > most_neighbours:
            entries[method]["params"] = {"n_neighbors": max(most_neighbours // 2, 1)}
    usual = {"metric": "balanced_accuracy", "folds": folds, "repeats": usual_repeats(len(dataset.samples))}
    settings = {key: value for key, value in settings.items() if _takes(task, key, value)}
    return {"task": task, "datasets": [name], **usual | settings, "runs": RUNS, "methods": entries}


def _with_size(grid: dict[str, list[Any]], max_genes: int | None) -> dict[str, list[Any]]:
    """The largest panel that may be recommended is among those tried."""
    if "n_genes" not in grid or not max_genes or not 0 < max_genes < max(grid["n_genes"]):
        return grid
    return grid | {"n_genes": sorted({*grid["n_genes"], max_genes})}


def _save(path: Path, text: str) -> None:
    """A different config that is there already may hold the user's edits, so it is kept."""
    if path.exists() and path.read_bytes() != text.encode():
        backups = (path.with_name(f"config.{number}.yaml") for number in itertools.count(1))
        backup = path.rename(next(backup for backup in backups if not backup.exists()))
        print(f"The earlier {path.name} is kept as {backup}.")
    write_text(path, text)
