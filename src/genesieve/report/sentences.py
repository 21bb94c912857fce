"""The answer on one dataset in plain sentences, for the top of the page and for the terminal."""

import math

import numpy as np

from genesieve.data.roles import CIRCULAR
from genesieve.errors import counted
from genesieve.evaluation.confounders import TOTALS, Link, Verdict
from genesieve.prediction.preparation import step_of_all_genes
from genesieve.report.standings import Standing
from genesieve.report.study import StudyResults
from genesieve.report.tables.panel import panel_genes, reference_genes_of
from genesieve.report.words import METRIC_NAMES, listed, rounded_interval, uncapitalised

MOST_CLASSES_NAMED, MOST_GENES_NAMED = 4, 12


def data_words(study: StudyResults, dataset: str) -> str:
    data = study.datasets[dataset]
    classes = listed(
        (f"{size} {name}" for name, size in zip(data.class_names, np.bincount(data.y), strict=True)), 14
    )
    n_groups = int(data.group_codes.max()) + 1
    groups = f" in {n_groups:,} groups of related samples" if n_groups < len(data.y) else ""
    return f"{counted(len(data.y), 'sample')} ({classes}){groups}, and {counted(len(data.genes), 'gene')}."


def verdict_words(study: StudyResults, dataset: str, standing: Standing) -> str:
    """What to do, and what to expect of it."""
    answer, aim = standing.answer, _aim(study, dataset)
    figure = f"{rounded_interval(answer.metric, answer.score)} {METRIC_NAMES[answer.metric]}"
    if answer.finding == "confounded":
        return confounded_words(study, dataset, standing)
    if answer.finding == "no signal":
        level = f"{answer.chance:.2f}" if answer.metric == "auc" else f"{answer.chance:.0%}"
        failure = (
            f"no method can {aim}"
            if study.spec.task.saves_models
            else "without the labels, no method finds the classes"
        )
        return (
            f"No signal in {dataset}: {failure} clearly better than guessing. "
            f"Expect {figure}, where guessing gives {level}."
        )
    if not study.spec.task.saves_models:
        return f"Without the labels, clustering can {aim} with {figure} on new samples."
    if answer.max_genes is None:
        return f"To {aim}, expect {figure} on new samples from the best of these methods."
    if answer.point is None:
        return (
            f"No method kept within {counted(int(answer.max_genes), 'gene')}, so no panel is recommended. "
            f"Raise max_genes, or add a method such as F_test. With more genes, expect {figure} on new "
            "samples."
        )
    return f"To {aim}, use {_what_to_use(study, dataset, standing)}. Expect {figure} on new samples."


def confounded_words(study: StudyResults, dataset: str, standing: Standing) -> str:
    answer = standing.answer
    confounders = [link for link in answer.links if link.verdict == "confounds"]
    figure = f"{rounded_interval(answer.metric, answer.score)} {METRIC_NAMES[answer.metric]}"
    cause = "how the samples were processed" if confounders[0].is_technical else "that"
    return (
        f"Confounded: in {dataset}, the classes differ in {_column_names(confounders)}. The genes reach "
        f"{figure}, "
        "but among samples that are alike in this they do not tell the classes apart. So they may show "
        f"only {cause}."
    )


def _column_names(links: list[Link]) -> str:
    return listed((name if name == TOTALS else f"'{name}'" for link in links for name in link.columns), 5)


LINK_WORDS: dict[Verdict, str] = {
    "accompanies": "The classes also differ in {}, but the genes tell them apart beyond that.",
    "unclear": (
        "The classes also differ in {}, and these samples cannot show whether the genes follow that or "
        "the class."
    ),
    "restates": "The classes coincide with {}. If that is a batch, name it with --batch-column.",
}


def _caveats(study: StudyResults, dataset: str, links: list[Link]) -> list[str]:
    """What else could be behind a signal."""
    is_circular = (
        CIRCULAR in study.datasets[dataset].notes or CIRCULAR in study.spec.datasets[dataset].description
    )
    lines = [CIRCULAR] if is_circular else []
    for verdict, sentence in LINK_WORDS.items():
        if found := [link for link in links if link.verdict == verdict]:
            lines.append(sentence.format(_column_names(found)))
    return lines


def _aim(study: StudyResults, dataset: str) -> str:
    names = study.datasets[dataset].class_names.tolist()
    if len(names) == 2:
        return f"tell {names[0]} from {names[1]}"
    return f"tell {listed(names) if len(names) <= MOST_CLASSES_NAMED else f'the {len(names)} classes'} apart"


def _what_to_use(study: StudyResults, dataset: str, standing: Standing) -> str:
    method, genes = standing.answer.method, panel_genes(study, dataset)
    if not genes:
        result = study.results.get((dataset, method))
        return (
            f"{_described(study, method)}, which needs {counted(result.n_final, 'gene')}"
            if result
            else method
        )
    names = [gene.symbol or gene.gene for gene in genes]
    # Two probes of one gene go by their ids too.
    names = [
        f"{name} ({gene.gene})" if names.count(name) > 1 else name
        for name, gene in zip(names, genes, strict=True)
    ]
    if len(genes) == 1:
        return f"this 1 gene: {names[0]}"
    return f"these {len(genes)} genes: {listed(names, MOST_GENES_NAMED)}"


def _described(study: StudyResults, method: str) -> str:
    description = study.spec.methods[method].description
    return f"{method} ({uncapitalised(description)})" if description else method


def support_words(study: StudyResults, dataset: str, standing: Standing) -> list[str]:
    """How the answer came about, and what else bears on it."""
    answer = standing.answer
    if answer.finding != "signal":
        return ["No genes are recommended."] if answer.max_genes else []
    caveats = _caveats(study, dataset, answer.links)
    if not (answer.max_genes and answer.point is not None):
        return [*caveats, _top_words(study, standing), *_validation_words(study, dataset, answer.method)]
    limit = (
        ""
        if answer.max_genes == math.inf
        else f", among those of at most {counted(int(answer.max_genes), 'gene')}"
    )
    lines = [
        *_depth_words(study, dataset, answer.method),
        *_validation_words(study, dataset, answer.method),
        *caveats,
        f"The choice is the smallest within one standard error of the best{limit}. It comes from "
        f"{_described(study, answer.method)}.",
    ]
    if answer.score.low <= answer.chance:
        lines.append(
            "Its interval reaches down to guessing, so test it on more samples before you rely on it."
        )
    top = study.results.get((dataset, standing.best))
    if limit and top and top.held_out[answer.metric].low > answer.score.value:
        lines.append(
            f"More genes do better: {standing.best} reaches "
            f"{rounded_interval(answer.metric, top.held_out[answer.metric])}."
        )
    return lines


def _depth_words(study: StudyResults, dataset: str, method: str) -> list[str]:
    """What must be measured beside the panel."""
    if not panel_genes(study, dataset):
        return []
    if references := [symbol or gene for gene, symbol in reference_genes_of(study, dataset)]:
        return [f"To correct for depth, measure these reference genes too: {listed(references)}."]
    if step_of_all_genes(study.results[dataset, method].model):
        return ["The model scales each sample by all its genes, so new samples need the whole table."]
    return []


def _top_words(study: StudyResults, standing: Standing) -> str:
    rivals = [
        method
        for method in standing.values
        if method != standing.best and not study.spec.methods[method].control
    ]
    close, top = [method for method in rivals if method in standing.close], _described(study, standing.best)
    if not rivals:
        return f"The method is {top}."
    if len(close) == len(rivals):
        return f"No method is clearly behind the one that scored highest, {top}."
    if not close:
        return f"{top} is clearly the best method."
    return f"{top} scored highest, but {len(close)} of the {len(rivals)} others came too close to call."


def _validation_words(study: StudyResults, dataset: str, method: str) -> list[str]:
    lines, metric = [], study.spec.metric
    for cohort in (spec.name for spec in study.spec.datasets[dataset].validate_on):
        result = study.validations.get(dataset, {}).get((method, cohort))
        if not result or result.not_run:
            reason = (
                result.not_run
                if result
                else study.sources.missing_cohorts.get(cohort, "It has no final model.")
            )
            lines.append(f"Validation on {cohort} was not run: {reason}")
            continue
        how = ", standardised on their own" if result.standardised else ""
        uncalled = f" {counted(result.calls.count(''), 'sample')} got no call." if "" in result.calls else ""
        lines.append(
            f"On the {len(result.samples)} samples of {cohort}{how}, it reached "
            f"{rounded_interval(metric, result.scores[metric])} {METRIC_NAMES[metric]}.{uncalled}"
        )
    return lines
