"""Study entries as specs: `extends`, the method catalogue, and each method's grid on each dataset."""

import json
import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from genesieve.config.datasets import DatasetScope, catalogue_file, local_file, with_steps
from genesieve.config.experiment import Experiment, usual_repeats
from genesieve.config.loading import BUNDLED, read_config
from genesieve.config.methods import method_catalogue, with_current_paths
from genesieve.config.published import side_fits
from genesieve.config.schema import checked
from genesieve.config.settings import BATCH_ONLY, DatasetSpec, Faults, MethodSpec, Study
from genesieve.config.tasks import ALL_TASKS, CLASSIFICATION, Task
from genesieve.data.step_names import SUGGESTED, with_reference_genes
from genesieve.errors import InputError, unknown

MAX_GRID_POINTS = 50_000
LARGEST_K = 100
DISEASE_SCORES = "integrated.tsv"
# A stand-in settles no claim, and ten repeats of one would take half of the first paper's time.
STAND_IN_REPEATS = 3
RESERVED_NAMES = ("work", "logs", "report.html", "config.yaml")
STUDY_DEFAULTS: dict[str, Any] = {"folds": 5, "runs": 50, "n_genes": 100, "annotation": "shipped"}

Entry = dict[str, Any]


def studies_of(config: Entry, faults: Faults) -> dict[str, Study]:
    """The studies of a checked config, or those that its `only` names. Faulty methods go to `faults`."""
    for name in config.get("only", []):
        if name not in config["studies"]:
            raise unknown("study", name, config["studies"])
    return {name: _study(name, config, faults) for name in config.get("only") or config["studies"]}


def _study(name: str, config: Entry, faults: Faults) -> Study:
    place = f"config > studies > {name}"
    if name.casefold() in RESERVED_NAMES:
        raise InputError(f"{place}: the output folder uses the name '{name}' itself. Rename the study.")
    entry, dataset_entries = _extended(name, config, ())
    if "task" not in entry:
        raise InputError(f"{place}: 'task' is missing or empty.")
    task, base_dir = ALL_TASKS[entry["task"]], Path(config["base_dir"])
    entry = _completed(entry, task, config["studies"][name], place)

    scope = DatasetScope(dataset_entries, base_dir)
    datasets = {
        dataset: _suited(scope.with_cohorts(dataset, f"{place} > datasets"), task, entry)
        for dataset in entry["datasets"]
    }
    downloads = entry["annotation"] == "download"
    for dataset in datasets.values():
        if not (downloads or dataset.wants_probe_map or dataset.validate_on):
            datasets[dataset.name] = replace(dataset, probe_map=None)

    own_data = [dataset.name for dataset in datasets.values() if dataset.is_users_own]
    if own_data and task.needs_labels:
        entry["methods"] = entry["methods"] | {
            BATCH_ONLY: entry["methods"].get(BATCH_ONLY, {"datasets": own_data})
        }

    of_task = {"ks": ks_from(entry["k"], f"{place} > k")} if "k" in entry else {}
    methods, experiments, written = {}, {}, config["studies"][name]
    added = written.get("methods", {}) if "extends" in written else {}
    for method, method_entry in entry["methods"].items():
        method_place = f"{place} > methods > {method}"
        try:
            spec, settings = _method(method, method_entry, task, method_place)
            methods[method] = replace(spec, added=method in added or not spec.base)
            for named in (*method_entry.get("datasets", ()), *method_entry.get("per_dataset", ())):
                if named not in scope.names:
                    raise unknown("dataset", named, scope.names, method_place)
        except InputError as error:
            faults[name, method] = str(error)
            continue
        # What is not made of genes is always classified, since it is there to be hard to beat.
        inputs = method_catalogue().get(methods[method].base or "", {}).get("inputs")
        for dataset in datasets.values():
            if dataset.name not in method_entry.get("datasets", datasets):
                continue
            final = _overridden(settings, method_entry.get("per_dataset", {}).get(dataset.name, {}))
            experiments[dataset.name, method] = experiment = (CLASSIFICATION if inputs else task).experiment(
                {"class": final["class"], "params": final["params"]},
                method_entry.get("classifier", entry.get("classifier")),
                grid=final["grid"],
                steps=() if inputs else dataset.steps,
                inputs=inputs,
                folds=entry["folds"],
                **_repeats(entry, dataset),
                seed=config["seed"],
                runs=entry["runs"],
                n_listed=entry["n_genes"],
                **of_task,
            )
            if fault := _grid_fault(experiment):
                faults[name, method] = f"{method_place}: {fault}"

    own_files = {
        key: local_file(entry[key], base_dir, place) for key in ("gene_sets", "disease_pool") if key in entry
    }
    study = Study(
        name,
        task,
        datasets,
        methods,
        experiments,
        title=entry.get("title", ""),
        paper=entry.get("paper"),
        metric=entry.get("metric", "accuracy" if "paper" in entry else "balanced_accuracy"),
        max_genes=_max_genes(entry, task, place),
        n_genes=entry["n_genes"],
        folds=entry["folds"],
        runs=entry["runs"],
        seed=config["seed"],
        gene_sets=own_files.get("gene_sets"),
        disease_pool=own_files.get("disease_pool"),
        disease_scores=catalogue_file(DISEASE_SCORES) if downloads else None,
    )
    if faults:
        return study
    for dataset_name in datasets:
        study.side_fits[dataset_name] = side_fits(
            study.paper, dataset_name, study.experiments_on(dataset_name)
        )
    return study


def _completed(entry: Entry, task: Task, written: Entry, place: str) -> Entry:
    """With the defaults. A key that the task has no use for is dropped if inherited, and else refused."""
    if stray := [key for key in task.refused_keys if key in written]:
        raise InputError(f"{place}: '{stray[0]}' means nothing in {task.name}. Leave it out.")
    allowed = {key: value for key, value in entry.items() if key not in task.refused_keys}
    entry = STUDY_DEFAULTS | task.study_defaults | with_current_paths(allowed)
    for key in ("datasets", "methods"):
        if not entry.get(key):
            raise InputError(f"{place}: '{key}' is missing or empty.")
    if entry.get("repeats", math.inf) < task.fewest_repeats:
        raise InputError(f"{place}: {task.name} needs at least {task.fewest_repeats} repeats.")
    return entry


def _suited(dataset: DatasetSpec, task: Task, study: Entry) -> DatasetSpec:
    """The dataset as the study takes it. Without labels, there is nothing to validate."""
    if not dataset.has_own_steps and (steps := task.usual_steps(dataset.steps)) != dataset.steps:
        dataset = with_steps(dataset, steps)
    # Steps that a config spells out stand as they are, unless the study asks.
    if study.get("reference_genes", _recommends_panel(study, task) and SUGGESTED in dataset.steps):
        dataset = replace(dataset, steps=with_reference_genes(dataset.steps))
    if "top_variance" in study:
        dataset = replace(dataset, steps=(*dataset.steps, {"top_variance": study["top_variance"]}))
    if not task.needs_labels:
        return replace(dataset, validate_on=())
    if dataset.custom and dataset.recipe:
        return replace(dataset, recipe=replace(dataset.recipe, is_cross_validated=True))
    return dataset


def ks_from(written: list[int] | str | int, place: str) -> list[int]:
    """From a list, a number, or text such as `2-8` or `2,4-6`."""
    ks: set[int] = set()
    for part in map(str, written) if isinstance(written, list) else str(written).split(","):
        ends = re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–:]\s*(\d{1,9}))?\s*", part)
        if not ends or (low := int(ends[1])) > (high := int(ends[2] or ends[1])):
            raise InputError(f"{place}: cannot read '{part}'. Write k as 3, 2-8 or 2,4,6.")
        if high > LARGEST_K:
            raise InputError(f"{place}: k is {high:,}, and the limit is {LARGEST_K}.")
        ks.update(range(low, high + 1))
    if 0 in ks or not ks - {1}:
        raise InputError(f"{place}: k must be 2 or more. Having no subtypes is always considered.")
    return sorted(ks - {1})


def _max_genes(study: Entry, task: Task, place: str) -> float | None:
    if study.get("metric", task.metrics[0]) not in task.metrics:
        raise InputError(f"{place}: {task.name} has no {study['metric']}. Use balanced_accuracy or accuracy.")
    if not task.saves_models and "max_genes" in study:
        raise InputError(f"{place}: only classification recommends a panel. Leave out max_genes.")
    return study.get("max_genes", math.inf) if _recommends_panel(study, task) else None


def _recommends_panel(study: Entry, task: Task) -> bool:
    """A paper's methods stand as published, unless a panel is asked for."""
    return task.saves_models and ("paper" not in study or "max_genes" in study)


def _repeats(study: Entry, dataset: DatasetSpec) -> Entry:
    if "repeats" in study:
        return {"repeats": study["repeats"]}
    if study.get("paper") and dataset.stands_in_for:
        return {"repeats": STAND_IN_REPEATS}
    if dataset.custom:  # its size is a guess, which must not decide a result
        return {"repeats": usual_repeats(0), "fewer_if_large": True}
    return {"repeats": usual_repeats(dataset.shape[0])}


def _extended(name: str, config: Entry, chain: tuple[str, ...]) -> tuple[Entry, Entry]:
    """A study's entry laid over the one that it extends, and the dataset entries that both need."""
    entry, datasets = config["studies"][name], config["datasets"]
    if "extends" not in entry:
        return entry, datasets
    place = f"config > studies > {name} > extends"
    known = [f"{file}/{study}" for file in BUNDLED for study in read_config(file)["studies"]]
    known += [study for study in config["studies"] if study not in (*chain, name)]
    if entry["extends"] not in known:
        raise unknown("study", entry["extends"], known, place)
    file, _, parent = entry["extends"].rpartition("/")
    if file:
        inherited, inherited_datasets = _extended(parent, checked(read_config(file)), ())
    else:
        inherited, inherited_datasets = _extended(parent, config, (*chain, name))
    methods = inherited.get("methods", {}) | entry.get("methods", {})
    return inherited | entry | {"methods": methods}, inherited_datasets | datasets


def _method(name: str, entry: Entry, task: Task, place: str) -> tuple[MethodSpec, Entry]:
    """A method's spec, and its `class`, `params` and `grid`."""
    catalogue = method_catalogue()
    if "class" in entry and "base" in entry:
        raise InputError(f"{place}: give 'class' or 'base', not both.")
    base = None if "class" in entry else entry.get("base", name)
    if base is not None and base not in catalogue:
        raise InputError(f"{unknown('method', base, catalogue, place)} A new method needs 'class:'.")
    listed = catalogue[base] | task.method_changes.get(base, {}) if base else entry
    if not task.needs_labels and (listed.get("task") == CLASSIFICATION.name or listed.get("control")):
        suited = (
            listed_name for listed_name, listing in catalogue.items() if listing.get("task") == "clustering"
        )
        raise InputError(f"{place}: {base} is of no use without labels. Choices: {', '.join(suited)}.")
    if twice := sorted(set(entry.get("params", ())) & set(entry.get("grid", ()))):
        raise InputError(f"{place}: '{twice[0]}' is in both params and grid. Keep one.")
    spec = MethodSpec(
        name,
        base,
        description=entry.get("description", listed.get("description", listed["class"])),
        cite=tuple(listed.get("cite", ())),
        baseline=listed.get("baseline", False),
        control=listed.get("control", False),
        variant=entry.get("variant", False),
        label_free=listed.get("label_free", False),
        cost=listed.get("cost", {}) | entry.get("cost", {}),
    )
    return spec, _overridden({"params": {}, "grid": {}} | listed, entry)


def _overridden(settings: Entry, change: Entry) -> Entry:
    """Parameters are merged. A grid is replaced whole, or loses the axes that became parameters."""
    fixed = change.get("params", {})
    grid = change.get("grid", {name: axis for name, axis in settings["grid"].items() if name not in fixed})
    if "grid" not in change and grid != settings["grid"] and all(len(axis) == 1 for axis in grid.values()):
        grid = {}  # `relative: [true]` belongs to the axes that are gone
    params = {name: value for name, value in (settings["params"] | fixed).items() if name not in grid}
    return {"class": settings["class"], "params": params, "grid": grid}


def _grid_fault(experiment: Experiment) -> str:
    if experiment.n_points > MAX_GRID_POINTS:
        return (
            f"the grid has {experiment.n_points:,} points, and the limit is {MAX_GRID_POINTS:,}. "
            "Use fewer values."
        )
    for name, values in experiment.grid.items():
        if len({json.dumps(value, sort_keys=True) for value in values}) < len(values):
            return f"'{name}' repeats a value in {values}. Write decimals with a point."
    return ""
