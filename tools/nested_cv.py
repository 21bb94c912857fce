"""`held_out` beside full nested cross-validation on colon, which costs five times the fits.

python -m tools.nested_cv FOLDER    (a folder with Colon.rda and colon.csv, such as resources/)
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from genesieve.config.settings import Experiment
from genesieve.data import recipes
from genesieve.data.dataset import Dataset
from genesieve.evaluation.cross_validation import cross_validate
from genesieve.evaluation.folds import Design
from genesieve.evaluation.metrics import wilson
from genesieve.evaluation.refit import evaluate
from tools.shuffled_labels import catalogue_experiment

METHODS = {"classification": ["FLD-NRS", "NRS", "Lasso", "SNRRF"], "clustering": ["LJELSR", "ReDaC", "RHNMF"]}


def nested_accuracy(dataset: Dataset, experiment: Experiment) -> float:
    """Each outer fold is predicted at the point that a cross-validation of its training samples chose."""
    design, right = Design.of(dataset, experiment.folds, experiment.seed), 0
    for fold in range(experiment.folds):
        train, test = design.split(fold)
        number = fold * experiment.n_points + evaluate(dataset.take_samples(train), experiment).best
        predicted = cross_validate(dataset, experiment, range(number, number + 1)).by_number[number].predicted
        right += np.count_nonzero(predicted == design.y[test])
    return right / len(design.y)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    folder = options.folder
    colon = recipes.colon(folder / "Colon.rda", folder / "colon.csv")
    print("| Task | Method | `held_out` | Nested | Each within the other's interval |\n|---|---|---|---|---|")
    for task, methods in METHODS.items():
        for method in methods:
            experiment = replace(catalogue_experiment(task, method), steps=("log2",), seed=options.seed)
            ours, nested = (
                evaluate(colon, experiment).scores["held_out"]["accuracy"],
                nested_accuracy(colon, experiment),
            )
            low, high = wilson(nested, len(colon.samples))
            agree = "yes" if ours.low <= nested <= ours.high and low <= ours.value <= high else "no"
            cells = f"{ours.value:.2f} ({ours.low:.2f}–{ours.high:.2f}) | {nested:.2f} ({low:.2f}–{high:.2f})"
            print(f"| {task} | {method} | {cells} | {agree} |", flush=True)
