"""With labels shuffled there is nothing to find, so `held_out` must sit at chance.

python -m tools.shuffled_labels [--seeds 200]
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from genesieve.config.experiment import Experiment
from genesieve.data import recipes
from genesieve.data.dataset import Dataset
from genesieve.planning.plan import Plan
from tools.in_process import evaluate

METHODS = {"classification": ["FLD-NRS", "Lasso"], "clustering": ["ReDaC", "JELSR"]}


def catalogue_experiment(task: str, method: str) -> Experiment:
    study = {"task": task, "datasets": ["all_aml"], "runs": 3, "methods": {method: {}}}
    return Plan({"studies": {"proof": study}}).studies["proof"].experiments["all_aml", method]


def shuffled_scores(dataset: Dataset, experiment: Experiment, seeds: Iterable[int]) -> pd.DataFrame:
    """Per seed: balanced accuracy under each protocol, and whether the held-out interval covers 1/k."""
    rows = []
    for seed in seeds:
        classes = np.random.default_rng(seed).permutation(dataset.classes).tolist()
        scores = evaluate(replace(dataset, classes=classes), replace(experiment, seed=seed)).scores
        held_out, in_sample = (
            scores[protocol]["balanced_accuracy"] for protocol in ("held_out", "in_sample")
        )
        rows.append((held_out.value, in_sample.value, held_out.low <= 1 / len(set(classes)) <= held_out.high))
    return pd.DataFrame(rows, columns=["held_out", "in_sample", "covered"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = range(parser.parse_args().seeds)
    print("| Task | Method | `held_out` (± standard error) | Interval covers 1/3 | `in_sample` |")
    print("|---|---|---|---|---|")
    for task, methods in METHODS.items():
        for method in methods:
            scores = shuffled_scores(recipes.all_aml(), catalogue_experiment(task, method), seeds)
            mean = scores.mean()
            held_out = f"{mean.held_out:.3f} ± {scores.held_out.sem():.3f}"
            print(
                f"| {task} | {method} | {held_out} | {mean.covered:.1%} | {mean.in_sample:.3f} |", flush=True
            )
