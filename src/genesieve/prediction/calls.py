"""A final model's calls on new samples."""

from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from genesieve.data.dataset import Dataset
from genesieve.data.matching import Genes, gathered, matches, stem, without_empty_copies
from genesieve.data.matrices import Matrix, dense, stored_rows
from genesieve.errors import InputError, counted, first_few
from genesieve.evaluation.calibration import log_probabilities
from genesieve.prediction import absent_genes, units
from genesieve.prediction.classifiers import class_scores
from genesieve.prediction.final_model import FinalModel
from genesieve.prediction.platform import FEW_GENES, SMALLEST_COHORT
from genesieve.prediction.preparation import filled, with_undetected_as_low
from genesieve.prediction.standardising import standardised

NO_CALL = -1
Scale = Literal["auto", "same", "own"]


class NeedsStandardising(InputError):
    """The samples cannot be called one by one, though a whole cohort might be."""


class Predicted(NamedTuple):
    classes: np.ndarray
    """Indices into the model's classes, or `NO_CALL`."""
    scores: np.ndarray
    probabilities: np.ndarray
    """Samples × classes; NaN where there is no call."""
    standardised: bool
    notes: list[str]


class _Values(NamedTuple):
    panel: np.ndarray
    """Samples × the panel's genes, on the scale that the classifier learnt."""
    is_strange: np.ndarray
    notes: list[str]


def call_samples(model: FinalModel, samples: Dataset, genes: Genes, scale: Scale = "auto") -> Predicted:
    """`genes` are the samples'. Unless `scale` is "own", no call depends on the other samples' classes."""
    found = without_empty_copies(samples.matrix, matches(model.genes, genes))
    measured, raw = np.array(list(map(bool, found))), gathered(samples.matrix, found)
    absent_genes.refuse_absent_panel(model, measured, genes)
    if scale != "own":
        raw = with_undetected_as_low(model.content, raw)
    no_call, gaps = _blank(samples.matrix), np.isnan(dense(raw[:, model.panel]))
    if not no_call.all():
        no_call[~no_call] = absent_genes.zero_filled(model, raw[np.flatnonzero(~no_call)])
    no_call |= gaps.sum(axis=1) > gaps.shape[1] / 2

    panel = np.zeros(gaps.shape)
    notes: list[str] = []
    if len(rows := np.flatnonzero(~no_call)):
        if scale == "own":
            values = _on_their_own(model, samples.take_samples(rows), found)
        else:
            values = _one_by_one(model, raw[rows], measured, trust_the_scale=scale == "same")
        panel[rows], no_call[rows], notes = values

    # Single precision, as in the folds, hides rounding that depends on the number of samples.
    scores = _class_scores(model, panel).astype(np.float32).astype(float)
    probabilities = np.exp(
        log_probabilities(scores, model.content["sharpness"], model.content["class_sizes"])
    )
    probabilities[no_call] = np.nan
    notes += _notes_on_ids(model, found, genes) + _notes_on_samples(model, samples, no_call, gaps[~no_call])
    if (n_found := measured.sum()) < min(FEW_GENES, len(measured)) and not len(model.reference_genes):
        notes.append(f"With {counted(n_found, 'gene')}, another platform or tissue can go unnoticed.")
    classes = np.where(no_call, NO_CALL, scores.argmax(axis=1))
    return Predicted(classes, scores, probabilities, scale == "own", notes)


def _blank(X: Matrix) -> np.ndarray:
    """The samples in which nothing was detected. In a few genes, that can be a true result."""
    return np.array([X.shape[1] >= FEW_GENES and not (np.abs(row) > 0).any() for row in stored_rows(X)])


def _one_by_one(model: FinalModel, raw: Matrix, measured: np.ndarray, trust_the_scale: bool) -> _Values:
    references, notes = model.reference_genes, []
    # Every training sample had these genes, so a zero is no measurement.
    has_reference = np.abs(dense(raw[:, references])) > 0
    measured = measured.copy()
    measured[references] = has_reference.any(axis=0)
    if len(references):
        raw = filled(raw, np.setdiff1d(references, model.panel), 0)  # the mean would bring the training depth
    if reason := absent_genes.why_no_depth(model, measured):
        raise NeedsStandardising(reason)
    if absent := model.gene_names(references[~measured[references]]):
        notes.append(f"Corrected for depth without {first_few(absent)}, of the model's reference genes.")

    panel, comparison = units.prepared(model.content, raw, measured)
    if (
        comparison.is_other_platform
        and not trust_the_scale
        and (unit := units.matching_conversion(model.content, raw, measured))
    ):
        panel, comparison = units.prepared(model.content, raw, measured, unit)
        notes.append(f"The values match the training samples' after {unit.change}, so that was done.")
    is_strange = comparison.is_strange | absent_genes.lacks_references(has_reference)
    if is_strange.all() or (comparison.is_other_platform and not trust_the_scale):
        raise NeedsStandardising(
            "No call was made: the samples are unlike the training samples, and taking or undoing a log does "
            "not mend that. They may be another tissue, on another platform, or in another unit, such as TPM "
            "for counts. If only the platform or unit differs, --scale own standardises the cohort on its "
            f"own. That needs {SMALLEST_COHORT} or more samples, and assumes about the training mix of "
            f"classes ({model.class_mix}). With another mix, such as one class only, its calls are wrong."
        )
    return _Values(panel, is_strange, notes)


def _on_their_own(model: FinalModel, samples: Dataset, found: list[list[int]]) -> _Values:
    note = (
        "The cohort was standardised on its own (--scale own). A call then depends on the other samples, and "
        f"assumes about the training mix of classes ({model.class_mix}). With another mix, such as one class "
        "only, the calls are wrong."
    )
    return _Values(*standardised(model.content, samples, found), [note])


def _class_scores(model: FinalModel, panel: np.ndarray) -> np.ndarray:
    if not model.holds_training_values:
        return class_scores(model.content["stages"], panel)
    from genesieve.prediction.refitting import refitted_scores  # loads scikit-learn

    genes = [model.genes.ids[gene] for gene in model.panel]
    return refitted_scores(panel, genes, **model.content["stages"][0])


def _notes_on_ids(model: FinalModel, found: list[list[int]], genes: Genes) -> list[str]:
    notes, renamed, repeated = [], [], []
    copies, counts = Counter(map(stem, model.genes.ids)), Counter(genes.ids)
    for gene, name in zip(model.panel, model.gene_names(model.panel), strict=True):
        trained_id, new_ids = model.genes.ids[gene], [genes.ids[column] for column in found[gene]]
        if list(map(stem, new_ids)) != [stem(trained_id)]:
            renamed.append(f"{name} as {' + '.join(new_ids)}")
        if copies[stem(trained_id)] > 1 and (new_ids != [trained_id] or counts[new_ids[0]] > 1):
            repeated.append(trained_id)
    if renamed:
        notes.append(f"Found {counted(len(renamed), 'gene')} under other ids: {first_few(renamed, 5)}.")
    if repeated:
        notes.append(
            f"The training data repeat the id of {first_few(repeated)}. Check that these data have the "
            "same copies, in the same order."
        )
    return notes


def _notes_on_samples(
    model: FinalModel, samples: Dataset, no_call: np.ndarray, gaps: np.ndarray
) -> list[str]:
    notes = []
    if gaps.any():
        names = first_few(model.gene_names(model.panel[gaps.any(axis=0)]), 5)
        notes.append(f"Took the gene's mean for {counted(int(gaps.sum()), 'missing value')} of {names}.")
    if no_call.any():
        names = first_few([samples.samples[row] for row in np.flatnonzero(no_call)], 20)
        notes.append(
            f"No call for {counted(int(no_call.sum()), 'sample')} unlike any training sample, or with the "
            f"model's genes missing or filled with zeros: {names}."
        )
    return notes
