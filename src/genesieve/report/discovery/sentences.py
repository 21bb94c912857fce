"""What discovery found and did, in plain sentences."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from genesieve import __version__
from genesieve.data.barcodes import normal_tissue
from genesieve.errors import counted, first_few
from genesieve.evaluation.cluster_limits import SMALLEST_SUBTYPE
from genesieve.evaluation.resamples import SHARE
from genesieve.report.discovery.study import DiscoveryResults, Subtyped
from genesieve.report.references import Citations
from genesieve.report.tables.cells import p_text
from genesieve.report.tables.manuscript import method_text, values_text
from genesieve.report.words import listed
from genesieve.tasks.discovery.confounding import DEPTH, SEX
from genesieve.tasks.discovery.evidence import (
    LEAST_EFFECT,
    LEVEL,
    MOST_PATIENTS,
    N_DRAWS,
    REFERENCES_PER_DRAW,
)

CONFIDENT = 0.8


def data_words(subtyped: Subtyped) -> str:
    data, n_clustered = subtyped.data, len(subtyped.found.genes)
    n_groups = int(data.group_codes.max()) + 1
    groups = f" in {n_groups:,} groups of related samples," if n_groups < len(data.samples) else ""
    used = f", of which {n_clustered:,} were clustered" if n_clustered < len(data.genes) else ""
    return f"{counted(len(data.samples), 'sample')}{groups} and {counted(len(data.genes), 'gene')}{used}."


def verdict_words(subtyped: Subtyped) -> str:
    found, sizes = subtyped.found, listed(f"{size:,}" for size in subtyped.sizes)
    if not subtyped.has_subtypes:
        return (
            "No subtypes: the samples do not cluster clearly more than data with the same gene "
            "correlations and no groups."
        )
    if any(one.name == SEX for one in found.confounders):
        return (
            f"Confounded: the samples fall into {found.k} groups, of {sizes}, but "
            f"{'these' if found.k == 2 else 'some of these'} are the sexes: they differ mostly in XIST and "
            "the genes of the Y chromosome. Remove those genes to look for subtypes."
        )
    if found.confounders:
        names = (
            one.name if one.name == DEPTH else f"the batches in '{one.name}'" for one in found.confounders
        )
        return (
            f"Confounded: the samples fall into {found.k} groups, of {sizes}, but these follow "
            f"{listed(names)}. They may be technical, and not subtypes."
        )
    if not found.has_gap:
        return (
            "A gradient: the samples differ along an axis, but no clear gap separates any subtypes. The best "
            "split "
            f"has {found.k} parts, of {sizes} samples, which this report calls subtypes. subtypes.tsv "
            "also has "
            "each sample's place on the axis."
        )
    return f"The samples fall into {found.k} subtypes, of {sizes} samples."


def support_words(subtyped: Subtyped) -> list[str]:
    return [
        *_about_k(subtyped),
        *(_about_subtypes(subtyped) if subtyped.has_subtypes else ()),
        *_about_gaps(subtyped),
    ]


def _about_k(subtyped: Subtyped) -> Iterator[str]:
    evidence, choice = subtyped.found.evidence, subtyped.found.choice
    if not (sound := evidence.z[evidence.smallest >= SMALLEST_SUBTYPE]).size:
        yield f"At every k, some cluster has fewer than {SMALLEST_SUBTYPE} patients."
    else:
        yield (
            f"The evidence for clusters is z = {sound.max():z.1f} against references with none, and subtypes "
            f"need {evidence.needed_z:.1f}."
        )
    if not subtyped.has_subtypes:
        if choice.runner_up:
            yield f"It is a close call, and k = {choice.runner_up} is the runner-up."
        yield "Subtypes that are weak, rare or in few genes could still be missed."
    elif choice.runner_up == 1:
        yield "That only just passes, so there may be no subtypes."
    elif choice.runner_up:
        yield f"k = {choice.runner_up} is a close runner-up."
    if choice.better_untried:
        yield f"k = {choice.better_untried}, which was not asked for, has more support."


def _about_subtypes(subtyped: Subtyped) -> Iterator[str]:
    found = subtyped.found
    if any(one.name == DEPTH for one in found.confounders):
        yield "Real cell types can differ in their totals too, so judge by the markers."
    n_confident = int(np.sum(found.confidence >= CONFIDENT))
    yield f"{n_confident:,} of the {len(found.subtypes):,} samples have a confidence of {CONFIDENT} or more."
    if len(found.methods) > 1:
        yield f"The lowest agreement (ARI) among {listed(found.methods)} is {found.agreement.min():z.2f}."
    if linked := [f"'{test.column}'" for test in subtyped.associations if test.adjusted_p < 0.05]:
        yield f"The subtypes go with {listed(linked, 5)}."
    elif subtyped.associations:
        yield "No annotation clearly goes with them."
    for test in subtyped.survival:
        verb = "differs" if test.p < 0.05 else "does not clearly differ"
        yield f"Survival ({test.time_column}) {verb} between them, log-rank {p_text(test.p)}."


def _about_gaps(subtyped: Subtyped) -> Iterator[str]:
    found = subtyped.found
    if names := [subtyped.data.samples[row] for row in np.flatnonzero(found.is_outlier)]:
        yield f"Left out of the clustering as outlying: {first_few(names, 3)}."
    if normals := list(compress(subtyped.data.samples, normal_tissue(subtyped.data.samples))):
        yield (
            f"By their barcodes, {counted(len(normals), 'sample')} of normal tissue were clustered with the "
            f"tumours, and take no part in any test of survival: {first_few(normals, 3)}."
        )
    yield from (note for note in subtyped.data.notes if "survival curves" in note)
    if unused := [method for method in found.faults if method not in found.methods]:
        yield f"{listed(unused)} could not be used; not_run.tsv says why."


def methods_paragraph(study: DiscoveryResults, cite: Citations) -> str:
    """It speaks only of what ran."""
    if not (datasets := study.datasets):
        return ""
    spec, subtyped = study.spec, [each for each in datasets if each.has_subtypes]
    ran = {result.method for each in datasets for result in each.found.by_method}
    methods = "; ".join(method_text(method, cite) for name, method in spec.methods.items() if name in ran)
    ks = sorted({k for each in datasets for k in each.found.ks})
    sentences = [
        f"We analysed {listed(_dataset_text(each, cite) for each in datasets)} with genesieve {__version__} "
        f"(seed {spec.seed}), which runs on Snakemake ({cite('molder2021')}) and scikit-learn "
        f"({cite('pedregosa2011')}).",
        f"We used consensus clustering ({cite('monti2003')}) at k = {listed(map(str, ks))}, over "
        f"{next(iter(spec.experiments.values())).repeats} resamples of {SHARE:.0%} of the patients, with "
        f"these methods: {methods.replace('on all genes', 'on those genes')}.",
        spec.task.summary,
        "Each method took its most stable parameters, and the subtypes are the k-means clusters of the "
        "consensus matrix of all methods. Outlying samples were not clustered.",
        f"Consensus clustering finds stable clusters in unstructured data too ({cite('senbabaoglu2014')}). "
        f"So we took the gap statistic ({cite('tibshirani2001')}) of k-means, on one sample from each of "
        f"up to {MOST_PATIENTS} patients, against {N_DRAWS * REFERENCES_PER_DRAW} random rotations of the "
        "samples, which keep the genes' covariance.",
        f"Subtypes were accepted if the gap was significant at the {LEVEL:.0%} level over all k, with z at "
        f"least {LEAST_EFFECT} times the root of the number of patients, and with {SMALLEST_SUBTYPE} or more "
        "patients in each cluster. Their number was the k with the largest gap per cluster.",
    ]
    if subtyped:
        sentences.append(
            "Subtypes were called a gradient unless the dip test, or a wide empty stretch, showed a gap "
            "between two neighbours on the line between their centres."
        )
        sentences.append(
            "Markers were ranked by their mean difference from all other samples over a moderated standard "
            "deviation, and were not tested, since the same data defined the subtypes."
        )
    if any(each.terms[0] for each in subtyped):
        terms = (
            f"the gene sets of {spec.gene_sets.name}"
            if spec.gene_sets
            else f"Gene Ontology terms ({cite('ashburner2000 carlson_orghs carlson_go')})"
        )
        sentences.append(
            f"Each subtype's top {spec.n_genes} were tested for enrichment in {terms} by one-sided "
            "hypergeometric tests against the measured genes, with the Benjamini–Hochberg correction."
        )
    if any(each.associations for each in subtyped):
        sentences.append(
            "Annotations took no part in the clustering, and were compared with the subtypes by chi-squared "
            f"or Kruskal–Wallis tests with Holm's correction ({cite('holm1979')})."
        )
    if any(each.survival for each in subtyped):
        sentences.append(
            "Survival was estimated by the Kaplan–Meier method and compared by the log-rank test."
        )
    return " ".join(sentences)


def _dataset_text(subtyped: Subtyped, cite: Citations) -> str:
    sizes = ", ".join(map(counted, subtyped.data.matrix.shape, ("sample", "gene"), strict=True))
    parts = sizes, values_text(subtyped.data.spelt_out(subtyped.spec.steps)), cite(subtyped.spec.cite)
    return f"{subtyped.name} ({'; '.join(filter(None, parts))})"
