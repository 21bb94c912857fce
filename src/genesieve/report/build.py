"""Everything that is written for one study: flat files, tables, figures and its section of the page."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from genesieve.files import write_text
from genesieve.report.figures.fits import convergence_figure, parameters_figure
from genesieve.report.figures.samples import embedding_figure, genes_figure
from genesieve.report.figures.scores import accuracy_figure, ranks_figure
from genesieve.report.formats.flat_files import gene_rows, write_flat_files
from genesieve.report.formats.writers import free_stem, write_figure, write_tables
from genesieve.report.model import Findings, Picture, Table
from genesieve.report.papers.findings import paper_findings
from genesieve.report.papers.published_numbers import numbers_table
from genesieve.report.standings import Standing, overall_ranks, standing_on
from genesieve.report.study import StudyResults
from genesieve.report.tables.answer import best_methods, claims_table, headlines, warnings
from genesieve.report.tables.biology import gene_tables
from genesieve.report.tables.cells import dataset_title, datasets_table, stacked
from genesieve.report.tables.gene_lists import GeneLists
from genesieve.report.tables.manuscript import citation_keys, methods_paragraph, methods_table
from genesieve.report.tables.notices import not_run_table, notices_table
from genesieve.report.tables.scores import (
    comparisons_table,
    fit_time_table,
    held_out_table,
    ranks_table,
    scores_table,
)
from genesieve.report.terminal import terminal_summary

Item = Table | Picture | None
Block = dict[str, Any]


def build_study(study: StudyResults, folder: Path, section: Path) -> None:
    spec, task, outputs = study.spec, study.spec.task.name, _Outputs(folder)
    findings = paper_findings(study) if spec.paper else Findings()
    standings = {name: standing for name in study.datasets if (standing := standing_on(study, name))}
    overall, biology = overall_ranks(study, standings), gene_tables(study)
    analyses = {table.name for table in biology if any(table.numeric)}

    answer = outputs.add([best_methods(study, standings)])
    accuracy: list[Item] = [accuracy_figure(study), held_out_table(study, standings)] if study.results else []
    ranks: list[Item] = [ranks_figure(study, overall), ranks_table(overall)] if overall else []
    # A paper's own first table describes the datasets.
    design = [None if spec.paper else datasets_table(study, "datasets"), methods_table(study)]
    parts = {
        "Accuracy": outputs.add(accuracy),
        "Ranks over all datasets": outputs.add(ranks),
        "The paper's numbers": outputs.add([numbers_table(findings.numbers)]),
        "The paper's claims": outputs.add([claims_table(findings.claims)]),
        "The paper's tables and figures": outputs.add([*findings.tables, *findings.pictures]),
        "What the genes are known for": outputs.add(biology),
        "Convergence and fit time": outputs.add(
            [convergence_figure(study), fit_time_table(study)] if study.results else []
        ),
        "Data and methods": outputs.add(design),
        "What was not run, and why": outputs.add([not_run_table(study)]),
    }
    datasets = [_dataset_part(study, name, standings.get(name), outputs) for name in study.datasets]

    write_flat_files(study, findings, folder)
    write_tables(
        [*outputs.tables, *map(stacked, outputs.by_dataset.values())], gene_rows(study), folder / "tables"
    )
    lines = headlines(study, standings, overall, findings)
    content = {
        "name": spec.name,
        "title": spec.title or (task.title() if spec.name == task else f"{spec.name}: {task}"),
        "warnings": warnings(study, standings),
        "headlines": lines,
        "answer": answer,
        "parts": {title: blocks for title, blocks in parts.items() if blocks},
        "datasets": [part for part in datasets if part["blocks"]],
        "choices": findings.choices,
        "paragraph": methods_paragraph(study, overall, analyses),
        "cite": citation_keys(study, overall, analyses),
        "checksums": study.sources.checksums,
        "terminal": terminal_summary(study, lines),
    }
    write_text(section, json.dumps(content))


def _dataset_part(study: StudyResults, dataset: str, standing: Standing | None, outputs: "_Outputs") -> Block:
    title, notices = dataset_title(study, dataset), notices_table(study, dataset)
    items: list[Item] = [
        scores_table(study, dataset),
        comparisons_table(standing) if standing else None,
        notices,
    ]
    items += [parameters_figure(study, dataset), embedding_figure(study, dataset)]
    lists, genes = GeneLists(study, dataset), []
    if lists.results:
        items += [lists.trust_table(), lists.overlap_table() if len(lists.results) > 1 else None]
        items.append(genes_figure(lists, standing) if standing else None)
        genes = [_table_block(lists.genes_table())]  # on the page only: the files have genes.tsv's form
    return {"title": title, "n_notices": len(notices.rows), "blocks": outputs.add(items, title) + genes}


class _Outputs:
    """Writes figures as they come, and keeps tables for the files."""

    def __init__(self, folder: Path) -> None:
        self.tables: list[Table] = []
        self.by_dataset: dict[str, dict[str, Table]] = defaultdict(dict)
        """Tables of one dataset, by their name and its title."""
        self._figures, self._stems = folder / "figures", set[str]()
        self._figures.mkdir(parents=True, exist_ok=True)

    def add(self, items: Iterable[Item], dataset: str | None = None) -> list[Block]:
        """The items as blocks of the page."""
        blocks = []
        for item in items:
            if isinstance(item, Picture):
                blocks.append(self._picture_block(item))
            elif item and (item.rows or (item.notes and not dataset)):
                blocks.append(_table_block(item))
                if dataset:
                    self.by_dataset[item.name][dataset] = item
                else:
                    self.tables.append(item)
        return blocks

    def _picture_block(self, picture: Picture) -> Block:
        stem = free_stem(picture.name, self._stems)
        png = base64.b64encode(write_figure(picture, self._figures / stem)).decode()
        inches = picture.figure.get_size_inches().tolist()
        return {
            "title": _numbered(picture),
            "caption": picture.caption,
            "stem": stem,
            "png": png,
            "inches": inches,
        }


def _numbered(item: Table | Picture) -> str:
    """The title, after the paper's number for it, if its name has one."""
    number = re.match(r"(table|figure)(\d+)", item.name)
    return f"{number[1].title()} {number[2]}. {item.title}" if number else item.title


def _table_block(table: Table) -> Block:
    return {
        "name": table.name,
        "title": _numbered(table),
        "header": table.header,
        "numeric": table.numeric,
        "rows": [
            [
                (cell.text, None if cell.value is None else f"{cell.value:.6g}", bool(cell.bold))
                for cell in row
            ]
            for row in table.cells
        ],
        "notes": table.notes,
    }
