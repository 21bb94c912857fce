"""A model with no stored form. Its file holds its settings and training values, and it is fitted again."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from genesieve.config.methods import class_names, with_current_paths
from genesieve.config.published import EVERY_GENE
from genesieve.config.tasks import TASKS
from genesieve.data.preprocess import Preprocessor
from genesieve.errors import InputError
from genesieve.evaluation.estimators import imported
from genesieve.evaluation.model import Training, fit_models


def refitted_scores(
    X: np.ndarray,
    genes: list[str],
    kind: str,
    task: str,
    estimator: dict[str, Any] | None,
    classifier: dict[str, Any] | None,
    point: dict[str, Any],
    restarts: int,
    seed: int,
    values: list[list[float]],
    labels: list[int],
) -> np.ndarray:
    """With no `estimator`, the classifier takes the values as they are."""
    y = np.array(labels)
    experiment = TASKS[task].experiment(*with_current_paths([estimator or EVERY_GENE, classifier]))
    training = Training(
        Preprocessor(), np.array(values), y, np.unique(y), int(np.bincount(y).argmax()), genes
    )
    (model,) = fit_models(experiment, training, [with_current_paths(point)], restarts, seed)
    if isinstance(model, Exception):
        raise InputError(f"The model could not be fitted again: {model}") from model
    classes, scores = model.classify(X)
    # A clusterer's own call, or a classifier's own threshold, need not go by the highest score.
    scores, overruled = scores.astype(float), np.flatnonzero(scores.argmax(axis=1) != classes)
    best = scores[overruled].max(axis=1)
    scores[overruled, classes[overruled]] = best + 0.01 * (1 + np.abs(best))
    return scores


def refuse_foreign_code(stage: dict[str, Any]) -> None:
    """A file from someone else must not decide what is imported and called."""
    for name in class_names(with_current_paths([stage["estimator"], stage["classifier"], stage["point"]])):
        if name.startswith(("sklearn.", "genesieve.methods.")):
            found = imported(name)
            is_estimator = isinstance(found, type) and issubclass(found, BaseEstimator)
            if is_estimator or getattr(found, "__module__", "").startswith("sklearn.feature_selection."):
                continue
        raise InputError(
            f"This model runs '{name}', which is no estimator of scikit-learn's or genesieve's. If you "
            "trust the model, give the folder that has your methods' code as --code-dir."
        )
