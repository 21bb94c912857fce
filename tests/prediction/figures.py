"""The figures of docs/panels.md: `python -m tests.prediction.figures [PREPARED.npz ...]`."""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matrices import dense
from genesieve.data.scale import suggest_preprocessing
from genesieve.errors import InputError
from genesieve.prediction.final_model import NO_CALL, FinalModel
from tests.prediction.cohorts import experiment_of, final_model, listed
from tools.in_process import scores_of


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
    p = model.predict(new, model.genes, "same").probabilities[:, 1]
    return np.mean([abs(p[rows].mean() - new.y[rows].mean()) for rows in np.array_split(p.argsort(), 10)])


def other_scales(raw, unlogged, random):
    logs = np.log2(raw.clip(0) + 1) if unlogged else raw
    centred, spreads = logs - np.nanmean(logs, axis=0), np.nanstd(logs, axis=0)
    usual = np.median(spreads[spreads > 0])
    yield "logged against unlogged", logs if unlogged else 2 ** raw.clip(-30, 30)
    for size in (1, 2):
        moved = logs + random.normal(0, size * usual, logs.shape[1])
        yield f"gene effects of {size} SD", (2**moved - 1).clip(0) if unlogged else moved
        if not unlogged:
            yield f"shift of {size} SD", raw + size * usual
    if not unlogged:
        yield "times 1000", 1000 * raw
    if np.nanmean(raw < 0) < 0.25 or unlogged:  # the others are log ratios already
        yield "z-scores", centred / spreads.clip(1e-9)
        yield "log ratios", centred


def platform_trials(dataset):
    """Each trial's name, and whether its samples were taken for another platform's."""
    random, steps = np.random.default_rng(2), suggest_preprocessing(dataset)[0]
    by_class = [random.permutation(np.flatnonzero(dataset.y == label)) for label in range(dataset.n_classes)]
    training = dataset.take_samples(np.concatenate([rows[::2] for rows in by_class]))
    new = dataset.take_samples(np.concatenate([rows[1::2] for rows in by_class]))
    model = final_model(training, experiment_of(listed("F_test", n_genes=10), steps))
    model = FinalModel(model.content | {"genes": dataset.genes, "symbols": [""] * len(dataset.genes)})

    def is_caught(samples):
        try:
            predicted = model.predict(samples, model.genes)
        except InputError:
            return True
        return predicted.standardised or (predicted.classes == NO_CALL).all()

    yield "same platform: cohort", (caught := is_caught(new))
    if not caught:
        yield from (
            ("same platform: one", call == NO_CALL) for call in model.predict(new, model.genes).classes
        )
    for label in np.flatnonzero(np.bincount(new.y) > 1):
        yield "same platform: one class", is_caught(new.take_samples(np.flatnonzero(new.y == label)))
    for name, values in other_scales(dense(new.matrix), "log2" in steps, random):
        changed = replace(new, matrix=values)
        yield f"{name}: cohort", is_caught(changed)
        for row in random.choice(len(values), 3, replace=False):
            yield f"{name}: one", is_caught(changed.take_samples([row]))


if __name__ == "__main__":
    for share in (0.5, 0.1):
        for effect in (0, 0.6, 1.5):
            errors = [calibration_error(share, effect, seed) for seed in range(20)]
            print(f"share {share}, effect {effect}: mean {np.mean(errors):.3f}, worst {max(errors):.3f}")
    trials = defaultdict(list)
    for dataset in map(Dataset.load, sys.argv[1:]):
        for name, caught in platform_trials(dataset):
            trials[name].append(caught)
    for name, own in sorted(trials.items()):
        print(f"{name}: {sum(own)} of {len(own)}")
