"""What the variance filter costs in accuracy: `compare`'s methods on the leaderboard's larger cohorts."""

import json
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from scipy import stats

from benchmarks.harness import Row, command
from genesieve.cli.compare import QUICK_METHODS
from genesieve.config.loading import read_config
from genesieve.data.step_names import name_and_value
from genesieve.evaluation.statistics import independent_blocks
from genesieve.planning.plan import Plan

FEWEST_GENES = 5000
REPEATS = {"classification": 3, "clustering": 1}


def run(mirror: Path | None) -> Iterator[Row]:
    if mirror is None:
        yield Row("The variance filter", "", "not run: it needs --mirror", math.nan)
        return
    leaderboard = read_config("leaderboard") | {"mirror": str(mirror), "offline": True}
    datasets = Plan(leaderboard).studies["classification"].datasets
    cohorts = {name: own for name, own in datasets.items() if own.shape[1] >= FEWEST_GENES}
    blocks = independent_blocks([(name, *own.origins) for name, own in cohorts.items()])
    studies = {
        task: {"task": task, "datasets": list(cohorts), "repeats": REPEATS[task], "runs": 1}
        | {"methods": {method: {} for method in methods}}
        for task, methods in QUICK_METHODS.items()
    }
    unfiltered = {}
    for name, cohort in cohorts.items():
        steps = leaderboard["datasets"].get(name, {}).get("preprocess", cohort.steps)
        unfiltered[name] = {
            "preprocess": [step for step in steps if name_and_value(step)[0] != "top_variance"]
        }
    without = held_out(leaderboard | {"studies": studies, "datasets": unfiltered})
    for task, scores in held_out(leaderboard | {"studies": studies}).items():
        gains = 100 * (scores - without[task]).loc[list(cohorts), QUICK_METHODS[task]].groupby(blocks).mean()
        for method, own in {"the mean of its methods": gains.mean(axis=1), **gains}.items():
            low, high = stats.ttest_1samp(own.dropna(), 0).confidence_interval()
            measured = f"{own.mean():+.1f} points ({low:+.1f} to {high:+.1f}) over {own.count()} cohorts"
            yield Row(f"Balanced accuracy in {task}, {method}", "all genes", measured, math.nan)


def held_out(config: dict) -> dict[str, pd.DataFrame]:
    """By task, the balanced accuracy of datasets × methods."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config.json").write_text(json.dumps(config, default=str))
        command(folder, "run", "config.json", "--outdir", folder / "out", "--cores", 2)
        tables = {task: pd.read_csv(folder / "out" / task / "scores.tsv", sep="\t") for task in QUICK_METHODS}
    wanted = "protocol == 'held_out' and metric == 'balanced_accuracy'"
    return {task: own.query(wanted).pivot_table("value", "dataset", "method") for task, own in tables.items()}
