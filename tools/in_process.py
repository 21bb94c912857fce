"""The fit, score and refit jobs of one dataset in this process, for simulations and tests."""

from collections.abc import Mapping

from genesieve.config.experiment import Experiment
from genesieve.config.settings import MethodSpec
from genesieve.config.tasks import CLASSIFICATION, CLUSTERING
from genesieve.data.dataset import Dataset
from genesieve.evaluation.in_sample import with_refit
from genesieve.evaluation.result import Result, Scores
from genesieve.tasks.labelled.fitting import fit_batch
from genesieve.tasks.labelled.refit import refit
from genesieve.tasks.labelled.scoring import score


def scores_of(
    dataset: Dataset,
    experiments: Mapping[str, Experiment],
    methods: Mapping[str, MethodSpec] | None = None,
    metric: str = "balanced_accuracy",
    max_genes: float | None = None,
) -> Scores:
    fits = fit_batch(dataset, [(experiment, range(experiment.n_fits)) for experiment in experiments.values()])
    methods = methods or {name: MethodSpec(name) for name in experiments}
    task = CLASSIFICATION if all(own.classifier for own in experiments.values()) else CLUSTERING
    by_method = dict(zip(experiments, fits, strict=True))
    return score(dataset, experiments, by_method, methods, task.metrics, metric, max_genes)


def evaluate(dataset: Dataset, experiment: Experiment, metric: str = "accuracy") -> Result:
    """One method's whole result."""
    scores = scores_of(dataset, {"method": experiment}, metric=metric)
    if not (choice := scores.choice_of("method")):
        return Result(not_applicable=scores.tunings["method"].not_applicable)
    return with_refit(dataset, scores.tunings["method"], refit(dataset, experiment, choice), scores.fold_of)
