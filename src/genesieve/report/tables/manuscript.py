"""What was done, as a methods paragraph, a table of settings and citation keys."""

import json
from collections import defaultdict
from typing import Any

from genesieve import __version__
from genesieve.config.experiment import Experiment
from genesieve.errors import counted
from genesieve.evaluation.held_out import RESAMPLES
from genesieve.evaluation.tasks.task import LINEAR_SVM
from genesieve.report.model import Cell, Table
from genesieve.report.standings import Overall
from genesieve.report.study import StudyResults
from genesieve.report.tables.cells import METRIC_NAMES, listed, preprocessing_text, value_text


def methods_paragraph(study: StudyResults, overall: Overall | None, analyses: set[str]) -> str:
    """It speaks only of what ran. `analyses` names the tables of gene annotation that have numbers."""
    if not study.results:
        return ""
    spec, (datasets, methods) = study.spec, _what_ran(study)
    described = (
        f"{name} ({counted(len(data.samples), 'sample')}, {counted(len(data.genes), 'gene')}, "
        f"{study.datasets[name].n_classes} classes; preprocessing: {preprocessing_text(study, name)})"
        for name in datasets
        for data in [study.datasets[name]]
    )
    grouped = [
        name for name in datasets if study.datasets[name].group_codes.max() + 1 < len(study.datasets[name].y)
    ]
    counts = sorted({len(study.scores[name].fold_of) for name in datasets})
    repeats = counted(counts[0], "time") if len(counts) == 1 else f"{counts[0]} to {counts[-1]} times"
    metric = METRIC_NAMES[spec.metric]
    sentences = [
        f"We evaluated {listed(methods)} for {spec.task.name} on {listed(described)}, "
        f"using genesieve {__version__} with seed {spec.seed}.",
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
        f"the grid point with the best {metric} by bootstrap bias-corrected cross-validation ({RESAMPLES:,} "
        "resamples; Tsamardinos et al. 2018). The score of the best method was corrected for the choice "
        "among methods too. The 95% intervals are binomial ones, widened to the variance over resamples "
        "and repeats.",
        f"For in-sample scores, each repeat's grid point with the best cross-validated {metric} was "
        f"refitted on all samples, {spec.task.in_sample_summary.format(runs=counted(spec.runs, 'run'))}",
    ]
    if len(methods) > 1:
        sentences.append(
            "Held-out scores on a dataset were compared by two-sided paired t-tests, whose variance came "
            "from jackknives over samples and over folds, with Holm's (1979) correction, at the 5% level."
        )
    if overall:
        sentences.append(
            f"Mean ranks over {len(overall.blocks)} independent datasets were compared by the Friedman and "
            "Nemenyi tests (Demšar 2006); datasets that share samples counted once."
        )
    if _lists_genes(study):
        sentences.append("The stability of gene lists across folds is the index of Nogueira et al. (2018).")
    if "enriched_terms" in analyses:
        terms = f"the gene sets of {spec.gene_sets.name}" if spec.gene_sets else "Gene Ontology terms"
        sentences.append(
            f"Lists were tested for enrichment in {terms} by one-sided hypergeometric tests against the "
            "measured genes, with the Benjamini–Hochberg correction."
        )
    return " ".join(sentences)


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


def citation_keys(study: StudyResults, overall: Overall | None, analyses: set[str]) -> list[str]:
    datasets, methods = _what_ran(study)
    keys = [key for method in methods for key in study.spec.methods[method].cite]
    keys += [key for dataset in datasets for key in study.spec.datasets[dataset].cite]
    applies = {
        "tsamardinos2018 pedregosa2011": study.results,
        "holm1979": len(methods) > 1,
        "demsar2006": overall,
        "nogueira2018": _lists_genes(study),
        "ashburner2000 carlson_orghs carlson_go": "enriched_terms" in analyses and not study.spec.gene_sets,
        "pletscher2015": "pool_genes" in analyses and not study.spec.disease_pool,
        "molder2021": True,
    }
    return keys + [key for names, used in applies.items() if used for key in names.split()]


def methods_table(study: StudyResults) -> Table:
    rows: list[list[str | Cell]] = []
    for method, spec in study.spec.methods.items():
        datasets = defaultdict(list)
        for (dataset, own), experiment in study.spec.experiments.items():
            if own == method:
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
        params = ", ".join(f"{name}={_setting_text(own)}" for name, own in value.get("params", {}).items())
        return value["class"].rpartition(".")[2] + (f" ({params})" if params else "")
    return json.dumps(value) if isinstance(value, dict | list) else value_text(value)


def _what_ran(study: StudyResults) -> tuple[list[str], list[str]]:
    datasets, methods = {key[0] for key in study.results}, {key[1] for key in study.results}
    return [name for name in study.datasets if name in datasets], [
        m for m in study.spec.methods if m in methods
    ]


def _lists_genes(study: StudyResults) -> bool:
    return any(len(result.genes) for result in study.results.values())
