"""Simulated cohorts, and final models that are fitted in this process."""

import warnings

import numpy as np
import pandas as pd

from genesieve.config.methods import method_catalogue
from genesieve.config.tasks import CLASSIFICATION
from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes
from genesieve.data.probe_maps import gene_symbols
from genesieve.evaluation.records import Choice
from genesieve.prediction.apply import predict
from genesieve.prediction.final_model import FinalModel
from genesieve.tasks.labelled.refit import refit

CLASSES = ["normal", "tumour", "adenoma", "cyst"]
COUNTS = ("median_ratio", "log2")


def cohort(seed, n=40, n_genes=120, k=2, effect=2.0, counts=False, genes=None):
    """Each class after the first is high in three genes: gene0 to gene2, then gene3 to gene5."""
    random, y = np.random.default_rng(seed), np.arange(n) % k
    values = np.random.default_rng(0).uniform(5, 11, n_genes) + random.normal(0, 0.7, (n, n_genes))
    values += 0.7 * effect * (y[:, None] - 1 == np.arange(n_genes) // 3)
    if counts:
        values = random.poisson(2**values * random.uniform(0.5, 2, (n, 1))).astype(float)
    samples = [f"s{seed}_{row}" for row in range(n)]
    genes = genes or [f"gene{column}" for column in range(n_genes)]
    return Dataset(values, samples, genes, [CLASSES[label] for label in y])


def made(path, **params):
    return {"class": path, "params": params}


def listed(name, **params):
    entry = method_catalogue()[name]
    return made(entry["class"], **entry.get("params", {}) | params)


def experiment_of(estimator=None, steps=(), classifier=None, task=CLASSIFICATION):
    estimator = estimator or listed("F_test", n_genes=3)
    return task.experiment(estimator, classifier, steps=tuple(steps), folds=2, runs=1)


def final_model(training, experiment=None, max_genes=None):
    fitted = refit(training, experiment or experiment_of(), Choice(export=True, max_genes=max_genes))
    assert not fitted.not_applicable
    genes = Genes.of(training, gene_symbols(training))
    about = {"dataset": "trial", "method": "F_test", "finding": "signal", "recommended": True}
    return FinalModel.of(fitted.model, genes, 0.8, **about)


def saved(path, training, experiment=None):
    final_model(training, experiment).save(path)
    return path


def predicted(path, expression, **options):
    """The table, and the warnings as one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        table = predict(path, expression, **options)
    assert {own.category for own in caught} <= {UserWarning}, [str(own) for own in caught]
    return table, " ".join(str(own.message) for own in caught)


def read_calls(path):
    return pd.read_csv(path, sep="," if path.suffix == ".csv" else "\t", index_col="sample")
