"""Everything that is written for a discovery study: its files, and its section of the page."""

import json
from pathlib import Path

from genesieve.data.matching import Genes
from genesieve.files import write_text
from genesieve.report.blocks import Block, Blocks, Item
from genesieve.report.discovery import figures, tables
from genesieve.report.discovery.flat_files import write_flat_files
from genesieve.report.discovery.sentences import data_words, methods_paragraph, support_words, verdict_words
from genesieve.report.discovery.study import DiscoveryResults, Subtyped
from genesieve.report.formats.writers import free_stem, write_tables
from genesieve.report.references import Citations
from genesieve.report.words import wrapped
from genesieve.tasks.discovery.cohort import Cohort
from genesieve.tasks.discovery.model import subtype_model

MOST_TOLD = 3
"""With more datasets, the page leads with their table alone."""


def build_study(study: DiscoveryResults, folder: Path, section: Path) -> None:
    spec, blocks, stems = study.spec, Blocks(folder, ""), set[str]()
    cards = [_card(subtyped, blocks, _write_model(subtyped, folder, stems)) for subtyped in study.datasets]
    details = {subtyped.name: _details(subtyped, blocks) for subtyped in study.datasets}
    lines = [f"{name}: not run. {reason}" for name, reason in study.sources.not_run.items()]
    lead, datasets, parts = [], [], {}
    if len(cards) == 1:
        (parts,) = details.values()
    elif cards:
        lead = blocks.add([tables.answers_table(study)])
        datasets = [
            {
                "title": subtyped.name,
                "n_notices": len(subtyped.data.notes),
                "card": card,
                "blocks": [block for part in details[subtyped.name].values() for block in part],
            }
            for subtyped, card in zip(study.datasets, cards, strict=True)
        ]
    parts["What was not run, and why"] = blocks.add([tables.not_run_table(study)])

    write_flat_files(study, folder)
    write_tables(blocks.tables, None, folder / "tables")
    citations, told = (
        Citations(),
        [f"{card['title']}: {card['verdict']}" for card in cards] if datasets else [],
    )
    content = {
        "name": spec.name,
        "title": spec.title or ("Discovery" if spec.name == spec.task.name else f"{spec.name}: discovery"),
        "recommends": False,
        "has_no_intervals": True,
        "warnings": [],
        "headlines": lines + (told if len(told) <= MOST_TOLD else []),
        "cards": [] if datasets else cards,
        "lead": lead,
        "parts": {title: part for title, part in parts.items() if part},
        "datasets": datasets,
        "dataset_contents": "its subtypes",
        "choices": [],
        "paragraph": methods_paragraph(study, citations),
        "cite": list(citations.keys),
        "checksums": study.sources.checksums,
        "terminal": wrapped([*lines, *told]),
        "last_words": [],
    }
    write_text(section, json.dumps(content))


def _write_model(subtyped: Subtyped, folder: Path, stems: set[str]) -> str | None:
    """Returns its path in `folder`, if it is recommended."""
    if not subtyped.has_subtypes:
        return None
    cohort, path = (
        Cohort.of(subtyped.data, subtyped.spec.steps),
        f"models/{free_stem(subtyped.name, stems)}.json",
    )
    model = subtype_model(subtyped.name, subtyped.found, cohort, Genes.of(subtyped.data, subtyped.symbols))
    model.save(folder / path)
    return path if model.about["recommended"] else None


def _card(subtyped: Subtyped, blocks: Blocks, model: str | None) -> Block:
    """The answer on one dataset, with what a reader needs beside it."""
    items: list[Item] = [tables.subtypes_table(subtyped), figures.evidence_figure(subtyped)]
    items += [figures.embedding_figure(subtyped), figures.markers_figure(subtyped)]
    items += [figures.consensus_figure(subtyped), figures.survival_figure(subtyped)]
    return {
        "title": subtyped.name,
        "finding": subtyped.found.finding,
        "data": data_words(subtyped),
        "verdict": verdict_words(subtyped),
        "support": support_words(subtyped),
        "blocks": blocks.add(items, subtyped.name),
        "lists": {
            f"Subtype {subtype}": [subtyped.gene_name(marker.gene) for marker in listed]
            for subtype, listed in subtyped.markers.items()
        },
        "model": (model, min(subtyped.sizes) == 1) if model else None,
    }


def _details(subtyped: Subtyped, blocks: Blocks) -> dict[str, list[Block]]:
    parts: dict[str, list[Item]] = {}
    if subtyped.has_subtypes:
        parts["Each sample's subtype"] = [tables.assignments_table(subtyped)]
        parts["Markers, and what they are known for"] = [
            tables.markers_table(subtyped),
            tables.terms_table(subtyped),
        ]
        parts["Annotations and survival"] = [
            tables.associations_table(subtyped),
            tables.survival_table(subtyped),
        ]
    parts["The evidence for k"] = [tables.evidence_table(subtyped)]
    parts["The methods and their agreement"] = [
        tables.agreement_table(subtyped),
        tables.stability_table(subtyped),
    ]
    parts["Notices about the data"] = [tables.notices_table(subtyped)]
    return {title: blocks.add(items, subtyped.name) for title, items in parts.items()}
