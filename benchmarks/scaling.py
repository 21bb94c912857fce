"""Every catalogue method at ten times the genes, and at ten times the samples."""

import math
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.data import resampled_cohorts
from benchmarks.harness import Row, peak_bytes, seconds
from genesieve.config.tasks import TASKS
from genesieve.data.preprocess import Preprocessor
from genesieve.evaluation.estimators import realise
from genesieve.evaluation.model import Training, fit_models
from genesieve.files import bundled

USUAL, MORE_GENES, MORE_SAMPLES = (100, 5_000), (100, 50_000), (1000, 5_000)
ITERATIONS = 10


def fit_and_predict(entry: dict, X: np.ndarray, y: np.ndarray) -> None:
    """What one fold does at the grid's middle point, with a fixed number of iterations."""
    estimator = {"class": entry["class"], "params": entry.get("params", {})}
    point = {name: values[len(values) // 2] for name, values in entry.get("grid", {}).items()}
    if "max_iter" in realise(estimator, 3, 3, 0).get_params():
        point |= {"max_iter": ITERATIONS, "tol": 0}
    experiment = TASKS[entry.get("task", "clustering")].experiment(estimator)
    preprocessor = Preprocessor()
    training = Training(preprocessor, preprocessor.fit_transform(X), y, np.unique(y), largest_class=0)
    (model,) = fit_models(experiment, training, [point], restarts=3, seed=0)
    model.predict(X[:20])


def run(mirror: Path | None) -> Iterator[Row]:
    inputs = []
    for shape in (USUAL, MORE_GENES, MORE_SAMPLES):
        X = np.log2(1 + resampled_cohorts(mirror, *shape))
        signal = X[:, np.argsort(-X.var(axis=0))[:20]].sum(axis=1)
        inputs.append((X, np.digitize(signal, np.quantile(signal, [1 / 3, 2 / 3]))))
    for name, entry in bundled("methods.yaml").items():
        if entry.get("control"):
            continue
        works = [partial(fit_and_predict, entry, *data) for data in inputs]
        with warnings.catch_warnings(action="ignore"):
            times = [seconds(work, repeats) for work, repeats in zip(works, (3, 1, 1), strict=True)]
            peaks = [peak_bytes(work) + X.nbytes for work, (X, _) in zip(works, inputs, strict=True)]
        growth = [f"{times[i] / times[0]:.0f}× time, {peaks[i] / peaks[0]:.0f}× memory" for i in (1, 2)]
        usual = f"{1e3 * times[0]:.0f} ms, {peaks[0] / 1e6:.0f} MB at {USUAL[1]:,} × {USUAL[0]}"
        yield Row(name, usual, f"genes: {growth[0]}; samples: {growth[1]}", math.nan)
