"""Whether a model file's parts fit together. NumPy would take a negative index, and give wrong calls."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genesieve.prediction.classifiers import Stored, class_scores
from genesieve.prediction.platform import compare_with_training
from genesieve.prediction.preparation import as_trained, mean_sample

REFITTED_KEYS = {"kind", "task", "estimator", "classifier", "point", "restarts", "seed", "values", "labels"}


def is_sound(content: Stored) -> bool:
    try:
        return _has_sound_lists(content) and _has_sound_indices(content) and _calls_the_mean_sample(content)
    except LookupError, TypeError, ValueError, AttributeError:
        return False


def _has_sound_lists(content: Stored) -> bool:
    classes, sizes = content["classes"], content["class_sizes"]
    return (
        isinstance(content["about"], dict)
        and content["sharpness"] > 0
        and all(isinstance(name, str) for name in classes)
        and len(set(classes)) == len(classes) == len(sizes)
        and min(sizes) > 0
        and len(content["genes"]) == len(content["symbols"]) == mean_sample(content).shape[1]
        and len(content["panel"]) == len(content["means"]) == len(content["deviations"])
    )


def _has_sound_indices(content: Stored) -> bool:
    columns = np.arange(len(content["genes"]))
    for name, learnt in content["steps"]:
        if not _are_distinct_indices(learnt.get("columns", []), len(columns)):
            return False
        if name == "take_genes":
            columns = columns[learnt["columns"]]
    return (
        content["kept"] == columns.tolist()
        and _are_distinct_indices(content["panel"], len(columns))
        and _are_distinct_indices(content["platform"]["columns"], len(columns))
        and all(_is_sound_stage(stage, len(content["classes"])) for stage in content["stages"])
    )


def _is_sound_stage(stage: Stored, n_classes: int) -> bool:
    if stage["kind"] == "forest":
        return all(map(_is_sound_tree, stage["trees"]))
    return all(_are_indices(stage[key], n_classes) for key in ("classes", "labels") if key in stage)


def _is_sound_tree(tree: Stored) -> bool:
    """A leaf has the children −1, and any other node comes before its children."""
    n_nodes = len(tree["shares"])
    for node, children in enumerate(zip(tree["left"], tree["right"], strict=True)):
        if children != (-1, -1) and not (node < min(children) and _are_indices(children, n_nodes)):
            return False
    return (
        len(tree["left"]) == len(tree["column"]) == len(tree["cut"]) == n_nodes and min(tree["column"]) >= 0
    )


def _are_indices(values: Sequence[Any], length: int) -> bool:
    return all(type(value) is int and 0 <= value < length for value in values)


def _are_distinct_indices(values: Sequence[Any], length: int) -> bool:
    return _are_indices(values, length) and len(set(values)) == len(values)


def _calls_the_mean_sample(content: Stored) -> bool:
    """A model that must be fitted again runs no code here."""
    X = as_trained(content, mean_sample(content), np.ones(len(content["genes"]), dtype=bool))
    compare_with_training(content["platform"], X[:, content["platform"]["columns"]])
    first = content["stages"][0]
    if first["kind"] == "refitted":
        shape = len(first["labels"]), len(content["panel"])
        return (
            len(content["stages"]) == 1
            and first.keys() == REFITTED_KEYS
            and np.shape(first["values"]) == shape
        )
    panel = X[:, content["panel"]]
    if not _trees_fit(content["stages"], panel):
        return False
    scores = class_scores(content["stages"], panel)
    return scores.shape == (1, len(content["classes"])) and not np.isnan(scores).any()


def _trees_fit(stages: list[Stored], panel: np.ndarray) -> bool:
    """One sample takes one path through a tree, and would miss a wrong column on any other."""
    *earlier, last = stages
    n_columns = class_scores(earlier, panel).shape[1]
    return all(max(tree["column"]) < n_columns for tree in last.get("trees", []))
