"""What a discovery study runs unless told otherwise. Plain data, so that planning loads no NumPy."""

from collections.abc import Sequence
from typing import Any

from genesieve.config.experiment import N_CLASSES, Experiment
from genesieve.data.step_names import SUGGESTED, Step, name_and_value

KS = range(2, 9)
RESAMPLES = 50
FEWEST_RESAMPLES = 5
"""With fewer, some samples would be in none."""
N_GENES = 2000
STEPS: tuple[Step, ...] = (SUGGESTED, {"top_variance": N_GENES})
QUICK_METHODS: dict[str, dict[str, Any]] = {
    "kmeans": {"class": "sklearn.preprocessing.FunctionTransformer", "params": {}},
    # The resamples stand in for restarts, and the clusters settle long before the factors do.
    "NMF": {
        "class": "genesieve.methods.nmf.family.NMF",
        "params": {"n_components": N_CLASSES, "solver": "hals", "n_init": 1, "max_iter": 50, "tol": 1e-4},
    },
    "Ward": {"class": "sklearn.cluster.AgglomerativeClustering", "params": {"n_clusters": N_CLASSES}},
}
NMF_COST = {"linear": 70, "quadratic": 0, "copies": 3}
SPLITTER = "genesieve.evaluation.resamples.resamples"
PREDICTOR = "genesieve.evaluation.predictors.discovery.Clusterer"


def with_gene_filter(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps, made to keep no more than the `N_GENES` most variable genes."""
    if any(name == "top_variance" and size <= N_GENES for name, size in map(name_and_value, steps)):
        return tuple(steps)
    return *(step for step in steps if name_and_value(step)[0] != "top_variance"), {"top_variance": N_GENES}


def discovery_experiment(
    estimator: dict[str, Any], ks: Sequence[int] | None = None, **settings: Any
) -> Experiment:
    """Without `ks`, it tries as many of `KS` as the samples can bear."""
    params = {"n_classes": N_CLASSES, "ks": None if ks is None else sorted(set(ks))}
    settings = {"steps": STEPS, "repeats": RESAMPLES, **settings, "folds": 1}
    return Experiment(SPLITTER, {"class": PREDICTOR, "params": params}, estimator, **settings)
