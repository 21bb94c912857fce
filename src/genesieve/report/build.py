"""Everything that is written for one study: its files, and its section of the page."""

import json
from pathlib import Path

from genesieve.files import write_text
from genesieve.report.blocks import Block, Blocks, Item, lists_block, table_block
from genesieve.report.figures.fits import convergence_figure, parameters_figure
from genesieve.report.figures.panel import roc_figure, sizes_figure
from genesieve.report.figures.ranks import ranks_figure, score_map, trade_offs_figure
from genesieve.report.figures.samples import embedding_figure, genes_figure
from genesieve.report.figures.scores import accuracy_figure
from genesieve.report.formats.flat_files import gene_rows, write_flat_files
from genesieve.report.formats.writers import write_tables
from genesieve.report.model import Findings
from genesieve.report.models import write_models
from genesieve.report.overall import Overall, overall_ranks
from genesieve.report.references import Citations
from genesieve.report.sentences import data_words, support_words, verdict_words
from genesieve.report.standings import Standing, standing_on
from genesieve.report.study import StudyResults
from genesieve.report.tables import panel
from genesieve.report.tables.answer import best_methods, claims_table, headlines, warnings
from genesieve.report.tables.biology import gene_tables
from genesieve.report.tables.cells import dataset_title, datasets_table
from genesieve.report.tables.gene_lists import GeneLists
from genesieve.report.tables.manuscript import methods_paragraph, methods_table
from genesieve.report.tables.notices import not_run_table, notices_table
from genesieve.report.tables.ranks import ranks_tables, standing_words
from genesieve.report.tables.scores import comparisons_table, fit_time_table, held_out_table, scores_table
from genesieve.report.terminal import terminal_summary

MOST_CARDS = 3
"""With more datasets, a table takes the place of each one's answer in words."""


def build_study(study: StudyResults, folder: Path, section: Path, findings: Findings | None = None) -> None:
    """`findings` are those of the paper that the study reproduces."""
    spec, task = study.spec, study.spec.task.name
    blocks = Blocks(folder, (spec.paper or "").upper())
    findings = findings or Findings()
    standings = {name: standing for name in study.datasets if (standing := standing_on(study, name))}
    overall, biology, models = overall_ranks(study), gene_tables(study), write_models(study, folder)
    cards = {
        name: _card(study, name, standing, blocks, models.get(name)) for name, standing in standings.items()
    }
    on_top = list(cards.values()) if len(cards) <= MOST_CARDS else []
    answers = blocks.add([best_methods(study, standings)])
    # Over many datasets, the ranks are the answer.
    lead = (
        blocks.add([ranks_figure(study, overall)])
        if overall and study.is_large
        else []
        if on_top
        else answers
    )
    # A paper's own first table describes the datasets.
    design = [None if spec.paper else datasets_table(study, "datasets"), methods_table(study)]
    parts = {
        "Ranks over all datasets": blocks.add(_ranks(study, overall)),
        "All methods' accuracy": (answers if lead is not answers else [])
        + blocks.add(_accuracy(study, standings, overall)),
        "The paper's numbers": blocks.add([findings.numbers_table]),
        "The paper's claims": blocks.add([claims_table(findings.claims)]),
        "The paper's tables and figures": blocks.add([*findings.tables, *findings.pictures]),
        "What the genes are known for": blocks.add(biology),
        "Convergence and fit time": blocks.add(_fits(study)),
        "Data and methods": blocks.add(design),
        "What was not run, and why": blocks.add([not_run_table(study)]),
    }
    datasets = [
        _dataset_part(study, name, standings.get(name), blocks)
        | {"card": None if on_top else cards.get(name)}
        for name in study.datasets
    ]

    write_flat_files(study, findings, overall, folder)
    write_tables(blocks.tables, gene_rows(study), folder / "tables")
    lines, citations = headlines(study, standings, overall, findings, told=bool(on_top)), Citations()
    analyses = {table.name for table in biology if any(table.numeric)}
    added = [
        standing_words(overall, name) for name, method in spec.methods.items() if overall and method.added
    ]
    content = {
        "name": spec.name,
        "title": spec.title or (task.title() if spec.name == task else f"{spec.name}: {task}"),
        "recommends": spec.max_genes is not None and bool(on_top),
        "warnings": warnings(study, standings),
        "headlines": added + lines,
        "cards": on_top,
        "lead": lead,
        "parts": {title: part for title, part in parts.items() if part},
        "datasets": [part for part in datasets if part["blocks"]],
        "choices": findings.choices,
        "paragraph": methods_paragraph(study, overall, analyses, citations),
        "cite": list(citations.keys),
        "checksums": study.sources.checksums,
        "terminal": terminal_summary(study, overall, lines),
        "last_words": added,
    }
    write_text(section, json.dumps(content))


def _ranks(study: StudyResults, overall: Overall | None) -> list[Item]:
    if not overall:
        return []
    figures = [None if study.is_large else ranks_figure(study, overall), trade_offs_figure(study, overall)]
    return [*figures, *ranks_tables(study, overall)]


def _accuracy(study: StudyResults, standings: dict[str, Standing], overall: Overall | None) -> list[Item]:
    if not study.results:
        return []
    return [
        score_map(study, overall) if study.is_large else accuracy_figure(study),
        held_out_table(study, standings),
    ]


def _fits(study: StudyResults) -> list[Item]:
    return (
        [None if study.is_large else convergence_figure(study), fit_time_table(study)]
        if study.results
        else []
    )


def _card(
    study: StudyResults, dataset: str, standing: Standing, blocks: Blocks, model: tuple[str, bool] | None
) -> Block:
    """The answer on one dataset, with what a reader needs beside it."""
    answer, title = standing.answer, dataset_title(study, dataset)
    first: list[Item] = []
    rest: list[Item] = []
    if answer.max_genes and answer.recommends:
        first = [panel.panel_table(study, dataset), panel.misassigned_table(study, dataset, answer)]
        rest = [panel.expected_table(study, dataset, answer), panel.confusion_table(study, dataset, answer)]
        rest += (
            []
            if study.is_large
            else [sizes_figure(study, dataset, answer), roc_figure(study, dataset, answer)]
        )
    genes = [gene.symbol or gene.gene for gene in panel.panel_genes(study, dataset)]
    references = [symbol or gene for gene, symbol in panel.reference_genes_of(study, dataset)]
    lists = {"The panel": genes, "Reference genes": references}
    return {
        "title": title,
        "finding": answer.finding,
        "data": data_words(study, dataset),
        "verdict": verdict_words(study, dataset, standing),
        "support": support_words(study, dataset, standing),
        "blocks": blocks.add([*first, *rest], title),
        "lists": {title: names for title, names in lists.items() if genes and names},
        "model": model if answer.max_genes else None,
    }


def _dataset_part(study: StudyResults, dataset: str, standing: Standing | None, blocks: Blocks) -> Block:
    title, notices = dataset_title(study, dataset), notices_table(study, dataset)
    items: list[Item] = [scores_table(study, dataset), comparisons_table(standing) if standing else None]
    items += [panel.validation_table(study, dataset, list(study.results_on(dataset))), notices]
    if not study.is_large:
        items += [parameters_figure(study, dataset), embedding_figure(study, dataset)]
    lists, genes = GeneLists(study, dataset), []
    if lists.results and study.shows_genes(dataset):
        items.append(lists.trust_table())
        if not study.is_large:
            items += [
                lists.overlap_table() if len(lists.results) > 1 else None,
                genes_figure(lists, standing) if standing else None,
            ]
            # On the page only: the files have genes.tsv's form.
            genes = [lists_block(lists.names()), table_block(lists.genes_table())]
    return {"title": title, "n_notices": len(notices.rows), "blocks": blocks.add(items, title) + genes}
