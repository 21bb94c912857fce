"""The conventions by which any scikit-learn estimator becomes a method."""

import inspect
import pkgutil
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import numpy as np
from sklearn.base import ClassifierMixin, clone, is_classifier
from sklearn.utils import get_tags

from genesieve.config.experiment import N_CLASSES, RUNS, Point
from genesieve.data.matrices import Matrix, dense
from genesieve.errors import InputError, unknown
from genesieve.evaluation.splits import derive_seed

# What a grid point may raise without stopping the rest. NumPy's LinAlgError is a ValueError.
NUMERICAL_ERRORS = (ArithmeticError, ValueError, IndexError, RuntimeError)


class NotApplicable(Exception):
    """The method cannot take this dataset, or this task. The message is shown in its cells."""


def error_text(error: Exception) -> str:
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"


def _refuse_for_labels() -> NoReturn:
    raise NotApplicable("it needs labels, which clustering never gives a method")


def realise(value: Any, n_classes: int, restarts: int, seed: int) -> Any:
    """A config value with its placeholders filled in and every `class` mapping made an object."""
    if isinstance(value, list):
        return [realise(item, n_classes, restarts, seed) for item in value]
    if not isinstance(value, dict):
        return {N_CLASSES: n_classes, RUNS: restarts}.get(value, value) if isinstance(value, str) else value
    if "class" not in value:
        realised = {key: realise(item, n_classes, restarts, seed) for key, item in value.items()}
        # One start used on every split would pass its luck off as the method's merit.
        for key in (
            key for key, item in value.items() if str(key).endswith("random_state") and type(item) is int
        ):
            realised[key] = derive_seed(seed, "random_state", abs(value[key]))
        return realised
    made = imported(value["class"])
    if not inspect.isclass(made):
        return made  # a function, such as SelectKBest's score_func
    params = {key: item for key, item in value.items() if key not in ("class", "params")} | value.get(
        "params", {}
    )
    accepted = inspect.signature(made).parameters
    for name in params:
        if name not in accepted and not any(item.kind is item.VAR_KEYWORD for item in accepted.values()):
            raise unknown("parameter", name, accepted, made.__name__)
    defaults = {"random_state": seed} if "random_state" in accepted else {}
    try:
        return made(**defaults | realise(params, n_classes, restarts, seed))
    except TypeError as error:
        raise InputError(f"{value['class']}: {error}. Give it under 'params'.") from error


def imported(name: str) -> Any:
    module_name, _, attribute = name.rpartition(".")
    try:
        module = pkgutil.resolve_name(module_name)
    except (ImportError, SyntaxError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import '{name}': {error}") from error
    if not hasattr(module, attribute):
        raise unknown("class", attribute, [item for item in dir(module) if item[0].isupper()], module_name)
    return getattr(module, attribute)


def suited_input(estimator: Any, X: Matrix, y: np.ndarray | None) -> Matrix:
    """X in a form that the estimator takes. Raises `NotApplicable` where there is none."""
    labels = list(inspect.signature(estimator.fit).parameters.values())[1:2]
    if y is None and any(
        item.default is item.empty and item.kind is item.POSITIONAL_OR_KEYWORD for item in labels
    ):
        _refuse_for_labels()
    if not hasattr(estimator, "transform"):
        if y is None and not clusters_itself(estimator):
            raise NotApplicable("it neither clusters nor has a transform that gives columns to cluster")
        if y is not None and hasattr(estimator, "fit_predict"):
            raise NotApplicable("it only clusters, and gives no columns to classify")
    accepts = get_tags(estimator).input_tags
    if accepts.positive_only and (lowest := X.min()) < 0:
        raise NotApplicable(
            f"it needs non-negative values, and the minimum is {lowest:g}; "
            "add shift, minmax or {floor: 0} to the dataset's preprocess steps"
        )
    return X if accepts.sparse else dense(X)


def needs_gene_names(estimator: Any) -> bool:
    return getattr(estimator, "needs_gene_names", False)


def named_frame(X: Matrix, genes: Any) -> Any:
    import pandas as pd  # slow to load, and few methods ask

    return pd.DataFrame(dense(X), columns=genes)


def as_fitted_on(fitted: Any, X: Matrix) -> Any:
    """X in the form that the method was fitted on: a frame, if it asks for gene names."""
    return named_frame(X, fitted.feature_names_in_) if needs_gene_names(fitted) else X


def fit_points(estimator: Any, X: Matrix, y: np.ndarray | None, points: Sequence[Point]) -> Iterator[Any]:
    """For each point, the fitted estimator, or the numerical error that it ended in."""
    done = 0
    while done < len(points):
        if hasattr(estimator, "fit_grid"):
            try:
                for fitted in estimator.fit_grid(X, y, points[done:]):
                    done += 1
                    yield fitted
                return
            except NUMERICAL_ERRORS:
                pass  # a fit of its own shows whether the next point is the one at fault
        try:
            yield fit_point(estimator, X, y, points[done])
        except NUMERICAL_ERRORS as error:
            yield error
        done += 1


def fit_point(estimator: Any, X: Matrix, y: np.ndarray | None, point: Point) -> Any:
    fitted = clone(estimator).set_params(**point)
    try:
        fitted.fit(X, y)
    except ValueError as error:
        if y is None and "requires y" in str(error):
            _refuse_for_labels()
        raise
    return fitted


def classifies_itself(estimator: Any) -> bool:
    """False for a selector such as RFE, which only borrows `predict` from the model that it wraps."""
    return isinstance(estimator, ClassifierMixin) or _only_predicts(estimator)


def clusters_itself(estimator: Any) -> bool:
    return hasattr(estimator, "fit_predict") or (_only_predicts(estimator) and not is_classifier(estimator))


def _only_predicts(estimator: Any) -> bool:
    return hasattr(estimator, "predict") and not hasattr(estimator, "transform")


def ignores_labels(estimator: Any, points: Sequence[Point]) -> bool:
    """Whether it is known to. Anybody's class may look at the labels without saying so."""
    if not type(estimator).__module__.startswith(("genesieve.methods", "sklearn.decomposition")):
        return False
    return not any(get_tags(clone(estimator).set_params(**point)).target_tags.required for point in points)
