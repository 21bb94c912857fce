"""Genes that a model needs and the new samples lack, or hold only as the zeros that a merge fills in."""

import numpy as np
from scipy.special import betaln

from genesieve.data.matching import Genes
from genesieve.data.matrices import Matrix, dense, stored
from genesieve.errors import InputError, counted, first_few
from genesieve.prediction.final_model import FinalModel
from genesieve.prediction.preparation import as_trained, mean_sample, step_of_all_genes

LEVEL = 0.01
FAR_DEVIATIONS = 5
TOLERATED_ZEROS = 0.01
"""The share of a large model's genes that may be 0 in a sample, though never near it in training."""
TOLERATED_REFERENCES = 0.2
"""The share of the reference genes that their median can do without."""
TRAIN_AGAIN = (
    "train again on the genes that both have: give `compare` these data and their labels as --validate-on, "
    "or list the shared genes in the config's preprocess as {keep_genes: [...]}."
)


def refuse_absent_panel(model: FinalModel, measured: np.ndarray, genes: Genes) -> None:
    if absent := model.gene_names(model.panel[~measured[model.panel]]):
        raise InputError(
            f"The data lack {len(absent):,} of the model's {counted(len(model.panel), 'gene')}: "
            f"{first_few(absent, 50)}. Their own ids are like {', '.join(genes.ids[:3])}. If those are "
            f"probes, give --probe-map. Otherwise {TRAIN_AGAIN} {why_no_depth(model, measured)}".strip()
        )


def zero_filled(model: FinalModel, raw: Matrix) -> np.ndarray:
    """Which samples have zeros where no training class came near. Refuses genes that are zeros throughout."""
    platform = model.content["platform"]
    judged = np.isin(platform["columns"], model.content["panel"])
    genes = np.array(model.content["kept"])[platform["columns"]][judged]
    values, n_samples = dense(raw[:, genes]), raw.shape[0]
    gaps = _gaps_to_zero(model, genes, judged)
    is_far = (values == 0) & (gaps.min(axis=0) > FAR_DEVIATIONS)
    samples = is_far.sum(axis=1) > TOLERATED_ZEROS * len(genes)

    # At most this share of a class can be 0 (Cantelli's inequality). Among negative values, 0 is no floor.
    shares = 0 * gaps if (stored(raw) < 0).any() else 1 / (1 + gaps**2)
    sizes = np.array(platform["sizes"])[:, None]
    zeros, others = shares * sizes + 1, (1 - shares) * sizes + 1
    chance = np.exp(betaln(zeros + n_samples, others) - betaln(zeros, others)).max(axis=0)
    is_filled = ~(np.abs(values) > 0).any(axis=0) & (chance < LEVEL / max(len(genes), 1))
    is_filled |= np.isnan(values).all(axis=0) & (n_samples > 1)
    is_filled |= is_far.all(axis=0) & samples.all()
    if names := model.gene_names(genes[is_filled]):
        raise InputError(
            f"The data have only zeros or blanks for {len(names):,} of the model's "
            f"{counted(len(model.panel), 'gene')}, unlike any class of the training data: "
            f"{first_few(names, 50)}. Merging tables fills in missing genes like that. Measure them, or "
            f"remove them and {TRAIN_AGAIN}"
        )
    return samples


def _gaps_to_zero(model: FinalModel, genes: np.ndarray, judged: np.ndarray) -> np.ndarray:
    """Classes × genes: how many deviations a class's mean lies from what preprocessing makes of 0."""
    platform, sample = model.content["platform"], mean_sample(model.content)
    sample[:, genes] = 0
    zero = as_trained(model.content, sample, np.ones(sample.shape[1], dtype=bool))[0, platform["columns"]]
    return (np.abs(np.array(platform["centres"]) - zero) / platform["deviations"])[:, judged]


def lacks_references(is_measured: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    return np.count_nonzero(~is_measured, axis=-1) > TOLERATED_REFERENCES * is_measured.shape[-1]


def why_no_depth(model: FinalModel, measured: np.ndarray) -> str:
    """Why these genes do not let the model correct for depth; empty if they do."""
    references = model.reference_genes
    if lacks_references(measured[references]):
        absent = model.gene_names(references[~measured[references]])
        return (
            f"The data lack {len(absent)} of the {len(references)} reference genes by which the model "
            f"corrects for depth: {first_few(absent, 50)}. Add them: reference_genes.tsv lists what to "
            "measure beside the panel."
        )
    means = np.abs(mean_sample(model.content)[0])
    if (step := step_of_all_genes(model.content)) and means[measured].sum() < means.sum() / 2:
        return (
            f"This model needs all genes, for its step {step}, and the data have {measured.sum():,} of its "
            f"{len(measured):,}. Give the whole table. For bulk samples, `compare` makes models that need "
            "only the panel and a few reference genes."
        )
    return ""
