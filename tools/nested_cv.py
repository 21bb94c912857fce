"""`held_out` beside full nested cross-validation on colon, which costs five times the fits.

python -m tools.nested_cv FOLDER    (a folder with Colon.rda and colon.csv, such as resources/)
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from genesieve.config.experiment import Experiment
from genesieve.data import recipes
from genesieve.data.dataset import Dataset
from genesieve.evaluation.fitting import fit_batch
from genesieve.evaluation.metrics import wilson
from genesieve.evaluation.splits import Splits
from tools.in_process import evaluate
from tools.shuffled_labels import catalogue_experiment

METHODS = {"classification": ["FLD-NRS", "NRS", "Lasso", "SNRRF"], "clustering": ["LJELSR", "ReDaC", "RHNMF"]}


def nested_accuracy(dataset: Dataset, experiment: Experiment) -> float:
    """Each outer fold is predicted at the point that a cross-validation of its training samples chose."""
    splits, right = Splits.of(dataset, experiment).of_repeat(0), 0
    for split in splits:
        number = (
            split.fold * experiment.n_points + evaluate(dataset.take_samples(split.train), experiment).best
        )
        ((fits,),) = fit_batch(dataset, [(experiment, range(number, number + 1))])
        right += np.count_nonzero(fits.classes[0] == dataset.y[split.test])
    return right / len(dataset.y)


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
