"""What was done, as a methods paragraph, a table of settings and citation keys."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from genesieve import __version__
from genesieve.config.experiment import Experiment
from genesieve.config.settings import MethodSpec
from genesieve.config.tasks import LINEAR_SVM
from genesieve.data.step_names import Step, name_and_value
from genesieve.errors import counted
from genesieve.evaluation.held_out import RESAMPLES
from genesieve.report.model import Cell, Table
from genesieve.report.overall import Overall
from genesieve.report.references import Citations
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import value_text
from genesieve.report.words import METRIC_NAMES, listed, uncapitalised

STEP_WORDS = {
    "log2": "transformed by log₂(x + 1)",
    "cpm": "scaled to counts per million",
    "median_ratio": "divided by median-of-ratios size factors",
    "reference_genes": "divided by their median ratio over the most stable genes of each training set",
    "missing_as_low": "set to the lowest value where a gene was often missing",
    "floor": "floored at {}",
    "ceiling": "capped at {}",
    "standardize_genes": "standardised within each gene",
    "standardize_samples": "standardised within each sample",
    "minmax": "scaled to each gene's range",
    "shift": "shifted to start at 0 in each gene",
    "top_variance": "kept for the {:,} most variable genes",
    "keep_genes": "kept for a given list of genes",
}


def methods_paragraph(
    study: StudyResults, overall: Overall | None, analyses: set[str], cite: Citations
) -> str:
    """It speaks only of what ran. `analyses` names the tables of gene annotation that have numbers."""
    if not study.results:
        return ""
    spec, (datasets, methods) = study.spec, _what_ran(study)
    grouped = [
        name for name in datasets if study.datasets[name].group_codes.max() + 1 < len(study.datasets[name].y)
    ]
    counts = sorted({len(study.scores[name].fold_of) for name in datasets})
    repeats = counted(counts[0], "time") if len(counts) == 1 else f"{counts[0]} to {counts[-1]} times"
    metric = METRIC_NAMES[spec.metric]
    sentences = [
        f"We analysed {listed(_dataset_text(study, name, cite) for name in datasets)} with genesieve "
        f"{__version__} (seed {spec.seed}), which runs on Snakemake ({cite('molder2021')}) and scikit-learn "
        f"({cite('pedregosa2011')}).",
        f"We compared these methods for {spec.task.name}: "
        f"{'; '.join(method_text(spec.methods[name], cite) for name in methods)}.",
        f"All methods shared the same stratified {spec.folds}-fold splits of each dataset, drawn {repeats}"
        + (
            f", which kept each group of related samples in one fold in {listed(grouped)}."
            if grouped
            else "."
        ),
        "Imputation of any missing values, preprocessing, removal of constant genes and the method itself "
        "were fitted on the training samples only.",
        _task_sentence(study),
        "Held-out scores were computed from the out-of-fold predictions, and corrected for the choice of "
        f"the parameters with the best {metric} by bootstrap bias-corrected cross-validation ({RESAMPLES:,} "
        f"resamples; {cite('tsamardinos2018')}). The headline score was corrected for the choice "
        "among methods too. The 95% intervals are binomial ones, widened to the variance over resamples "
        "and repeats.",
        *_panel_sentences(study, cite),
        *_confounding_sentences(study, cite),
        f"For in-sample scores, each repeat's parameters with the best cross-validated {metric} were "
        f"refitted on all samples, {spec.task.in_sample_summary.format(runs=counted(spec.runs, 'run'))}",
    ]
    if len(methods) > 1:
        sentences.append(
            "Held-out scores on a dataset were compared by two-sided paired t-tests, whose variance came "
            f"from jackknives over samples and over folds, with Holm's correction ({cite('holm1979')}), at "
            "the 5% level."
        )
    if overall:
        sentences.append(
            f"Over {overall.tuned.n_blocks} independent datasets, methods were compared by Friedman's test "
            f"({cite('demsar2006')}) and Wilcoxon's signed-rank tests with Holm's correction "
            f"({cite('benavoli2016')}); datasets that share samples counted once."
        )
    if _lists_genes(study):
        sentences.append(
            "The stability of gene lists across folds was measured by Nogueira's index "
            f"({cite('nogueira2018')})."
        )
    if "enriched_terms" in analyses:
        terms = (
            f"the gene sets of {spec.gene_sets.name}"
            if spec.gene_sets
            else f"Gene Ontology terms ({cite('ashburner2000 carlson_orghs carlson_go')})"
        )
        sentences.append(
            f"Lists were tested for enrichment in {terms} by one-sided hypergeometric tests against the "
            "measured genes, with the Benjamini–Hochberg correction."
        )
    if "pool_genes" in analyses and not spec.disease_pool:
        sentences.append(f"Known disease genes came from the DISEASES database ({cite('pletscher2015')}).")
    return " ".join(sentences)


def _dataset_text(study: StudyResults, name: str, cite: Citations) -> str:
    data = study.datasets[name]
    sizes = ", ".join(
        map(counted, (*data.matrix.shape, data.n_classes), ("sample", "gene", "class"), strict=True)
    )
    spec = study.spec.datasets[name]
    parts = sizes, values_text(data.spelt_out(spec.steps)), cite(spec.cite)
    return f"{name} ({'; '.join(filter(None, parts))})"


def values_text(steps: list[Step]) -> str:
    words = listed(STEP_WORDS[step].format(value) for step, value in map(name_and_value, steps))
    return f"values {words or 'used as they are'}"


def method_text(spec: MethodSpec, cite: Citations) -> str:
    """Its description. A name follows only where it is the field's, and not just this workflow's."""
    name = spec.name
    is_code = spec.base == name and ("_" in name or name.islower())
    aside = "; ".join(
        filter(None, ["" if is_code else name, cite(key for key in spec.cite if key != "pedregosa2011")])
    )
    words = ("as a baseline, " if spec.baseline else "") + uncapitalised(spec.description)
    return f"{words} ({aside})" if words and aside else words or aside


def _confounding_sentences(study: StudyResults, cite: Citations) -> list[str]:
    if not any(scores.answer and scores.answer.links for scores in study.scores.values()):
        return []
    return [
        "For each annotation that went with the class, we tested by regression on ranks whether the held-out "
        f"scores followed the class given the annotation, and the reverse (after {cite('spisak2022')})."
    ]


def _panel_sentences(study: StudyResults, cite: Citations) -> Iterator[str]:
    if study.spec.task.saves_models:
        yield f"The area under the ROC curve (AUC) was computed within folds ({cite('kleiman2019')})."
    if limit := study.spec.max_genes:
        within = "" if limit == math.inf else f", among those of at most {counted(int(limit), 'gene')}"
        yield (
            "The recommended panel is the smallest within one standard error of the best "
            f"({cite('hastie2009')}){within}, and its held-out scores are those of this whole rule. It was "
            "refitted on all samples, and its probabilities were calibrated on out-of-fold scores by a "
            f"form of Platt scaling ({cite('platt1999')})."
        )
    for dataset in study.validations:
        cohorts = [
            f"{cohort.name} ({cite(cohort.cite)})" if cohort.cite else cohort.name
            for cohort in study.sources.cohorts(dataset)
        ]
        scaled = {
            cohort
            for (_, cohort), validation in study.validations[dataset].items()
            if validation.standardised
        }
        yield (
            f"Models of {dataset} were trained on the genes that it shares with {listed(cohorts)}, and then "
            "tested there."
            + (
                f" In {listed(sorted(scaled))}, each gene was first standardised within the cohort."
                if scaled
                else ""
            )
        )


def _task_sentence(study: StudyResults) -> str:
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for dataset, method in study.results:
        if classifier := study.spec.experiments[dataset, method].classifier:
            name = (
                "a linear support vector machine (C = 1)"
                if classifier == LINEAR_SVM
                else _setting_text(classifier)
            )
            users[name][method] = None
    names = sorted(users, key=lambda name: -len(users[name]))
    phrases = [*names[:1], *(f"for {listed(users[name])}, by {name}" for name in names[1:])]
    return study.spec.task.summary.format(classifiers="; ".join(phrases))


def methods_table(study: StudyResults) -> Table:
    rows: list[list[str | Cell]] = []
    for method, spec in study.spec.methods.items():
        datasets = defaultdict(list)
        for (dataset, name), experiment in study.spec.experiments.items():
            if name == method:
                datasets[_settings(experiment)].append(dataset)
        role = " (baseline)" if spec.baseline else ""
        if spec.variant:
            role += " (variant, not ranked)"
        for settings, names in datasets.items():
            scope = f" on {listed(names)}" if len(datasets) > 1 else ""
            rows.append([method + scope, spec.description + role, *settings])
    return Table("methods", "Methods and their grids", ["Method", "Description", "Estimator", "Grid"], rows)


def _settings(experiment: Experiment) -> tuple[str, str]:
    axes = (f"{name}: {', '.join(map(_setting_text, values))}" for name, values in experiment.axes.items())
    return _setting_text(experiment.estimator), "; ".join(axes)


def _setting_text(value: Any) -> str:
    if isinstance(value, dict) and "class" in value:
        params = ", ".join(
            f"{name}={_setting_text(setting)}" for name, setting in value.get("params", {}).items()
        )
        return value["class"].rpartition(".")[2] + (f" ({params})" if params else "")
    return json.dumps(value) if isinstance(value, dict | list) else value_text(value)


def _what_ran(study: StudyResults) -> tuple[list[str], list[str]]:
    datasets, methods = {key[0] for key in study.results}, {key[1] for key in study.results}
    return [name for name in study.datasets if name in datasets], [
        m for m in study.spec.methods if m in methods
    ]


def _lists_genes(study: StudyResults) -> bool:
    return any(len(result.genes) for result in study.results.values())
