"""A final model's scores on labelled samples that took no part in making it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from genesieve.data.archive import read_archive, write_archive
from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes
from genesieve.data.probe_maps import gene_symbols
from genesieve.data.sharing import with_classes
from genesieve.errors import InputError, first_few
from genesieve.evaluation.auc import credits
from genesieve.evaluation.intervals import auc_interval, intervals
from genesieve.evaluation.metrics import Score, confusion, metrics_on, positives
from genesieve.evaluation.records import Refit, empty
from genesieve.prediction.calls import NO_CALL, NeedsStandardising, Predicted, call_samples
from genesieve.prediction.final_model import FinalModel


@dataclass(frozen=True)
class Validation:
    not_run: str = ""
    """Why the model could not be scored on the cohort. If set, all else is empty."""
    scores: dict[str, Score] = field(default_factory=dict)
    samples: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    """Empty for a sample with no call, which is not scored."""
    confusion: np.ndarray = field(default_factory=empty)
    standardised: bool = False
    notes: list[str] = field(default_factory=list)


Validations = dict[tuple[str, str], Validation]
"""By (method, cohort)."""


def scored(model: FinalModel, cohort: Dataset, predicted: Predicted) -> Validation:
    """`cohort` has the predicted samples, with classes that are spelt as the model's."""
    rows = np.flatnonzero(predicted.classes != NO_CALL)
    called, k = cohort.take_samples(rows), len(model.classes)
    if absent := sorted(set(model.classes) - set(called.classes or [])):
        return Validation(not_run=f"it has no sample with a call of the class {first_few(absent)}")
    # A dataset sorts its classes as text, so that subtype 10 comes before 2. A model need not.
    order = np.argsort(model.classes)
    counts = confusion(called.y, np.argsort(order)[predicted.classes[rows]], k)
    # The training data settle which class is the positive one.
    sought = positives(called.class_names.tolist(), np.take(model.content["class_sizes"], order).tolist())
    ends = intervals(counts, called, sought=sought)
    scores = {
        name: Score.within(float(metric(counts)), ends[name])
        for name, metric in metrics_on(called, sought).items()
    }
    earned = credits(predicted.scores[None, rows][..., order], called.y, np.zeros((1, len(rows))))[0]
    by_class = np.bincount(called.y, earned) / np.bincount(called.y)
    auc = float(by_class.mean().clip(0, 1))
    scores["auc"] = Score.within(auc, auc_interval(auc, called))
    calls = ["" if call == NO_CALL else model.classes[call] for call in predicted.classes]
    return Validation(
        "",
        scores,
        cohort.samples,
        cohort.classes or [],
        calls,
        counts,
        predicted.standardised,
        predicted.notes,
    )


def validate(
    training: tuple[Dataset, Path | None],
    refits: Mapping[str, Refit],
    cohorts: Mapping[str, tuple[Dataset, Path | None]],
) -> Validations:
    """Each method's final model on each cohort. A dataset comes with its probe map."""
    genes, found = Genes.of(training[0], gene_symbols(*training)), {}
    models = {method: FinalModel.of(refit.model, genes) for method, refit in refits.items() if refit.model}
    for name, (cohort, probe_map) in cohorts.items():
        own_genes = Genes.of(cohort, gene_symbols(cohort, probe_map))
        cohort = with_classes(cohort, training[0].class_names.tolist(), name)
        for method, model in models.items():
            try:
                found[method, name] = scored(model, cohort, _called(model, cohort, own_genes))
            except InputError as error:
                found[method, name] = Validation(not_run=str(error))
    return found


def _called(model: FinalModel, cohort: Dataset, genes: Genes) -> Predicted:
    """Standardising is safe here, since the labels show any wrong calls that it makes."""
    try:
        return call_samples(model, cohort, genes)
    except NeedsStandardising:
        return call_samples(model, cohort, genes, "own")


def save_validations(path: str | os.PathLike[str], validations: Validations) -> None:
    write_archive(path, [(*key, vars(validation)) for key, validation in validations.items()])


def load_validations(path: str | os.PathLike[str]) -> Validations:
    found = {(method, cohort): Validation(**fields) for method, cohort, fields in read_archive(path)}
    return {
        key: replace(validation, scores={name: Score(*score) for name, score in validation.scores.items()})
        for key, validation in found.items()
    }
