"""The fit, score and refit jobs of one dataset in this process, for simulations and tests."""

from collections.abc import Mapping

from genesieve.config.experiment import Experiment
from genesieve.data.dataset import Dataset
from genesieve.evaluation.fitting import fit_batch
from genesieve.evaluation.metrics import METRICS
from genesieve.evaluation.protocols import with_refit
from genesieve.evaluation.refit import refit
from genesieve.evaluation.result import Result, Scores
from genesieve.evaluation.scoring import score


def scores_of(dataset: Dataset, experiments: Mapping[str, Experiment]) -> Scores:
    fits = fit_batch(dataset, [(experiment, range(experiment.n_fits)) for experiment in experiments.values()])
    return score(dataset, experiments, dict(zip(experiments, fits, strict=True)), list(METRICS))


def evaluate(dataset: Dataset, experiment: Experiment) -> Result:
    """One method's whole result."""
    scores = scores_of(dataset, {"method": experiment})
    if not (choice := scores.choice_of("method")):
        return Result(not_applicable=scores.tunings["method"].not_applicable)
    return with_refit(dataset, scores.tunings["method"], refit(dataset, experiment, choice))
