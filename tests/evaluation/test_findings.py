"""Noise in an ordinary file is no finding, and a real effect beside the same nuisance still is."""

import numpy as np
import pandas as pd
import pytest

from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.data.prepare import prepare
from tools.in_process import scores_of

N_SAMPLES, N_GENES = 60, 200
CLASS = np.arange(N_SAMPLES) // 30
IDS = [f"S{row}" for row in range(N_SAMPLES)]
PATIENT = np.arange(N_SAMPLES) // 3
MARKERS = CLASS[:, None] * (np.arange(N_GENES) < 20)
METHODS = {"classification": ["all_genes", "Lasso"], "clustering": ["kmeans", "top_variance"]}


def noise(seed, n_rows=N_SAMPLES):
    return np.random.default_rng(seed).normal(size=(n_rows, N_GENES))


def counts(depth, markers=0):
    means = np.random.default_rng(0).lognormal(4, 1, N_GENES) * depth[:, None] * 8.0**markers
    return np.random.default_rng(1).gamma(10, means / 10)


@pytest.fixture(params=METHODS)
def finding(request, tmp_path):
    """What the default settings find in these two files."""

    def find(values, classes=CLASS, **columns):
        pd.DataFrame(values, IDS).add_prefix("g").T.to_csv(tmp_path / "x.csv")
        labels = pd.DataFrame({"class": np.array(["a", "b"])[classes], **columns}, IDS)
        labels.to_csv(tmp_path / "labels.csv")
        entry = {"task": request.param, "datasets": ["x"], "methods": {m: {} for m in METHODS[request.param]}}
        files = {"expression": "x.csv", "labels": "labels.csv"}
        config = {"base_dir": str(tmp_path), "datasets": {"x": files}, "studies": {"s": entry}}
        study = studies_of(checked(config), faults={})["s"]
        recipe = study.datasets["x"].recipe
        dataset = prepare(recipe, recipe.files, [])
        return scores_of(dataset, study.experiments_on("x"), study.methods, study.metric).answer.finding

    return find


def test_replicates_of_noise(finding):
    assert finding(8 + noise(0, 20)[PATIENT] + 0.05 * noise(1)) == "no signal"


def test_patients(finding):
    values = 8 + noise(0, 20)[PATIENT] + noise(1)
    assert finding(values, patient=PATIENT) == "no signal"
    assert finding(values + 4 * MARKERS, patient=PATIENT) == "signal"


def test_a_batch_that_follows_the_class(finding):
    batch = CLASS ^ (np.arange(N_SAMPLES) % 10 == 0)
    assert finding(8 + noise(0, 2)[batch] + noise(1), batch=batch) == "confounded"


def test_a_real_effect_in_balanced_batches(finding):
    batch = np.arange(N_SAMPLES) % 2
    assert finding(8 + 0.3 * noise(0, 2)[batch] + noise(1) + 3 * MARKERS, batch=batch) == "signal"


def test_depth(finding):
    assert finding(counts(1 + 2 * CLASS)) in ("no signal", "confounded")


def test_strong_markers_are_not_taken_for_depth(finding):
    assert finding(counts(np.random.default_rng(2).uniform(0.8, 1.25, N_SAMPLES), MARKERS)) == "signal"


def test_a_small_class_of_noise(finding):
    assert finding(8 + noise(0), classes=(np.arange(N_SAMPLES) < 8).astype(int)) == "no signal"


def test_the_level_of_normalised_values_is_biology(finding):
    values = counts(np.ones(N_SAMPLES), CLASS[:, None] * (np.arange(N_GENES) < 60))
    assert finding(1000 * values / np.quantile(values, 0.75, axis=1, keepdims=True)) == "signal"


@pytest.mark.parametrize("scale", [np.asarray, np.log1p])
def test_depth_that_shows_only_in_the_zeros(finding, scale):
    reads = np.random.default_rng(0).poisson(counts(1 + 3 * CLASS) / 50)
    assert finding(scale(1e6 * reads / reads.sum(axis=1, keepdims=True))) == "confounded"
