"""A fitted model as plain data. It holds training values only if it has no other stored form."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.decomposition import PCA
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from genesieve.config.experiment import Experiment, Point
from genesieve.data.dataset import Dataset
from genesieve.data.matrices import dense, variances
from genesieve.evaluation.estimators import NUMERICAL_ERRORS, NotApplicable
from genesieve.evaluation.genes import needed_genes
from genesieve.evaluation.model import Model, Training, fit_models
from genesieve.prediction.classifiers import Stored, class_scores
from genesieve.prediction.platform import platform_of_training

# A stored form must give the model's own scores on this many made-up samples.
N_TRIALS = 40


class Fit(NamedTuple):
    point: Point
    restarts: int
    seed: int


class _NoStoredForm(Exception):
    pass


# Anybody's estimator may have the attributes that are looked for, with another meaning.
NOT_STORED = (_NoStoredForm, NotApplicable, AttributeError, TypeError, *NUMERICAL_ERRORS)


def exported(model: Model, experiment: Experiment, fit: Fit, dataset: Dataset, training: Training) -> Stored:
    """What `FinalModel` needs, apart from the symbols and what the scores say."""
    try:
        columns, stages = model.needed, list(_stages(model, training))
        _check(lambda X: class_scores(stages, X), model, training)
    except NOT_STORED:
        columns, stages = _refitted(model, experiment, fit, training)
    return stored_form(stages, columns, training, dataset.genes)


def stored_form(stages: list[Stored], columns: np.ndarray, training: Training, genes: list[str]) -> Stored:
    """`columns` are those of `training.X` that the first stage takes."""
    panel, kept = training.X[:, columns], training.preprocessor.kept
    operations = training.preprocessor.operations_
    references = [
        gene for name, learnt in operations if name == "reference_genes" for gene in learnt["columns"]
    ]
    return {
        "classes": training.class_names.tolist(),
        "class_sizes": np.bincount(training.y).tolist(),
        "genes": genes,
        "steps": [
            [name, {key: np.asarray(value).tolist() for key, value in learnt.items()}]
            for name, learnt in operations
        ],
        "kept": kept.tolist(),
        "panel": columns.tolist(),
        "means": np.ravel(panel.mean(axis=0)).tolist(),
        "deviations": np.sqrt(np.maximum(variances(panel), 0)).tolist(),
        "platform": platform_of_training(
            training.X, training.y, columns, np.flatnonzero(np.isin(kept, references))
        ),
        "stages": stages,
    }


def _stages(model: Model, training: Training) -> Iterator[Stored]:
    predictor: Any = model.predictor
    k = len(model.class_names)
    if model.embedding is not None:
        yield from _embedding(model.method, model.needed)
    gives_one_class = getattr(predictor, "fitted_", None) is None and not hasattr(predictor, "centres_")
    if gives_one_class:
        scores = model.classify(training.X[:1]).scores[0]
        yield {
            "kind": "linear",
            "weights": np.zeros((k, len(model.needed))).tolist(),
            "offsets": scores.tolist(),
        }
    elif hasattr(predictor, "centres_"):
        centres, classes = np.asarray(predictor.centres_).tolist(), predictor.classes_.tolist()
        yield {"kind": "centres", "centres": centres, "classes": classes, "n_classes": k}
    elif model.classifies_itself:
        yield from _classifier(model.method, np.arange(training.X.shape[1]), model.needed, training)
    else:
        yield _scale(1 / predictor.deviations_, -predictor.means_ / predictor.deviations_)
        columns = np.arange(len(predictor.means_))
        yield from _classifier(predictor.fitted_, columns, columns, training)


def _embedding(method: Any, needed: np.ndarray) -> Iterator[Stored]:
    if isinstance(method, PCA):
        yield _components(method, needed)
    elif hasattr(method, "embeddings_") and not getattr(method, "alpha_", 1):  # our NMF, with no graph
        yield {"kind": "nonnegative", "components": method.components_.tolist()}
    elif not (isinstance(method, FunctionTransformer) and method.func is None):
        raise _NoStoredForm


def _components(pca: PCA, columns: np.ndarray) -> Stored:
    weights = pca.components_ / (np.sqrt(pca.explained_variance_)[:, None] if pca.whiten else 1)
    return {
        "kind": "linear",
        "weights": weights[:, columns].tolist(),
        "offsets": (-weights @ pca.mean_).tolist(),
    }


def _classifier(fitted: Any, given: np.ndarray, needed: np.ndarray, training: Training) -> Iterator[Stored]:
    """`given` are the columns that it takes, of which the stages get only those `needed`."""
    fitted = getattr(fitted, "best_estimator_", fitted)
    if isinstance(fitted, Pipeline):
        front, fitted = fitted[:-1], fitted[-1]
        pca = front[-1] if len(front) and isinstance(front[-1], PCA) else None
        if len(front := front[:-1] if pca else front):
            # Steps that only pick and scale genes are known by what they make of zeros and ones.
            at_zero, at_one = dense(front.transform(np.outer([0, 1], np.ones(len(given)))))
            given = given[needed_genes(front, training.X[:, given])]
            yield _scale(*(values[np.isin(given, needed)] for values in (at_one - at_zero, at_zero)))
        if pca:
            yield _components(pca, np.isin(given, needed))
            given = needed = np.arange(pca.n_components_)
    if hasattr(fitted, "forest_"):
        given, fitted = given[fitted.get_support()], fitted.forest_
    trees = list(getattr(fitted, "estimators_", [fitted]))
    if all(isinstance(tree, DecisionTreeClassifier) for tree in trees):
        positions = np.minimum(np.searchsorted(needed, given), len(needed) - 1)
        yield {"kind": "forest", "trees": [_tree(tree.tree_, positions) for tree in trees]}
    elif isinstance(fitted, GaussianNB):
        means, spreads, priors = (
            values.tolist() for values in (fitted.theta_, fitted.var_, fitted.class_prior_)
        )
        yield {"kind": "gaussian", "means": means, "variances": spreads, "priors": priors}
    elif hasattr(fitted, "coef_") and hasattr(fitted, "intercept_"):
        weights = np.atleast_2d(dense(fitted.coef_))[:, np.isin(given, needed)]
        yield {"kind": "linear", "weights": weights.tolist(), "offsets": np.ravel(fitted.intercept_).tolist()}
        if len(weights) == 1 or hasattr(fitted, "decision_function_shape"):
            yield {"kind": "pairs", "n_classes": len(training.class_names)}
    else:
        raise _NoStoredForm


def _scale(factors: np.ndarray, offsets: np.ndarray) -> Stored:
    return {"kind": "scale", "factors": factors.tolist(), "offsets": offsets.tolist()}


def _tree(tree: Any, positions: np.ndarray) -> Stored:
    return {
        "left": tree.children_left.tolist(),
        "right": tree.children_right.tolist(),
        "column": positions[np.maximum(tree.feature, 0)].tolist(),
        "cut": tree.threshold.tolist(),
        "shares": tree.value[:, 0].tolist(),
    }


def _check(scores_of: Callable[[np.ndarray], np.ndarray], model: Model, training: Training) -> None:
    """The samples take each gene from a training sample at random, so they lie away from all of those."""
    random = np.random.default_rng(0)
    trials = random.permuted(dense(training.X[random.integers(len(training.y), size=N_TRIALS)]), axis=0)
    trials[::2] *= random.uniform(0.7, 1.3, trials[::2].shape)  # beyond the training range, where steps clip
    stored, original = scores_of(trials[:, model.needed]), model.classify(trials)
    agrees = stored.shape == original.scores.shape and (stored.argmax(axis=1) == original.classes).all()
    if not (agrees and np.allclose(stored, original.scores, rtol=1e-4, atol=1e-4)):
        raise _NoStoredForm


def _refitted(
    model: Model, experiment: Experiment, fit: Fit, training: Training
) -> tuple[np.ndarray, list[Stored]]:
    """Only the values of the genes that it needs are kept, if those are enough to fit it again."""

    def stage(columns: np.ndarray, estimator: Stored | None, fit: Fit) -> Stored:
        return {
            "kind": "refitted",
            "task": "classification" if experiment.classifier else "clustering",
            "estimator": estimator,
            "classifier": experiment.classifier,
            "values": dense(training.X[:, columns]).tolist(),
            "labels": training.y.tolist(),
        } | fit._asdict()

    if model.selected is not None and not model.classifies_itself:
        return model.selected, [stage(model.selected, None, fit._replace(point={}))]
    columns = np.arange(training.X.shape[1])
    if model.n_used < len(columns):
        with suppress(KeyError, *NOT_STORED):  # it may look up a gene that is no longer there
            narrowed = replace(training, X=dense(training.X[:, model.needed]), genes=model.genes)
            (again,) = fit_models(experiment, narrowed, [fit.point], fit.restarts, fit.seed)
            if isinstance(again, Model):
                _check(lambda X: again.classify(X).scores, model, training)
                return model.needed, [stage(model.needed, experiment.estimator, fit)]
    return columns, [stage(columns, experiment.estimator, fit)]
