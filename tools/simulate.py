"""Held-out scores, intervals, tests and findings against the truth, on simulated data.

python -m tools.simulate [--datasets 100]

The truth is the score of the model that is fitted on all samples, on 4,000 new ones.
"""

import argparse
import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from genesieve.config.schema import checked
from genesieve.config.studies import studies_of
from genesieve.data.dataset import Dataset
from genesieve.evaluation.differences import LEVEL, Tally, difference
from genesieve.evaluation.metrics import confusion, metrics_on
from genesieve.evaluation.model import Training, fit_models
from tools.in_process import scores_of

N_GENES, N_MARKERS, N_FACTORS, N_NEW = 200, 20, 3, 4000
METRIC = "balanced_accuracy"
# A marker's shift between the classes, in standard deviations. Clustering needs more to find as much.
SHIFTS = {
    "classification": {"none": 0, "weak": 0.6, "strong": 2},
    "clustering": {"none": 0, "weak": 1.2, "strong": 4},
}
PROJECTION = "sklearn.random_projection.GaussianRandomProjection"
# The same method twice. Its start matters, and is all that differs.
TWINS = {
    f"twin{seed}": {"class": PROJECTION, "params": {"n_components": 10, "random_state": seed}}
    for seed in (1, 2)
}
METHODS = {
    "classification": {
        "F_test": {"grid": {"n_genes": [2, 10, 50]}},
        "all_genes": {},
    },
    "clustering": {"variable": {"base": "top_variance", "grid": {"n_genes": [10, 50]}}, "kmeans": {}},
}


class Scenario(NamedTuple):
    task: str
    n_samples: int
    minority: float
    signal: str

    def draw(self, n_samples: int, random: np.random.Generator) -> Dataset:
        """Besides the markers, a few factors that have nothing to do with the classes correlate the genes."""
        y = (np.arange(n_samples) < self.minority * n_samples).astype(int)
        loadings = np.random.default_rng(0).normal(0, 0.3, (N_FACTORS, N_GENES))
        X = random.normal(size=(n_samples, N_GENES)) + random.normal(size=(n_samples, N_FACTORS)) @ loadings
        X[:, :N_MARKERS] += SHIFTS[self.task][self.signal] * y[:, None]
        return Dataset(X, [*map(str, range(n_samples))], [*map(str, range(N_GENES))], [*map(str, y)])


SCENARIOS = [
    Scenario(*each) for each in itertools.product(SHIFTS, (40, 100), (0.5, 0.1), ("none", "weak", "strong"))
]


def trial(scenario: Scenario, seed: int, repeats: int = 10) -> Iterator[dict[str, object]]:
    """One dataset's estimates, each beside its truth."""
    entry = {"task": scenario.task, "datasets": ["all_aml"], "repeats": repeats}
    entry["methods"] = METHODS[scenario.task] | TWINS | {"majority": {}}
    study = studies_of(checked({"seed": seed, "studies": {"s": entry}}), faults={})["s"]
    experiments = study.experiments_on("all_aml")
    random = np.random.default_rng([seed, SCENARIOS.index(scenario)])
    dataset, new = scenario.draw(scenario.n_samples, random), scenario.draw(N_NEW, random)
    scores = scores_of(dataset, experiments, study.methods, METRIC, study.max_genes)

    answer, training = scores.answer, Training.of(dataset, ())
    metrics = metrics_on(dataset)

    def true_scores(method: str, point: int) -> dict[str, float]:
        (model,) = fit_models(experiments[method], training, [experiments[method].points()[point]], 1, seed)
        classes, by_class = model.classify(new.matrix)
        found = {name: float(metric(confusion(new.y, classes, 2))) for name, metric in metrics.items()}
        return found | {"auc": roc_auc_score(new.y, by_class[:, 1] - by_class[:, 0])}

    truth = {method: true_scores(method, tuning.best) for method, tuning in scores.tunings.items()}
    truth["answer"] = true_scores(answer.method, answer.point)
    estimates = {method: tuning.held_out for method, tuning in scores.tunings.items() if method != "majority"}
    for method, estimate in (estimates | {"answer": answer.scores}).items():
        for name in study.task.metrics:
            yield {"kind": name, "of": method, "truth": truth[method][name]} | estimate[name]._asdict()
    yield {
        "kind": "headline",
        "truth": truth["answer"][METRIC],
        "finding": answer.finding,
    } | answer.score._asdict()
    tallies = {name: Tally(tuning.held_out_shares, scores.fold_of) for name, tuning in scores.tunings.items()}
    for pair in itertools.combinations(tallies, 2):
        gap = difference(*map(tallies.get, pair), dataset, METRIC)
        low, high = gap.interval()
        actual = truth[pair[0]][METRIC] - truth[pair[1]][METRIC]
        yield {
            "kind": "difference",
            "of": " ".join(pair),
            "truth": actual,
            "low": low,
            "high": high,
            "p": gap.p,
        }


def summary(rows: Iterable[dict[str, object]]) -> dict[str, float]:
    """In percent. Coverage is that of the worst method, or pair of methods."""
    table = pd.DataFrame(rows)
    table["covered"] = table.truth.between(table.low - 1e-9, table.high + 1e-9)
    headlines = table[table.kind == "headline"]
    shares = {
        "true score": headlines.truth.mean(),
        "headline too high by": (headlines.value - headlines.truth).mean(),
        "its AUC too high by": (table.value - table.truth)[
            (table.kind == "auc") & (table.of == "answer")
        ].mean(),
        "headline covered": headlines.covered.mean(),
        **table.groupby(["kind", "of"]).covered.mean().groupby("kind").min().add_suffix(" covered"),
        "twins differ": (table[table.of == " ".join(TWINS)].p < LEVEL).mean(),
        "called signal": (headlines.finding == "signal").mean(),
    }
    return {name: 100 * float(share) for name, share in shares.items()}


def simulate(scenario: Scenario, n_datasets: int, repeats: int = 10) -> dict[str, float]:
    with threadpool_limits(1):
        return summary(row for seed in range(n_datasets) for row in trial(scenario, seed, repeats))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=int, default=100)
    n_datasets = parser.parse_args().datasets
    with ProcessPoolExecutor() as pool:
        summaries = pool.map(simulate, SCENARIOS, itertools.repeat(n_datasets))
        results = [scenario._asdict() | own for scenario, own in zip(SCENARIOS, summaries, strict=True)]
    print(pd.DataFrame(results).round(1).to_markdown(index=False))
