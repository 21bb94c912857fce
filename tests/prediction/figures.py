"""The figures of docs/panels.md: `python -m tests.prediction.figures [PREPARED.npz ...]`."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes
from genesieve.data.matrices import dense
from genesieve.data.scale import suggest_preprocessing
from genesieve.data.step_names import with_reference_genes
from genesieve.errors import InputError
from genesieve.prediction.calls import NO_CALL, call_samples
from genesieve.prediction.final_model import FinalModel
from genesieve.prediction.platform import SMALLEST_COHORT
from tests.prediction.cohorts import experiment_of, final_model, listed
from tools.in_process import scores_of

SEED = 3
"""The limits of the checks were set on the halves of other seeds."""


def calibration_error(share, effect, seed):
    """The mean gap between probability and frequency, over ten bins of equal size."""
    random = np.random.default_rng(seed)

    def draw(n):
        y = np.arange(n) < share * n
        values = random.normal(size=(n, 200)) + effect * np.outer(y, np.arange(200) < 5)
        return Dataset(values, *([f"x{at}" for at in range(size)] for size in (n, 200)), list(map(str, y)))

    training, new = draw(100), draw(5000)
    experiment = replace(experiment_of(listed("F_test", n_genes=5)), folds=5, repeats=3)
    sharpness = scores_of(training, {"method": experiment}).tunings["method"].sharpness
    model = FinalModel(final_model(training, experiment).content | {"sharpness": sharpness})
    p = call_samples(model, new, model.genes, "same").probabilities[:, 1]
    return np.mean(
        [abs(np.nanmean(p[rows]) - new.y[rows].mean()) for rows in np.array_split(p.argsort(), 10)]
    )


def changes(raw, is_unlogged, random):
    """Each trial's name, and the same samples after its change."""
    logs = np.log2(raw.clip(0) + 1) if is_unlogged else raw
    centred, spreads = logs - np.nanmean(logs, axis=0), np.nanstd(logs, axis=0)
    yield "unchanged", raw
    if is_unlogged:
        yield "logged", logs
        yield "logged, other bases", logs / np.log2(random.choice([np.e, 10]))
    elif np.nanmin(raw) >= 0:
        yield "unlogged", 2 ** raw.clip(max=30) - 1
    # As between counts and TPM: gene lengths have a deviation of about 1 on the log2 scale.
    moved = logs + random.normal(0, 1, logs.shape[1])
    yield "gene offsets", (2**moved - 1).clip(0) if is_unlogged else moved
    yield "z-scores", centred / spreads.clip(1e-9)
    yield "noise", random.permuted(raw.ravel()).reshape(raw.shape)


def platform_trials(dataset):
    """Each trial's name, way of calling, calls, and the calls on the unchanged samples."""
    random = np.random.default_rng(SEED)
    steps = with_reference_genes(suggest_preprocessing(dataset)[0])
    by_class = [random.permutation(np.flatnonzero(dataset.y == label)) for label in range(dataset.n_classes)]
    training = dataset.take_samples(np.concatenate([rows[::2] for rows in by_class]))
    new = dataset.take_samples(
        np.concatenate([rows[1::2] for rows in by_class])[:: len(dataset.y) // 500 + 1]
    )
    model = final_model(training, experiment_of(listed("F_test", n_genes=10), steps))
    model = FinalModel(model.content | {"genes": dataset.genes, "symbols": [""] * len(dataset.genes)})

    def calls(samples, scale="auto"):
        try:
            return call_samples(
                model, samples, Genes(samples.genes, [""] * len(samples.genes)), scale
            ).classes
        except InputError:
            return np.full(len(samples.samples), NO_CALL)

    right = call_samples(model, new, model.genes, "same").scores.argmax(axis=1)
    for name, values in changes(dense(new.matrix), "log2" in steps, random):
        changed = replace(new, matrix=values)
        yield name, "cohort", calls(changed), right
        for row in random.choice(len(values), 5, replace=False):
            yield name, "one sample", calls(changed.take_samples([row])), right[[row]]
        if len(model.reference_genes):
            measured = changed.take_genes(np.union1d(model.panel, model.reference_genes))
            yield name, "panel and reference genes", calls(measured), right
        if len(values) >= SMALLEST_COHORT:
            yield name, "--scale own", calls(changed, "own"), right
    for label in range(dataset.n_classes):
        if len(rows := np.flatnonzero(np.array(new.classes) == dataset.class_names[label])) > 1:
            yield "unchanged", "one class", calls(new.take_samples(rows)), right[rows]


if __name__ == "__main__":
    for share in (0.5, 0.1):
        for effect in (0, 0.6, 1.5):
            errors = [calibration_error(share, effect, seed) for seed in range(20)]
            print(f"share {share}, effect {effect}: mean {np.mean(errors):.3f}, worst {max(errors):.3f}")
    trials = [
        {
            "change": change,
            "given": given,
            "no call": call == NO_CALL,
            "other call": call not in (NO_CALL, usual),
        }
        for dataset in map(Dataset.load, sys.argv[1:])
        for change, given, calls, unchanged in platform_trials(dataset)
        for call, usual in zip(calls, unchanged, strict=True)
    ]
    groups = pd.DataFrame(trials).groupby(["change", "given"])
    print((100 * groups.mean()).round(1).assign(samples=groups.size()).to_string())
